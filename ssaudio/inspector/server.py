"""Serves the page to browsers on this machine that have its address, and to nobody else.

GET   /TOKEN/             the page
GET   /TOKEN/frames       the last minute and then each new frame, as server-sent events
POST  /TOKEN/command      [page, kind, name, value], for `Trials.obey`
"""

import itertools
import json
import secrets
import selectors
import signal
import socket
import socketserver
import sys
import threading
import weakref
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

from ssaudio.inspector.page import live_page
from ssaudio.inspector.recording import Recording
from ssaudio.inspector.trials import Trials

MOST_CONNECTIONS = 16
_MOST_PAGES = 5  # each holds one of the six connections that a browser makes, and commands need one
_LONGEST_COMMAND = 4096
_POLL = 0.1  # the seconds within which a page that has closed is noticed


class Server(socketserver.ThreadingTCPServer):
    """Gives each connection a thread, so a page that is slow holds up only itself."""

    daemon_threads, block_on_close = True, False

    def __init__(self, recording: Recording, trials: Trials) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.recording = recording
        self.trials: Trials = weakref.proxy(trials)  # or its threads would keep the engine alive
        self.token, port = secrets.token_urlsafe(16), self.server_address[1]
        self.hosts = f"127.0.0.1:{port}", f"localhost:{port}"
        self.url = f"http://{self.hosts[0]}/{self.token}/"
        self.page_numbers = itertools.count(1)
        self.pages: list[int] = []  # that follow the frames, oldest first
        self.closed = False
        self._connections: set[object] = set()
        threading.Thread(
            target=self.serve_forever, args=[0.05], name="ssaudio server", daemon=True
        ).start()

    def close(self) -> None:
        self.closed = True
        self.shutdown()
        self.server_close()

    def verify_request(self, request: Any, client_address: Any) -> bool:
        self._connections.add(request)
        return len(self._connections) <= MOST_CONNECTIONS

    def close_request(self, request: Any) -> None:
        self._connections.discard(request)
        super().close_request(request)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 5  # for each read and write; a page that is dropped connects again

    def handle(self) -> None:
        if sys.platform != "win32":  # a host in C does not ignore it, and would die with the page
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPIPE])
        with suppress(OSError, ReferenceError):  # the page has gone, or the engine
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """Keeps requests, which hold the token, out of the game's log."""

    def do_GET(self) -> None:
        match self._resource():
            case "":
                self._reply(HTTPStatus.OK, live_page(), "text/html")
            case "frames":
                self._follow()
            case other:
                self._reply(HTTPStatus.FORBIDDEN if other is None else HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        if (resource := self._resource()) != "command":
            self._reply(HTTPStatus.FORBIDDEN if resource is None else HTTPStatus.NOT_FOUND)
            return
        try:
            if not 0 < (length := int(self.headers["Content-Length"])) <= _LONGEST_COMMAND:
                raise ValueError(f"a command has up to {_LONGEST_COMMAND} bytes")
            self.server.trials.obey(*json.loads(self.rfile.read(length)))
        except (ValueError, TypeError, OverflowError, RecursionError) as error:
            self._reply(HTTPStatus.BAD_REQUEST, str(error).encode(errors="replace"))
        else:
            self._reply(HTTPStatus.OK)

    def _resource(self) -> str | None:
        """Returns what is asked for, or None if the asker may have nothing."""
        server, host = self.server, self.headers["Host"]
        token, _, resource = self.path[1:].partition("/")
        has_token = secrets.compare_digest(token.encode(), server.token.encode())
        # Another name for this machine may be a stranger's site, whose DNS now points here.
        is_local = host in server.hosts and self.headers["Origin"] in (None, f"http://{host}")
        return resource if has_token and is_local and not server.closed else None

    def _reply(self, status: HTTPStatus, body: bytes = b"", kind: str = "text/plain") -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("X-Frame-Options", "DENY")
        self.send_header("Cross-Origin-Resource-Policy", "same-origin")
        self.end_headers()
        self.wfile.write(body)

    def _follow(self) -> None:
        """Sends frames until the page closes, falls a minute behind, or gives way to newer ones."""
        server, page = self.server, next(self.server.page_numbers)
        server.trials.open_page(page)
        server.pages.append(page)
        try:
            hello = f"retry: 1000\nevent: page\ndata: {page}\n\n"
            self._reply(HTTPStatus.OK, hello.encode(), "text/event-stream")
            frames: list[bytes] | None
            count, frames = server.recording.whole()
            while frames is not None and not _has_hung_up(self.connection):
                for frame in frames:
                    self.wfile.write(b"data: %s\n\n" % frame)
                if server.closed and not frames:
                    break
                if page not in server.pages[-_MOST_PAGES:]:
                    self.wfile.write(b"event: displaced\ndata:\n\n")
                    break
                count, frames = server.recording.since(count, _POLL)
        finally:
            server.pages.remove(page)
            server.trials.close_page(page)


def _has_hung_up(connection: socket.socket) -> bool:
    """Returns True if there is anything to read: after its request, a page sends only its end."""
    with selectors.DefaultSelector() as selector:  # `select` fails in a game with many files open
        selector.register(connection, selectors.EVENT_READ)
        return bool(selector.select(0))

"""Runs ffmpeg, also for tests under Wine, which cannot wait for a program of the host's."""

import os
import subprocess
import threading
from contextlib import contextmanager
from unittest.mock import patch
from xmlrpc.client import ServerProxy
from xmlrpc.server import SimpleXMLRPCServer

from tests.programs import require

LENDER = "SSAUDIO_TEST_FFMPEG"


def ffmpeg(*arguments, data=b""):
    """Gives what it prints."""
    words = list(map(str, arguments))
    if address := os.environ.get(LENDER):
        words = [word[2:].replace("\\", "/") if word.startswith("Z:") else word for word in words]
        with ServerProxy(address, use_builtin_types=True) as host:
            return host.run(words, data)
    return _run(words, data)


def _run(words, data):
    command = [require("ffmpeg"), "-v", "error", "-y", *words]
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout


@contextmanager
def lending_ffmpeg():
    """Runs it for the programs that start in the block. Their files must be on Wine's drive Z."""
    require("ffmpeg")
    with SimpleXMLRPCServer(("127.0.0.1", 0), logRequests=False, use_builtin_types=True) as server:
        server.register_function(_run, "run")
        threading.Thread(target=server.serve_forever).start()
        try:
            with patch.dict(os.environ, {LENDER: f"http://127.0.0.1:{server.server_address[1]}"}):
                yield
        finally:
            server.shutdown()

"""The inspector's life, and when it takes a frame."""

import os
import threading
import time
import weakref
from collections.abc import Iterator

from ssaudio.engine.engine import Engine
from ssaudio.engine.inspection import GameView
from ssaudio.inspector.page import saved_page
from ssaudio.inspector.recorder import Recorder
from ssaudio.inspector.recording import Recording
from ssaudio.inspector.server import Server
from ssaudio.inspector.trials import Trials

PERIOD = 0.1
"""The seconds of the audio clock from one frame to the next."""

# With more voices to look at, frames are further apart.
_CROWD, _VOICES_A_SECOND = 500, 20_000
_PATIENCE = 0.25  # the seconds for which a game that ticks or renders may leave a frame untaken
_EXPLAINED_LIVE, _EXPLAINED_OFFLINE = 4, 32  # voices in each frame, as each takes 0.1 ms


class Inspector:
    """Keeps the last minute of an engine, and serves it to a browser on this machine.

    A frame is taken on the game's thread, in a tick or a render, as only there can its world be
    read. A game that does neither gets a thread to do it.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine, self._lock = engine, engine.control.lock
        self._recording, self._trials = Recording(), Trials(engine)
        self._recorder = Recorder(engine, self._trials)
        try:
            self._server = Server(self._recording, self._trials)
        except OSError:
            self._recorder.close()
            raise
        self._view: GameView | None = None
        self._game_thread = 0
        self._taken_at, self._due = -PERIOD, engine.time
        self._looked_at = -1.0  # the engine's time at the last `keep_up`
        self._game_seen_at = 0.0  # by the wall's clock
        self._closed = threading.Event()
        watched = weakref.ref(self), self._closed, self._server
        threading.Thread(target=_watch, args=watched, name="ssaudio inspector", daemon=True).start()
        print(f"ssaudio inspector: {self.url}", flush=True)

    @property
    def url(self) -> str:
        """The page's address. Whoever has it, on this machine, can see and steer the sound."""
        return self._server.url

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the last minute as one HTML file that needs nothing else. It works once closed."""
        with self._lock:
            if not self._closed.is_set():
                self._take_frame(explained=None)
        page = saved_page(self._recording)
        with open(path, "wb") as file:  # noqa: PTH123  (a Path would take "folder/" for a file)
            file.write(page)

    def close(self) -> None:
        """Stops serving and recording, and ends whatever was being tried."""
        with self._lock:
            if self._closed.is_set():
                return
            try:
                self._take_frame(explained=None)
            finally:
                self._closed.set()
                self._engine.inspector = self._view = None
                self._trials.close()
                self._recorder.close()
                self._server.close()

    # ---- For the engine's own use ----

    def after_tick(self, view: GameView) -> None:
        """Takes a frame if one is due."""
        self._view, self._game_thread = view, threading.get_ident()
        self._game_seen_at = time.monotonic()
        if self._engine.time >= self._due:
            with self._lock:
                self._take_frame(_EXPLAINED_LIVE)

    def in_steps(self, frames: int) -> Iterator[slice]:
        """Splits a render, and takes a frame between the steps. Needs the lock."""
        engine, done = self._engine, 0
        while done < frames:
            wait = max(0, round((self._due - engine.time) * engine.sample_rate))
            yield slice(done, done := done + wait)
            if done <= frames:
                self._take_frame(_EXPLAINED_OFFLINE)
        self._game_seen_at = time.monotonic()

    def keep_up(self) -> None:
        """Takes a frame that the game has left untaken."""
        if time.monotonic() < self._game_seen_at + _PATIENCE:
            return
        now = self._engine.time
        stands, self._looked_at = now == self._looked_at, now  # offline, or while suspended
        has_news = stands and (self._recorder.has_news or now != self._taken_at)
        if now >= self._due or has_news or self._trials.changed:
            with self._lock:
                self._take_frame(_EXPLAINED_OFFLINE if stands else _EXPLAINED_LIVE)

    def _take_frame(self, explained: int | None) -> None:
        if self._closed.is_set():
            return
        may_look = threading.get_ident() == self._game_thread
        frame = self._recorder.take(self._view if may_look else None, explained)
        self._recording.add(frame)
        self._taken_at = frame.time
        period = PERIOD if frame.live_voices <= _CROWD else 2 * PERIOD
        self._due = frame.time + max(period, frame.live_voices / _VOICES_A_SECOND)


def _watch(inspector: weakref.ref[Inspector], closed: threading.Event, server: Server) -> None:
    """Keeps an inspector up to date, and ends its server if it is dropped with its engine."""
    while not closed.wait(PERIOD / 2):
        if (alive := inspector()) is None:
            server.close()
            return
        alive.keep_up()
        del alive

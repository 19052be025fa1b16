"""Keeps a renderer's clock running: on a device while one plays, and in silence while none does."""

import os
import sys
import threading
import warnings
from contextlib import suppress
from pathlib import Path

from ssaudio.device.backend import AUDIBLE, NO_ANSWER, SILENT, fork_trouble
from ssaudio.device.card import Request
from ssaudio.device.listing import find_device
from ssaudio.device.playback import Playback
from ssaudio.device.renderer import Port, Renderer
from ssaudio.device.waiting import Sleeper, wait_for
from ssaudio.errors import AudioWarning

_MIN_BUFFER_MS, _MAX_BUFFER_MS = 1, 1000
_OPEN_SECONDS = _CLOSE_SECONDS = 0.4
_SPARE_SECONDS = 0.025  # for a quantum, and the look-ahead of a bus that the game has added
# The watchdog counts its own ticks, not the time, which also passes while the process is stopped.
_TICK_SECONDS = 0.1
_STALL_TICKS = 3
_WAKING_TICKS = 10  # The first sounds wait this long for a device that is asleep.
_NO_ANSWER_SECONDS = 3


class Output:
    """Plays `renderer` from now on, on the named device or the default one.

    `app` is the game's name in the system's mixer. Calls other than `close` come one at a time.
    """

    def __init__(
        self, renderer: Renderer, device: str | None, buffer_ms: float, app: str | None = None
    ) -> None:
        if not _MIN_BUFFER_MS <= buffer_ms <= _MAX_BUFFER_MS:
            raise ValueError(
                f"buffer_ms must be from {_MIN_BUFFER_MS} to {_MAX_BUFFER_MS}, not {buffer_ms}"
            )
        if not isinstance(app, str | None):
            raise TypeError(f"app is the game's name, not {app!r}")
        self._renderer, self._request = renderer, Request(buffer_ms, app or _program_name())
        self._choice = None if device is None else find_device(device)
        self._backends = (self._choice.backend,) if self._choice else AUDIBLE
        self._watchdog: _Watchdog | None = None
        self._process = os.getpid()
        self._closed = False
        try:
            self.resume()
            assert self._watchdog
            if (playback := self._watchdog.playback).has_tried:
                _warn_if_silent(playback)
            else:
                threading.Thread(target=_warn_later, args=[playback], daemon=True).start()
        except BaseException:
            self.close()
            raise

    @property
    def name(self) -> str | None:
        """The name of the device that is playing, if one is."""
        playback = self._playing()
        return playback.name if playback else None

    @property
    def delay(self) -> float:
        """The seconds of sound that are queued for the device, or 0 with none."""
        playback = self._playing()
        return playback.port.delay if playback else 0.0

    def suspend(self) -> None:
        """Stops rendering, and lets go of the device."""
        # A forked child has neither the threads nor the device.
        if (watchdog := self._watchdog) and os.getpid() == self._process:
            watchdog.stop()
            self._watchdog, self._backends = None, watchdog.playback.backends

    def resume(self) -> None:
        if self._watchdog or self._closed or os.getpid() != self._process:
            return
        playback = Playback(Port(self._renderer), self._backends, self._choice, self._request)
        self._watchdog = watchdog = _Watchdog(playback, self._request)
        watchdog.start()
        wait_for(lambda: playback.has_tried, _OPEN_SECONDS)
        if self._closed:  # by a finalizer, which may not have seen this watchdog
            self.suspend()

    def close(self) -> None:
        """Lets what has been rendered be heard, then stops. A finalizer may call it."""
        self._closed = True
        try:
            if playback := self._playing():
                tail = self._renderer.mix_delay + 2 * playback.port.delay + _SPARE_SECONDS
                heard = self._renderer.clock() + tail
                wait_for(lambda: self._renderer.clock() >= heard, tail + _CLOSE_SECONDS)
        finally:
            self.suspend()

    def _playing(self) -> Playback | None:
        watchdog = self._watchdog
        if watchdog and not watchdog.is_silent and os.getpid() == self._process:
            return watchdog.playback if watchdog.playback.name else None
        return None


class _Watchdog:
    """Renders into silence whenever `playback` stands still, which nothing else would report."""

    def __init__(self, playback: Playback, request: Request) -> None:
        self.playback = playback
        self.is_silent = False
        self._request = request
        self._silent_port = Port(playback.port.renderer)
        self._sleeper = Sleeper()

    def start(self) -> None:
        self.playback.thread.start()
        threading.Thread(target=self._run, name="ssaudio watchdog", daemon=True).start()

    def stop(self) -> None:
        """Stops rendering at once, and waits a little for the device to be free."""
        self._sleeper.stop()
        self._silent_port.close()
        self.playback.port.close()
        self.playback.sleeper.stop()
        wait_for(lambda: not self.playback.thread.is_alive(), _CLOSE_SECONDS)

    def _run(self) -> None:
        port, silence = self.playback.port, None
        progress, ticks_left = 0.0, _WAKING_TICKS + self._buffer_ticks()
        while self._sleeper.sleep(_TICK_SECONDS):
            previous, progress = progress, port.progress()
            if progress > previous:
                ticks_left = _STALL_TICKS + self._buffer_ticks()
            elif self.playback.is_missing:
                ticks_left = 0
            else:
                ticks_left -= 1
            self.is_silent = ticks_left <= 0
            self._silent_port.mute(not self.is_silent)
            port.mute(self.is_silent)
            if self.is_silent and not silence:
                silence = Playback(self._silent_port, (SILENT,), None, self._request)
                silence.thread.start()
            elif silence and not self.is_silent:
                silence.sleeper.stop()
                silence = None
        if silence:
            silence.sleeper.stop()

    def _buffer_ticks(self) -> int:
        return round(2 * self._request.buffer_ms / 1000 / _TICK_SECONDS)


def _warn_if_silent(playback: Playback) -> None:
    if playback.is_missing or not playback.has_tried:
        cause = fork_trouble() if playback.has_tried else NO_ANSWER
        message = "no sound device is available, so ssaudio is silent until one appears"
        warnings.warn(message + (f": {cause}" if cause else ""), AudioWarning, stacklevel=4)


def _warn_later(playback: Playback) -> None:
    wait_for(lambda: playback.has_tried or playback.sleeper.is_stopped, _NO_ANSWER_SECONDS)
    if not playback.sleeper.is_stopped:
        with suppress(AudioWarning):  # As an error, it would have no caller to reach.
            _warn_if_silent(playback)


def _program_name() -> str:
    """Names the game after its script, or after the folder of one with a name such as main.py."""
    script = Path(sys.argv[0] if sys.argv else "").absolute()
    if not script.is_file():
        return "ssaudio"
    return script.parent.name if script.stem in ("main", "__main__") else script.stem

"""Keeps a renderer playing: on a device while there is one, and in silence while there is not."""

import os
import threading
import warnings
from contextlib import suppress
from queue import Empty, SimpleQueue

from ssaudio.device.backend import AUDIBLE, SILENT, find_device
from ssaudio.device.playback import Playback, Renderer
from ssaudio.errors import AudioError, AudioWarning

_MIN_BUFFER_MS, _MAX_BUFFER_MS = 1, 1000
# The watchdog counts its own ticks, not the time, which also passes while the process is stopped.
_TICK_SECONDS = 0.1
_STALL_TICKS = 3
_WAKING_TICKS = 30  # A wireless or sleeping device can take this long to ask for sound.
_RETRY_TICKS = 10


class Output:
    """Plays `renderer` from now on, on the named device or the default one."""

    def __init__(self, renderer: Renderer, device: str | None, buffer_ms: float) -> None:
        if not _MIN_BUFFER_MS <= buffer_ms <= _MAX_BUFFER_MS:
            raise ValueError(
                f"buffer_ms must be from {_MIN_BUFFER_MS} to {_MAX_BUFFER_MS}, not {buffer_ms}"
            )
        self._renderer, self._buffer_ms = renderer, buffer_ms
        self._wanted = None if device is None else find_device(device).name
        self._backends = AUDIBLE
        self._playback: Playback | None = None
        self._process = os.getpid()
        self._closed = False
        self._switching = threading.Lock()
        self._wake: SimpleQueue[None] = SimpleQueue()
        try:
            self.resume()
            if self.name is None:
                message = "no sound device is available, so ssaudio is silent until one appears"
                warnings.warn(message, AudioWarning, stacklevel=3)
            threading.Thread(target=self._watch, name="ssaudio watchdog", daemon=True).start()
        except BaseException:
            self.close()
            raise

    @property
    def name(self) -> str | None:
        """The device that is playing, if any."""
        playback = self._playback
        return playback.name if playback and playback.backend != SILENT else None

    def suspend(self) -> None:
        """Stops rendering, and lets go of the device."""
        if self._is_live():
            with self._switching:
                self._stop()

    def resume(self) -> None:
        if self._is_live() and self._playback is None:
            self._replace(None, self._open_device())

    def close(self) -> None:
        """Takes no lock, as a finalizer may call it on a thread that holds one."""
        self._closed = True
        if os.getpid() == self._process:  # A forked child has neither the threads nor the device.
            self._wake.put(None)
            self._stop()

    def _is_live(self) -> bool:
        return not self._closed and os.getpid() == self._process

    def _stop(self) -> None:
        if playback := self._playback:
            playback.stop()
            self._playback = None

    def _open_device(self) -> Playback | None:
        for backend in self._backends:
            playback = Playback(self._renderer, backend, self._wanted, self._buffer_ms)
            if playback.open():
                # Taking the card through ALSA would lock out a sound server that is restarting.
                self._backends = (backend,)
                return playback
        return None

    def _replace(self, old: Playback | None, new: Playback | None) -> None:
        """Plays on `new` or, failing that, in silence, unless `old` has already been replaced."""
        with self._switching:
            if self._playback is not old or self._closed:
                if new:
                    new.stop()
                return
            if old:
                old.stop()
            if not (new and self._start(new)) and not self._closed:
                silent = Playback(self._renderer, SILENT, None, self._buffer_ms)
                if not (silent.open() and self._start(silent)) and not self._closed:
                    raise AudioError("cannot start the audio thread")

    def _start(self, playback: Playback) -> bool:
        self._playback = playback  # Before the check, so that `close` sees it or is seen.
        if self._closed:
            playback.stop()
            return False
        return playback.start()

    def _watch(self) -> None:
        """Nothing reports a dead server, so watch for the frames to stop."""
        stall_ticks = _STALL_TICKS + round(2 * self._buffer_ms / 1000 / _TICK_SECONDS)
        watched, frames, ticks, idle_ticks, is_awake = None, 0, 0, 0, False
        while not self._closed:
            playback, previous = self._playback, frames
            frames = self._renderer.frames_rendered()
            if playback is not watched:
                watched, ticks, idle_ticks, is_awake = playback, 0, 0, False
            elif frames == previous:
                idle_ticks += 1
            else:
                idle_ticks, is_awake = 0, is_awake or ticks > 1

            if playback is None:
                pass
            elif playback.backend == SILENT:
                if ticks % _RETRY_TICKS == 0 and (found := self._open_device()):
                    self._replace(playback, found)
            elif idle_ticks >= (stall_ticks if is_awake else _WAKING_TICKS):
                self._replace(playback, None)
            ticks += 1
            with suppress(Empty):
                self._wake.get(timeout=_TICK_SECONDS)

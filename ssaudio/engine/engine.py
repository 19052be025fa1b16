"""An engine's life: made, rendered offline or played through a device, and closed."""

import operator
import os
import weakref
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from ssaudio.device import Output, native_rate
from ssaudio.engine.control import Control
from ssaudio.engine.mix import Mix
from ssaudio.engine.music import Music
from ssaudio.engine.player import Player
from ssaudio.engine.renderer import Renderer
from ssaudio.engine.sounds import Sound
from ssaudio.engine.voice import Voice
from ssaudio.errors import AudioError
from ssaudio.media.feeder import Feeder
from ssaudio.native import choose, ffi, lib, whole_number

if TYPE_CHECKING:
    from ssaudio.bank import Bank, Desk

INSTRUCTION_SETS = {
    None: lib.SSA_INSTRUCTIONS_BEST,
    "baseline": lib.SSA_INSTRUCTIONS_BASELINE,
    "avx2": lib.SSA_INSTRUCTIONS_AVX2,
    "avx512": lib.SSA_INSTRUCTIONS_AVX512,
}
_DEFAULTS = lib.ssa_default_config()
_FRAMES_BETWEEN_FEEDS = 2048  # offline; even the fastest voice plays less than a stream holds


@dataclass(frozen=True, slots=True)
class Stats:
    voices: int  # played and not yet ended
    virtual: int  # of those, the ones that keep time unheard for want of a place
    steals: int  # times that a voice has had to go virtual
    underruns: int  # times that a stream has run dry
    load: float  # the share of real time that rendering takes
    instruction_set: str | None

    @property
    def mixed(self) -> int:
        return self.voices - self.virtual


class Engine(Player):
    """Touches no device until `start`. Safe from any thread, and a context manager.

    `instruction_set` forces "baseline", "avx2" or "avx512"; by default it is the CPU's best.
    """

    def __init__(
        self,
        sample_rate: int = _DEFAULTS.sample_rate,
        channels: int = _DEFAULTS.channels,
        max_voices: int = _DEFAULTS.max_voices,
        mix: Mix | None = None,
        seed: int = 0,
        *,
        instruction_set: str | None = None,
    ) -> None:
        if not isinstance(mix, Mix | None):
            raise TypeError(f"mix must be a Mix, such as Mix.flat(), not {mix!r}")
        self.mix = mix = mix or Mix.default()
        seed = operator.index(seed)
        config = ffi.new("ssa_config *", _DEFAULTS)
        config.sample_rate = whole_number("sample_rate", sample_rate)
        config.channels = whole_number("channels", channels)
        config.max_voices = whole_number("max_voices", max_voices)
        config.instruction_set = choose("instruction set", instruction_set, INSTRUCTION_SETS)
        config.seed = seed % 2**64
        config.mix = described = mix.to_core()  # noqa: F841  (must outlive the call)
        given = f"{sample_rate=}, {channels=}, {max_voices=}"
        renderer = Renderer(config, given + (f", room={mix.room}" if mix.room else ""))
        super().__init__(Control(renderer.engine), mix, seed)
        self.sample_rate = renderer.sample_rate
        self.channels = renderer.channels
        self.music = Music(self)
        self.driver: object = None  # whatever last ticked it, so that a successor can take over
        self._renderer: Renderer | None = renderer
        self._desk: Desk | None = None
        self._frames_at_close = 0
        self._stats = ffi.new("ssa_stats *")
        self._outputs: list[Output] = []  # at most one; a list, so that the finalizer sees it
        self._suspended = False
        self._rush: Sound | None = None
        self._rush_voice: Voice | None = None
        self._pressure_before_rush = 1.0
        self._shut_down = weakref.finalize(self._control, _shut_down, self._outputs, self._feeder)

    def start(self, device: str | None = None, buffer_ms: float = 20) -> None:
        """Plays through a device from `devices()`, by default the system's. Call again to switch.

        With no sound card there is one warning, and the engine keeps time in silence.
        """
        with self._control.lock:
            renderer = self._open_renderer()
            self.suspend()
            try:
                self._outputs.append(Output(renderer, device, buffer_ms))
                if len(self._outputs) > 1:
                    self._outputs.pop(0).close()
                self._feeder.start()
            finally:
                self.resume()

    def suspend(self) -> None:
        """Stops the device, and with it the clock, until `resume`."""
        with self._control.lock:
            for output in self._outputs:
                output.suspend()
                self._suspended = True

    def resume(self) -> None:
        with self._control.lock:
            self._suspended = False
            for output in self._outputs:
                output.resume()

    def close(self) -> None:
        """Frees everything. Afterwards settings and voices do nothing, and `play` is an error."""
        with self._control.lock:
            self._shut_down()
            if self._renderer is not None:
                self._frames_at_close = self._renderer.frames_rendered()
                self._control.read(self._values, lib.ssa_get_scene)
                self._control.read(self._stats, lib.ssa_get_stats)
                self._stats.voices = self._stats.virtual_voices = 0
            self._renderer = None
            self._control.close()
            self.sounds.forget()
            if self._desk is not None:
                self._desk.close()

    def render(self, frames: int) -> NDArray[np.float32]:
        """The next frames, shaped (frames, channels). Streams never run dry here."""
        if operator.index(frames) < 0:
            raise ValueError(f"frames cannot be negative (got {frames})")
        out = np.empty((frames, self.channels), np.float32)
        with self._control.lock:
            renderer = self._open_renderer()
            if self._outputs and not self._suspended:
                raise AudioError("cannot render while a device plays; suspend the engine first")
            done = 0
            while done < frames:
                piece = frames
                if self._feeder.streams:
                    piece = _FRAMES_BETWEEN_FEEDS if self._feeder.feed() else lib.SSA_QUANTUM
                renderer.render(out[done : done + piece])
                done += piece
            self._control.commit()  # frees what has ended
        return out

    @property
    def time(self) -> float:
        """The audio clock: the seconds that have been rendered."""
        renderer = self._renderer
        frames = renderer.frames_rendered() if renderer else self._frames_at_close
        return frames / self.sample_rate

    @property
    def latency_frames(self) -> int:
        """How late the compressors' look-ahead makes the mix."""
        return int(self._control.read(self._stats, lib.ssa_get_stats).latency_frames)

    @property
    def stats(self) -> Stats:
        with self._control.lock:
            stats = self._control.read(self._stats, lib.ssa_get_stats)
            load = self._renderer.load() if self._renderer else 0.0
            counts = stats.voices, stats.virtual_voices, stats.steals, stats.underruns
            return Stats(*counts, load, list(INSTRUCTION_SETS)[stats.instruction_set])

    @property
    def started(self) -> bool:
        """Whether it has a device, even a suspended or silent one."""
        return bool(self._outputs)

    @property
    def device(self) -> str | None:
        """The name of the device that plays, if a real one does."""
        return next((output.name for output in self._outputs), None)

    @property
    def closed(self) -> bool:
        return self._renderer is None

    @property
    def pressure(self) -> float:
        """At the listener. A change takes its time, with a rush of air."""
        return self._pressure

    @pressure.setter
    def pressure(self, pressure: float) -> None:
        with self._control.batch():
            before = self._pressure
            self._pressure = pressure
            if self._rush is None or self._pressure == before or self.time == 0:
                return
            if self._rush_voice is None or not self._rush_voice.playing:
                self._pressure_before_rush = before
                self._rush_voice = self.play(self._rush, gain=abs(self._pressure - before))
            else:  # a game that changes pressure a little each tick gets one rush, which grows
                change = abs(self._pressure - self._pressure_before_rush)
                self._rush_voice.gain = max(self._rush_voice.gain, change)

    def replace_rush(self, sound: Sound | None) -> None:
        """Plays `sound` when pressure changes, in place of the built-in rush. None is silent."""
        if sound is not None:
            self.sounds.clip(sound)
        self._rush = sound
        self._control.change(0, lib.ssa_set_rush_gain, 0)

    def load_bank(
        self, path: str | os.PathLike[str], *, preload: bool = False, watch: bool = False
    ) -> "Bank":
        """Adds a bank's sounds, buses and snapshots. Raises BankError with all of its mistakes.

        preload:  decode its files now, so that no first play has to.
        watch:    reload whenever the bank or one of its files is saved.
        """
        self._open_renderer()
        return self.desk.load(path, preload, watch)

    def set_parameter(self, name: str, value: float | str | None) -> None:
        """Sets a value for the banks' curves and switches. None goes back to its default."""
        self.desk.set_parameter(name, value)

    def get_parameter(self, name: str) -> float | str:
        return self.desk.parameters.get(name)

    def set_snapshot(self, name: str, amount: float = 1, *, fade: float | None = None) -> None:
        """Blends a bank's snapshot in (1 or True), out (0 or False), or part of the way."""
        self.desk.set_snapshot(name, amount, fade)

    @property
    def desk(self) -> "Desk":
        """What plays banks. It is imported and made on first use, so other games pay nothing."""
        with self._control.lock:
            if self._desk is None:
                from ssaudio.bank import Desk

                self.observer = self._desk = Desk(self, self._control)
            return self._desk

    def _open_renderer(self) -> Renderer:
        if self._renderer is None:
            raise AudioError("the engine is closed")
        return self._renderer

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def start(device: str | None = None, buffer_ms: float = 20, **options: Any) -> Engine:
    """An engine that is already playing, at the device's own rate. `options` go to `Engine`."""
    if "sample_rate" not in options:
        options["sample_rate"] = native_rate(device)
    engine = Engine(**options)
    engine.start(device, buffer_ms)
    return engine


def _shut_down(outputs: list[Output], feeder: Feeder) -> None:
    while outputs:
        outputs.pop().close()
    feeder.close()

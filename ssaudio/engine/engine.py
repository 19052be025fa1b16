"""The engine: its settings, its voices, and its life from being made to being closed."""

import operator
import os
import weakref
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, ClassVar, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ssaudio.device import Output, Renderer, native_rate
from ssaudio.engine.banks import ENGINE_PARAMETERS, BankHost, Banks, LoadedBank, Value
from ssaudio.engine.bus import Buses
from ssaudio.engine.control import Control
from ssaudio.engine.inspection import OpenInspector
from ssaudio.engine.launcher import Launcher
from ssaudio.engine.loudness import Loudness
from ssaudio.engine.mix import Mix
from ssaudio.engine.moves import move_points
from ssaudio.engine.music import Music
from ssaudio.engine.options import PlayOptions
from ssaudio.engine.playhead import Playhead
from ssaudio.engine.rush import Rush
from ssaudio.engine.setting import Setting
from ssaudio.engine.sounds import Sound
from ssaudio.engine.status import Stats
from ssaudio.engine.voice import Voice
from ssaudio.errors import AudioError
from ssaudio.media.stream import Feeder
from ssaudio.native import Vector, choose, ffi, lib, whole_number, xyz

GAMEPLAY_CUTOFF: int = lib.SSA_GAMEPLAY_CUTOFF
REWARD_CUTOFF: int = lib.SSA_REWARD_CUTOFF
INSTRUCTION_SETS = {
    None: lib.SSA_INSTRUCTIONS_BEST,
    "baseline": lib.SSA_INSTRUCTIONS_BASELINE,
    "avx2": lib.SSA_INSTRUCTIONS_AVX2,
    "avx512": lib.SSA_INSTRUCTIONS_AVX512,
}
_DEFAULTS = lib.ssa_default_config()


class Engine:
    """Mixes voices, offline or, after `start`, through a device. It is safe from any thread.

    Its settings can be set in every state, and never click. `instruction_set` forces "baseline",
    "avx2" or "avx512"; by default it is the CPU's best.
    """

    # With these, a misspelt setting is an error.
    __slots__ = (
        *("mix", "sample_rate", "channels", "max_voices", "sounds", "buses", "music"),
        *("control", "launcher", "banks", "inspector", "ecs_state", "__weakref__"),
        *("_renderer", "_outputs", "_suspended", "_shut_down", "_time_at_close"),
        *("_settings", "_stats", "_rush", "_meters"),
    )
    start_banks: ClassVar[Callable[[BankHost], Banks]]
    start_inspector: ClassVar[Callable[["Engine"], OpenInspector]]

    master_volume = Setting[float]()
    sfx_volume = Setting[float]()
    music_volume = Setting[float]()
    dialogue_volume = Setting[float]()
    muted = Setting[bool]()
    headphones = Setting[bool]()
    depth = Setting[float]()
    warp = Setting[float]()
    resynthesizer = Setting[int]()
    _pressure = Setting[float]()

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
        self.sample_rate, self.channels = renderer.sample_rate, renderer.channels
        self.max_voices: int = config.max_voices

        self.control = Control(renderer.engine, self.sample_rate)
        self.launcher = Launcher(self.control, seed)
        self.sounds = self.launcher.sounds
        self.buses = Buses(self.control, mix)
        self.music = Music(self.launcher, Playhead(renderer, self.control, mix.warp_rate))
        self.banks: Banks | None = None  # made on first use, so that other games pay nothing
        self.inspector: OpenInspector | None = None
        self.ecs_state: Any = None  # what `ssaudio.ecs` keeps for this engine

        self._renderer: Renderer | None = renderer
        self._outputs: list[Output] = []  # at most one; a list, so that the finalizer sees it
        self._suspended = False
        feeder = self.launcher.feeder
        self._shut_down = weakref.finalize(self.control, _shut_down, self._outputs, feeder)
        self._time_at_close = 0.0
        self._settings, self._stats = ffi.new("ssa_scene *"), ffi.new("ssa_stats *")
        self._rush: Rush | None = None
        self._meters = weakref.WeakSet[Loudness]()

    # ---- Voices ----

    def play(self, sound: Sound, **options: Unpack[PlayOptions]) -> Voice:
        """Starts a voice. `PlayOptions` lists the keywords."""
        return self.launcher.play(sound, options)  # type: ignore[arg-type]

    def move(self, ids: ArrayLike, positions: ArrayLike) -> None:
        """Moves many voices in one call. The arrays are shaped (n,) and (n, 3)."""
        move_points(self.control, ids, positions)
        if self.banks:
            self.banks.measure_distances()

    def update(self) -> None:
        """Runs `on_end`, `on_marker` and the music's hooks on this thread. No sound needs it."""
        self.launcher.run_callbacks()

    def batch(self) -> AbstractContextManager[None]:
        """Makes the changes inside it reach the audio thread together. Other threads wait."""
        return self.control.batch()

    # ---- Settings ----

    def set_listener(
        self,
        position: Vector,
        forward: Vector = (0, 0, -1),
        up: Vector = (0, 1, 0),
        *,
        pan_width: float = 0,
    ) -> None:
        """Moves and turns the listener. The pan opens as if it were `pan_width` further away."""
        given = position, forward, up
        with self.control.batch():
            self.control.change(given, lib.ssa_set_listener_point, *([xyz(v)] for v in given))
            self.control.change(pan_width, lib.ssa_set_pan_width, pan_width)
            if self.banks:
                self.banks.measure_distances()

    @property
    def music_cutoff(self) -> float:
        """The music's base cutoff in Hz, from which warp pulls it further down."""
        return self.buses["music"].get("cutoff")

    @music_cutoff.setter
    def music_cutoff(self, hz: float) -> None:
        with self.control.batch():
            self.control.change(hz, lib.ssa_set_music_cutoff, hz)
            self.buses["music"].adopt("cutoff", self.mix.cutoff_sweep if self.time else 0)

    @property
    def pressure(self) -> float:
        """The pressure at the listener. A change takes its time, with a rush of air."""
        return self._pressure

    @pressure.setter
    def pressure(self, pressure: float) -> None:
        with self.control.batch():
            before = self._pressure
            self._pressure = pressure
            if self._rush and self._pressure != before and self.time:
                self._rush.follow(before, self._pressure)

    def replace_rush(self, sound: Sound | None) -> None:
        """Plays `sound` when pressure changes, in place of the built-in rush. None is silent."""
        if sound is not None:
            self.sounds.clip(sound)
        self._rush = None if sound is None else Rush(self.launcher, sound)
        self.control.change(0, lib.ssa_set_rush_gain, 0)

    # ---- Banks ----

    def load_bank(
        self, path: str | os.PathLike[str], *, preload: bool = False, watch: bool = False
    ) -> LoadedBank:
        """Adds a bank's sounds, buses and snapshots. Raises BankError with all of its mistakes.

        preload:  decode its files now, so that no first play has to.
        watch:    reload whenever the bank or one of its files is saved.
        """
        self._open_renderer()
        return self._use_banks().load(path, preload, watch)

    def set_parameter(self, name: str, value: Value | None) -> None:
        """Sets a value for the banks' curves and switches. None goes back to its default."""
        self._use_banks().set_parameter(name, value)

    def get_parameter(self, name: str) -> Value:
        """Returns a parameter's global value, or else its default, or else 0."""
        return self._use_banks().get_parameter(name)

    def set_snapshot(self, name: str, amount: float = 1, *, fade: float | None = None) -> None:
        """Blends a bank's snapshot in (1 or True), out (0 or False), or part of the way."""
        self._use_banks().set_snapshot(name, amount, fade)

    def _use_banks(self) -> Banks:
        with self.control.lock:
            if self.banks is None:
                host = BankHost(self.launcher, self.buses, self.music, self.mix.ducks)
                self.banks = Engine.start_banks(host)
                for name in ENGINE_PARAMETERS:
                    self.banks.set_measured(name, getattr(self, name))
            return self.banks

    # ---- Looking inside ----

    @property
    def voices(self) -> list[Voice]:
        """The voices that have not ended, oldest first."""
        with self.control.lock:
            self.launcher.run_endings()
            return list(self.launcher.voices.values())

    def measure_loudness(self) -> Loudness:
        """Starts a meter on the output."""
        self._open_renderer()
        self._meters.add(meter := Loudness(self.control))
        return meter

    def inspect(self) -> OpenInspector:
        """Serves a page that shows what is playing, and prints its address, once."""
        with self.control.lock:
            self._open_renderer()
            self.inspector = self.inspector or Engine.start_inspector(self)
            return self.inspector

    # ---- Output ----

    def start(
        self, device: str | None = None, buffer_ms: float = 20, *, app: str | None = None
    ) -> None:
        """Plays through a device from `devices()`, by default the system's. Call again to switch.

        With no sound card there is one warning, and the engine keeps time in silence. `app` is the
        game's name in the system's mixer.
        """
        with self.control.lock:
            renderer = self._open_renderer()
            self.suspend()
            try:
                self._outputs.append(Output(renderer, device, buffer_ms, app))
                if len(self._outputs) > 1:
                    self._outputs.pop(0).close()
                self.launcher.feeder.start()
            finally:
                self.resume()

    def suspend(self) -> None:
        """Stops the device, and with it the clock, until `resume`."""
        with self.control.lock:
            for output in self._outputs:
                output.suspend()
                self._suspended = True

    def resume(self) -> None:
        """Takes the device again after `suspend`."""
        with self.control.lock:
            self._suspended = False
            for output in self._outputs:
                output.resume()

    def render(self, frames: int) -> NDArray[np.float32]:
        """Returns the next frames, shaped (frames, channels). Streams never run dry here."""
        if operator.index(frames) < 0:
            raise ValueError(f"frames cannot be negative (got {frames})")
        out = np.empty((frames, self.channels), np.float32)
        with self.control.lock:
            renderer = self._open_renderer()
            if self._outputs and not self._suspended:
                raise AudioError("cannot render while a device plays; suspend the engine first")
            feeder = self.launcher.feeder
            with feeder.offline(renderer.engine) if feeder.streams else nullcontext():
                for step in self.inspector.in_steps(frames) if self.inspector else [slice(None)]:
                    renderer.render(out[step])
            self.launcher.run_endings()
        return out

    def close(self) -> None:
        """Frees everything. Afterwards settings and voices do nothing, and `play` is an error."""
        with self.control.lock:
            if self.inspector:
                self.inspector.close()
            self._shut_down()
            if self._renderer is not None:
                self._time_at_close = self.time
                self.control.read(self._settings, lib.ssa_get_scene)
                self.control.read(self._stats, lib.ssa_get_stats)
                self._stats.voices = self._stats.virtual_voices = 0
            for meter in self._meters:
                meter.close()
            self.launcher.voices.clear()
            self._renderer = None
            self.control.close()
            self.sounds.forget()
            if self.banks:
                self.banks.close()

    @property
    def time(self) -> float:
        """The audio clock: the seconds rendered. On a device it moves evenly, not in blocks."""
        renderer = self._renderer
        return renderer.clock() if renderer else self._time_at_close

    @property
    def output_delay(self) -> float:
        """The seconds from `time` until that moment is heard, as far as the device tells."""
        return self.latency_frames / self.sample_rate + sum(each.delay for each in self._outputs)

    @property
    def latency_frames(self) -> int:
        """How late the compressors' look-ahead makes the mix."""
        return int(self.control.read(self._stats, lib.ssa_get_stats).latency_frames)

    @property
    def stats(self) -> Stats:
        """Counts of voices and of trouble, and the load."""
        with self.control.lock:
            stats = self.control.read(self._stats, lib.ssa_get_stats)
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

    def _open_renderer(self) -> Renderer:
        if self._renderer is None:
            raise AudioError("the engine is closed")
        return self._renderer

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def start(
    device: str | None = None, buffer_ms: float = 20, *, app: str | None = None, **options: Any
) -> Engine:
    """Returns an engine that is already playing, at the device's own rate.

    `options` go to `Engine`.
    """
    if "sample_rate" not in options:
        options["sample_rate"] = native_rate(device)
    engine = Engine(**options)
    engine.start(device, buffer_ms, app=app)
    return engine


def _shut_down(outputs: list[Output], feeder: Feeder) -> None:
    while outputs:
        outputs.pop().close()
    feeder.close()

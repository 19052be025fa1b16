"""One world of a C host. Each public method is the `ssa_world_*` call of the same name."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, TypeAlias

import esper
import numpy as np
from numpy.typing import NDArray

from ssaudio import Clip, Engine, LiveSound, Loudness, Mix, Voice, devices, ecs, load
from ssaudio.device import native_rate
from ssaudio.engine.banks import LoadedBank
from ssaudio.engine.engine import INSTRUCTION_SETS
from ssaudio.engine.inspection import OpenInspector
from ssaudio.hosts import components, objects
from ssaudio.hosts.components import existing
from ssaudio.hosts.events import Event, Events
from ssaudio.hosts.positions import Positions
from ssaudio.hosts.voices import Voices
from ssaudio.media.head import Head
from ssaudio.native import Struct, choose, ffi, lib

Fields: TypeAlias = dict[str, Any]
Array: TypeAlias = Any  # a pointer to the host's memory

_INSTALL_OPTIONS = ("units_per_meter", "y_down", "app")
_DEVICE_OPTIONS = ("device", "buffer_ms")
_MIXES = {"default": Mix.default, "flat": Mix.flat}
_TOUCHES = {
    f"{scope}{count}": (bool(scope), count)
    for scope in ("", "hierarchy.")
    for count in ecs.Touches._fields
}


class HostWorld:
    """Its calls work on esper's current world, which must be its own."""

    def __init__(
        self, output: str, config: Struct | None, options: Fields, most_events: int
    ) -> None:
        _check(
            options, (*_INSTALL_OPTIONS, "mix", *(_DEVICE_OPTIONS if output == "device" else ()))
        )
        if config is None:
            config = lib.ssa_default_config()
            if output == "device":
                config.sample_rate = native_rate(options.get("device"))
        self.engine = _engine(config, options.get("mix"))
        self._offline, self._app = output == "offline", options.get("app")
        lib.ssa_set_offline(self.engine.control.engine, self._offline)
        self.audio = ecs.install(self.engine, **_among(options, _INSTALL_OPTIONS))
        self._events = Events(self.audio, most_events)
        self._voices = Voices(self.engine, self._events)
        self.batches: list[AbstractContextManager[None]] = []  # those that the host has begun
        self.loudness: Loudness | None = None
        self._inspector: OpenInspector | None = None
        self._entities: set[int] = set()
        self._positions = Positions()
        self._banks: dict[str, LoadedBank] = {}  # by their full paths
        if output == "device":
            self.engine.start(**_among(options, _DEVICE_OPTIONS), app=self._app)
        elif output == "callback":
            self.engine.launcher.feeder.start()

    def close(self) -> None:
        try:
            self.audio.close()
        finally:
            self.engine.close()

    def tick(self) -> None:
        self.audio.update()
        if self._offline:
            self.engine.launcher.feeder.feed()

    def poll(self) -> Event | None:
        return self._events.take()

    # ---- Settings, readings and the device ----

    def write(self, name: str, fields: Fields) -> None:
        objects.write(self, name, fields)

    def read(self, name: str, field: str) -> object:
        value: Any = objects.read(self, name, field)
        return _number(value) if field == "voice" else value

    def measure_loudness(self, measure: bool) -> None:
        if self.loudness:
            self.loudness.close()
        if measure:
            self.loudness = self.engine.measure_loudness()

    def inspect(self) -> str:
        self._inspector = self.audio.inspect()
        return self._inspector.url

    def save_inspector(self, path: str) -> None:
        if self._inspector is None:
            raise ValueError("the inspector has not been started, so it has recorded nothing")
        self._inspector.save(path)

    def close_inspector(self) -> None:
        if self._inspector:
            self._inspector.close()

    def devices(self) -> str:
        return "".join(f"{device.name}\n" for device in devices())

    def start(self, options: Fields) -> None:
        _check(options, _DEVICE_OPTIONS)
        self._started().start(**_among(options, _DEVICE_OPTIONS), app=self._app)

    def set_suspended(self, suspended: bool) -> None:
        engine = self._started()
        (engine.suspend if suspended else engine.resume)()

    def _started(self) -> Engine:
        if not self.engine.started:
            raise ValueError("this world has no device: it is rendered by its host")
        return self.engine

    # ---- Sounds ----

    def load(self, name: str, path: str) -> None:
        self.engine.sounds[name] = load(path)

    def load_bytes(self, name: str, content: Array, size: int) -> None:
        self.engine.sounds[name] = load(ffi.buffer(content, size)[:])

    def load_samples(
        self, name: str, samples: Array, frames: int, channels: int, rate: int
    ) -> None:
        self.engine.sounds[name] = Clip.from_array(_frames(samples, frames, channels), rate)

    def open_live(self, name: str, channels: int, rate: int, seconds: float) -> None:
        self.engine.sounds[name] = LiveSound(rate, channels, seconds=seconds)

    def write_live(self, name: str, samples: Array, frames: int) -> int:
        if not isinstance(live := self.engine.sounds.get(name), LiveSound):
            raise ValueError(f"no live sound is named {name!r}")
        if frames:
            live.write(_frames(samples, frames, live.channels))
        return live.buffered

    def preload(self, sound: str) -> None:
        self.engine.sounds.clip(sound)

    def unload(self, name: str) -> None:
        if (sound := self.engine.sounds.pop(name, None)) is None:
            raise ValueError(f"no sound is named {name!r}")
        if isinstance(sound, LiveSound):
            sound.close()

    def replace_rush(self, sound: str | None) -> None:
        self.engine.replace_rush(sound)

    # ---- Banks ----

    def load_bank(self, path: str, preload: bool) -> None:
        self._banks[_in_full(path)] = self.engine.load_bank(path, preload=preload)

    def watch_bank(self, path: str, preload: bool) -> None:
        self._banks[_in_full(path)] = self.engine.load_bank(path, preload=preload, watch=True)

    def unload_bank(self, path: str) -> None:
        choose("bank", _in_full(path), self._banks).unload()
        del self._banks[_in_full(path)]

    def set_parameter(self, field: Fields) -> None:
        for name, value in field.items():
            self.engine.set_parameter(name, value)

    def get_parameter(self, name: str) -> object:
        return self.engine.get_parameter(name)

    def set_snapshot(self, name: str, options: Fields) -> None:
        self.engine.set_snapshot(name, **options)

    # ---- Voices ----

    def play(self, sound: str, entity: int, options: Fields) -> int:
        follows = existing(entity) if entity else None
        return self.audio.play(sound, follows, **self._voices.options(options)).id

    def stop(self, voice: int, fade: float) -> None:
        self._voices.find(voice).stop(fade)

    def stop_at(self, voice: int, time: float, fade: float) -> None:
        self._voices.find(voice).stop_at(time, fade)

    def seek(self, voice: int, time: float) -> None:
        self._voices.find(voice).seek(time)

    def end_loop(self, voice: int) -> None:
        self._voices.find(voice).end_loop()

    def fade_to(self, voice: int, gain: float, seconds: float) -> None:
        self._voices.find(voice).fade_to(gain, seconds)

    def set_voice(self, voice: int, fields: Fields) -> None:
        self._voices.write(voice, fields)

    def get_voice(self, voice: int, field: str) -> object:
        return self._voices.read(voice, field)

    def explain_voice(self, voice: int) -> str:
        return self.audio.explain(self._voices.find(voice))

    # ---- Music ----

    def play_music(self, sound: str, options: Fields) -> int:
        return self.engine.music.play(sound, **self._voices.options(options)).id

    def queue_music(self, sound: str, options: Fields) -> int:
        return self.engine.music.queue(sound, **self._voices.options(options)).id

    def play_stinger(self, sound: str, options: Fields) -> int:
        return self.engine.music.stinger(sound, **self._voices.options(options)).id

    def stop_music(self, fade: float) -> None:
        self.engine.music.stop(fade)

    def set_music_paused(self, paused: bool) -> None:
        music = self.engine.music
        (music.pause if paused else music.resume)()

    def seek_music(self, time: float) -> None:
        self.engine.music.seek(time)

    # ---- Buses ----

    def set_bus(self, bus: str, fields: Fields) -> None:
        with self.engine.batch():
            objects.write_bus(self.engine.buses[bus], fields)

    def get_bus(self, bus: str, field: str) -> object:
        return objects.read_bus(self.engine.buses[bus], field)

    def stop_bus(self, bus: str, fade: float) -> None:
        self.engine.buses[bus].stop(fade)

    # ---- Entities and components ----

    def spawn(self) -> int:
        self._entities.add(entity := esper.create_entity())
        return entity

    def delete(self, entity: int) -> None:
        esper.delete_entity(existing(entity), immediate=True)
        self._entities.remove(entity)
        self._positions.forget(entity)

    def clear(self) -> None:
        for entity in list(self._entities):  # `esper.clear_database` would number from 1 again
            self.delete(entity)

    def set(self, entity: int, component: str, fields: Fields) -> None:
        components.write(entity, component, fields)

    def remove(self, entity: int, component: str) -> None:
        components.remove(entity, component)
        if component == "Position":
            self._positions.forget(entity)

    def has(self, entity: int, component: str) -> bool:
        return components.has(entity, component)

    def get(self, entity: int, component: str, field: str) -> object:
        if component == "Touches":
            hierarchy, count = choose("Touches field", field, _TOUCHES)
            return getattr(self.audio.touches(existing(entity), hierarchy=hierarchy), count)
        return components.read(entity, component, field)

    def move(self, entities: Array, positions: Array, count: int) -> None:
        self._positions.move(entities, positions, count, "f")

    def move_points(self, entities: Array, points: Array, count: int) -> None:
        self._positions.move(entities, points, count, "d")

    def collide(self, a: int, b: int, options: Fields) -> None:
        self.audio.collide(existing(a), existing(b), **options)

    def split(self, part: int, pieces: Array, count: int, held: int) -> None:
        new = map(existing, ffi.unpack(pieces, count))
        self.audio.split(existing(part), new, existing(held) if held else None)

    def set_occlusion(self, function: Struct, user: Struct) -> None:
        self.audio.occlusion = (
            (lambda listener, source: function(user, [listener], [source])) if function else None
        )

    def voice_of(self, entity: int) -> int:
        return _number(self.audio.voice(existing(entity)))

    def explain(self, entity: int) -> str:
        return self.audio.explain(existing(entity))


def _number(voice: Voice | None) -> int:
    return voice.id if voice else 0


def _check(options: Fields, known: Sequence[str]) -> None:
    for name in options:
        choose("option", name, dict.fromkeys(known))


def _among(options: Fields, names: Sequence[str]) -> Fields:
    return {name: options[name] for name in names if options.get(name) is not None}


def _in_full(path: str) -> str:
    return os.path.abspath(path)  # noqa: PTH100  (a link is a bank of its own, as in the engine)


def _frames(samples: Array, frames: int, channels: int) -> NDArray[np.float32]:
    floats = np.frombuffer(ffi.buffer(samples, 4 * frames * channels), np.float32)
    return floats.reshape(frames, channels)


def _engine(config: Struct, named_mix: str | None) -> Engine:
    if named_mix is None:
        mix = _mix(config.mix) if config.mix else None
    elif config.mix:
        raise ValueError("give a mix in the config or in the options, not in both")
    else:
        mix = choose("mix", named_mix, _MIXES)()
    sets = {number: name for name, number in INSTRUCTION_SETS.items()}
    engine = Engine(
        config.sample_rate,
        config.channels,
        config.max_voices,
        mix,
        config.seed,
        instruction_set=choose("instruction set", config.instruction_set, sets),
    )
    engine.mix.room = engine.mix.head = None  # they were only lent
    return engine


def _mix(described: Struct) -> Mix:
    """Returns the host's mix. Of its room and its head, the engine uses only the handles."""
    mix = Mix.from_core(lambda copy: ffi.memmove(copy, described, ffi.sizeof("ssa_mix")))
    if described.room:
        handle = ffi.cast("ssa_clip *", described.room)
        mix.room = Clip(handle, frames=0, channels=1, sample_rate=1)
    if described.head:
        mix.head = Head.__new__(Head)
        mix.head.handle = ffi.cast("ssa_head *", described.head)
    return mix

"""One world of a C host. Each public method is the `ssa_world_*` call of the same name."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import esper
import numpy as np

from ssaudio import ecs
from ssaudio.device import native_rate
from ssaudio.engine.engine import INSTRUCTION_SETS, Engine
from ssaudio.engine.mix import Mix
from ssaudio.hosts import components
from ssaudio.media.clip import Clip, load
from ssaudio.native import Struct, choose, ffi, lib

Fields: TypeAlias = dict[str, Any]
Array: TypeAlias = Any  # a pointer to the host's memory

_INSTALL_OPTIONS = ("units_per_meter", "y_down", "app")
_DEVICE_OPTIONS = ("device", "buffer_ms")


class HostWorld:
    """Its calls work on esper's current world, which must be its own."""

    def __init__(self, output: str, config: Struct | None, options: Fields) -> None:
        known = _INSTALL_OPTIONS + (_DEVICE_OPTIONS if output == "device" else ())
        for name in options:
            choose("option", name, dict.fromkeys(known))
        if config is None:
            config = lib.ssa_default_config()
            if output == "device":
                config.sample_rate = native_rate(options.get("device"))
        self.engine = _engine(config)
        self._offline = output == "offline"
        lib.ssa_set_offline(self.engine.control.engine, self._offline)
        self.audio = ecs.install(self.engine, **_among(options, _INSTALL_OPTIONS))
        if output == "device":
            self.engine.start(**_among(options, (*_DEVICE_OPTIONS, "app")))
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

    def load(self, name: str, path: str) -> None:
        self.engine.sounds[name] = load(path)

    def load_samples(
        self, name: str, samples: Array, frames: int, channels: int, rate: int
    ) -> None:
        floats = np.frombuffer(ffi.buffer(samples, 4 * frames * channels), np.float32)
        self.engine.sounds[name] = Clip.from_array(floats.reshape(frames, channels), rate)

    def load_bank(self, path: str, preload: bool) -> None:
        self.engine.load_bank(path, preload=preload)  # a watcher would race the host's core calls

    def set_parameter(self, field: Fields) -> None:
        for name, value in field.items():
            self.engine.set_parameter(name, value)

    def set_snapshot(self, name: str, options: Fields) -> None:
        self.engine.set_snapshot(name, **options)

    def play(self, sound: str, entity: int, options: Fields) -> int:
        return self.audio.play(sound, entity or None, **options).id

    def stop(self, voice: int, fade: float) -> None:
        self.engine.control.change(fade, lib.ssa_voice_stop, voice, fade)

    def spawn(self) -> int:
        return esper.create_entity()

    def delete(self, entity: int) -> None:
        esper.delete_entity(components.existing(entity), immediate=True)

    def set(self, entity: int, component: str, fields: Fields) -> None:
        components.write(entity, component, fields)

    def remove(self, entity: int, component: str) -> None:
        components.remove(entity, component)

    def get(self, entity: int, component: str, field: str) -> object:
        if component == "Touches":
            touches = self.audio.touches(components.existing(entity))
            return choose("Touches field", field, touches._asdict())
        return components.read(entity, component, field)

    def move(self, entities: Array, positions: Array, count: int) -> None:
        if count:
            places = components.of_each(ffi.unpack(entities, count), ecs.Position)
            numbers = iter(ffi.unpack(ffi.cast("float *", positions), 3 * count))
            for place, x, y, z in zip(places, numbers, numbers, numbers, strict=True):
                place.x, place.y, place.z = x, y, z

    def collide(self, a: int, b: int, options: Fields) -> None:
        self.audio.collide(a, b, **options)

    def split(self, part: int, pieces: Array, count: int, held: int) -> None:
        self.audio.split(components.existing(part), ffi.unpack(pieces, count), held or None)

    def explain(self, entity: int) -> str:
        return self.audio.explain(entity)


def _among(options: Fields, names: Sequence[str]) -> Fields:
    return {name: options[name] for name in names if name in options}


def _engine(config: Struct) -> Engine:
    sets = {number: name for name, number in INSTRUCTION_SETS.items()}
    engine = Engine(
        config.sample_rate,
        config.channels,
        config.max_voices,
        _mix(config.mix) if config.mix else None,
        config.seed,
        instruction_set=choose("instruction set", config.instruction_set, sets),
    )
    engine.mix.room = None  # it was only lent
    return engine


def _mix(described: Struct) -> Mix:
    mix = Mix.from_core(lambda copy: ffi.memmove(copy, described, ffi.sizeof("ssa_mix")))
    if described.room:
        handle = ffi.cast("ssa_clip *", described.room)
        mix.room = Clip(handle, frames=0, channels=1, sample_rate=1)  # only the handle is used
    return mix

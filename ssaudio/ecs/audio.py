"""What a game holds: `install`, and the `Audio` that it gives."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import esper

from ssaudio.device import native_rate
from ssaudio.ecs.components import BusVolumes, Listener, Position
from ssaudio.ecs.explain import Explanation, explain_voice, notes_on_places, silent, why_voiceless
from ssaudio.ecs.hooks import Hook
from ssaudio.ecs.settings import Settings, settings_path
from ssaudio.ecs.ship import cutting
from ssaudio.ecs.ship.hierarchy import Touches
from ssaudio.ecs.sources import Source, felt_directly
from ssaudio.ecs.space import PositionType
from ssaudio.ecs.stage import Stage
from ssaudio.ecs.systems.ambiences import AmbienceSystem
from ssaudio.ecs.systems.collisions import CollisionSystem
from ssaudio.ecs.systems.emitters import EmitterSystem
from ssaudio.ecs.systems.environment import EnvironmentSystem
from ssaudio.ecs.systems.music import MusicSystem
from ssaudio.ecs.systems.parameters import ParameterSystem
from ssaudio.ecs.systems.touch import TouchSystem
from ssaudio.ecs.systems.volumes import VolumeSystem
from ssaudio.ecs.systems.warp import WarpSystem
from ssaudio.engine.engine import Engine
from ssaudio.engine.mix import Mix
from ssaudio.engine.sounds import Sound
from ssaudio.engine.voice import Touch, Voice

P = ParamSpec("P")
R = TypeVar("R")

PRIORITY = -1000  # after the game's own processors, so that a frame's moves are heard in it

# By settings file. A game that installs in every scene must not have an engine playing for each.
_installed: dict[Path | None, "Audio"] = {}


def install(
    engine: Engine | None = None,
    *,
    position: PositionType = Position,
    units_per_meter: float = 1,
    y_down: bool = True,
    app: str | None = None,
    mix: Mix | None = None,
) -> "Audio":
    """Adds the audio systems to the current world.

    engine:    yours to start or render. Without one, a device opens at the first tick or play,
               and installing again in a later scene carries on with the same engine.
    position:  the game's own component, with .x, .y and in 3D .z; or (type, function to read it).
    app:       names the folder where the player's volumes are kept. Without it none are.
    """
    if engine is not None and mix is not None:
        raise ValueError("an engine's mix is fixed: give the mix to Engine(), or give no engine")
    owned = engine is None
    path = None if app is None else settings_path(app)
    last = _installed.get(path) if owned else None
    if last and last.engine.started and last.engine.mix == (mix or Mix.default()):
        engine, settings = last.engine, last.settings
    else:
        settings = None if path is None else Settings(path)
        engine = engine or Engine(native_rate(None), mix=mix)
    audio = Audio(Stage(engine, position, units_per_meter, y_down), settings, owned)
    if owned:
        _installed[path] = audio
    audio.attach()
    return audio


def _in_this_scene(
    method: Callable[Concatenate["Audio", P], R],
) -> Callable[Concatenate["Audio", P], R]:
    """A game that installs in every scene may still hold an earlier scene's `Audio`."""

    @wraps(method)
    def forward(audio: "Audio", /, *args: P.args, **kwargs: P.kwargs) -> R:
        here = esper.get_processor(Audio)
        same_engine = isinstance(here, Audio) and here.engine is audio.engine
        return method(cast(Audio, here) if same_engine else audio, *args, **kwargs)

    return forward


class Audio(esper.Processor):
    """Runs every system as one processor, so that a tick reaches the audio thread whole."""

    def __init__(self, stage: Stage, settings: Settings | None, owns_engine: bool) -> None:
        self.engine = stage.engine
        self.stage = stage
        self.settings = settings
        self._owns_engine = self._awaits_device = owns_engine
        self._volumes = VolumeSystem(stage, settings)
        self._environment = EnvironmentSystem(stage)
        self.warp = WarpSystem(stage)
        self._touch = TouchSystem(stage)
        self._emitters = EmitterSystem(stage)
        self._ambiences = AmbienceSystem(stage)
        self._music = MusicSystem(stage)
        self.collisions = CollisionSystem(stage)
        self.systems = [
            *(self._volumes, self._environment, self.warp, self._music),
            *(self._touch, self._emitters, self._ambiences, self.collisions),
            ParameterSystem(stage),
        ]

    def process(self, *args: Any, **kwargs: Any) -> None:
        self.update()

    @_in_this_scene
    def update(self) -> None:
        """A tick without `esper.process`, on the current world."""
        self._take_over()
        self.stage.tick(self.systems)
        if self._awaits_device:
            self._open_device()

    def attach(self) -> None:
        """Puts the systems in the current world, after a change of scene. Twice is harmless."""
        if esper.get_processor(Audio) is not self:
            esper.remove_processor(Audio)
            esper.add_processor(self, PRIORITY)

    def close(self) -> None:
        """Saves the settings, leaves the current world, and closes an engine that it made."""
        self._volumes.step()
        self._stand_down()
        self.stage.finish()
        if esper.get_processor(Audio) is self:
            esper.remove_processor(Audio)
        if self.settings is not None:
            self.settings.flush()
        if self._owns_engine:
            self.engine.close()

    @property
    @_in_this_scene
    def volumes(self) -> BusVolumes:
        """The live volumes: the world's own, if it has any."""
        return self._volumes.live()

    @property
    def on_warp_enter(self) -> Hook:
        """Decorate a function with it, or assign one. It is given the entity, if it takes one."""
        return self.warp.on_enter

    @on_warp_enter.setter
    def on_warp_enter(self, functions: Any) -> None:
        self.warp.on_enter.assign(functions)

    @property
    def on_warp_exit(self) -> Hook:
        return self.warp.on_exit

    @on_warp_exit.setter
    def on_warp_exit(self, functions: Any) -> None:
        self.warp.on_exit.assign(functions)

    @_in_this_scene
    def play(
        self,
        /,
        sound: Sound,
        entity: int | None = None,
        position: Sequence[float] | None = None,
        *,
        touch: Touch | bool = None,
        **options: Any,
    ) -> Voice:
        """A one-shot that needs no tick. It follows `entity` and outlives it.

        It is airborne if it has a position, except on the listener's own entity. With
        `touch=True` it is also felt while its entity is touched, and with a route's name, always.
        Further keywords are those of `engine.play`, in the game's units and axes.
        """
        stage = self.stage
        source = Source(entity, point=None if position is None else stage.space.point(position))
        if touch is True:
            source.feel = felt_directly
        elif touch:
            options["touch"] = touch
        if cone := options.get("cone"):
            options["cone"] = replace(cone, direction=stage.space.direction(cone.direction))
        with self.engine.batch():
            if entity is None and position is None:
                self._volumes.step()
                voice = self.engine.play(sound, **stage.sources.in_metres(options))
            else:
                self._catch_up(entity)
                own = self._is_the_players(entity)
                source.follows = position is None and not own and self._has_place(entity)
                source.airborne = source.located and not own
                voice = stage.sources.start_one_shot(source, sound, **options)
        self._after_sound()
        return voice

    @_in_this_scene
    def collide(
        self, a: int, b: int, intensity: float = 1.0, position: Sequence[float] | None = None
    ) -> list[Voice]:
        """Sounds each body that has an AudioMaterial, at the point of contact if there is one."""
        with self.engine.batch():
            self._catch_up(a, b)
            voices = self.collisions.collide(a, b, intensity, position)
        self._after_sound()
        return voices

    @_in_this_scene
    def split(self, part: int, pieces: Iterable[int], held: int | None = None) -> None:
        """Hands what `part` had on to `pieces`, which you have made. Delete `part` afterwards.

        Hands move to `held`, by default the piece nearest the listener, and each joint to its
        nearest piece. The heaviest piece takes the Emitter and the Reactor.
        """
        with self.engine.batch():
            self._catch_up()
        cutting.split(self.stage.space, self.stage.ears.point, part, list(pieces), held)

    @_in_this_scene
    def touches(self, entity: int, *, hierarchy: bool = False) -> Touches:
        """The last tick's counts for a Part or a Group, or for all that is joined to it."""
        contacts = self.stage.sources.contacts
        return contacts.of_hierarchy(entity) if hierarchy else contacts.of(entity)

    @_in_this_scene
    def voice(self, entity: int) -> Voice | None:
        """The voice of an entity's Emitter, Ambience or MusicTrack, or of its last one-shot."""
        for system in (self._emitters, self._ambiences, self._music):
            if voice := system.voice(entity):
                return voice
        shots = reversed(self.stage.sources.by_entity.get(entity, {}))
        return next((shot.voice for shot in shots if shot.voice.playing), None)

    @_in_this_scene
    def explain(self, entity_or_voice: int | Voice) -> Explanation:
        """Why it is not heard, or by which routes it is and how loud."""
        entity = voice = entity_or_voice
        if not isinstance(entity, Voice):
            for system in (self._emitters, self._ambiences, self._music):
                if reason := system.why_silent(entity):
                    return silent(reason)
            if (found := self.voice(entity)) is None:
                if not esper.entity_exists(entity):
                    return silent(f"there is no entity {entity!r}")
                return silent(why_voiceless(entity))
            voice = found
        assert isinstance(voice, Voice)
        return explain_voice(self.engine, voice, list(notes_on_places(self.stage, voice)))

    def _catch_up(self, *entities: int | None) -> None:
        """Whatever a sound between ticks needs for its first frame to be right."""
        stage = self.stage
        for entity in entities:
            if entity is not None and not hasattr(entity, "__index__"):
                raise TypeError(f"an entity is a number from esper.create_entity, not {entity!r}")
        self._take_over()
        stage.world.sync()
        stage.begin()
        self._volumes.step()
        self._environment.catch_up()
        self._touch.catch_up(entities)

    def _is_the_players(self, entity: int | None) -> bool:
        """Even if the player's deletion is pending, so that there is no listener any more."""
        row = {} if entity is None else self.stage.world.entities.get(entity, {})
        return Listener in row and self.stage.ears.entity in (entity, None)

    def _has_place(self, entity: int | None) -> bool:
        row = self.stage.world.entities.get(-1 if entity is None else entity)
        if row is None:
            raise ValueError(f"there is no entity {entity}: play its last sound before it goes")
        return self.stage.space.kind in row or entity in self.stage.sources.stand_ins

    def _after_sound(self) -> None:
        self._open_device()
        self.stage.finish()

    def _open_device(self) -> None:
        awaited, self._awaits_device = self._awaits_device, False
        if awaited and not self.engine.started and not self.engine.closed:
            self.engine.start()

    def _take_over(self) -> None:
        """A game may install once for each scene, on one engine."""
        last, self.engine.driver = self.engine.driver, self
        if last is not self and isinstance(last, Audio):
            last._stand_down()
            self._music.take_over(last._music)
            self.stage.after_tick += last.stage.after_tick
            last.stage.after_tick.clear()

    def _stand_down(self) -> None:
        with self.engine.batch():
            self.stage.world.look_away()
            self.stage.run(system for system in self.systems if system is not self._volumes)

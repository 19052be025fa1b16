"""What a game holds: `install`, and the `Audio` that it returns."""

import os
import weakref
from collections.abc import Iterable
from typing import Any

import esper

from ssaudio.device import native_rate
from ssaudio.ecs import sound_handle
from ssaudio.ecs.components import BusVolumes, Listener, Position
from ssaudio.ecs.explain import circumstances, why_voiceless
from ssaudio.ecs.settings import Settings, settings_path
from ssaudio.ecs.shared import CollisionSettings, Occlusion, Shared, WarpSettings
from ssaudio.ecs.ship import cutting
from ssaudio.ecs.ship.hierarchy import Touches
from ssaudio.ecs.sound_handle import SoundHandle
from ssaudio.ecs.sources import Source, felt_directly
from ssaudio.ecs.space import PositionType, Space
from ssaudio.ecs.systems.collisions import is_soundless
from ssaudio.ecs.view import WorldsView
from ssaudio.ecs.watch.world import NO_ROW, has_processor
from ssaudio.ecs.worlds import FullStage, Stages
from ssaudio.engine.engine import Engine
from ssaudio.engine.explain import Explanation, explain_voice, silent
from ssaudio.engine.hooks import Hook
from ssaudio.engine.inspection import OpenInspector
from ssaudio.engine.mix import Mix
from ssaudio.engine.options import Options, Touch, check_options
from ssaudio.engine.sounds import Sound
from ssaudio.engine.voice import Voice
from ssaudio.media.live import LiveSound

PRIORITY = -1000  # after the game's own processors, so that a frame's moves are heard in it

_made: list["Audio"] = []  # those whose engine `install` has made, newest last


def install(
    engine: Engine | None = None,
    *,
    position: PositionType = Position,
    units_per_meter: float | None = None,
    y_down: bool = True,
    app: str | None = None,
    mix: Mix | None = None,
) -> "Audio":
    """Adds the audio systems to the current world, and returns the engine's one `Audio`.

    engine:    yours to start or render. Without one, a device opens at the first tick or play,
               and each later `install` carries on with it, unless it names another app or mix.
    position:  the game's own component, with .x, .y and in 3D .z; or (type, function to read it).
    app:       the game's name in the system's mixer, and that of the folder where the player's
               volumes are kept. Without it none are.
    """
    if engine is not None and mix is not None:
        raise ValueError("an engine's mix is fixed: give the mix to Engine(), or give no engine")
    Space(position, units_per_meter, y_down)  # refuses a bad argument before anything is made
    path = None if app is None else settings_path(app)
    if engine is None:
        _made[:] = [audio for audio in _made if not audio.engine.closed]
        for audio in reversed(_made):
            same_app = None in (path, audio.settings) or path == getattr(
                audio.settings, "path", None
            )
            if same_app and mix in (None, audio.engine.mix):
                break
        else:
            _made.append(audio := Audio(Engine(native_rate(None), mix=mix), owns_engine=True))
    else:
        audio = Shared.of(engine).audio or Audio(engine, owns_engine=False)
    if path and path != getattr(audio.settings, "path", None):
        audio._shared.volumes.store_in(Settings(path))
    audio._app = app or audio._app
    audio._stages.use((position, units_per_meter, y_down))
    audio.attach()
    sound_handle.last_installed[:] = [weakref.ref(audio)]
    return audio


class Audio(esper.Processor):
    """Runs every system as one processor, in any number of worlds. Calls use the current one."""

    def __init__(self, engine: Engine, owns_engine: bool) -> None:
        self.engine = engine
        self._shared, self._stages = Shared.of(engine), Stages(engine)
        self._owns_engine = self._awaits_device = owns_engine
        self._app: str | None = None
        self._shared.audio = self

    def __setattr__(self, name: str, value: object) -> None:
        if not (hasattr(self, name) or name == "engine" or name.startswith("_")):
            raise AttributeError(f"Audio has no {name!r} to set")  # it would silently do nothing
        super().__setattr__(name, value)

    # ---- Ticks and worlds ----

    def process(self, *args: Any, **kwargs: Any) -> None:
        self._stages.tick()
        if self.engine.inspector:
            self.engine.inspector.after_tick(WorldsView(self._stages))
        if self._awaits_device:
            self._open_device()

    def update(self) -> None:
        """Ticks the current world's audio, for a game that does not call `esper.process`."""
        self.process()

    def attach(self) -> None:
        """Makes the current world's `esper.process` run the audio. Twice is harmless."""
        if not has_processor(self):
            self._detach(esper.get_processor(Audio))
            esper.add_processor(self, PRIORITY)

    def close(self) -> None:
        """Fades every world's sounds, saves the settings, and closes an engine that it made."""
        if not self.engine.closed:
            self._stages.catch_up()  # a last assignment may be to a BusVolumes that is new
        self._stages.close()
        self._shared.finish_tick()
        self._detach(self)
        if self.settings is not None:
            self.settings.flush()
        if self._owns_engine:
            self.engine.close()

    # ---- Settings and hooks ----

    @property
    def volumes(self) -> BusVolumes:
        """The player's volumes: the world's own BusVolumes, if it has one. It can be kept."""
        with self.engine.batch():
            return self._shared.volumes.lend(self._stages.catch_up().volumes.current)

    @property
    def settings(self) -> Settings | None:
        """Where the volumes are stored, if `install` was given an `app`."""
        return self._shared.volumes.settings

    @property
    def warp(self) -> WarpSettings:
        return self._shared.warp

    @property
    def collisions(self) -> CollisionSettings:
        return self._shared.collisions

    @property
    def occlusion(self) -> Occlusion | None:
        """The game's `function(listener_position, source_position)`: 1 behind a wall, 0 if clear.

        It is asked as a sound starts, and then for at most 32 audible sources a tick, in turn.
        """
        return self._shared.occlusion

    @occlusion.setter
    def occlusion(self, function: Occlusion | None) -> None:
        if not (function is None or callable(function)):
            raise TypeError(f"occlusion is a function of two positions, or None, not {function!r}")
        self._shared.occlusion = function

    @property
    def on_warp_enter(self) -> Hook:
        """Decorate a function with it, or assign one. It is given the entity, if it takes one."""
        return self.warp.on_enter

    @on_warp_enter.setter
    def on_warp_enter(self, functions: Any) -> None:
        self.warp.on_enter.assign(functions)

    @property
    def on_warp_exit(self) -> Hook:
        """The same as `on_warp_enter`, for leaving a puddle."""
        return self.warp.on_exit

    @on_warp_exit.setter
    def on_warp_exit(self, functions: Any) -> None:
        self.warp.on_exit.assign(functions)

    # ---- Sounds ----

    def play(
        self,
        /,
        sound: Sound,
        entity: int | None = None,
        position: Any = None,
        *,
        touch: Touch | bool = None,
        **options: Any,
    ) -> Voice:
        """Plays a sound at once, with no tick. It follows `entity`, and outlives it.

        It is airborne if it has a position, except on the listener's own entity. With
        `touch=True` it is also felt while its entity is touched, and with a route's name, always.
        Further keywords are those of `engine.play`, in the game's units and axes.
        """
        if touch and touch is not True:
            options["touch"] = touch
        voice = self.engine.control.batched(self._play, sound, entity, position, touch, options)
        if self._awaits_device or self._shared.after_tick:
            self._after_sound()
        return voice

    def sound(self, sound: Sound, *, gain: float = 1, **options: Any) -> SoundHandle:
        """Returns a handle that plays `sound` with these options. A file is decoded now."""
        sounds = self.engine.sounds
        check_options({k: v for k, v in options.items() if k != "entity"}, max)
        if not options.get("stream") and not isinstance(sound, LiveSound):
            clip = sounds.clip(sound)
            sound = sounds.anchored(sound) if isinstance(sound, str | os.PathLike) else clip
        return SoundHandle(self, sound, options, gain)

    def collide(self, a: int, b: int, intensity: float = 1.0, position: Any = None) -> list[Voice]:
        """Sounds each body that has an AudioMaterial, at the point of contact if there is one."""
        if is_soundless(a, b, intensity):
            return []
        voices = self.engine.control.batched(self._collide, a, b, intensity, position)
        if self._awaits_device or self._shared.after_tick:
            self._after_sound()
        return voices

    def split(self, part: int, pieces: Iterable[int], held: int | None = None) -> None:
        """Moves a Part's sound, joints and touches to `pieces`. Delete `part` afterwards.

        Hands move to `held`, by default the piece nearest the listener, and each joint to its
        nearest piece. The heaviest piece takes the Emitter and the Reactor.
        """
        with self.engine.batch():
            stage = self._stages.catch_up(None)
        pieces, joints = list(pieces), stage.touch.joints_near(part)
        cutting.split(stage.space, stage.listener.point, part, pieces, held, joints)

    # ---- Questions ----

    def touches(self, entity: int, *, hierarchy: bool = False) -> Touches:
        """Returns the last tick's counts for a Part or a Group, or for all that is joined to it."""
        contacts = self._stages.current().sources.contacts
        return contacts.of_hierarchy(entity) if hierarchy else contacts.of(entity)

    def voice(self, entity: int) -> Voice | None:
        """Returns the voice of an entity's Emitter, Ambience, MusicTrack or last one-shot."""
        stage = self._stages.current()
        for system in stage.with_voices:
            if voice := system.voice(entity):
                return voice
        shots = reversed(stage.sources.by_entity.get(entity, {}))
        return next((shot.voice for shot in shots if shot.voice.playing), None)

    def explain(self, entity_or_voice: int | Voice) -> Explanation:
        """Says why a sound is not heard, or by which routes it is and how loud."""
        stage, entity = self._stages.current(), entity_or_voice
        if isinstance(entity, Voice):
            with self.engine.batch():
                return explain_voice(self.engine, entity, *circumstances(stage, entity))
        for system in stage.with_voices:
            if reason := system.why_silent(entity):
                return silent(reason)
        if voice := self.voice(entity):
            return self.explain(voice)
        exists = esper.entity_exists(entity)
        return silent(why_voiceless(entity) if exists else f"there is no entity {entity!r}")

    def inspect(self) -> OpenInspector:
        """Serves a page that shows what is playing and where, and prints its address."""
        (inspector := self.engine.inspect()).after_tick(WorldsView(self._stages))
        return inspector

    def _play(
        self, sound: Sound, entity: int | None, position: Any, touch: object, options: Options
    ) -> Voice:
        if entity is None and position is None:
            space = self._stages.catch_up().space
            return self.engine.launcher.play(sound, space.in_metres(options))
        stage = self._stages.catch_up(entity)
        source = _source(stage, entity, position)
        source.feel = felt_directly if touch is True else None
        stage.sources.check(options)
        stage.sources.tidy()
        voice = stage.sources.start_one_shot(source, sound, options)
        if stage.ways.rooms.in_use or self._shared.occlusion is not None:
            stage.ways.start(source)
        return voice

    def _collide(self, a: int, b: int, intensity: float, position: Any) -> list[Voice]:
        return self._stages.catch_up(a, b).collisions.collide(a, b, intensity, position)

    def _after_sound(self) -> None:
        self._open_device()
        self._shared.finish_tick()

    def _open_device(self) -> None:
        awaited, self._awaits_device = self._awaits_device, False
        if awaited and not self.engine.started and not self.engine.closed:
            self.engine.start(app=self._app)

    def _detach(self, audio: esper.Processor | None) -> None:
        if audio is not None and has_processor(audio):
            esper.remove_processor(Audio)


def _source(stage: FullStage, entity: int | None, position: Any) -> Source:
    """Returns where a one-shot comes from: a point, an entity, or the player's own suit."""
    row = NO_ROW if entity is None else stage.world.entities.get(entity)
    # The player's deletion may be pending, so that there is no listener any more.
    is_own = row is not None and Listener in row and stage.listener.entity in (entity, None)
    if position is not None:
        return Source(entity, point=stage.space.given(position), airborne=not is_own)
    if row is None:
        raise ValueError(f"there is no entity {entity}: play its last sound before it goes")
    follows = not is_own and (stage.space.kind in row or entity in stage.sources.stand_ins)
    return Source(entity, follows, airborne=follows)

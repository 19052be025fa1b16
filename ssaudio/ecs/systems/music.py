"""The newest MusicTrack plays until it is replaced, or removed in its own world."""

from typing import Any

from ssaudio.ecs.components import MusicTrack, Parameters
from ssaudio.ecs.faults import BAD_DATA
from ssaudio.ecs.stage import Knob, System
from ssaudio.ecs.watch.world import Table
from ssaudio.engine.sounds import Sound
from ssaudio.engine.voice import Voice


class MusicSystem(System):
    def setup(self) -> None:
        self._tracks = Table(self.stage.world, MusicTrack)
        self._cutoff = Knob(self.stage, "music_cutoff", None)
        self._track: MusicTrack | None = None
        self._asked: tuple[Sound, dict[str, Any]] | None = None
        self._sound: Sound | None = None  # the last that did start
        self._fault: str | None = None  # why the last that was asked for did not
        self._started = True  # whether the last that was asked for did
        self._entity: int | None = None
        self._home: object = None
        self._visit = self._names = 0

    def step(self) -> None:
        world, names = self.stage.world, self.stage.engine.sounds.revision
        retry = self._names != names and not self._started
        self._names = names
        if retry:  # it may have been waiting for its name
            self._asked = None
        if not self._tracks.changes() and self._visit == world.visit and not retry:
            return
        self._visit = world.visit
        entity, track = self._tracks.newest()
        if entity not in self.stage.sources.track:
            self.stage.sources.track = {}
        try:
            if entity is not None and track is not None:
                self._entity, self._home = entity, world.entities
                self._play(entity, track)
            elif self._track is not None and self._home is world.entities:
                self._stop(self._track)
        except BAD_DATA as error:
            self._fault = str(error)
            self.stage.faults.report(self._entity, MusicTrack, error)

    def take_over(self, last: "MusicSystem") -> None:
        """The music that another system started on this engine is now this one's to change."""
        self._track, self._asked, self._sound = last._track, last._asked, last._sound
        self._entity, self._home = last._entity, last._home

    def voice(self, entity: int) -> Voice | None:
        return self.stage.engine.music.voice if entity == self._tracks.newest()[0] else None

    def why_silent(self, entity: int) -> str | None:
        if entity not in self._tracks.components:
            return None
        if entity != (newest := self._tracks.newest()[0]):
            return f"entity {newest} has a newer MusicTrack"
        return self._fault or (None if self.stage.engine.music.voice else "it has ended")

    def _play(self, entity: int, track: MusicTrack) -> None:
        if track is not self._track:
            self._track, self._asked = track, None
            self._cutoff.turn(None, self._entity, MusicTrack)
        self._cutoff.turn(track.cutoff, self._entity, MusicTrack)
        given = {name: getattr(track, name) for name in ("loop", "loop_start", "loop_end")}
        options = {name: value for name, value in given.items() if value is not None}
        if (track.sound, options) != self._asked:
            music, fade = self.stage.engine.music, self._fade(track)
            self._asked, self._started = (track.sound, options), False
            # A first track has nothing to cross from, and its opening is part of the music.
            fade = fade if music.voice else 0
            own = dict(self.stage.world.row(entity).get(Parameters, ()))
            voice = music.play(track.sound, fade=fade, parameters=own, **options)
            self.stage.sources.track = {entity: voice}
            if self.stage.engine.observer:  # with banks in use; the track may have played on
                self.stage.sources.hand_parameters({entity: own})
            self._sound, self._fault, self._started = track.sound, None, bool(voice.id)

    def _stop(self, track: MusicTrack) -> None:
        """Leaves alone any music that the game has since started on the engine."""
        music = self.stage.engine.music
        if self._sound is not None and music.plays(self._sound):
            music.stop(self._fade(track))
        self._track = self._sound = self._home = None

    def _fade(self, track: MusicTrack) -> float:
        return max(self.stage.faults.number(self._entity, track, "fade") or 0, 0)

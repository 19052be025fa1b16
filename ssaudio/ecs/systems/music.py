"""Plays the newest MusicTrack until it is replaced, or removed in its own world."""

from ssaudio.ecs.components import MusicTrack, Parameters
from ssaudio.ecs.sources import Source
from ssaudio.ecs.stage import System
from ssaudio.ecs.watch.world import ComponentTable
from ssaudio.engine.voice import Voice


class MusicSystem(System):
    """Takes charge of the music when its scene's MusicTrack changes, or no other scene has one."""

    def setup(self) -> None:
        self._tracks = ComponentTable(self.stage.world, MusicTrack)
        self._current, self._sounds = self.stage.shared.track, self.stage.engine.sounds
        self._sources: list[Source] = []
        self._names_revision = self._sounds.revision
        self.awake = self._current.home is self.stage.world.entities  # cleared, so it is to stop

    def step(self) -> None:
        current, changed = self._current, bool(self._tracks.changes())
        if self._names_revision != self._sounds.revision:  # it may have been waiting for its name
            self._names_revision = self._sounds.revision
            if current.in_charge is self and self._could_start_now():
                current.asked, changed = None, True
        if not self._tracks.components:
            if current.home is self.stage.world.entities:
                self._stop()
        elif changed or current.in_charge is None:
            entity, track = self._tracks.newest()
            assert entity is not None
            assert track is not None
            try:
                self._play(entity, track)
            except Exception as error:
                current.fault = str(error)
                self.stage.faults.report(entity, MusicTrack, error)

    def close(self) -> None:
        if self._current.in_charge is self:
            self._current.in_charge = None

    def voice(self, entity: int) -> Voice | None:
        return self.stage.engine.music.voice if entity == self._tracks.newest()[0] else None

    def why_silent(self, entity: int) -> str | None:
        """Returns why an entity's MusicTrack has no voice, if that is so."""
        if entity not in self._tracks.components:
            return None
        if entity != (newest := self._tracks.newest()[0]):
            return f"entity {newest} has a newer MusicTrack"
        if self._current.in_charge is not self:
            return "another world has a newer MusicTrack"
        ended = (self._current.voice and self._current.voice.silence) or "it has ended"
        return self._current.fault or (None if self.stage.engine.music.voice else ended)

    def _could_start_now(self) -> bool:
        track, voice = self._current.component, self._current.voice
        if self._current.fault or not (track and voice and voice.id):
            return True
        lost = voice.silence and voice.stopped and track.loop  # to a bank that was unloaded
        return bool(lost) and track.sound in self._sounds

    def _play(self, entity: int, track: MusicTrack) -> None:
        stage, current, music = self.stage, self._current, self.stage.engine.music
        current.entity, current.home, current.in_charge = entity, stage.world.entities, self
        if track is not current.component:
            current.component, current.asked = track, None
            stage.shared.music_cutoff.ask(None, None, entity, MusicTrack)
        stage.shared.music_cutoff.ask(None, track.cutoff, entity, MusicTrack)

        before, asked = current.asked, (track.sound, track.loop, track.loop_start, track.loop_end)
        row = stage.world.row(entity)
        own = dict(row.get(Parameters, ()))
        if asked != before:
            current.asked, sound = asked, track.sound
            # A first track has nothing to cross from, and its opening is part of the music.
            fade = self._fade(track) if music.voice else 0
            if current.sound is not None and before and before[0] is sound and not current.fault:
                sound = current.sound  # in full, as the directory may have changed since
            if music.plays(sound):
                music.move_loop(track.loop_start, track.loop_end)
            points = {"loop_start": track.loop_start, "loop_end": track.loop_end}
            music.play(sound, loop=track.loop, fade=fade, parameters=own, **points)  # type: ignore[arg-type]
            current.sound, current.fault = self._sounds.anchored(sound), None
            current.voices = music.lined_up()
            for voice in current.voices if track.loop else ():
                voice.keep_open()
        self._follow([Source(entity, airborne=False, voice=v, row=row) for v in current.voices])
        stage.sources.set_parameters({entity: own})  # the track may have played on

    def _stop(self) -> None:
        """Fades the track, but leaves alone any music that the game has since started."""
        current, music = self._current, self.stage.engine.music
        if current.component and current.sound is not None and music.plays(current.sound):
            music.stop(self._fade(current.component))
        current.component = current.sound = current.home = current.in_charge = None
        current.voices = ()
        self._follow([])

    def _follow(self, sources: list[Source]) -> None:
        """Has the track's voices follow its entity's Parameters."""
        for source in self._sources:
            self.stage.sources.remove(source)
        self._sources = sources
        for source in sources:
            source.voice.entity = source.entity
            self.stage.sources.add(source)

    def _fade(self, track: MusicTrack) -> float:
        return max(self.stage.faults.number(self._current.entity, track, "fade") or 0, 0)

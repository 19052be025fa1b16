"""Tells the bank, sounds.toml, what is going on. Everywhere else, a sound is only a name."""

from pathlib import Path

from ssaudio import GAMEPLAY_CUTOFF, REWARD_CUTOFF, ecs

PIXELS_PER_METER = 32
BANK = Path(__file__).with_name("sounds.toml")


class Sounds:
    def __init__(self, audio: ecs.Audio) -> None:
        self._audio = audio
        audio.engine.load_bank(BANK, preload=True, watch=True)
        self._track = ecs.MusicTrack("theme")
        self._space = ecs.Environment()
        self._drive = ecs.Parameters()
        self.ship = ecs.Emitter("thruster"), self._drive
        self.level = self._track, self._space, ecs.BusVolumes(master=0.6)

    def play(self, name: str, entity: int | None = None) -> None:
        self._audio.play(name, entity=entity)

    def drone(self) -> ecs.Emitter:
        return ecs.Emitter("drone")

    def follow(
        self, *, throttle: float, shields: int, wave: int, fighting: bool, choosing: bool
    ) -> None:
        """Called every frame. Writing a value that has not changed disturbs nothing."""
        self._drive["throttle"] = throttle
        self._audio.engine.set_parameter("shields", shields)
        self._audio.engine.set_parameter("combat", fighting)
        self._space.depth = min(1, wave / 5)
        self._track.sound = "lull" if choosing else "theme"
        self._track.cutoff = REWARD_CUTOFF if choosing else GAMEPLAY_CUTOFF

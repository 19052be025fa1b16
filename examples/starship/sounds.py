"""How the game sounds. Everywhere else, a sound is only a name."""

from typing import Any

from ssaudio import GAMEPLAY_CUTOFF, REWARD_CUTOFF, ecs, synth

PIXELS_PER_METER = 32

ONE_SHOTS: dict[str, dict[str, Any]] = {
    "shot": {"gain": (0.4, 0.55), "max_instances": 4},
    "blast": {"rate": (0.9, 1.3), "min_distance": 260},
    "crash": {"rate": (0.9, 1.1)},
    "click": {"bus": "ui", "max_instances": 2},
    "stamp": {"bus": "ui"},
    "reward": {"bus": "ui"},
}


class Sounds:
    def __init__(self, audio: ecs.Audio) -> None:
        self._audio = audio
        audio.engine.sounds.update(
            theme=synth.music(),
            thruster=synth.engine_hum(),
            drone=[synth.sparks(seed) for seed in range(3)],
            shot=[synth.chime(step) for step in range(3, 8)],
            blast=[synth.explosion(take) for take in range(3)],
            crash=[synth.sheet_metal_impact(take) for take in range(3)],
            click=synth.click(),
            stamp=synth.stamp(),
            reward=synth.reward(),
        )
        self._track = ecs.MusicTrack("theme")
        self._space = ecs.Environment()
        self.thruster = ecs.Emitter("thruster")
        self.level = self._track, self._space, ecs.BusVolumes(master=0.6)

    def play(self, name: str, entity: int | None = None) -> None:
        self._audio.play(name, entity=entity, **ONE_SHOTS[name])

    def drone(self) -> ecs.Emitter:
        return ecs.Emitter("drone", gain=0.35, min_distance=50, max_distance=450)

    def follow(self, throttle: float, wave: int, choosing: bool) -> None:
        """Called every frame. Writing a value that has not changed disturbs nothing."""
        self.thruster.gain = 0.1 + 0.4 * throttle
        self.thruster.rate = 1 + 0.5 * throttle
        self._space.depth = min(1, wave / 5)
        self._track.cutoff = REWARD_CUTOFF if choosing else GAMEPLAY_CUTOFF

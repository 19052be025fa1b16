"""A ship crosses warp puddles, fires, meets a reward screen and heads into deep space."""

from dataclasses import dataclass
from pathlib import Path

import esper
from director import Director, run

from ssaudio import GAMEPLAY_CUTOFF, REWARD_CUTOFF, ecs, synth


@dataclass
class Speed:
    metres_per_second: float


class Flight(esper.Processor):
    def process(self, dt: float) -> None:
        for _, (position, speed) in esper.get_components(ecs.Position, Speed):
            position.x += speed.metres_per_second * dt


def warp_flight(director: Director, music: Path | None) -> None:
    audio = director.audio
    esper.add_processor(Flight())
    warp = ecs.WarpState()
    ship = esper.create_entity(ecs.Position(), Speed(20), ecs.Listener(), warp)
    track = ecs.MusicTrack(music or synth.music(), cutoff=GAMEPLAY_CUTOFF)
    space = ecs.Environment(depth=0)
    level = esper.create_entity(track, space)
    for x, radius in ((90, 40), (260, 30), (290, 25)):  # the last two overlap, and count as one
        esper.create_entity(ecs.Position(x), ecs.WarpPuddle(radius))

    audio.on_warp_enter(lambda: director.say("Into a puddle"))
    audio.on_warp_exit(lambda: director.say("Out"))
    director.watch(
        warp=lambda: warp.intensity,
        depth=lambda: space.depth,
        reward=lambda: audio.engine.music_cutoff == REWARD_CUTOFF,
    )

    director.say("Cruise")
    director.wait(8.5)

    director.say("Fire")
    for step in (5, 6, 7, 8, 9, 10, 9, 10):
        audio.play(synth.chime(step), entity=ship)
        director.wait(0.25)
    director.wait(7.5)

    director.say("Reward screen")
    track.cutoff = REWARD_CUTOFF
    audio.play(synth.reward(), bus="ui")
    director.wait(2)
    for sound in (synth.click(), synth.click(), synth.stamp()):
        audio.play(sound, bus="ui")
        director.wait(0.6)

    director.say("Into deep space")
    track.cutoff = GAMEPLAY_CUTOFF
    director.glide(space, "depth", to=1, seconds=3)
    director.wait(2)

    director.say("Music ends")
    esper.remove_component(level, ecs.MusicTrack)
    director.wait(2)


if __name__ == "__main__":
    run(warp_flight, __doc__, music="play this in place of the generated music")

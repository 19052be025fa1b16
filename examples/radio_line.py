"""A voice on the radio, with its subtitles, and music that ducks under it."""

from pathlib import Path

import esper
from director import Director, run

from ssaudio import ecs


def radio_line(director: Director) -> None:
    audio = director.audio
    audio.engine.load_bank(Path(__file__).with_suffix(".toml"), preload=True)
    director.watch(music=lambda: audio.engine.buses["music"].ducked)

    director.say("Music")
    esper.create_entity(ecs.MusicTrack("theme"))
    director.wait(4)

    audio.play(
        "docking",
        on_marker=lambda voice, marker: director.say(f'"{marker.text}"'),
        on_end=lambda voice: director.say("Out"),
    )
    director.wait(8)


if __name__ == "__main__":
    run(radio_line, __doc__)

"""Finds the mistakes that only a bank's audio files can show."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ssaudio.bank.load.assets import Asset
from ssaudio.bank.load.files import Finder
from ssaudio.bank.load.reader import read
from ssaudio.bank.load.schema import BankSchema, SoundSchema
from ssaudio.bank.load.table import Mistakes
from ssaudio.engine.mix import Mix
from ssaudio.errors import AudioError, BankError
from ssaudio.native import lib

_HALF_A_FRAME = 0.5 / lib.SSA_MAX_SOURCE_RATE  # so a loop's end rounds to the last frame
_LONGEST_FRAME = 1 / lib.SSA_MIN_SOURCE_RATE


def check(path: str | os.PathLike[str], mix: Mix | None = None) -> list[str]:
    """Returns every mistake in a bank, each with its file and key. It reads all of the audio."""
    path = Path(path)
    try:
        schema, mistakes = read(path, (mix or Mix.default()).buses, Finder(path.absolute().parent))
    except BankError as error:
        return list(error.mistakes)
    durations = check_audio(schema, mistakes, lambda take: Asset(take).verify())
    # A game plays on with these, so only `check` reports them.
    for key, problem in schema.gaps:
        mistakes.add(key, problem)
    for sound, _ in schema.leaves(*schema.sounds.values()):
        _check_places(sound, durations, mistakes)
    return list(dict.fromkeys(mistakes))


def check_audio(
    schema: BankSchema, mistakes: Mistakes, measure: Callable[[str], float]
) -> dict[str, float]:
    """Returns each take's duration. `measure` gives one, or raises what is wrong with the take."""
    durations: dict[str, float] = {}
    for sound, options in schema.leaves(*schema.sounds.values()):
        for take in sound.takes:
            if take not in durations:
                try:
                    durations[take] = measure(take)
                except (AudioError, OSError) as error:
                    durations[take] = float("inf")
                    mistakes.add(f"{sound.key}.files", str(error))
            _check_loop(sound, options, take, durations[take], mistakes)
    mistakes[:] = dict.fromkeys(mistakes)
    return durations


def _check_places(sound: SoundSchema, durations: dict[str, float], mistakes: Mistakes) -> None:
    """Notes a marker or a start past the end of a take, as when it was typed in milliseconds."""
    places = [("markers", marker.time) for marker in sound.markers or ()]
    if isinstance(start := sound.voice_options.get("start"), tuple):
        places.append(("start", start[1]))
    for take in sound.takes:
        for name, time in places:
            if time > durations[take] + _LONGEST_FRAME:
                last = f"the end of {Path(take).name}, at {durations[take]:.6f} seconds"
                mistakes.add(f"{sound.key}.{name}", f"{time:g} is past {last}")


def _check_loop(
    sound: SoundSchema, options: dict[str, Any], take: str, duration: float, mistakes: Mistakes
) -> None:
    """Checks a loop, whose two ends may come from different sounds, one within the other."""
    start, end = options.get("loop_start", 0), options.get("loop_end", duration)
    if end > duration + _HALF_A_FRAME:
        last = f"the end of {Path(take).name}, at {duration:.6f} seconds"
        name = "tail_start" if options.get("tail_start") == end else "loop_end"
        mistakes.add(f"{sound.key}.{name}", f"{end} is past {last}")
    elif {"loop_start", "loop_end"} & options.keys() and end - start < _LONGEST_FRAME:
        cause = f"leaves nothing to loop of {Path(take).name}, before {end:.6f} seconds"
        mistakes.add(f"{sound.key}.loop_start", f"{start} {cause}")

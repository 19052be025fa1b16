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
    """Every mistake in a bank, each with its file and key. It reads all of the audio through."""
    path = Path(path)
    try:
        schema, mistakes = read(path, (mix or Mix.default()).buses, Finder(path.absolute().parent))
    except BankError as error:
        return list(error.mistakes)
    check_audio(schema, mistakes, lambda take: Asset(take).verify())
    return list(mistakes)


def check_audio(schema: BankSchema, mistakes: Mistakes, measure: Callable[[str], float]) -> None:
    """`measure` gives a take's duration, or raises what is wrong with it."""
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


def _check_loop(
    sound: SoundSchema, options: dict[str, Any], take: str, duration: float, mistakes: Mistakes
) -> None:
    """Its two ends may come from different sounds, one within the other."""
    start, end = options.get("loop_start", 0), options.get("loop_end", duration)
    if end > duration + _HALF_A_FRAME:
        last = f"the end of {Path(take).name}, at {duration:.6f} seconds"
        mistakes.add(f"{sound.key}.loop_end", f"{end} is past {last}")
    elif {"loop_start", "loop_end"} & options.keys() and end - start < _LONGEST_FRAME:
        cause = f"leaves nothing to loop of {Path(take).name}, before {end:.6f} seconds"
        mistakes.add(f"{sound.key}.loop_start", f"{start} {cause}")

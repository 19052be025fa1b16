"""Generated sounds, so that a game can be heard before it has any assets.

All are 48 kHz and tuned to A minor, so they suit each other and the music. The same arguments give
the same samples, and recent results are kept: `engine.play(synth.click())` costs little each time.
"""

from ssaudio.synth.loops import engine_hum, flame, fuel_rush, reactor, sparks
from ssaudio.synth.one_shots import (
    chime,
    click,
    explosion,
    reward,
    sheet_metal_impact,
    stamp,
    terminal_impact,
    tone,
)
from ssaudio.synth.signals import SAMPLE_RATE
from ssaudio.synth.song import BARS, BEATS_PER_BAR, TEMPO, music, stems

__all__ = [
    "BARS",
    "BEATS_PER_BAR",
    "SAMPLE_RATE",
    "TEMPO",
    "chime",
    "click",
    "engine_hum",
    "explosion",
    "flame",
    "fuel_rush",
    "music",
    "reactor",
    "reward",
    "sheet_metal_impact",
    "sparks",
    "stamp",
    "stems",
    "terminal_impact",
    "tone",
]

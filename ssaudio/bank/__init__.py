"""Sound banks: a designer's TOML file of sounds, curves, buses, snapshots and music.

Reading needs no engine: `reader` turns a file into the plain data of `design`, through `table`,
`sound_reader` and `files`. Playing starts from `desk`.
"""

from ssaudio.bank.load.check import check
from ssaudio.bank.play.bank import Bank
from ssaudio.bank.play.runtime import Desk

__all__ = ["Bank", "Desk", "check"]

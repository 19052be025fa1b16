"""Sound banks: a designer's TOML file of sounds, curves, buses, snapshots and music.

`load` turns the text into a checked schema, and needs no engine. `play` turns that into voices,
starting from `play.runtime`.
"""

from ssaudio.bank.load.check import check

__all__ = ["check"]

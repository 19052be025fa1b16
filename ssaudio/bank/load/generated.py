"""The sounds of `ssaudio.synth` that a bank may name, as "click" or "explosion 2"."""

from collections.abc import Callable
from functools import partial

import ssaudio.synth as synth
from ssaudio.media.clip import Clip

PREFIX = "synth:"  # of a take; no full path starts with it

_VARIANTS = 16
_PLAIN = (synth.click, synth.stamp, synth.reward, synth.tone, synth.music)
_VARIED = (
    *(synth.chime, synth.explosion, synth.terminal_impact, synth.sheet_metal_impact),
    *(synth.engine_hum, synth.reactor, synth.fuel_rush, synth.sparks, synth.flame),
)


def _stem(name: str) -> Clip:
    return synth.stems()[name]


GENERATED: dict[str, Callable[[], Clip]] = {
    **{make.__name__: make for make in (*_PLAIN, *_VARIED)},
    **{f"{make.__name__} {n}": partial(make, n) for make in _VARIED for n in range(_VARIANTS)},
    **{name: partial(_stem, name) for name in ("pad", "bass", "arpeggio", "drums")},
}

"""ssaudio's side of each comparison."""

import numpy as np

from ssaudio import Clip, Engine, Mix
from tests.chromium.measure import RATE

CHROMIUM_LOOKAHEAD = 0.006
CHROMIUM_LATENCY = round(3 * CHROMIUM_LOOKAHEAD * RATE)  # a bus, the glue and the limiter


def changed(mix, **changes):
    for name, value in changes.items():
        setattr(mix, name, value)
    return mix


def shipped_mix(**changes):
    return changed(Mix.default(), **changes)


def browser_mix(**changes):
    """The default mix without its two departures: shorter look-aheads, and the ceiling."""
    mix = shipped_mix(ceiling=False, **changes)
    for bus in ("game", "ui", "music", "glue", "limiter"):
        mix.buses[bus].lookahead = CHROMIUM_LOOKAHEAD
    return mix


def bare_mix():
    """Passes samples unchanged."""
    return changed(Mix.flat(), ceiling=False, master_volume=1, sfx_volume=1, music_volume=1)


def render(mix, *, cutoff=None, warp=(), **inputs):
    """As `web_audio_graph.render`: a signal for each bus, and (seconds, intensity) warp steps."""
    frames = max(map(len, inputs.values()))
    with Engine(RATE, mix=mix) as engine:
        if cutoff is not None:
            engine.music_cutoff = cutoff
        for bus, signal in inputs.items():
            engine.play(Clip.from_array(signal, RATE), bus=bus)
        pieces = []
        for seconds, intensity in warp:
            pieces.append(engine.render(round((seconds - engine.time) * RATE)))
            engine.warp = intensity
        pieces.append(engine.render(frames - sum(map(len, pieces))))
    return np.concatenate(pieces)


def latency(mix):
    with Engine(RATE, mix=mix) as engine:
        return engine.latency_frames

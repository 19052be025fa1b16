"""Chromium and web-audio-api (Rust) on the mix workload, in times real time.

Both get one convolver, and only the render is timed. Their voices are panned but stand still,
because automating a panner would cost them more than a game's move once a tick does.
"""

import asyncio
import math
import time
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import web_audio_api as rust
from numpy.typing import NDArray

from benchmarks import workloads as work
from tests.chromium import web_audio_graph as graph

_SECONDS = work.MIX_ROUND_FRAMES / work.SAMPLE_RATE
_MASTER, _SFX, _MUSIC, _DEPTH, _CUTOFF = 0.3, 0.8, 0.6, 0.5, 1000


def chromium(count: int) -> float:
    job = {
        "rounds": work.MIX_ROUNDS,
        "frames": work.MIX_ROUND_FRAMES,
        "rate": work.SAMPLE_RATE,
        "clips": [graph.encode(clip[:, np.newaxis], work.CLIP_RATE) for clip in work.clips()],
        "music": graph.encode(work.music(), work.SAMPLE_RATE),
        "voices": _voices(count),
        "compressors": {name: settings._asdict() for name, settings in graph.COMPRESSORS.items()},
        "impulseResponse": graph.encode(graph.room_impulse_response(), work.SAMPLE_RATE),
        "oneConvolver": True,
        "master": _MASTER,
        "sfx": _SFX,
        "musicVolume": _MUSIC,
        "depth": _DEPTH,
        "cutoff": _CUTOFF,
        "warp": [],
        "start": 0,
    }
    with graph.chromium() as page:
        page.add_script_tag(path=Path(__file__).with_suffix(".js"))
        return _SECONDS / float(page.evaluate("job => timeMix(job)", job))


def web_audio_api(count: int) -> float:
    return _SECONDS / min(asyncio.run(_render_seconds(count)) for _ in range(work.MIX_ROUNDS))


def _voices(count: int) -> list[dict[str, Any]]:
    voices = work.voices(count)
    return [
        {
            "clip": index % work.CLIP_COUNT,
            "rate": float(voices.rates[index]),
            "offset": int(voices.starts[index]) / work.CLIP_RATE,
            "position": voices.poses[0, index].tolist(),
            "bus": work.bus_of(index),
        }
        for index in range(count)
    ]


async def _render_seconds(count: int) -> float:
    context = rust.OfflineAudioContext(2, work.MIX_ROUND_FRAMES, work.SAMPLE_RATE)

    def loop(buffer: Any, rate: float, offset: float) -> Any:
        source = rust.AudioBufferSourceNode(context, {"loop": True, "playbackRate": rate})
        source.buffer = buffer
        source.start(0, offset)
        return source

    buses = _build_mix(context)
    loop(_buffer(context, work.music(), work.SAMPLE_RATE), 1, 0).connect(buses["music"])
    clips = [_buffer(context, clip[:, np.newaxis], work.CLIP_RATE) for clip in work.clips()[:count]]
    for voice in _voices(count):
        panner = context.createPanner()
        panner.positionX.value, panner.positionY.value, panner.positionZ.value = voice["position"]
        source = loop(clips[voice["clip"]], voice["rate"], voice["offset"])
        _chain(source, panner, buses[voice["bus"]])

    begin = time.perf_counter()
    output = await context.startRendering()
    seconds = time.perf_counter() - begin
    if not output.getChannelData(0)[-1]:
        raise RuntimeError("the mix is silent")
    return seconds


def _build_mix(context: Any) -> dict[str, Any]:
    """The graph of buildMix in graph.js. Gives the bus inputs."""

    def gain(value: float) -> Any:
        return rust.GainNode(context, {"gain": value})

    def lowpass(hz: float) -> Any:
        return rust.BiquadFilterNode(context, {"frequency": hz, "Q": 10 * math.log10(0.5)})

    def compressor(name: str) -> Any:
        return rust.DynamicsCompressorNode(context, graph.COMPRESSORS[name]._asdict())

    game, ui, music = gain(_SFX), gain(_SFX), gain(_MUSIC * 0.7 * (1 - 0.15 * _DEPTH))
    master, wet_return = gain(_MASTER), gain(_MASTER)
    limiter, music_compressor = compressor("limiter"), compressor("music")
    room = context.createConvolver()
    room.buffer = _buffer(context, graph.room_impulse_response(), work.SAMPLE_RATE)

    _chain(game, lowpass(2000), compressor("game"), master)
    _chain(ui, compressor("ui"), master)
    _chain(music, gain(0.5), music_compressor, master)
    _chain(music, lowpass(_CUTOFF), gain(0.5), music_compressor, gain(0.2 * _DEPTH), room)
    _chain(master, compressor("glue"), limiter, context.destination)
    _chain(limiter, gain(0.1), room, wet_return, context.destination)

    split, merge = context.createChannelSplitter(2), context.createChannelMerger(2)
    lfo = rust.OscillatorNode(context, {"frequency": 0.5})
    _chain(limiter, gain(0.1), split)
    for channel, (seconds, swing) in enumerate(((0.007, 0.002), (0.009, -0.002))):
        delay = rust.DelayNode(context, {"delayTime": seconds, "maxDelayTime": 0.05})
        _chain(lfo, gain(swing), delay.delayTime)
        split.connect(delay, channel)
        delay.connect(merge, 0, channel)
    merge.connect(wet_return)
    lfo.start()
    return {"game": game, "ui": ui, "music": music}


def _chain(*nodes: Any) -> None:
    for source, target in pairwise(nodes):
        source.connect(target)


def _buffer(context: Any, columns: NDArray[np.float32], rate: int) -> Any:
    buffer = context.createBuffer(columns.shape[1], len(columns), rate)
    for channel, samples in enumerate(columns.T):
        buffer.copyToChannel(samples.tolist(), channel)
    return buffer

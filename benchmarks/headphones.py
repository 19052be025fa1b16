"""Binaural voices, their low-passes and a reverb, each beside OpenAL Soft's."""

from collections.abc import Callable, Iterator
from functools import partial

from benchmarks import workloads as work
from benchmarks.mixing import best_time, in_turns, start_voices
from benchmarks.peers.native import openal_with
from benchmarks.rows import Row, at_least
from benchmarks.targets import SET_NAMES, SETS
from ssaudio import Clip, Engine, Mix
from ssaudio.native import ffi, lib

COUNT = 256
TARGETS = {"avx512": 7, "avx2": 4, "baseline": 1.5}
DECAY = 1.49  # seconds, as OpenAL's reverb has by default


def frame_cost(render: Callable[[int], object]) -> float:
    """Returns the ns that a frame takes."""
    frames = work.VOICE_ROUND_FRAMES
    return best_time(lambda: render(frames), work.VOICE_ROUNDS) / frames * 1e9


def binaural(instruction_set: str, **options: object) -> float:
    """Returns the ns for each voice and frame."""
    engine = Engine(max_voices=COUNT, mix=Mix.flat(), instruction_set=instruction_set)
    engine.headphones = True
    cost = frame_cost(start_voices(engine, COUNT, **options))
    assert engine.stats.mixed == COUNT
    return cost / COUNT


def one_voice(*, in_reverb: bool) -> float:
    """Returns the ns for each frame."""
    engine = Engine(mix=Mix.flat())
    clip = Clip.from_array(work.clips()[0], work.CLIP_RATE)
    voice = engine.play(clip, loop=True, position=(1, 0, -2))
    if in_reverb:
        way = lib.ssa_default_way()
        way.reverb = 1
        reverb = ffi.new("ssa_reverb *", {"way": way, "decay": DECAY})
        engine.control.change(reverb, lib.ssa_set_reverbs, reverb, 1)
        engine.control.change(way, lib.ssa_set_ways, [voice.id], [way], 1)
    cost = frame_cost(engine.render)
    voice.stop()
    assert engine.render(work.SAMPLE_RATE // 2)[-100:].any() == in_reverb
    return cost


def compared(what: str, ours: float, peer: float, target: float, of: str) -> Row:
    detail = f"{ours:.2f} ns against {peer:.2f}"
    return at_least(what, detail, peer / ours, target, f"OpenAL Soft's {of}")


def rows() -> Iterator[Row]:
    peer, *costs = in_turns(
        partial(openal_with, COUNT, "hrtf"), *(partial(binaural, name) for name in SETS)
    )
    for name, ours in zip(SETS, costs, strict=True):
        what = f"{COUNT} moving binaural voices, {SET_NAMES[name]}"
        yield compared(what, ours, peer, TARGETS[name], "HRTF")

    best = SETS[0]
    ours, peer = in_turns(
        partial(binaural, best, cutoff=2500), partial(openal_with, COUNT, "hrtf", "lowpass")
    )
    what = f"The same with a low-pass each, {SET_NAMES[best]}"
    yield compared(what, ours, peer, TARGETS[best], "HRTF and low-pass")

    wet, dry, peer_wet, peer_dry = in_turns(
        partial(one_voice, in_reverb=True),
        partial(one_voice, in_reverb=False),
        partial(openal_with, 1, "reverb"),
        partial(openal_with, 1),
    )
    yield compared("One reverb, for each frame", wet - dry, peer_wet - peer_dry, 7, "EAX reverb")


if __name__ == "__main__":
    print(*rows(), sep="\n")

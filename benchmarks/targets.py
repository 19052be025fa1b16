"""The speeds that ssaudio sets out to have, each measured beside its peer in the same run."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks import bank, ecs, files, game, mixing, release
from benchmarks.peers import native, web_audio
from benchmarks.rows import Row, at_least, under
from benchmarks.workloads import MIX_VOICE_COUNTS
from ssaudio.engine.engine import INSTRUCTION_SETS
from ssaudio.native import lib

SETS = [name for name, id in reversed(INSTRUCTION_SETS.items()) if name and lib.ssa_cpu_has(id)]
SET_NAMES = {"avx512": "AVX-512", "avx2": "AVX2", "baseline": "baseline"}


def voice_costs() -> dict[str, float]:
    """ns for each voice and frame."""
    measures = {f"ssaudio, {SET_NAMES[s]}": lambda s=s: mixing.voices(1024, s) for s in SETS}
    measures["FAudio, linear"] = native.faudio
    measures["OpenAL Soft, linear"] = native.openal
    costs = dict(zip(measures, mixing.in_turns(*measures.values()), strict=True))
    return costs | {"OpenAL Soft, sinc": native.openal(resampler="sinc")}


def voice_rows(costs: dict[str, float]) -> Iterator[Row]:
    peer = costs["FAudio, linear"]
    for name, target in [("AVX-512", 3.3), ("AVX2", 2), ("baseline", 1)]:
        if ours := costs.get(f"ssaudio, {name}"):
            detail = f"{ours:.3f} ns against {peer:.3f}"
            yield at_least(f"1,024 moving voices, {name}", detail, peer / ours, target, "FAudio")
    growth = mixing.voices(4096) / mixing.voices(1024)
    yield under("4,096 voices against 1,024, for each voice", growth, 1.2, "x")


def mix_rows() -> Iterator[Row]:
    for count, target in zip(MIX_VOICE_COUNTS, (4, 8, 12), strict=True):
        browser, rust = web_audio.chromium(count), web_audio.web_audio_api(count)
        work = "The default mix with music" + (f" and {count} voices" if count else "")
        cases = [(work, None, target), (f"{work}, baseline", "baseline", 2)][: 1 if count else 2]
        for name, instruction_set, least in cases:
            ours = mixing.mix(count, instruction_set)
            detail = f"{ours:.0f} times real time; Chromium {browser:.1f}, web-audio-api {rust:.1f}"
            yield at_least(name, detail, ours / max(browser, rust), least, "the faster")
    yield under("The slowest block in 1,000 against the median", mixing.slowest_block(), 2, "x")
    yield under("A silent engine against one with music", 100 * mixing.silence(), 10, "%")
    yield under("`engine.play` of a loaded clip", mixing.play(), 5, " µs")
    yield under("`Engine()`", mixing.new_engine(), 10, " ms")


def tick_rows() -> Iterator[Row]:
    peer, steady, churning = mixing.in_turns(
        ecs.pygame_tick, ecs.emitter_tick, partial(ecs.emitter_tick, churn=True), rounds=5
    )
    for work, ours, target in [
        ("A tick with 1,000 moving emitters", steady, 3),
        ("The same, with one coming and going", churning, 4),
    ]:
        detail = f"{ours * 1e6:.0f} µs against {peer * 1e6:.0f}"
        yield at_least(work, detail, peer / ours, target, "pygame-ce")
    yield under("10,000 emitters against 1,000", ecs.emitter_tick(10_000) / steady, 12, "x")
    yield under("A tick with the four core components", ecs.idle_tick() * 1e6, 10, " µs")
    for work, measure, limit in [
        ("A tick along a ship of 10,000 Parts", ecs.ship_tick, 1),
        ("The slowest tick at a cut of that ship", ecs.ship_cut_tick, 16),
    ]:
        seconds = measure(10_000)
        yield under(work, seconds * 1e3, limit, " ms")
        yield under("100,000 Parts against that", measure(100_000) / seconds, 12, "x")


def edit_rows() -> Iterator[Row]:
    for name, field in [("gain", "gain"), ("rate", "rate"), ("cone", "direction")]:
        yield release.faster(
            f"Editing the {name} of 1,000 emitters", partial(ecs.edit_tick, field), 3
        )
    work = "Editing their occlusion, against their gain"
    yield release.faster(work, partial(ecs.edit_tick, "occlusion"), 3, then=ecs.edit_tick)


def growth_rows() -> Iterator[Row]:
    for work, measure in [
        ("A reload with 10 voices edited, beside 10,000 others against 1,000", bank.reload_time),
        ("A leak, among 10,000 emitters against 1,000", ecs.leak_cost),
        ("`audio.split`, among 10,000 Parts against 1,000", partial(ecs.call_time, "split")),
        ("`audio.explain`, the same", partial(ecs.call_time, "explain")),
        ("A play on a deleted entity, the same", partial(ecs.call_time, "play")),
        ("`music.queue`, behind 10,000 tracks against 1,000", ecs.queue_time),
    ]:
        turns = [(measure(1000), measure(10_000)) for _ in range(3)]
        small, large = map(min, zip(*turns, strict=True))
        measured = f"{large * 1e6:,.0f} µs against {small * 1e6:,.0f}: **{large / small:.2f}x**"
        yield Row(work, measured, "under 1.5x", large < 1.5 * small)


def game_rows() -> Iterator[Row]:
    frame, slow_frame, share = game.costs()
    yield under("A whole game: a frame's share of its thread", frame * 1e3, 1, " ms")
    yield under("Its 99th percentile", slow_frame * 1e3, 2, " ms")
    yield under("Its mixing, of a core", share * 100, 3, "%")
    yield under(
        "Its frame, with no `engine.batch`", game.costs(batched=False).frame * 1e3, 1, " ms"
    )
    frame, slow_frame, share = game.costs(collide=False)
    measured = f"**{frame * 1e3:.2f} ms**, {slow_frame * 1e3:.2f} ms and {share:.1%}"
    yield Row("The first three, with no collisions", measured, "", True)


def door_rows() -> Iterator[Row]:
    turns = [(ecs.door_tick(doors=False), ecs.door_tick()) for _ in range(5)]
    without, tick = np.median(np.min(turns, axis=0), axis=1)  # each tick counts at its best
    work = "A tick with 200 compartments, 400 doors and 1,000 moving emitters, against no doors"
    measured = f"{tick * 1e6:.0f} µs against {without * 1e6:.0f}: **{tick / without:.1f}x**"
    yield Row(work, measured, "under 5x", tick < 5 * without)
    larger = np.median(np.min([ecs.door_tick(50, 40) for _ in range(2)], axis=0))
    yield under("Ten times that ship against that", larger / tick, 12, "x")


def bank_rows() -> Iterator[Row]:
    yield under("Opening a bank of 1,000 sounds", bank.open_time(), 0.5, " s")
    yield under("Its slowest first play, once preloaded", bank.first_play() * 1e3, 1, " ms")
    work = "What two moving parameters on 100 emitters add to a tick"
    yield release.faster(work, bank.parameter_cost, 1)


def file_rows() -> Iterator[Row]:
    for work, seconds in files.slowest():
        yield under(work, seconds * 1e3, 5, " ms")

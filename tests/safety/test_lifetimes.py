"""Engines among threads, signals, forks and the garbage collector. tests/device adds a device."""

import gc
import os
import random
import signal
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import numpy as np
import pytest

import ssaudio
from tests.pulse import wait_until
from tests.safety.process import growth, needs_linux, usage


@pytest.fixture(autouse=True)
def frequent_switches():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    gc.freeze()  # so that a collection is quick, and there can be many
    yield
    gc.unfreeze()
    sys.setswitchinterval(usual)


def together(*jobs):
    with ThreadPoolExecutor(len(jobs)) as pool:
        return [future.result(60) for future in [pool.submit(job) for job in jobs]]


def short_clip():
    return ssaudio.Clip.from_array(np.full(300, 0.1), 44100)


def test_threads_play_render_and_collect_at_once_and_each_play_ends_once(track):
    engine, endings = ssaudio.Engine(max_voices=4), []

    def play():
        voices = []
        for turn in range(300):
            sound = track if turn % 30 == 0 else short_clip()
            options = {"stream": True, "max_instances": 2, "on_end": endings.append}
            voices.append(engine.play(sound, **options))
            voices[turn // 2].seek(0.001)
            voices[turn // 3].stop()
        return voices

    def render():
        for turn in range(300):  # some long enough to overlap, even on one core
            assert np.abs(engine.render(200 if turn % 30 else 200_000)).max() <= 1
            engine.update()
            gc.collect()

    engine.play(short_clip(), loop=True, bus="music")
    played = together(play, play, play, render, render)[:3]
    assert engine.time == 2 * (290 * 200 + 10 * 200_000) / 48000
    engine.buses["glue"].stop()
    engine.render(4800)
    engine.update()
    assert Counter(endings) == Counter(voice for voices in played for voice in voices)
    assert engine.stats.voices == 0


def test_other_threads_wait_for_a_batch_to_end():
    with ssaudio.Engine() as engine, ThreadPoolExecutor(1) as pool:
        with engine.batch():
            engine.warp = 0.5
            seen = pool.submit(lambda: engine.warp)
            wait([seen], timeout=0.05)
            engine.warp = 1
        assert seen.result() == 1


@needs_linux
@pytest.mark.usefixtures("no_card")
@pytest.mark.filterwarnings("ignore:no sound device")
@pytest.mark.parametrize("started", [False, True])
def test_an_engine_can_be_closed_under_threads_that_use_it(track, started):
    def use(engine, voices):
        with pytest.raises(ssaudio.AudioError, match="the engine is closed"):  # noqa: PT012
            while True:
                voices.append(voice := engine.play(track, stream=True, loop=True, max_instances=2))
                engine.play(short_clip(), position=(1, 0, 0)).position = (0, 1, 0)
                engine.warp = voice.time % 1
                voice.seek(0.5)
                engine.music.play(short_clip(), fade=0.1)
                if not started:
                    engine.render(300)

    def close(engine, voices, plays):
        while len(voices) < plays:
            gc.collect()
        engine.close()

    def race(plays):
        engine, voices = ssaudio.start() if started else ssaudio.Engine(), []
        together(*[lambda: use(engine, voices)] * 3, *[lambda: close(engine, voices, plays)] * 2)
        assert not any(voice.playing for voice in voices)

    race(1)
    before = usage()
    for plays in range(12):
        race(plays)
    wait_until(lambda: growth(before).threads <= 0)
    assert growth(before).files <= 0


@needs_linux
@pytest.mark.parametrize("engines", [60, pytest.param(1000, marks=pytest.mark.proof)])
def test_engines_that_are_closed_or_dropped_leave_nothing_behind(track, engines):
    def live(closing):
        engine = ssaudio.Engine()
        engine.music.play(track)
        engine.play(short_clip(), loop=True, on_end=lambda _: engine)
        assert engine.render(256).any()
        if closing:
            engine.close()
        else:
            del engine
            gc.collect()

    for turn in range(10):
        live(turn % 2)
    before = usage()
    for turn in range(engines):
        live(turn % 2)
    grown = growth(before)
    assert grown.mapped_mib < 40  # less than one engine
    assert grown.python_blocks < 500
    assert max(grown.files, grown.threads) <= 0


@needs_linux
def test_ctrl_c_in_any_call_leaves_the_engine_working(track):
    engine, clip, rng = ssaudio.Engine(mix=ssaudio.Mix.flat()), short_clip(), random.Random(0)
    music = engine.music.play(track, gain=0, rate=8)
    usual = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        for _ in range(2000):
            with suppress(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, rng.uniform(1e-5, 2e-4))
                while True:
                    engine.play(clip).stop()
                    engine.pressure = 1
                    with engine.batch():
                        engine.warp = 0.5
                    engine.render(128)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, usual)

    engine.render(4800)
    engine.play(clip)
    assert engine.render(256).any()
    assert music.loop == (0, 1)
    closer = threading.Thread(target=engine.close, daemon=True)
    closer.start()
    closer.join(5)
    assert engine.closed


@needs_linux
@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_a_forked_child_renders_on_and_leaves_the_parent_alone(track):
    def engine():
        made = ssaudio.Engine()
        made.music.play(track)
        made.render(1000)
        return made

    wanted, forked = engine().render(200_000), engine()
    if (child := os.fork()) == 0:
        status = 1
        try:
            with forked:
                status = int(not np.array_equal(forked.render(200_000), wanted))
        finally:
            os._exit(status)
    assert os.waitpid(child, 0)[1] == 0
    assert np.array_equal(forked.render(200_000), wanted)

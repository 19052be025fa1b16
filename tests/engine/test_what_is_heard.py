"""Caps go by loudness, copies do not pile up, and rates glide."""

import numpy as np
import pytest

from ssaudio import Clip
from tests.engine.listening import (
    NO_CLICK,
    RATE,
    click_db,
    hear,
    pitch,
    steady,
    tone,
    unity,
)

ONE = steady(0.01)
NEAR, FAR = {"position": (0, 0, -1)}, {"position": (0, 0, -500)}


def gain(engine, after=0.1):
    """The sum of the gains of `ONE` in the left speaker."""
    return hear(engine, after)[-1, 0] / 0.01


# ---- Caps on one-shots ----


@pytest.mark.parametrize(
    ("when_full", "first", "second", "heard"),
    [
        ("steal", 1, 0.26, 0.26),
        ("steal", 1, 0.25, 1),
        ("skip", 0.26, 1, 0.26),
        ("skip", 0.25, 1, 1),
    ],
)
def test_a_play_never_displaces_or_blocks_one_12_db_louder(when_full, first, second, heard):
    engine = unity()
    for each in (first, second):
        engine.play(ONE, gain=each, max_instances=1, when_full=when_full)
        last = gain(engine)
    assert last == pytest.approx(heard)


@pytest.mark.parametrize(
    "unheard",
    [FAR, NEAR | {"pressure": 0}, NEAR | {"occlusion": 2}, {"bus": "ui"}, FAR | {"priority": 9}],
)
def test_what_cannot_be_heard_gives_way_whether_it_is_old_or_new(unheard):
    engine, ended = unity(), []
    engine.buses["ui"].gain = 0
    engine.play(ONE, max_instances=2)
    engine.play(ONE, max_instances=2, **unheard)
    hear(engine, 0.01)
    engine.play(ONE, max_instances=2, gain=0.5)
    late = engine.play(ONE, max_instances=2, on_end=ended.append, **unheard)
    engine.update()
    assert (late.playing, ended) == (False, [late])
    assert gain(engine) == pytest.approx(1.5)


def test_a_lower_priority_gives_way_first():
    engine = unity()
    for each, priority in [(0.1, 1), (1, 0), (0.5, 0)]:
        engine.play(ONE, gain=each, priority=priority, max_instances=2)
    assert gain(engine) == pytest.approx(0.6)


def test_a_play_is_judged_as_its_batch_leaves_it():
    engine = unity()
    engine.play(ONE, max_instances=1)
    with engine.batch():
        engine.play(ONE, max_instances=1).position = FAR["position"]
    assert gain(engine) == pytest.approx(1)


# ---- Caps on loops ----


def test_past_a_cap_the_loudest_loops_are_heard_as_things_move():
    engine, centre = unity(), 0.5**0.5
    fans = [
        engine.play(ONE, loop=True, position=(0, 0, -z), max_instances=2) for z in (2, 4, 8, 20)
    ]
    assert hear(engine, 0.1)[:, 0] / 0.01 == pytest.approx(centre * (1 + 1 / 2), rel=1e-4)
    assert [fan.status.virtual for fan in fans] == [False, False, True, True]
    before = hear(engine, 0.01)
    engine.set_listener((0, 0, -24))
    after = hear(engine, 0.1)
    assert after[-1, 0] / 0.01 == pytest.approx(0.5**0.5 * (2 / 4 + 2 / 16), rel=1e-4)
    assert click_db(np.concatenate([before, after])) < NO_CLICK
    fans[3].stop()
    fans[2].pause()
    assert gain(engine) == pytest.approx(centre * (2 / 22 + 2 / 20), rel=1e-4)


@pytest.mark.parametrize(("when_full", "heard"), [("steal", 2), ("skip", 0)])
def test_when_full_chooses_among_equal_loops(when_full, heard):
    engine, loops = unity(), []
    for _ in range(3):
        loops.append(engine.play(ONE, loop=True, max_instances=1, when_full=when_full))
        assert gain(engine) == pytest.approx(1)
    assert [not loop.status.virtual for loop in loops] == [index == heard for index in range(3)]


def test_each_sound_has_its_own_cap_and_a_capped_loop_leaves_its_voice_to_others():
    engine, other = unity(max_voices=3), steady(0.01)
    for clip, each in [(ONE, 4), (other, 2), (ONE, 3), (other, 1)]:
        engine.play(clip, gain=each, loop=True, max_instances=1)
    engine.play(ONE, gain=0.5, loop=True)
    assert gain(engine) == pytest.approx(4 + 2 + 0.5)


# ---- Copies ----


@pytest.mark.parametrize(
    ("options", "heard"),
    [
        (lambda n: {}, 2),
        (lambda n: {"gain": 3 if n == 7 else 1}, 6),
        (lambda n: {"gain": 1 if n == 7 else 0.01}, 1.49),
        (lambda n: {"times": 2, "at": 0.05}, 2),
        (lambda n: {"position": (0, 0, -n / 50)}, 2 * 0.5**0.5),
        (lambda n: {"position": (0, 0, 4 if n % 2 else -4)}, 2 * 0.5**0.5),
        (lambda n: {"bus": "ui" if n % 2 else "game"}, 4),
        (lambda n: {"rate": 1 + n / 100}, 50),
        (lambda n: {"at": n / 1000}, 50),
        (lambda n: {"loop": True}, 50),
    ],
)
def test_copies_that_start_together_are_at_most_6_db_over_the_loudest(options, heard):
    engine = unity()
    for n in range(50):
        engine.play(ONE, **options(n))
    assert gain(engine) == pytest.approx(heard, rel=2e-3)


def test_plays_that_waited_out_a_pause_do_not_burst_out():
    engine = unity()
    engine.buses["game"].pause()
    for _ in range(10):
        engine.play(ONE)
        hear(engine, 0.05)
    engine.buses["game"].resume()
    assert hear(engine, 0.1).max() / 0.01 == pytest.approx(2)


def test_copies_that_start_under_a_closed_fader_are_held_down_too():
    engine = unity()
    engine.sfx_volume = 0
    for _ in range(10):
        engine.play(ONE)
    hear(engine, 0.05)
    engine.sfx_volume = 1
    assert gain(engine) == pytest.approx(2)


# ---- Rates ----


def rates_heard(fps, on_bus):
    """Sweeps from 1 to 2 in 1 s. Gives the rate in each 1/150 s, by a clip that is a clock."""
    engine = unity()
    voice = engine.play(Clip.from_array(np.arange(2 * RATE, dtype="f4") / RATE, RATE))
    blocks = []
    for frame in range(fps):
        (engine.buses["game"] if on_bus else voice).rate = 1 + frame / fps
        blocks.append(engine.render(RATE // fps))
    return np.diff(np.concatenate(blocks)[RATE // 4 :: 320, 0].astype(float)) * 150


@pytest.mark.parametrize("on_bus", [False, True])
@pytest.mark.parametrize("fps", [30, 60, 120])
def test_a_sweep_is_one_straight_line_at_any_frame_rate(fps, on_bus):
    heard = rates_heard(fps, on_bus)
    times = 0.25 + (np.arange(len(heard)) + 0.5) / 150
    assert heard == pytest.approx(
        1 + times - 0.04, abs=0.004
    )  # steps at 120 a second would be 0.008


def test_a_rate_holds_from_the_first_frame_and_from_a_resume():
    engine = unity()
    voice = engine.play(tone(1000))
    voice.rate = 2
    assert pitch(hear(engine, 0.03)[:, 0]) == pytest.approx(2000, abs=2)
    voice.pause()
    hear(engine, 0.05)
    voice.rate = 1
    hear(engine, 0.01)
    voice.resume()
    assert pitch(hear(engine, 0.04)[480:, 0]) == pytest.approx(1000, abs=2)

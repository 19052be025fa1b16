import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import ssaudio
from tests.bank.studio import flat_engine, largest_step, tone_step
from tests.ecs.game import RATE, silent

SOUNDS = """
[sounds.low]
files = "300.wav"
loop = true
[sounds.high]
files = "1100.wav"
loop = true
"""
SNAPSHOTS = """
[snapshots.paused]
fade = 1
fade_out = 0.1
buses.game = { gain_db = -20 }
[snapshots.underwater]
buses.game = { gain_db = -6.0206, cutoff = 550 }
buses.music = { cutoff = 550 }
[snapshots.hurt]
parameter = "health"
points = [[0, 1], [50, 0]]
buses.game = { cutoff = 1100 }
[parameters]
health = 100
"""


def low_passed(hz, cutoff):
    """A two-pole Butterworth."""
    return (1 + (hz / cutoff) ** 4) ** -0.5


def test_a_banks_bus_ducks_the_music_and_follows_the_players_sliders(studio, engine):
    engine.music.play(studio.folder / "300.wav")
    studio.render(0.1)
    studio.load("""
        sounds.line = { files = "700.wav", bus = "radio" }
        buses.radio = { parent = "dialogue", gain_db = -6.0206 }
        buses.dialogue = {}
        ducks = [{ source = "dialogue", target = "music", amount_db = 20, hold = 0 }]
    """)
    engine.play("line")
    assert studio.gains(300, 700) == approx([0.1, 0.5], rel=0.02)
    engine.sfx_volume = 0.5
    assert studio.gain(700) == approx(0.25, rel=0.02)
    assert studio.gain(300, after=1) == approx(1, rel=0.02)


def test_a_curve_moves_a_cutoff_evenly_in_pitch(studio, engine):
    curve = '{ parameter = "p", target = "cutoff", points = [[0, 275], [1, 4400]] }'
    studio.load(f"{SOUNDS}[buses.game]\ncurves = [{curve}]")
    engine.play("high")
    for value, cutoff in [(0, 275), (0.5, 1100), (1, 4400)]:
        engine.set_parameter("p", value)
        assert studio.gain(1100) == approx(low_passed(1100, cutoff), rel=0.02)


def test_a_curve_moves_a_send(studio):
    tails = []
    for value in (0, 0.5, 1):
        with flat_engine(wet=True) as studio.engine:
            curve = '{ parameter = "cave", target = "room_send", points = [[0, 0], [1, 0.4]] }'
            studio.load(f"{SOUNDS}[buses.game]\ncurves = [{curve}]")
            studio.engine.set_parameter("cave", value)
            studio.engine.play("low", loop=False)
            tails.append(studio.hear(1.02))
    assert silent(tails[0])
    assert not silent(tails[1])
    assert tails[2] == approx(2 * tails[1], abs=1e-5)


def test_a_snapshot_blends_in_and_out_with_no_further_call(studio, engine):
    studio.load(SOUNDS + SNAPSHOTS)
    engine.play("low")
    studio.render(0.1)
    engine.set_snapshot("paused")
    assert studio.gain(300, after=0.45) == approx(0.55, abs=0.01)
    assert studio.gain(300, after=0.5) == approx(0.1, abs=0.001)
    engine.set_snapshot("paused", False)
    heard = studio.render(0.2)
    assert largest_step(heard) < 1.02 * tone_step(300)
    assert studio.gain(300, after=0) == approx(1, rel=0.01)


def test_snapshots_stack_in_any_order_under_the_game_and_the_player(studio, engine):
    studio.load(SOUNDS + SNAPSHOTS)
    engine.play("high")
    engine.buses["game"].gain = engine.sfx_volume = 0.5
    engine.set_snapshot("underwater", fade=0)
    engine.set_snapshot("paused", fade=0)
    engine.set_parameter("health", 0)
    assert studio.gain(1100, 0.3) == approx(0.25 * 0.05 * low_passed(1100, 550), rel=0.02)
    engine.set_snapshot("underwater", 0)
    assert studio.gain(1100, 0.3) == approx(0.25 * 0.1 * low_passed(1100, 1100), rel=0.02)
    engine.set_snapshot("paused", 0.5)
    engine.set_parameter("health", 80)
    assert studio.gain(1100, 0.3) == approx(0.25 * 0.55, rel=0.02)
    assert (engine.buses["game"].gain, engine.sfx_volume) == (0.5, 0.5)


def test_the_games_music_cutoff_outlasts_a_snapshot(studio, engine):
    studio.load(SOUNDS + SNAPSHOTS)
    engine.buses["music"].set(filter_mix=1)
    engine.music_cutoff = 5000
    engine.music.play("high")
    engine.set_snapshot("underwater")
    assert engine.music_cutoff == 5000
    for game, snapshot, heard in [(5000, 1, 550), (275, 1, 275), (2200, 1, 550), (2200, 0, 2200)]:
        engine.music_cutoff = game
        engine.set_snapshot("underwater", snapshot)
        assert studio.gain(1100, after=0.9) == approx(low_passed(1100, heard), rel=0.02)
        assert engine.music_cutoff == game


def test_a_cutoff_is_heard_on_music_whose_filter_was_out(studio, engine):
    studio.load(SOUNDS + SNAPSHOTS)
    engine.music.play("high")
    assert studio.gain(1100) == approx(1, rel=0.01)
    engine.set_snapshot("underwater")
    assert studio.gain(1100, after=0.9) == approx(low_passed(1100, 550), rel=0.02)


def test_a_banks_number_replaces_the_mixs_but_not_the_games(studio, engine):
    bank = studio.load(SOUNDS + "[buses.game]\ncutoff = 550")
    engine.play("high")
    assert studio.gain(1100) == approx(low_passed(1100, 550), rel=0.02)
    engine.buses["game"].set(cutoff=1100)
    studio.write(SOUNDS + "[buses.game]\ncutoff = 275")
    bank.reload()
    assert studio.gain(1100) == approx(low_passed(1100, 1100), rel=0.02)


def test_an_idle_snapshot_and_an_unloaded_bank_leave_the_default_mix_alone(studio):
    def render(use):
        with ssaudio.Engine() as studio.engine:
            use()
            studio.engine.play(studio.folder / "1100.wav")
            studio.engine.music.play(studio.folder / "700.wav")
            return studio.engine.render(RATE // 2)

    plain = render(lambda: None)
    assert np.array_equal(plain, render(lambda: studio.load(SNAPSHOTS)))
    loud = "buses.game.gain_db = 6\nducks = [{ source = 'game', target = 'music' }]"
    assert np.array_equal(plain, render(lambda: studio.load(loud).unload()))


@pytest.mark.parametrize(
    ("name", "amount", "cause"), [("pause", 1, "'paused'"), ("paused", 2, "from 0 to 1")]
)
def test_a_bad_snapshot_is_refused(studio, engine, name, amount, cause):
    studio.load(SNAPSHOTS)
    with pytest.raises(ValueError, match=cause):
        engine.set_snapshot(name, amount)

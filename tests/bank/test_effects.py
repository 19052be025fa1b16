"""Effects as a bank's numbers, curves and snapshots."""

import numpy as np
import pytest

from ssaudio import Band, ecs
from ssaudio.bank import check
from tests.bank.studio import flat_engine
from tests.ecs.game import tone

KEYS = """highpass = 400
drive = 0.5
eq = [{ hz = 200, gain_db = 3 }, { hz = 900, gain_db = -6, q = 2 }, { hz = 5000, gain_db = 4 }]
echo_time = 0.02
echo_mix = 0.5
threshold_db = -20
ratio = 4
makeup_db = 2
"""


def through_ui(engine):
    engine.render(24000)
    engine.play(tone(700), bus="ui")
    return engine.render(4800)


@pytest.mark.parametrize("typed", [str, str.upper, lambda keys: keys.replace("\n", " \r\n")])
@pytest.mark.parametrize("table", ["buses.ui", "snapshots.radio.buses.UI"])
def test_a_banks_effects_sound_as_a_strips_do_and_go_with_it(studio, engine, table, typed):
    bank = studio.load(f"[snapshots.radio]\n[{table}]\n{typed(KEYS)}")
    engine.set_snapshot("radio")
    other = flat_engine()
    eq = [Band(200, 3), Band(900, -6, 2), Band(5000, 4)]
    other.buses["ui"].set(highpass=400, drive=0.5, eq=eq, echo_time=0.02, echo_mix=0.5)
    other.buses["ui"].set(threshold_db=-20, ratio=4, makeup_db=2)
    assert np.abs(through_ui(engine) - through_ui(other)).max() < 1e-5
    bank.unload()
    engine.render(48000)
    assert np.abs(through_ui(engine) - through_ui(flat_engine())).max() < 1e-6


def test_a_frequency_is_even_in_pitch_along_a_curve_and_through_a_snapshot(studio, engine):
    studio.load("""[snapshots.thin]
        buses.ui = { highpass = 1000 }
        [buses.ui]
        curves = [{ parameter = "p", target = "eq4_hz", points = [[0, 100], [1, 10000]] }]""")
    engine.set_parameter("p", 0.5)
    engine.set_snapshot("thin", 0.5)
    assert list(map(engine.buses["ui"].heard, ["eq4_hz", "highpass"])) == pytest.approx([1000, 100])


def test_a_bank_names_the_dialogues_slider_and_a_ducks_hold(studio, engine):
    studio.load("""[buses.lines]
        slider = "Dialogue"
        [[ducks]]
        source = "lines"
        target = "music"
        threshold_db = -30
        hold = 2""")
    audio = ecs.install(engine)
    audio.volumes.dialogue, audio.volumes.sfx = 0.5, 0
    audio.play(tone(500, 0.3), bus="lines")
    assert studio.gain(500) == pytest.approx(0.5, abs=0.003)
    studio.render(1.9)
    assert engine.buses["music"].ducked == pytest.approx(10 ** (-9 / 20))


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("eq = [{ hz = 200 }]", "buses.ui.eq[1].gain_db: is missing"),
        ("eq = [[200, 3]]", "buses.ui.eq[1]: must be a table"),
        ("eq = { hz = '2k', gain_db = 3 }", "buses.ui.eq.hz: must be a number"),
        ("eq = [" + "{ hz = 200, gain_db = 1 }, " * 5 + "]", "has 5 bands"),
        ("echo_time = 250", "echo_time: must be a number from 0.01 to 2"),
        ("high_pass = 300", 'did you mean "highpass"'),
    ],
)
def test_a_mistake_in_an_effect_is_named(studio, text, named):
    assert named in "".join(check(studio.write(f"[buses.ui]\n{text}")))

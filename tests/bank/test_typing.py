"""A bank as people type and save it gives the same sound, or a message that names the cause."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from ssaudio import BankError
from ssaudio.bank import check
from tests.bank.studio import flat_engine

BANK = """
[sounds.calm]
files = "300.wav"
tempo = 240
[sounds.fight]
files = "500.wav"
tempo = 240
sync = "bar"
transition = { default = "fill" }
[sounds.fill]
files = "700.wav"
tail_start = 0.25
[sounds.hit]
switch = "force"
cases.default = { synth = "click", bus = "ui", start = "random", touch = "grab" }
cases.1 = { files = "{language}/line.wav", max_instances = 1, when_full = "skip" }
curves = [{ parameter = "force", target = "gain_db", points = [[0, -3], [1, 0]] }]
[buses.ui]
gain_db = -6
[snapshots.calmer]
buses.music = { gain_db = -3 }
"""
OUR_WORDS = (
    *("bar", "ui", "click", "random", "grab", "skip", "default", "gain_db", "music"),
    *("language", "sounds", "buses", "tail_start", "transition", "points"),
)


def test_our_own_words_match_in_any_letter_case(studio):
    def heard(text):
        with flat_engine() as engine:
            engine.load_bank(studio.write(text))
            engine.set_snapshot("calmer")
            engine.music.play("calm")
            engine.music.play("fight")
            for force in (0, 1, 1):
                engine.play("hit", parameters={"force": force})
            return engine.render(72000)

    studio.tone("en/line.wav", 1100)
    plain = heard(BANK)
    for change in (str.upper, str.title):
        text = BANK
        for word in OUR_WORDS:
            text = text.replace(word, change(word))
        np.testing.assert_array_equal(heard(text), plain)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("weights = [1, 2]", "weights: has 2 numbers for a list of 1"),
        ("weights = [0]", "not all 0"),
        ("weights = ['50%']", "a list of numbers"),
        ("weights = [1]\nsequence = true", "no part in a sequence"),
        ("sequence = 'yes'", "true or false"),
        ("sequence = True", "true and false in lower case"),
        ("chance = 30", "chance: must be a number from 0 to 1, not 30"),
        ("start = 'any'", 'or "random"'),
        ("start = 500", "start: 500 is past the end of 300.wav"),
        ("markers = [0.5]", "must be a table such as"),
        ("markers = [{ text = 'a' }]", "markers[1].time: is missing"),
        ("markers = [{ time = '0:01', text = 'a' }]", "time: must be a number"),
        ("markers = [{ time = 500, text = 'a' }]", "500 is past the end of 300.wav"),
        ("markers.en = [{ time = 0 }]", "only if `files` has {language}"),
        ("tail_start = 4", "tail_start: 4 is past the end"),
        ("tail_start = 0.5\nloop_end = 0.7", "the same as tail_start"),
        ("transition = 'fil'", 'there is no sound "fil"'),
        ("transition = { clam = 's' }", 'there is no sound "clam"'),
        ("cone = { direction = [1, 0] }", "[x, y, z]"),
        ("cone = { direction = [1, 0, 0], inner = 90, outer = 30 }", "less than inner"),
        ("touch = 'hand'", "choose from grab, prox, physics"),
        ("gain = 1\nGain = 2", "is given twice"),
        ("[sounds.t]\nfiles = '{lang}/a.wav'", "only {language} is filled in"),
        ("[sounds.t]\nswitch = 'p'\ncases.0.5 = 's'", 'as in cases."0.5"'),
        ("[sounds.t]\nswitch = 'p'\ncases = { 0 = 's', 0.5 = 's' }", "needs quotes as a key"),
        ("[sounds.t]\nswitch = 'p'\ncases = { '0,5' = 's' }", "a point, not a comma"),
        ("start = 0.5\n[sounds.t]\nlayers = ['s', 's']", "cannot be on one layer of sounds.t"),
        ("[sounds.t]\nlayers = ['s']\nsequence = true", "needs a list to choose from"),
    ],
)
def test_a_slip_is_named(studio, text, cause):
    mistakes = check(studio.write(f"[sounds.s]\nfiles = '300.wav'\n{text}"))
    assert any(cause in mistake for mistake in mistakes), mistakes


@pytest.mark.parametrize("half_saved", ["", "\ufeff", "# The game's sounds\n\n"])
def test_the_last_good_bank_outlasts_an_empty_save(studio, engine, half_saved):
    bank = studio.load("[sounds.hum]\nfiles = '300.wav'\nloop = true")
    engine.play("hum")
    studio.write(half_saved)
    with pytest.raises(BankError, match="is empty"):
        bank.reload()
    assert studio.gain(300) == approx(1, abs=0.01)

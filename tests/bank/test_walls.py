"""Cutoff and occlusion in a bank."""

import pytest
from pytest import approx  # noqa: PT013

from tests.ecs.game import RATE, level
from tests.engine.test_walls import butterworth

DULLED = "{ parameter = 'distance', target = 'cutoff', points = [[2, 8000], [10, 500]] }"
WALLED = "curves = [{ parameter = 'wall', target = 'occlusion', points = [[0, 0], [1, 1]] }]"


def through_walls(hz, walls):
    return 10 ** (-12 * walls / 20) * butterworth(hz, 20000 * 0.03**walls, RATE)


@pytest.mark.parametrize("cutoff", [None, 1000])
def test_distance_dulls_every_layer_and_the_lowest_cutoff_holds(studio, engine, cutoff):
    layers = "layers = [{ files = '300.wav' }, { files = '1100.wav' }]"
    studio.load(f"[sounds.hum]\nloop = true\nrolloff = 0\n{layers}\ncurves = [{DULLED}]")
    voice = engine.play("hum", position=(0, 0, -10))
    assert level(studio.hear(after=0.01), 1100) == approx(butterworth(1100, 500, RATE), rel=0.005)
    voice.cutoff = cutoff
    assert level(studio.hear(), 1100) == approx(butterworth(1100, 500, RATE), rel=0.005)
    voice.position = (0, 0, -6)  # half way, in pitch
    heard = studio.hear()
    for hz in (300, 1100):
        assert level(heard, hz) == approx(butterworth(hz, cutoff or 2000, RATE), rel=0.005)


def test_a_layers_occlusion_adds_to_the_games_and_goes_with_its_curve(studio, engine):
    bank = "[sounds.hum]\nloop = true\nlayers = [{ files = '300.wav' }, { files = '500.wav'%s }]"
    studio.load(bank % f", {WALLED}")
    voice = engine.play("hum")
    engine.set_parameter("wall", 0.5)
    assert studio.gains(300, 500) == approx([1, through_walls(500, 0.5)], rel=0.005)
    voice.occlusion = 0.25
    expected = [through_walls(300, 0.25), through_walls(500, 0.75)]
    assert studio.gains(300, 500) == approx(expected, rel=0.005)
    studio.load(bank % "")
    assert studio.gains(300, 500) == approx([expected[0], through_walls(500, 0.25)], rel=0.005)


def test_a_sounds_own_keys_hold_through_a_switch(studio, engine):
    cases = "cases = { a.files = '300.wav', b = { files = '1100.wav', occlusion = 0.5 } }"
    studio.load(f"[sounds.hum]\nloop = true\ncutoff = 700\nswitch = 'k'\n{cases}")
    engine.play("hum")
    assert studio.gain(300) == approx(butterworth(300, 700, RATE), rel=0.005)
    engine.set_parameter("k", "b")
    expected = butterworth(1100, 700, RATE) * through_walls(1100, 0.5)
    assert studio.gain(1100) == approx(expected, rel=0.005)

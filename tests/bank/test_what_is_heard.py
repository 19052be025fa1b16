"""A bank's caps and cooldowns go by loudness, and its rates glide."""

import numpy as np
import pytest

from tests.ecs.game import RATE


def test_a_cooldown_blocks_only_what_is_under_12_db_louder(studio, engine):
    studio.load("sounds.a = { files = '300.wav', cooldown = 5 }")
    engine.play("a", position=(500, 0, 0))
    for gain in (0.1, 0.3, 0.5, 1):
        engine.play("a", gain=gain)
    assert studio.gain(300) == pytest.approx(0.1 + 0.5, abs=0.002)


def test_a_play_that_one_limit_refuses_spends_no_other(studio, engine):
    studio.load("""
        sounds.inner = { files = "300.wav", max_instances = 1 }
        sounds.outer = { layers = ["inner"], cooldown = 5 }
        sounds.slow = { files = "500.wav", cooldown = 0.05 }
    """)
    engine.play("outer")
    engine.play("outer", gain=0.5)
    skips = {"max_instances": 1, "when_full": "skip"}
    engine.play("slow", **skips)
    studio.render(0.08)  # whole quanta and whole periods, so that the tones add
    engine.play("slow", **skips)
    engine.play("slow", gain=0.5)
    assert studio.gains(300, 500) == pytest.approx([1, 1.5], abs=0.005)


def test_a_delay_holds_when_a_cooldown_takes_the_leading_layer(studio, engine):
    studio.tone("long.wav", 300, seconds=4)
    studio.load("""
        sounds.lead = { files = "long.wav", rate = 2, cooldown = 5 }
        sounds.both.layers = ["lead", { files = "500.wav", delay = 0.1 }]
    """)
    engine.play("lead").stop()
    engine.play("both")
    assert np.flatnonzero(studio.render(0.3)[:, 0])[0] == pytest.approx(0.1 * RATE, abs=2)


@pytest.mark.parametrize(("sound", "uncapped"), [("pair", 0), ("machine", 0.7)])
def test_capped_loops_go_virtual_with_all_their_layers_and_return(studio, engine, sound, uncapped):
    text = """
        sounds.pair = { layers = [{ files = "300.wav" }, { files = "500.wav" }], loop = true, CAP }
        sounds.machine.layers = ["pair", { files = "700.wav", loop = true }]
    """
    bank = studio.load(text.replace("CAP", "max_instances = 2"))
    voices = [engine.play(sound, gain=gain) for gain in (0.4, 0.2, 0.1)]
    assert studio.gains(300, 500, 700) == pytest.approx([0.6, 0.6, uncapped], abs=0.003)
    voices[0].gain = 0.01
    assert studio.gains(300, 500) == pytest.approx([0.3, 0.3], abs=0.003)
    for cap, heard in [("max_instances = 1", 0.2), ("priority = 0", 0.31)]:
        studio.write(text.replace("CAP", cap))
        bank.reload()
        assert studio.gains(300, 500) == pytest.approx([heard, heard], abs=0.003)


def test_copies_of_a_layered_sound_are_held_down_in_every_layer(studio, engine):
    studio.load("sounds.a.layers = [{ files = '300.wav' }, { files = '500.wav', delay = 0.02 }]")
    for _ in range(20):
        engine.play("a", gain=0.5)
    assert studio.gains(300, 500) == pytest.approx([1, 1], abs=0.003)


def test_a_curve_on_rate_takes_its_fade(studio, engine):
    curve = "{ parameter = 'rpm', target = 'rate', points = [[0, 1], [1, 2]], fade = 1 }"
    studio.load(f"sounds.a = {{ files = '300.wav', loop = true, curves = [{curve}] }}")
    voice = engine.play("a")
    studio.render(0.2)
    voice.set_parameter("rpm", 1)
    studio.render(0.5)
    assert voice.elapsed == pytest.approx(0.2 + 0.5 * 1.25, abs=0.005)
    assert studio.gain(600, after=0.5) == pytest.approx(1, abs=0.01)


def test_layers_stay_in_step_through_a_sweep(studio, engine):
    noise = np.random.default_rng(0).uniform(-0.2, 0.2, RATE)
    studio.file("up.wav", noise)
    studio.file("down.wav", -noise)
    studio.load("""
        [sounds.a]
        layers = [{ files = "up.wav" }, { files = "down.wav", gain_db = -6.0206 }, "half"]
        loop = true
        curves = [{ parameter = "rpm", target = "pitch", points = [[0, 0], [1, 7]] }]
        [sounds.half]
        files = "down.wav"
        gain_db = -6.0206
        bus = "ui"
    """)
    voice = engine.play("a")
    for step in range(30):
        voice.rate = 1 + step % 7 / 10
        voice.set_parameter("rpm", step / 30)
        assert np.abs(studio.render(1 / 60)).max() < 1e-5
    engine.buses["ui"].gain = 0
    assert np.abs(studio.hear()).max() > 0.05


def test_layers_that_waited_out_a_pause_of_their_own_bus_do_not_burst_out(studio, engine):
    studio.load("sounds.a.layers = [{ files = '300.wav', bus = 'ui' }, { files = '500.wav' }]")
    engine.buses["game"].pause()
    for _ in range(10):
        engine.play("a", gain=0.2)
        studio.render(0.02)
    engine.buses["game"].resume()
    assert studio.gain(500) == pytest.approx(0.4, abs=0.003)


def test_a_layer_that_is_stopped_before_it_joins_is_no_copy_of_anything(studio, engine):
    studio.load("""
        [sounds.motor]
        switch = 'state'
        cases.on = { files = '500.wav', loop = true }
        cases.off = { files = '700.wav', loop = false }
    """)
    motor = engine.play("motor", parameters={"state": "on"})
    studio.render(0.1)
    motor.set_parameter("state", "off")
    motor.set_parameter("state", "on")
    for _ in range(2):
        engine.play(studio.folder / "300.wav")
    assert studio.gains(300, 500, 700) == pytest.approx([2, 1, 0], abs=0.01)

"""Where a bank's features meet."""

import esper
import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from ssaudio import ecs
from tests.bank.test_one_voice import GEARS
from tests.ecs.game import side, tone

FADES = "curves = [{ parameter = 'rpm', target = 'gain', points = [[0, 1], [1, 0]] }]"


def test_a_case_that_has_been_switched_to_follows_its_curves(studio, engine):
    studio.load(GEARS.replace('b.files = "500.wav"', f'b = {{ files = "500.wav", {FADES} }}'))
    engine.play("gears")
    studio.hear()
    engine.set_parameter("gear", "b")
    engine.set_parameter("rpm", 0.75)
    assert studio.gain(500) == approx(0.25, abs=0.003)


def test_a_layer_with_no_bus_does_not_take_its_leads(studio, engine):
    studio.load("sounds.two.layers = [{ files = '300.wav', bus = 'ui' }, { files = '500.wav' }]")
    engine.buses["ui"].gain = 0.5
    engine.play("two")
    assert studio.gains(300, 500) == approx([0.5, 1], abs=0.003)


def test_a_voice_that_is_fading_out_keeps_its_case(studio, engine):
    studio.load(GEARS)
    voice = engine.play("gears")
    studio.hear()
    voice.stop(fade=5)
    engine.set_parameter("gear", "b")
    assert studio.gains(300, 500) == approx([1, 0], abs=0.01)


@pytest.mark.parametrize("stream", ["true", "false"])
@pytest.mark.parametrize(("loop", "time"), [("true", 0.4), ("false", 0.2)])
def test_time_is_the_first_loops_or_else_the_longest_layers(studio, engine, stream, loop, time):
    studio.tone("long.wav", 500, 3)
    first = f"{{ files = '300.wav', rate = 2, loop = {loop} }}"
    studio.load(f"sounds.two.layers = [{first}, {{ files = 'long.wav', stream = {stream} }}]")
    voice = engine.play("two")
    studio.render(0.2)
    assert voice.time == approx(time, abs=0.01)


def test_a_reload_does_not_wait_for_a_bar_that_a_seek_has_put_ahead_again(studio, engine):
    text = GEARS + "tempo = 240\nsync = 'bar'"
    studio.load(text)
    voice = engine.music.play("gears")
    studio.render(0.2)
    engine.set_parameter("gear", "b")
    studio.render(1)
    voice.seek(0)
    studio.render(0.1)
    studio.load(text.replace("500.wav", "1100.wav"))
    assert studio.gains(500, 1100) == approx([0, 1], abs=0.003)


def test_a_group_does_not_follow_what_has_ceased_to_be_its_part(studio, engine):
    ecs.install(engine, units_per_meter=1)
    esper.create_entity(ecs.Position(), ecs.Listener())
    group = esper.create_entity(ecs.Emitter(tone(500)))
    part = esper.create_entity(at := ecs.Position(5, 0), ecs.Part(group))
    esper.process()
    assert side(studio.hear()) == "right"
    esper.remove_component(part, ecs.Part)
    at.x = -5
    esper.process()
    assert side(studio.hear()) != "left"


def test_a_late_layer_fades_in_from_its_own_start(studio, engine):
    layers = "[{ files = '300.wav' }, { files = '500.wav', delay = 0.5 }]"
    studio.load(f"sounds.two = {{ fade = 0.4, layers = {layers} }}")
    engine.play("two")
    assert studio.gains(300, 500, after=0.65) == approx([1, 0.5**0.5], abs=0.02)


def test_a_loop_that_follows_a_one_shot_plays_from_its_start(studio, engine):
    studio.file("two.wav", np.r_[tone(500, 0.3).samples[:, 0], tone(700, 0.7).samples[:, 0]])
    studio.load("""[sounds.motor]
        switch = "state"
        cases = { off = { files = "300.wav", loop = false }, on.files = "two.wav" }""")
    ecs.install(engine)
    esper.create_entity(ecs.Emitter("motor"), own := ecs.Parameters(state="off"))
    esper.process()
    studio.render(0.5)
    own["state"] = "on"
    esper.process()
    assert studio.gains(500, 700) == approx([1, 0], abs=0.01)


def test_a_handle_decodes_every_layer_ahead_of_time(studio, engine):
    studio.load("sounds.two.layers = [{ files = '300.wav' }, { files = '500.wav' }]")
    handle = ecs.install(engine).sound("two")
    (studio.folder / "500.wav").unlink()
    handle.play()
    assert studio.gains(300, 500) == approx([1, 1], abs=0.003)


def test_a_play_that_its_cap_drops_or_steals_gives_no_more_markers(studio, engine):
    markers = "markers = [{ time = 0.5, text = 'word' }]"
    studio.load(f"sounds.line = {{ files = '300.wav', max_instances = 1, {markers} }}")
    marked = []
    for when_full in ("steal", "steal", "skip"):
        marked.append(
            engine.play("line", when_full=when_full, on_marker=lambda v, _: marked.append(v))
        )
    studio.render(2)
    engine.update()
    assert marked[3:] == [marked[1]]

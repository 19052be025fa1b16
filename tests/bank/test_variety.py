from collections import Counter

import esper
import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import ssaudio
from ssaudio import ecs
from ssaudio.bank import check
from tests.bank.studio import flat_engine
from tests.ecs.game import RATE, level, pitch, silent


@pytest.fixture(autouse=True)
def _levels(studio):
    """Take n is a short, steady level of n / 100."""
    for number in (1, 2, 10):
        studio.file(f"take_{number}.wav", np.full(64, number / 100))


def takes(engine, count, **options):
    heard = []
    for _ in range(count):
        engine.play("s", **options)
        heard.append(round(100 * float(engine.render(256)[10, 0])))
    return heard


@pytest.mark.parametrize(
    ("text", "shares"),
    [
        ('files = ["take_1.wav", "take_2.wav", "take_10.wav"]\nweights = [3, 1, 0]', {1: 3, 2: 1}),
        ('files = ["take_1*.wav", "take_2.wav"]\nweights = [1, 1]', {1: 1, 10: 1, 2: 2}),
        (
            'sounds = [{files = "take_1.wav"}, {files = "take_2.wav"}]\nweights = [1, 3]',
            {1: 1, 2: 3},
        ),
        ('files = "take_1.wav"\nchance = 0.25', {0: 3, 1: 1}),
        ('layers = [{files = "take_1.wav"}, {files = "take_2.wav", chance = 0.25}]', {1: 3, 3: 1}),
    ],
)
def test_weights_and_a_chance_give_each_its_share(studio, engine, text, shares):
    studio.load(f"[sounds.s]\n{text}")
    heard = {take: count / 200 for take, count in Counter(takes(engine, 800)).items()}
    assert heard == approx(shares, abs=0.22)  # three standard deviations


@pytest.mark.parametrize(
    ("files", "order"),
    [('"take_*.wav"', [1, 2, 10, 1]), ('["take_2.wav", "take_2.wav", "take_1.wav"]', [2, 2, 1, 2])],
)
def test_a_sequence_goes_round_in_order(studio, engine, files, order):
    studio.load(f"[sounds.s]\nfiles = {files}\nsequence = true")
    assert takes(engine, 4) == order


def test_a_component_that_loses_its_chance_stays_silent(studio, engine):
    studio.load("[sounds.s]\nfiles = '300.wav'\nchance = 0.5")
    audio = ecs.install(engine)
    entities = [esper.create_entity(ecs.Emitter("s")) for _ in range(40)]
    counts = set()
    for _ in range(5):
        esper.process()
        engine.render(480)
        counts.add(engine.stats.voices)
    (count,) = counts
    assert 10 <= count <= 30
    assert sum("chance" in audio.explain(entity) for entity in entities) == 40 - count


@pytest.mark.parametrize(
    ("start", "low", "high"), [("0.5", 0.5, 0.5), ("[0.2, 0.4]", 0.2, 0.4), ('"random"', 0, 1)]
)
def test_a_start_is_drawn_from_its_range(studio, engine, start, low, high):
    studio.file("ramp.wav", np.arange(RATE) / RATE / 2)
    studio.load(f"[sounds.s]\nfiles = 'ramp.wav'\nloop = true\nstart = {start}")
    places = []
    for _ in range(60):
        voice = engine.play("s")
        places.append((2 * engine.render(1024)[-1, 0] - 1023 / RATE) % 1)
        voice.stop()
        engine.render(1024)
    assert low - 1e-4 <= min(places) <= low + (high - low) / 8 + 1e-4
    assert high - (high - low) / 8 - 1e-4 <= max(places) <= high + 1e-4
    assert engine.play("s", start=0.75).time == 0.75


STEPS = '[sounds.s]\nswitch = "intensity"\ncases = { "0.7" = "c", "0.1" = "a", "0.3" = "b" }\n'


def test_a_number_takes_the_highest_case_at_or_below_it(studio, engine):
    sounds = "[sounds]\na.files = 'take_1.wav'\nb.files = 'take_2.wav'\nc.files = 'take_10.wav'\n"
    studio.load(sounds + STEPS)
    values = {0: 1, 0.1: 1, 0.29: 1, 0.3: 2, 0.69: 2, 0.7: 10, 5: 10}
    assert {v: takes(engine, 1, parameters={"intensity": v})[0] for v in values} == values
    studio.load(sounds + STEPS.replace(" }", ', default = "c" }'))
    assert takes(engine, 1, parameters={"intensity": 0}) == [10]


@pytest.mark.parametrize(("intensity", "hz"), [(0.2, 300), (0.8, 1100)])
def test_a_collisions_intensity_picks_its_sound(studio, engine, intensity, hz):
    cases = '{ 0 = { files = "300.wav" }, "0.5" = { files = "1100.wav" } }'
    studio.load(f"[sounds.s]\nswitch = 'intensity'\ncases = {cases}")
    audio = ecs.install(engine)
    audio.collisions.variation = 0
    esper.create_entity(ecs.Position(), ecs.Listener())
    a = esper.create_entity(
        ecs.Position(1, 0), ecs.AudioMaterial("s", mass=audio.collisions.reference_mass)
    )
    b = esper.create_entity(ecs.Position(1, 0))
    audio.collide(a, b, intensity)
    esper.process()
    assert pitch(studio.hear()) == approx(hz, rel=0.01)


def test_a_loop_follows_the_engines_depth_from_case_to_case(studio, engine):
    cases = '{ 0 = { files = "300.wav" }, "0.5" = { files = "500.wav" } }'
    studio.load(f"[sounds.s]\nloop = true\nswitch = 'depth'\ncases = {cases}")
    engine.play("s")
    for depth, gains in ((0.4, [1, 0]), (0.6, [0, 1]), (0.9, [0, 1]), (0.1, [1, 0])):
        engine.depth = depth
        assert studio.gains(300, 500) == approx(gains, abs=0.01)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("gain = 0.5", {"gain": 0.5}),
        ("start = 0.123", {"start": 0.123}),
        ("pressure = 0.2", {"pressure": 0.2}),
        ("touch = 'grab'", {"touch": "grab"}),
        ("hazard = true", {"hazard": True}),
        (
            "cone = { direction = [1, 0, 0], inner = 10, outer = 20, outer_gain = 0.3 }",
            {"cone": ssaudio.Cone((1, 0, 0), 10, 20, 0.3)},
        ),
    ],
)
def test_a_key_sounds_as_the_keyword_of_its_name(studio, text, options):
    def heard(sound, **options):
        with flat_engine() as engine:
            engine.load_bank(studio.write(f"[sounds.s]\nfiles = '300.wav'\n{text}"))
            engine.resynthesizer, engine.pressure = 1, 0.5
            status = engine.play(sound, position=(1, 0, -2), **options).status
            return engine.render(4800), status.hazard

    (bank, marked), file = heard("s"), studio.folder / "300.wav"
    assert level(bank, 300) > 0.01
    np.testing.assert_allclose(bank[512:], heard(file, **options)[0][512:], atol=1e-5)
    assert marked if "hazard" in options else not silent(bank - heard(file)[0])


def test_a_bank_takes_every_keyword_that_is_not_about_one_play(studio):
    one_play = {"at", "after", "after_time", "paused", "position", "parameters"}
    names = ssaudio.PlayOptions.__annotations__.keys() - one_play - {"on_end", "on_marker"}
    path = studio.write("[sounds.s]\n" + "".join(f"{name} = {{}}\n" for name in names))
    assert [mistake for mistake in check(path) if "unknown key" in mistake] == []

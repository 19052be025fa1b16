import math

import esper
import pytest

from ssaudio import AudioWarning
from ssaudio.ecs import AudioMaterial, Hands, Part, Position
from tests.ecs.game import level, pitch, silent, through_suit, tone

TAG, FAMILY = tone(500, 0.5), tone(1500, 0.5)


@pytest.fixture
def strike(game, player):
    game.audio.collisions.variation = 0

    def strike(material, **options):
        game.run(1)
        game.audio.collide(esper.create_entity(Position(), material), player, **options)
        return game.run(0.2)

    return strike


@pytest.mark.parametrize(
    ("tag", "family", "original_mass", "hz"),
    [
        (TAG, FAMILY, 10, 500),
        (TAG, FAMILY, 40, 500),
        (TAG, FAMILY, 40.1, 1500),
        (None, FAMILY, 10, 1500),
        (TAG, None, 40, 500),
    ],
)
def test_the_tag_sounds_at_or_above_the_threshold_and_the_family_below(
    strike, tag, family, original_mass, hz
):
    heard = strike(AudioMaterial(tag, family, mass=10, original_mass=original_mass))
    assert pitch(heard) == pytest.approx(hz, abs=1)


def test_with_no_family_it_is_silent_below_the_threshold(strike):
    material = AudioMaterial(TAG, mass=50)
    material.mass = 10
    assert silent(strike(material))


def test_the_threshold_is_of_the_original_mass_however_many_cuts_ago(game, player):
    game.audio.collisions.variation = 0
    body = esper.create_entity(Position(), AudioMaterial(TAG, FAMILY, mass=80))
    for mass, hz in [(40, 500), (20, 500), (10, 1500)]:
        halves = [esper.create_entity(Position()) for _ in range(2)]
        game.audio.split(body, halves)
        esper.delete_entity(body)
        body = halves[0]
        game.audio.collide(body, player)
        assert pitch(game.run(0.7)) == pytest.approx(hz * (10 / mass) ** (1 / 6), abs=1)


@pytest.mark.parametrize(("mass", "rate"), [(80, 0.5**0.5), (1.25, 2**0.5), (1e6, 0.5), (1e-6, 2)])
def test_heavier_is_lower_within_an_octave_on_both_sides_of_the_threshold(strike, mass, rate):
    for share, hz in [(1, 500), (0.1, 1500)]:
        heard = strike(AudioMaterial(TAG, FAMILY, mass=mass, original_mass=mass / share))
        assert pitch(heard) == pytest.approx(hz * rate, abs=1)


@pytest.mark.parametrize(("intensity", "gain"), [(0, 0), (0.3, 0.3), (1, 1), (5, 1)])
def test_intensity_sets_the_level(strike, intensity, gain):
    heard = strike(AudioMaterial(TAG, mass=10), intensity=intensity)
    assert level(heard, 500) == pytest.approx(gain, abs=0.005)


def test_each_body_sounds_at_its_own_position_unless_there_is_a_point_of_contact(game, player):
    game.audio.collisions.variation = 0
    left = esper.create_entity(Position(-4, 0), AudioMaterial(TAG, mass=10))
    right = esper.create_entity(Position(8, 0), AudioMaterial(FAMILY, mass=640))
    game.audio.collide(left, right)
    heard = game.run(1.1)[:9600]
    assert (level(heard, 500, 0), level(heard, 750, 1)) == pytest.approx((0.5, 0.25), rel=0.01)
    game.audio.collide(left, right, position=(10, 0))
    heard = game.run(0.2)
    assert (level(heard, 500, 1), level(heard, 750, 1)) == pytest.approx((0.2, 0.2), rel=0.01)


def test_a_pair_that_keeps_colliding_sounds_at_most_every_50_ms(game, player):
    crate = esper.create_entity(Position(), AudioMaterial(tone(500, 0.01)))
    wall = esper.create_entity()

    def rattle():
        game.audio.collide(crate, player)
        game.audio.collide(player, crate)

    blocks = game.run(1, rattle).reshape(20, 5, -1, 2)
    assert not any(silent(period[0]) for period in blocks)
    assert silent(blocks[:, 2:])
    assert game.audio.collide(crate, player)
    assert game.audio.collide(crate, wall)


def test_repeats_differ(game, player):
    game.engine.sounds["metal"] = [TAG, FAMILY]
    crate = esper.create_entity(Position(), AudioMaterial("metal", mass=10))
    pitches = []
    for _ in range(6):
        game.audio.collide(crate, player)
        pitches.append(pitch(game.run(0.6)))
    assert len(set(pitches)) == 6
    assert sorted(pitches) == pytest.approx([500] * 3 + [1500] * 3, rel=0.021)


@pytest.mark.parametrize("bad", [AudioMaterial("missing.wav"), AudioMaterial(TAG, mass=0)])
def test_a_bad_material_is_reported_and_the_other_body_sounds(game, player, bad):
    bodies = [esper.create_entity(Position(), m) for m in (bad, AudioMaterial(FAMILY, mass=10))]
    with pytest.warns(AudioWarning, match=f"AudioMaterial of entity {bodies[0]}"):
        game.audio.collide(*bodies)
    assert pitch(game.run(0.2)) == pytest.approx(1500, rel=0.021)
    with pytest.raises(ValueError, match="intensity"):
        game.audio.collide(*bodies, intensity=math.nan)


def test_a_hit_far_out_of_earshot_starts_no_voice_and_says_so(game, player):
    bodies = [esper.create_entity(Position(x), AudioMaterial(TAG, mass=10)) for x in (120, 130)]
    near, far = game.audio.collide(*bodies)
    assert game.engine.voices == [near]
    assert (far.playing, far.entity) == (False, bodies[1])
    assert game.audio.explain(far) == "silent: it was out of earshot"
    esper.component_for_entity(player, Position).x = 118  # within the margin, it can be reached
    assert level(game.hear(0.1), 500 * near.rate) == pytest.approx(1, rel=0.02)


def test_a_far_hit_is_still_felt(game, player):
    beam = esper.create_entity(Position(500), Part(), AudioMaterial(TAG, mass=10))
    esper.add_component(player, Hands(left=beam))
    game.run(0.02)
    [voice] = game.audio.collide(beam, esper.create_entity())
    assert level(game.hear(0.1), 500 * voice.rate) == pytest.approx(through_suit(500), rel=0.02)


@pytest.mark.parametrize(
    ("sound", "starts"),
    [
        ('synth = "click"', False),
        ('synth = "click"\nmax_distance = 400', True),
        ('synth = "click"\nmin_distance = 200', True),
        ('synth = "click"\nloop = true', True),
        ('synth = "click"\ntouch = "grab"', True),
        ('layers = [{ synth = "click" }, { synth = "stamp", max_distance = 400 }]', True),
        ('max_distance = 400\nlayers = [{ synth = "click", max_distance = 9 }]', False),
    ],
)
def test_earshot_is_as_far_as_the_banks_latest_version_lets_any_layer_carry(
    game, player, tmp_path, sound, starts
):
    game.engine.sounds["any"] = ["hit"]
    body = esper.create_entity(Position(300), AudioMaterial("any"))
    for text, expected in (('synth = "click"\nmax_distance = 5', False), (sound, starts)):
        (tmp_path / "bank.toml").write_text(f"[sounds.hit]\n{text}")
        game.engine.load_bank(tmp_path / "bank.toml")
        [voice] = game.audio.collide(body, esper.create_entity())
        assert voice.playing == expected


def test_a_hit_is_judged_from_where_the_listener_is_now(game, player):
    body = esper.create_entity(Position(500), AudioMaterial(TAG, mass=10))
    game.run(0.02)
    assert not game.audio.collide(body, esper.create_entity())[0].playing
    esper.component_for_entity(player, Position).x = 500
    assert game.audio.collide(body, player)[0].playing


def test_bodies_with_no_material_give_no_voice_but_a_mistake_is_still_refused(game, player):
    wall = esper.create_entity()
    assert game.audio.collide(player, wall) == game.audio.collide(player, 999) == []
    with pytest.raises(ValueError, match="intensity"):
        game.audio.collide(player, wall, math.inf)
    with pytest.raises(TypeError, match="an entity is a number"):
        game.audio.collide(player, "wall")

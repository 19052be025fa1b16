import copy
import dataclasses
import math
import pickle

import esper
import numpy as np
import pytest

from ssaudio import AudioWarning, ecs
from ssaudio.ecs import Emitter, Listener, Position
from ssaudio.wav import write_wav
from tests.ecs.game import LEFT, LEVEL, RATE, level, silent, tone


def test_edits_apply_at_the_next_tick(game, player):
    source = esper.create_entity(Position(8, 0), emitter := Emitter(tone(500)))
    game.run(0.1)
    voice = game.audio.voice(source)
    emitter.gain, emitter.rate, emitter.rolloff = 0.5, 2, 0.5
    assert game.level(1000) == pytest.approx(0.5 * (2 / 8) ** 0.5, rel=0.01)
    emitter.paused = True
    assert silent(game.hear())
    emitter.paused, emitter.min_distance = False, 8
    assert game.level(1000) == pytest.approx(0.5, rel=0.01)
    assert game.audio.voice(source) is voice
    emitter.sound = tone(300)
    assert (level(heard := game.hear(), 600), level(heard, 1000)) == pytest.approx(
        (0.5, 0), abs=0.01
    )


def test_a_new_bus_or_loop_carries_on_from_the_same_place(game, player):
    source = esper.create_entity(Position(), emitter := Emitter(tone(500)))
    game.run(0.4)
    emitter.bus, emitter.loop = "ui", False
    game.run(0.1)
    assert game.audio.voice(source).time == pytest.approx(0.5, abs=0.01)
    assert game.audio.explain(source).routes.keys() == {"ui"}
    assert silent(game.hear(0.6))
    emitter.gain = 0.5
    assert silent(game.hear())


def test_an_emitter_can_stream_a_file(game, player, tmp_path):
    samples = LEVEL * np.sin(2 * np.pi * 500 * np.arange(RATE // 4) / RATE)
    write_wav(tmp_path / "hum.wav", samples[:, None], RATE)
    esper.create_entity(Position(4, 0), Emitter(tmp_path / "hum.wav", stream=True))
    assert game.level(500) == pytest.approx(0.5, rel=0.01)


def test_of_10000_emitters_the_most_important_are_mixed(game, player):
    for index in range(10_000):
        esper.create_entity(Position(50, index / 1000), Emitter(tone(300), gain=0.001))
    near = esper.create_entity(Position(4, 0), Emitter(tone(500)))
    esper.create_entity(Position(-80, 0), Emitter(tone(700), gain=0.001, priority=1))
    heard = game.hear(0.05)
    assert (game.engine.stats.voices, game.engine.stats.mixed) == (10_002, 256)
    assert level(heard, 500) == pytest.approx(0.5, rel=0.01)
    assert level(heard, 700, LEFT) == pytest.approx(0.001 * 2 / 80, rel=0.05)
    assert game.audio.explain(near).heard
    esper.clear_database()
    game.run(0.1)
    assert game.engine.stats.voices == 0


@pytest.mark.parametrize(
    "remove",
    [
        esper.delete_entity,
        lambda entity: esper.delete_entity(entity, immediate=True),
        lambda entity: esper.remove_component(entity, Emitter),
        lambda entity: esper.add_component(entity, Emitter(tone(500), gain=0, loop=False)),
        lambda _: esper.clear_database(),
        lambda _: (esper.switch_world("another"), esper.delete_world("default")),
    ],
)
def test_however_an_emitter_goes_its_sound_fades_and_nothing_is_left(game, player, remove):
    source = esper.create_entity(Position(), Emitter(tone(100)))
    before = game.run(0.11)
    remove(source)
    game.audio.update()
    after = game.engine.render(2 * RATE)
    steepest = np.abs(np.diff(before, axis=0)).max()
    assert np.abs(np.diff(np.concatenate([before, after]), axis=0)).max() < 1.1 * steepest
    assert silent(after[RATE // 10 :])
    assert game.engine.stats.voices == 0


def test_an_id_that_is_used_again_is_a_new_entity(game, player):
    old = esper.create_entity(Position(4, 0), Emitter(tone(500)))
    game.audio.play(tone(900, 3), entity=old)
    game.run(0.1)
    esper.clear_database()
    esper.create_entity(Position(), Listener())
    assert esper.create_entity(Position(-10, 0), Emitter(tone(700))) == old
    heard = game.hear()
    assert [level(heard, hz) for hz in (500, 700, 900)] == pytest.approx([0, 0.2, 0.5], abs=0.005)


def test_one_component_can_be_shared_by_two_entities(game, player):
    emitter = Emitter(tone(500))
    first, _ = (esper.create_entity(Position(0, 8), emitter) for _ in range(2))
    assert game.level(500) == pytest.approx(0.5, rel=0.01)
    esper.delete_entity(first)
    emitter.gain = 0.5
    assert game.level(500) == pytest.approx(0.125, rel=0.01)


def test_loops_come_back_with_their_world_and_one_shot_emitters_do_not(game, player):
    esper.create_entity(Position(4, 0), Emitter(tone(500)))
    esper.create_entity(Position(4, 0), Emitter(tone(700, 9), loop=False))
    for _ in range(2):
        game.run(0.1)
        esper.switch_world("menu")
        game.audio.attach()
        assert silent(game.hear(0.35))
        esper.switch_world("default")
        assert (level(heard := game.hear(), 500), level(heard, 700)) == pytest.approx(
            (0.5, 0), abs=0.005
        )


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ([Position(), Emitter("missing.wav")], "missing.wav"),
        ([Position(math.nan, 0), Emitter(tone(700))], "finite"),
        ([Position(None, 0), Emitter(tone(700))], "Position"),
        ([Position(), Emitter(tone(700), bus="gmae")], "gmae"),
        ([Position(), Emitter(tone(700), gain=math.nan)], "gain"),
        ([Position(), Emitter(None)], "Emitter"),
        ([Position(), Emitter(np.zeros(5))], "Emitter"),
        ([Position(), Emitter(tone(700), direction=(1,))], "direction"),
        ([ecs.MusicTrack("missing.ogg")], "missing.ogg"),
        ([ecs.WarpState(math.nan)], "intensity"),
        ([Position(), ecs.WarpPuddle(math.nan)], "radius"),
        ([ecs.Environment(pressure=math.nan)], "pressure"),
        ([ecs.Environment(depth="deep")], "depth"),
        ([ecs.BusVolumes(1, 1, math.nan)], "music"),
        ([ecs.Part(group=[1])], "group must be an entity"),
        ([ecs.Joint(1, ecs.Part())], "b must be an entity"),
    ],
)
def test_a_bad_component_is_reported_once_and_the_rest_goes_on(game, player, bad, cause):
    entity = esper.create_entity(*bad)
    esper.create_entity(good := Position(8, 0), Emitter(tone(500)))
    with pytest.warns(AudioWarning, match=f"entity {entity}") as caught:
        game.run(0.05)
    assert len(caught) == 1
    assert cause in str(caught[0].message)
    good.x = 4
    assert (level(heard := game.hear(), 500), level(heard, 700)) == pytest.approx(
        (0.5, 0), abs=0.005
    )


def test_a_mended_emitter_starts(game, player):
    source = esper.create_entity(Position(4, 0), emitter := Emitter("missing.wav"))
    with pytest.warns(AudioWarning):
        game.run(0.01)
    assert "missing.wav" in game.audio.explain(source)
    emitter.sound = tone(500)
    assert game.level(500) == pytest.approx(0.5, rel=0.01)


def test_components_stay_plain_data_while_they_are_watched(game):
    esper.create_entity(emitter := Emitter("hum", gain=0.5))
    game.engine.sounds["hum"] = tone(500)
    game.run(0.01)
    assert vars(emitter) == dataclasses.asdict(emitter)
    for twin in (copy.copy(emitter), copy.deepcopy(emitter), pickle.loads(pickle.dumps(emitter))):
        assert twin == emitter
        twin.gain = 0
    assert level(game.hear(), 500, LEFT) == pytest.approx(0.5, rel=0.01)


@pytest.mark.parametrize("kind", [Emitter, ecs.Ambience])
def test_a_loop_that_is_given_again_every_tick_plays_on_unbroken(game, player, kind):
    source = esper.create_entity(kind(tone(330)))
    game.run(0.1)
    heard = game.run(0.5, lambda: esper.add_component(source, kind(tone(330), gain=0.5)))
    assert level(heard[RATE // 5 :], 330, LEFT) == pytest.approx(0.5, rel=0.01)
    assert game.engine.stats.voices == 1


def test_a_one_shot_emitter_that_is_given_again_plays_again(game, player):
    source = esper.create_entity(Position(4, 0))
    for _ in range(2):
        esper.add_component(source, Emitter(tone(500, 0.25), loop=False))
        assert game.level(500, after=0.02) == pytest.approx(0.5, rel=0.01)


def test_a_shared_one_shot_emitter_sounds_for_a_bullet_made_as_another_goes(game, player):
    shot = Emitter(tone(500, 0.25), loop=False)
    first = esper.create_entity(Position(4, 0), shot)
    game.run(0.5)
    esper.delete_entity(first)
    esper.create_entity(Position(4, 0), shot)
    assert game.level(500, after=0.02) == pytest.approx(0.5, rel=0.01)


def test_an_edit_does_not_replay_a_one_shot_emitter_that_has_ended(game, player):
    esper.create_entity(Position(4, 0), emitter := Emitter(tone(500, 0.1), loop=False))
    game.run(0.3)
    emitter.bus = "ui"
    assert silent(game.run(0.1))


def test_a_fault_in_every_bullet_is_reported_for_only_the_first_few(game, player):
    with pytest.warns(AudioWarning, match="missing.wav") as caught:
        game.run(0.3, lambda: esper.create_entity(Emitter("missing.wav")))
    assert len(caught) == 10
    assert "further entities" in str(caught[-1].message)


def test_a_loop_that_was_stopped_with_its_bus_starts_when_it_is_given_again(game, player):
    source = esper.create_entity(Position(4, 0), Emitter(tone(500)))
    game.run(0.1)
    game.engine.buses["game"].stop()
    esper.add_component(source, Emitter(tone(500)))
    assert game.level(500) == pytest.approx(0.5, rel=0.01)

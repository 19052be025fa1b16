import copy
import dataclasses
import math
import pickle
import tracemalloc
from dataclasses import dataclass

import esper
import numpy as np
import pygame
import pytest

import ssaudio
from ssaudio import AudioWarning, ecs
from ssaudio.ecs import Emitter, Listener, Position
from ssaudio.wav import write_wav
from tests.ecs.game import LEVEL, RATE, Game, level, pitch, silent, tone

LEFT, RIGHT = 0, 1


def side(samples, hz=500):
    left, right = level(samples, hz, LEFT), level(samples, hz, RIGHT)
    return (
        "centre" if left == pytest.approx(right, rel=0.01) else "left" if left > right else "right"
    )


def test_an_emitter_falls_with_distance_in_the_games_units():
    game = Game(units_per_meter=32)
    esper.create_entity(Position(100, 100), Listener())
    esper.create_entity(Position(100 + 8 * 32, 100), Emitter(tone(500)))
    esper.create_entity(Position(100, 100 + 8 * 32), Emitter(tone(700), min_distance=4 * 32))
    heard = game.hear()
    assert level(heard, 500) == pytest.approx(2 / 8, rel=0.01)
    assert level(heard, 700) == pytest.approx(4 / 8, rel=0.01)
    assert (side(heard, 500), side(heard, 700)) == ("right", "centre")


def test_each_emitter_has_its_own_range():
    game = Game(units_per_meter=32)
    esper.create_entity(Position(), Listener())
    esper.create_entity(Position(500, 0), Emitter(tone(500), max_distance=2000))
    esper.create_entity(Position(500, 0), Emitter(tone(700), max_distance=200))
    esper.create_entity(Position(10, 0), Emitter(tone(900), max_distance=50))
    heard = game.hear()
    assert level(heard, 500) == pytest.approx(64 / 500, rel=0.01)
    assert level(heard, 700) < 1e-5
    assert level(heard, 900) == pytest.approx(1, rel=0.01)


@dataclass
class Flat:
    x: float
    y: float


@dataclass
class Body:
    at: tuple


@pytest.mark.parametrize(
    ("position", "make", "move"),
    [
        (Position, Position, lambda p, x: setattr(p, "x", x)),
        (Flat, Flat, lambda p, x: setattr(p, "x", x)),
        (pygame.Vector2, pygame.Vector2, lambda p, x: p.update(x, 0)),
        (
            pygame.Rect,
            lambda x, y: pygame.Rect(x - 20 - x, y - 20 - x, 40 + 2 * x, 40 + 2 * x),
            lambda p, x: setattr(p, "centerx", x),
        ),
        ((Body, lambda b: b.at), lambda *at: Body(at), lambda p, x: setattr(p, "at", (x, 0))),
    ],
)
def test_the_games_own_position_is_followed_when_mutated_or_replaced(position, make, move):
    game = Game(position=position)
    esper.create_entity(make(0, 0), Listener())
    source = esper.create_entity(place := make(4, 0), Emitter(tone(500)))
    assert (side(heard := game.hear()), level(heard, 500)) == (
        "right",
        pytest.approx(0.5, rel=0.01),
    )
    move(place, -8)
    assert (side(heard := game.hear()), level(heard, 500)) == (
        "left",
        pytest.approx(0.25, rel=0.01),
    )
    esper.add_component(source, twin := make(-8, 0))
    game.run(0.01)
    move(twin, 10)
    assert (side(heard := game.hear()), level(heard, 500)) == (
        "right",
        pytest.approx(0.2, rel=0.01),
    )


@pytest.mark.parametrize(("y_down", "top"), [(True, -5), (False, 5)])
def test_the_top_of_the_screen_is_ahead_and_the_listener_turns(y_down, top):
    game = Game(y_down=y_down)
    esper.create_entity(Position(), listener := Listener())
    source = esper.create_entity(Position(0, top), Emitter(tone(500)))
    assert side(game.hear()) == "centre"
    assert game.audio.voice(source).position == (0, 0, -5)
    listener.forward = pygame.Vector2(1, 0)
    assert side(game.hear()) == "left"
    listener.forward.x = -1
    assert side(game.hear()) == "right"


@pytest.mark.parametrize(("y_down", "ahead"), [(False, -1), (True, 1)])
def test_a_3d_game_of_either_handedness_gives_its_own_forward_and_up(y_down, ahead):
    game = Game(y_down=y_down)
    esper.create_entity(Position(), Listener(forward=(0, 0, ahead), up=(0, 1, 0)))
    esper.create_entity(Position(2, 3, 6), Emitter(tone(500)))
    assert (side(heard := game.hear()), level(heard, 500)) == (
        "right",
        pytest.approx(2 / 7, rel=0.01),
    )


def test_a_listener_can_ride_a_camera_above_the_game(game):
    esper.create_entity(Position(), Listener(height=4))
    esper.create_entity(Position(3, 0), Emitter(tone(500)))
    assert game.level(500) == pytest.approx(2 / 5, rel=0.01)


def test_sounds_are_unpositioned_until_there_is_a_listener_and_a_removed_one_stays(game):
    esper.create_entity(Position(30, 0), Emitter(tone(500)))
    game.audio.play(tone(700, 3), position=(24, 0))
    heard = game.hear()
    assert [level(heard, hz, LEFT) for hz in (500, 700)] == pytest.approx([1, 1], rel=0.01)
    listener = esper.create_entity(Position(20, 0), Listener())
    for _ in ("present", "removed"):
        heard = game.hear()
        assert [level(heard, hz) for hz in (500, 700)] == pytest.approx([0.2, 0.5], rel=0.01)
        esper.try_remove_component(listener, Listener)


def test_an_emitter_can_gain_and_lose_its_position(game, player):
    source = esper.create_entity(Emitter(tone(500)))
    assert level(game.hear(), 500, LEFT) == pytest.approx(1, rel=0.01)
    esper.add_component(source, Position(10, 0))
    assert game.level(500) == pytest.approx(0.2, rel=0.01)
    esper.remove_component(source, Position)
    assert game.level(500) == pytest.approx(0.2, rel=0.01)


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


def test_a_cone_turns_with_its_direction(game, player):
    direction = pygame.Vector2(0, 1)
    cone = {"cone_inner": 40, "cone_outer": 90, "cone_outer_gain": 0.1}
    esper.create_entity(Position(0, -4), Emitter(tone(500), direction=direction, **cone))
    assert game.level(500) == pytest.approx(0.5, rel=0.01)
    direction.rotate_ip(180)
    assert game.level(500) == pytest.approx(0.05, rel=0.01)


def test_doppler_comes_from_movement_even_with_no_falloff():
    game = Game(units_per_meter=10)
    esper.create_entity(Position(), Listener())
    esper.create_entity(at := Position(-900, 0), Emitter(tone(1000), doppler=1, rolloff=0))
    heard = game.run(1.5, lambda: setattr(at, "x", at.x + 3))[RATE:]
    assert pitch(heard) == pytest.approx(
        1000 / (1 - 30 / game.engine.mix.speed_of_sound), rel=0.003
    )
    assert level(heard, pitch(heard), LEFT) > 10 * level(heard, pitch(heard), RIGHT)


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
        lambda _: esper.switch_world("another"),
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
        assert silent(game.hear())
        esper.switch_world("default")
        assert (level(heard := game.hear(), 500), level(heard, 700)) == pytest.approx(
            (0.5, 0), abs=0.005
        )


def test_a_game_may_install_for_each_scene_and_delete_the_last(game, player):
    esper.create_entity(Position(4, 0), Emitter(tone(500)))
    game.run(0.1)
    esper.switch_world("next")
    esper.delete_world("default")
    game.audio = ecs.install(game.engine)
    esper.create_entity(Emitter(tone(700)))
    heard = game.hear()
    assert (level(heard, 500), level(heard, 700, LEFT)) == pytest.approx((0, 1), abs=0.005)


def test_attaching_twice_is_harmless_and_process_takes_any_arguments(game, player):
    game.audio.attach()
    game.audio.attach()
    esper.create_entity(Position(4, 0), Emitter(tone(500)))
    esper.process(0.016)
    esper.process(dt=0.016, screen=None)
    assert game.level(500) == pytest.approx(0.5, rel=0.01)
    esper.remove_processor(ecs.Audio)
    esper.create_entity(Emitter(tone(700)))
    assert game.level(700) < 1e-5


def test_a_system_can_be_added_alone(game, player):
    esper.remove_processor(ecs.Audio)
    esper.add_processor(ecs.EmitterSystem(game.engine))
    esper.create_entity(Position(4, 0), Emitter(tone(500)), ecs.MusicTrack(tone(700)))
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


def test_a_position_that_goes_bad_holds_still_until_it_is_mended(game, player):
    esper.create_entity(at := Position(4, 0), Emitter(tone(500)))
    game.run(0.1)
    at.x = math.inf
    with pytest.warns(AudioWarning):
        assert game.level(500) == pytest.approx(0.5, rel=0.01)
    at.x = 8
    assert game.level(500) == pytest.approx(0.25, rel=0.01)


def test_a_mended_emitter_starts(game, player):
    source = esper.create_entity(Position(4, 0), emitter := Emitter("missing.wav"))
    with pytest.warns(AudioWarning):
        game.run(0.01)
    assert "missing.wav" in game.audio.explain(source)
    emitter.sound = tone(500)
    assert game.level(500) == pytest.approx(0.5, rel=0.01)


def test_a_one_shot_needs_no_tick(game, player):
    game.audio.play(tone(500), entity=esper.create_entity(Position(-4, 0)))
    heard = game.engine.render(RATE // 5)
    assert (side(heard), level(heard, 500)) == ("left", pytest.approx(0.5, rel=0.01))


def test_a_one_shot_follows_its_entity_and_outlives_it(game, player):
    ship = esper.create_entity(at := Position(4, 0))
    game.audio.play(tone(500, 2), entity=ship)
    at.x = -8
    game.run(0.1)
    esper.delete_entity(ship)
    game.audio.play(tone(700, 2), entity=ship)
    heard = game.hear()
    assert [level(heard, hz, LEFT) for hz in (500, 700)] == pytest.approx([0.25, 0.25], rel=0.01)
    with pytest.raises(ValueError, match=f"no entity {ship}"):
        game.audio.play(tone(500), entity=ship)


def test_a_one_shots_cone_is_in_the_games_axes(game, player):
    for hz, direction in [(500, (0, 1)), (700, (0, -1))]:
        game.audio.play(tone(hz), position=(0, -4), cone=ssaudio.Cone(direction, 40, 90, 0.1))
    heard = game.hear()
    assert (level(heard, 500), level(heard, 700)) == pytest.approx((0.5, 0.05), rel=0.01)


def test_the_tails_of_a_retriggered_sound_overlap(game, player):
    gun = esper.create_entity(Position(0, 8))
    for _ in range(6):
        game.audio.play(tone(500), entity=gun, at=game.engine.time + 0.02)
        game.run(0.1)
    assert game.level(500, after=0.03) == pytest.approx(6 * 0.25, rel=0.01)


def test_one_shots_do_not_pile_up(game, player):
    gun = esper.create_entity(Position(50, 0))

    def fire(count):
        for _ in range(count // 100):
            for _ in range(100):
                game.audio.play(tone(500, 0.01), entity=gun)
            game.run(0.01)
        game.run(0.1)

    fire(1000)
    tracemalloc.start()
    fire(10_000)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert game.engine.stats.voices == 0
    assert kept < 100_000


def test_an_ended_callback_runs_in_a_tick_and_may_play_and_close(game, player):
    def again(_):
        game.audio.play(tone(700), on_end=lambda _: game.engine.close())
        assert level(game.engine.render(RATE // 5), 700, LEFT) == pytest.approx(1, rel=0.01)

    game.audio.play(tone(500, 0.05), entity=player, on_end=again)
    for _ in range(2):
        game.engine.render(RATE)
        esper.process()
    assert game.engine.closed
    esper.process()


def test_components_stay_plain_data_while_they_are_watched(game):
    esper.create_entity(emitter := Emitter("hum", gain=0.5))
    game.engine.sounds["hum"] = tone(500)
    game.run(0.01)
    assert vars(emitter) == dataclasses.asdict(emitter)
    for twin in (copy.copy(emitter), copy.deepcopy(emitter), pickle.loads(pickle.dumps(emitter))):
        assert twin == emitter
        twin.gain = 0
    assert level(game.hear(), 500, LEFT) == pytest.approx(0.5, rel=0.01)


def test_an_engine_that_is_neither_started_nor_rendered_gets_one_warning(game):
    with pytest.warns(AudioWarning, match="engine.start") as caught:
        [esper.process() for _ in range(300)]
    assert len(caught) == 1


def test_its_own_engine_opens_the_device_at_the_first_tick_or_play(monkeypatch):
    opened = []
    monkeypatch.setattr("ssaudio.ecs.audio.native_rate", lambda _: 44100)
    monkeypatch.setattr(ssaudio.Engine, "start", lambda engine: opened.append(engine))
    for first in (ecs.Audio.update, lambda audio: audio.play(tone(500))):
        audio = ecs.install(mix=ssaudio.Mix.flat())
        assert (opened, audio.engine.sample_rate) == ([], 44100)
        assert audio.engine.mix == ssaudio.Mix.flat()
        first(audio)
        first(audio)
        assert opened.pop() is audio.engine
        audio.close()
        assert audio.engine.closed


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"units_per_meter": 0}, "units_per_meter"),
        ({"position": Position()}, "component type"),
        ({"mix": ssaudio.Mix.flat()}, "mix"),
        ({"app": ""}, "names a folder"),
    ],
)
def test_install_names_a_bad_argument(options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        ecs.install(ssaudio.Engine(), **options)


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


def test_a_listener_with_no_position_is_at_the_origin_in_any_scene(game):
    esper.create_entity(Position(500, 0), Listener())
    game.run(0.1)
    esper.clear_database()
    esper.create_entity(Listener())
    esper.create_entity(Position(4, 0), Emitter(tone(500)))
    assert game.level(500) == pytest.approx(0.5, rel=0.01)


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


@pytest.mark.parametrize("leave", [esper.delete_entity, lambda _: esper.clear_database()])
def test_a_loop_played_on_an_entity_goes_with_it(game, player, leave):
    drone = esper.create_entity(ecs.Position(1, 0))
    game.audio.play(tone(440), entity=drone, loop=True)
    esper.create_entity()
    assert game.level(440) == pytest.approx(1, abs=0.01)
    leave(drone)
    assert silent(game.hear())
    assert game.engine.stats.voices == 0

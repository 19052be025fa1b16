import tracemalloc

import esper
import pytest

import ssaudio
from ssaudio import ecs
from ssaudio.ecs import Position
from tests.ecs.game import LEFT, RATE, level, side, silent, tone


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


@pytest.mark.parametrize("leave", [esper.delete_entity, lambda _: esper.clear_database()])
def test_a_loop_played_on_an_entity_goes_with_it(game, player, leave):
    drone = esper.create_entity(ecs.Position(1, 0))
    game.audio.play(tone(440), entity=drone, loop=True)
    esper.create_entity()
    assert game.level(440) == pytest.approx(1, abs=0.01)
    leave(drone)
    assert silent(game.hear())
    assert game.engine.stats.voices == 0

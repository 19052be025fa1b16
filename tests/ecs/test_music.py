"""Music, warp and depth."""

import pickle

import esper
import pytest

import ssaudio
from ssaudio.ecs import Environment, Listener, MusicTrack, Position, WarpPuddle, WarpState
from tests.ecs.game import level, pitch, silent, tone


@pytest.fixture
def ship(game):
    esper.create_entity(MusicTrack(tone(1000)))
    return esper.create_entity(Position(), Listener(), WarpState())


@pytest.fixture
def events(game):
    log = []
    game.audio.on_warp_enter = lambda: log.append("enter")
    game.audio.on_warp_exit = lambda: log.append("exit")
    return log


def state_of(entity):
    return esper.component_for_entity(entity, WarpState)


def fly(entity, x):
    esper.component_for_entity(entity, Position).x = x


def test_a_new_sound_crossfades_and_removal_fades_out(game):
    entity = esper.create_entity(track := MusicTrack(tone(500), fade=1))
    full = game.level(500)
    track.sound = tone(700)
    halfway = game.hear(0.4)
    assert [level(halfway, hz) / full for hz in (500, 700)] == pytest.approx(
        [0.707, 0.707], abs=0.01
    )
    game.run(0.5)
    esper.delete_entity(entity)
    assert game.level(700, after=0.4) / full == pytest.approx(0.707, abs=0.01)
    assert silent(game.hear(0.5))


def test_the_newest_track_plays_and_the_one_before_returns(game):
    older = esper.create_entity()
    esper.create_entity(MusicTrack(tone(500), fade=0))
    esper.add_component(older, MusicTrack(tone(700), fade=0))
    assert pitch(game.hear()) == pytest.approx(700, abs=1)
    esper.remove_component(older, MusicTrack)
    assert pitch(game.hear()) == pytest.approx(500, abs=1)


def test_music_plays_on_in_other_worlds_until_it_is_removed_in_its_own(game):
    entity = esper.create_entity(MusicTrack(tone(500), fade=0))
    full = game.level(500)
    esper.switch_world("menu")
    game.audio.attach()
    assert game.level(500) == pytest.approx(full)
    esper.switch_world("default")
    esper.delete_entity(entity)
    assert silent(game.hear())


@pytest.mark.parametrize("change", [esper.clear_database, lambda: esper.switch_world("next")])
def test_the_same_track_in_a_new_scene_does_not_restart(game, change):
    esper.create_entity(MusicTrack(tone(500, 3)))
    game.run(1)
    change()
    game.audio.attach()
    esper.create_entity(MusicTrack(tone(500, 3)))
    game.run(0.5)
    assert game.engine.music.time == pytest.approx(1.5, abs=0.01)
    assert game.engine.stats.voices == 1


def test_a_finished_track_is_not_restarted_by_an_edit(game):
    esper.create_entity(track := MusicTrack(tone(500, 0.1), loop=False))
    game.run(0.2)
    track.cutoff = ssaudio.GAMEPLAY_CUTOFF
    assert silent(game.run(0.2))


def test_cutoff_sets_the_base_and_none_leaves_it_alone(game):
    esper.create_entity(track := MusicTrack(tone(500), cutoff=ssaudio.GAMEPLAY_CUTOFF))
    for cutoff, expected in [(5000, 5000), (None, 5000), (ssaudio.REWARD_CUTOFF, 1000)]:
        track.cutoff = cutoff
        game.run(0.01)
        assert game.engine.music_cutoff == expected


def test_absent_and_unchanged_components_leave_the_engine_alone(game):
    engine = game.engine
    engine.warp, engine.depth, engine.pressure = 0.3, 0.2, 0.4
    game.run(0.05)
    assert (engine.warp, engine.depth, engine.pressure) == (0.3, 0.2, 0.4)
    entity = esper.create_entity(WarpState(), MusicTrack(tone(500), cutoff=900))
    esper.create_entity(environment := Environment())
    game.run(0.05)
    engine.warp, engine.pressure, engine.music_cutoff = 0.5, 0.4, 2000
    engine.music.play(tone(1000))
    environment.depth = 1
    game.run(0.05)
    assert (engine.warp, engine.depth, engine.pressure, engine.music_cutoff) == (0.5, 1, 0.4, 2000)
    esper.remove_component(entity, MusicTrack)
    assert pitch(game.hear(1.1)) == pytest.approx(900, abs=1)


def test_what_a_component_set_goes_back_to_rest_when_it_goes(game):
    entity = esper.create_entity(WarpState(1), Environment(depth=1, pressure=0))
    game.run(0.01)
    assert (game.engine.warp, game.engine.depth, game.engine.pressure) == (1, 1, 0)
    esper.delete_entity(entity)
    game.run(0.01)
    assert (game.engine.warp, game.engine.depth, game.engine.pressure) == (0, 0.5, 1)


@pytest.mark.parametrize(("intensity", "hz"), [(0, 1000), (0.5, 900), (1, 800), (7, 800)])
def test_the_game_may_write_intensity_itself(game, ship, intensity, hz):
    state_of(ship).intensity = intensity
    assert pitch(game.hear()) == pytest.approx(hz, abs=1)


def test_a_puddle_warps_in_a_quarter_second_and_reverses_midway(game, ship):
    esper.create_entity(Position(10, 0), WarpPuddle(3))
    fly(ship, 8)
    game.run(0.11)
    assert game.engine.warp == state_of(ship).intensity == pytest.approx(0.4)
    fly(ship, 14)
    game.run(0.06)
    assert game.engine.warp == pytest.approx(0.44 - 0.2)
    fly(ship, 12)
    assert pitch(game.hear(0.25)) == pytest.approx(800, abs=1)


def test_overlapping_puddles_count_as_one(game, ship, events):
    for x in (10, 14):
        esper.create_entity(Position(x, 0), WarpPuddle(3))
    for x in range(20):
        fly(ship, x)
        game.run(0.01)
    assert events == ["enter", "exit"]


def test_a_puddle_may_move_grow_or_be_deleted(game, ship, events):
    entity = esper.create_entity(at := Position(10, 0), puddle := WarpPuddle(3))
    for change in [
        lambda: setattr(puddle, "radius", 11),
        lambda: setattr(at, "y", 9),
        lambda: esper.add_component(entity, Position()),
        lambda: esper.delete_entity(entity),
    ]:
        game.run(0.01)
        change()
    assert pitch(game.hear()) == pytest.approx(1000, abs=1)
    assert events == ["enter", "exit"] * 2


def test_puddles_write_inside_only_on_entry_and_exit(game, ship, events):
    esper.create_entity(Position(10, 0), WarpPuddle(3))
    state_of(ship).inside = True
    assert pitch(game.hear()) == pytest.approx(800, abs=1)
    fly(ship, 10)
    game.run(0.01)
    state_of(ship).inside = False
    assert pitch(game.hear()) == pytest.approx(1000, abs=1)
    assert events == ["enter", "exit"]


def test_writing_intensity_takes_over_from_a_tween(game, ship):
    state_of(ship).inside = True
    game.run(0.05)
    state_of(ship).intensity = 0.5
    assert pitch(game.hear()) == pytest.approx(900, abs=1)


def test_the_listeners_state_drives_the_music_and_otherwise_the_newest(game, ship, events):
    esper.create_entity(WarpState(0.25))
    other = esper.create_entity(Position(10, 0), WarpState())
    esper.create_entity(Position(10, 0), WarpPuddle(3))
    assert pitch(game.hear()) == pytest.approx(1000, abs=1)
    assert (state_of(other).intensity, events) == (1, [])
    esper.remove_component(ship, Listener)
    assert pitch(game.hear()) == pytest.approx(800, abs=1)


def test_a_track_that_starts_inside_a_puddle_starts_warped(game):
    esper.create_entity(Position(), WarpState(), WarpPuddle(1))
    game.run(0.3)
    esper.create_entity(MusicTrack(tone(1000)))
    assert pitch(game.run(0.05)) == pytest.approx(800, abs=2)


def test_a_tween_resumes_when_its_world_does(game, ship):
    puddle = esper.create_entity(Position(), WarpPuddle(1))
    game.run(0.3)
    esper.switch_world("menu")
    game.audio.attach()
    assert pitch(game.hear()) == pytest.approx(1000, abs=1)
    esper.switch_world("default")
    esper.delete_entity(puddle)
    game.run(0.01)
    assert game.engine.warp == 1
    assert pitch(game.hear()) == pytest.approx(1000, abs=1)


def test_a_hook_runs_after_the_tick_has_reached_the_audio_thread(game, ship):
    heard = []

    @game.audio.on_warp_enter
    def listen(entity):
        heard.append((entity, pitch(game.engine.render(9600))))

    state_of(ship).intensity, state_of(ship).inside = 1, True
    esper.process()
    assert heard == [(ship, pytest.approx(800, abs=1))]


def test_hooks_can_be_added_replaced_and_cleared(game, ship):
    calls = []
    game.audio.on_warp_enter = lambda: calls.append("replaced")
    game.audio.on_warp_enter = lambda: calls.append("assigned")
    game.audio.on_warp_enter.append(calls.append)
    game.audio.on_warp_exit = None
    for inside in (True, False):
        state_of(ship).inside = inside
        game.run(0.01)
    assert calls == ["assigned", ship]
    with pytest.raises(TypeError, match="callable"):
        game.audio.on_warp_exit = 3


def test_a_started_engine_goes_by_the_wall_clock(game, ship, monkeypatch):
    now = [1000.0]
    monkeypatch.setattr(ssaudio.Engine, "started", True)
    monkeypatch.setattr("time.monotonic", lambda: now[0])
    state_of(ship).inside = True
    esper.process(5)
    now[0] += 0.125
    esper.process(5)
    assert game.engine.warp == 0.5


@pytest.mark.parametrize("how", ["deleted", "id reused"])
def test_an_exit_hook_can_play_on_a_ship_that_went_while_in_a_puddle(game, how):
    ship = esper.create_entity(Position(), Listener(), WarpState())
    esper.create_entity(Position(), WarpPuddle(5))
    game.audio.on_warp_exit = lambda entity: game.audio.play(tone(500), entity=entity)
    game.run(0.1)
    if how == "deleted":
        esper.delete_entity(ship)
    else:
        esper.clear_database()
        assert esper.create_entity(Position(900, 0)) == ship
    assert level(game.hear(), 500, 0) == pytest.approx(1, rel=0.01)


def test_a_hook_that_raises_does_not_cost_the_others_their_turn(game, ship, events):
    game.audio.on_warp_enter.insert(0, lambda: 1 / 0)
    state_of(ship).inside = True
    with pytest.raises(ZeroDivisionError):
        game.run(0.01)
    assert pitch(game.hear()) == pytest.approx(800, abs=1)
    assert events == ["enter"]


def test_a_hooks_optional_parameter_is_not_given_the_entity(game):
    voice = game.audio.play(tone(440), loop=True)
    game.audio.on_warp_enter = voice.stop
    esper.create_entity(WarpState(inside=True))
    game.run(0.1)
    assert not voice.playing


@pytest.mark.parametrize("protocol", [0, pickle.HIGHEST_PROTOCOL])
@pytest.mark.parametrize("saved_after", [0, 0.1])
def test_a_warp_from_a_saved_game_ends_outside_its_puddle(game, protocol, saved_after):
    esper.create_entity(at := Position(), state := WarpState())
    esper.create_entity(Position(), WarpPuddle(5))
    game.run(0.5)
    at.x = 50
    saved_after and game.run(saved_after)
    assert state.intensity > 0.5
    saved = pickle.dumps(state, protocol)
    esper.clear_database()
    esper.create_entity(pickle.loads(saved), Position(50))
    game.run(0.5)
    assert game.engine.warp == 0


def test_a_warp_state_at_rest_in_another_world_leaves_the_warp_alone(game):
    esper.create_entity(WarpState(1), Position(), Listener())
    game.run(0.1)
    esper.switch_world("hud")
    game.audio.attach()
    esper.create_entity(WarpState())
    game.run(0.1)
    assert game.engine.warp == 1

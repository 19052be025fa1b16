import esper
import pytest

import ssaudio
from ssaudio import AudioWarning, ecs
from ssaudio.ecs import Emitter, Position
from tests.ecs.game import LEFT, level, tone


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


def test_an_engine_that_is_neither_started_nor_rendered_gets_one_warning(game):
    with pytest.warns(AudioWarning, match="engine.start") as caught:
        [esper.process() for _ in range(300)]
    assert len(caught) == 1


def test_its_own_engine_opens_the_device_at_the_first_tick_or_play(monkeypatch):
    opened = []
    monkeypatch.setattr("ssaudio.ecs.audio.native_rate", lambda _: 44100)
    monkeypatch.setattr(ssaudio.Engine, "start", lambda engine, app: opened.append(engine))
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

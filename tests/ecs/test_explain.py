import esper
import pytest

from ssaudio import ecs
from ssaudio.ecs import Emitter, Inside, Position
from tests.ecs.game import Game, silent, tone


def vent(entity):
    esper.add_component(entity, Inside(esper.create_entity(ecs.Compartment(0))))


@pytest.mark.parametrize(
    ("cause", "reason"),
    [
        (lambda _, source: vent(source), "the source is in a vacuum"),
        (lambda *_: esper.create_entity(ecs.Environment(pressure=0)), "listener is in a vacuum"),
        (lambda _, source: esper.add_component(source, Position(101, 0)), "out of range"),
        (lambda _, source: esper.add_component(source, ecs.FedBy(999)), "supply is off"),
        (lambda _, source: esper.add_component(source, Emitter(tone(500), gain=0)), "gain is 0"),
        (lambda _, source: esper.remove_component(source, Emitter), "no Emitter"),
        (lambda _, source: esper.delete_entity(source), "no entity"),
        (lambda audio, _: setattr(audio.volumes, "muted", True), "muted"),
        (lambda audio, _: setattr(audio.volumes, "sfx", 0), "sfx volume is 0"),
        (lambda audio, _: audio.engine.buses["game"].set(gain=0), "the game bus is muted"),
        (lambda audio, _: audio.engine.buses["game"].pause(), "bus is paused"),
    ],
)
def test_silence_is_explained(game, player, cause, reason):
    source = esper.create_entity(Position(4, 0), Emitter(tone(500)))
    cause(game.audio, source)
    assert silent(game.hear())
    assert reason in game.audio.explain(source)
    assert not game.audio.explain(source).heard


def test_a_virtual_voice_is_explained(player):
    game = Game(max_voices=1)
    near, far = (esper.create_entity(Position(x, 0), Emitter(tone(100 * x))) for x in (4, 8))
    assert game.level(800) < 1e-5
    assert "virtual" in game.audio.explain(far)
    assert game.audio.explain(near).heard


def test_the_level_that_it_gives_is_the_level_heard(game, player):
    game.audio.volumes.sfx = 0.5
    source = esper.create_entity(Position(10, 0), Emitter(tone(500), gain=0.1))
    heard = game.level(500)
    assert game.audio.explain(source) == "heard through air at -40 dB; -40 dB at the output"
    assert game.audio.explain(source).routes == {"air": pytest.approx(heard, rel=0.01)}


def test_a_voice_is_explained_and_so_is_a_missing_listener(game):
    voice = game.audio.play(tone(500, 0.1), position=(5, 0))
    assert (
        game.audio.explain(voice)
        == "heard through air at 0 dB; 0 dB at the output; there is no listener"
    )
    game.run(0.2)
    assert game.audio.explain(voice) == "silent: it has ended"


class Hum(Emitter):
    pass


@pytest.mark.filterwarnings("ignore::ssaudio.AudioWarning")
@pytest.mark.parametrize(
    ("components", "reason"),
    [
        ([ecs.MusicTrack("missing.ogg")], "missing.ogg"),
        ([ecs.MusicTrack(tone(500, 0.1), loop=False)], "it has ended"),
        ([Position(float("nan"), 0), Emitter(tone(500))], "it has a bad position"),
        ([Hum(tone(500))], "type_alias=Emitter"),
    ],
)
def test_a_component_that_makes_no_sound_is_explained(game, player, components, reason):
    entity = esper.create_entity(*components)
    assert silent(game.hear())
    assert reason in game.audio.explain(entity)


def test_a_track_that_a_newer_one_hides_is_explained(game):
    older, newer = (esper.create_entity(ecs.MusicTrack(tone(hz))) for hz in (500, 700))
    assert game.level(500) < 1e-5
    assert "newer MusicTrack" in game.audio.explain(older)
    assert game.audio.explain(newer).heard


def test_a_position_of_a_type_that_was_not_installed_is_pointed_out(player):
    game = Game(position=(complex, lambda at: (at.real, at.imag)))
    source = esper.create_entity(Position(900, 0), Emitter(tone(500)))
    assert game.level(500) > 1
    assert "it has no builtins.complex; the listener has no" in game.audio.explain(source)

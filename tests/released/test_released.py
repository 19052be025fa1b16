"""What was made with 0.1.0 still works. test_docs.py runs the programs of its manual."""

import pickle
import shutil

import esper
import numpy as np
import pytest

import ssaudio
from ssaudio import ecs
from ssaudio.bank import check
from tests.ecs.game import fresh_world
from tests.hosts.building import HERE, read_floats, run_c
from tests.released import scenes
from tests.released.scenes import V1


@pytest.fixture(autouse=True)
def _own_world():
    fresh_world()
    yield
    fresh_world()


@pytest.mark.parametrize(
    ("name", "render", "changed"),
    [
        ("plain", scenes.plain_voices, slice(0)),
        # A layer that joins in step now has the 8 ms ramp of a seek, on top of its crossfade.
        ("bank", scenes.bank_sounds, slice(6400, 6400 + 400)),
    ],
)
def test_the_same_calls_give_the_same_samples(name, render, changed):
    """Another libm, or fused multiply-adds, may move the last bit of a sample."""
    with np.load(V1 / "samples.npz") as released:
        assert np.abs(np.delete(render() - released[name], changed, axis=0)).max() < 1e-5
        assert np.abs(released[name]).max() > 0.05


def test_a_program_built_with_the_released_header_hears_the_same(tmp_path):
    heard = []
    for header in ([], [f"-I{V1}"]):  # this comes before the installed one
        printed = run_c(HERE / "core_scene.c", tmp_path, *header)
        heard.append((printed, read_floats(tmp_path / "scene.raw", 6).tobytes()))
    assert heard[0] == heard[1]
    assert any(heard[0][1])


def test_pickled_components_open_whole_and_play():
    components = pickle.loads((V1 / "components.pickle").read_bytes())
    assert components == scenes.COMPONENTS
    with ssaudio.Engine() as engine:
        engine.load_bank(V1 / "starship.toml")
        audio = ecs.install(engine)
        ship = esper.create_entity(*components)
        esper.process()
        assert (engine.sfx_volume, engine.muted, engine.depth) == (0.25, True, 0.25)
        audio.volumes.muted = False
        assert audio.explain(ship).routes.keys() == {"game", "resynth", "grab"}
        assert engine.music.plays("theme")


def test_stored_settings_open(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_config_path", lambda *_, **__: tmp_path)
    shutil.copy(V1 / "audio.json", tmp_path)
    volumes = ecs.install(ssaudio.Engine(), app="game").volumes
    assert volumes == ecs.BusVolumes(master=0.5, sfx=0.25, music=0.75, muted=True)


def test_a_bank_opens_and_each_of_its_sounds_is_heard():
    assert check(V1 / "starship.toml") == []
    with ssaudio.Engine() as engine:
        for name in engine.load_bank(V1 / "starship.toml").sounds:
            voice = engine.play(name)
            assert np.abs(engine.render(4800)).max() > 1e-3, name
            voice.stop()
            engine.render(48000)

"""A loop uses the points in its file, by every route, unless it is given its own."""

import pickle
import struct

import esper
import numpy as np
import pytest

from ssaudio import ecs, load
from tests.ecs.game import fresh_world
from tests.engine.listening import unity
from tests.files.making import RATE, chunk, encode, music, samples_of, wav

FRAMES, START, END = 30_000, 10_000, 25_000


def sampler_wav(start=START, last=END - 1):
    sampler = chunk(b"smpl", struct.pack("<28xI12xII8x", 1, start, last))
    return wav(music(FRAMES).tobytes(), channels=2, tag=3, bits=32, after=sampler)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.wav").write_bytes(sampler_wav())
    return tmp_path / "a.wav"


@pytest.fixture
def engine():
    fresh_world()
    yield unity(sample_rate=RATE)
    fresh_world()


def assert_loops(engine, samples, start, end):
    expected = np.concatenate([samples[:start], np.resize(samples[start:end], (90_000, 2))])
    faded_in = 4000
    np.testing.assert_allclose(engine.render(90_000)[faded_in:], expected[faded_in:90_000], 0, 1e-6)


def from_a_bank(engine, path, more=""):
    path.with_name("bank.toml").write_text(f"[sounds.a]\nfiles = 'a.wav'\nloop = true\n{more}")
    engine.load_bank(path.with_name("bank.toml"))
    engine.play("a")


def from_a_component(engine, component):
    ecs.install(engine)
    esper.create_entity(ecs.Position(), ecs.Listener(), component)
    esper.process()


ROUTES = {
    "a path": lambda engine, path: engine.play(path, loop=True),
    "a stream": lambda engine, path: engine.play(path, loop=True, stream=True),
    "a clip": lambda engine, path: engine.play(load(path), loop=True),
    "a pickle": lambda engine, path: engine.play(pickle.loads(pickle.dumps(load(path))), loop=True),
    "a count": lambda engine, path: engine.play(path, times=9),
    "music": lambda engine, path: engine.music.play(path),
    "a queue": lambda engine, path: engine.music.queue(path, loop=True),
    "a bank": from_a_bank,
    "a bank's stream": lambda engine, path: from_a_bank(engine, path, "stream = true"),
    "an Emitter": lambda engine, path: from_a_component(engine, ecs.Emitter(path)),
    "an Ambience": lambda engine, path: from_a_component(engine, ecs.Ambience(path)),
    "a MusicTrack": lambda engine, path: from_a_component(engine, ecs.MusicTrack(path)),
}


@pytest.mark.parametrize("route", ROUTES)
def test_a_loop_uses_its_files_points(engine, path, route):
    ROUTES[route](engine, path)
    assert_loops(engine, music(FRAMES), START, END)


@pytest.mark.parametrize(
    "play",
    [
        lambda engine, path: engine.play(path, loop=True, loop_start=0),
        lambda engine, path: engine.music.play(path, loop_start=0),
        lambda engine, path: from_a_bank(engine, path, "loop_start = 0"),
        lambda engine, path: from_a_component(engine, ecs.MusicTrack(path, loop_start=0)),
    ],
)
def test_points_that_are_given_win(engine, path, play):
    play(engine, path)
    assert_loops(engine, music(FRAMES), 0, FRAMES)


def test_with_no_loop_the_whole_file_plays_once(engine, path):
    engine.play(path)
    assert np.array_equal(engine.render(FRAMES + 99), np.pad(music(FRAMES), ((0, 99), (0, 0))))


@pytest.mark.parametrize("name", ["a.ogg", "a.opus", "a.flac", "a.oga", "a.mp3"])
@pytest.mark.parametrize(
    ("tags", "end"),
    [
        (f"LOOPSTART={START} LOOPLENGTH={END - START}", END),
        (f"title=x loopend={END} LoopStart={START}", END),
        (f"LOOP_START={START}", None),
    ],
)
def test_tags_give_points(tmp_path, name, tags, end):
    options = " ".join(f"-metadata {tag}" for tag in tags.split())
    clip = load(path := encode(tmp_path / name, options, music(FRAMES)))
    engine = unity(sample_rate=clip.sample_rate)
    engine.music.play(path)
    assert_loops(engine, samples_of(path), START, end)
    assert clip.loop_points == (START / clip.sample_rate, (end or clip.frames) / clip.sample_rate)


def test_a_tag_may_give_a_time(tmp_path):
    tags = "-metadata LOOPSTART=0:00.25 -metadata LOOPEND=0:00:00.5"
    assert load(encode(tmp_path / "a.ogg", tags)).loop_points == (0.25, 0.5)


@pytest.mark.parametrize(
    ("points", "loop"),
    [((START, FRAMES), (START, FRAMES)), ((FRAMES, 10**6), (0, FRAMES)), ((9, 5), (0, FRAMES))],
)
@pytest.mark.parametrize("stream", [False, True])
def test_points_outside_the_sound_are_cut_to_it_or_ignored(engine, points, loop, stream):
    engine.play(sampler_wav(*points), loop=True, stream=stream)
    assert_loops(engine, music(FRAMES), *loop)

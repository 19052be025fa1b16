"""What the inspector keeps, and what it leaves alone."""

import subprocess
import sys
import threading
import warnings
from base64 import b64decode
from collections import Counter

import esper
import numpy as np
import pytest

import ssaudio
from ssaudio import ecs, synth
from ssaudio.inspector import recording
from ssaudio.inspector.recorder import MOST_EVENTS, MOST_VOICES
from tests.ecs.game import RATE, tone
from tests.inspector.reading import events_in, eventually, ids_in, saved_frames


def test_a_game_that_does_not_ask_imports_nothing_and_starts_nothing():
    program = """
import sys, threading, esper, ssaudio
from ssaudio import ecs, synth
audio = ecs.install(ssaudio.Engine())
audio.play(synth.click()), esper.process(), audio.engine.render(9600)
assert not [name for name in sys.modules if "inspector" in name or name == "http.server"]
assert threading.active_count() == 1
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_it_changes_no_sample():
    def render(inspected):
        with ssaudio.Engine() as engine:
            if inspected:
                engine.inspect()
            engine.music.play(synth.music())
            engine.play(synth.explosion(), at=0.31, position=(3, 0, 1))
            return np.concatenate([engine.render(frames) for frames in (1, 0, 4799, 30001)])

    assert np.array_equal(render(True), render(False))


def test_it_is_one_inspector_until_it_is_closed_and_then_leaves_nothing(game, capsys):
    assert game.audio.inspect() is game.engine.inspect() is game.inspector
    game.inspector.close()
    game.inspector.close()
    assert ssaudio.AudioWarning.observers == []
    eventually(lambda: not [t for t in threading.enumerate() if t.name.startswith("ssaudio")])
    capsys.readouterr()
    assert (again := game.audio.inspect()).url != game.inspector.url
    assert capsys.readouterr().out == f"ssaudio inspector: {again.url}\n"


def test_one_long_render_leaves_the_last_minute_with_its_old_loops_still_named(tmp_path):
    with ssaudio.Engine(22050) as engine:
        inspector, loop = engine.inspect(), engine.play(synth.reactor(), loop=True)
        engine.render(70 * 22050)
        engine.play(synth.click())
        engine.render(22050)
    older, *frames = saved_frames(inspector, tmp_path)  # the engine has closed
    times = np.unique([frame["time"] for frame in frames])
    assert (times[0], times[-1]) == pytest.approx((11, 71), abs=0.11)
    assert np.diff(times).max() < 0.101
    assert ids_in(frames[0]) == [loop.id]
    assert older["notes"][str(loop.id)][0] == "reactor"
    assert [event[:3] for event in events_in([older, *frames])] == [[70, "play", "click"]]


def test_plays_steals_skips_underruns_and_warnings_are_all_there(game, player, tmp_path):
    sounds = game.engine.sounds
    sounds.update(shot=tone(500), step=tone(600), hum=tone(700), quiet=tone(800))
    gun = esper.create_entity(ecs.Position(1))
    for _ in range(2):
        game.audio.play("shot", gun, max_instances=1)
        game.audio.play("step", max_instances=1, when_full="skip")
        game.run(0.15)
    game.run(1)
    game.audio.play("quiet", gain=0.01, loop=True)
    game.run(0.15)
    for _ in range(15):
        game.audio.play("hum", loop=True)
    live = ssaudio.LiveSound(RATE)
    live.write(np.ones(9600, "f4") / 9)
    game.audio.play(live)
    esper.create_entity(ecs.Emitter("missing.wav"))
    with warnings.catch_warnings(action="ignore"):  # as a game may have it
        game.run(0.5)

    events = events_in(saved_frames(game.inspector, tmp_path))
    assert Counter((kind, name, entity) for _, kind, name, entity, *_ in events) == {
        ("play", "shot", gun): 2,
        ("steal", "shot", gun): 1,
        ("play", "step", None): 1,
        ("skip", "step", None): 1,
        ("play", "quiet", None): 1,
        ("steal", "quiet", None): 1,
        ("play", "hum", None): 15,
        ("play", "live sound", None): 1,
        ("underrun", "", None): 1,
        ("warning", "", None): 1,
    }
    by_kind = {kind: (time, detail) for time, kind, _, _, detail, _ in events}
    assert by_kind["skip"] == (pytest.approx(0.15), "it was at its cap")
    assert "missing.wav" in by_kind["warning"][1]


def test_a_flood_is_counted_and_the_loudest_voices_are_listed(game, tmp_path):
    with game.engine.batch():
        voices = [game.engine.play(tone(500), loop=True, gain=n / 1e4) for n in range(3000)]
    game.run(0.3)
    frames = saved_frames(game.inspector, tmp_path)
    plays = [event for event in events_in(frames) if event[1] == "play"]
    assert len(plays) == MOST_EVENTS + 1
    assert plays[-1][4] == "plays that are too many to list: 2000"
    last = frames[-1]
    assert (last["live"], len(ids_in(last))) == (3000, MOST_VOICES)
    assert {voice.id for voice in voices[-16:]} <= set(ids_in(last))
    assert all(last["notes"][str(id)][2] for id in ids_in(last))  # a save explains them all


def test_memory_is_bounded_however_much_happens(game, tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "MOST_BYTES", 100_000)
    game.run(8, lambda: [game.audio.play(tone(500, 0.02)) for _ in range(5)])
    older, *frames = saved_frames(game.inspector, tmp_path)
    assert 50_000 < sum(len(recording.encode(frame)) for frame in frames) <= 100_000
    assert frames[-1]["time"] == pytest.approx(8)
    assert len(older["notes"]) < 100


def test_only_the_games_own_thread_reads_its_world(tmp_path):
    readers = set()

    def read(position):
        readers.add(threading.current_thread())
        return position.x, position.y

    with ssaudio.Engine() as engine:
        inspector = ecs.install(engine, position=(ecs.Position, read)).inspect()
        esper.create_entity(ecs.Position(), ecs.Listener())
        esper.create_entity(ecs.Position(1), ecs.Emitter(tone(500)), ecs.WarpPuddle(1))
        esper.process()
        other = threading.Thread(target=lambda: (engine.render(RATE), inspector.close()))
        other.start()
        other.join()
    assert readers == {threading.current_thread()}


def test_a_running_engine_is_recorded_with_no_tick(tmp_path):
    with warnings.catch_warnings(action="ignore"), ssaudio.start() as engine:  # it has no card
        inspector = engine.inspect()
        engine.play(synth.reactor(), loop=True, gain=1e-6)
        eventually(lambda: engine.time > 1.5)
    frames = saved_frames(inspector, tmp_path)[1:]
    assert len({frame["time"] for frame in frames}) > 3
    assert frames[-2]["loudness"]["momentary"] < -100


def test_a_save_that_fails_names_the_cause(game, tmp_path):
    for path in (tmp_path / "nowhere" / "bug.html", f"{tmp_path}/nowhere/"):
        with pytest.raises(OSError, match="nowhere"):
            game.inspector.save(path)
    assert list(tmp_path.iterdir()) == []


def test_a_game_that_has_stopped_ticking_is_still_explained(game, player, tmp_path):
    pump = esper.create_entity(ecs.Position(4), ecs.Emitter(tone(500)))
    game.run(0.3)
    game.engine.buses["game"].pause()
    other = threading.Thread(target=game.inspector.close)
    other.start()
    other.join()
    [note] = saved_frames(game.inspector, tmp_path)[-1]["notes"].values()
    assert note[1:3] == [pump, "silent: the air bus is paused"]


def test_a_save_straight_after_the_start_has_the_world(game, player, tmp_path):
    game.inspector.close()
    esper.create_entity(ecs.Position(4), ecs.WarpPuddle(2))
    esper.create_entity(ecs.Position(4), ecs.WarpPuddle(10**400))
    with pytest.warns(ssaudio.AudioWarning, match="radius"):
        game.run(0.1)
    puddles = saved_frames(game.audio.inspect(), tmp_path)[-1]["puddles"]
    assert np.frombuffer(b64decode(puddles))[1:].tolist() == [4, 0, 2]


def test_a_sound_too_short_for_any_frame_has_its_gain_in_its_event(game, player, tmp_path):
    game.run(0.12)
    game.audio.play(tone(500, 0.01), position=(20, 0))
    game.run(0.2)
    [event] = events_in(saved_frames(game.inspector, tmp_path))
    assert event[4] == "on air, at -20 dB"

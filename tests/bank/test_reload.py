import gc
import threading
import time

import esper
import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import ssaudio
from ssaudio import ecs
from tests.bank.studio import flat_engine, largest_step, tone_step
from tests.ecs.game import LEVEL, RATE, level, silent

HUM = "[sounds.hum]\nfiles = '300.wav'\nloop = true\n"
PAIR = "[sounds.pair]\nloop = true\nlayers = [{ files = '300.wav' }, { files = '700.wav' }]\n"


def wait_for(condition):
    deadline = time.monotonic() + 10
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def watchers():
    return [thread for thread in threading.enumerate() if "bank watcher" in thread.name]


@pytest.mark.parametrize("stream", ["true", "false"])
def test_what_did_not_change_plays_on_sample_for_sample(studio, engine, stream):
    text = f"{HUM}stream = {stream}\ngain_db = [-6, -6.0001]\n"
    bank = studio.load(text)
    engine.play("hum")
    before = studio.render(0.123)
    studio.write(text + PAIR)
    bank.reload()
    heard = np.concatenate([before, studio.render(0.377)])[:, 0]
    assert heard == approx(10**-0.3 * LEVEL * np.sin(np.arange(RATE // 2) * np.pi / 80), abs=1e-5)


def test_new_numbers_reach_a_sound_that_plays_without_a_click(studio, engine):
    bank = studio.load(HUM)
    voice = engine.play("hum", gain=0.5)
    before = studio.render(0.2345)
    studio.write(HUM + "gain_db = -6.0206\npitch = 12")
    bank.reload()
    assert largest_step(np.concatenate([before, studio.render(0.1)])) < 0.5 * tone_step(600)
    assert studio.gain(600) == approx(0.25, rel=0.01)
    assert voice.elapsed == approx(0.2345 + 1.5 * 0.04 + 2 * 0.26, abs=0.01)  # a rate glides


@pytest.mark.parametrize("stream", ["true", "false"])
def test_a_saved_file_takes_over_in_step_and_the_other_layer_plays_on(studio, engine, stream):
    bank = studio.load(f"{PAIR}stream = {stream}", watch=True)
    ended = []
    voice = engine.play("pair", on_end=ended.append)
    before = studio.render(5.4321)
    studio.tone("300.wav", 500)
    wait_for(lambda: bank.reloads)
    heard = np.concatenate([before, studio.render(0.5)])
    assert largest_step(heard) < 1.2 * (tone_step(500) + tone_step(700))
    angle = 2 * np.pi * np.arange(len(heard))[-9600:] / RATE
    assert heard[-9600:, 0] == approx(LEVEL * (np.sin(500 * angle) + np.sin(700 * angle)), abs=1e-5)
    engine.update()
    assert (voice.playing, ended, engine.stats.voices) == (True, [], 2)


def test_a_replaced_layer_keeps_its_emitters_place_and_pause(studio, engine):
    bank = studio.load(HUM)
    ecs.install(engine)
    esper.create_entity(ecs.Position(), ecs.Listener())
    esper.create_entity(at := ecs.Position(4, 0), emitter := ecs.Emitter("hum"))

    def hear():
        esper.process()
        return studio.hear()

    hear()
    studio.write(HUM.replace("300", "500"))
    bank.reload()
    assert level(hear(), 500, 1) == approx(0.5, rel=0.05)
    at.x = -8
    assert level(hear(), 500, 0) == approx(0.25, rel=0.05)
    emitter.paused = True
    hear()
    studio.write(PAIR.replace("pair", "hum"))
    bank.reload()
    assert silent(hear())
    emitter.paused = False
    heard = hear()
    assert [level(heard, hz, 0) for hz in (300, 500, 700)] == approx([0.25, 0, 0.25], abs=0.01)


def test_a_watcher_sees_the_bank_saved_by_renaming_and_a_new_file(studio, engine):
    studio.tone("sfx/a_1.wav", 300)
    bank = studio.load(HUM, watch=True)
    (studio.folder / "draft").write_text("[sounds.a]\nfiles = 'sfx/a_*.wav'")
    (studio.folder / "draft").replace(studio.path)
    wait_for(lambda: bank.sounds == ["a"])
    reloads = bank.reloads
    studio.tone("sfx/a_2.wav", 500)
    wait_for(lambda: bank.reloads > reloads)
    engine.play("a")
    engine.play("a")
    assert studio.gains(300, 500) == approx([1, 1], rel=0.01)


def test_a_sound_that_is_cut_out_is_silent_until_it_is_pasted_back(studio, engine):
    bank = studio.load(HUM)
    engine.play("hum")
    studio.write(PAIR)
    with pytest.warns(ssaudio.AudioWarning, match="'hum' is gone"):
        bank.reload()
    with pytest.warns(ssaudio.AudioWarning, match="'hum' is no longer in"):
        assert not engine.play("hum").playing
    assert silent(studio.hear())
    studio.write(HUM)
    bank.reload()
    assert studio.gain(300) == approx(1, rel=0.01)
    bank.unload()
    assert not engine.sounds


def test_a_batch_may_reload_while_the_watcher_waits_for_it(studio, engine):
    bank = studio.load(HUM, watch=True)
    with engine.batch():
        studio.write(PAIR)
        time.sleep(0.6)  # the watcher has read this version, and cannot put it in yet
        studio.write(HUM + PAIR)
        bank.reload()
    time.sleep(0.05)
    assert bank.sounds == ["hum", "pair"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("bank.toml", HUM + "gain_bd = -6", 'did you mean "gain_db"'),
        ("bank.toml", "[sounds.hum", "not valid TOML"),
        ("300.wav", "half an export", r"300\.wav"),
        ("bank.toml", None, r"bank\.toml"),
    ],
)
def test_a_broken_save_is_reported_and_the_last_good_bank_plays_on(
    studio, engine, name, text, cause
):
    bank = studio.load(HUM + "stream = true", watch=True)
    engine.play("hum")
    path = studio.folder / name

    def break_it():
        path.write_text(text) if text else path.unlink()
        wait_for(lambda: len(warned))

    with pytest.warns(ssaudio.AudioWarning, match=cause) as warned:
        break_it()
    assert bank.error is not None
    engine.play("hum")
    assert studio.gain(300, after=4) == approx(2, rel=0.01)
    studio.tone("300.wav", 500)
    studio.write(HUM)
    wait_for(lambda: bank.error is None)
    assert studio.gain(500) == approx(2, rel=0.01)


def test_a_missing_file_is_picked_up_when_it_arrives(studio):
    bank = studio.load(HUM, watch=True)
    studio.write(HUM.replace("300", "new/late"))
    with pytest.warns(ssaudio.AudioWarning, match="late.wav") as warned:
        wait_for(lambda: len(warned))
    studio.tone("new/late.wav", 500)
    wait_for(lambda: bank.reloads)


def test_a_reload_keeps_parameters_snapshots_and_the_games_own_names(studio, engine):
    text = (
        f"{PAIR}{HUM}curves = [{{ parameter = 'p', target = 'gain', points = [[0, 0], [1, 1]] }}]\n"
        "[parameters]\np = 1\n[snapshots.dim]\nbuses.game.gain_db = "
    )
    bank = studio.load(text + "-6")
    engine.sounds["pair"] = studio.folder / "500.wav"
    engine.set_parameter("p", 0.5)
    engine.set_snapshot("dim")
    engine.buses["game"].gain = 0.5
    studio.write(text + "-20")
    bank.reload()
    engine.play("hum")
    engine.play("pair")
    assert studio.gains(300, 500, after=0.3) == approx([0.025, 0.05], rel=0.01)


def test_a_new_bus_works_at_once_and_a_new_parent_says_that_it_must_wait(studio, engine):
    bank = studio.load(HUM)
    engine.play("hum")
    studio.render(0.1)
    studio.write(HUM + "bus = 'pipes'\n[buses.pipes]\ngain_db = -20")
    bank.reload()
    assert studio.gain(300) == approx(0.1, rel=0.01)
    studio.write(HUM + "bus = 'pipes'\n[buses.pipes]\nparent = 'ui'")
    with pytest.warns(ssaudio.AudioWarning, match="buses.pipes.parent: .* restart"):
        bank.reload()
    assert studio.gain(300) == approx(1, rel=0.01)


def test_watching_is_opt_in_and_ends_with_the_engine(studio):
    wait_for(lambda: not watchers())
    studio.load(HUM)
    assert not watchers()
    with flat_engine() as closed:
        closed.load_bank(studio.path, watch=True)
        flat_engine().load_bank(studio.path, watch=True)
        assert watchers()
    wait_for(lambda: gc.collect() is not None and not watchers())


IGNITION = """
[sounds.motor]
layers = [{ files = "700.wav" }, { files = "300.wav", delay = 1, loop = true }]
"""


def test_a_layer_saved_while_it_waits_keeps_its_delay(studio, engine):
    bank = studio.load(IGNITION)
    engine.play("motor")
    studio.render(0.3)
    studio.tone("300.wav", 500, seconds=2)
    bank.reload()
    assert studio.gains(700, 500) == approx([1, 0], abs=0.01)
    assert studio.gains(700, 500, after=0.6) == approx([0, 1], abs=0.01)


def test_a_layer_saved_while_another_waits_keeps_its_place(studio, engine):
    bank = studio.load(IGNITION)
    engine.play("motor")
    studio.render(0.5)
    studio.tone("700.wav", 500, seconds=0.9)
    bank.reload()
    assert studio.gain(500) == approx(1, abs=0.01)
    assert studio.gain(500, after=0.3) == approx(0, abs=0.01)


@pytest.mark.filterwarnings("ignore::ssaudio.AudioWarning")
@pytest.mark.parametrize("kind", [ecs.Emitter, ecs.Ambience, ecs.MusicTrack])
@pytest.mark.parametrize("at_first", ["", HUM])
def test_a_loop_starts_when_the_bank_gains_its_name(studio, engine, kind, at_first):
    bank = studio.load(at_first)
    studio.write("[sounds]")
    bank.reload()
    ecs.install(engine)
    esper.create_entity(kind("hum"))
    esper.create_entity(ecs.Emitter("pair", loop=False))
    esper.process()
    assert silent(studio.hear())
    studio.write(HUM + PAIR)
    bank.reload()
    esper.process()
    assert studio.gains(300, 700) == approx([1, 0], abs=0.01)


def test_a_new_order_of_cases_is_an_edit(studio, engine):
    cases = "a.files = '300.wav'", "b.files = '500.wav'"
    text = "[sounds.gears]\nloop = true\nswitch = 'gear'\n[sounds.gears.cases]\n{}\n{}\n"
    bank = studio.load(text.format(*cases))
    engine.play("gears")
    studio.write(text.format(*reversed(cases)))
    bank.reload()
    assert studio.gains(300, 500) == approx([0, 1], abs=0.01)


def test_a_case_that_could_not_play_tries_again_though_nothing_has_changed(studio, engine):
    cases = "cases = { a.files = '300.wav', b.files = '500.wav' }"
    bank = studio.load(f"[sounds.gears]\nloop = true\nswitch = 'gear'\n{cases}")
    voice = engine.play("gears")
    away = (studio.folder / "500.wav").rename(studio.folder / "away")
    with pytest.warns(ssaudio.AudioWarning, match="cannot play"):
        voice.set_parameter("gear", "b")
    away.rename(studio.folder / "500.wav")
    bank.reload()
    assert studio.gains(300, 500) == approx([0, 1], abs=0.01)

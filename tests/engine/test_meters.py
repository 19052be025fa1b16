"""What an engine says of its voices and buses, against the samples that it gives."""

import gc
import io
import re
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import wavfile

import ssaudio
from ssaudio import Clip, Duck, Engine, LiveSound, Strip, synth
from ssaudio.engine.explain import explain_voice
from ssaudio.native import ffi, lib
from tests.engine.listening import (
    NO_CLICK,
    RATE,
    SETS,
    as_file,
    click_db,
    db,
    hear,
    level_at,
    quick,
    rms,
    sine,
    steady,
    tone,
    unity,
)
from tests.programs import require, run


def dry():
    """The default mix, compressors and all, with no room to colour a tone."""
    mix = ssaudio.Mix.default()
    mix.wet = False
    return Engine(mix=mix)


def test_the_voices_are_those_that_were_played_and_have_not_ended():
    engine = unity()
    short, loop = engine.play(tone(500, 0.05)), engine.play(tone(500), loop=True)
    later = engine.play(tone(500), at=5)
    assert engine.voices == [short, loop, later]
    hear(engine, 0.1)
    assert engine.voices == [loop, later]
    engine.close()
    assert engine.voices == []


def test_a_voice_that_has_ended_is_not_kept():
    engine = unity()
    gone = weakref.ref(engine.play(tone(500, 0.05)))
    assert gone() is not None
    hear(engine, 0.1)
    assert gone() is None


def test_a_voice_is_named_after_its_sound(tmp_path):
    engine, path = unity(), as_file(tmp_path, sine(500), name="hum ü.wav")
    engine.sounds["ui/ok"] = engine.sounds["theme"] = [path]
    own = steady()
    own.name = "drone"
    sounds = {
        "hum ü.wav": [path, str(path), ssaudio.load(path)],
        "ui/ok": ["ui/ok"],
        "audio data": [path.read_bytes(), io.BytesIO(path.read_bytes())],
        "explosion": [synth.explosion()],
        "clip": [steady()],
        "drone": [own],
        "live sound": [LiveSound(RATE)],
    }
    for name, each in sounds.items():
        assert [engine.play(sound).name for sound in each] == [name] * len(each)
    assert engine.music.play("theme").name == "theme"


def test_a_voice_prints_what_it_is_doing():
    engine = unity()
    engine.sounds["hum"] = tone(500)
    voice = engine.play("hum", gain=0.5, bus="ui")
    hear(engine, 0.256)
    assert repr(voice) == "<Voice 'hum' on ui, -12 dB, 0.26 s>"
    voice.pause()
    assert repr(voice) == "<Voice 'hum' on ui, paused, 0.26 s>"
    voice.stop()
    hear(engine, 0.1)
    assert repr(voice) == "<Voice 'hum', ended>"


@quick
@given(st.sampled_from(["game", "ui", "music"]), st.floats(-50, 12), st.floats(0.1, 1))
def test_a_voices_levels_are_those_at_the_output_whatever_the_compressors_do(bus, gain_db, master):
    engine = dry()
    engine.master_volume = master
    voice = engine.play(tone(200), bus=bus, gain=10 ** (gain_db / 20), loop=True)
    heard = db(level_at(hear(engine, 1.5)[-4800:, 0], 200))
    assert db(voice.level) == pytest.approx(heard, abs=0.2)
    assert db(0.5 * voice.output_gain) == pytest.approx(heard, abs=0.2)
    assert db(0.5 * explain_voice(engine, voice).output_gain) == pytest.approx(heard, abs=0.2)


def test_explain_says_what_lies_between_a_route_and_the_output():
    engine = unity()
    engine.buses.add("loud", Strip(parent="game", makeup_db=20))
    voice = engine.play(steady(), bus="loud", gain=0.01)
    said = "heard through loud at -40 dB; -20 dB at the output (make-up gain +20 dB)"
    assert explain_voice(engine, voice) == said  # even before the first frame
    assert hear(engine, 0.1)[-1, 0] == pytest.approx(0.05)


def test_the_level_follows_the_sound_in_a_clip_and_in_a_stream(tmp_path):
    samples = np.concatenate([sine(500, 0.5, 0.8), sine(500, 2, 0.08)])
    for sound in (Clip.from_array(samples, RATE), as_file(tmp_path, samples)):
        engine = unity()
        voice = engine.play(sound, gain=0.5, stream=True)
        for seconds in (0.3, 1):
            peak = np.abs(hear(engine, seconds)[-1000:]).max()
            assert db(voice.level) == pytest.approx(db(peak), abs=0.5)


def test_the_gain_follows_fades_pauses_ducks_copies_and_the_ceiling():
    engine = unity()
    engine.buses.duck(Duck("ui", "glue", 12))
    voice = engine.play(steady(0.01, 10), fade=1)

    def check(seconds=0.512, copies=1):
        assert hear(engine, seconds)[-1, 0] == pytest.approx(
            0.01 * copies * voice.output_gain, rel=0.01, abs=1e-9
        )

    check()
    voice.fade_to(0, 2)
    check()
    voice.pause()
    check()
    voice.resume()
    voice.gain = 200
    check(2.048)
    voice.gain = 1
    engine.play(steady(0.01, 10), bus="ui", pan=1)
    check(1.024)
    assert "(ducking -12 dB)" in explain_voice(engine, voice)

    engine.buses["game"].stop()
    clip = steady(0.01, 10)
    with engine.batch():
        copies = [engine.play(clip) for _ in range(9)]
    heard = hear(engine, 0.512)[-1, 0]
    assert heard == pytest.approx(0.01 * sum(copy.output_gain for copy in copies), rel=0.01)
    assert sum("starting among copies -18 dB" in explain_voice(engine, v) for v in copies) == 8


@pytest.mark.parametrize(
    "change",
    [
        lambda engine, voice: engine.buses["game"].set(gain=0, fade=1),
        lambda engine, voice: engine.buses["glue"].set(gain=0, fade=1),
        lambda engine, voice: setattr(engine, "pressure", 0),
        lambda engine, voice: voice.set_pressure(0),
    ],
)
def test_the_level_is_that_of_the_moment_in_a_slow_change(change):
    engine = unity()
    engine.replace_rush(None)
    voice = engine.play(steady(0.5, 5), bus="air")
    hear(engine, 0.128)
    change(engine, voice)
    heard = hear(engine, 0.64)[-1, 0]
    assert 0.05 < heard < 0.48
    assert voice.level == pytest.approx(heard, rel=0.02)


def test_the_level_hears_nothing_that_lies_outside_a_loop():
    engine = unity()
    samples = np.repeat(np.float32([0.9, 0.01, 0.9]), 4800)
    voice = engine.play(Clip.from_array(samples, RATE), loop=True, loop_start=0.1, loop_end=0.2)
    for seconds in (0.19, 0.02):
        hear(engine, seconds)
        assert voice.level == pytest.approx(0.01)


def test_the_last_meter_is_of_the_output_after_the_ceiling():
    engine = Engine(mix=ssaudio.Mix.flat())
    engine.play(tone(500), gain=16, loop=True)
    assert np.abs(hear(engine, 1)[-4800:]).max() == pytest.approx(
        engine.buses["limiter"].level, rel=0.02
    )


@pytest.mark.parametrize("instructions", SETS)
def test_a_buss_meters_are_those_of_its_samples(instructions):
    engine = unity(instruction_set=instructions)
    bus = engine.buses.add("hot", Strip(parent="game", threshold_db=-20, ratio=8, makeup_db=3))
    engine.play(tone(300), bus="hot", loop=True, pan=0.5)
    samples = hear(engine, 2)[-9600:]
    assert db(bus.rms) == pytest.approx(db(rms(samples)), abs=0.05)
    assert db(bus.level) == pytest.approx(db(np.abs(samples).max()), abs=0.2)
    assert db(bus.compressed) == pytest.approx(db(level_at(samples[:, 1], 300) / 0.5) - 3, abs=0.1)
    assert bus.compressed < 0.7
    bus.stop()
    hear(engine, 4)
    assert (bus.level, bus.rms, bus.compressed) == (0, 0, 1)


@quick
@given(*[st.sets(st.sampled_from(["limiter", "game", "air", "own", "ui"]), max_size=2)] * 2)
def test_mute_and_solo_leave_just_the_voices_that_they_should(muted, soloed):
    engine = unity()
    engine.buses.add("own", Strip(parent="air"))
    paths = {  # each bus and those above it, by the pitch that is played on it
        200: ["game", "limiter"],
        300: ["air", "game", "limiter"],
        400: ["own", "air", "game", "limiter"],
        500: ["ui", "limiter"],
    }
    voices = {hz: engine.play(tone(hz, level=0.1), bus=path[0]) for hz, path in paths.items()}
    before = hear(engine, 0.1)
    for name, bus in engine.buses.items():
        bus.muted, bus.solo = name in muted, name in soloed
    after = hear(engine, 0.2)
    assert click_db(np.concatenate([before[2000:], after])[:, 0]) < NO_CLICK
    for hz, path in paths.items():
        heard = muted.isdisjoint(path) and not (soloed and soloed.isdisjoint(path))
        assert level_at(after[-4800:, 0], hz) == pytest.approx(0.1 * heard, abs=1e-5)
        explanation = explain_voice(engine, voices[hz])
        assert voices[hz].output_gain == explanation.heard == heard
        assert heard or re.search("bus is (muted|soloed)", explanation)


def test_a_c_host_can_list_and_label_its_voices():
    engine = unity()
    core, label, count = engine.control.engine, ffi.new("ssa_label *"), ffi.new("uint32_t *")
    first, second = engine.play(tone(500, 0.05)), engine.play(tone(500))
    lib.ssa_voice_set_label(core, first.id, [{"entity": 7, "name": b"door"}])
    lib.ssa_get_label(core, first.id, label)
    assert (label.entity, ffi.string(label.name)) == (7, b"door")
    lib.ssa_list_voices(core, ids := ffi.new("ssa_voice[1]"), 1, count)
    assert (count[0], ids[0]) == (2, first.id)
    hear(engine, 0.1)
    third = engine.play(tone(500))  # in the first one's slot
    for voice in (first, second, third):
        lib.ssa_get_label(core, voice.id, label)
        assert (label.entity, ffi.string(label.name)) == (0, b"")


# ---- Loudness ----

LAYOUTS = {1: "mono", 2: "stereo", 6: "5.1", 8: "7.1"}


@pytest.mark.parametrize(
    ("rate", "channels"), [(48000, 2), (44100, 2), (22050, 1), (96000, 2), (48000, 6), (48000, 8)]
)
def test_loudness_agrees_with_ffmpeg(rate, channels, tmp_path):
    engine = Engine(rate, channels)
    meter = engine.measure_loudness()
    engine.play(synth.music(), bus="music", gain=0.03).stop_at(6)  # under the relative gate
    for index, sound in enumerate([synth.explosion(), synth.sparks(), synth.chime()] * 2):
        angle = 1.1 * index
        engine.play(sound, at=1.5 + 0.7 * index, position=(np.sin(angle), 0, -np.cos(angle)))
    blocks, readings = [], []
    for _ in range(100):
        blocks.append(engine.render(rate // 10))
        readings.append((meter.momentary, meter.short_term, meter.integrated))
    mix = np.concatenate(blocks)
    if channels == 8:  # ffmpeg weighs the back pair as the sides, which the standard does not
        mix[:, 4:6] /= 1.41**0.5
    wavfile.write(tmp_path / "mix.wav", rate, mix)
    printed = run(
        *(require("ffmpeg"), "-channel_layout", LAYOUTS[channels], "-i", tmp_path / "mix.wav"),
        *("-af", "ebur128=peak=true:metadata=1,ametadata=print:file=-", "-f", "null", "-"),
    )
    for ours, key, first in zip(np.transpose(readings), "MSI", (3, 29, 3), strict=True):
        theirs = np.array(re.findall(rf"r128\.{key}=(\S+)", printed), float)
        audible = np.flatnonzero(theirs[first:] > -69) + first
        assert len(audible) > 50
        assert ours[audible] == pytest.approx(theirs[audible], abs=0.1)
    peak = max(map(float, re.findall(r"true_peaks?_ch\d=([\d.]+)", printed)))
    assert meter.true_peak_db == pytest.approx(db(peak), abs=0.2)


@pytest.mark.parametrize(
    ("channels", "degrees", "weight"), [(6, 30, 1), (6, 110, 1.41), (8, 90, 1.41), (8, 150, 1)]
)
def test_only_the_speakers_at_the_sides_count_more(channels, degrees, weight):
    engine, turn = unity(channels=channels), np.radians(degrees)
    meter = engine.measure_loudness()
    engine.play(tone(997, 1, 0.1), position=(2 * np.sin(turn), 0, -2 * np.cos(turn)))
    hear(engine, 0.8)
    assert meter.momentary == pytest.approx(-23.01 + 10 * np.log10(weight), abs=0.01)


def test_the_standards_own_tone_reads_as_it_should():
    """A full-scale 997 Hz sine in one channel is -3.01 LUFS."""
    engine = unity()
    meter = engine.measure_loudness()
    assert meter.integrated == meter.momentary == meter.true_peak_db == -np.inf
    engine.play(tone(997, 4, 0.1), pan=-1)
    hear(engine, 3.5)
    assert [meter.momentary, meter.short_term, meter.integrated] == pytest.approx(
        [-23.01] * 3, abs=0.01
    )


def test_the_true_peak_lies_between_the_samples():
    engine = unity()
    meter = engine.measure_loudness()
    wave = np.sin(np.pi / 2 * np.arange(4800) + np.pi / 4) * np.hanning(4800) / 2
    engine.play(Clip.from_array(wave, RATE))
    assert db(np.abs(hear(engine, 0.2)).max()) == pytest.approx(-9.03, abs=0.02)
    assert meter.true_peak_db == pytest.approx(-6.02, abs=0.05)


def test_each_meter_counts_from_its_own_start_and_keeps_its_last_reading():
    engine = unity()
    first, voice = engine.measure_loudness(), engine.play(tone(997, 1, 0.1), loop=True)
    hear(engine, 1)
    first.close()
    voice.gain = 0.1
    hear(engine, 0.1)
    second = engine.measure_loudness()  # which has the first one's memory
    assert second.integrated == -np.inf
    hear(engine, 1)
    engine.close()
    assert (first.integrated, second.integrated) == pytest.approx((-20, -40), abs=0.02)
    assert second.true_peak_db < -38


def test_meters_that_are_dropped_make_room_for_more():
    engine = unity()
    meters = [engine.measure_loudness() for _ in range(8)]
    with pytest.raises(ssaudio.LimitError, match="8 loudness meters"):
        engine.measure_loudness()
    meters.clear()
    gc.collect()
    assert engine.measure_loudness().momentary == -np.inf

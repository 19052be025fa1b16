"""Streams, recorded from a server while Python stands still."""

import ctypes

import numpy as np

import ssaudio
from tests.device.listening import RATE, without_gaps
from tests.engine.listening import unity_mix
from tests.files.making import encode

KINDS = ["wav", "flac", "ogg", "mp3", "opus"]
STEMS, OTHERS = 8, 24


def play_all(engine, folder, stream):
    """Each of the 32 is a different noise, or is at a different place in one, and all loop."""
    stems = ", ".join(f"{{files = 'stem{index}.*'}}" for index in range(STEMS))
    bank = folder / f"{stream}.toml"
    bank.write_text(f"[sounds.song]\nstream = {str(stream).lower()}\nlayers = [{stems}]")
    engine.load_bank(bank, preload=True)
    files = sorted(folder.glob("stem*"))
    with engine.batch():
        engine.music.play("song")
        for index in range(OTHERS):
            file = files[index % STEMS]
            engine.play(file, stream=stream, loop=True, loop_start=index / 10, gain=1 + index / 99)


def test_32_streams_lose_nothing_and_stay_in_step_through_a_10_s_hold_of_the_gil(pulse, tmp_path):
    for index in range(STEMS):
        samples = np.random.default_rng(index).uniform(-0.01, 0.01, (200_000 + 999 * index, 2))
        name = f"stem{index}.{KINDS[index % len(KINDS)]}"
        encode(tmp_path / name, f"-ar {RATE}", samples.astype(np.float32))
    with pulse.record() as recording, ssaudio.start(mix=unity_mix()) as engine:
        play_all(engine, tmp_path, stream=True)
        ctypes.PyDLL(None).sleep(10)
        assert len(engine.launcher.feeder.streams) == STEMS + OTHERS
        recording.listen(0.5)
        heard, underruns = without_gaps(recording.samples[:, 0]), engine.stats.underruns

    with ssaudio.Engine(mix=unity_mix()) as offline:
        play_all(offline, tmp_path, stream=False)
        expected = without_gaps(offline.render(len(heard) + RATE)[:, 0])[: len(heard)]
    assert underruns == 0
    assert len(heard) > 8 * RATE
    np.testing.assert_allclose(heard, expected, 0, 1e-6)

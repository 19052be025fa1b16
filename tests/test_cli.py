import signal
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import pytest

from ssaudio.cli import main
from ssaudio.wav import write_wav
from tests.inspector.reading import Reader
from tests.pulse import Sink


@pytest.fixture
def tone(tmp_path):
    """One second at 1 kHz."""
    write_wav(tmp_path / "tone.wav", 0.5 * np.sin(2 * np.pi * np.arange(44100) / 44.1), 44100)
    return str(tmp_path / "tone.wav")


def read_wav(path):
    with wave.open(str(path)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), np.int16)
        return samples.reshape(-1, file.getnchannels()), file.getframerate()


def pitch(samples, rate):
    return np.abs(np.fft.rfft(samples[:, 0])).argmax() * rate / len(samples)


@pytest.mark.parametrize(("options", "speed"), [([], 1), (["--warp"], 0.8)])
def test_play_writes_the_whole_track(tone, tmp_path, capsys, options, speed):
    assert main(["play", tone, "--out", str(tmp_path / "out.wav"), *options]) == 0
    samples, rate = read_wav(tmp_path / "out.wav")
    assert pitch(samples, rate) == pytest.approx(1000 * speed, abs=1)
    loud = np.flatnonzero(samples[:, 0] > samples.max() / 2)
    assert (loud[-1] - loud[0]) / rate == pytest.approx(1 / speed, abs=0.01)
    assert np.abs(samples[-100:]).max() <= 1
    assert "out.wav" in capsys.readouterr().out


def test_play_through_the_flat_mix_keeps_a_files_level_and_its_highs(tmp_path):
    write_wav(tmp_path / "in.wav", 0.5 * np.sin(2 * np.pi * np.arange(48000) / 4.8), 48000)
    assert (
        main(["play", f"{tmp_path}/in.wav", "--mix", "flat", "--out", f"{tmp_path}/out.wav"]) == 0
    )
    samples, _ = read_wav(tmp_path / "out.wav")
    assert samples[:48000].std(axis=0) / 32768 == pytest.approx([0.5 / 2**0.5] * 2, rel=0.01)


def test_play_needs_no_file(tmp_path):
    assert main(["play", "--out", str(tmp_path / "out.wav")]) == 0
    samples, rate = read_wav(tmp_path / "out.wav")
    assert len(samples) > 4 * rate
    assert samples.std() > 100


def test_play_is_heard_on_the_chosen_device(pulse, tone):
    pulse.start(Speakers=Sink(), Headphones=Sink(44100))
    with pulse.record("Headphones") as recording:
        assert main(["play", tone, "--device", "head"]) == 0
        assert pitch(recording.samples, 44100) == pytest.approx(1000, abs=10)


def test_with_no_card_both_commands_say_so(no_card, tone, capfd):
    assert main(["play", tone]) == 0
    assert main(["devices"]) == 0
    out, err = capfd.readouterr()
    assert out == "There is no sound device.\n"
    assert err.startswith("ssaudio: there is no sound device")
    assert err.count("\n") == 1


def test_devices_lists_each_on_a_line(pulse, capsys):
    pulse.start(Speakers=Sink(48000, 6), Headphones=Sink(44100))
    assert main(["devices"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "Speakers: 48000 Hz, 6 channels (default)",
        "Headphones: 44100 Hz, 2 channels",
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.ogg", "missing.ogg"),
        ("notes.txt", "notes.txt is not a WAV"),
        ("notes.txt --out tone.wav", "notes.txt is not a WAV"),
        (".", "directory"),
        ("tone.wav --out nowhere/out.wav", "nowhere"),
        ("tone.wav --out ./tone.wav", "would overwrite"),
        ("tone.wav --device Radio", "no device matches 'Radio'"),
    ],
)
def test_a_failure_is_one_line_and_loses_nothing(
    no_card, tone, tmp_path, monkeypatch, capfd, arguments, cause
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("not sound")
    before = (tmp_path / "tone.wav").read_bytes()
    assert main(["play", *arguments.split()]) == 1
    [line] = capfd.readouterr().err.splitlines()
    assert line.startswith("ssaudio: ")
    assert cause in line
    assert (tmp_path / "tone.wav").read_bytes() == before


@pytest.mark.parametrize("options", [[], ["--out", "out.wav"]])
def test_a_track_that_breaks_off_is_a_failure(pulse, tmp_path, monkeypatch, capfd, options):
    monkeypatch.chdir(tmp_path)
    write_wav(tmp_path / "broken.wav", np.zeros(2 * 26000), 8000)
    data = bytearray((tmp_path / "broken.wav").read_bytes())
    data[20], data[32], data[34] = 3, 4, 32  # Now floats, of which the last is NaN.
    data[-4:] = np.float32("nan").tobytes()
    (tmp_path / "broken.wav").write_bytes(data)
    assert main(["play", "broken.wav", *options]) == 1
    [line] = capfd.readouterr().err.splitlines()
    assert "NaN" in line


def test_ctrl_c_stops_play_quietly(pulse):
    command = [sys.executable, "-m", "ssaudio", "play"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"Playing generated music")
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30) == (b"", b"")
    assert process.returncode == 130


def test_a_live_inspector_outlasts_the_track_and_hides_no_warning(pulse, tone):
    cut = Path(tone)
    cut.write_bytes(cut.read_bytes()[:20_000])
    command = [sys.executable, "-m", "ssaudio", "play", tone, "--inspect"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            url = process.stdout.readline().split()[-1]
            assert any("stays open" in line for line in process.stdout)
            with Reader(url) as reader:
                while not any("play" in event for event in reader.next().get("events", ())):
                    pass
        finally:
            process.send_signal(signal.SIGINT)
        [line] = process.communicate(timeout=30)[1].splitlines()
    assert "what is there plays" in line


def test_write_wav_rounds_and_clips(tmp_path):
    write_wav(tmp_path / "a.wav", [[0.5, -1], [1, 7], [0.6 / 32768, -7]], 22050)
    samples, rate = read_wav(tmp_path / "a.wav")
    assert (samples.tolist(), rate) == ([[16384, -32768], [32767, 32767], [1, -32768]], 22050)


@pytest.mark.parametrize("samples", [[0.0, np.nan], [1, 2], np.zeros((2, 2, 2))])
def test_write_wav_refuses_bad_samples_before_it_touches_the_file(tmp_path, samples):
    with pytest.raises(ValueError, match="finite floats"):
        write_wav(tmp_path / "a.wav", samples, 48000)
    assert not (tmp_path / "a.wav").exists()

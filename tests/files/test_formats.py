"""Each format's samples, length and seeks, against ffmpeg's decoding."""

import io
import struct

import numpy as np
import pytest

from ssaudio import load
from ssaudio.media.decoder import Decoder, SoundFile
from ssaudio.media.file import FileBytes
from ssaudio.media.speakers import fold_to_stereo
from tests.engine.listening import unity
from tests.files.ffmpeg import ffmpeg
from tests.files.making import (
    COMMON,
    RATE,
    chunk,
    decoding,
    encode,
    id3,
    music,
    reference,
    samples_of,
    wav,
)


def assert_seeks_agree(file, whole, tolerance=0):
    """Reads at places far apart, a little way on from the last, and around both ends."""
    sound, rng = SoundFile(FileBytes(file)), np.random.default_rng(2)
    assert sound.frames in (None, len(whole))
    far = rng.integers(0, len(whole), 15)
    near = far + rng.integers(1500, 2 * RATE, 15)
    ends = [len(whole) - 1, 0, 1, len(whole), 10**12, 12_001, len(whole) - 700]
    decoder = Decoder(sound)
    for frame in [*np.c_[far, near].ravel(), *ends]:
        read, wanted = decoder.read(int(frame), 1500), whole[frame:][:1500]
        assert read.shape == wanted.shape
        np.testing.assert_allclose(read, wanted, 0, tolerance, err_msg=str(frame))


def assert_agrees_with_ffmpeg(path, tolerance):
    clip = load(path)
    expected = reference(path, clip.channels)
    assert clip.samples.shape == expected.shape
    np.testing.assert_allclose(clip.samples, expected, 0, tolerance)
    assert_seeks_agree(path, expected, tolerance)
    return clip


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *[
            ("a.wav", f"-c:a pcm_{codec}")
            for codec in ["u8", "s16le", "s24le", "s32le", "f32le", "f64le", "mulaw", "alaw"]
        ],
        *[
            ("a.aiff", f"-c:a pcm_{codec}")
            for codec in ["s8", "u8", "s16be", "s16le", "s24be", "s32be", "f32be", "f64be", "mulaw"]
        ],
        ("a.wav", "-rf64 always"),
        ("a.wav", "-write_bext 1 -metadata title=odd"),
        ("a.wav", "-ar 1000"),
        ("a.wav", "-c:a pcm_u8 -ac 1 -ar 5512"),
        ("a.caf", ""),
        ("a.caf", "-c:a pcm_f32le"),
        ("a.w64", ""),
        ("a.au", ""),
        ("a.aiff", "-c:a pcm_s8 -ac 1"),
        ("a.wav", "-ar 384000"),
        ("a.aiff", "-write_id3v2 1 -metadata title=odd"),
        ("a.flac", "-sample_fmt s16"),
        ("a.flac", "-sample_fmt s32 -ar 96000"),
        ("a.flac", "-frame_size 1000 -ar 11111"),
        ("a.flac", "-frame_size 32768"),
        ("a.flac", "-frame_size 16"),
        ("a.oga", "-c:a flac"),
    ],
)
def test_lossless_files_agree_exactly(tmp_path, name, options):
    clip = assert_agrees_with_ffmpeg(encode(tmp_path / name, options, music()), 0)
    assert clip.sample_rate == (int(options.split()[-1]) if "-ar" in options else RATE)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp3", "-b:a 320k"),
        ("a.mp3", "-q:a 4"),
        ("a.mp3", "-q:a 9 -ac 1"),
        ("a.mp3", "-b:a 8k -ar 22050"),
        ("a.mp3", "-ar 8000 -ac 1"),
        ("a.mp3", "-write_xing 0 -write_id3v1 1 -metadata title=x"),
        ("a.mp3", "-write_xing 0 -q:a 4"),
        ("a.mp2", ""),
        ("a.mp2", "-ar 22050 -b:a 64k"),
        ("a.wav", "-c:a libmp3lame"),
        ("a.wav", "-c:a mp2"),
        ("a.wav", "-c:a adpcm_ms"),
        ("a.ogg", ""),
        ("a.ogg", "-q:a 10"),
        ("a.ogg", "-ar 8000 -ac 1"),
        ("a.ogg", "-page_duration 20000"),
        ("a.ogg", "-page_duration 5000000"),
        ("a.ogg", "-output_ts_offset 100000"),
    ],
)
def test_lossy_files_agree(tmp_path, name, options):
    assert_agrees_with_ffmpeg(encode(tmp_path / name, options, music(8 * RATE)), 1e-4)


@pytest.mark.parametrize("options", ["", "-ar 16000", "-ac 1 -b:a 16k", "-output_ts_offset 100"])
def test_opus_agrees_with_its_reference_decoder_at_48_khz(tmp_path, options):
    path = encode(tmp_path / "a.opus", options, music(5 * RATE))
    assert assert_agrees_with_ffmpeg(path, 1e-4).sample_rate == 48_000


@pytest.mark.parametrize(
    ("name", "codec"), [("a.wav", "adpcm_ima_wav"), ("a.aiff", "adpcm_ima_qt")]
)
def test_ima_adpcm_agrees_within_the_rounding_that_its_standard_leaves_open(tmp_path, name, codec):
    assert_agrees_with_ffmpeg(encode(tmp_path / name, f"-c:a {codec}"), 2**-7)


def test_a_loud_mp3_keeps_its_overshoots(tmp_path):
    path = encode(tmp_path / "a.mp3", samples=np.clip(8 * music(), -0.98, 0.98))
    assert assert_agrees_with_ffmpeg(path, 1e-4).samples.max() > 1.05


@pytest.mark.parametrize("name", COMMON[:-1])
@pytest.mark.parametrize("frames", [1500, RATE + 1])
def test_no_frame_is_added_lost_or_moved(tmp_path, name, frames):
    path = encode(tmp_path / name, "-q:a 6" if name == "a.ogg" else "-b:a 320k", music(frames))
    assert SoundFile(FileBytes(path)).frames == frames
    assert np.std(samples_of(path) - music(frames)) < 0.02


@pytest.mark.parametrize("name", COMMON)
def test_a_stream_loops_and_seeks_as_its_clip_does(files, name):
    heard, clip = [], load(files[name])
    for sound in (clip, files[name], files[name].read_bytes()):
        engine = unity(sample_rate=clip.sample_rate)
        voice = engine.play(sound, stream=True, loop=True, loop_start=3.3, loop_end=7.9, start=7)
        heard.append([])
        for place in (0.1, 6, 6.9, 2):
            heard[-1].append(engine.render(48_000))
            voice.seek(place)
    np.testing.assert_allclose(heard[1:], heard[:1] * 2, 0, 1e-6)


@pytest.mark.parametrize("name", ["a.ogg", "a.opus"])
@pytest.mark.parametrize("start", [0.5, 2.5, 5.1])
def test_a_piece_cut_from_an_ogg_file_agrees_from_its_first_sample(files, tmp_path, name, start):
    ffmpeg("-i", files[name], "-ss", start, "-c", "copy", tmp_path / name)
    assert_agrees_with_ffmpeg(tmp_path / name, 1e-4)


@pytest.mark.parametrize(
    "options", ["-f wav", "-f wav -rf64 always", "-f aiff", "-f flac", "-f oga"]
)
def test_files_from_a_pipe_are_read_to_their_end(options):
    data = encode("-", options)
    np.testing.assert_allclose(samples_of(data), music(), atol=2**-15)
    assert_seeks_agree(data, samples_of(data))


@pytest.mark.parametrize(
    "quirk",
    [
        *[{"size": size} for size in (0, 0xFFFFFFFF, 0x7FFFFFFF, 0x7FFFF000, 0x80000000)],
        {"before": chunk(b"junk", b"odd") + b"\0"},
        {"before": chunk(b"junk", b"odd")},
        {"after": chunk(b"LIST", b"INFO" * 9)},
        {"after": b"stray"},
    ],
)
def test_wavs_with_quirks_hold_the_same_samples(quirk):
    values = np.arange(-500, 500, dtype="<i2")
    np.testing.assert_array_equal(samples_of(wav(values.tobytes(), **quirk))[:, 0], values / 32768)


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3"])
def test_id3_tags_change_nothing(files, name):
    tagged = id3(200_000) + id3(50) + files[name].read_bytes() + b"TAG".ljust(128)
    np.testing.assert_array_equal(samples_of(tagged), samples_of(files[name]))
    assert_seeks_agree(tagged, samples_of(tagged), 1e-6)


@pytest.mark.parametrize("name", ["a.flac", "a.mp3"])
def test_cover_art_changes_nothing(files, tmp_path, name):
    art = "-f lavfi -i testsrc=d=0.04 -map 0 -map 1 -c:v png -disposition:v attached_pic"
    ffmpeg("-i", files["a.wav"], *art.split(), tmp_path / name)
    ffmpeg("-i", files["a.wav"], tmp_path / f"plain{name}")
    np.testing.assert_array_equal(
        samples_of(tmp_path / name), samples_of(tmp_path / f"plain{name}")
    )


def test_joined_mp3s_play_to_the_end_of_the_last(files):
    one = samples_of(files["a.mp3"])
    both = samples_of(files["a.mp3"].read_bytes() * 2)
    np.testing.assert_array_equal(both[: len(one)], one)
    assert 0 <= len(both) - 2 * len(one) < 5 * 1152


@pytest.mark.parametrize("name", COMMON)
def test_content_counts_and_not_the_name_or_the_way_in(files, tmp_path, name):
    data = files[name].read_bytes()
    path = tmp_path / "Tëst 音.MP3"
    path.write_bytes(data)
    expected = samples_of(files[name])
    with path.open("rb") as file:
        for way in [
            path,
            str(path),
            data,
            bytearray(data),
            memoryview(data),
            io.BytesIO(data),
            file,
        ]:
            np.testing.assert_array_equal(samples_of(way), expected)
        assert not file.closed


def test_24_bits_in_words_of_32_keep_their_level():
    values = np.arange(-500, 500, dtype="<i4") << 20
    form = struct.pack("<HHIIHHHHI", 0xFFFE, 1, RATE, 4 * RATE, 4, 32, 22, 24, 4)
    form += bytes.fromhex("0100000000001000800000aa00389b71")
    data = chunk(b"RIFF", b"WAVE" + chunk(b"fmt ", form) + chunk(b"data", values.tobytes()))
    np.testing.assert_array_equal(samples_of(data)[:, 0], values / 2**31)


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.aiff", "a.caf"])
@pytest.mark.parametrize("layout", ["2.1", "3.0", "quad", "4.0", "5.0", "5.1", "6.1", "7.1"])
def test_surround_folds_by_its_own_layout(tmp_path, name, layout):
    channels = 4 if layout == "quad" else sum(map(int, layout.split(".")))
    each_alone = np.repeat(np.eye(channels, dtype=np.float32) / 2, 20, axis=0)
    path = encode(tmp_path / name, "", each_alone, layout)
    fold = "-af aresample=rematrix_maxval=1 -ac 2 -f f32le -"
    expected = np.frombuffer(ffmpeg("-i", path, *fold.split()), np.float32).reshape(-1, 2)
    np.testing.assert_allclose(samples_of(path), expected, atol=1e-4)


@pytest.mark.parametrize("name", ["a.ogg", "a.opus"])
@pytest.mark.parametrize("layout", ["3.0", "quad", "5.0", "5.1", "6.1", "7.1"])
def test_surround_in_ogg_folds_by_its_own_order(tmp_path, name, layout):
    channels = 4 if layout == "quad" else sum(map(int, layout.split(".")))
    tones = 0.2 * np.sin(np.arange(2 * RATE)[:, None] * np.linspace(0.01, 0.2, channels))
    path = encode(tmp_path / name, "", tones.astype(np.float32), layout)
    fold = "-af aresample=rematrix_maxval=1 -ac 2 -f f32le -"
    expected = np.frombuffer(ffmpeg(*decoding(path), *fold.split()), np.float32).reshape(-1, 2)
    np.testing.assert_allclose(samples_of(path), expected, atol=1e-4)


@pytest.mark.parametrize("channels", range(3, 9))
def test_a_fold_of_full_scale_is_full_scale(channels):
    folded = fold_to_stereo(np.ones((4, channels), np.float32))
    np.testing.assert_array_equal(folded, np.ones((4, 2), np.float32), strict=True)

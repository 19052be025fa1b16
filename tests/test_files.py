"""Files as people really have them, written by ffmpeg and checked against its decoding."""

import contextlib
import gc
import io
import os
import struct
import subprocess
import sys
import tracemalloc
import wave

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ssaudio.errors import DecodeError, LimitError
from ssaudio.media.decoder import Decoder, decode, fold_to_stereo
from tests.programs import require

RATE = 44100
GIB = 1 << 30
COMMON = ["a.wav", "a.aiff", "a.flac", "a.mp3", "a.ogg"]


def ffmpeg(*arguments, data=None):
    command = [require("ffmpeg"), "-v", "error", "-y", *map(str, arguments)]
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout


def music(frames=3 * RATE + 17):
    """Chirps under bursts of noise, which make lossy encoders switch block sizes."""
    t = np.arange(frames)[:, None] / RATE
    bursts = np.random.default_rng(1).uniform(-0.3, 0.3, (frames, 2)) * (t % 0.11 < 0.004)
    return (0.3 * np.sin(2 * np.pi * t * ([300, 500] + 40 * t)) + bursts).astype(np.float32)


def encode(target, options="", samples=None, layout="stereo"):
    """Writes the file `target` and gives it, or gives the bytes if it is "-", a pipe."""
    samples = music() if samples is None else samples
    source = f"-f f32le -ar {RATE} -channel_layout {layout} -i -"
    return ffmpeg(*source.split(), *options.split(), target, data=samples.tobytes()) or target


def reference(path, channels=2):
    return np.frombuffer(ffmpeg("-i", path, "-f", "f32le", "-"), np.float32).reshape(-1, channels)


def samples_of(file):
    return decode(file, GIB)[0]


def chunk(name, body, size=None):
    return name + struct.pack("<I", len(body) if size is None else size) + body


def wav(data, *, size=None, rate=RATE, channels=1, tag=1, bits=16, before=b"", after=b""):
    block = channels * bits // 8
    header = chunk(b"fmt ", struct.pack("<HHIIHH", tag, channels, rate, rate * block, block, bits))
    return chunk(b"RIFF", b"WAVE" + header + before + chunk(b"data", data, size) + after, size)


def id3(size):
    """A tag whose picture happens to hold things that look like MP3 headers."""
    return (
        b"ID3\3\0\0"
        + bytes(size >> shift & 127 for shift in (21, 14, 7, 0))
        + (b"\xff\xfb\x90\x00" * size)[:size]
    )


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    return {name: encode(folder / name, samples=music(8 * RATE + 17)) for name in COMMON}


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
        ("a.wav", "-ar 8000"),
        ("a.wav", "-ar 384000"),
        ("a.aiff", "-write_id3v2 1 -metadata title=odd"),
        ("a.flac", "-sample_fmt s16"),
        ("a.flac", "-sample_fmt s32 -ar 96000"),
        ("a.oga", "-c:a flac"),
    ],
)
def test_lossless_files_decode_exactly(tmp_path, name, options):
    path = encode(tmp_path / name, options, music(9001))
    samples, rate = decode(path, GIB)
    assert rate == (int(options.split()[-1]) if "-ar" in options else RATE)
    assert samples.dtype == np.float32
    np.testing.assert_array_equal(samples, reference(path))


@pytest.mark.parametrize(
    ("name", "options", "channels"),
    [
        ("a.mp3", "-b:a 320k", 2),
        ("a.mp3", "-q:a 4", 2),
        ("a.mp3", "-q:a 9 -ac 1", 1),
        ("a.mp3", "-b:a 8k -ar 24000", 2),
        ("a.mp3", "-ar 8000 -ac 1", 1),
        ("a.mp3", "-write_xing 0 -write_id3v1 1 -metadata title=x", 2),
        ("a.wav", "-c:a adpcm_ms", 2),
    ],
)
def test_lossy_files_match_another_decoder(tmp_path, name, options, channels):
    path = encode(tmp_path / name, options, music(8 * RATE))
    samples = samples_of(path)
    expected = reference(path, channels)
    if "adpcm" in options:  # ffmpeg keeps the last block's padding, and rounds differently.
        np.testing.assert_allclose(samples[: 8 * RATE], expected[: 8 * RATE], atol=2e-3)
    else:
        np.testing.assert_allclose(samples, expected, atol=1e-4)


@pytest.mark.parametrize("name", COMMON)
@pytest.mark.parametrize("frames", [1500, RATE + 1])
def test_no_frame_is_added_lost_or_moved(tmp_path, name, frames):
    path = encode(tmp_path / name, "-q:a 6" if name == "a.ogg" else "-b:a 320k", music(frames))
    with Decoder(path) as decoder:
        assert (decoder.frames, decoder.channels, decoder.sample_rate) == (frames, 2, RATE)
        samples = decoder.read(10**12)
    assert samples.shape == (frames, 2)
    assert samples.flags.c_contiguous
    assert np.std(samples - music(frames)) < 0.02


def assert_seeks_are_exact(file):
    whole = samples_of(file)
    places = np.random.default_rng(2).integers(0, len(whole), 60)
    with Decoder(file) as decoder:
        assert decoder.frames in (None, len(whole))
        for frame in [*places, len(whole) - 1, 0, 1, len(whole), 10**15, 5, len(whole) - 700]:
            decoder.seek(frame)
            np.testing.assert_array_equal(decoder.read(1500), whole[frame:][:1500], str(frame))


@pytest.mark.parametrize("name", COMMON)
def test_seeks_are_exact(files, name):
    assert_seeks_are_exact(files[name])
    assert_seeks_are_exact(files[name].read_bytes())


@pytest.mark.parametrize(
    "options",
    [
        "-f flac",
        "-f mp3 -q:a 5",
        "-f mp3 -b:a 8k -ar 24000",
        "-f wav -c:a adpcm_ima_wav",
        "-f wav -c:a pcm_mulaw",
        "-f ogg -page_duration 20000",
        "-f ogg -output_ts_offset 100",
        "-f ogg -output_ts_offset 100000",
    ],
)
def test_seeks_are_exact_in_files_from_a_pipe(options):
    assert_seeks_are_exact(encode("-", options))


@pytest.mark.parametrize("start", [0.5, 2.5, 7.7])
def test_a_piece_cut_from_a_vorbis_file_has_its_own_length(files, tmp_path, start):
    ffmpeg("-i", files["a.ogg"], "-ss", start, "-c", "copy", tmp_path / "piece.ogg")
    assert_seeks_are_exact(tmp_path / "piece.ogg")
    piece = samples_of(tmp_path / "piece.ogg")
    assert len(piece) == pytest.approx((8 - start) * RATE, abs=3000)
    piece = piece[128:]  # After a cut between block sizes, miniaudio gets one short block wrong.
    whole = samples_of(files["a.ogg"])
    rest = whole[(whole == piece[0]).all(axis=1).argmax() :]
    assert len(rest) == pytest.approx(len(piece), abs=1024)  # ffmpeg rounds the end to a block.
    np.testing.assert_array_equal(piece[: len(rest)], rest[: len(piece)])


@pytest.mark.parametrize("options", ["-f wav", "-f wav -rf64 always", "-f aiff", "-f flac"])
def test_files_from_a_pipe_are_read_to_their_end(options):
    np.testing.assert_allclose(samples_of(encode("-", options)), music(), atol=2**-15)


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
    assert_seeks_are_exact(tagged)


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


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.aiff"])
@pytest.mark.parametrize("layout", ["2.1", "3.0", "quad", "4.0", "5.0", "5.1", "6.1", "7.1"])
def test_surround_folds_by_its_own_layout(tmp_path, name, layout):
    channels = 4 if layout == "quad" else sum(map(int, layout.split(".")))
    each_alone = np.repeat(np.eye(channels, dtype=np.float32) / 2, 20, axis=0)
    path = encode(tmp_path / name, "", each_alone, layout)
    fold = "-af aresample=rematrix_maxval=1 -ac 2 -f f32le -"
    expected = np.frombuffer(ffmpeg("-i", path, *fold.split()), np.float32).reshape(-1, 2)
    np.testing.assert_allclose(samples_of(path), expected, atol=1e-4)


@pytest.mark.parametrize("channels", range(3, 9))
def test_a_fold_of_full_scale_is_full_scale(channels):
    folded = fold_to_stereo(np.ones((4, channels), np.float32))
    np.testing.assert_array_equal(folded, np.ones((4, 2), np.float32), strict=True)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.ogg", "-c:a libopus", "Opus"),
        ("a.m4a", "", "M4A"),
        ("a.aac", "", "AAC"),
        ("a.wma", "", "WMA"),
        ("a.mka", "-c:a libmp3lame", "Matroska"),
        ("a.ogg", "-ac 6", "surround Vorbis"),
        ("a.ogg", "-f lavfi -i testsrc=d=0.2 -c:v libtheora", "video"),
        ("a.wav", "-c:a libmp3lame", "compressed WAV"),
        ("a.aiff", "-c:a adpcm_ima_qt", "compressed AIFF"),
    ],
)
def test_other_formats_are_refused_with_a_remedy(tmp_path, name, options, cause):
    with pytest.raises(DecodeError, match=f"{name} is .*{cause}.*Convert it to"):
        Decoder(encode(tmp_path / name, options, music(9000)))


def test_a_damaged_vorbis_header_never_reaches_the_decoder(files):
    data = bytearray(files["a.ogg"].read_bytes())
    data[data.index(b"\3vorbis") + 10] = 0x7F  # The length of the encoder's name.
    with pytest.raises(DecodeError, match="checksum"):
        Decoder(data)


@pytest.mark.parametrize("name", ["a.flac", "a.ogg"])
def test_damage_in_the_middle_is_an_error_and_not_noise(files, name):
    data = bytearray(files[name].read_bytes())
    data[len(data) // 2] ^= 0x55
    with pytest.raises(DecodeError, match="damaged"):
        samples_of(data)


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be deleted")
@pytest.mark.parametrize("name", COMMON)
def test_a_deleted_file_can_still_loop(files, tmp_path, name):
    (tmp_path / name).write_bytes(files[name].read_bytes())
    with Decoder(tmp_path / name) as decoder:
        (tmp_path / name).unlink()
        first_pass = decoder.read(10 * RATE)
        decoder.seek(0)
        np.testing.assert_array_equal(decoder.read(10 * RATE), first_pass)


def test_chained_ogg_is_refused_and_not_read_short():
    with pytest.raises(DecodeError, match="several streams"):
        Decoder(encode("-", "-f ogg") + encode("-", "-f ogg"))


@pytest.mark.parametrize("name", COMMON)
@pytest.mark.parametrize("kept", [0.0005, 0.5, 0.99])
def test_a_cut_off_file_is_refused_as_it_opens(files, tmp_path, name, kept):
    data = files[name].read_bytes()
    (tmp_path / name).write_bytes(data[: int(len(data) * kept)])
    with pytest.raises(DecodeError, match=f"{name} is (damaged or cut off|not a)"):
        Decoder(tmp_path / name)


@pytest.mark.parametrize("name", COMMON)
def test_a_file_emptied_while_it_streams_is_an_error(files, tmp_path, name):
    (tmp_path / name).write_bytes(files[name].read_bytes())
    with Decoder(tmp_path / name) as decoder:
        (tmp_path / name).write_bytes(b"")
        with pytest.raises(DecodeError, match="damaged or cut off"):
            decoder.read(10 * RATE)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"<html>Not found</html>", "is not a WAV"),
        (np.random.default_rng(3).bytes(1 << 20), "is not a WAV"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (wav(b""), "no sound"),
        (wav(b"", after=chunk(b"LIST", b"INFO")), "no sound"),
        (wav(struct.pack("<2f", 0, np.nan), tag=3, bits=32), "NaN or infinite"),
        (wav(struct.pack("<2d", 0, 1e300), tag=3, bits=64), "NaN or infinite"),
    ],
    ids=range(8),
)
def test_what_is_not_sound_is_refused(data, cause):
    with pytest.raises(DecodeError, match=cause):
        samples_of(data)


def test_bad_arguments_raise_the_built_in_errors(files, tmp_path):
    with pytest.raises(FileNotFoundError, match=r"missing\.wav"):
        Decoder(tmp_path / "missing.wav")
    for wrong in [None, 3, [1, 2], np.zeros(4), io.StringIO("text")]:
        with pytest.raises(TypeError, match="audio file"):
            Decoder(wrong)
    with Decoder(files["a.flac"]) as decoder, pytest.raises(ValueError, match="negative"):
        decoder.seek(-1)
    with pytest.raises(ValueError, match="closed"):
        decoder.read(1)


@pytest.mark.parametrize("form", [{"rate": 999}, {"rate": 384_001}, {"channels": 9}])
def test_rates_and_channels_have_limits(form):
    with pytest.raises(LimitError, match="limit"):
        Decoder(wav(bytes(180), **form))


@pytest.mark.parametrize("options", ["-f wav", "-f flac"])
def test_the_size_limit_is_exact_whether_or_not_the_length_is_known(options):
    data = encode("-", options)
    assert decode(data, music().nbytes)[0].shape == music().shape
    with pytest.raises(LimitError, match="limit"):
        decode(data, music().nbytes - 1)


@contextlib.contextmanager
def memory_under(limit):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < limit
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("frames", [10**8, 2**32 - 1])
def test_a_small_file_that_claims_a_huge_length_costs_little(tmp_path, frames):
    flac = bytearray(encode(tmp_path / "a.flac", "", music(5000)).read_bytes())
    flac[22:26] = struct.pack(">I", frames)
    for data in [flac, wav(bytes(100), size=frames - 1)]:
        with memory_under(2e6), pytest.raises(DecodeError, match="claims"):
            samples_of(data)


def test_streaming_does_not_load_the_file(tmp_path):
    with wave.open(str(tmp_path / "long.wav"), "wb") as file:
        file.setparams((2, 2, RATE, 0, "NONE", ""))
        file.writeframes(bytes(4 * 60 * RATE))
    with memory_under(1e6), Decoder(tmp_path / "long.wav") as decoder:
        assert len(decoder.read(RATE // 4)) == RATE // 4


@pytest.mark.parametrize("name", COMMON)
def test_dropped_decoders_give_their_files_back(files, name):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    gc.collect()
    resource.setrlimit(resource.RLIMIT_NOFILE, (100, limits[1]))
    try:
        assert all(len(Decoder(files[name]).read(1)) for _ in range(120))
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


@pytest.fixture(scope="module")
def small_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    return [encode(folder / name, "", music(3000)).read_bytes() for name in COMMON]


@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(
    which=st.integers(0, len(COMMON) - 1),
    edits=st.dictionaries(st.integers(0, 100) | st.integers(0, 4000), st.integers(0, 255)),
)
def test_damage_gives_finite_samples_or_one_of_our_errors(small_files, which, edits):
    data = bytearray(small_files[which])
    for place, value in edits.items():
        data[place % len(data)] = value
    try:
        samples, _ = decode(data, 1 << 22)
    except (DecodeError, LimitError):
        return
    assert len(samples)
    assert np.isfinite(samples).all()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_that_exits_leaves_the_parent_its_place(files):
    program = """
import ctypes, os, sys, warnings
from ssaudio.media.decoder import Decoder
warnings.simplefilter("ignore", DeprecationWarning)
decoders = [Decoder(path) for path in sys.argv[1:]]
for decoder in decoders:
    decoder.read(50_000)
if os.fork() == 0:
    ctypes.CDLL(None).exit(0)  # With the files still open, as a streaming thread leaves them.
os.wait()
for decoder in decoders:
    sys.stdout.buffer.write(decoder.read(100_000))
"""
    output = subprocess.check_output([sys.executable, "-c", program, *files.values()])
    expected = np.concatenate([samples_of(path)[50_000:150_000] for path in files.values()])
    np.testing.assert_array_equal(np.frombuffer(output, np.float32), expected.ravel())

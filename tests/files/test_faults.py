"""Files that are damaged, cut off, too large or not sound at all."""

import io
import itertools
import struct
import tracemalloc
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ssaudio import AudioWarning, DecodeError, LimitError, load
from ssaudio.media.decoder import SoundFile
from ssaudio.media.file import FileBytes
from tests.engine.listening import hear, unity
from tests.files.making import COMMON, RATE, chunk, encode, music, samples_of, wav


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.m4a", "", "M4A"),
        ("a.aac", "", "AAC"),
        ("a.wma", "", "WMA"),
        ("a.mka", "-c:a libmp3lame", "Matroska"),
        ("a.ogg", "-f lavfi -i testsrc=d=0.2 -c:v libvpx", "several streams"),
        ("a.wav", "-c:a adpcm_yamaha", "compressed WAV"),
        ("a.caf", "-c:a alac", "compressed CAF"),
    ],
)
def test_other_formats_are_refused_with_a_remedy(tmp_path, name, options, cause):
    with pytest.raises(DecodeError, match=f"{name} is .*{cause}.*Convert it to"):
        load(encode(tmp_path / name, options, music(9000)))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"<html>Not found</html>", "is not a WAV"),
        (np.random.default_rng(3).bytes(1 << 20), "is not a WAV"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"MThd\0\0\0\6", "MIDI"),
        (b"Extended Module: song", "tracker"),
        (bytes(1080) + b"M.K.", "tracker"),
        (bytes(44) + b"SCRM", "tracker"),
        (wav(b""), "no sound"),
        (wav(b"", after=chunk(b"LIST", b"INFO")), "no sound"),
        (wav(struct.pack("<2f", 0, np.nan), tag=3, bits=32), "NaN"),
        (wav(struct.pack("<2d", 0, 1e300), tag=3, bits=64), "infinite"),
    ],
    ids=range(12),
)
def test_what_is_not_sound_is_refused_by_name(tmp_path, data, cause):
    (tmp_path / "odd.wav").write_bytes(data)
    with pytest.raises(DecodeError, match=f"odd.wav .*{cause}"):
        load(tmp_path / "odd.wav")


@pytest.mark.parametrize(
    ("kind", "change", "cause"),
    [
        ("ogg", "", "several streams"),
        ("flac", "-ar 48000", "change midway"),
        ("flac", "-ac 1", "change midway"),
        ("flac", "-sample_fmt s16", "change midway"),
        ("mp3", "-ar 48000", "change midway"),
        ("mp3", "-ac 1", "change midway"),
    ],
)
def test_a_file_that_changes_midway_is_refused_and_not_read_short(kind, change, cause):
    with pytest.raises(DecodeError, match=cause):
        load(encode("-", f"-f {kind}") + encode("-", f"-f {kind} {change}"))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.flac", "-sample_fmt s16"),
        ("-", "-f flac"),  # with no length in its header
        *[(f"a.{kind}", "-fflags +bitexact") for kind in ("ogg", "opus", "oga")],  # one serial
    ],
)
def test_joined_files_of_one_format_are_refused_and_not_read_short(tmp_path, name, options):
    def part(frames):
        hiss = np.random.default_rng(frames).uniform(-0.3, 0.3, (frames, 2)).astype("f4")
        made = encode(name if name == "-" else tmp_path / name, f"{options} -b:a 256k", hiss)
        return made if name == "-" else made.read_bytes()

    parts = [part(frames) for frames in (2000, 4 * RATE, 5 * RATE)]
    for first, second in itertools.product(parts, repeat=2):
        with pytest.raises(DecodeError, match="several files joined"):
            load(first + second)
    (engine := unity()).play(parts[1] * 2, stream=True)
    with pytest.warns(AudioWarning, match="several files joined"):
        hear(engine, 5)


def test_a_damaged_vorbis_header_is_refused(files):
    data = bytearray(files["a.ogg"].read_bytes())
    data[data.index(b"\3vorbis") + 10] = 0x7F  # the length of the encoder's name
    with pytest.raises(DecodeError, match="damaged"):
        load(data)


@pytest.mark.parametrize("name", ["a.flac", "a.ogg", "a.opus"])
def test_damage_in_the_middle_is_an_error_and_not_noise(files, name):
    data = bytearray(files[name].read_bytes())
    data[len(data) // 2] ^= 0x55
    with pytest.raises(DecodeError, match="damaged"):
        load(data)
    engine = unity()
    voice = engine.music.play(data)
    with pytest.warns(AudioWarning, match="ends early.*damaged") as warned:
        assert np.abs(hear(engine, 9)).max() < 1
    assert (len(warned), voice.playing) == (1, False)


@pytest.mark.parametrize("name", ["a.flac", "a.ogg", "a.opus"])
@pytest.mark.parametrize("kept", [0.0005, 0.5, 0.99])
def test_a_cut_off_flac_or_ogg_is_refused_as_it_opens(files, tmp_path, name, kept):
    data = files[name].read_bytes()
    (tmp_path / name).write_bytes(data[: int(len(data) * kept)])
    with pytest.raises(DecodeError, match=f"{name} is damaged or cut off"):
        unity().music.play(tmp_path / name)


@pytest.mark.parametrize("name", ["a.wav", "a.aiff", "a.mp3"])
def test_what_is_there_of_a_file_that_claims_too_much_plays_with_one_warning(files, tmp_path, name):
    data, whole = files[name].read_bytes(), samples_of(files[name])
    (tmp_path / name).write_bytes(data[: len(data) // 2])
    engine = unity(sample_rate=RATE)
    with pytest.warns(AudioWarning, match=f"{name} holds .* that it claims") as warned:
        voices = [engine.play(tmp_path / name, gain=0.5) for _ in range(2)]
    heard, half = hear(engine, 4.1), len(whole) // 2
    np.testing.assert_allclose(heard[: half - 3000], whole[: half - 3000], 0, 1e-6)
    assert (len(warned), voices[0].playing, heard[half + 1152 :].any()) == (1, False, False)


def test_bad_arguments_raise_the_built_in_errors(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"missing\.wav"):
        load(tmp_path / "missing.wav")
    with pytest.raises((IsADirectoryError, PermissionError)):
        load(tmp_path)
    for wrong in [None, 3, [1, 2], np.zeros(4), io.StringIO("text")]:
        with pytest.raises(TypeError, match="audio file"):
            load(wrong)


@pytest.mark.parametrize("form", [{"rate": 999}, {"rate": 384_001}, {"channels": 9}])
def test_rates_and_channels_have_limits(form):
    with pytest.raises(LimitError, match="limit"):
        load(wav(bytes(180), **form))


@pytest.mark.parametrize("options", ["-f wav", "-f mp3"])
def test_the_size_limit_is_exact_whether_or_not_the_length_is_known(options):
    data = encode("-", options)
    sound, whole = SoundFile(FileBytes(data)), samples_of(data)
    assert sound.decode(whole.nbytes).shape == whole.shape
    with pytest.raises(LimitError, match="limit"):
        sound.decode(whole.nbytes - 1)


@pytest.mark.parametrize("frames", [10**8, 2**32 - 1])
def test_a_small_file_that_claims_a_huge_length_costs_little(tmp_path, frames):
    flac = bytearray(encode(tmp_path / "a.flac", "", music(5000)).read_bytes())
    flac[22:26] = struct.pack(">I", frames)
    load(wav(bytes(100)))  # which imports its library
    tracemalloc.start()
    try:
        with pytest.raises(DecodeError, match="claims"):
            load(flac)
        with pytest.warns(AudioWarning, match="claims"):
            assert load(wav(bytes(100), size=frames - 1)).frames == 50
        assert tracemalloc.get_traced_memory()[1] < 2e6
    finally:
        tracemalloc.stop()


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
        with warnings.catch_warnings(action="ignore", category=AudioWarning):
            samples = SoundFile(FileBytes(data)).decode(1 << 22)
    except (DecodeError, LimitError):
        return
    assert len(samples)
    assert np.isfinite(samples).all()

import contextlib
import json

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013
from scipy.io import wavfile

import ssaudio
from ssaudio.bank import check
from ssaudio.cli import main
from tests.ecs.game import RATE, pitch

A = "[sounds.a]\nfiles = '300.wav'\n"
CURVE = A + "curves = [{{ parameter = 'p', target = '{}', points = {} }}]"


@pytest.mark.parametrize(
    ("text", "key", "cause"),
    [
        (A + "gain_bd = 1", "sounds.a.gain_bd", 'unknown key; did you mean "gain_db"?'),
        ("[sound.a]", "sound", 'did you mean "sounds"?'),
        (A + "[sounds.a.b]", "sounds.a.b", "needs quotes"),
        (A + "loop = 'true'", "sounds.a.loop", "true or false"),
        (A + "gain_db = '-3'", "sounds.a.gain_db", 'not "-3"'),
        (A + "gain_db = nan", "sounds.a.gain_db", "must be a number"),
        (A + "max_instances = true", "sounds.a.max_instances", "whole number"),
        (A + "bus = 'musik'", "sounds.a.bus", 'did you mean "music"?'),
        (A + "loop_end = 48000", "sounds.a.loop_end", "past the end of 300.wav"),
        (A + "synth = 'click'", "sounds.a", "has files and synth"),
        (A + "beats_per_bar = 3", "sounds.a.tempo", "is missing"),
        ("[sounds.a]", "sounds.a", "nothing to play"),
        ("sounds.a = '300.wav'", "sounds.a", "must be a table"),
        ("sounds.a.files = []", "sounds.a.files", "is empty"),
        ("sounds.a.files = ['300.wav', '1100.vaw']", "sounds.a.files[2]", 'mean "1100.wav"?'),
        ("sounds.a.files = 'sfx/*.wav'", "sounds.a.files", 'no audio file matches "sfx/*.wav"'),
        ('sounds.a.files = "sfx\\new.wav"', "sounds.a.files", "backslash"),
        ("sounds.a.files = 'bank.toml'", "sounds.a.files", "bank.toml"),
        ("sounds.a.synth = 'clik'", "sounds.a.synth", 'did you mean "click"?'),
        ("sounds.a.layers = ['300.wav']", "sounds.a.layers[1]", "{ files = "),
        ("sounds = {a.layers = ['b'], b.sounds = ['a']}", "sounds.a", "sounds.b -> sounds.a"),
        ("buses = {a.parent = 'b', b.parent = 'a'}", "buses.a.parent", "cycle"),
        (CURVE.format("room_send", "[[0, 1]]"), "sounds.a.curves[1].target", "[buses.NAME]"),
        (CURVE.format("gain", "[[1, 0], [0, 1]]"), "sounds.a.curves[1].points", "above the last"),
        (CURVE.format("rate", "[[0, 0]]"), "sounds.a.curves[1].points", "from 0.0625 to 8"),
        (CURVE.format("gain", "[0, 1]"), "sounds.a.curves[1].points", "pairs"),
        ("ducks = [{source = 'ui', target = 'ui'}]", "ducks[1].target", "itself"),
        ("snapshots.s.buses.gaem.gain_db = 1", "snapshots.s.buses.gaem", 'mean "game"?'),
        ("parameters.warp = 1", "parameters.warp", "measured"),
        (
            A + "[sounds.b]\nswitch = 's'\ncases.ice = 'a'\n[parameters]\ns = 'icy'",
            "parameters.s",
            '"ice"',
        ),
        (A + "[sounds.b]\nlayers = " + str(["a"] * 65), "sounds.b", "limit of 64 layers"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_key(studio, text, key, cause):
    (mistake,) = check(studio.write(text))
    assert mistake.startswith(f"{studio.path}: {key}: ")
    assert cause in mistake


def test_a_bank_with_mistakes_lists_them_all_and_changes_nothing(studio, engine):
    with pytest.raises(ssaudio.BankError) as raised:
        studio.load(A + "[sounds.b]\nfiles = 'x.wav'\nlop = true\n[buses.new]\ncutoff = 0")
    assert len(raised.value.mistakes) == len(str(raised.value).splitlines()) == 3
    assert "a" not in engine.sounds
    assert "new" not in engine.buses


def test_a_missing_or_huge_bank_is_refused(studio, engine):
    with pytest.raises(FileNotFoundError):
        engine.load_bank(studio.path)
    with studio.path.open("wb") as file:
        file.truncate(2**32)
    with pytest.raises(ssaudio.LimitError, match="4 MiB"):
        engine.load_bank(studio.path)


@pytest.mark.parametrize("link", ["layers = ['s{n}', 's{n}']", "sounds = 's{n}'"])
def test_a_long_chain_of_sounds_is_refused_and_never_followed_out(studio, link):
    chain = "".join(f"[sounds.s{n - 1}]\n{link.format(n=n)}\n" for n in range(1, 2000))
    mistakes = check(studio.write(chain + "[sounds.s1999]\nfiles = '300.wav'"))
    assert mistakes
    assert all("over the limit" in mistake for mistake in mistakes)


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf[sounds.a]\r\nfiles = 'sfx/Caf\xc3\xa9 [1].wav'\r\n",
        "[sounds.a]\nfiles = 'SFX\\cafe\u0301 [1].WAV'".encode(),
        b"[sounds.a]\nfiles = './sfx/../sfx/*'",
        b"[sounds.a]\nfiles = '**/c*[?].wav'",
    ],
)
def test_a_file_is_found_however_it_is_spelled(studio, engine, data):
    studio.tone("sfx/Caf\xe9 [1].wav", 400)
    for litter in ("._Caf\xe9 [1].wav", "Caf\xe9 [1].wav.asd"):
        (studio.folder / "sfx" / litter).write_text("litter")
    studio.path.write_bytes(data)
    engine.load_bank(studio.path, preload=True)
    engine.play("a")
    assert studio.gain(400) == approx(1, rel=0.01)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (A.encode("utf-16"), "save it as UTF-8"),
        ("\n# caf\xe9".encode("cp1252"), "line 2"),
        (A.replace("'", "\u2019").encode(), "curly"),
        (A.replace(" ", "\xa0").encode(), "special space"),
        (b'sounds.a.files = "sfx\\laser.wav"', "backslash"),
        (b"a = " + b"[" * 5000, "nested"),
    ],
)
def test_text_that_cannot_be_read_is_refused_with_its_cause(studio, data, cause):
    studio.path.write_bytes(data)
    assert cause in check(studio.path)[0]


GOOD = {
    "parameters": {"p": 0.5},
    "sounds": {
        "a": {"files": ["300.wav"], "loop": True, "loop_end": 0.5, "pitch": [0, 1], "tempo": 90},
        "b": {"switch": "s", "cases": {"x": "a"}, "bus": "n", "max_instances": 1, "sync": "bar"},
        "c": {
            "layers": ["b", {"synth": "click", "delay": 0.1, "min_distance": 3, "cooldown": 1}],
            "curves": [{"parameter": "p", "target": "gain", "points": [[0, 1]], "fade": 1}],
        },
    },
    "buses": {"n": {"parent": "ui", "slider": "none", "lookahead": 0, "cutoff": 900}},
    "ducks": [{"source": "n", "target": "music", "amount_db": 3}],
    "snapshots": {"z": {"parameter": "p", "points": [[0, 1]], "buses": {"n": {"ratio": 2}}}},
}
ODD = [
    0,
    -1,
    1e30,
    10**30,
    0.02,
    True,
    "",
    "a",
    "c",
    "limiter",
    "*",
    "\0",
    [],
    {},
    [[]],
    [1, 2],
    [{}],
]


def places(value, above=()):
    for key in value if isinstance(value, dict) else range(len(value) * isinstance(value, list)):
        yield (*above, key)
        if isinstance(value[key], dict | list):
            yield from places(value[key], (*above, key))


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
    return "[" + ", ".join(map(toml, value)) + "]" if isinstance(value, list) else json.dumps(value)


@settings(
    derandomize=True, max_examples=400, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(st.sampled_from(list(places(GOOD))), st.sampled_from(ODD))
def test_any_value_anywhere_is_either_a_listed_mistake_or_plays(studio, place, odd):
    bank = holder = json.loads(json.dumps(GOOD))
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = odd
    studio.write("\n".join(f"{key} = {toml(value)}" for key, value in bank.items()))
    with ssaudio.Engine() as engine, contextlib.suppress(ssaudio.BankError):
        for name in engine.load_bank(studio.path).sounds:
            engine.play(name, position=(0, 0, 1))
        engine.render(256)


def test_the_command_lists_mistakes_and_fails(studio, capsys):
    assert main(["check", str(studio.write(A))]) == 0
    assert main(["check", str(studio.write(A + "lop = 1\nbus = 2"))]) == 1
    printed = capsys.readouterr()
    assert len(printed.out.splitlines()) == 3
    assert "2 mistakes" in printed.err


def test_the_command_auditions_one_pass_of_a_name(studio):
    studio.write(CURVE.format("rate", "[[0, 1], [1, 2]]") + "\nloop = true")
    out = studio.folder / "out.wav"
    assert main(["play", "a", "--bank", str(studio.path), "--set", "p=1", "--out", str(out)]) == 0
    samples = wavfile.read(out)[1] / 2**15
    assert pitch(samples) == approx(600, abs=1)
    assert 0.5 < len(samples) / RATE < 1.3


def test_the_command_writes_every_pass_of_a_count(studio):
    out, bank = studio.folder / "out.wav", studio.write(A + "times = 3")
    assert main(["play", "a", "--bank", str(bank), "--mix", "flat", "--out", str(out)]) == 0
    assert np.flatnonzero(wavfile.read(out)[1][:, 0])[-1] / RATE == approx(3, abs=0.01)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ab"], 'mean "a"?'),
        (["a", "--set", "q=1"], "NAME=VALUE"),
        (["a"], "would overwrite"),
        (["a", "--set", "warp=lots"], "lots"),
    ],
)
def test_an_audition_refuses_what_is_wrong(studio, capsys, arguments, cause):
    take = studio.folder / "300.wav"
    before, out = take.read_bytes(), take if "overwrite" in cause else studio.folder / "out.wav"
    assert main(["play", *arguments, "--bank", str(studio.write(A)), "--out", str(out)]) == 1
    assert cause in capsys.readouterr().err
    assert take.read_bytes() == before


@pytest.mark.parametrize(
    "text",
    [
        "[sounds.a]\nloop_start = 0.5\nlayers = [{ files = '300.wav', loop_end = 0.2 }]",
        A + "loop_start = 0.5\nloop_end = 0.500001",
        A + "loop_start = 0.99999",
    ],
)
def test_a_loop_that_could_not_be_played_is_a_mistake(studio, text):
    [mistake] = check(studio.write(text))
    assert "loop_start: " in mistake
    assert "leaves nothing to loop" in mistake
    with pytest.raises(ssaudio.BankError):
        studio.load(text)

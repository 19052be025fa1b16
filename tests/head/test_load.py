"""What `load_head` makes of SOFA files, good and bad."""

import copy
import pickle
import sys

import numpy as np
import pytest
from netCDF4 import Dataset

from ssaudio import DecodeError, Engine, Head, LimitError, load_head
from tests.engine.listening import db, unity_mix
from tests.head.files import WIDTH, declare, kemar, made_up, rings, towards, write
from tests.programs import run
from tools import make_head

ANGLES = rings()
RESPONSES = made_up(ANGLES)
AHEAD_LEFT_UP = towards(ANGLES)[:, [2, 0, 1]] * [-1, -1, 1]
HZ = np.fft.rfftfreq(960, 1 / 48_000)


@pytest.fixture
def load(tmp_path):
    return lambda *args, **changes: load_head(write(tmp_path / "ears.sofa", *args, **changes))


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return load_head(write(tmp_path_factory.mktemp("head") / "plain.sofa"))


def levels(head):
    return db(abs(np.fft.rfft(head.responses, 960)))


def assert_same(head, other, highest=20_000, within_db=0.01):
    nearest = (head.directions @ other.directions.T).argmax(axis=1)
    assert head.directions.shape == other.directions.shape
    assert abs(head.directions - other.directions[nearest]).max() < 1e-5
    assert abs(head.delays - other.delays[nearest]).max() < 1e-6
    assert abs(levels(head) - levels(other)[nearest])[..., highest > HZ].max() < within_db


def test_the_script_makes_the_table_that_the_core_has():
    made = make_head.table(load_head(kemar()))
    is_same = made == make_head.TABLE.read_text(encoding="utf-8")  # too long for pytest to compare
    assert is_same, "run tools/make_head.py"


def test_the_time_and_level_between_the_ears_are_the_files(plain):
    side = plain.directions[: len(ANGLES), 0]
    assert side == pytest.approx(towards(ANGLES)[:, 0], abs=1e-6)
    assert plain.delays[: len(side)] == pytest.approx(-WIDTH * side, abs=1e-6)
    left, right = levels(plain)[: len(side)].transpose(1, 2, 0)
    assert abs(right - left - db(4**side)).max() < 0.05


def test_responses_are_minimum_phase(plain):
    assert plain.responses.shape[1:] == (2, 88)
    assert max(abs(np.roots(taps)).max() for taps in plain.responses[::20, 0]) < 1


@pytest.mark.parametrize("elevations", [range(-75, 76, 15), [0], [0, 30, 60]], ids=str)
def test_triangles_cover_the_sphere_once_and_know_their_neighbours(load, elevations):
    head = load(rings(elevations))
    corners, opposite = head.triangles[:, :3], head.triangles[:, 3:]
    a, b, c = head.directions.astype(float)[corners.T]
    volumes = np.sum(a * np.cross(b, c), axis=1)
    solid_angles = 2 * np.arctan2(volumes, 1 + np.sum(a * b + b * c + c * a, axis=1))
    assert solid_angles.min() > 0
    assert solid_angles.sum() == pytest.approx(4 * np.pi)
    assert set(corners.flat) == set(range(len(head.directions)))
    for own, others in zip(corners, corners[opposite], strict=True):
        assert [set(own) - set(other) for other in others] == [{corner} for corner in own]


def test_a_horizontal_set_is_filled_in_from_directions_as_far_to_the_side(load):
    head = load(rings([0], step=5))
    assert (head.directions[:, 1].min(), head.directions[:, 1].max()) == (-1, 1)
    assert abs(head.delays + WIDTH * head.directions[:, 0]).max() < 60e-6


def test_a_very_fine_sweep_is_thinned_evenly(load):
    head = load(np.array([(tenths / 10, 0, 1) for tenths in range(3600)]))
    x, _, z = head.directions[abs(head.directions[:, 1]) < 1e-6].T
    assert np.diff(np.sort(np.degrees(np.arctan2(x, z)))).max() < 0.6


def test_crowded_directions_do_not_colour_the_rest(load, plain):
    crowd = [(left + 0.5, up + 0.5, 1.5) for left in range(30) for up in range(-15, 15)]
    crowded = load(np.concatenate([ANGLES, crowd]))
    assert abs(levels(crowded)[: len(ANGLES)] - levels(plain)[: len(ANGLES)]).max() < 0.05


def delayed_apart():
    samples = 48_000 * WIDTH / 2 * towards(ANGLES)[:, :1] * [1, -1]
    return {"Data_IR": made_up(ANGLES, width=0), "Data_Delay": 20 + samples}


def at_two_distances():
    near = ANGLES * [1, 1, 0.2]
    return {"angles": np.vstack([near, ANGLES]), "Data_IR": np.vstack([RESPONSES**3, RESPONSES])}


def with_the_head_turned():
    views = ANGLES * [-1, 0, 1]
    return {
        "SourcePosition": ANGLES * [0, 1, 1],
        "ListenerView": views,
        "ListenerUp": [[0, 90, 1]],
        "attributes": {"ListenerView": {"Type": "spherical"}},
    }


CARTESIAN = {"SourcePosition": {"Type": "Cartesian", "Units": "metre"}}
SAME_HEAD = {
    "cartesian": {"SourcePosition": 2 * AHEAD_LEFT_UP, "attributes": CARTESIAN},
    "radians": {
        "SourcePosition": np.radians(ANGLES),
        "attributes": {"SourcePosition": {"Type": "spherical", "Units": "radian, radian, metre"}},
    },
    "negative azimuths": {"SourcePosition": ANGLES - [360, 0, 0]},
    "the head off centre": {
        "SourcePosition": AHEAD_LEFT_UP + np.array([1, 2, 3]),
        "ListenerPosition": [[1, 2, 3]],
        "attributes": CARTESIAN,
    },
    "the head turned": with_the_head_turned(),
    "delays apart": delayed_apart(),
    "two distances": at_two_distances(),
    "one stray distance": {"angles": np.vstack([[7, 7, 9], ANGLES])},
    "scattered distances": {"SourcePosition": ANGLES + np.sin(ANGLES[:, :1]) * [0, 0, 0.1]},
    "repeats": {"angles": np.vstack([ANGLES, ANGLES, ANGLES + np.array([360.01, 0, 0])])},
    "the right ear first": {
        "Data_IR": RESPONSES[:, ::-1],
        "ReceiverPosition": [[[0], [-0.09], [0]], [[0], [0.09], [0]]],
    },
    "ears mislabelled": {"ReceiverPosition": [[[0], [-0.09], [0]], [[0], [0.09], [0]]]},
    "only what is needed": dict.fromkeys(
        ["Data_Delay", "ListenerPosition", "ListenerView", "ListenerUp", "ReceiverPosition"]
    ),
    "a rate for each": {"Data_SamplingRate": [48_000] * len(ANGLES)},
    "loud": {"Data_IR": RESPONSES * 32_768},
    "quiet": {"Data_IR": RESPONSES * 1e-20},
    "late": {"Data_IR": np.pad(RESPONSES, [(0, 0), (0, 0), (2000, 0)])},
}


@pytest.mark.parametrize("form", SAME_HEAD)
def test_each_form_of_file_gives_the_same_head(load, plain, form):
    assert_same(load(**SAME_HEAD[form]), plain)


@pytest.mark.parametrize("rate", [16_000, 44_100, 96_000, 192_000])
def test_a_files_rate_changes_nothing_within_its_band(load, plain, rate):
    assert_same(load(rate=rate), plain, min(18_000, 0.35 * rate), within_db=0.1)


@pytest.mark.parametrize("name", ["EARS.SOFA", "ears.v2.nc", "öra 耳"])
def test_a_file_can_have_any_name(tmp_path, plain, name):
    path = write(tmp_path / "ears.sofa").rename(tmp_path / name)
    assert_same(load_head(str(path)), plain)


def spoiled(value):
    responses = np.ma.array(RESPONSES, copy=True)
    responses[3, 1] = value
    return responses


BAD = {
    "no Data.IR": {"Data_IR": None},
    "no SourcePosition": {"SourcePosition": None},
    "no Data.SamplingRate": {"Data_SamplingRate": None},
    r"2 ears, taps\), not \(264, 1, 288": {"Data_IR": RESPONSES[:, :1]},
    r"SourcePosition must be shaped \(264, 3\)": {"SourcePosition": ANGLES[:5]},
    "Data.IR has numbers that are missing": {"Data_IR": spoiled(np.ma.masked)},
    "Data.IR has numbers .* not finite": {"Data_IR": spoiled(np.nan)},
    "1 of its responses are silent": {"Data_IR": spoiled(0)},
    "more than one sample rate": {"Data_SamplingRate": 48_000 + np.arange(len(ANGLES))},
    "centre of the head": {"SourcePosition": ANGLES * [1, 1, 0]},
    "cartesian or spherical, not 'polar'": {"attributes": {"SourcePosition": {"Type": "polar"}}},
    "which way the head faces": {"ListenerUp": [[1, 0, 0]]},
    "to the left and to the right": {"angles": ANGLES[ANGLES[:, 0] <= 180]},
    "Data.Delay puts its ears over 2 ms apart": {"Data_Delay": [[0, 200]]},
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_named_with_the_cause(load, cause):
    with pytest.raises(DecodeError, match=rf"ears\.sofa: .*{cause}"):
        load(**BAD[cause])


@pytest.mark.parametrize("kept", [0, 4, 1000, -1000])
def test_a_file_that_is_cut_short_is_refused(tmp_path, kept):
    (tmp_path / "cut.sofa").write_bytes(write(tmp_path / "whole.sofa").read_bytes()[:kept])
    with pytest.raises(DecodeError, match=r"cut\.sofa: it is not a SOFA file, or is damaged"):
        load_head(tmp_path / "cut.sofa")


def test_a_missing_file_is_not_found(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"gone\.sofa"):
        load_head(tmp_path / "gone.sofa")


@pytest.mark.parametrize(
    ("shape", "limit"),
    [((10**9, 2, 256), "measurements"), ((9, 2, 10**9), "taps"), ((10**5, 2, 10**4), "samples")],
)
def test_a_huge_file_is_refused_unread(tmp_path, shape, limit):
    with Dataset(tmp_path / "huge.sofa", "w") as file:
        declare(file, "Data.IR", shape)
    with pytest.raises(LimitError, match=rf"huge\.sofa: .*at most \d+ {limit}"):
        load_head(tmp_path / "huge.sofa")


def test_too_many_directions_and_an_absurd_rate_are_refused(load):
    dense = rings(range(-50, 50), step=1)
    with pytest.raises(LimitError, match=r"directions \(got 36000"):
        load(SourcePosition=dense, Data_IR=np.ones((len(dense), 2, 1)))
    with pytest.raises(LimitError, match=r"sample rate .*\(got 48\)"):
        load(Data_SamplingRate=[48])


def test_only_load_head_needs_the_extra():
    program = """if True:
        import sys
        sys.modules["sofar"] = sys.modules["scipy"] = None
        import ssaudio
        ssaudio.Engine().headphones = True
        try:
            ssaudio.load_head("ears.sofa")
        except ImportError as error:
            print(error)"""
    assert "pip install 'ssaudio[sofa]'" in run(sys.executable, "-c", program)


def test_a_mix_with_a_head_can_be_copied_and_pickled(plain):
    mix = unity_mix(head=plain)
    assert copy.deepcopy(mix) == mix
    assert_same(pickle.loads(pickle.dumps(mix)).head, plain)


def test_a_mix_takes_only_a_sound_head(plain):
    with pytest.raises(TypeError, match="load_head"):
        Engine(mix=unity_mix(head="ears.sofa"))
    with pytest.raises(ValueError, match="delays must be shaped"):
        Head(plain.directions, plain.responses, plain.delays[1:], plain.triangles, 48_000)
    torn = Head(plain.directions, plain.responses, plain.delays, plain.triangles + 9, 48_000)
    with pytest.raises(ValueError, match="head"):
        Engine(mix=unity_mix(head=torn))

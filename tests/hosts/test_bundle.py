"""`ssaudio world --bundle`: a folder for a player who has no Python, or the wrong one."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import ssaudio
from benchmarks.bundle import measure
from ssaudio.cli import main
from tests.hosts import shipped_game
from tests.hosts.building import BINDINGS, STRICT, make_bundle
from tests.programs import require, run
from tests.shipping.pythons import PYTHONS, conda_python, install

PACKAGE = Path(ssaudio.__file__).parent
SCIPYS = r"head\.(sofa|responses|sphere)"  # for SOFA files, which no host can load


def files(folder):
    return {str(path.relative_to(folder)): path for path in folder.rglob("*") if not path.is_dir()}


def ship(bundle, folder):
    """A copy, with a game in it."""
    shutil.copytree(bundle, folder)
    libraries = [f"-L{folder}", "-lssaudio_world", "-lssaudio", "-Wl,-rpath,$ORIGIN"]
    run(
        "cc", *STRICT, f"-I{folder}/include", shipped_game.SOURCE, *libraries, "-o", folder / "game"
    )
    shipped_game.write_sounds(folder)
    return folder


@pytest.fixture
def host(bundle, tmp_path):
    """Runs LuaJIT, which opens the library by a relative path, and then leaves that folder."""
    (tmp_path / "elsewhere").mkdir()
    prelude = f"""
        local ffi = require("ffi")
        ffi.cdef[[int ssa_world_create(int, void *, void *, void **); char *ssa_world_message();
                  int ssa_world_load(void *, const char *, const char *); int chdir(const char *);
                  int raise(int); void *signal(int, void *);]]
        local ssa, world = ffi.load("./libssaudio_world.so"), ffi.new("void *[1]")
        ffi.C.chdir("{tmp_path}/elsewhere")
        local function start()
            assert(ssa.ssa_world_create(2, nil, nil, world) == 0 and
                   ssa.ssa_world_load(world[0], "a", "../sirène.ogg") == 0,
                   ffi.string(ssa.ssa_world_message()))
        end
    """
    shipped_game.write_sounds(tmp_path)

    def run(script, folder=bundle, **variables):
        command = [require("luajit"), "-e", prelude + script]
        return subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)

    return run


@pytest.mark.proof
def test_it_plays_wherever_it_is_put_whatever_python_the_player_has(bundle, tmp_path):
    folder = ship(bundle, tmp_path / shipped_game.AWKWARD)
    (folder / "numpy.py").write_text("raise SystemExit('the current folder')")
    before, variables = set(files(folder)), shipped_game.another_python(tmp_path)
    run("./game", cwd=folder, env=variables | {"HOME": str(tmp_path), "LC_ALL": "C"})
    shipped_game.assert_played(folder, tmp_path)
    assert set(files(folder)) - before == {"heard.raw"}


@pytest.mark.proof
def test_it_loads_nothing_from_outside_but_what_every_linux_has(bundle, host):
    show = 'io.write(io.open("/proc/self/maps"):read("*a"), "\\f")'
    before, after, _ = host(f"{show} start() {show}").stdout.split("\f")
    loaded = {*re.findall(r"(?m) (/.*)$", after)} - {*re.findall(r"(?m) (/.*)$", before)}
    assert any("libsndfile" in path for path in loaded)
    outside = {Path(path).name.split(".")[0] for path in loaded if str(bundle) not in path}
    assert outside <= {"libstdc++", "libgcc_s", "libmvec", "libpthread", "libdl", "librt"}
    assert len({path for path in after.split() if path.endswith("libssaudio.so")}) == 1


@pytest.mark.proof
def test_it_leaves_the_hosts_threads_signals_locale_and_variables_alone(host):
    state = r"""
        for line in io.lines("/proc/self/status") do
            if line:match("^Threads") or line:match("^Sig[CIB]") then print(line) end
        end
        print(os.setlocale(), os.getenv("OPENBLAS_NUM_THREADS"), os.getenv("LC_CTYPE"), "\f")
    """
    for variables in {"LANG": "C.UTF-8"}, {"OPENBLAS_NUM_THREADS": "8"}:
        done = host(f"ffi.C.signal(2, nil) {state} start() {state}", **variables)
        before, after, _ = done.stdout.split("\f\n")
        assert "Threads:\t1" in before
        assert after == before


@pytest.mark.proof
def test_it_plays_through_the_players_own_sound_server(host, pulse):
    script = """
        ffi.cdef "int ssa_world_play(void *, const char *, int, void *, void *); int usleep(int);"
        ffi.cdef "int ssa_world_tick(void *); void ssa_world_destroy(void *);"
        assert(ssa.ssa_world_create(0, nil, nil, world) == 0)
        assert(ssa.ssa_world_play(world[0], "../sirène.ogg", 0, nil, nil) == 0)
        ssa.ssa_world_tick(world[0]) ffi.C.usleep(500000) ssa.ssa_world_destroy(world[0])
    """
    with pulse.record() as recording:
        assert host(script, **os.environ).stderr == ""
        assert abs(recording.samples).max() > 0.01


@pytest.mark.proof
def test_the_inspector_serves_its_page_and_one_that_hangs_up_does_not_end_the_host(bundle):
    script = """
        local world = require("ssaudio_world").new(".", { offline = true })
        print(world:inspect()) io.flush() io.read()
    """
    command, pipe = [require("luajit"), "-e", script], subprocess.PIPE
    options = {"cwd": bundle, "env": {"LUA_PATH": "lua/?.lua"}, "text": True}
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, **options) as game:
        url = urlsplit(game.stdout.readline().split()[-1])
        assert url.hostname == "127.0.0.1"
        with socket.create_connection((url.hostname, url.port)) as page:  # with no blank line,
            page.sendall(f"GET {url.path} HTTP/1.0\r\nHost: {url.netloc}\r\n".encode())
        for _ in range(5):  # so its answer is written after it has gone, while these are served
            with closing(HTTPConnection(url.netloc, timeout=30)) as page:
                page.request("GET", url.path)
                assert b"importmap" in page.getresponse().read()
    assert game.returncode == 0


@pytest.mark.proof
def test_ctrl_c_still_ends_the_host(host):
    assert host("ffi.C.signal(2, nil) start() ffi.C.raise(2)").returncode == -signal.SIGINT


@pytest.mark.proof
@pytest.mark.parametrize(
    ("lost", "said"),
    [
        ("ssaudio_world.paths", "ssaudio_world.paths cannot run ssaudio: the file is missing"),
        ("libpython*.so*", r"libpython3.*No such file"),
        ("encodings", "cannot run ssaudio: .*(encodings|codec)"),
        ("numpy", "No module named 'numpy'"),
    ],
)
def test_a_lost_file_is_an_error_that_the_host_survives(bundle, host, tmp_path, lost, said):
    shutil.copytree(bundle, tmp_path / "damaged", ignore=shutil.ignore_patterns(lost))
    done = host("print(pcall(start))", tmp_path / "damaged")
    assert done.returncode == 0
    assert re.search(said, done.stdout)


@pytest.mark.proof
def test_it_has_the_bindings_and_all_of_the_package_that_a_game_can_reach(bundle):
    held = files(bundle)
    bindings = [*BINDINGS.glob("lua/ssaudio*.lua"), *BINDINGS.glob("csharp/Ssaudio*.cs")]
    wanted = {str(path.relative_to(BINDINGS)) for path in bindings}
    wanted |= {"libssaudio.so", "include/ssaudio.h", "include/ssaudio_world.h"}
    tools = r"__main__|cli\.|py\.typed|native/.+/|bank/audition|.*__pycache__"
    tools += r"|hosts/(build|bundle|delivery|licences|freezing)"
    own = [name for name in files(PACKAGE) if not re.match(tools, name)]
    wanted |= {f"ssaudio_python/ssaudio/{name}{'c' * name.endswith('.py')}" for name in own}
    assert wanted - held.keys() == set()
    assert not [name for name, path in held.items() if path.is_symlink()]  # zip files lose them


@pytest.mark.proof
def test_every_module_of_the_package_in_it_can_be_imported(bundle, host):
    held = files(bundle / "ssaudio_python")
    names = [name[:-4].replace("/", ".") for name in held if re.match(r"ssaudio/.*\.pyc", name)]
    names = [name.removesuffix(".__init__") for name in names if not re.search(SCIPYS, name)]
    names += ["numpy.fft", "numpy.linalg", "numpy.ma", "numpy.random"]  # which load when first used
    script = f"import {', '.join(names)}; print({len(names)}, flush=True)"
    done = host(f"""
        ffi.cdef "int PyGILState_Ensure(); int PyRun_SimpleString(const char *);"
        start() ffi.C.PyGILState_Ensure() ffi.C.PyRun_SimpleString([[{script}]])
    """)
    assert done.stderr == ""
    assert int(done.stdout) > 100


@pytest.mark.proof
def test_it_has_the_licence_of_every_work_in_it(bundle):
    texts = {path.stem.split("-")[0]: path.read_text() for path in bundle.glob("licenses/*")}
    marks = {"Python": "PYTHON SOFTWARE FOUNDATION", "ssaudio": "KEMAR", "numpy": "OpenBLAS"}
    marks |= {"soundfile": "LESSER GENERAL PUBLIC", "miniaudio": "MIT", "esper": "MIT"}
    marks |= dict.fromkeys(("cffi", "platformdirs"), "MIT")
    loose = {path.name for path in bundle.glob("ssaudio_python/lib*.so*")}
    marks |= {name: "Copyright" for name in loose if not name.startswith("libpython")}
    assert [work for work, mark in marks.items() if mark not in texts[work]] == []


@pytest.mark.proof
def test_it_is_small_and_its_benchmark_measures_it(bundle):
    cost = measure(bundle, runs=1)
    assert 30 < cost.megabytes < 100
    assert 10 < cost.resident_megabytes < 60
    assert cost.seconds > 0.001


@pytest.mark.proof
def test_bundling_again_among_the_users_files_gives_the_same_bundle(bundle, tmp_path):
    folder = ship(bundle, tmp_path / "game")
    for name in "lua/mine.lua", "licenses/mine.txt", "ssaudio_python/mine", "random.py":
        (folder / name).write_text("raise SystemExit('mine')")
    (folder / "include/ssaudio.h").unlink()
    before = {name: path.read_bytes() for name, path in files(folder).items()}
    after = {name: path.read_bytes() for name, path in files(make_bundle(folder)).items()}
    assert after.pop("include/ssaudio.h") == (bundle / "include/ssaudio.h").read_bytes()
    assert after.keys() == before.keys()
    assert [name for name in before.keys() - files(bundle) if after[name] != before[name]] == []
    run("./game", cwd=folder, env={"HOME": str(tmp_path)})
    shipped_game.assert_played(folder, tmp_path)


def test_without_pyinstaller_the_command_says_what_to_install(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "PyInstaller", None)
    assert main(["world", "--bundle", str(tmp_path / "new")]) == 1
    assert "ssaudio[bundle]" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.fixture(scope="module")
def bare_debian(tmp_path_factory):
    root = tmp_path_factory.mktemp("debian")
    run(require("debootstrap"), "--variant=minbase", "bookworm", root, timeout=1800)
    assert not list(root.glob("usr/**/*python3*.so*")) + list(root.glob("usr/bin/python*"))
    return root


@pytest.mark.long
@pytest.mark.parametrize("version", ["this", "Debian's", *PYTHONS[1:-1]])
def test_it_plays_on_a_debian_with_no_python(version, bare_debian, request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    python = sys.executable
    if version != "this":
        base = "/usr" if version == "Debian's" else conda_python("python", version, "libpython")
        wheel = request.getfixturevalue("wheel")
        python = install(f"{wheel}[bundle]", python=require(f"{base}/bin/python3")) / "python"
    home = Path("/home", tmp_path.name)
    outside = bare_debian / home.relative_to("/")
    folder = ship(make_bundle(tmp_path / "bundle", python), outside / shipped_game.AWKWARD)
    print(sum(path.stat().st_size for path in files(folder).values()) / 1e6, "MB")
    assert sum(path.stat().st_size for path in files(folder).values()) < 100e6
    # The loader asks /proc where a program is, for $ORIGIN.
    own_proc = [require("unshare"), "--pid", "--fork", "--mount-proc", f"--root={bare_debian}"]
    player = ["--setuid=1000", "--setgid=1000", f"--wd={home / shipped_game.AWKWARD}"]
    run("chown", "-R", "1000:1000", outside)
    bare_debian.chmod(0o755)
    run(*own_proc, *player, "./game", env={"HOME": str(home)})
    shipped_game.assert_played(folder, outside)

import re
import shutil

import pytest

from ssaudio.wav import write_wav
from tests.hosts.building import BINDINGS, ROOT, run_c, run_csharp
from tests.programs import require, run


@pytest.mark.parametrize("manual", ["docs", "tests/released/v1/manual"])
def test_the_manuals_programs_build_and_are_heard(world_library, tmp_path, manual):
    page = (ROOT / manual / "c-api.md").read_text(encoding="utf-8")
    core, world, *_ = re.findall(r"(?ms)^```c\n(.*?)^```", page)
    game = tmp_path / "game.c"
    game.write_text(core)
    assert float(run_c(game, tmp_path).removeprefix("level")) > 0.05
    game.write_text(world)
    write_wav(tmp_path / "rush.wav", [0.5, -0.5], 48000)
    assert run_c(game, tmp_path, world_library).startswith("heard through grab")


def last_block(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)[-1]


def test_the_manuals_events_come(world_library, tmp_path):
    shutil.copy(BINDINGS / "love" / "sounds.toml", tmp_path)
    (tmp_path / "game.c").write_text(last_block("c-api.md", "c"))
    printed = run_c(tmp_path / "game.c", tmp_path, world_library)
    assert printed.splitlines() == ["beat 0", "No air out here.", "beat 1"]


def test_the_manuals_csharp_runs(world_library, tmp_path):
    code = last_block("c-api.md", "csharp").replace("_DEVICE", "_OFFLINE")
    (tmp_path / "Game.cs").write_text(
        "using System; using static SsaudioWorld; class Game { static void Main() {"
        + code
        + "Check(ssa_world_explain(world, pipe, out IntPtr why)); Console.Write(Text(why)); } }"
    )
    write_wav(tmp_path / "rush.wav", [0.5, -0.5], 48000)
    sources = [tmp_path / "Game.cs", *BINDINGS.glob("csharp/Ssaudio*.cs")]
    assert run_csharp(sources, tmp_path, world_library.parent).startswith("heard")


@pytest.mark.proof
def test_the_manuals_lua_runs_on_a_bundle(bundle, pulse, tmp_path):
    (tmp_path / "ssaudio").symlink_to(bundle)
    (tmp_path / "game.lua").write_text(last_block("lua.md", "lua"), encoding="utf-8")
    for name in "theme.wav", "splash.wav":
        write_wav(tmp_path / name, [0.5, -0.5] * 4800, 48000)
    env = pulse.environment | {"HOME": str(tmp_path)}
    printed = run(require("luajit"), "game.lua", cwd=tmp_path, env=env)
    assert printed.split() == ["warp_enter", "warp_exit"]

import re

import pytest

from ssaudio.wav import write_wav
from tests.hosts.building import ROOT, run_c


@pytest.mark.parametrize("manual", ["docs", "tests/released/v1/manual"])
def test_the_manuals_programs_build_and_are_heard(world_library, tmp_path, manual):
    page = (ROOT / manual / "c-api.md").read_text(encoding="utf-8")
    core, world = re.findall(r"(?ms)^```c\n(.*?)^```", page)
    game = tmp_path / "game.c"
    game.write_text(core)
    assert float(run_c(game, tmp_path).removeprefix("level")) > 0.05
    game.write_text(world)
    write_wav(tmp_path / "rush.wav", [0.5, -0.5], 48000)
    assert run_c(game, tmp_path, world_library).startswith("heard through grab")

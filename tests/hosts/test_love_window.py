"""Spacewalk as a player runs it. It needs Debian's xvfb, xdotool and libgl1-mesa-dri."""

import json
import os
import shutil
import subprocess

import pytest

from tests.hosts.test_love import GAME, speed_of, theme
from tests.programs import require, run
from tests.pulse import wait_until


@pytest.mark.long
def test_it_plays_in_a_window_with_real_keys_and_a_sound_server(bundle, pulse, tmp_path):
    shutil.copytree(GAME, game := tmp_path / "game", ignore=shutil.ignore_patterns("ssaudio"))
    (game / "ssaudio").symlink_to(bundle)
    (settings := tmp_path / "spacewalk/audio.json").parent.mkdir()
    settings.write_text('{"ss_sfx_volume": 0}')  # the reactor's chord is the music's at speed 0.75
    command = [require("Xvfb"), "-displayfd", "1", "-screen", "0", "1120x640x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
        env |= {"HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
        with (
            pulse.record() as recording,
            subprocess.Popen([require("love"), game], env=env) as love,
        ):
            try:
                wait_until(lambda: recording.samples.any())
                run(require("xdotool"), "mousemove", 500, 300, env=env)
                assert speed_of(recording.listen(1.5).mean(axis=1), theme())[0] == 1
                run("xdotool", "key", "m", env=env)
                wait_until(lambda: not recording.listen(0.2).any())
                run("xdotool", "key", "Escape", env=env)
                assert love.wait(20) == 0
            finally:
                love.kill()
                screen.terminate()
    assert json.loads(settings.read_text()) == {"ss_sfx_volume": 0, "ss_sound_muted": True}

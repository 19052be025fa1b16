"""The files of shipped_game.c, and what it must sound like."""

import json
from pathlib import Path

import numpy as np
import pytest

from tests.files.making import RATE, encode

SOURCE = Path(__file__).with_suffix(".c")
AWKWARD = "Jeux vidéo 音/l'été"
LEVEL = 0.25


def write_sounds(folder):
    for name, hz in ("hüm.flac", 300), ("sirène.ogg", 660):
        tone = LEVEL * np.sin(2 * np.pi * hz * np.arange(RATE * 6 // 10) / RATE)
        encode(folder / name, samples=np.stack([tone, tone], axis=1).astype(np.float32))
    bank = "[sounds.alarm]\nfiles = ['hüm.flac']\nrate = 1.5\ngain = 0.5"
    (folder / "bank.toml").write_text(bank, encoding="utf-8")


def assert_is_tone(samples, hz, level):
    """Fits a sine to a quarter of a second. What is left over is Vorbis's noise, at most."""
    heard = samples[2400:14400, 0]
    angle = 2 * np.pi * hz * np.arange(len(heard)) / 48000
    basis = np.stack([np.sin(angle), np.cos(angle)], axis=1)
    fit = np.linalg.lstsq(basis, heard, rcond=None)[0]
    assert np.hypot(*fit) == pytest.approx(level, rel=0.03)
    assert np.std(heard - basis @ fit) < level / 50


def assert_played(folder, home):
    bank, ogg = np.fromfile(folder / "heard.raw", np.float32).reshape(2, 48000, 2)
    assert_is_tone(bank, 450, LEVEL / 2)
    assert_is_tone(ogg, 660, LEVEL)
    [stored] = home.glob("**/game/*.json")
    assert json.loads(stored.read_bytes()) == {"ss_music_volume": 0.25}


def another_python(folder):
    """Variables that lead to a Python in which nothing can be imported."""
    modules = folder / ".local/lib/python3.11/site-packages"
    modules.mkdir(parents=True)
    for name in "encodings", "numpy", "sitecustomize", "usercustomize", "zlib":
        (modules / f"{name}.py").write_text("raise SystemExit('the wrong Python')")
    (folder / "pyvenv.cfg").write_text(f"home = {folder}")
    names = "PYTHONHOME", "PYTHONPATH", "PYTHONPLATLIBDIR", "PYTHONPYCACHEPREFIX", "VIRTUAL_ENV"
    variables = dict.fromkeys(names, str(modules)) | {"PYTHONUSERBASE": str(folder / ".local")}
    variables |= dict.fromkeys(("PYTHONEXECUTABLE", "__PYVENV_LAUNCHER__"), f"{folder}/bin/python")
    return variables | {"PYTHONIOENCODING": "none", "PYTHONUTF8": "0", "PYTHONMALLOC": "none"}

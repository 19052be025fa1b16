"""Records what pygame.mixer plays through SDL's disk driver, one block for each step of a script.

The steps run between blocks on SDL's own thread, and its clock counts those blocks, so that no
timing depends on the machine. `record` runs this file as a program.
"""

import ctypes
import os
import pickle
import re
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np

from tests.programs import require

RATE, BLOCK = 48000, 512
_WHOLE_MIX = -2  # MIX_CHANNEL_POST


def record(scripts, folder):
    """Gives the samples and the `results` of each script: Python that yields for each block."""
    require("cc")
    clock = Path(__file__).with_name("ticks.c")
    subprocess.run(["cc", "-shared", "-fPIC", clock, "-o", folder / "ticks.so"], check=True)
    (folder / "scripts").write_bytes(pickle.dumps(scripts))
    environment = os.environ | {
        **{"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": "heard", "SDL_DISKAUDIODELAY": "1"},
        **{"SDL_VIDEODRIVER": "dummy", "PYTHONPATH": str(Path(__file__).parents[2])},
    }
    command = [sys.executable, "-m", __name__]
    subprocess.run(command, cwd=folder, env=environment, check=True, timeout=60)
    return pickle.loads((folder / "recordings").read_bytes())


def steps_of(script, names):
    """The script defines the generator `steps`, with a list `results` to hand."""
    exec(script, names := names | {"results": []})
    return names["steps"](), names["results"]


def _play(script, ticks):
    import pygame

    pygame.display.init()
    pygame.mixer.init(RATE, 32, 2, BLOCK, allowedchanges=0)
    steps, results = steps_of(script, {"mixer": pygame.mixer, "event": pygame.event})
    blocks, over, errors = [], threading.Event(), []

    @ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)
    def after_block(_channel, samples, size, _data):
        if over.is_set():
            return
        ticks.value = len(blocks) * BLOCK * 1000 // RATE
        blocks.append(ctypes.string_at(samples, size))
        try:
            next(steps)
        except Exception as error:
            errors.append(error)
            over.set()

    library = re.search(r"/\S*libSDL2_mixer\S*", Path("/proc/self/maps").read_text())[0]
    ctypes.CDLL(library).Mix_RegisterEffect(_WHOLE_MIX, after_block, None, None)
    over.wait()
    pygame.mixer.music.set_volume(1)
    pygame.quit()
    if not isinstance(errors[0], StopIteration):
        raise errors[0]
    return np.frombuffer(b"".join(blocks[1:]), np.float32).reshape(-1, 2), results


if __name__ == "__main__":
    clock = ctypes.c_uint.in_dll(ctypes.CDLL("./ticks.so", ctypes.RTLD_GLOBAL), "ticks")
    scripts = pickle.loads(Path("scripts").read_bytes())
    Path("recordings").write_bytes(pickle.dumps([_play(script, clock) for script in scripts]))

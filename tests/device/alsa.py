"""An ALSA card made of the `file` and `null` plug-ins. It plays as fast as it is fed."""

import ctypes.util

import numpy as np

from tests.programs import lack
from tests.pulse import wait_until

SECONDS = 0.5


class Alsa:
    def __init__(self, folder):
        if not ctypes.util.find_library("asound"):
            lack("libasound")
        self.config, self._heard = folder / "asound.conf", folder / "heard.raw"

    def install(self, rate, speakers="FL,FR", sample_format="FLOAT_LE"):
        """Makes the default card: as on a real machine, `plug` over a fixed format."""
        self._type = {"FLOAT_LE": "<f4", "S16_LE": "<i2"}[sample_format]
        self._channels = len(speakers.split(","))
        self._bytes = round(SECONDS * rate) * self._channels * np.dtype(self._type).itemsize
        self.config.write_text(f"""
            pcm.default {{
                type plug
                slave {{ rate {rate}; channels {self._channels}; format {sample_format} }}
                slave.pcm {{
                    type file; format raw
                    file "|head -c {self._bytes} > {self._heard}; cat > /dev/null"
                    slave.pcm {{ type null; chmap ["{speakers}"] }}
                }}
            }}
        """)

    def hear(self, engine):
        """Starts an engine, and gives the first SECONDS that reach the card."""
        self._heard.unlink(missing_ok=True)
        engine.start()
        wait_until(lambda: self._heard.exists() and self._heard.stat().st_size == self._bytes)
        engine.suspend()
        return np.fromfile(self._heard, self._type).reshape(-1, self._channels).astype(float)

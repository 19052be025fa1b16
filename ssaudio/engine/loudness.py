"""A loudness meter on an engine's output."""

import weakref
from functools import partial

from ssaudio.engine.control import Control
from ssaudio.native import Struct, ffi, lib


class Loudness:
    """Measures the output by ITU-R BS.1770, from its start until it is closed or dropped.

    The readings are renewed every 0.1 s. Silence is -inf.
    """

    def __init__(self, control: Control) -> None:
        self._control = control
        self._reading = ffi.new("ssa_loudness *", [float("-inf")] * 5)
        number = ffi.new("uint32_t *")
        with control.lock:
            control.commit()  # stops those that have been dropped
            control.change("one more", lib.ssa_start_loudness, number)
        self._number: int = number[0]
        stop = partial(_stop, weakref.ref(control), self._number)
        self._stop = weakref.finalize(self, control.before_commit.append, stop)

    @property
    def momentary(self) -> float:
        """The LUFS of the last 0.4 s."""
        return float(self.read().momentary)

    @property
    def short_term(self) -> float:
        """The LUFS of the last 3 s."""
        return float(self.read().short_term)

    @property
    def integrated(self) -> float:
        """The LUFS since it started, leaving out what is silent or much quieter than the rest."""
        return float(self.read().integrated)

    @property
    def true_peak_db(self) -> float:
        """The highest peak since it started, between the samples too."""
        return float(self.read().true_peak_db)

    def read(self) -> Struct:
        """Returns the core's `ssa_loudness`. Once closed, that is the last reading."""
        with self._control.lock:
            if self._stop.alive:
                lib.ssa_get_loudness(self._control.engine, self._number, self._reading)
            return self._reading

    def close(self) -> None:
        """Stops measuring, and keeps the readings."""
        with self._control.batch():
            self.read()
            self._stop()

    def __repr__(self) -> str:
        return f"<Loudness {self.integrated:.1f} LUFS, true peak {self.true_peak_db:.1f} dB>"


def _stop(control: "weakref.ref[Control]", number: int) -> None:
    if alive := control():
        lib.ssa_stop_loudness(alive.engine, number)

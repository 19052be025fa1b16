"""The audio side of an engine: where frames come from, for a device or offline."""

import time
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ssaudio.device.conversion import Conversion
from ssaudio.native import Struct, check, ffi, lib, without_gil

_render = without_gil("timed_engine_render")


class Renderer:
    """Owns the C engine, which is freed once nothing refers to `engine`."""

    def __init__(self, config: Struct, description: str) -> None:
        created = ffi.new("ssa_engine **")
        check(without_gil("ssa_engine_create")(config, created), description)
        self.engine: Struct = ffi.gc(created[0], lib.ssa_engine_destroy)
        self.sample_rate: int = config.sample_rate
        self.channels: int = config.channels
        timed = lib.timed_engine_create(self.engine, self.sample_rate)
        check(lib.SSA_OK if timed else lib.SSA_ERROR_MEMORY, description)
        self.timed: Struct = ffi.gc(timed, lib.timed_engine_destroy)
        lib.ssa_get_stats(self.engine, stats := ffi.new("ssa_stats *"))
        self.mix_delay: float = stats.latency_frames / self.sample_rate

    def render(self, out: NDArray[np.float32]) -> None:
        _render(self.timed, ffi.from_buffer("float[]", out), len(out))

    def clock(self) -> float:
        """Returns the seconds rendered, moving evenly through each block that a device takes."""
        return float(lib.timed_engine_clock(self.timed))

    def seconds_mixed(self) -> float | None:
        """Returns the time on the clock for which voices' statuses hold, or None in mid-render."""
        seconds: float = lib.timed_engine_mixed(self.timed)
        return seconds if seconds >= 0 else None

    def load(self) -> float:
        return float(lib.timed_engine_load(self.timed))


class Port:
    """Joins one device at a time to a renderer. It must outlive the device."""

    def __init__(self, renderer: Renderer) -> None:
        self.renderer = renderer
        self.delay = 0.0  # the seconds from rendering to the device's playing
        self._conversion: Conversion | None = None
        port = lib.port_create(renderer.timed)
        check(lib.SSA_OK if port else lib.SSA_ERROR_MEMORY, "a device")
        self._port = ffi.gc(port, lib.port_destroy)

    def callback(self, user_data_offset: int) -> tuple[int, int]:
        """Returns the addresses of a miniaudio data callback, and of its user data."""
        lib.device_set_user_data_offset(user_data_offset)
        function = ffi.addressof(lib, "device_callback")
        return int(ffi.cast("uintptr_t", function)), int(ffi.cast("uintptr_t", self._port))

    def prepare(self, sample_rate: int, speakers: Sequence[int], queued: float) -> None:
        """Takes on the format of a device that has yet to start, and queues so many seconds."""
        renderer = self.renderer
        conversion = Conversion(renderer.sample_rate, renderer.channels, sample_rate, speakers)
        self._conversion, self.delay = conversion, queued + conversion.delay
        lib.port_prepare(self._port, conversion.converter, self.delay)

    def progress(self) -> float:
        """Returns a count of seconds that grows only while the device plays."""
        return float(lib.port_progress(self._port))

    def mute(self, muted: bool) -> None:
        lib.port_mute(self._port, muted)

    def close(self) -> None:
        """Leaves the renderer alone from now on, whatever the device does."""
        while not lib.port_close(self._port):
            time.sleep(0.001)

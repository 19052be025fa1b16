"""The audio side of an engine: where frames come from, for a device or offline."""

import numpy as np
from numpy.typing import NDArray

from ssaudio.native import Struct, check, ffi, lib


class Renderer:
    """Owns the C engine, which is freed once nothing refers to `engine`."""

    def __init__(self, config: Struct, description: str) -> None:
        created = ffi.new("ssa_engine **")
        check(lib.ssa_engine_create(config, created), description)
        self.engine: Struct = ffi.gc(created[0], lib.ssa_engine_destroy)
        self.sample_rate: int = config.sample_rate
        self.channels: int = config.channels
        timed = lib.timed_engine_create(self.engine, self.sample_rate)
        check(lib.SSA_OK if timed else lib.SSA_ERROR_MEMORY, description)
        self._timed = ffi.gc(timed, lib.timed_engine_destroy)

    def render(self, out: NDArray[np.float32]) -> None:
        lib.timed_engine_render(self._timed, ffi.from_buffer("float[]", out), len(out))

    def callback(self, user_data_offset: int) -> tuple[int, int]:
        """The addresses of a miniaudio data callback, and of the user data that it needs."""
        lib.device_set_user_data_offset(user_data_offset)
        function = ffi.addressof(lib, "device_callback")
        return int(ffi.cast("uintptr_t", function)), int(ffi.cast("uintptr_t", self._timed))

    def frames_rendered(self) -> int:
        return int(lib.ssa_frames_rendered(self.engine))

    def load(self) -> float:
        return float(lib.timed_engine_load(self._timed))

"""Reads what miniaudio knows of an open device, and pyminiaudio does not declare.

The fields follow `struct ma_device` in miniaudio 0.11.26, which is why pyminiaudio is pinned.
"""

import ctypes
from ctypes import c_uint8, c_uint32, c_uint64, c_void_p
from typing import Any

from _miniaudio import ffi, lib


def _struct(**fields: Any) -> Any:
    return type("Struct", (ctypes.Structure,), {"_fields_": list(fields.items())})


def _opaque(name: str) -> Any:
    return c_void_p * (ffi.sizeof(name) // ctypes.sizeof(c_void_p))


_Direction = _struct(
    pID=c_void_p,
    id=_opaque("ma_device_id"),
    name=c_uint8 * 256,
    shareMode=c_uint32,
    format=c_uint32,
    channels=c_uint32,
    channelMap=c_uint8 * lib.MA_MAX_CHANNELS,
    internalFormat=c_uint32,
    internalChannels=c_uint32,
    internalSampleRate=c_uint32,
    internalChannelMap=c_uint8 * lib.MA_MAX_CHANNELS,
    internalPeriodSizeInFrames=c_uint32,
    internalPeriods=c_uint32,
    mixing=c_uint32 * 2,
    converter=_opaque("ma_data_converter"),
    intermediary=_struct(buffer=c_void_p, sizes=c_uint32 * 2),
)
_Device = _struct(
    declared=c_uint8 * (ffi.offsetof("ma_device", "masterVolumeFactor") + ffi.sizeof("float")),
    duplexRB=_struct(
        ds=_opaque("ma_data_source_base"),
        rb=_struct(buffer=c_void_p, state=c_uint32 * 6, heap=_opaque("ma_allocation_callbacks")),
        format=c_uint32 * 3,
    ),
    resampling=_struct(algorithm=c_uint32, backend=c_void_p * 2, lpfOrder=c_uint32),
    playback=_Direction,
    inputCache=_struct(buffer=c_void_p, sizes=c_uint64 * 3),
    capture=_Direction,
    pulse=_struct(pMainLoop=c_void_p, pPulseContext=c_void_p, pStreamPlayback=c_void_p),
)


def internals(device: Any) -> Any:
    """Returns a view of an `ma_device *`, with its `playback` and `pulse` fields."""
    return _Device.from_buffer(ffi.buffer(device))

"""The system's sound APIs, which miniaudio calls backends, and the devices that each offers."""

import ctypes
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from _miniaudio import ffi, lib

from ssaudio import native

SILENT = lib.ma_backend_null
# Best first. JACK is left out: it fills stderr when it has no server.
AUDIBLE = tuple(
    backend
    for name in ["wasapi", "dsound", "coreaudio", "sndio", "audio4", "oss", "pulseaudio", "alsa"]
    if lib.ma_is_backend_enabled(backend := getattr(lib, f"ma_backend_{name}"))
)

_USUAL_RATE: int = native.lib.ssa_default_config().sample_rate
_MIN_RATE: int = native.lib.SSA_MIN_ENGINE_RATE
_MAX_RATE: int = native.lib.SSA_MAX_ENGINE_RATE


@dataclass(frozen=True)
class Device:
    """A sound output, with the rate and channel count that it runs at."""

    name: str
    sample_rate: int
    channels: int
    is_default: bool


def devices() -> list[Device]:
    """The outputs that can play now. With no sound card there are none."""
    for backend in AUDIBLE:
        with connect(backend) as context:
            if context and (found := outputs(context)):
                return [device for device, _ in found]
    return []


def find_device(name: str) -> Device:
    """The device of that name or, failing that, the only one whose name contains it."""
    if not isinstance(name, str):
        raise TypeError(f"a device is chosen by its name, not by {type(name).__name__}")
    present = devices()
    exact = [device for device in present if device.name == name]
    matches = exact[:1] or [d for d in present if name.casefold() in d.name.casefold()]
    if len(matches) > 1:
        raise ValueError(f"several devices match {name!r}: {_names(matches)}")
    if not matches:
        raise ValueError(f"no device matches {name!r}; the devices are: {_names(present)}")
    return matches[0]


def native_rate(device: str | None) -> int:
    """The engine rate nearest to that of the named device, or of the default one."""
    candidates = devices() if device is None else [find_device(device)]
    chosen = max(candidates, key=lambda candidate: candidate.is_default, default=None)
    return min(max(chosen.sample_rate, _MIN_RATE), _MAX_RATE) if chosen else _USUAL_RATE


@contextmanager
def connect(backend: int) -> Iterator[Any]:
    """A miniaudio context for this thread, or None if the backend is not there.

    Each gets one backend: given a list to try, miniaudio can crash.
    """
    config = ffi.new("ma_context_config *", lib.ma_context_config_init())
    context = ffi.new("ma_context *")
    with ExitStack() as stack:
        if backend == lib.ma_backend_alsa and (alsa := _alsa()):
            # With no card ALSA prints dozens of lines. Any harmless C function swallows them.
            previous = alsa.snd_lib_error_set_local(alsa.snd_asoundlib_version)
            stack.callback(alsa.snd_lib_error_set_local, ctypes.c_void_p(previous))
        if lib.ma_context_init([backend], 1, config, context) == lib.MA_SUCCESS:
            stack.callback(lib.ma_context_uninit, context)
            yield context
        else:
            yield None


def outputs(context: Any) -> list[tuple[Device, Any]]:
    """Each working device of a context, with miniaudio's id for it."""
    listed, count = ffi.new("ma_device_info **"), ffi.new("ma_uint32 *")
    lib.ma_context_get_devices(context, listed, count, ffi.NULL, ffi.NULL)
    found = []
    for entry in (listed[0][index] for index in range(count[0])):
        if context.backend == lib.ma_backend_alsa and not _is_alsa_card(entry):
            continue
        device_id, info = ffi.new("ma_device_id *", entry.id), ffi.new("ma_device_info *")
        result = lib.ma_context_get_device_info(
            context, lib.ma_device_type_playback, device_id, info
        )
        if result == lib.MA_SUCCESS:
            native = info.nativeDataFormats[0]  # Zero stands for "any".
            name = ffi.string(entry.name).decode(errors="replace")
            rate, channels = native.sampleRate or _USUAL_RATE, native.channels or 2
            found.append((Device(name, rate, channels, bool(entry.isDefault)), device_id))
    return found


def _is_alsa_card(entry: Any) -> bool:
    """ALSA also lists its plug-ins, such as a resampler and a sink that discards all."""
    name = ffi.string(ffi.cast("char *", ffi.addressof(entry, "id")))
    return bool(entry.isDefault or name.startswith((b":", b"hw:")))


@cache
def _alsa() -> ctypes.CDLL | None:
    with suppress(OSError):
        alsa = ctypes.CDLL("libasound.so.2")
        alsa.snd_lib_error_set_local.restype = ctypes.c_void_p
        return alsa
    return None


def _names(found: Iterable[Device]) -> str:
    return ", ".join(repr(device.name) for device in found) or "none"

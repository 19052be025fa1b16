"""The system's sound APIs, which miniaudio calls backends, and the outputs that each offers.

Any call here can block for as long as a sound server is frozen, so the game's thread makes none.
"""

import ctypes
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import Any, NamedTuple

from _miniaudio import ffi, lib

SILENT, ALSA, PULSE = lib.ma_backend_null, lib.ma_backend_alsa, lib.ma_backend_pulseaudio
WASAPI, COREAUDIO = lib.ma_backend_wasapi, lib.ma_backend_coreaudio
# Best first. JACK is left out: it fills stderr when it has no server.
AUDIBLE = tuple(
    backend
    for name in ["wasapi", "dsound", "coreaudio", "sndio", "audio4", "oss", "pulseaudio", "alsa"]
    if lib.ma_is_backend_enabled(backend := getattr(lib, f"ma_backend_{name}"))
)
NO_ANSWER = "the sound server does not answer"

_first_users: dict[int, int] = {}  # the process that first reached each backend


class UnavailableError(Exception):
    """A backend or an output cannot be used now."""


class Format(NamedTuple):
    """A rate and a channel count. Zero leaves the choice to the device."""

    sample_rate: int = 0
    channels: int = 0


class Endpoint(NamedTuple):
    """An output as its backend lists it."""

    id: bytes
    name: str
    is_default: bool


class Connection:
    """A miniaudio context, for the thread that made it."""

    def __init__(self, context: Any) -> None:
        self.context = context
        self.backend: int = context.backend

    def endpoints(self) -> list[Endpoint]:
        """Lists the outputs, each under a name of its own. On ALSA some may not open."""
        listed, count = ffi.new("ma_device_info **"), ffi.new("ma_uint32 *")
        require(lib.ma_context_get_devices(self.context, listed, count, ffi.NULL, ffi.NULL))
        found = [_endpoint(listed[0] + index) for index in range(count[0])]
        if self.backend == ALSA:
            # It lists plug-ins among its cards, and its default only if that has a description.
            name = next((each.name for each in found if each.is_default), "") or "default"
            cards = [each for each in found if each.id.startswith((b":", b"hw:"))]
            found = [Endpoint(b"default", name, True), *cards]
        # Twins are numbered by id, since the order of the list changes from run to run.
        names, seen = {}, Counter[str]()
        for each in sorted(found):
            seen[each.name] += 1
            names[each.id] = each.name + f" ({seen[each.name]})" * (seen[each.name] > 1)
        return [each._replace(name=names[each.id]) for each in found]

    def listed_format(self, endpoint: Endpoint) -> Format:
        """Returns the format in use on PulseAudio and WASAPI, and elsewhere one that could be."""
        info, kind = ffi.new("ma_device_info *"), lib.ma_device_type_playback
        require(lib.ma_context_get_device_info(self.context, kind, device_id(endpoint), info))
        return Format(info.nativeDataFormats[0].sampleRate, info.nativeDataFormats[0].channels)


@contextmanager
def connect(backend: int, app: str = "ssaudio") -> Iterator[Connection]:
    """Connects to one backend: given a list to try, miniaudio can crash."""
    if _is_lost_to_fork(backend):
        raise UnavailableError
    config = ffi.new("ma_context_config *", lib.ma_context_config_init())
    config.pulse.pApplicationName = name = c_string(app)  # noqa: F841  (must outlive the call)
    context = ffi.new("ma_context *")
    with ExitStack() as stack:
        if backend == ALSA and (alsa := _alsa()):
            # With no card ALSA prints dozens of lines. Any harmless C function swallows them.
            previous = alsa.snd_lib_error_set_local(alsa.snd_asoundlib_version)
            stack.callback(alsa.snd_lib_error_set_local, ctypes.c_void_p(previous))
        require(lib.ma_context_init([backend], 1, config, context))
        stack.callback(lib.ma_context_uninit, context)
        _first_users.setdefault(backend, os.getpid())
        yield Connection(context)


def fork_trouble() -> str | None:
    """Explains why a forked child finds no device, if this process is such a child."""
    if not any(map(_is_lost_to_fork, AUDIBLE)):
        return None
    return (
        "the system's sound library does not work in a child that was forked after its parent "
        'used it; start the child with the "spawn" method'
    )


def require(result: int) -> None:
    if result != lib.MA_SUCCESS:
        raise UnavailableError


def device_id(endpoint: Endpoint) -> Any:
    made = ffi.new("ma_device_id *")
    ffi.memmove(made, endpoint.id, len(endpoint.id))
    return made


def c_string(text: str) -> Any:
    return ffi.new("char[]", text.encode(errors="replace"))


def _endpoint(info: Any) -> Endpoint:
    identity = ffi.buffer(ffi.addressof(info, "id"))[:].rstrip(b"\0")
    return Endpoint(identity, ffi.string(info.name).decode(errors="replace"), bool(info.isDefault))


def _is_lost_to_fork(backend: int) -> bool:
    return backend in (PULSE, COREAUDIO) and _first_users.get(backend, os.getpid()) != os.getpid()


def system_library(name: str) -> ctypes.CDLL:
    """Opens the player's own. PyInstaller would ship the developer's if it saw a name in CDLL()."""
    return ctypes.CDLL(name)


@cache
def _alsa() -> ctypes.CDLL | None:
    with suppress(OSError):
        alsa = system_library("libasound.so.2")
        alsa.snd_lib_error_set_local.restype = ctypes.c_void_p
        return alsa
    return None

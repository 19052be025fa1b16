"""Lists devices and finds one by name, without hanging on a sound server that is frozen."""

import threading
import warnings
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from ssaudio import native
from ssaudio.device.backend import (
    AUDIBLE,
    NO_ANSWER,
    PULSE,
    Connection,
    Endpoint,
    UnavailableError,
    connect,
    fork_trouble,
)
from ssaudio.device.card import format_in_use
from ssaudio.device.waiting import wait_for
from ssaudio.errors import AudioWarning

_USUAL_RATE: int = native.lib.ssa_default_config().sample_rate
_LOWEST_GOOD_RATE = 44100
_GUESS_SECONDS = 0.4  # for the default device's rate, which we can do without
_CONNECT_SECONDS = 0.8
_LIST_SECONDS = 10  # A system that has answered may yet be slow to wake each of its devices.


@dataclass(frozen=True)
class Device:
    """A sound output, with the rate and channel count that it runs at."""

    name: str
    sample_rate: int
    channels: int
    is_default: bool


class Choice(NamedTuple):
    """A device that was chosen by name."""

    device: Device
    backend: int
    id: bytes
    other_ids: frozenset[bytes]

    def among(self, endpoints: list[Endpoint]) -> list[Endpoint]:
        """Finds it again. It may be back under a new id, but must not be taken for its twin."""
        strangers = [each for each in endpoints if each.id not in self.other_ids]
        same = [each for each in strangers if each.id == self.id]
        return same or [each for each in strangers if each.name == self.device.name]


def devices() -> list[Device]:
    """Lists the outputs that can play now. With no sound card there are none."""
    found, trouble = _Survey().result()
    if trouble:
        warnings.warn(f"no sound device can be listed: {trouble}", AudioWarning, stacklevel=2)
    return [choice.device for choice in found]


def find_device(name: str) -> Choice:
    """Finds the device of that name or, failing that, the only one whose name contains it."""
    if not isinstance(name, str):
        raise TypeError(f"a device is chosen by its name, not by {type(name).__name__}")
    present, trouble = _Survey().result()
    exact = [each for each in present if each.device.name == name]
    matches = exact or [each for each in present if name.casefold() in each.device.name.casefold()]
    if len(matches) > 1:
        raise ValueError(f"several devices match {name!r}: {_names(matches)}")
    if not matches:
        reason = trouble or f"the devices are: {_names(present)}"
        raise ValueError(f"no device matches {name!r}; {reason}")
    return matches[0]


def native_rate(device: str | None) -> int:
    """Returns the rate for an engine that will play on the named device, or the default one.

    A headset's low rate is not taken: the engine would keep it after a change to better speakers.
    """
    if device is None:
        found, _ = _Survey(only_default=True).result(_GUESS_SECONDS)
    else:
        found = [find_device(device)]
    rate = found[0].device.sample_rate if found else _USUAL_RATE
    return rate if _LOWEST_GOOD_RATE <= rate <= native.lib.SSA_MAX_ENGINE_RATE else _USUAL_RATE


class _Survey:
    """Looks for devices on a thread of its own, which can be left behind."""

    def __init__(self, only_default: bool = False) -> None:
        self._only_default = only_default
        self._found: list[Choice] = []
        self._has_answered = self._is_done = False
        threading.Thread(target=self._run, name="ssaudio survey", daemon=True).start()

    def result(self, seconds: float = _LIST_SECONDS) -> tuple[list[Choice], str | None]:
        """Returns the devices and, if a fault is why there are none, that fault."""
        is_short = seconds <= _CONNECT_SECONDS
        is_alive = is_short or wait_for(lambda: self._has_answered, _CONNECT_SECONDS)
        if not (is_alive and wait_for(lambda: self._is_done, seconds)):
            return [], NO_ANSWER
        return self._found, None if self._found else fork_trouble()

    def _run(self) -> None:
        try:
            for backend in AUDIBLE:
                self._has_answered = backend != PULSE  # the one that waits for a server to connect
                with suppress(UnavailableError), connect(backend) as connection:
                    self._has_answered = True
                    self._list(connection)
                if self._found:
                    break
        finally:
            self._has_answered = self._is_done = True

    def _list(self, connection: Connection) -> None:
        endpoints = connection.endpoints()
        ids = frozenset(each.id for each in endpoints)
        for each in endpoints:
            if each.is_default or not self._only_default:
                with suppress(UnavailableError):
                    device = Device(each.name, *format_in_use(connection, each), each.is_default)
                    self._found.append(Choice(device, connection.backend, each.id, ids - {each.id}))


def _names(found: list[Choice]) -> str:
    return ", ".join(repr(choice.device.name) for choice in found) or "none"

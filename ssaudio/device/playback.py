"""Keeps a device open: the same one while it works, and the right one after a change."""

import threading
from collections.abc import Iterator
from contextlib import closing, suppress

from ssaudio.device.backend import ALSA, Connection, UnavailableError, connect
from ssaudio.device.card import Card, Request
from ssaudio.device.listing import Choice
from ssaudio.device.renderer import Port
from ssaudio.device.waiting import Sleeper

_POLL_SECONDS = 0.5
_RETRY_SECONDS = 1
_STALLED_POLLS = 8  # A device can die with no sign but that it asks for nothing.


class Playback:
    """Plays `port` on the chosen device, or the default one, whenever one of `backends` has it.

    Any call into a frozen sound server can block for ever, so a thread of its own makes them all.
    """

    def __init__(
        self, port: Port, backends: tuple[int, ...], choice: Choice | None, request: Request
    ) -> None:
        self.port, self.backends = port, backends
        self.name: str | None = None  # of the device that is open
        self.has_tried = False  # whether the first search for a device is over
        self.is_missing = False  # whether the last search found none
        self.sleeper = Sleeper()  # Stopping it closes the device and ends the thread.
        self.thread = threading.Thread(target=self._run, name="ssaudio device", daemon=True)
        self._choice, self._request = choice, request

    def _run(self) -> None:
        while not self.sleeper.is_stopped:
            if not any(map(self._play_on, self.backends)):
                self.is_missing = self.has_tried = True
                self.sleeper.sleep(_RETRY_SECONDS)

    def _play_on(self, backend: int) -> bool:
        """Plays for as long as the device is the right one. Returns False if none would start."""
        with suppress(UnavailableError), connect(backend, self._request.app) as connection:
            for card in self._cards(connection):
                with closing(card):
                    card.start()
                    # Taking the card through ALSA would lock out a sound server that is restarting.
                    self.backends = (backend,)
                    self._watch(card)
                return True
        return False

    def _cards(self, connection: Connection) -> Iterator[Card]:
        endpoints = connection.endpoints()
        if self._choice:
            endpoints = self._choice.among(endpoints)
        else:
            tries = 2 if connection.backend == ALSA else 1  # Its default may lead to a dead server.
            endpoints = sorted(endpoints, key=lambda each: not each.is_default)[:tries]
        for endpoint in endpoints:
            if not self.sleeper.is_stopped:
                with suppress(UnavailableError):
                    yield Card(connection, endpoint, self._request, self.port, not self._choice)

    def _watch(self, card: Card) -> None:
        self.name, self.is_missing, self.has_tried = card.endpoint.name, False, True
        progress, stalled_polls = 0.0, 0
        with suppress(UnavailableError):
            while self.sleeper.sleep(_POLL_SECONDS) and card.is_current():
                self.name = card.endpoint.name
                previous, progress = progress, self.port.progress()
                stalled_polls = stalled_polls + 1 if progress == previous else 0
                if stalled_polls == _STALLED_POLLS:
                    break
        self.name = None

"""A host knows a voice by its number. This finds the `Voice`, and reads the options of a play."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from ssaudio import Cone, Engine, Marker, PlayOptions, Voice
from ssaudio.hosts.events import Event, Events
from ssaudio.native import choose

_AS_THEY_ARE = PlayOptions.__annotations__.keys() - {
    *("parameters", "cone", "after", "on_end", "on_marker")
}
_ATTRIBUTES = ("gain", "rate", "pan", "occlusion", "cutoff", "spread")
_READINGS = ("paused", "playing", "time", "elapsed", "name", "entity", "level", "output_gain")
_READERS = {name: attrgetter(name) for name in _ATTRIBUTES + _READINGS}
_WRITERS: dict[str, Callable[[Voice, Any], None]] = {
    **{name: getattr(Voice, name).fset for name in _ATTRIBUTES},
    **{name: getattr(Voice, f"set_{name}") for name in ("priority", "pressure", "hazard", "touch")},
    "paused": lambda voice, paused: voice.pause() if paused else voice.resume(),
}


class Voices:
    """Steers an engine's voices by their numbers, and has them report to the events."""

    def __init__(self, engine: Engine, events: Events) -> None:
        self._engine, self._events = engine, events

    def find(self, number: int) -> Voice:
        """Returns its voice. One that has ended, or that the core's own call played, is bare."""
        if (voice := self._engine.launcher.voices.get(number)) is None:
            voice = Voice(self._engine.control, {}, "")
            voice.id = number
        return voice

    def read(self, number: int, field: str) -> object:
        return choose("voice field", field, _READERS)(self.find(number))

    def write(self, number: int, fields: dict[str, Any]) -> None:
        voice = self.find(number)
        if len(fields) == 1:  # which needs no batch
            [(name, value)] = fields.items()
            _writer(name)(voice, value)
            return
        writes = [(_writer(name), value) for name, value in fields.items()]
        with self._engine.batch():
            for write, value in writes:
                write(voice, value)

    def options(self, fields: dict[str, Any]) -> dict[str, Any]:
        """Turns a host's fields into the keywords of a play, in place."""
        if fields.keys() <= _AS_THEY_ARE:
            return fields
        for name in ("parameters", "cone"):
            if fields.get(name) is not None:
                raise ValueError(f"give each part of {name} as a field of its own: '{name}.NAME'")
        if parameters := _take_parts(fields, "parameters"):
            fields["parameters"] = {k: v for k, v in parameters.items() if v is not None}
        if cone := _take_parts(fields, "cone"):
            fields["cone"] = Cone(**cone)
        if after := fields.pop("after", None):
            if type(after) is not int or after < 0:
                raise TypeError(f"after must be a voice, not {after!r}")
            fields["after"] = self.find(after)
        if fields.pop("on_end", None):
            fields["on_end"] = self._report_end
        if fields.pop("on_marker", None):
            fields["on_marker"] = self._report_marker
        return fields

    def _report_end(self, voice: Voice) -> None:
        self._events.add(Event("END", voice=voice.id))

    def _report_marker(self, voice: Voice, marker: Marker) -> None:
        self._events.add(Event("MARKER", 0, voice.id, marker.time, marker.text))


def _writer(name: str) -> Callable[[Voice, Any], None]:
    if name.startswith("parameters."):
        return lambda voice, value: voice.set_parameter(name.partition(".")[2], value)
    return choose("voice field", name, _WRITERS)


def _take_parts(fields: dict[str, Any], whole: str) -> dict[str, Any]:
    """Removes the fields that are named "whole.part", and returns them by part."""
    names = [name for name in fields if name.startswith(f"{whole}.")]
    return {name.partition(".")[2]: fields.pop(name) for name in names}

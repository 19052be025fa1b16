"""Ambiences: heard in air, and felt through whatever holds a Reactor."""

from typing import Any

from ssaudio.ecs.components import Ambience
from ssaudio.ecs.ship.hierarchy import Contacts
from ssaudio.ecs.sources import Source
from ssaudio.ecs.systems.voiced import VoicedSystem
from ssaudio.engine.voice import Touch


class AmbienceSystem(VoicedSystem[Ambience]):
    kind = Ambience
    fixed = ("sound", "stream")

    def start(self, entity: int, component: Ambience, **options: Any) -> Source:
        source = Source(entity, feel=_felt_through_a_reactor, far_felt=True)
        options |= {"loop": True, "gain": component.gain, "stream": component.stream or None}
        self.stage.sources.start(source, component.sound, **options)
        return source


def _felt_through_a_reactor(contacts: Contacts, _: int | None) -> Touch:
    return contacts.of_reactors().route

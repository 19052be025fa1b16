"""Ambiences: heard in air, and felt through whatever holds a Reactor."""

from ssaudio.ecs.components import Ambience
from ssaudio.ecs.ship.hierarchy import Contacts
from ssaudio.ecs.sources import Source
from ssaudio.ecs.systems.voices import VoiceSystem
from ssaudio.engine.options import Options, Touch


class AmbienceSystem(VoiceSystem[Ambience]):
    """Loops each Ambience's sound."""

    kind = Ambience
    fixed = ("sound", "stream")

    def describe(self, entity: int, component: Ambience) -> tuple[Source, Options]:
        source = Source(entity, feel=_felt_through_a_reactor, felt_anywhere=True)
        stream = component.stream or None
        return source, {
            "loop": True,
            "gain": component.gain,
            "pan": component.pan,
            "stream": stream,
        }


def _felt_through_a_reactor(contacts: Contacts, entity: int | None) -> Touch:
    return contacts.of_reactors(entity).route

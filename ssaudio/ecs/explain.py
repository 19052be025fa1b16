"""What the ECS knows of why a sound is not heard, beyond what the engine does."""

from collections.abc import Iterator

import esper

from ssaudio.ecs.components import Ambience, Emitter, MusicTrack
from ssaudio.ecs.stage import Stage
from ssaudio.engine.inspection import Passage
from ssaudio.engine.voice import Voice


def circumstances(stage: Stage, voice: Voice) -> tuple[Passage, list[str]]:
    """Returns a voice's way through the scene's doors, and notes on it. Needs the lock."""
    return stage.ways.passage(voice), list(_notes_on_places(stage, voice))


def why_voiceless(entity: int) -> str:
    """Says why an entity has no voice at all."""
    components: tuple[object, ...] = esper.components_for_entity(entity)
    for component in components:
        for kind in (Emitter, Ambience, MusicTrack):
            if isinstance(component, kind) and not esper.has_component(entity, kind):
                name = type(component).__name__
                return f"its {name} is a subclass: add it with type_alias={kind.__name__}"
    return f"entity {entity} had no Emitter, Ambience or MusicTrack at the last tick"


def _notes_on_places(stage: Stage, voice: Voice) -> Iterator[str]:
    """Yields what is amiss with the positions of the listener and of the voice's entity."""
    listener, kind = stage.listener, stage.space.kind
    if not stage.shared.listeners:
        yield "there is no listener"
    if (row := stage.sources.row_followed_by(voice)) is None:
        return
    for who, its in (("it", row), ("the listener", listener.row)):
        if kind in its:
            try:
                stage.space.read(its[kind])
            except ValueError as error:
                yield f"{who} has a bad position: {error}"
        elif its:
            yield f"{who} has no {kind.__module__}.{kind.__name__}"

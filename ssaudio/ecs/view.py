"""What the inspector sees of a game's worlds."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from ssaudio.ecs.explain import circumstances
from ssaudio.ecs.worlds import FullStage, Stages
from ssaudio.engine.inspection import Landmark, Landmarks, Passage
from ssaudio.engine.voice import Voice


class WorldsView:
    """Looks for each voice in the world that it is from, and maps the listener's."""

    def __init__(self, stages: Stages) -> None:
        self._stages = stages

    def circumstances(self, voice: Voice) -> tuple[Passage, list[str]]:
        homes = (stage for stage in self._stages.in_play() if voice in stage.sources.by_voice)
        return circumstances(next(homes, None) or self._heard(), voice)

    def landmarks(self) -> Landmarks:
        stage = self._heard()
        scale = stage.space.units_per_meter
        return Landmarks(
            _landmarks(stage, stage.warp.puddles.components, lambda puddle: puddle.radius / scale),
            _landmarks(stage, stage.environment.doors.components, lambda door: door.open),
        )

    def _heard(self) -> FullStage:
        current = self._stages.current()
        hearing = next(reversed(current.shared.listeners), None)
        return next((s for s in self._stages.in_play() if s.listener is hearing), current)


def _landmarks(
    stage: FullStage, components: Mapping[int, Any], size: Callable[[Any], float]
) -> list[Landmark]:
    space, found = stage.space, []
    for entity, component in components.items():
        with suppress(
            KeyError, ValueError, TypeError, OverflowError
        ):  # the systems report what is amiss
            x, _, z = space.to_engine(space.read(stage.world.row(entity)[space.kind]))
            found.append((entity, x, z, float(size(component))))
    return found

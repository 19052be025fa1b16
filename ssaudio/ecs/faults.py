"""One bad component is reported once, and the rest of the mix goes on."""

import math
import operator
import warnings
from collections import deque
from collections.abc import Callable
from functools import partial

from ssaudio.errors import AudioWarning

_ENTITIES_PER_CAUSE = 10  # every bullet may have the same missing file


class Faults:
    """Turns faults into warnings, each of which is given once, at the end of the tick."""

    def __init__(self, after_tick: deque[Callable[[], object]]) -> None:
        self._after_tick = after_tick  # a warning may be set to raise, so it waits until then
        self._reported: dict[tuple[str, str], set[int | None]] = {}  # the entities, by cause

    def report(self, entity: int | None, kind: type, error: object) -> None:
        cause = kind.__name__, str(error).partition(" (got ")[0]
        entities = self._reported.setdefault(cause, set())
        if entity not in entities and len(entities) < _ENTITIES_PER_CAUSE:
            entities.add(entity)
            owner = "" if entity is None else f" of entity {entity}"
            message = f"the {kind.__name__}{owner}: {error}"
            if len(entities) == _ENTITIES_PER_CAUSE:
                message += "; further entities with this fault will not be reported"
            self._after_tick.append(partial(warnings.warn, message, AudioWarning))

    def number(self, entity: int | None, component: object, field: str) -> float | None:
        """Returns a field that should hold a finite number, or else reports it and gives None."""
        value = getattr(component, field)
        try:
            if math.isfinite(value):
                return float(value)
        except (TypeError, ValueError, OverflowError):
            pass
        self.report(entity, type(component), f"{field} must be a finite number (got {value!r})")
        return None

    def entity(self, entity: int | None, component: object, field: str) -> int | None:
        """Returns a field that should name an entity, or else reports it and gives None."""
        value = getattr(component, field, None)
        try:
            return None if value is None else operator.index(value)
        except TypeError:
            self.report(entity, type(component), f"{field} must be an entity (got {value!r})")
            return None

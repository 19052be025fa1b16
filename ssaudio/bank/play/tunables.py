"""Works out, from what the banks say, over what range each parameter makes a difference."""

from collections import defaultdict
from collections.abc import Iterator

from ssaudio.bank.load.schema import MEASURED_PARAMETERS, BankSchema, Curve
from ssaudio.engine.banks import Tunable


def parameters_of(schemas: list[BankSchema]) -> list[Tunable]:
    """Describes each parameter that a game can set, with no value."""
    numbers: dict[str, list[float]] = defaultdict(list)
    cases: dict[str, dict[str, None]] = defaultdict(dict)
    for schema in schemas:
        for curve in _curves(schema):
            numbers[curve.parameter] += curve.xs
        for sound in schema.switches:
            if sound.steps:
                numbers[sound.switch or ""] += [step for step, _ in sound.steps]
            else:
                cases[sound.switch or ""] |= dict.fromkeys(sound.children)
    return [
        Tunable("parameter", name, None, min(numbers[name]), max(numbers[name]))
        if name in numbers
        else Tunable("parameter", name, None, cases=tuple(cases[name]))
        for name in sorted((numbers.keys() | cases.keys()) - set(MEASURED_PARAMETERS))
    ]


def _curves(schema: BankSchema) -> Iterator[Curve]:
    waiting = list(schema.sounds.values())
    while waiting:
        sound = waiting.pop()
        yield from sound.curves
        waiting += [child for child in sound.children.values() if not isinstance(child, str)]
    for bus in schema.buses.values():
        yield from bus.curves
    yield from (snapshot.curve for snapshot in schema.snapshots.values() if snapshot.curve)

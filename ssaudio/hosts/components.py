"""The current world's components, by name: whatever ssaudio.ecs.components defines."""

from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from itertools import repeat
from typing import Any, TypeVar

import esper

from ssaudio.ecs import components
from ssaudio.native import choose

T = TypeVar("T")

_KINDS: dict[str, Any] = {
    name: kind
    for name, kind in vars(components).items()
    if isinstance(kind, type) and kind.__module__ == components.__name__
}
_FIELDS = {  # the rest are dicts, which take any name
    name: {field.name: field for field in fields(kind)}
    for name, kind in _KINDS.items()
    if is_dataclass(kind)
}
ENTITY_FIELDS = {
    "Door": ("a", "b"),
    "FedBy": ("supply",),
    "Hands": ("left", "right"),
    "Inside": ("compartment",),
    "Joint": ("a", "b"),
    "Part": ("group",),
}


def existing(entity: int) -> int:
    if not esper.entity_exists(entity):
        raise ValueError(f"there is no entity {entity}")
    return entity


def write(entity: int, name: str, values: dict[str, Any]) -> None:
    component = _find(entity, name)
    if name not in _FIELDS:
        if component is None:
            esper.add_component(entity, component := _KINDS[name]())
        _write_keys(component, values)
        return
    for field in values.keys() - _FIELDS[name].keys():
        _check_field(name, field)
    for field in ENTITY_FIELDS.get(name, ()):
        if values.get(field) is not None:
            values[field] = existing(values[field]) if values[field] or name == "Joint" else None
    if component is None:
        esper.add_component(entity, _make(name, values))
    else:
        for field, value in values.items():
            setattr(component, field, value)


def read(entity: int, name: str, field: str) -> object:
    if (component := _find(entity, name)) is None:
        raise ValueError(f"entity {entity} has no {name}")
    if name not in _FIELDS:
        return component.get(field)
    _check_field(name, field)
    return getattr(component, field)


def has(entity: int, name: str) -> bool:
    return _find(entity, name) is not None


def remove(entity: int, name: str) -> None:
    if has(entity, name):
        esper.remove_component(entity, _KINDS[name])


def of_each(entities: list[int], kind: type[T]) -> list[T]:
    """Returns each entity's component. Those that lack it are given a default one."""
    try:
        return list(map(esper.component_for_entity, entities, repeat(kind)))
    except KeyError:
        for entity in list(map(existing, entities)):
            if not esper.has_component(entity, kind):
                esper.add_component(entity, kind())
        return of_each(entities, kind)


def _find(entity: int, name: str) -> Any:
    return esper.try_component(existing(entity), choose("component", name, _KINDS))


def _check_field(name: str, field: str) -> None:
    choose(f"{name} field", field, _FIELDS[name])


def _write_keys(component: dict[str, object], values: Mapping[str, object]) -> None:
    for key, value in values.items():
        if value is None:
            component.pop(key, None)
        else:
            component[key] = value


def _make(name: str, values: Mapping[str, object]) -> object:
    for field in _FIELDS[name].values():
        if field.name not in values and field.default is field.default_factory is MISSING:
            raise ValueError(f"a new {name} needs the field {field.name!r}")
    return _KINDS[name](**values)

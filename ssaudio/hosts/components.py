"""The current world's components, by name: whatever ssaudio.ecs.components defines."""

from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from typing import Any

import esper

from ssaudio.ecs import components
from ssaudio.native import choose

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
    component, known = _find(entity, name), _FIELDS.get(name)
    if known is None:
        if component is None:
            esper.add_component(entity, component := _KINDS[name]())
        _write_keys(component, values)
        return
    for field in values:
        if field not in known:
            _check_field(name, field)
    for field in ENTITY_FIELDS.get(name, ()):
        if values.get(field) is not None:
            values[field] = existing(values[field]) if values[field] or name == "Joint" else None
    if component is None:
        esper.add_component(entity, _make(name, values))
    else:
        for field in values:
            setattr(component, field, values[field])


def read(entity: int, name: str, field: str) -> object:
    if (component := _find(entity, name)) is None:
        raise ValueError(f"entity {entity} has no {name}")
    if name not in _FIELDS:
        return component.get(field)
    if field not in _FIELDS[name]:
        _check_field(name, field)
    return getattr(component, field)


def has(entity: int, name: str) -> bool:
    return _find(entity, name) is not None


def remove(entity: int, name: str) -> None:
    if has(entity, name):
        esper.remove_component(entity, _KINDS[name])


def _find(entity: int, name: str) -> Any:
    kind = _KINDS.get(name) or choose("component", name, _KINDS)
    try:
        return esper.component_for_entity(entity, kind)  # a host's deletions are never pending
    except KeyError:
        existing(entity)
        return None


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

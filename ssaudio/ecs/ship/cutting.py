"""Hands what a Part had on to the pieces that it is cut into. Needs no engine."""

import math
from collections.abc import Iterable
from contextlib import suppress

import esper

from ssaudio.ecs.components import (
    AudioMaterial,
    Emitter,
    FedBy,
    Hands,
    Hazard,
    Inside,
    Joint,
    Parameters,
    Part,
    Reactor,
)
from ssaudio.ecs.ship.materials import original_mass
from ssaudio.ecs.space import Point, Space

_FOR_THE_HEAVIEST = (Emitter, Hazard, FedBy, Reactor)


def split(
    space: Space,
    listener: Point,
    part: int,
    pieces: list[int],
    held: int | None,
    joints: Iterable[int],
) -> None:
    """Moves a Part's sound, joints and touches to its pieces. `joints` has all that may be its."""
    if not pieces or part in pieces:
        raise ValueError(f"pieces must be one or more entities other than {part} (got {pieces})")
    if missing := [piece for piece in pieces if not esper.entity_exists(piece)]:
        raise ValueError(f"these pieces do not exist: {missing}")
    if held is not None and held not in pieces:
        raise ValueError(f"held must be one of the pieces {pieces} (got {held!r})")
    if not any(_has(part, kind) for kind in (Part, AudioMaterial)):
        raise ValueError(f"entity {part} has no Part: split it first, and delete it afterwards")

    _inherit_place(part, pieces)
    _inherit_material(part, pieces)
    pieces = sorted(pieces, key=mass_of, reverse=True)  # so that the heaviest wins any tie
    for kind in _FOR_THE_HEAVIEST:
        if esper.has_component(part, kind):
            esper.add_component(pieces[0], esper.remove_component(part, kind), kind)

    for _, hands in esper.get_component(Hands):
        for hand in ("left", "right"):
            if getattr(hands, hand) == part:
                setattr(hands, hand, _nearest(space, pieces, listener) if held is None else held)
    for entity in joints:
        joint = esper.component_for_entity(entity, Joint) if _has(entity, Joint) else None
        if joint and part in (joint.a, joint.b):
            end, other = ("a", joint.b) if joint.a == part else ("b", joint.a)
            at = _point(space, entity) or _point(space, other)
            setattr(joint, end, _nearest(space, pieces, at))


def _has(entity: int, kind: type) -> bool:
    with suppress(KeyError):  # from esper 3.4, for an entity that has gone
        return esper.has_component(entity, kind)
    return False


def mass_of(entity: int) -> float:
    material = esper.try_component(entity, AudioMaterial)
    return material.mass if material else 0


def _inherit_place(part: int, pieces: list[int]) -> None:
    whole, inside = esper.try_component(part, Part) or Part(), esper.try_component(part, Inside)
    parameters = esper.try_component(part, Parameters)
    for piece in pieces:
        if not esper.has_component(piece, Part):
            esper.add_component(piece, Part())
        if (own := esper.component_for_entity(piece, Part)).group is None:
            own.group = whole.group
        if inside and not esper.has_component(piece, Inside):
            esper.add_component(piece, Inside(inside.compartment))
        if parameters is not None and not esper.has_component(piece, Parameters):
            esper.add_component(piece, Parameters(parameters))


def _inherit_material(part: int, pieces: list[int]) -> None:
    """Gives each piece the material. Those with no mass share what the others leave."""
    if (whole := esper.try_component(part, AudioMaterial)) is None:
        return
    bare = [piece for piece in pieces if not esper.has_component(piece, AudioMaterial)]
    left = whole.mass - sum(map(mass_of, pieces))
    for piece in bare:
        share = left / len(bare) if left > 0 else whole.mass / len(pieces)
        esper.add_component(piece, AudioMaterial(mass=share))
    for piece in pieces:
        material = esper.component_for_entity(piece, AudioMaterial)
        material.original_mass = original_mass(whole)
        material.threshold_percent = whole.threshold_percent
        for name in ("tag", "family"):
            if getattr(material, name) is None:
                setattr(material, name, getattr(whole, name))


def _point(space: Space, entity: int) -> Point | None:
    if not _has(entity, space.kind):
        return None
    try:
        return space.read(esper.component_for_entity(entity, space.kind))
    except ValueError:
        return None


def _nearest(space: Space, pieces: Iterable[int], target: Point | None) -> int:
    def distance(piece: int) -> float:
        point = _point(space, piece)
        return math.dist(point, target) if point and target else math.inf

    return min(pieces, key=distance)

"""How a material sounds when it is struck. Needs no engine."""

import math

from ssaudio.ecs.components import AudioMaterial
from ssaudio.engine.sounds import Sound


def impact_sound(material: AudioMaterial) -> Sound | None:
    """Returns the tag while enough of the object is left, then the family."""
    mass, original = material.mass, original_mass(material)
    if not (0 < mass < math.inf and 0 < original < math.inf):
        raise ValueError(f"mass and original_mass must be above 0 (got {mass!r}, {original!r})")
    if not math.isfinite(percent := material.threshold_percent):
        raise ValueError(f"threshold_percent must be a finite number (got {percent!r})")
    left, needed = 100 * mass, percent * original
    intact = left >= needed or math.isclose(left, needed)
    return material.tag if intact and material.tag is not None else material.family


def impact_rate(mass: float, reference_mass: float, detune: float = 1) -> float:
    """Returns the rate for a mass. Heavier is lower, within an octave either way."""
    rate = detune * math.pow(reference_mass / mass, 1 / 6)
    return 0.5 if rate < 0.5 else 2 if rate > 2 else rate


def original_mass(material: AudioMaterial) -> float:
    return material.mass if material.original_mass is None else material.original_mass

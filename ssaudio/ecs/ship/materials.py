"""How a material sounds when it is struck. Needs no engine."""

from math import isfinite, pow

from ssaudio.ecs.components import AudioMaterial
from ssaudio.engine.sounds import Sound

_ROUNDING = 1 - 1e-9


def impact_sound(material: AudioMaterial) -> Sound | None:
    """Returns the tag while enough of the object is left, then the family."""
    mass, original, percent = material.mass, original_mass(material), material.threshold_percent
    if not (mass > 0 and original > 0 and isfinite(mass + original + percent)):
        if not isfinite(percent):
            raise ValueError(f"threshold_percent must be a finite number (got {percent!r})")
        raise ValueError(f"mass and original_mass must be above 0 (got {mass!r}, {original!r})")
    intact = 100 * mass >= percent * original * _ROUNDING
    return material.tag if intact and material.tag is not None else material.family


def impact_rate(mass: float, reference_mass: float, detune: float = 1) -> float:
    """Returns the rate for a mass. Heavier is lower, within an octave either way."""
    rate = detune * pow(reference_mass / mass, 1 / 6)
    return 0.5 if rate < 0.5 else 2 if rate > 2 else rate


def original_mass(material: AudioMaterial) -> float:
    return material.mass if material.original_mass is None else material.original_mass

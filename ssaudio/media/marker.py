"""Named places in a sound."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, order=True)
class Marker:
    """Names a place in a sound, such as where a subtitle begins."""

    time: float  # seconds into its file
    text: str = ""

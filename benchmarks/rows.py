"""A line of the table of targets."""

from typing import NamedTuple


class Row(NamedTuple):
    work: str
    measured: str
    target: str
    holds: bool

    def __str__(self) -> str:
        return (
            f"| {self.work} | {self.measured} | {self.target}{'' if self.holds else ': MISSED'} |"
        )


def at_least(work: str, detail: str, ratio: float, target: float, of: str) -> Row:
    return Row(work, f"{detail}: **{ratio:.1f}x**", f"{target:g}x {of}", ratio >= target)


def under(work: str, value: float, limit: float, unit: str) -> Row:
    return Row(work, f"**{value:.3g}{unit}**", f"under {limit:g}{unit}", value < limit)

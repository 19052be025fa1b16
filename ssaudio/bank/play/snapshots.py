"""Lays the banks' bus settings, curves and snapshots over the buses, and adds their ducks.

What the mix, the game and the player have set stays beneath.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ssaudio.bank.load.schema import BankSchema, Curve, SnapshotSchema
from ssaudio.bank.play.curves import at_or_first
from ssaudio.bank.play.parameters import GlobalParameters
from ssaudio.engine.banks import BankHost
from ssaudio.engine.mix import Duck
from ssaudio.engine.strip import FIXED, FREQUENCIES, RANGES, Strip
from ssaudio.errors import BankError
from ssaudio.native import choose, lib

_EDIT_FADE = 0.05
# The music's filter is only partly in, so a designer's cutoff brings it in. A make-up gain that is
# given takes the place of the automatic one.
_IMPLIED = {"cutoff": ("filter_mix", 1.0), "makeup_db": ("auto_makeup", 0.0)}


@dataclass(slots=True)
class _Shape:
    """All that the banks ask of one setting of one bus."""

    constant: float | None = None
    curves: list[Curve] = field(default_factory=list)
    snapshots: dict[str, float] = field(default_factory=dict)


class BusOverlays:
    """Works out what the banks make of each bus setting. Its calls need a batch."""

    def __init__(self, host: BankHost, parameters: GlobalParameters) -> None:
        self._host, self._parameters = host, parameters
        self._makers: dict[str, Path] = {}  # the bank that added each bus
        self._ducks: dict[tuple[str, str], Duck] = {}
        self._snapshots: dict[str, SnapshotSchema] = {}
        self._asked: dict[str, float] = {}  # the game's amount of each snapshot
        self._tried: dict[str, float] = {}  # the inspector's, which wins
        self.amounts: dict[str, float] = {}  # those in force; a parameter may ask for more
        self._shapes: dict[tuple[str, str], _Shape] = {}  # by bus and setting
        self._fades_until: dict[tuple[str, str], float] = {}
        self._followed: set[str] = set()

    def check_room(self, schemas: list[BankSchema]) -> None:
        """Raises BankError if these banks would need too many ducks."""
        ducks = [*self._host.ducks, *(duck for schema in schemas for duck in schema.ducks)]
        count = len({(duck.source, duck.target) for duck in ducks} | self._ducks.keys())
        if count > lib.SSA_MAX_DUCKS:
            limit = f"would make {count} in all, over the limit of {lib.SSA_MAX_DUCKS}"
            raise BankError(f"{schemas[-1].path}: ducks: {limit}")

    def add_buses(self, schema: BankSchema) -> list[str]:
        """Adds a bank's new buses. Returns a note on each change that must wait for a restart."""
        notes = []
        for name, bus in schema.buses.items():
            if name not in self._host.buses:
                self._host.buses.add(name, Strip(**bus.fixed))
                self._makers[name] = schema.path
            made = self._host.buses[name].strip
            if self._makers.get(name) == schema.path:
                wanted, cause = Strip(**bus.fixed), "this change waits for the game to restart"
            else:
                wanted, cause = replace(made, **bus.fixed), "is fixed, as the bus exists already"
            differing = [key for key in FIXED if getattr(wanted, key) != getattr(made, key)]
            notes += [f"{bus.key}.{key}: {cause}" for key in differing]
        return notes

    def install(self, schemas: list[BankSchema]) -> None:
        """Glides the buses to what these banks ask for."""
        self._install_ducks(duck for schema in schemas for duck in schema.ducks)
        self._snapshots = {name: s for schema in schemas for name, s in schema.snapshots.items()}
        before, amounts = self._shapes, self.amounts
        self._shapes = self._gather(schemas)
        self.amounts = {name: self._amount(name) for name in self._snapshots}
        curves = [curve for shape in self._shapes.values() for curve in shape.curves]
        curves += [snapshot.curve for snapshot in self._snapshots.values() if snapshot.curve]
        self._followed = {curve.parameter for curve in curves}
        for place in before | self._shapes:
            shape = self._shapes.get(place)
            blended = shape and any(amounts.get(n) != self.amounts[n] for n in shape.snapshots)
            if shape is None or shape != before.get(place) or blended or shape.curves:
                self._apply(
                    place, _EDIT_FADE if self._host.launcher.control.time else 0, unhurried=True
                )

    def set_snapshot(self, name: str, amount: float, fade: float | None) -> None:
        choose("snapshot", name, self._snapshots)
        if not 0 <= amount <= 1:
            raise ValueError(f"a snapshot's amount is from 0 to 1 (got {amount!r})")
        if fade is not None and not 0 <= fade <= lib.SSA_MAX_SECONDS:
            raise ValueError(f"fade must be a number of seconds (got {fade!r})")
        self._asked[name] = float(amount)
        self._blend(name, fade)

    def try_snapshot(self, name: str, amount: float | None) -> None:
        self._tried.pop(name, None)
        if amount is not None:
            self._tried[name] = amount
        if name in self._snapshots:
            self._blend(name, _EDIT_FADE)

    def parameter_changed(self, parameter: str) -> None:
        if parameter not in self._followed:
            return
        for name, snapshot in self._snapshots.items():
            if snapshot.curve and snapshot.curve.parameter == parameter:
                self._blend(name, None)
        for place, shape in self._shapes.items():
            if fades := [curve.fade for curve in shape.curves if curve.parameter == parameter]:
                self._apply(place, max(fades), unhurried=True)

    def _install_ducks(self, ducks: Iterable[Duck]) -> None:
        usual = {(duck.source, duck.target): duck for duck in self._host.ducks}
        wanted = {(duck.source, duck.target): duck for duck in ducks}
        for pair, old in self._ducks.items():
            wanted.setdefault(pair, usual.get(pair) or Duck(*pair, 0, old.attack, old.release))
        for pair, duck in wanted.items():
            if duck != self._ducks.get(pair):
                self._host.buses.duck(duck)
        self._ducks = wanted

    def _gather(self, schemas: list[BankSchema]) -> dict[tuple[str, str], _Shape]:
        shapes: dict[tuple[str, str], _Shape] = {}

        def shape(bus: str, setting: str) -> _Shape:
            return shapes.setdefault((bus, setting), _Shape())

        for name, bus in (item for schema in schemas for item in schema.buses.items()):
            for given in _IMPLIED.keys() & {*bus.settings, *(c.target for c in bus.curves)}:
                shape(name, _IMPLIED[given][0]).constant = _IMPLIED[given][1]
            for setting, value in bus.settings.items():
                shape(name, setting).constant = value
            for curve in bus.curves:
                shape(name, curve.target).curves.append(curve)
        for snapshot_name, snapshot in self._snapshots.items():
            for name, settings in snapshot.buses.items():
                implied = dict(_IMPLIED[given] for given in _IMPLIED.keys() & settings)
                for setting, value in (implied | settings).items():
                    shape(name, setting).snapshots[snapshot_name] = value
        return shapes

    def _amount(self, name: str) -> float:
        curve = self._snapshots[name].curve
        asked = max(self._asked.get(name, 0), self._at(curve) if curve else 0)
        return self._tried.get(name, asked)

    def _at(self, curve: Curve) -> float:
        return at_or_first(curve, self._parameters.get(curve.parameter))

    def _blend(self, name: str, fade: float | None) -> None:
        snapshot, before, amount = self._snapshots[name], self.amounts[name], self._amount(name)
        if amount == before:
            return
        self.amounts[name] = amount
        if fade is None:
            fade = snapshot.fade_in if amount > before else snapshot.fade_out
        for place, shape in self._shapes.items():
            if name in shape.snapshots:
                self._apply(place, fade, unhurried=False)

    def _apply(self, place: tuple[str, str], fade: float, unhurried: bool) -> None:
        """Lays the overlay on one setting. If `unhurried`, it cuts no fade short."""
        now = self._host.launcher.control.time
        if unhurried:
            fade = max(fade, self._fades_until.get(place, 0) - now)
        self._fades_until[place] = now + fade
        bus, setting = place
        overlay = None
        if shape := self._shapes.get(place):
            levels = [self._at(curve) for curve in shape.curves]
            blends = [(value, self.amounts[name]) for name, value in shape.snapshots.items()]
            overlay = partial(_heard, setting, shape.constant, levels, blends)
        self._host.buses[bus].overlay(setting, overlay, fade)


def _heard(
    setting: str,
    constant: float | None,
    levels: list[float],
    blends: list[tuple[float, float]],
    own: float,
    set_by_game: bool,
) -> float:
    """Returns what is heard. Gains multiply, the lowest cutoff holds, and else the last does."""
    value = own if constant is None or set_by_game else constant
    if setting == "trim":
        gains = [1 + (gain - 1) * amount for gain, amount in blends]
        value = math.prod([own, 1 if constant is None else constant, *levels, *gains])
    elif setting == "cutoff":
        asked = [*levels, own] if set_by_game else levels
        rest = min(asked, default=value)
        pulled = [rest * (hz / rest) ** amount for hz, amount in blends if amount]
        value = min([*asked, *pulled], default=rest)
    else:
        value = levels[-1] if levels else value
        for wanted, amount in blends:
            if setting in FREQUENCIES:
                value *= (wanted / value) ** amount
            else:
                value += (wanted - value) * amount
    lowest, highest = RANGES[setting]
    return min(max(value, lowest), highest)

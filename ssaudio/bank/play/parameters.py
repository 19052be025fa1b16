"""The global values that curves and switches follow."""

import math
from collections.abc import Iterable
from numbers import Real

import numpy as np

from ssaudio.bank.load.schema import MEASURED_PARAMETERS, BankSchema
from ssaudio.engine.banks import Value


class GlobalParameters:
    """Holds each parameter's value for the whole engine: the game's, or else a bank's default."""

    def __init__(self) -> None:
        self.values: dict[str, Value] = {}  # what has been set, over the banks' defaults
        self.tried: dict[str, Value] = {}  # in the inspector; they win over every other value
        self._set: dict[str, Value] = {}
        self._defaults: dict[str, Value] = {}
        self._curved: set[str] = set()

    def get(self, name: str) -> Value:
        return self.values.get(name, 0)

    def as_set(self, name: str) -> Value:
        """Returns the game's own value, whatever is being tried."""
        return self._set.get(name, self._defaults.get(name, 0))

    def set(self, name: str, value: Value | None, *, trying: bool = False) -> bool:
        """Stores the value. Returns True if that may change what is heard."""
        before, given = self.values.pop(name, None), self.tried if trying else self._set
        given.pop(name, None)
        if value is not None:
            given[name] = value
        for values in (self._defaults, self._set, self.tried):
            if name in values:
                self.values[name] = values[name]
        return trying or self.values.get(name) != before

    def declare(self, schemas: Iterable[BankSchema]) -> None:
        """Takes the defaults, and which parameters must be numbers, from the loaded banks."""
        self._defaults, self._curved = {}, set()
        for schema in schemas:
            self._defaults |= schema.parameters
            self._curved |= schema.curved
        self.values = self._defaults | self._set | self.tried

    def checked(self, name: str, value: Value | None) -> Value | None:
        """Returns a value from the game as it is kept, or raises what is wrong with it."""
        if not isinstance(name, str):
            raise TypeError(f"a parameter's name is a str, not {name!r}")
        if name in MEASURED_PARAMETERS:
            raise ValueError(f"the engine measures {name} itself, so it is no parameter to set")
        if isinstance(value, str):
            if name in self._curved:
                raise TypeError(f"a curve follows {name!r}, so it must be a number, not {value!r}")
            return value
        if value is None:
            return None
        if not isinstance(value, float | int | Real | np.bool_):
            raise TypeError(f"parameter {name!r} must be a number or a str, not {value!r}")
        if not math.isfinite(value):
            raise ValueError(f"parameter {name!r} must be finite (got {value!r})")
        return bool(value) if isinstance(value, bool | np.bool_) else float(value)

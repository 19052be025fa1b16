"""An attribute of an `Engine` that lives in the core."""

from typing import Any, Generic, TypeVar

from ssaudio.engine.banks import ENGINE_PARAMETERS
from ssaudio.native import lib, tidy

T = TypeVar("T", float, int, bool)


class Setting(Generic[T]):
    """Reads a field of the core's `ssa_scene`, and sets it by the `ssa_set_*` of its name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name.lstrip("_")
        self._setter = getattr(lib, f"ssa_set_{self._name}")

    def __get__(self, engine: Any, owner: type) -> T:
        if engine is None:
            return self  # type: ignore[return-value]
        value = getattr(engine.control.read(engine._settings, lib.ssa_get_scene), self._name)
        return tidy(value) if isinstance(value, float) else value  # type: ignore[return-value]

    def __set__(self, engine: Any, value: T) -> None:
        try:
            engine.control.change(value, self._setter, value)
        except (TypeError, ValueError, OverflowError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"{self._name}: {error}") from None
        engine.control.tried.pop(("setting", self._name), None)
        if engine.banks and self._name in ENGINE_PARAMETERS:
            engine.banks.set_measured(self._name, getattr(engine, self._name))

"""What pages have changed in the mix, to try it out. Each change ends when its page closes."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ssaudio.engine.banks import ENGINE_PARAMETERS, Tunable
from ssaudio.engine.engine import Engine
from ssaudio.native import choose


class Trials:
    """Carries out the pages' commands, and remembers how to undo each."""

    def __init__(self, engine: Engine) -> None:
        self.selected: dict[int, int] = {}  # the voice that each page wants explained
        self.changed = False  # since the last frame
        self._engine = engine
        self._pages: set[int] = set()
        # By kind and name: the page that is trying it, and how to undo that.
        self._undo: dict[tuple[str, str], tuple[int, Callable[[], None]]] = engine.control.tried

    def tunables(self) -> list[tuple[Tunable, bool]]:
        """Returns all that can be tried, each with whether it is being. Needs the lock."""
        engine = self._engine
        every = [Tunable("setting", name, getattr(engine, name)) for name in ENGINE_PARAMETERS]
        every += engine.banks.tunables() if engine.banks else []
        return [(each, (each.kind, each.name) in self._undo) for each in every]

    def open_page(self, page: int) -> None:
        self._pages.add(page)

    def close_page(self, page: int) -> None:
        with self._engine.batch():
            self._pages.discard(page)
            self.selected.pop(page, None)
            for key in [key for key, (owner, _) in self._undo.items() if owner == page]:
                self._end(key)

    def close(self) -> None:
        for page in list(self._pages):
            self.close_page(page)

    def obey(self, page: int, kind: str, name: str, value: Any) -> None:
        """Tries a value or, with None, stops trying. Nonsense is a ValueError or TypeError."""
        with self._engine.batch():
            if page not in self._pages:
                raise ValueError("that page has closed")
            if kind == "select":
                self.selected[page] = int(name)
            elif value is None:
                self._end((kind, name))
            else:
                self._undo[kind, name] = page, self._try(kind, name, value)
            self.changed = True

    def _end(self, key: tuple[str, str]) -> None:
        if key in self._undo:
            self._undo.pop(key)[1]()
            self.changed = True

    def _try(self, kind: str, name: str, value: Any) -> Callable[[], None]:
        """Makes a change, and returns what undoes it."""
        engine, banks = self._engine, self._engine.banks
        if kind in ("muted", "solo"):
            return self._write((kind, name), engine.buses[name], kind, bool(value))
        known = {f"{each.kind} {each.name}": each for each, _ in self.tunables()}
        tunable = choose("control", f"{kind} {name}", known)
        if tunable.cases:
            choose("case", value, dict.fromkeys(tunable.cases))
        elif not tunable.lowest <= value <= tunable.highest:
            raise ValueError(f"{name} is from {tunable.lowest:g} to {tunable.highest:g}")
        if kind == "setting" or banks is None:
            return self._write((kind, name), engine, name, value)
        attempt = banks.try_parameter if kind == "parameter" else banks.try_snapshot
        attempt(name, value)
        return partial(attempt, name, None)

    def _write(
        self, key: tuple[str, str], owner: object, field: str, value: object
    ) -> Callable[[], None]:
        """Sets a field. Returns what puts back the game's own value, not an earlier trial's."""
        _, undo = self._undo.get(key, (0, partial(setattr, owner, field, getattr(owner, field))))
        setattr(owner, field, value)
        return undo

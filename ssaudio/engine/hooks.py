"""Functions of the game's that are called when something happens."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., object])


class Hook(list[Callable[..., object]]):
    """Lists functions to call, and as a decorator adds one. Each takes one value, or none."""

    def __call__(self, function: F) -> F:
        self.append(_checked(function))
        return function

    def assign(self, functions: Any) -> None:
        """Holds only this function, or these, or with None nothing."""
        many = functions if isinstance(functions, list | tuple) else [functions]
        self[:] = [_checked(function) for function in many if function is not None]

    def calls(self, value: int | None) -> list[Callable[[], object]]:
        """Returns a call for each function, so that one that raises costs no other its turn."""
        return [partial(f, value) if _takes_an_argument(f) else f for f in self]


def _checked(function: F) -> F:
    if not callable(function):
        raise TypeError(f"a hook must be callable, not {function!r}")
    return function


def _takes_an_argument(function: Callable[..., object]) -> bool:
    """Returns True if it needs one: `voice.stop` must not be given an entity as its fade."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # a built-in that does not say
        return True
    return any(p.default is p.empty and p.kind < p.KEYWORD_ONLY for p in parameters)

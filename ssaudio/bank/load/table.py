"""Takes typed values out of TOML tables, and notes every mistake in place of stopping at one."""

import difflib
import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from ssaudio.bank.load.schema import Range

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_MOST_SUGGESTIONS = 200  # each takes a look at every name, so thousands would take minutes


class Mistakes(list[str]):
    def __init__(self, file: object) -> None:
        self._file = file

    def add(self, key: str, problem: str) -> None:
        self.append(f"{self._file}: {key}: {problem}")

    def nearest(self, name: str, names: Collection[str], cutoff: float = 0.6) -> str:
        """Returns a suggestion to end a message with, or nothing."""
        if len(self) >= _MOST_SUGGESTIONS:
            return ""
        folded = {known.casefold(): known for known in names}
        close = difflib.get_close_matches(name.casefold(), folded, 1, cutoff)
        return f"; did you mean {shown(folded[close[0]])}?" if close else ""


def shown(value: object) -> str:
    """Returns a value much as it is written in TOML."""
    if isinstance(value, dict):
        return "a table"
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 200 else f"{text[:200]}..."


def is_number(value: object, lowest: float, highest: float) -> bool:
    return type(value) in (int, float) and lowest <= value <= highest  # type: ignore[operator]


def spelt(name: str, words: Collection[str]) -> str:
    """Returns the word that `name` is in another letter case, or else `name`."""
    return name.lower() if name not in words and name.lower() in words else name


class TomlTable:
    """Reads one table. A getter gives None for a key that is absent or wrong."""

    def __init__(self, values: Any, key: str, mistakes: Mistakes) -> None:
        self.key, self.mistakes = key, mistakes
        self.readable = isinstance(values, dict)
        self.values: dict[str, Any] = values if self.readable else {}
        if not self.readable:
            mistakes.add(key, f"must be a table of keys and values, not {shown(values)}")

    def key_of(self, name: str) -> str:
        written = name if _BARE_KEY.fullmatch(name) else shown(name)
        return f"{self.key}.{written}" if self.key else written

    def fault(self, name: str, problem: str) -> None:
        self.mistakes.add(self.key_of(name), problem)

    def expected(self, name: str, what: str) -> None:
        self.fault(name, f"must be {what}, not {shown(self.values[name])}")

    def respell(self, words: Collection[str]) -> None:
        """Gives the keys that are among our own words their usual letter case."""
        if all(name in words or name.islower() for name in self.values):
            return
        written = dict(self.values)
        self.values.clear()
        for name, value in written.items():
            if (word := spelt(name, words)) in self.values:
                self.fault(name, f"is given twice, since letter case does not count in {word}")
            self.values.setdefault(word, value)

    def allow(self, names: Collection[str]) -> None:
        self.respell(names)
        for name, value in self.values.items():
            if name not in names:
                hint = self.mistakes.nearest(name, names)
                if not hint and isinstance(value, dict) and self.key:
                    hint = '; a name with a dot in it needs quotes, as in [sounds."ui.click"]'
                self.fault(name, f"unknown key{hint or '; the keys here are ' + ', '.join(names)}")

    def require(self, *names: str) -> None:
        for name in names:
            if name not in self.values and self.readable:
                self.fault(name, "is missing")

    def table(self, name: str) -> "TomlTable":
        return TomlTable(self.values.get(name, {}), self.key_of(name), self.mistakes)

    def tables(self, name: str) -> Iterator[tuple[str, "TomlTable"]]:
        """Yields the named tables in a table."""
        outer = self.table(name)
        return ((inner, outer.table(inner)) for inner in outer.values)

    def items(self, name: str) -> list[tuple[str, Any]]:
        """Returns a list's keys, counted from 1, and values. One value alone is a list of one."""
        if name not in self.values:
            return []
        value, key = self.values[name], self.key_of(name)
        if not isinstance(value, list):
            return [(key, value)]
        return [(f"{key}[{place}]", item) for place, item in enumerate(value, 1)]

    def number(self, name: str, lowest: float, highest: float) -> float | None:
        value = self.values.get(name)
        if value is None or is_number(value, lowest, highest):
            return value
        self.expected(name, f"a number from {lowest:g} to {highest:g}")
        return None

    def whole_number(self, name: str, lowest: int, highest: int) -> int | None:
        if (value := self.values.get(name)) is None:
            return None
        if is_number(value, lowest, highest) and value % 1 == 0:
            return int(value)
        self.expected(name, f"a whole number from {lowest} to {highest}")
        return None

    def range(self, name: str, lowest: float, highest: float) -> Range | None:
        if (value := self.values.get(name)) is None:
            return None
        ends = value if isinstance(value, list) else [value, value]
        if len(ends) == 2 and all(is_number(end, lowest, highest) for end in ends):
            return min(ends), max(ends)
        self.expected(name, f"a number, or [low, high], from {lowest:g} to {highest:g}")
        return None

    def flag(self, name: str) -> bool | None:
        if isinstance(value := self.values.get(name), bool | None):
            return value
        self.expected(name, "true or false, with no quotes")
        return None

    def text(self, name: str) -> str | None:
        value = self.values.get(name)
        if value is None or (isinstance(value, str) and value):
            return value
        self.expected(name, "a name in quotes")
        return None

    def choice(self, name: str, kind: str, choices: Collection[str]) -> str | None:
        if (value := self.text(name)) is None:
            return None
        if (word := spelt(value, choices)) in choices:
            return word
        self.fault(name, self.unknown(kind, value, choices))
        return None

    def unknown(self, kind: str, name: str, choices: Collection[str]) -> str:
        hint = self.mistakes.nearest(name, choices) or f"; choose from {', '.join(choices)}"
        return f"unknown {kind} {shown(name)}{hint}"


def present(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}

"""Reads what a sound chooses among: its files, in each language, and its generated sounds."""

import re
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

from ssaudio.bank.load.curve_reader import LONGEST
from ssaudio.bank.load.files import Finder, has_wildcard
from ssaudio.bank.load.generated import GENERATED, PREFIX
from ssaudio.bank.load.languages import (
    LANGUAGE,
    PLACEHOLDER,
    filled,
    find_languages,
    language_name,
)
from ssaudio.bank.load.schema import BankSchema, SoundSchema
from ssaudio.bank.load.table import TomlTable, shown
from ssaudio.media.marker import Marker


class TakeReader:
    """Fills in sounds' takes. One with `{language}` in a path becomes a switch on the language."""

    def __init__(self, bank: TomlTable, schema: BankSchema, finder: Finder) -> None:
        self._bank, self._schema, self._finder = bank, schema, finder
        self._mistakes = bank.mistakes
        self._translated: list[tuple[SoundSchema, TomlTable]] = []

    def read(self, sound: SoundSchema, table: TomlTable) -> None:
        if _translated_paths(table):
            self._translated.append((sound, table))
            return
        found = [self._files(*item) for item in table.items("files")]
        _set_takes(sound, found + [self._generated(*item) for item in table.items("synth")])
        if _is_by_language(table):
            table.fault("markers", "can differ by language only if `files` has {language} in it")
        else:
            sound.markers = _markers(table, "markers")

    def read_languages(self) -> None:
        """Gives the translated sounds their cases, which needs all of them to have been read."""
        languages = self._languages()
        for sound, table in self._translated:
            sound.switch, sound.translated = LANGUAGE, True
            self._schema.switches.append(sound)
            markers = self._markers_by_language(table, languages)
            for language, spellings in languages.items():
                found = [self._translation(*item, spellings) for item in table.items("files")]
                lacks = [
                    i for i, takes in zip(table.items("files"), found, strict=True) if not takes
                ]
                for key, pattern in lacks:
                    path = shown(filled(str(pattern), spellings[0]))
                    self._schema.gaps.append((key, f"{shown(spellings[0])} lacks {path}"))
                if language not in markers:
                    lack = f"{shown(spellings[0])} has no markers"
                    self._schema.gaps.append((table.key_of("markers"), lack))
                if not lacks:
                    case = SoundSchema(f"{sound.key}[{language}]", markers=markers.get(language))
                    case = replace(case, weights=sound.weights, sequence=sound.sequence)
                    sound.children[language] = _set_takes(case, found)
            if not sound.children:
                paths = ", ".join(map(shown, _translated_paths(table)))
                table.fault("files", f"no language has {paths}")

    def _languages(self) -> dict[str, list[str]]:
        """Returns each language's spellings. The default is first, as others fall back on it."""
        paths = [path for _, table in self._translated for path in _translated_paths(table)]
        languages: dict[str, list[str]] = {}
        for spelling in sorted(find_languages(paths, self._finder)):
            languages.setdefault(language_name(spelling), []).append(spelling)
        if listed := self._bank.items("languages"):
            for key, name in listed:
                if not (isinstance(name, str) and re.fullmatch(r"[\w -]+", name)):
                    self._mistakes.add(key, f'must be a name such as "en", not {shown(name)}')
            names = {language_name(name): str(name) for _, name in listed}
            languages = {key: [*languages.get(key, ()), name] for key, name in names.items()}
        default = language_name(self._bank.table("parameters").values.get(LANGUAGE))
        return dict(sorted(languages.items(), key=lambda item: item[0] != default))

    def _markers_by_language(
        self, table: TomlTable, languages: dict[str, list[str]]
    ) -> dict[str, tuple[Marker, ...] | None]:
        if not _is_by_language(table):
            return dict.fromkeys(languages, _markers(table, "markers"))
        own = table.table("markers")
        for name in own.values:
            if languages and language_name(name) not in languages:
                own.fault(name, own.unknown("language", name, languages))
        return {language_name(name): _markers(own, name) for name in own.values}

    def _translation(self, key: str, pattern: Any, spellings: list[str]) -> list[str]:
        if not (isinstance(pattern, str) and PLACEHOLDER.search(pattern)):
            return self._files(key, pattern)
        return next(filter(None, (self._finder.find(filled(pattern, s)) for s in spellings)), [])

    def _files(self, key: str, pattern: Any) -> list[str]:
        if not isinstance(pattern, str):
            self._mistakes.add(key, f"must be a path in quotes, not {shown(pattern)}")
            return []
        if found := self._finder.find(pattern):
            return found
        if any(character < " " for character in pattern):
            hint = "; in double quotes a backslash starts an escape, so write / in its place"
        elif "{" in pattern:
            hint = "; only {language} is filled in"
        else:
            name = PureWindowsPath(pattern).name
            hint = self._mistakes.nearest(name, self._finder.neighbours(pattern))
        problem = "no audio file matches" if has_wildcard(pattern) else "there is no file"
        self._mistakes.add(key, f"{problem} {shown(pattern)}{hint}")
        return []

    def _generated(self, key: str, name: Any) -> list[str]:
        if isinstance(name, str) and name.casefold() in GENERATED:
            return [PREFIX + name.casefold()]
        hint = self._mistakes.nearest(str(name), GENERATED)
        self._mistakes.add(key, f"there is no generated sound {shown(name)}{hint}")
        return []


def _set_takes(sound: SoundSchema, found: list[list[str]]) -> SoundSchema:
    """Takes what each entry of its list has found. An entry's files share its weight."""
    if sound.sequence:
        sound.takes = tuple(take for takes in found for take in sorted(takes, key=_by_number))
    elif found and len(sound.weights) == len(found):
        sound.takes = tuple(take for takes in found for take in takes)
        pairs = zip(sound.weights, found, strict=True)
        sound.weights = tuple(weight / len(takes) for weight, takes in pairs for _ in takes)
    else:
        sound.takes = tuple(dict.fromkeys(take for takes in found for take in takes))
    return sound


def _by_number(path: str) -> list[str | int]:
    """Sorts step_2 before step_10."""
    parts = re.split(r"([0-9]+)", path.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def _translated_paths(table: TomlTable) -> list[str]:
    paths = [path for _, path in table.items("files") if isinstance(path, str)]
    return [path for path in paths if PLACEHOLDER.search(path)]


def _is_by_language(table: TomlTable) -> bool:
    markers = table.values.get("markers")
    return isinstance(markers, dict) and any(isinstance(v, list | dict) for v in markers.values())


def _markers(owner: TomlTable, name: str) -> tuple[Marker, ...] | None:
    if name not in owner.values:
        return None
    markers = []
    for key, values in owner.items(name):
        if not isinstance(values, dict):
            form = '{ time = 1.5, text = "Hello" }'
            owner.mistakes.add(key, f"must be a table such as {form}, not {shown(values)}")
            continue
        table = TomlTable(values, key, owner.mistakes)
        table.allow(("time", "text"))
        table.require("time")
        time, text = table.number("time", 0, 24 * LONGEST), values.get("text", "")
        if not isinstance(text, str):
            table.expected("text", "in quotes")
        elif time is not None:
            markers.append(Marker(float(time), text))
    return tuple(markers)

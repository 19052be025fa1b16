"""Finds the languages that `{language}` stands for in a bank's paths."""

import re
from collections.abc import Iterable

from ssaudio.bank.load.files import Finder

LANGUAGE = "language"
PLACEHOLDER = re.compile(r"\{language\}", re.IGNORECASE)


def language_name(value: object) -> str:
    """Returns one spelling for "pt-BR", "pt_BR" and "pt-br"."""
    return str(value).casefold().replace("_", "-")


def filled(pattern: str, language: str) -> str:
    return PLACEHOLDER.sub(lambda _: language, pattern)


def find_languages(patterns: Iterable[str], finder: Finder) -> set[str]:
    """Returns all that `{language}` stands for in the files that exist, as they spell it."""
    found = set()
    for pattern in patterns:
        parts = re.split(r"[\\/]+", pattern)
        index = next(i for i, part in enumerate(parts) if PLACEHOLDER.search(part))
        is_file = index == len(parts) - 1
        before, after = map(_as_regex, PLACEHOLDER.split(parts[index])[:2])
        # In a file's name only a code counts, or "hello_{language}" would find "hello_again_en".
        code = r"[a-z]{2,3}(?:[-_](?:[a-z]{2}|han[st]|\d{3}))?|[a-z]+" if is_file else ".+"
        shape = re.compile(f"{before}({code}){after}", re.IGNORECASE)
        wild = "/".join([*parts[:index], filled(parts[index], "*")])
        for name in finder.names(wild, folders=not is_file):
            if (match := shape.fullmatch(name)) and finder.find(filled(pattern, match[1])):
                found.add(match[1])
    return found


def _as_regex(glob: str) -> str:
    return re.escape(glob).replace(r"\*", ".*?").replace(r"\?", ".")

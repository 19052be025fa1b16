"""Imports run one way, down the list of docs/architecture.md."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import ssaudio

ROOT = Path(ssaudio.__file__).parent
ORDER = [
    *("__main__", "cli", "hosts", "", "ecs", "inspector"),
    *("bank", "bank.play", "bank.load", "engine", "synth", "media", "device", "wav", "native"),
    "errors",
]
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix("__init__").strip("."): path
    for path in ROOT.rglob("*.py")
    if path.parent.parent.name != "native"
}


def imports(module):
    """Wherever they stand: in a function, or under TYPE_CHECKING."""
    for node in ast.walk(ast.parse(SOURCES[module].read_text(encoding="utf-8"))):
        names = [alias.name for alias in getattr(node, "names", ()) if isinstance(alias, ast.alias)]
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0
            inner = (f"{node.module}.{name}" for name in names)
            names = [n if n.removeprefix("ssaudio.") in SOURCES else node.module for n in inner]
        for name in names:
            if name.partition(".")[0] == "ssaudio":
                yield name.removeprefix("ssaudio").strip(".")


def folder(module):
    return max((name for name in ORDER if f"{module}.".startswith(f"{name}.") or not name), key=len)


def test_no_module_is_in_a_cycle():
    graph = {module: set(imports(module)) for module in SOURCES}
    assert "engine.options" in graph["engine.voice"]
    assert set(TopologicalSorter(graph).static_order()) == set(SOURCES)


def test_no_folder_imports_one_above_it():
    upward = [
        (module, imported)
        for module in SOURCES
        for imported in imports(module)
        if ORDER.index(folder(imported)) < ORDER.index(folder(module))
    ]
    assert upward == []


def test_only_one_file_sees_espers_tables():
    prying = [m for m, path in SOURCES.items() if re.search(r"esper\._", path.read_text("utf-8"))]
    assert prying == ["ecs.watch.world"]


def test_no_two_classes_share_a_name():
    names = re.findall(
        r"(?m)^class ([A-Z]\w*)", "".join(p.read_text("utf-8") for p in SOURCES.values())
    )
    assert [name for name in names if names.count(name) > 1] == []

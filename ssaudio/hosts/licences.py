"""Finds the licence of everything that a bundle holds."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from importlib import metadata
from pathlib import Path

_LICENCE = re.compile(r"licen[cs]|copying|copyright|notice", re.IGNORECASE)
_LIBRARY = re.compile(r"lib.*\.so[.\d]*|.*\.(dll|dylib)", re.IGNORECASE)


def write_licences(folder: Path, sources: Mapping[Path, Path], python_library: Path) -> list[str]:
    """Writes a text file for each work. Returns the names of those with no licence to be found.

    `sources` gives the original of each file that was gathered.
    """
    works = {f"Python-{sys.version.split()[0]}": _of_python()}
    rest = dict(sources)
    for package in metadata.distributions():
        files = package.files or []
        names = {Path(f"{file}c" if file.suffix == ".py" else file) for file in files}
        if names & rest.keys():
            found = [Path(file.locate()) for file in files if _is_licence(file)]
            works[f"{package.name}-{package.version}"] = found
            rest = {name: source for name, source in rest.items() if name not in names}
    for name, source in rest.items():
        if _LIBRARY.fullmatch(name.name) and source.resolve() != python_library:
            works[name.name] = [*_from_conda(source), *_from_the_system(source)]

    folder.mkdir()
    for work, found in works.items():
        if found:
            texts = (b"==== %s ====\n\n%s" % (_title(path), path.read_bytes()) for path in found)
            (folder / f"{work}.txt").write_bytes(b"\n\n".join(texts))
    return [work for work, found in works.items() if not found]


def _is_licence(file: metadata.PackagePath) -> bool:
    is_text = file.suffix not in (".py", ".pyc", ".pyi")
    return is_text and bool(_LICENCE.search(str(file))) and Path(file.locate()).is_file()


def _title(path: Path) -> bytes:
    return "/".join(path.parts[-2:]).encode(errors="replace")


def _of_python() -> list[Path]:
    folders = sysconfig.get_path("stdlib"), sys.base_prefix
    return [path for folder in folders for path in Path(folder).glob("LICENSE*.txt")]


def _from_conda(library: Path) -> Iterator[Path]:
    for record in Path(sys.base_prefix).glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if any(library.name.lower() == Path(file).name.lower() for file in package["files"]):
            licences = Path(package.get("extracted_package_dir", ""), "info", "licenses")
            yield from sorted(path for path in licences.rglob("*") if path.is_file())


def _from_the_system(library: Path) -> list[Path]:
    if sys.platform == "win32":  # python.org's licence covers the libraries that come with it
        is_pythons = library.parent in (Path(sys.base_prefix), Path(sys.base_prefix, "DLLs"))
        return _of_python() if is_pythons else []
    real = str(library.resolve())
    owners = _ask("dpkg-query", "--search", real, real.removeprefix("/usr"))
    paths = [f"/usr/share/doc/{owner.partition(':')[0]}/copyright" for owner in owners[:1]]
    paths += _ask("rpm", "--query", "--licensefiles", "--file", real)
    return [path for path in map(Path, paths) if path.is_file()]


def _ask(*command: str) -> list[str]:
    if not shutil.which(command[0]):
        return []
    return subprocess.run(command, capture_output=True, text=True).stdout.splitlines()

"""Makes a folder in which the world library runs on a machine that has no Python."""

import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ssaudio.errors import AudioError
from ssaudio.hosts import build
from ssaudio.hosts.delivery import deliver
from ssaudio.hosts.licences import write_licences

PYTHON = "ssaudio_python"
"""The folder of a bundle that holds Python, and all that it imports."""


def write_bundle(folder: Path) -> list[str]:
    """Makes the bundle in `folder`, or brings it up to date.

    Returns a sentence for each thing that the user must see to before they ship it.
    """
    python_library, licences = build.python_library(), folder / "licenses"
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, "draft")
        sources, lacks = _gather(Path(scratch), draft / PYTHON)
        library = next(
            name for name, source in sources.items() if source.resolve() == python_library
        )
        _drop_debugging_data(draft / PYTHON, library)
        paths = [_confine(draft / PYTHON, library), *_needed_first(sources, library), library]
        build.draft_libraries(draft, [str(Path(PYTHON, path)) for path in paths])
        for name in "include", "lua", "csharp":
            shutil.copytree(build.FOLDER / name, draft / name)
        unlicensed = write_licences(draft / licences.name, sources, python_library)
        deliver(draft, folder, always_ours=build.WORLD)
    return lacks + [f"found no licence for {work}: add it to {licences}" for work in unlicensed]


def _gather(scratch: Path, target: Path) -> tuple[dict[Path, Path], list[str]]:
    """Has PyInstaller fill `target`. Returns each file's origin, and what it could not find."""
    if importlib.util.find_spec("PyInstaller") is None:
        raise AudioError("a bundle is gathered by PyInstaller: pip install 'ssaudio[bundle]'")
    spec = "from ssaudio.hosts.freezing.gather import gather\ngather()\n"
    (scratch / "world.spec").write_text(spec, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-m", "PyInstaller", "--log-level=WARN", "world.spec"],
        cwd=scratch,  # where no module of the user's can be mistaken for one that we import
        env=os.environ | {"PYINSTALLER_CONFIG_DIR": str(scratch)},
        capture_output=True,
    )
    said = done.stderr.decode(errors="replace").strip()
    if done.returncode:
        raise AudioError(f"PyInstaller failed:\n{said}")
    target.parent.mkdir()
    (scratch / "dist/world/_internal").rename(target)
    sources = json.loads((scratch / "sources.json").read_bytes())
    lacks = re.findall(r"Library not found: [^\r\n]*", said)
    return {Path(name): Path(source) for name, source in sources.items()}, lacks


def _drop_debugging_data(python: Path, library: Path) -> None:
    """It is 20 MB of a Python that was built from source. The rest is left as it came."""
    if sys.platform == "linux":  # where PyInstaller needs binutils too
        for file in [python / library, *python.glob("**/lib-dynload/*.so")]:
            if b".debug_info" in file.read_bytes():
                subprocess.run(["strip", "--strip-debug", file], check=True)


def _confine(python: Path, library: Path) -> Path:
    """Writes the file that is Python's whole search path. Returns the program that it goes with.

    There is no such program. The name is the one that Windows' Python looks for first.
    """
    program = library.name.partition(".")[0]
    extensions = [path.relative_to(python).as_posix() for path in python.glob("**/lib-dynload")]
    search = "".join(f"{path}\n" for path in [".", *extensions])
    (python / f"{program}._pth").write_text(search, encoding="utf-8")
    return Path(program)


def _needed_first(sources: dict[Path, Path], python_library: Path) -> list[Path]:
    """Returns the libraries that Linux would not look for in the bundle, each after its own."""
    if sys.platform != "linux":
        return []
    loose = [name for name in sources if len(name.parts) == 1 and name.match("lib*.so*")]
    loose = [name for name in loose if name != python_library]
    return sorted(loose, key=lambda n: subprocess.check_output(["ldd", sources[n]]).count(b"\n"))

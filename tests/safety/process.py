"""What this process holds, as Linux reports it."""

import gc
import mmap
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


class Usage(NamedTuple):
    mapped_mib: float
    resident_mib: float
    python_blocks: int
    files: int
    threads: int


def usage():
    gc.collect()
    pages = Path("/proc/self/statm").read_text().split()[:2]
    return Usage(
        *(int(count) * mmap.PAGESIZE / 2**20 for count in pages),
        sys.getallocatedblocks(),
        *(len(list(Path("/proc/self", name).iterdir())) for name in ("fd", "task")),
    )


def growth(since):
    return Usage(*(now - before for now, before in zip(usage(), since, strict=True)))

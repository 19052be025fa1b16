"""Notes how long a busy machine keeps the sound waiting, from a process that needs no GIL of ours.

Run as a program, it prints a file's size and some threads' waiting time until its input closes.
"""

import contextlib
import os
import select
import subprocess
import sys
import threading
from pathlib import Path


def seconds_kept_waiting(tasks):
    """How long these threads have been ready to run, with no core to run on."""
    queued = sum(int(Path(task, "schedstat").read_text().split()[1]) for task in tasks)
    stolen = int(Path("/proc/stat").read_text().split()[8])  # by the host of a virtual machine
    return queued / 1e9 + stolen / os.sysconf("SC_CLK_TCK")


@contextlib.contextmanager
def witness(server, recording):
    """Gives a list that, after the block, holds pairs of frames recorded and seconds waited.

    The waits are those of the server's threads, and of our own that Python did not start.
    """
    pids = [os.getpid(), *(process.pid for process in server.processes)]
    pythons = {str(thread.native_id) for thread in threading.enumerate()}
    tasks = [
        t for pid in pids for t in Path(f"/proc/{pid}/task").iterdir() if t.name not in pythons
    ]
    command = [sys.executable, "-I", __file__, recording.path, *tasks]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield (notes := [])
        for size, waited in map(bytes.split, process.communicate()[0].splitlines()):
            notes.append((int(size) // (4 * recording.channels), float(waited)))


if __name__ == "__main__":
    path, *tasks = sys.argv[1:]

    def note():
        return f"{Path(path).stat().st_size} {seconds_kept_waiting(tasks)}"

    lines = [note()]
    print(flush=True)
    while not select.select([sys.stdin], [], [], 0.02)[0]:
        lines.append(note())
    print(*lines, note(), sep="\n")

"""What an open inspector adds to a tick. Run `python -m benchmarks.inspector` to print it."""

import contextlib
import io
import subprocess
import sys
import threading
import time
import warnings
from collections.abc import Iterator

import esper

from benchmarks.ecs import Position, _crowd, _game, _hum
from benchmarks.rows import Row, under
from ssaudio import ecs

_PAGE = """
import sys, urllib.request
frames = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(sys.argv[1] + "frames")
print(flush=True)
for line in frames: pass
"""


def added(count: int = 1000, ticks: int = 180, rounds: int = 3) -> float:
    """Gives the mean CPU time of a tick with a page reading, less that with none.

    The game runs in real time. The inspector's own threads count too, as they take the GIL.
    """
    with _game(position=Position, units_per_meter=32) as engine:
        esper.create_entity(Position(0, 0), ecs.Listener())
        hum = _hum()
        play = _crowd(count, False, lambda: ecs.Emitter(hum))
        engine.muted = True
        with warnings.catch_warnings(action="ignore"):  # there may be no sound card
            engine.start()

        def run(ticks: int) -> float:
            spent, wall = -_in_other_threads(), time.monotonic()
            for tick in range(ticks):
                play()
                start = time.thread_time()
                esper.process()
                spent += time.thread_time() - start
                time.sleep(max(0, wall + tick / 60 - time.monotonic()))
            return (spent + _in_other_threads()) / ticks

        off, on = [], []
        for _ in range(rounds):
            run(30)
            off.append(run(ticks))
            with contextlib.redirect_stdout(io.StringIO()):
                inspector = engine.inspect()
            command = [sys.executable, "-c", _PAGE, inspector.url]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as page:
                page.stdout.readline()
                run(10)
                on.append(run(ticks))
                inspector.close()
        return min(on) - min(off)


def _in_other_threads() -> float:
    others = (thread.ident for thread in threading.enumerate()[1:])
    return sum(time.clock_gettime(time.pthread_getcpuclockid(ident)) for ident in others)


def rows() -> Iterator[Row]:
    yield under(
        "What an open inspector adds to a tick with 1,000 emitters", added() * 1e3, 0.3, " ms"
    )


if __name__ == "__main__":
    for count in (10, 1000, 10_000):
        print(f"{count:6,} emitters: {added(count) * 1e3:.3f} ms")

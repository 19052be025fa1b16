"""Runs a scripted scene: live on the sound card, or offline into a WAV and a plot."""

import argparse
import math
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeAlias

import esper
import numpy as np
from numpy.typing import NDArray

import ssaudio
from ssaudio import ecs
from ssaudio.wav import write_wav

TICK = 1 / 60

Chart: TypeAlias = Callable[[Any], None]
"""Draws on a matplotlib Axes."""


class Director:
    """What a script acts on. Time passes only in `wait` and `glide`."""

    def __init__(self, live: bool) -> None:
        self.audio = ecs.install() if live else ecs.install(ssaudio.Engine())
        self.time = 0.0
        self.events: list[tuple[float, str]] = []
        self.curves: dict[str, list[float]] = {}
        self.blocks: list[NDArray[np.float32]] = []
        self.chart: Chart | None = None  # a map for the plot, which then shows each ear
        self._live = live
        self._gauges: dict[str, Callable[[], float]] = {}
        self._began = 0.0

    def watch(self, **gauges: Callable[[], float]) -> None:
        """Names numbers from 0 to 1, for the live line and the plot."""
        self._gauges = gauges
        self.curves = {name: [] for name in gauges}

    def say(self, event: str) -> None:
        self.events.append((self.time, event))
        self.show("")
        print(f"{self.time:5.2f} s  {event}", flush=True)

    def wait(self, seconds: float) -> None:
        for _ in self._ticks(seconds):
            pass

    def glide(self, component: object, field: str, to: float, seconds: float) -> None:
        """Waits while one field of a component moves steadily to a new value."""
        start = getattr(component, field)
        for progress in self._ticks(seconds):
            setattr(component, field, start + (to - start) * progress)

    def show(self, line: str) -> None:
        """Rewrites the terminal's last line."""
        if self._live and sys.stdout.isatty():
            print(f"\r{line:79.79}\r", end="", flush=True)

    def _ticks(self, seconds: float) -> Iterator[float]:
        engine = self.audio.engine
        count = round(seconds / TICK)
        for tick in range(count):
            yield (tick + 1) / count
            esper.process(TICK)
            self._began = self._began or time.monotonic()
            self.time += TICK
            for name, gauge in self._gauges.items():
                self.curves[name].append(gauge())
            if self._live:
                self.show(self._status())
                time.sleep(max(0, self._began + self.time - time.monotonic()))
            else:
                self.blocks.append(engine.render(round(TICK * engine.sample_rate)))

    def _status(self) -> str:
        level_db = 20 * math.log10(max(self.audio.engine.buses["limiter"].level, 1e-3))
        meter = "#" * round((level_db + 60) / 4)
        values = "  ".join(f"{name} {curve[-1]:.2f}" for name, curve in self.curves.items())
        return f"{self.time:5.2f} s  [{meter:15}] {level_db:3.0f} dB  {values}"


def run(script: Callable[..., None], description: str | None, **files: str) -> None:
    """Plays `script(director)`. Each of `files` adds an option, which the script is given."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--out", type=Path, metavar="FILE.wav", help="render to a file instead")
    parser.add_argument("--plot", type=Path, metavar="FILE.png", help="draw a spectrogram instead")
    parser.add_argument(
        "--inspect",
        action="store_true",
        help="serve a page that shows the mix, or save it beside a file",
    )
    for name, purpose in files.items():
        parser.add_argument(f"--{name}", type=Path, metavar="FILE", help=purpose)
    inputs = vars(parser.parse_args())
    out, plot, inspect = inputs.pop("out"), inputs.pop("plot"), inputs.pop("inspect")
    if plot and not find_spec("matplotlib"):
        parser.error("--plot needs matplotlib: pip install '.[examples]'")
    if not (out or plot or ssaudio.devices()):
        print("There is no sound card, so this goes to a file.")
        out = Path(f"{script.__name__}.wav")

    try:
        for path in filter(None, inputs.values()):
            if any(target and target.exists() and target.samefile(path) for target in (out, plot)):
                raise ValueError(f"the output would overwrite {path}")
        _perform(lambda director: script(director, **inputs), out, plot, inspect)
    except (OSError, ValueError, ssaudio.AudioError, ssaudio.AudioWarning) as error:
        sys.exit(f"{parser.prog}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _perform(
    script: Callable[[Director], None], out: Path | None, plot: Path | None, inspect: bool
) -> None:
    director = Director(live=not (out or plot))
    with director.audio.engine as engine, warnings.catch_warnings():
        # A game would carry on without a sound that it cannot play. A demo should stop and say why.
        warnings.simplefilter("error", ssaudio.AudioWarning)
        inspector = director.audio.inspect() if inspect else None
        script(director)
        director.show("")
        if inspector and (beside := out or plot):
            inspector.save(page := beside.with_suffix(".inspector.html"))
            print(f"Wrote {page.resolve()}")
        elif inspector:
            engine.suspend()  # or the minute would fill with silence
            print("It has ended. The inspector stays open until Ctrl-C.", flush=True)
            while True:
                time.sleep(1)
    if out:
        write_wav(out, np.concatenate(director.blocks), engine.sample_rate)
        print(f"Wrote {out.resolve()}")
    if plot:
        from spectrogram import draw  # only a plot needs matplotlib

        draw(
            plot,
            np.concatenate(director.blocks),
            engine.sample_rate,
            director.curves,
            director.events,
            director.chart,
        )
        print(f"Wrote {plot.resolve()}")

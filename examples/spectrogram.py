"""Draws a rendered scene: its events and curves, over its spectrogram and level."""

import textwrap
from collections.abc import Callable
from pathlib import Path

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

WINDOW, HOP = 4096, 1024
LOWEST_HZ, HIGHEST_HZ = 80, 12_000
RANGE_DB = 65
FLOOR_DB = -80


def draw(
    path: Path,
    samples: NDArray[np.float32],
    sample_rate: int,
    curves: dict[str, list[float]],
    events: list[tuple[float, str]],
    chart: Callable[[Axes], None] | None = None,
) -> None:
    """With a `chart`, that is drawn above the rest, and each ear has a spectrogram of its own."""
    seconds = len(samples) / sample_rate
    padded = np.pad(samples, ((WINDOW // 2, WINDOW // 2), (0, 0)))
    windows = sliding_window_view(padded, WINDOW, axis=0)[::HOP]
    times = np.arange(len(windows)) * HOP / sample_rate
    hz = np.fft.rfftfreq(WINDOW, 1 / sample_rate)
    shown = (hz > 0.8 * LOWEST_HZ) & (hz < HIGHEST_HZ)
    power = np.abs(np.fft.rfft(windows * np.hanning(WINDOW))[..., shown]) ** 2
    labels = ["left ear, Hz", "right ear, Hz"] if chart else ["Hz"]
    power = power if chart else power.mean(axis=1, keepdims=True)
    spectrum_db = 10 * np.log10(power * hz[shown] + 1e-12)  # tilted, so that pink noise looks even
    level_db = 10 * np.log10(np.mean(windows**2, axis=(1, 2)) + 1e-12)

    with style.context("dark_background"):
        figure = Figure(figsize=(12, 11 if chart else 6), layout="constrained")
        rows = figure.add_gridspec(2, height_ratios=(4, 6)) if chart else figure.add_gridspec(1)
        if chart:
            chart(figure.add_subplot(rows[0]))
        heights = (1, *[4 / len(labels) ** 0.5] * len(labels), 1)
        timeline = rows[-1].subgridspec(len(heights), 1, height_ratios=heights)
        state, *spectra, level = np.ravel(np.array(timeline.subplots(sharex=True)))

        lanes = -np.arange(1, len(curves) + 1)
        for lane, curve in zip(lanes, curves.values(), strict=True):
            height = 0.8 * np.array(curve)
            state.fill_between(np.linspace(0, seconds, len(curve)), lane, lane + height, lw=0.5)
        state.set_yticks(lanes + 0.4, curves)
        state.set_ylim(lanes[-1] - 0.2, 0)

        top = spectrum_db.max()
        for spectrum, ear, name in zip(spectra, spectrum_db.swapaxes(0, 1), labels, strict=True):
            spectrum.pcolormesh(
                times, hz[shown], ear.T, vmin=top - RANGE_DB, vmax=top, cmap="magma"
            )
            spectrum.set(yscale="log", ylim=(LOWEST_HZ, HIGHEST_HZ), ylabel=name)
            spectrum.set_yticks((100, 300, 1000, 3000, 10_000), ("100", "300", "1k", "3k", "10k"))

        level.fill_between(times, FLOOR_DB, np.maximum(level_db, FLOOR_DB), color="slategray")
        level.set(xlim=(0, seconds), ylim=(FLOOR_DB, 0), xlabel="seconds", ylabel="dBFS")

        ends = [at for at, _ in events[1:]] + [seconds]
        for (at, event), end in zip(events, ends, strict=True):
            letters = max(6, int(135 * (end - at) / seconds))
            label = textwrap.fill(event, letters, break_long_words=False)
            state.text(at, 0.2, label, size=9, va="bottom")
            for axes in (state, *spectra, level):
                axes.axvline(at, color="white", linewidth=0.7, linestyle=":")
        figure.savefig(path, dpi=100)

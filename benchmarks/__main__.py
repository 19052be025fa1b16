"""Runs every benchmark, and prints the tables of docs/performance.md."""

import argparse
import sys
from itertools import chain

import matplotlib.pyplot as plt

from benchmarks import bundle, core, headphones, hosts, inspector, plays, targets, wide


def draw(costs: dict[str, float], path: str) -> None:
    _, axes = plt.subplots(figsize=(8, 2.8), layout="constrained")
    colours = ["#7b4fd6" if name.startswith("ssaudio") else "#a0a4ad" for name in costs]
    axes.bar_label(axes.barh(list(costs), list(costs.values()), color=colours), fmt=" %.2f")
    axes.invert_yaxis()
    axes.set_xlabel("1,024 moving voices: ns for each voice and frame (less is faster)")
    axes.spines[["top", "right"]].set_visible(False)
    plt.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chart", metavar="FILE.png", help="draw the voices workload")
    chart = parser.parse_args().chart

    costs, misses = targets.voice_costs(), 0
    print("| Work | Measured | Target |\n|---|---|---|")
    for row in chain(
        targets.voice_rows(costs),
        headphones.rows(),
        targets.mix_rows(),
        core.rows(),
        targets.tick_rows(),
        targets.edit_rows(),
        targets.door_rows(),
        targets.growth_rows(),
        targets.bank_rows(),
        targets.game_rows(),
        targets.file_rows(),
        plays.rows(),
        inspector.rows(),
        bundle.rows(),
    ):
        misses += not row.holds
        print(row)
    for table in (wide.main, hosts.main):
        print()
        table()
    if chart:
        draw(costs, chart)
    sys.exit(f"{misses} targets missed" if misses else 0)


main()

#!/usr/bin/env python3
"""Draws the SMEM rates in the JSON of `haystack-bench search` as a bar chart. Needs matplotlib."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from matplotlib import rcParams
from matplotlib.figure import Figure

SERIES = {
    "smem": ("SMEMs and their counts", "#1f6fb2"),
    "smem-hits": ("and up to 20 located hits each", "#e8973a"),
}
PLACES = {
    "device": "GPU, reads and results on the card",
    "budget": "the same, in a small budget",
    "host": "GPU, from and to host memory",
    "cpu": "CPU back end, {threads} threads",
    "minibwa": "minibwa, {threads} threads",
}


def draw(report: dict[str, Any]) -> Figure:
    rates = {
        (row["case"], row["on"]): row["amount"] / row["seconds"] / 1e6
        for row in report["rows"]
        if row["case"] in SERIES and row["on"] in PLACES
    }
    places = [place for place in PLACES if any(on == place for _, on in rates)]
    if report["failures"] or not places:
        sys.exit("; ".join(report["failures"]) or "the report has no SMEM cases")

    figure = Figure(figsize=(8, 1.7 + 0.55 * len(places)), layout="constrained")
    axes = figure.subplots()
    for offset, (case, (label, colour)) in zip((-0.19, 0.19), SERIES.items(), strict=True):
        bars = {i + offset: rates[case, on] for i, on in enumerate(places) if (case, on) in rates}
        drawn = axes.barh(list(bars), list(bars.values()), height=0.36, color=colour, label=label)
        axes.bar_label(drawn, fmt="%.3g", padding=3)
    axes.set_yticks(range(len(places)), [PLACES[on].format_map(report) for on in places])
    axes.tick_params(axis="y", length=0)
    axes.invert_yaxis()
    axes.margins(x=0.08)
    axes.set_xlabel("million reads a second")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    hardware = [report[part] for part in ("gpu", "cpu") if report[part] != "none"]
    figure.suptitle(f"Seeding 150-base reads: {report['text']}\n{'; '.join(hardware)}", fontsize=10)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path, help="from haystack-bench search --json")
    parser.add_argument("chart", type=Path, help="the SVG or PNG file to write")
    options = parser.parse_args()
    # Text stays text, and the same report gives the same file.
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "0", "text.parse_math": False})
    draw(json.loads(options.report.read_text())).savefig(options.chart, metadata={"Date": None})


if __name__ == "__main__":
    main()

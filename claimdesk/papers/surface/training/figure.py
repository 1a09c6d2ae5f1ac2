"""The paper's Figure 2: heat maps over K and M, with and without the filter on utility."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from claimdesk.papers.surface.training.experiments import GRID, Row

MEASURES = {"fever_score": "FEVER score", "accuracy": "Accuracy", "f1": "Evidence F1"}


def draw_grid(rows: Sequence[Row], file: Path) -> None:
    """As in the paper, darker is worse. The two maps of a measure share one scale."""
    figure = Figure(figsize=(11, 7), layout="constrained")
    panels = figure.subplots(2, len(MEASURES)).flat
    for panel, (filtered, measure) in zip(panels, product((False, True), MEASURES), strict=True):
        cells = {(row["k"], row["m"]): row[measure] for row in rows if row["filtered"] is filtered}
        low, high = min(row[measure] for row in rows), max(row[measure] for row in rows)
        values = [[cells.get((k, m), np.nan) for m in GRID] for k in GRID]
        panel.imshow(values, origin="lower", vmin=low, vmax=high)
        for (k, m), value in cells.items():
            ink = "black" if value > (low + high) / 2 else "white"
            panel.text(GRID.index(m), GRID.index(k), f"{value:.2f}", ha="center", va="center", color=ink)
        panel.set_xticks(range(len(GRID)), map(str, GRID))
        panel.set_yticks(range(len(GRID)), map(str, GRID))
        title = MEASURES[measure] + (", filtered by utility" if filtered else "")
        panel.set(title=title, xlabel="M, lead sentences", ylabel="K, frame sentences")
    figure.savefig(file, dpi=90)

"""Plots and heat maps as Matplotlib figures, at the width of a printed page."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from lexiview.arrays import Ints
from lexiview.render.charts import HeatMap, Plot
from lexiview.render.colours import ramp

WIDTH = 6.5
"""Inches."""
INK, FAINT = "#22272e", "#6b7480"
STYLE: dict[Any, Any] = {
    "font.size": 8,
    "text.parse_math": False,
    "text.color": INK,
    "figure.titlesize": 9.5,
    "axes.titlesize": 8,
    "axes.titlecolor": FAINT,
    "axes.labelcolor": INK,
    "axes.edgecolor": FAINT,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e3e6ea",
    "grid.linewidth": 0.5,
    **{f"{axis}tick.{key}": value for axis in "xy" for key, value in
       {"labelsize": 7, "color": FAINT, "labelcolor": INK, "major.width": 0.6}.items()},
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "figure.constrained_layout.h_pad": 0.06,
    "figure.constrained_layout.w_pad": 0.06,
    "savefig.dpi": 300,
    "svg.fonttype": "none",
}  # fmt: skip
_NAMED = 60
"""The most words that fit along an axis."""
_HEAD = 20
_LEGEND_CHARACTERS = 105
_CELLS = 500
"""The most rows or columns of a heat map that show in print."""


def plot_figure(plot: Plot) -> Figure:
    """More words than can be named get two panels: the first few, and all of them by rank."""
    names = [series.name for series in plot.series]
    columns = max(1, _LEGEND_CHARACTERS // (max(map(len, names), default=0) + 9))
    legend_rows = max(1, -(-len(names) // columns))
    figure = Figure((WIDTH, 3 + 0.17 * legend_rows), layout="constrained")
    figure.suptitle(plot.title, x=0.01, ha="left")
    if plot.categories is None or len(plot.categories) <= _NAMED:
        axes = figure.add_subplot(xlabel=plot.x_label)
        handles = _draw(axes, plot, len(plot.x))
    else:
        axes, whole = figure.subplots(1, 2, width_ratios=(3, 2), sharey=True)
        handles = _draw(axes, plot, _HEAD)
        axes.set_title(f"The first {_HEAD} words")
        _draw_ranks(whole, plot)
    axes.set_ylabel(plot.y_label)
    if all(np.issubdtype(series.values.dtype, np.integer) for series in plot.series):
        axes.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    for panel in figure.axes:
        panel.grid(axis="y")
    figure.legend(handles, names, loc="outside lower center", ncols=-(-len(names) // legend_rows))
    return figure


def _draw(axes: Axes, plot: Plot, count: int) -> list[Any]:
    """The first `count` values of each series. Gives what stands for each in the legend."""
    x, handles = plot.x[:count], list[Any]()
    bars = [series for series in plot.series if series.style == "bars"]
    for series in plot.series:
        values = series.values[:count]
        if series.style == "bars":
            width = 0.8 / len(bars)
            left = x - 0.4 + width * bars.index(series)
            handles.append(axes.bar(left, values, width, align="edge", color=series.colour))
        else:
            handles += axes.plot(x, values, color=series.colour, ls=series.style, lw=1.5)
    if plot.categories is not None:
        names = [_short(word) for word in plot.categories[:count]]
        angle = 50 if count <= _NAMED / 2 else 90
        axes.set_xticks(x, names, rotation=angle, ha="right", va="center", rotation_mode="anchor")
        axes.set_xlim(-0.7, count - 0.3)
        axes.tick_params("x", length=0, pad=5)
        return handles
    axes.margins(x=0.01)
    if plot.log_x:
        _logarithmic(axes)
    if plot.marker is not None:
        axes.axvline(plot.marker, color=FAINT, lw=0.7, ls=(0, (4, 3)), zorder=1)
        place = axes.get_xaxis_transform()
        axes.text(plot.marker, 1.01, f"{plot.marker:g}", transform=place, ha="center", size=7)
    return handles


def _draw_ranks(axes: Axes, plot: Plot) -> None:
    ranks = np.arange(1, len(plot.x) + 1)
    for series in plot.series:
        axes.plot(ranks, series.values, color=series.colour, lw=0.7, alpha=0.85, ds="steps-mid")
    axes.set(title=f"All {len(ranks):,} words", xlabel=plot.x_label or "Words")
    axes.margins(x=0.01)
    _logarithmic(axes)


def _logarithmic(axes: Axes) -> None:
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    axes.tick_params("x", which="minor", labelbottom=False)


def heat_map_figure(heat_map: HeatMap) -> Figure:
    words, blobs = len(heat_map.words), len(heat_map.blobs)
    figure = Figure((WIDTH, min(7, 1.6 + 0.11 * words)), layout="constrained")
    figure.suptitle(heat_map.title, x=0.01, ha="left")
    axes = figure.add_subplot(xlabel="Blobs, grouped by their best word")
    # Where cells must share a dot it shows their largest, since a mean would wash the peaks out.
    values = np.maximum.reduceat(heat_map.table, _spread(words, _CELLS), axis=0)[:, heat_map.blobs]
    values = np.maximum.reduceat(values, _spread(blobs, _CELLS), axis=1)
    colours = ListedColormap(ramp(np.linspace(0, 1, 256)) / 255)
    extent = -0.5, blobs - 0.5, words - 0.5, -0.5
    picture = axes.imshow(
        values, colours, PowerNorm(0.5, 0, 1), aspect="auto", interpolation="none", extent=extent
    )
    rows, columns = (np.arange(0, n, -(-n // most)) for n, most in ((words, _NAMED), (blobs, 16)))
    axes.set_yticks(rows, [_short(heat_map.words[row]) for row in rows.tolist()], size=6.5)
    axes.set_xticks(columns, [str(blob) for blob in heat_map.blobs[columns]])
    axes.set_ylabel(
        "Words, most frequent first" + f" ({len(rows)} of {words:,} named)" * (words > _NAMED)
    )
    axes.spines[:].set_visible(False)
    scale = figure.colorbar(picture, fraction=0.03, pad=0.02, aspect=30)
    scale.set_ticks([0, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1])
    scale.ax.spines[:].set_visible(False)
    return figure


def _spread(count: int, most: int) -> Ints:
    """At most `most` places from 0 to `count`, evenly apart."""
    return np.arange(min(count, most)) * count // min(count, most)


def _short(word: str) -> str:
    return word if len(word) <= 22 else f"{word[:21]}…"

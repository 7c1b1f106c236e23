"""Plots and heat maps as Matplotlib figures, at the width of a printed page or column."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from lexiview.arrays import Ints
from lexiview.render.charts import HeatMap, Layout, Panels, Plot, Series
from lexiview.render.colours import ramp

INK, FAINT = "#22272e", "#6b7480"
_HATCHES = ("", "//////", "", "xxxxxx", "......", "\\\\\\\\\\\\", "------", "++++++")
_MARKERS = ("", "", "", "o", "s", "^", "D", "v")
"""With the line styles, these tell series apart in grey."""
_CELLS = 500
"""The most rows or columns of a heat map that show in print."""


def style_of(layout: Layout) -> dict[Any, Any]:
    size = layout.font_size
    ticks = {"labelsize": size * 0.88, "color": FAINT, "labelcolor": INK, "major.width": 0.6}
    return {
        "font.size": size,
        "text.parse_math": False,
        "text.color": INK,
        "figure.titlesize": size * 1.15,
        "axes.titlesize": size,
        "axes.titlecolor": FAINT,
        "axes.labelcolor": INK,
        "axes.edgecolor": FAINT,
        "axes.linewidth": 0.6,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": "#e3e6ea",
        "grid.linewidth": 0.5,
        "hatch.linewidth": 0.5,
        **{f"{axis}tick.{key}": value for axis in "xy" for key, value in ticks.items()},
        "legend.frameon": False,
        "legend.fontsize": size * 0.92,
        "legend.columnspacing": 1.2,
        "legend.handletextpad": 0.5,
        "figure.constrained_layout.h_pad": 0.04,
        "figure.constrained_layout.w_pad": 0.04,
        "savefig.dpi": 300,
        "svg.fonttype": "none",
    }


def figure_of(chart: Plot | Panels | HeatMap, layout: Layout, figure: Figure) -> Figure:
    """Draws on an empty figure, under `style_of` the layout."""
    figure.set_layout_engine("constrained")
    if isinstance(chart, HeatMap):
        lines = _heat_map(figure, chart, layout)
    elif isinstance(chart, Panels):
        handles, lines = _panels(figure, chart, layout)
        lines += _legend(figure, chart.plots[0], handles, layout)
    else:
        handles, lines = _plot(figure, chart, layout)
        lines += _legend(figure, chart, handles, layout)
    if layout.title:
        title = textwrap.wrap(chart.title, int(1.5 * layout.ems))
        figure.suptitle("\n".join(title), x=0.01, ha="left")
        lines += 1.6 * len(title)
    figure.set_size_inches(layout.width, lines * layout.font_size / 72)
    return figure


def _plot(figure: Figure, plot: Plot, layout: Layout) -> tuple[list[Any], float]:
    """Gives what stands for each series in the legend, and a height in lines of type.

    More words than can be named get the first few by name, and then a strip for each series with
    the rest, on a scale of their own.
    """
    height = 13 + layout.ems / 5
    if plot.categories is None or len(plot.categories) <= layout.ems - 4:
        handles = _draw(figure.add_subplot(), plot, len(plot.x), layout)
        return handles, height + 2 * bool(plot.categories)
    head, count = int(layout.ems / 2.9), len(plot.series)
    top, rest = figure.subfigures(2, 1, False, height_ratios=(16, 5 + 4.8 * count)).flat
    handles = _draw(axes := top.add_subplot(), plot, head, layout)
    axes.set(title=f"The first {head} words", xlabel="")
    strips = rest.subplots(count, sharex=True, sharey=True, squeeze=False)[:, 0]
    edges = np.arange(head, len(plot.x) + 1) + 0.5
    for strip, series in zip(strips, plot.series, strict=True):
        strip.stairs(series.values[head:], edges, fill=True, color=series.colour)
        strip.set_xlim(edges[0], edges[-1])
        strip.set_title(series.name, loc="right", size="small", color=INK, y=0.97, pad=0, va="top")
        _scale(strip, series, 2)
    strips[0].set_ylim(0, 1.15 * strips[0].get_ylim()[1])
    strips[0].set_title(f"The other {len(plot.x) - head:,}", y=1, pad=4)
    strips[-1].set_xlabel(plot.x_label or "Words")
    return handles, 21 + 4.8 * count


def _panels(figure: Figure, chart: Panels, layout: Layout) -> tuple[list[Any], float]:
    count = len(chart.plots)
    across = layout.ems > 14 * count
    panels = figure.subplots(*((1, count) if across else (count, 1)), sharex=True, squeeze=False)
    for axes, plot in zip(panels.flat, chart.plots, strict=True):
        handles = _draw(axes, plot, len(plot.x), layout)
        if not across:
            axes.label_outer()
    return handles, 17 if across else 3 + 9.5 * count


def _legend(figure: Figure, plot: Plot, handles: list[Any], layout: Layout) -> float:
    names, room = [series.name for series in plot.series], 1.85 * layout.ems
    if names == [plot.y_label]:
        return 0
    rows = next(
        (rows for rows in range(1, len(names))
         if sum(max(map(len, names[n : n + rows])) + 6 for n in range(0, len(names), rows)) < room),
        max(len(names), 1),
    )  # fmt: skip
    note = textwrap.wrap(plot.note * layout.title, int(2.1 * layout.ems))
    legend = figure.legend(
        handles, names, loc="outside lower center", ncols=-(-len(names) // rows),
        title="\n".join(note) or None, title_fontsize="small",
    )  # fmt: skip
    legend.get_title().set(color=FAINT, multialignment="center")
    return 1.4 * rows + len(note)


def _draw(axes: Axes, plot: Plot, count: int, layout: Layout) -> list[Any]:
    """The first `count` values of each series."""
    x, handles = plot.x[:count], list[Any]()
    for n, series in enumerate(plot.series):
        values = series.values[:count]
        if series.style == "bars":
            width, hatch = 0.84 / len(plot.series), _HATCHES[n % len(_HATCHES)]
            look = {"color": series.colours[:count], "hatch": hatch, "ec": "white", "lw": 0}
            handles.append(axes.bar(x - 0.42 + width * n, values, width, align="edge", **look))  # type: ignore[arg-type]
        else:
            look = {"marker": _MARKERS[n % len(_MARKERS)], "ms": 3, "markevery": 0.12, "lw": 1.4}
            handles += axes.plot(x, values, color=series.colour, ls=series.style, **look)  # type: ignore[arg-type]
    axes.set(xlabel=plot.x_label, ylabel=plot.y_label)
    _scale(axes, plot.series[0], "auto")
    if plot.categories is not None:
        names = [_short(word) for word in plot.categories[:count]]
        angle = 50 if count <= layout.ems / 2 else 90
        axes.set_xticks(x, names, rotation=angle, ha="right", va="center", rotation_mode="anchor")
        axes.set_xlim(-0.7, count - 0.3)
        axes.tick_params("x", length=0, pad=4)
        return handles
    axes.margins(x=0.01)
    if plot.log_x:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
        axes.tick_params("x", which="minor", labelbottom=False)
    if plot.marker is not None:
        axes.axvline(plot.marker, color=FAINT, lw=0.7, ls=(0, (4, 3)), zorder=1)
        if axes.get_subplotspec().is_first_row():  # type: ignore[union-attr]
            place, text = axes.get_xaxis_transform(), f"{plot.marker:g}"
            axes.text(plot.marker, 1.01, text, transform=place, ha="center", size="small")
    return handles


def _scale(axes: Axes, series: Series, ticks: Any) -> None:
    whole = np.issubdtype(series.values.dtype, np.integer)
    axes.yaxis.set_major_locator(MaxNLocator(ticks, integer=whole, steps=[1, 2, 5, 10]))
    axes.grid(axis="y")


def _heat_map(figure: Figure, chart: HeatMap, layout: Layout) -> float:
    words, blobs, most = len(chart.words), len(chart.blobs), int(layout.ems)
    axes = figure.add_subplot(xlabel=chart.x_label)
    # Where cells must share a dot it shows their largest, since a mean would wash the peaks out.
    values = np.maximum.reduceat(chart.table, _spread(words, _CELLS), axis=0)[:, chart.blobs]
    values = np.maximum.reduceat(values, _spread(blobs, _CELLS), axis=1)
    colours = ListedColormap(ramp(np.linspace(0, 1, 256)) / 255)
    extent = -0.5, blobs - 0.5, words - 0.5, -0.5
    picture = axes.imshow(
        values, colours, PowerNorm(0.5, 0, 1), aspect="auto", interpolation="none", extent=extent
    )
    rows = np.arange(0, words, -(-words // most))
    axes.set_yticks(rows, [_short(chart.words[row]) for row in rows.tolist()], size="small")
    if chart.columns:
        axes.set_xticks(range(blobs), list(map(_short, chart.columns)), rotation=90, size="small")
    else:
        columns = np.arange(0, blobs, -(-blobs * 4 // most))
        axes.set_xticks(columns, [str(blob) for blob in chart.blobs[columns]])
    axes.set_ylabel(chart.y_label + f" ({len(rows)} of {words:,} named)" * (len(rows) < words))
    axes.spines[:].set_visible(False)
    scale = figure.colorbar(picture, fraction=0.03, pad=0.02, aspect=30)
    scale.set_ticks([0, 0.05, 0.25, 0.5, 1])
    scale.ax.spines[:].set_visible(False)
    return max(8 + len(rows), 18)


def _spread(count: int, most: int) -> Ints:
    """At most `most` places from 0 to `count`, evenly apart."""
    return np.arange(min(count, most)) * count // min(count, most)


def _short(word: str) -> str:
    return word if len(word) <= 22 else f"{word[:21]}…"

"""Draws any `Plot` live: bars over words, or lines over a number."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from lexiview.arrays import Floats
from lexiview.gui import theme
from lexiview.gui.widgets.axes import Axes
from lexiview.gui.widgets.chart_panel import ChartPanel
from lexiview.gui.widgets.painting import PEN_STYLES
from lexiview.render.charts import Chart, Plot, shown


class PlotPanel(ChartPanel):
    picked = Signal(int)
    """The place in the plot's x that is nearest to a click."""

    def __init__(self, save: Callable[[Chart], None], *controls: QWidget) -> None:
        self.axes = Axes(self._describe)
        super().__init__(self.axes, save, *controls)
        self.plot: Plot | None = None
        self.shows_all = False
        """Whether to show every word, rather than as many as can be named."""
        self._items: list[Any] = []
        self._selected: int | None = None
        self._domain: object = None
        self._span: object = None
        self._band = pg.BarGraphItem(x=[0], height=[0], width=1, pen=pg.mkPen(None))
        self._marker = pg.InfiniteLine()
        for item in (self._band, self._marker):
            self.axes.addItem(item, ignoreBounds=True)
        self.axes.clicked.connect(self._click)
        self.axes.box.sigXRangeChanged.connect(lambda *_: self._fit_height())
        self.axes.resized.connect(self.frame_words)

    def show_plot(
        self, plot: Plot, selected: int | None = None, notes: Sequence[str] = (), keyed: bool = True
    ) -> None:
        """`selected` is a place to highlight. `notes` follow the series' names in the legend."""
        old, self.plot, self.chart = self.plot, plot, plot
        notes = notes or [""] * len(plot.series)
        keys = [
            (s.name + note, s.colour, s.style) for s, note in zip(plot.series, notes, strict=True)
        ]
        self.legend.show_keys(plot.title, keys * (keyed and (len(keys) > 1 or any(notes))))
        if old is None or [s.style for s in old.series] != [s.style for s in plot.series]:
            self._make_items(plot)
            old = None
        x = self._positions(plot)
        for n, (series, item) in enumerate(zip(plot.series, self._items, strict=True)):
            same = old and np.array_equal(old.series[n].values, series.values)
            if (
                old
                and same
                and old.series[n].colour == series.colour
                and np.array_equal(old.x, plot.x)
            ):
                continue
            if series.style == "bars":
                width = 0.8 / len(plot.series)
                some = series.values != 0
                left = x[some] - 0.4 + n * width
                brushes = [*compress(series.colours, some)] if series.below else None
                item.setOpts(
                    x0=left,
                    width=width,
                    height=series.values[some],
                    brush=series.colour,
                    brushes=brushes,
                )
            else:
                item.setData(
                    x,
                    series.values,
                    pen=pg.mkPen(
                        series.colour,
                        width=2 * self.devicePixelRatioF(),
                        style=PEN_STYLES[series.style],
                    ),
                )
        self._set_ranges(plot, x)
        self._mark(plot, selected)

    def _make_items(self, plot: Plot) -> None:
        for item in self._items:
            self.axes.removeItem(item)
        self._items = [
            pg.BarGraphItem(x0=[], height=[], width=1, pen=pg.mkPen(None))
            if series.style == "bars"
            else pg.PlotCurveItem(antialias=True)
            for series in plot.series
        ]
        for item in self._items:
            self.axes.addItem(item, ignoreBounds=True)

    def _positions(self, plot: Plot) -> Floats:
        return np.log10(np.maximum(plot.x, 1)) if plot.log_x else plot.x.astype(float)

    def _set_ranges(self, plot: Plot, x: Floats) -> None:
        if self._domain != (domain := (plot.categories, len(x), plot.x[-1:].tolist())):
            self._domain, axes = domain, self.axes
            axes.box.setMouseEnabled(x=plot.categories is not None, y=False)
            ticks = [[(power, f"{10**power:,}") for power in range(6)]] if plot.log_x else None
            axes.bottom.setTicks(ticks)
            if plot.categories is None:
                axes.bottom.setHeight(axes.line_height + 8)
                axes.box.setLimits(xMin=None, xMax=None, minXRange=None)
                axes.box.setXRange(x[0], x[-1], padding=0.09 if plot.log_x else 0.03)
            self.frame_words()
        self._fit_height()

    def _fit_height(self) -> None:
        """To the values in sight, so that the rare words' bars can be read too."""
        if (plot := self.plot) is None:
            return
        (left, right), x = self.axes.box.viewRange()[0], self._positions(plot)
        seen = (x > left - 0.5) & (x < right + 0.5)
        values = np.concatenate([np.empty(0), *(series.values[seen] for series in plot.series)])
        values = values[np.isfinite(values)]
        low, high = (values.min(), values.max()) if len(values) else (0, 1)
        margin = 0.06 * (high - low) or 1
        span = low - margin, high + margin
        if plot.categories is not None:
            span = (1.06 * min(low, 0), 1.06 * max(high, 0)) if low or high else (0, 1)
        if span != self._span:
            self._span = span
            self.axes.box.setYRange(*span, padding=0)
            self._band.setOpts(y0=[span[0]], height=[span[1] - span[0]])

    def frame_words(self) -> None:
        plot, axes = self.plot, self.axes
        if plot and plot.categories is not None:
            count, line = max(len(plot.categories), 1), axes.line_height
            longest = max(map(len, plot.categories), default=0) * line * 0.4
            axes.bottom.setHeight(max(min(longest + 10, line * 4.4), line * 2.6))
            named = max(1, int(axes.box.width() / (line * 1.2)))
            axes.box.setLimits(xMin=-0.6, xMax=count - 0.4, minXRange=min(count, 4))
            axes.box.setXRange(
                -0.6, (count if self.shows_all else min(count, named)) - 0.4, padding=0
            )
            self._reveal()

    def _mark(self, plot: Plot, selected: int | None) -> None:
        look = theme.current()
        self.axes.bottom.show_names(plot.categories, selected)
        self._band.setVisible(selected is not None)
        if selected is not None:
            band = {
                "x": [selected],
                "brush": QColor(look.soft),
            }
            if any(self._band.opts[key] != value for key, value in band.items()):
                self._band.setOpts(**band)
        if selected != self._selected:
            self._selected = selected
            self._reveal()
        self._marker.setVisible(plot.marker is not None)
        if plot.marker is not None:
            if self._marker.pen.color() != QColor(look.accent):
                self._marker.setPen(pg.mkPen(look.accent, width=1.5 * self.devicePixelRatioF()))
            self._marker.setValue(np.log10(max(plot.marker, 1)) if plot.log_x else plot.marker)

    def _reveal(self) -> None:
        low, high = self.axes.box.viewRange()[0]
        if self._selected is not None and not low < self._selected < high:
            self.axes.box.translateBy(x=self._selected - (low + high) / 2)

    def _nearest(self, x: float) -> int | None:
        if self.plot is None or not len(self.plot.x):
            return None
        return int(np.abs(self._positions(self.plot) - x).argmin())

    def _click(self, x: float, y: float) -> None:
        if (place := self._nearest(x)) is not None:
            self.picked.emit(place)

    def _describe(self, x: float, y: float) -> str:
        plot, place = self.plot, self._nearest(x)
        if plot is None or place is None:
            return ""
        name = plot.categories[place] if plot.categories else f"{plot.x_label} {plot.x[place]:g}"
        return "\n".join(
            [name, *(f"{s.name}: {shown(s.values[place].item())}" for s in plot.series)]
        )

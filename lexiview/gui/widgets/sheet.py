"""Draws any `Sheet` as a table that sorts by a click on a heading."""

import math
import re
from collections.abc import Callable, Sequence
from functools import cache

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QHeaderView,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from lexiview.gui import theme
from lexiview.gui.widgets.chart_panel import ChartPanel
from lexiview.gui.widgets.controls import column, label, panel
from lexiview.gui.widgets.painting import LEFT, RIGHT, draw_text
from lexiview.render.charts import Cell, Chart, Sheet, shown

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_DISPLAY, _ALIGNMENT = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.TextAlignmentRole


class _Rows(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.sheet = Sheet("", [], [])
        self.order: list[int] = []
        self._sorting = -1, False

    def show_sheet(self, sheet: Sheet) -> bool:
        """Returns whether its shape differs from the last one's."""
        reshaped = (sheet.header, len(sheet.rows)) != (self.sheet.header, len(self.sheet.rows))
        if reshaped:
            self.beginResetModel()
        self.sheet = sheet
        self._arrange()
        if reshaped:
            self.endResetModel()
        return reshaped

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order == Qt.SortOrder.DescendingOrder
        self._arrange()

    def _arrange(self) -> None:
        (by, falling), rows = self._sorting, self.sheet.rows
        self.order = list(range(len(rows)))
        if 0 <= by < len(self.sheet.header):
            blank = [isinstance(row[by], float) and math.isnan(float(row[by])) for row in rows]
            filled = sorted(
                (n for n in self.order if not blank[n]), key=lambda n: rows[n][by], reverse=falling
            )
            self.order = filled + [n for n in self.order if blank[n]]

    def cell(self, row: int, column: int) -> Cell:
        return self.sheet.rows[self.order[row]][column]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.sheet.header)

    def data(self, index: Index, role: int = _DISPLAY) -> object:
        return shown(self.cell(index.row(), index.column())) if role == _DISPLAY else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        if orientation == Qt.Orientation.Vertical or section >= len(self.sheet.header):
            return None
        if role == _ALIGNMENT:
            return LEFT if not self.order or isinstance(self.cell(0, section), str) else RIGHT
        return self.sheet.header[section] if role == _DISPLAY else None


class _Cells(QAbstractItemDelegate):
    """Qt's own delegate asks Python seven questions about each cell, too many during a drag."""

    def __init__(self, rows: _Rows) -> None:
        super().__init__(rows)
        self._rows = rows
        self.selected: int | None = None
        self.colours: Sequence[str] = ()
        self.wraps = False
        self._ink = cache(QColor)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        look, box, line, place = theme.current(), option.rect, index.row(), index.column()
        cell, item = self._rows.cell(line, place), self._rows.order[line]
        if item == self.selected:
            painter.fillRect(box, look.soft)
        if place == 0 and self.colours:
            painter.fillRect(box.left() + 4, box.center().y() - 4, 9, 9, self.colours[item])
            box = box.adjusted(14, 0, 0, 0)
        if self.wraps and isinstance(cell, str) and " " in cell:
            painter.setPen(look.text)
            # A tick, and an interval, stay whole.
            text = re.sub(r" (?=✓|[\d.]+\])", "\N{NO-BREAK SPACE}", cell)
            painter.drawText(box.adjusted(4, 0, -4, 0), LEFT | Qt.TextFlag.TextWordWrap, text)
            return
        if isinstance(cell, str):
            draw_text(painter, box.toRectF().adjusted(4, 0, -4, 0), cell, look.text)
        else:
            # Columns of numbers are wide enough, so there is nothing to shorten.
            painter.setPen(self._ink(look.text))
            painter.drawText(box.adjusted(0, 0, -4, 0), RIGHT, shown(cell))


class SheetPanel(ChartPanel):
    picked = Signal(int)
    """The row clicked, as numbered in the sheet."""

    def __init__(self, save: Callable[[Chart], None], *controls: QWidget) -> None:
        self.table, self.note = QTableView(), label(role="muted", wrap=True)
        super().__init__(panel(column(self.table, self.note, spacing=2)), save, *controls)
        self.rows = _Rows(self)
        self._cells = _Cells(self.rows)
        table = self.table
        table.setModel(self.rows)
        table.setItemDelegate(self._cells)
        table.setShowGrid(False)
        table.setTabKeyNavigation(False)
        table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        table.verticalHeader().hide()
        table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = table.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setMinimumSectionSize(20)
        header.sortIndicatorChanged.connect(table.viewport().update)
        table.setSortingEnabled(True)
        table.clicked.connect(lambda index: self.picked.emit(self.rows.order[index.row()]))
        table.activated.connect(lambda index: self.picked.emit(self.rows.order[index.row()]))

    def show_sheet(
        self, sheet: Sheet, selected: int | None = None, colours: Sequence[str] = ()
    ) -> None:
        self.chart, old, looks = sheet, self.rows.sheet, (self._cells.colours, self._cells.selected)
        order = self.rows.order
        self.legend.show_keys(sheet.title, ())
        self.note.setText(sheet.note)
        self.note.setVisible(bool(sheet.note))
        self._cells.colours = colours
        if (reshaped := self.rows.show_sheet(sheet)) or len(sheet.rows) < 50:
            self._fit_columns()
        if selected != self._cells.selected:
            self._cells.selected = selected
            self._reveal()
        area = self.table.viewport().rect()
        if not reshaped and looks == (colours, selected) and order == self.rows.order:
            # During a drag the words and their counts stay, and need no repainting.
            pairs = zip(*(zip(*each.rows, strict=True) for each in (old, sheet)), strict=True)
            first = next((place for place, (was, now) in enumerate(pairs) if was != now), 0)
            area.setLeft(self.table.columnViewportPosition(first))
        self.table.viewport().update(area)

    def resizeEvent(self, event: object) -> None:
        self._fit_columns()
        self._reveal()

    def _reveal(self) -> None:
        if self._cells.selected in self.rows.order:
            self.table.scrollTo(self.rows.index(self.rows.order.index(self._cells.selected), 0))

    def _fit_columns(self) -> None:
        """To the first rows. Columns of text share any spare room, and wrap if they lack it."""
        sheet, metrics = self.rows.sheet, self.table.fontMetrics()
        widths, textual = [], []
        for place, title in enumerate(sheet.header):
            cells = [row[place] for row in sheet.rows[:50]]
            texts = [title, *map(shown, cells)]
            if cells and isinstance(cells[0], str):
                textual.append(place)
            elif cells and isinstance(cells[0], float):
                texts.append("0.000")
            widths.append(max(map(metrics.horizontalAdvance, texts)) + 10)
        spare = self.width() - 12 - sum(widths)
        wide = [place for place in textual if widths[place] > 7 * metrics.height()]
        self._cells.wraps = spare < 0 and len(wide) > 1
        sharing = wide if self._cells.wraps else textual
        shared = sum(widths[place] for place in sharing)
        for place, width in enumerate(widths):
            scale = 1 + spare / shared if place in sharing else 1
            least = width * 0.62 if self._cells.wraps else min(width, 5 * metrics.height())
            self.table.setColumnWidth(place, int(max(width * scale, least)))
        lines = 2 if self._cells.wraps else 1
        self.table.verticalHeader().setDefaultSectionSize(lines * metrics.height() + 7)

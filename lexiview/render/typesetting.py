"""A table as Matplotlib figures, ruled as in a paper."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from lexiview.render.charts import Cell, Layout, Sheet, shown
from lexiview.render.plotting import FAINT, INK
from lexiview.render.text import numeric_columns

PAGE_ROWS = 50
_WRAP = 26
"""Characters in a line of a cell."""
# In points.
_SIZE, _LINE, _PADDING, _GUTTER, _MARGIN = 8, 10, 3, 14, 8


def sheet_pages(
    sheet: Sheet, paged: bool, layout: Layout, blank: Callable[[], Figure] = Figure
) -> Iterator[Figure]:
    """Every page of a long table, or else just the first, which then says so.

    A table takes the layout's font size, but is as wide as its cells need.
    """
    rows = sheet.rows if paged else sheet.rows[:PAGE_ROWS]
    note = sheet.note
    if len(rows) < len(sheet.rows):
        note += f" The first {len(rows)} of {len(sheet.rows):,} rows; PDF and CSV have them all."
    cells = [[_lines(cell) for cell in row] for row in (sheet.header, *rows)]

    @cache
    def measure(text: str, size: float = _SIZE) -> float:
        font = FontProperties(size=size)
        return float(text_to_path.get_text_width_height_descent(text, font, False)[0])

    widths = [
        max(measure(line) for cell in column for line in cell)
        for column in zip(*cells, strict=True)
    ]
    # A narrow table is widened to its title, or to the least width at which a note reads well.
    title, scale = sheet.title * layout.title, layout.font_size / _SIZE
    least = max(measure(title or " ", 9.5), 210) - _GUTTER * (len(widths) - 1)
    widths[0] += max(0, least - sum(widths))
    for start in range(1, max(len(cells), 2), PAGE_ROWS):
        page = [cells[0], *cells[start : start + PAGE_ROWS]]
        yield _page(blank(), scale, title, page, widths, numeric_columns(sheet), note.strip())


def _lines(cell: Cell) -> list[str]:
    # A tick stays with the word that it marks.
    return textwrap.wrap(shown(cell).replace(" ✓", "\N{NO-BREAK SPACE}✓"), _WRAP) or [""]


def _page(
    figure: Figure,
    scale: float,
    title: str,
    rows: Sequence[Sequence[list[str]]],
    widths: Sequence[float],
    numeric: Sequence[bool],
    note: str,
) -> Figure:
    """`rows` starts with the header, and holds each cell as its lines."""
    width = sum(widths) + _GUTTER * (len(widths) - 1)
    # Points, rightwards and downwards from the top left of the table.
    points = Affine2D()
    place = points + figure.dpi_scale_trans

    def rule(y: float, weight: float) -> None:
        figure.add_artist(Line2D([0, width], [y, y], lw=weight, color=INK, transform=place))

    def write(x: float, y: float, text: str, size: float = _SIZE, **look: Any) -> None:
        figure.text(x, y, text, size=size * scale, transform=place, **look)

    write(0, _LINE, title, 9.5)
    y = 1.8 * _LINE * bool(title)
    for number, row in enumerate(rows):
        if number < 2:
            rule(y + _PADDING * number, 0.4 if number else 0.9)
            y += _PADDING * (1 + number)
        left = 0.0
        for lines, wide, right in zip(row, widths, numeric, strict=True):
            for line, text in enumerate(lines):
                x, side = (left + wide, "right") if right else (left, "left")
                write(x, y + _LINE * (line + 0.9), text, ha=side)
            left += wide + _GUTTER
        y += _LINE * (tallest := max(map(len, row))) + _PADDING * min(tallest, 2)
    rule(y := y + _PADDING, 0.9)
    for text in textwrap.wrap(note, int(width / 3.9)):
        write(0, (y := y + _LINE) + 2, text, 7, color=FAINT)
    figure.set_size_inches((width + 2 * _MARGIN) * scale / 72, (y + 2 * _MARGIN) * scale / 72)
    points.scale(1, -1).translate(_MARGIN, y + _MARGIN).scale(scale / 72)
    return figure

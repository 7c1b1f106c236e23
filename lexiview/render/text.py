"""Tables as CSV, Markdown and LaTeX, in which users' words stay text."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

import numpy as np
import orjson

from lexiview.progress import Progress, silent
from lexiview.render.charts import Cell, HeatMap, Sheet, shown

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_MARKDOWN = re.compile(r"([\\`*_\[\]<>|$~&#])")
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # At the start of a row, these would be read as options of the line break before it.
        "[": "{[}",
        "*": "{*}",
        "α": r"$\alpha$",
        "→": r"$\to$",
        "✓": r"$\surd$",
        "±": r"$\pm$",
        "†": r"\dag{}",
        "–": "--",
    }
)


def write_csv(file: TextIO, rows: Iterable[Sequence[Cell]]) -> None:
    csv.writer(file).writerows(map(_csv_cell, row) for row in rows)


def write_table(file: TextIO, table: HeatMap, progress: Progress = silent) -> None:
    """A row at a time, since a translation table may have millions of cells."""
    write_csv(file, [table.header])
    for place, word in enumerate(table.words):
        progress("Exporting", place, len(table.words))
        csv.writer(start := io.StringIO()).writerow([_csv_cell(word), ""])
        # The fewest digits that give each float32 back, twenty times as fast as `format`.
        values = table.table[place].take(table.blobs).astype(np.float32)
        numbers = orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].decode()
        file.write(f"{start.getvalue().rstrip()}{numbers}\r\n")


def as_csv(sheet: Sheet) -> str:
    """Numbers in full, with neither title nor note."""
    text = io.StringIO(newline=None)
    write_csv(text, [sheet.header, *sheet.rows])
    return text.getvalue()


def as_markdown(sheet: Sheet) -> str:
    def escaped(cell: Cell) -> str:
        return _MARKDOWN.sub(r"\\\1", _one_line(cell))

    rule = ["---:" if right else "---" for right in numeric_columns(sheet)]
    rows = [map(escaped, sheet.header), rule, *(map(escaped, row) for row in sheet.rows)]
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    return f"{table}\n{escaped(sheet.note)}\n" if sheet.note else table


def as_latex(sheet: Sheet) -> str:
    """A table environment that needs no package."""

    def line(row: Sequence[Cell]) -> str:
        return " & ".join(_one_line(cell).translate(_LATEX) for cell in row) + r" \\"

    columns = "".join("r" if right else "l" for right in numeric_columns(sheet))
    caption = f"{sheet.title}. {sheet.note}".strip().translate(_LATEX)
    lines = [
        *(r"\begin{table}", r"\centering", rf"\caption{{{caption}}}"),
        *(rf"\begin{{tabular}}{{{columns}}}", r"\hline", line(sheet.header), r"\hline"),
        *map(line, sheet.rows),
        *(r"\hline", r"\end{tabular}", r"\end{table}"),
    ]
    return "\n".join(lines) + "\n"


def numeric_columns(sheet: Sheet) -> list[bool]:
    """Which columns hold numbers alone, and so are set flush right."""
    return [
        not any(isinstance(row[column], str) for row in sheet.rows)
        for column in range(len(sheet.header))
    ]


def _csv_cell(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return f"'{cell}" if _FORMULA.match(cell) else cell
    return "" if math.isnan(cell) else cell


def _one_line(cell: Cell) -> str:
    return " ".join(shown(cell).split())

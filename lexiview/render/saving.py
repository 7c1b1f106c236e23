"""Saving a chart or an overlay as a file. Safe to call from any thread."""

import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib import style
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch
from PIL import Image

from lexiview.arrays import Ints, Pixels
from lexiview.errors import LexiViewError
from lexiview.files import replacing
from lexiview.render import painting
from lexiview.render.charts import Chart, HeatMap, Layout, Sheet
from lexiview.render.colours import INK, PLATE
from lexiview.render.fonts import USUAL, font_of
from lexiview.render.overlay import Tints
from lexiview.render.plotting import figure_of, style_of
from lexiview.render.text import as_csv, write_table
from lexiview.render.typesetting import sheet_pages
from lexiview.version import __version__

PICTURE_SUFFIXES = (".png", ".svg", ".pdf")
_POINTS = 72
_PAGE = Layout()
# Matplotlib's settings belong to the whole process.
_MATPLOTLIB = threading.Lock()


def chart_figure(chart: Chart, layout: Layout, figure: Figure) -> Figure:
    """Drawn on an empty figure, which is the caller's to change and save."""
    with _styled(_texts(chart), layout):
        if isinstance(chart, Sheet):
            return next(sheet_pages(chart, False, layout, lambda: figure))
        # Ticks are made when first drawn, and only now would they have the style.
        figure_of(chart, layout, figure).draw_without_rendering()
    return figure


def save_chart(chart: Chart, path: Path, layout: Layout = _PAGE) -> None:
    """As a picture, or as its data if the suffix is .csv."""
    with replacing(_checked(path, (*PICTURE_SUFFIXES, ".csv"))) as draft:
        if draft.suffix == ".csv":
            with draft.open("w", encoding="utf-8", newline="") as file:
                if isinstance(chart, HeatMap):
                    write_table(file, chart)
                else:
                    file.write(as_csv(chart.sheet()))
            return
        with _styled(_texts(chart), layout):
            if isinstance(chart, Sheet):
                _save(sheet_pages(chart, draft.suffix == ".pdf", layout), draft)
            else:
                _save([figure_of(chart, layout, Figure())], draft)


def save_overlay(pixels: Pixels, regions: Ints, tints: Tints, fill: float, path: Path) -> None:
    """A photo and a region map of the same size. In SVG and PDF the labels stay text."""
    with replacing(_checked(path, PICTURE_SUFFIXES)) as draft:
        if draft.suffix == ".png":
            Image.fromarray(painting.labelled(pixels, regions, tints, fill)).save(draft)
            return
        with _styled(tints.texts, _PAGE):
            _save([_overlay_figure(pixels, regions, tints, fill)], draft)


def _overlay_figure(pixels: Pixels, regions: Ints, tints: Tints, fill: float) -> Figure:
    height, width = regions.shape
    inches, size = 6 / max(width, height), painting.type_size(regions)
    points = size * inches * _POINTS
    figure = Figure((width * inches, height * inches))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    picture = painting.tinted(pixels, regions, tints, fill)
    axes.imshow(picture, extent=(0, width, height, 0), interpolation="none")
    for label in painting.placed_labels(regions, tints):
        left, top, wide, high = label.box
        shape = f"round,pad=0,rounding_size={size / 4}"
        plate = FancyBboxPatch((left, top), wide, high, shape, fc=PLATE, ec=label.colour)
        axes.add_patch(plate).set_linewidth(points / 10)
        centre = left + wide / 2, top + high / 2
        axes.text(*centre, label.text, color=INK, size=points, ha="center", va="center")
    return figure


def _save(pages: Iterable[Figure], path: Path) -> None:
    creator = f"LexiView {__version__}"
    if path.suffix == ".pdf":
        with PdfPages(path, metadata={"Creator": creator}) as document:
            for page in pages:
                document.savefig(page)
    else:
        (page,) = pages
        page.savefig(path, metadata={"Creator" if path.suffix == ".svg" else "Software": creator})


def _texts(chart: Chart) -> list[str]:
    if isinstance(chart, HeatMap):
        return [chart.title, *chart.words, *chart.columns]
    sheet = chart.sheet()
    cells = (cell for row in sheet.rows for cell in row if isinstance(cell, str))
    return [sheet.title, sheet.note, *sheet.header, *cells]


@contextmanager
def _styled(texts: Iterable[str], layout: Layout) -> Iterator[None]:
    others = sorted({font_of(c).name for c in set("".join(texts))} - {USUAL.name})
    # Publishers ask for TrueType, as which the outlines of many CJK fonts cannot be embedded.
    fonts = {
        "font.family": [USUAL.name, *others, "sans-serif"],
        "pdf.fonttype": 3 if others else 42,
    }
    with (
        _MATPLOTLIB,
        style.context(["default", style_of(layout), fonts]),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _checked(path: Path, suffixes: tuple[str, ...]) -> Path:
    if path.suffix.lower() not in suffixes:
        raise LexiViewError(f"{path}: the name must end in one of {', '.join(suffixes)}.")
    return path

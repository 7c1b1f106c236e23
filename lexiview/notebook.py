"""Results as values for notebooks and scripts. docs/python.md describes each."""

import html
import io
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

from lexiview.arguments import checked
from lexiview.arrays import Ints
from lexiview.errors import LexiViewError
from lexiview.evaluation import sweeps
from lexiview.models.interface import Settings
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.model_files import AnyModel, model_name, model_names
from lexiview.pipeline.prediction import Prediction
from lexiview.pipeline.results import Sweep
from lexiview.pipeline.runs import Run, parse_run
from lexiview.progress import Progress, silent
from lexiview.project import Project
from lexiview.render.charts import Layout, shown

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ROWS, _COLUMNS = 30, 12


class Table(dict[Any, dict[Any, Any]]):
    """`table[column][row]`: the form that `pandas.DataFrame` and `json` take."""

    @classmethod
    def of(cls, rows: Iterable[Any], columns: Iterable[tuple[Any, Iterable[Any]]]) -> "Table":
        rows = list(rows)
        return cls({name: dict(zip(rows, values, strict=True)) for name, values in columns})

    def _grid(self) -> tuple[list[list[str]], str]:
        def cell(value: Any) -> str:
            return "…" if isinstance(value, dict) else shown(value)

        rows, columns = list(dict.fromkeys(row for each in self.values() for row in each)), [*self]
        grid = [["", *map(str, columns[:_COLUMNS])]] + [
            [str(row), *(cell(self[name].get(row, np.nan)) for name in columns[:_COLUMNS])]
            for row in rows[:_ROWS]
        ]
        cut = len(rows) > _ROWS or len(columns) > _COLUMNS
        return grid, f"{len(rows):,} rows × {len(columns):,} columns" * cut

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        grid, size = self._grid()
        widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
        printer.text("\n".join([*("  ".join(map(str.rjust, row, widths)) for row in grid), size]))

    def _repr_html_(self) -> str:
        (header, *rows), size = self._grid()
        lines = ["".join(f"<th>{html.escape(text)}</th>" for text in header)] + [
            f"<th>{html.escape(name)}</th>" + "".join(f"<td>{html.escape(c)}</td>" for c in cells)
            for name, *cells in rows
        ]
        return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>{size}"


def word_scores(
    project: Project, model: AnyModel = "rtm", *, progress: Progress = silent, **settings: Any
) -> Table:
    """A row for each word. `settings` are `alpha`, `iterations` and `unlabelled`."""
    dataset, run = _run(project, model, settings)
    prediction = run.held_out(dataset, progress)
    scores, table = prediction.evaluate(progress), prediction.table_model
    words = scores.words
    columns = {
        "frequency": dataset.training.frequency,
        "test_images": words.relevant,
        "predicted": words.predicted,
        "precision": np.where(words.scored, words.precision, np.nan),
        "recall": np.where(words.scored, words.recall, np.nan),
        "average_precision": scores.average_precision,
    }
    if table:
        columns["dominant_blobs"] = table.dominant_blobs
    if scores.regions:
        columns["iou"] = np.array([scores.regions.iou.get(w, np.nan) for w in dataset.words])
    return Table.of(dataset.words, ((name, values.tolist()) for name, values in columns.items()))


def table(project: Project, model: AnyModel = "rtm", **settings: Any) -> Table:
    """A model's table, with a row for each word and a column for each blob."""
    dataset, run = _run(project, model, settings)
    if not (found := run.predict(dataset).table_model):
        raise LexiViewError(f"{run.caption([])} has no translation table.")
    return Table.of(found.words, enumerate(found.table.T.tolist()))


def confusion(project: Project, model: AnyModel = "rtm", **settings: Any) -> Table:
    """Each label's share of each true class: a row for a class, and a column for a label."""
    from lexiview.evaluation.confusion import Confusion

    dataset, run = _run(project, model, settings)
    if not (regions := run.evaluate(dataset).regions):
        raise LexiViewError(f"{dataset.path}: this needs true masks, and a model of regions.")
    classes, labels, shares = Confusion(regions).matrix(len(dataset.words + dataset.classes))
    return Table.of(classes, zip(labels, shares.T.tolist(), strict=True))


def sweep(
    project: Project,
    by_word: str | None = None,
    *,
    iterations: int = Settings.iterations,
    progress: Progress = silent,
) -> Table:
    """A row for each α of the slider: RTM's scores, or each word's iou, precision, recall or f1."""
    dataset = project.current()[0].scoring
    if not len(dataset.test_images):
        raise LexiViewError(f"{dataset.path}: no test image has a keyword to score against.")
    rtm = dataset.resolve(Settings("rtm", iterations=iterations))
    found = Sweep.of(dataset, rtm, partial(Prediction.of, dataset), progress)
    if by_word:
        words, values = found.by_word(by_word)
        return Table.of(found.alphas.tolist(), zip(words, values.T.tolist(), strict=True))
    rows = [each.figures for each in found.scores]
    return Table.of(found.alphas.tolist(), ((key, [row[key] for row in rows]) for key in rows[0]))


def figure(
    project: Project,
    name: str,
    models: AnyModel | Sequence[AnyModel] = (),
    *,
    width: float = Layout.width,
    font_size: float = Layout.font_size,
    title: bool = True,
    progress: Progress = silent,
    **settings: Any,
) -> "Figure":
    """One of those that `figures` writes, by its file name or the start of that."""
    from matplotlib.figure import Figure

    from lexiview.export.figures import Figures
    from lexiview.render.saving import chart_figure

    class ShownFigure(Figure):
        def _repr_png_(self) -> bytes:
            """Notebooks draw a plain figure only after pyplot has been used."""
            self.savefig(file := io.BytesIO(), format="png", dpi=130)
            return file.getvalue()

    dataset, document = project.current()
    names, layout = model_names(models, dataset.training), Layout(width, font_size, title)
    charts = Figures(dataset, document.vocabulary, names, Settings(**settings), progress).charts()
    if not (found := [key for key in charts if key.startswith(name)]):
        raise LexiViewError(f"There is no figure '{name}' here. Choose from {', '.join(charts)}.")
    return chart_figure(charts[found[0]](), layout, ShownFigure())


def show(project: Project, model: AnyModel | None = None) -> None:
    """Open the window on a project, and return when it is closed."""
    from lexiview.gui.start import visit

    run = _run(project, model or "rtm", {})[1]
    visit(project.path, run.analysis, run.settings if model else None)
    project.editor.refresh()  # Takes in what was edited in the window.


def favoured_alpha(
    project: Project, *, iterations: int = Settings.iterations, progress: Progress = silent
) -> float | None:
    """The α that held-out training keywords favour, which the slider marks."""
    dataset = project.current()[0].scoring
    rtm = dataset.resolve(Settings("rtm", iterations=iterations))
    return sweeps.favoured_alpha(dataset.training, rtm, dataset.holdout.few_words, progress)


def overlay(project: Project, image: int, long_side: int = 640, **options: Any) -> Image.Image:
    """A photo with its labels. `options` choose the model as in `export_set`."""
    from lexiview.render import painting, tints

    labels, image = project.final_labels(**options), project.checked_image(image)
    size = tints.shown_size(labels.dataset, image, checked("long_side", long_side, int))
    pieces = tints.Pieces.of(labels.dataset, image, labels.mask(image), size)
    pixels = tints.shown_pixels(labels.dataset, image, size)
    colours = tints.word_tints(labels, pieces)
    return Image.fromarray(painting.labelled(pixels, pieces.map, colours, painting.FILL))


def true_mask(project: Project, image: int) -> Ints:
    """(height, width) class numbers as in `project.labels`, with -1 where nothing is scored."""
    from lexiview.sources.masks import load_mask

    (dataset, document), image = project.current(), project.checked_image(image)
    if (mask := dataset.album.entry(image).mask) is None:
        raise LexiViewError(f"{dataset.names[image]}: it has no true mask.")
    numbers = [document.vocabulary.numbers.get(name, 0) for name in dataset.classes]
    classes = load_mask(mask, dataset.listing.size(image))
    return np.array([*numbers, -1], np.int32)[np.minimum(classes, len(numbers))]


def _run(project: Project, model: AnyModel, settings: dict[str, Any]) -> tuple[Dataset, Run]:
    dataset = project.current()[0]
    return dataset, parse_run(dataset, Settings(model_name(model, dataset.training), **settings))

"""The data of each table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lexiview.arrays import Floats
from lexiview.evaluation.comparison import Compared, recalled_union
from lexiview.evaluation.confusion import Mistake
from lexiview.models import catalogue
from lexiview.models.scoring import WordMetrics
from lexiview.naming import amount
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.labels import Labels
from lexiview.pipeline.prediction import Prediction
from lexiview.pipeline.results import Results
from lexiview.pipeline.seeds import Repeats
from lexiview.render.charts import Cell, Sheet
from lexiview.render.plots import NO_WORD_TITLE, TITLES

_TESTED = ("f1", "map", "miou")
_AT_FIVE_WORDS = ("precision", "recall", "f1", "n_plus")


def paper_table(predictions: Sequence[Prediction]) -> Sheet:
    """Table 1 of Kang, Jin and Chai."""
    return _paper_table([(prediction.caption, prediction.metrics) for prediction in predictions])


def _paper_table(named: Sequence[tuple[str, WordMetrics]]) -> Sheet:
    union = recalled_union([metrics for _, metrics in named])
    summaries = [(caption, metrics.summary(union)) for caption, metrics in named]
    rows: list[list[Cell]] = [[name, s.n_plus, s.recall, s.precision] for name, s in summaries]
    note = (
        f"The first paper's convention: means over the union of the {union.sum()} words "
        "that any of these models gets right."
    )
    return Sheet("Table 1: models compared", ["Model", "N+", "Recall", "Precision"], rows, note)


def examples(predictions: Sequence[Prediction], images: Sequence[int]) -> Sheet:
    """Table 2 of Kang, Jin and Chai: each model's five words for a few images."""
    dataset = predictions[0].dataset

    def words(prediction: Prediction, image: int) -> str:
        predicted = prediction.annotation(image)
        return ", ".join(word + " ✓" * (word in dataset.keywords[image]) for word in predicted)

    rows = [
        [
            dataset.names[image],
            *(words(prediction, image) for prediction in predictions),
            ", ".join(dataset.keywords[image]),
        ]
        for image in images
    ]
    header = ["Image", *(prediction.caption for prediction in predictions), "Keywords"]
    return Sheet("Table 2: example annotations", header, rows, "✓ marks a word that is a keyword.")


def example_images(dataset: Dataset, seed: int = 0) -> list[int]:
    """Five test images, drawn at random."""
    return sorted(np.random.default_rng(seed).permutation(dataset.test_images)[:5].tolist())


def word_table(prediction: Prediction, average_precision: Floats | None) -> Sheet:
    """A row for each word. NaN stands where a figure does not apply, or is not ready."""
    dataset, metrics, model = prediction.dataset, prediction.metrics, prediction.table_model
    blank = np.full(len(dataset.words), np.nan)
    columns = {
        "Freq": dataset.training.frequency,
        "Blobs": model.dominant_blobs if model else blank,
        "Pred": metrics.predicted,
        "P": np.where(metrics.scored, metrics.precision, blank),
        "R": np.where(metrics.scored, metrics.recall, blank),
        "AP": blank if average_precision is None else average_precision,
    }
    if dataset.holdout.few_words:
        columns = {key: columns[key] for key in ("Freq", "Blobs", "AP")}
    if not model:
        del columns["Blobs"]
    if scores := prediction.scores.regions:
        columns.pop("Pred", None)
        columns["IoU"] = np.array([scores.iou.get(word, np.nan) for word in dataset.words])
    rows = list(zip(dataset.words, *(column.tolist() for column in columns.values()), strict=True))
    return Sheet(f"Words: {prediction.caption}", ["Word", *columns], rows)


def mistakes(found: Sequence[Mistake], title: str, sides: tuple[str, str]) -> Sheet:
    rows: list[list[Cell]] = [
        [m.true or NO_WORD_TITLE, m.label or NO_WORD_TITLE, m.share, m.share_of_class]
        for m in found
    ]
    return Sheet(title, [*sides, "Of all", "Of word"], rows)


def regions(labels: Labels, image: int) -> Sheet:
    """The regions of one image, as its overlay shows them."""
    dataset, span = labels.dataset, labels.dataset.span(image)
    rows: list[list[Cell]] = [
        [
            region - span.start,
            labels.vocabulary.names[labels.regions.words[region]],
            float(labels.regions.confidence[region]),
            " ".join(map(str, dataset.analysis.blobs[region])),
            float(dataset.images.areas[region]),
            int(labels.regions.corrected[region]),
        ]
        for region in range(span.start, span.stop)
    ]
    header = ["region", "word", "confidence", "blob", "area", "corrected"]
    return Sheet(dataset.names[image], header, rows)


def paper_results(results: Results) -> Sheet:
    """Table 1, of these runs."""
    series = results.of_paper().series()
    return _paper_table([(caption, scores.words) for _, caption, scores in series])


def results(results: Results, intervals: bool = True) -> Sheet:
    """Runs side by side."""
    dataset, runs = results.dataset, results.compared(intervals)
    figures = [run.evaluation.figures() for run in runs]
    keys = _telling(dataset, figures)
    tested = [key for key in _TESTED if key in keys and intervals and len(runs) > 1]
    marks = [
        " †" * (catalogue.kind_of(model).uses_order and not dataset.keywords_are_ordered)
        for model, _, _ in results.series()
    ]

    def cell(run: Compared, key: str, value: float) -> Cell:
        if not intervals or key not in run.intervals:
            return value
        digits = 0 if key == "n_plus" else 3
        low, high = (f"{end:.{digits}f}".replace("0.", ".") for end in run.intervals[key])
        return f"{value:.{digits}f} [{low}, {high}]"

    rows = [
        [
            run.name + mark,
            *(cell(run, key, row.get(key, np.nan)) for key in keys),
            *(_p_value(run.p_values, key, name == results.baseline) for key in tested),
        ]
        for name, run, row, mark in zip(results.runs, runs, figures, marks, strict=True)
    ]
    note = _scope(dataset, figures[0]["words"])
    units = "words, and for regions over images" if "miou" in keys else "words"
    if intervals:
        note += f" Brackets are 95% bootstrap intervals over {units}."
    if tested:
        note += " p is a paired permutation test over the same."
    if any(marks):
        note += (
            " † Reads keyword order, which means nothing here: the source's follows a fixed list."
        )
    return Sheet("Results", _header(keys, tested), rows, note)


def repeats(found: Repeats) -> Sheet:
    """Runs side by side, each over several seeds."""
    figures, runs = found.figures(), list(found.runs.values())
    keys, first = _telling(found.dataset, [*figures.values()]), figures[found.baseline]
    tested = [key for key in _TESTED if key in keys and len(runs) > 1]

    def cell(row: Mapping[str, Any], key: str) -> Cell:
        digits = 1 if key == "n_plus" else 3
        return f"{row[key]:.{digits}f} ± {row['spreads'][key]:.{digits}f}" if key in row else "–"

    rows = [
        [
            run.caption(runs),
            *(cell(row, key) for key in keys),
            *(_p_value(row["p_values"], key, name == found.baseline) for key in tested),
        ]
        for (name, row), run in zip(figures.items(), runs, strict=True)
    ]
    note = _scope(found.dataset, first["words"]) + " Mean ± standard deviation over codebooks."
    note += " p is a paired t-test over them." * bool(tested)
    title = f"Results over {len(first['by_seed']['map'])} seeds"
    return Sheet(title, _header(keys, tested), rows, note)


def _telling(dataset: Dataset, figures: Sequence[Mapping[str, Any]]) -> list[str]:
    """The metrics that any run has, and that mean something for this vocabulary."""
    idle = _AT_FIVE_WORDS if dataset.holdout.few_words else ()
    return [key for key in TITLES if key not in idle and any(key in row for row in figures)]


def _header(keys: Sequence[str], tested: Sequence[str]) -> list[str]:
    return ["Run", *(TITLES[key] for key in keys), *(f"p ({TITLES[key]})" for key in tested)]


def _scope(dataset: Dataset, words: float) -> str:
    images = amount(len(dataset.test_images), "test image")
    means = f"means over {amount(round(words), 'word')}."
    if dataset.holdout.few_words:
        return f"{images}; {means} With so few, five guesses say nothing, so F1 is left out."
    return f"{images}, five words each; {means}"


def _p_value(p_values: Mapping[str, float], key: str, is_baseline: bool) -> str:
    if key not in p_values:
        return "baseline" if is_baseline else "–"
    return "<0.001" if p_values[key] < 0.001 else f"{p_values[key]:.3f}"

"""The data of each table."""

from collections.abc import Sequence

import numpy as np

from lexiview.arrays import Floats
from lexiview.evaluation.comparison import Compared, recalled_union
from lexiview.models import catalogue
from lexiview.models.scoring import WordMetrics
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.labels import Labels
from lexiview.pipeline.prediction import Prediction
from lexiview.pipeline.results import Results
from lexiview.render.charts import Cell, Sheet
from lexiview.render.plots import METRICS

_REGION_METRICS = {"pixel_accuracy": "Pixel acc.", "class_accuracy": "Class acc.", "miou": "mIoU"}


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
    rows = list(zip(dataset.words, *(column.tolist() for column in columns.values()), strict=True))
    return Sheet(f"Words: {prediction.caption}", ["Word", *columns], rows)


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
    return _paper_table([(caption, scores.words) for _, caption, scores in results.series()])


def results(results: Results, intervals: bool = True) -> Sheet:
    """Runs side by side."""
    dataset, runs = results.dataset, results.compared(intervals)
    figures = [run.evaluation.figures() for run in runs]
    of_regions = [key for key in _REGION_METRICS if any(key in row for row in figures)]
    tested = ("f1", "map") if intervals and len(runs) > 1 else ()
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

    def p_value(run: Compared, key: str) -> str:
        if key not in run.p_values:
            return "baseline"
        return "<0.001" if run.p_values[key] < 0.001 else f"{run.p_values[key]:.3f}"

    rows = [
        [
            run.name + mark,
            *(cell(run, key, row[key]) for key in METRICS),
            *(p_value(run, key) for key in tested),
            *(row.get(key, np.nan) for key in of_regions),
        ]
        for run, row, mark in zip(runs, figures, marks, strict=True)
    ]
    header = ["Run", *METRICS.values(), *(f"p ({METRICS[key]})" for key in tested)]
    header += [_REGION_METRICS[key] for key in of_regions]
    note = f"{len(dataset.test_images):,} test images, five words each;"
    note += f" means over {figures[0]['words']} words."
    if intervals:
        note += " Brackets are 95% bootstrap intervals over words."
    if tested:
        note += " p is a paired permutation test over words."
    if any(marks):
        note += (
            " † Reads keyword order, which means nothing here: the source's follows a fixed list."
        )
    return Sheet("Results", header, rows, note)

"""The data of each plot. Figure numbers are those of Kang, Jin and Chai unless stated."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from lexiview.arrays import Floats, Ints
from lexiview.document.vocabulary import Vocabulary
from lexiview.evaluation.holdout import RECALL_LEVELS, Evaluation
from lexiview.evaluation.sweeps import Stage
from lexiview.pipeline.prediction import Prediction
from lexiview.pipeline.results import Sweep
from lexiview.render.charts import HeatMap, Plot, Series
from lexiview.render.colours import GREY, series_colours, word_colours

METRICS = {"precision": "Precision", "recall": "Recall", "f1": "F1", "n_plus": "N+", "map": "mAP"}
TITLES = METRICS | {"pixel_accuracy": "Pixel acc.", "class_accuracy": "Class acc.", "miou": "mIoU"}
TITLES |= {"iou": "IoU"}
NO_WORD_TITLE = "no word"
LINES: tuple[Literal["solid", "dashed", "dotted"], ...] = ("solid", "dashed", "dotted")
_BY_FREQUENCY = "Words, most frequent first"


def word_frequency(prediction: Prediction) -> Plot:
    """Figure 1, with each word's share of the test images' predicted words beside it."""
    dataset, predicted = prediction.dataset, prediction.metrics.predicted
    frequency = dataset.training.frequency
    (colour,) = _colours([prediction])
    caption = f"Predicted by {prediction.caption}"
    series = [
        Series("Training keywords", 100 * frequency / frequency.sum(), GREY),
        Series(caption, 100 * predicted / max(int(predicted.sum()), 1), colour),
    ]
    return _over_words("Word frequency", _BY_FREQUENCY, "Share (%)", dataset.words, series)


def dominant_blobs(predictions: Sequence[Prediction]) -> Plot:
    """Figure 2 for one model with a table, and Figure 4 for several."""
    series = [
        Series(prediction.caption, model.dominant_blobs, colour)
        for prediction, colour in zip(predictions, _colours(predictions), strict=True)
        if (model := prediction.table_model)
    ]
    words = predictions[0].dataset.words
    return _over_words("Dominant blobs per word", _BY_FREQUENCY, "Dominant blobs", words, series)


def random_words(predictions: Sequence[Prediction], seed: int, count: int = 20) -> Ints:
    """Words that at least one of the models gets right, as Figure 3 draws them."""
    pool = np.flatnonzero(np.any([p.metrics.correct > 0 for p in predictions], axis=0))
    return np.sort(np.random.default_rng(seed).permutation(pool)[:count])


def per_word(predictions: Sequence[Prediction], words: Ints, metric: str) -> Plot:
    """Figure 3: `precision` or `recall` of the given words."""
    series = [
        Series(prediction.caption, getattr(prediction.metrics, metric)[words], colour)
        for prediction, colour in zip(predictions, _colours(predictions), strict=True)
    ]
    names = [predictions[0].dataset.words[word] for word in words]
    return _over_words(f"{METRICS[metric]} by word", "", METRICS[metric], names, series)


def convergence(
    courses: Sequence[tuple[str, str, Sequence[Stage]]], metric: str, iterations: int | None
) -> Plot:
    """The `objective` or a metric by iteration, for each (model, caption, course)."""

    def value(stage: Stage) -> float:
        own = {"objective": stage.objective, "map": stage.mean_average_precision}
        return own[metric] if metric in own else float(getattr(stage.summary, metric))

    colours = series_colours([model for model, _, _ in courses])
    series = [
        Series(caption, np.array([value(stage) for stage in course]), colours[n], LINES[n % 3])
        for n, (_, caption, course) in enumerate(courses)
    ]
    x = np.array([stage.iterations for stage in courses[0][2]])
    label = METRICS.get(metric, "Objective")
    return Plot(f"{label} by iteration", "Iterations", label, x, series, None, iterations, True)


def best_words(words: Sequence[str], runs: Sequence[tuple[str, str, Evaluation]]) -> Plot:
    """Virga and Duygulu's Figure 4a: AP of the first run's ten best words, under each run."""
    first = runs[0][2]
    best = np.argsort(-first.average_precision, kind="stable")[: min(10, first.words.scored.sum())]
    colours = series_colours([model for model, _, _ in runs])
    series = [
        Series(caption, evaluation.average_precision[best], colours[n])
        for n, (_, caption, evaluation) in enumerate(runs)
    ]
    names = [words[word] for word in best]
    return _over_words("The ten best words", "", "Average precision", names, series)


def recall_precision(runs: Sequence[tuple[str, str, Evaluation]]) -> Plot:
    """Virga and Duygulu's Figure 4b: interpolated precision, averaged over words."""
    colours = series_colours([model for model, _, _ in runs])
    series = []
    for n, (_, caption, evaluation) in enumerate(runs):
        curves = evaluation.precision_at_recall[evaluation.words.scored]
        series.append(
            Series(caption, curves.sum(axis=0) / max(len(curves), 1), colours[n], LINES[n % 3])
        )
    return Plot("Precision over recall", "Recall", "Precision", RECALL_LEVELS, series)


def blob_over_alpha(sweep: Sweep, vocabulary: Vocabulary, blob: int, alpha: float | None) -> Plot:
    """How a blob's leading words change under RTM."""
    values = np.array([table[:, blob] for table in sweep.tables], float)
    leading = np.argsort(-values.max(axis=0), kind="stable")[:4]
    names = [sweep.dataset.words[word] for word in leading]
    colours = word_colours(vocabulary, names)
    series = [
        Series(names[n], values[:, word], colours[n], LINES[n % 3])
        for n, word in enumerate(leading)
    ]
    return Plot(f"Blob {blob} over α", "α", "p(word | blob)", sweep.alphas, series, marker=alpha)


def heat_map(prediction: Prediction, rows: Ints | None = None, grouped: bool = True) -> HeatMap:
    """`rows` orders the words. Grouped blobs stand under their best word, along the diagonal."""
    model = prediction.table_model
    assert model is not None
    title, table, words = f"Translation table: {prediction.caption}", model.table, model.words
    places, label = np.arange(len(words)), _BY_FREQUENCY
    if rows is not None:
        table, words, places = table[rows], tuple(words[row] for row in rows), np.argsort(rows)
        label = "Words, beside those that share their blobs"
    if not grouped:
        return HeatMap(title, table, words, np.arange(table.shape[1]), y_label=label)
    order = np.lexsort((-model.peaks, np.append(places, len(words))[model.blob_words]))
    return HeatMap(title, table, words, order, "Blobs, grouped by their best word", label)


def confusion_matrix(
    classes: list[str], labels: list[str], shares: Floats, caption: str
) -> HeatMap:
    """From `Confusion.matrix`."""
    rows, columns = ([name or NO_WORD_TITLE for name in names] for names in (classes, labels))
    title = f"Each label's share of each true class: {caption}"
    return HeatMap(title, shares, rows, np.arange(len(labels)), "Label", "True class", columns)


def _colours(predictions: Sequence[Prediction]) -> list[str]:
    return series_colours([prediction.settings.model for prediction in predictions])


def _over_words(
    title: str, x_label: str, y_label: str, words: Sequence[str], series: Sequence[Series]
) -> Plot:
    return Plot(title, x_label, y_label, np.arange(len(words)), series, words)

"""Scoring one model on the test images."""

from dataclasses import dataclass

import numpy as np

from lexiview.arrays import Floats, Ints, Sparse
from lexiview.evaluation.regions import RegionMetrics, Truth, score_regions
from lexiview.models.data import Images
from lexiview.models.interface import UNLABELLED, Model
from lexiview.models.scoring import ANNOTATION_LENGTH, WordMetrics, best_words, precision_curves
from lexiview.progress import Progress, silent

_CHUNK_CELLS = 1_000_000
_RANKED_CELLS = 64_000_000
RECALL_LEVELS = np.linspace(0, 1, 11)


@dataclass(frozen=True, eq=False)
class Holdout:
    """The test images, and what is true of them."""

    images: Images
    """Those with keywords."""
    keywords: Sparse
    masked: Images
    """Those with a true mask."""
    truth: Truth | None

    @property
    def few_words(self) -> bool:
        """Whether five words are half of them all, so that recall and precision say little."""
        return int(self.keywords.shape[1]) <= 2 * ANNOTATION_LENGTH


@dataclass(frozen=True, eq=False)
class Scores:
    """The part of an evaluation that is quick enough for every step of the slider."""

    words: WordMetrics
    regions: RegionMetrics | None
    figures: dict[str, float]
    """As in `Evaluation`, with mAP only where there are few words."""


@dataclass(frozen=True, eq=False)
class Evaluation:
    words: WordMetrics
    average_precision: Floats
    """(words,): NaN for a word that no test image has."""
    precision_at_recall: Floats
    """(words, 11): the best precision at each of RECALL_LEVELS or beyond. NaN likewise."""
    regions: RegionMetrics | None

    @property
    def mean_average_precision(self) -> float:
        scored = self.words.scored
        return float(self.average_precision[scored].mean()) if scored.any() else 0.0

    def figures(self) -> dict[str, float]:
        """The headline numbers, under the names that `evaluate --json` prints."""
        summary = self.words.summary()
        figures = {
            "precision": summary.precision,
            "recall": summary.recall,
            "f1": summary.f1,
            "n_plus": summary.n_plus,
            "map": self.mean_average_precision,
            "words": summary.words,
        }
        return figures | (self.regions.figures if self.regions else {})


def annotate(model: Model, images: Images, progress: Progress = silent) -> tuple[Ints, Floats]:
    """Each image's five best words and their scores, both (images, at most 5)."""
    return _score(model, images, np.empty(0, int), progress, "Annotating")[:2]


def word_scores(model: Model, images: Images, words: Ints, progress: Progress = silent) -> Floats:
    """(images, len(words)): the image scores of just these words."""
    return _score(model, images, words, progress)[2]


def _score(
    model: Model, images: Images, words: Ints, progress: Progress, stage: str = "Scoring"
) -> tuple[Ints, Floats, Floats]:
    """`annotate` and `word_scores`, from one pass over the images."""
    shape = len(images), min(ANNOTATION_LENGTH, len(model.words))
    best, best_scores = np.empty(shape, np.int32), np.empty(shape)
    of_words = np.empty((len(images), len(words)), order="F")
    for rows, chunk in images.chunks(_chunk_size(model)):
        progress(stage, rows.start, len(images))
        if len(chunk):
            scores = model.image_scores(chunk)
            (best[rows], best_scores[rows]), of_words[rows] = best_words(scores), scores[:, words]
    return best, best_scores, of_words


def word_metrics(model: Model, holdout: Holdout, progress: Progress = silent) -> WordMetrics:
    """Everything that the five best words decide."""
    return _metrics(annotate(model, holdout.images, progress)[0], holdout)


def _metrics(best: Ints, holdout: Holdout) -> WordMetrics:
    # A word that only people's examples taught is no keyword, so it cannot be scored.
    return WordMetrics.of(
        np.where(best < holdout.keywords.shape[1], best, UNLABELLED), holdout.keywords
    )


def quick_scores(model: Model, holdout: Holdout, labels_regions: bool) -> Scores:
    if holdout.few_words:
        whole = evaluate(model, holdout, labels_regions)
        return Scores(whole.words, whole.regions, whole.figures())
    words, regions = word_metrics(model, holdout), _regions(model, holdout, labels_regions)
    return Scores(words, regions, vars(words.summary()) | (regions.figures if regions else {}))


def evaluate(
    model: Model, holdout: Holdout, labels_regions: bool = True, progress: Progress = silent
) -> Evaluation:
    count = holdout.keywords.shape[1]
    average = np.full(count, np.nan)
    at_recall = np.full((count, len(RECALL_LEVELS)), np.nan)
    scored = np.unique(holdout.keywords.indices)
    # Ranking needs all of a word's scores at once, so a huge test set goes a block of words a time.
    step = max(1, _RANKED_CELLS // max(len(holdout.images), 1))
    for start in range(0, max(len(scored), 1), step):
        words = scored[start : start + step]
        best, _, scores = _score(model, holdout.images, words, progress)
        curves = precision_curves(scores, holdout.keywords[:, words]) if len(words) else []
        needed = np.ceil(np.outer([*map(len, curves)], RECALL_LEVELS) - 1e-9).astype(int)
        for word, curve, found in zip(words, curves, np.maximum(needed, 1), strict=True):
            average[word] = curve.sum() / len(curve)
            at_recall[word] = np.maximum.accumulate(curve[::-1])[-found]
    regions = _regions(model, holdout, labels_regions)
    return Evaluation(_metrics(best, holdout), average, at_recall, regions)


def _regions(model: Model, holdout: Holdout, labels_regions: bool) -> RegionMetrics | None:
    if not labels_regions or not holdout.truth:
        return None
    return score_regions(model.label_regions(holdout.masked).words, model.words, holdout.truth)


def _chunk_size(model: Model) -> int:
    return min(2048, max(64, _CHUNK_CELLS // max(len(model.words), 1)))

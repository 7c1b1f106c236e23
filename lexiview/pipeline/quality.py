"""How good the unreviewed masks are, judged by how much reviews changed the model's drafts."""

from dataclasses import dataclass, replace

import numpy as np

from lexiview.arrays import Floats, Ints
from lexiview.document.masks import NOTHING, VOID, Mask, words_of
from lexiview.pipeline.labels import LabelOptions, Labels
from lexiview.pipeline.prediction import Prediction
from lexiview.progress import Progress, silent

LEAST_REVIEWED = 5
_MOST_REVIEWED = 300
_FOLDS = 5
_PER_LOG_AREA = 0.07
"""Small things are drafted worse. The mean slope of `python -m benchmarks.estimate`."""
_CRUMB = 0.002
"""A word with less than this share of a photo, in draft and review together, is not counted."""


@dataclass(frozen=True)
class Quality:
    iou: float
    """The mean over the unreviewed photos of `photo_iou`, as reviewing them would find it."""
    margin: float
    """Half the width of its 95% interval."""
    reviewed: int
    """The number of photos that it rests on."""


def photo_iou(drafted: Ints, reviewed: Ints, areas: Floats) -> float:
    """The mean IoU of a photo's words, from the two words and the share of each part of it."""
    counted = reviewed != VOID
    drafted, reviewed, areas = drafted[counted], reviewed[counted], areas[counted]
    ious = []
    for word in {*np.unique(drafted).tolist(), *np.unique(reviewed).tolist()} - {NOTHING, VOID}:
        if (union := areas[(drafted == word) | (reviewed == word)].sum()) >= _CRUMB:
            ious.append(areas[(drafted == word) & (reviewed == word)].sum() / union)
    return float(np.mean(ious)) if ious else 1.0


def estimate_quality(labels: Labels, progress: Progress = silent) -> Quality | None:
    """By cross-validation: each reviewed photo is drafted by a model that was not shown it.

    The queue puts large and doubtful things first, so their mean would mislead. IoU rises with the
    model's confidence and with size. So the estimate is what those promise for the photos that are
    left, plus the reviewed ones' mean gap between IoU and promise: a difference estimator.
    """
    document, dataset, options = labels.document, labels.dataset, labels.options
    kept = ~document.where("excluded")
    reviewed = np.intersect1d(np.flatnonzero(document.where("reviewed") & kept), [*document.masks])
    rest = np.flatnonzero(~document.where("reviewed") & kept)
    if len(reviewed) < LEAST_REVIEWED or not len(rest):
        return None
    reviewed = np.random.default_rng(0).permutation(reviewed)[:_MOST_REVIEWED]
    # A photo that is held to its keywords is drafted better, so each kind is estimated apart.
    aligned = (dataset.aligned(options.aligned) & dataset.is_tagged)[rest]
    kinds = {
        kind: left for kind, left in (("all", rest[aligned]), ("none", rest[~aligned])) if len(left)
    }
    found: dict[str, list[float]] = {kind: [] for kind in kinds}
    for fold in range(_FOLDS):
        progress("Estimating quality", fold, _FOLDS)
        held = reviewed[fold::_FOLDS]
        unseen = document.having(
            {i: replace(document.of(i), corrections=None, draft=None) for i in held.tolist()}
        )
        prediction = Prediction.of(dataset.having(unseen), labels.prediction.settings, progress)
        for kind, scores in found.items():
            drafts = Labels(prediction, unseen, LabelOptions(kind, options.threshold)).prepare(held)
            scores += [
                _iou(drafts, i, document.masks[i]) - _expected(drafts, i) for i in held.tolist()
            ]
    iou = margin = 0.0
    for kind, left in kinds.items():
        sample = left[:: -(-len(left) // _MOST_REVIEWED)]
        labels.prepare(sample, progress)
        target = np.mean([_expected(labels, image) for image in sample.tolist()])
        gaps, share = np.array(found[kind]), len(left) / len(rest)
        iou += share * float(np.clip(target + gaps.mean(), 0, 1))
        margin += share * 2 * float(gaps.std(ddof=1)) / len(gaps) ** 0.5
    return Quality(iou, margin, len(reviewed))


def _iou(drafts: Labels, image: int, reviewed: Mask) -> float:
    dataset = drafts.dataset
    regions, given, shares = dataset.album.coverage(image, reviewed)
    drafted = drafts.drafted(image)[0][regions - dataset.span(image).start]
    final = drafts.vocabulary.classes[words_of(given)]
    return photo_iou(drafted, final, shares * dataset.analysis.areas[regions])


def _expected(labels: Labels, image: int) -> float:
    """The IoU that the draft promises, but for a constant."""
    confidence, log_area = signs(labels, image)
    return confidence + _PER_LOG_AREA * log_area


def signs(labels: Labels, image: int) -> tuple[float, float]:
    """Means over the photo's drafted words: of their confidence, and of the log of their area."""
    (words, confidence), span = labels.drafted(image), labels.dataset.span(image)
    numbers, which = np.unique(words, return_inverse=True)
    areas, named = labels.dataset.analysis.areas[span] + 1e-9, numbers != NOTHING
    if not named.any():
        return 0.0, 0.0
    totals = np.bincount(which, areas)[named]
    means = np.bincount(which, areas * confidence)[named] / totals
    return float(means.mean()), float(np.log(np.maximum(totals, _CRUMB)).mean())

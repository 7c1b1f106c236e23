"""How good the unreviewed masks are, judged by how much reviews changed the model's drafts."""

from dataclasses import dataclass, replace

import numpy as np

from lexiview.arrays import Floats, Ints
from lexiview.document.masks import NOTHING, VOID, words_of
from lexiview.pipeline.labels import Labels
from lexiview.pipeline.prediction import Prediction
from lexiview.progress import Progress, silent

LEAST_REVIEWED = 5
_MOST_REVIEWED = 300
_FOLDS = 5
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

    The queue puts doubtful photos first, so the mean is adjusted, by regression on the model's
    confidence, to the confidence of the photos that are left.
    """
    document, dataset, options = labels.document, labels.dataset, labels.options
    kept = ~document.where("excluded")
    reviewed = np.intersect1d(np.flatnonzero(document.where("reviewed") & kept), [*document.masks])
    rest = np.flatnonzero(~document.where("reviewed") & kept)
    if len(reviewed) < LEAST_REVIEWED or not len(rest):
        return None
    reviewed = np.random.default_rng(0).permutation(reviewed)[:_MOST_REVIEWED]
    ious, sureness = [], []
    for fold in range(_FOLDS):
        progress("Estimating quality", fold, _FOLDS)
        held = reviewed[fold::_FOLDS]
        unseen = document.having(
            {i: replace(document.of(i), corrections=None, draft=None) for i in held.tolist()}
        )
        prediction = Prediction.of(dataset.having(unseen), labels.prediction.settings, progress)
        drafts = Labels(prediction, unseen, replace(options, refine=False)).prepare(held, progress)
        for image in held.tolist():
            regions, given, shares = dataset.album.coverage(image, document.masks[image])
            drafted = drafts.drafted(image)[0][regions - dataset.span(image).start]
            final = labels.vocabulary.classes[words_of(given)]
            ious.append(photo_iou(drafted, final, shares * dataset.analysis.areas[regions]))
            sureness.append(_sureness(drafts, image))
    sample = rest[:: -(-len(rest) // _MOST_REVIEWED)]
    labels.prediction.label(options.aligned, sample, progress)
    target = np.mean([_sureness(labels, image) for image in sample.tolist()])
    return _regressed(np.array(ious), np.array(sureness), float(target))


def _sureness(labels: Labels, image: int) -> float:
    """The mean confidence of the photo's words, each over its own area."""
    (words, confidence), span = labels.drafted(image), labels.dataset.span(image)
    areas, which = labels.dataset.analysis.areas[span] + 1e-9, np.unique(words, return_inverse=True)
    means = np.bincount(which[1], areas * confidence) / np.bincount(which[1], areas)
    named = means[which[0] != NOTHING]
    return float(named.mean()) if len(named) else 0.0


def _regressed(ious: Floats, sureness: Floats, target: float) -> Quality:
    count, centred, gap = len(ious), sureness - sureness.mean(), target - sureness.mean()
    spread = float(centred @ centred) + 0.02
    slope = max(float(centred @ ious) / spread, 0)
    noise = float(np.var(ious - slope * centred, ddof=2))
    margin = 2 * np.sqrt(noise * (1 / count + gap**2 / spread))
    return Quality(float(np.clip(ious.mean() + slope * gap, 0, 1)), float(margin), count)

"""Each image's five best words, with a person's corrections applied."""

from collections.abc import Iterator

import numpy as np

from lexiview.arrays import Ints
from lexiview.evaluation.holdout import annotate
from lexiview.models.scoring import ANNOTATION_LENGTH, best_words
from lexiview.pipeline.labels import Labels
from lexiview.progress import Progress

_CHUNK = 256


def predicted_words(labels: Labels, rows: Ints, progress: Progress) -> Iterator[list[str]]:
    """For each of `rows`: the model's best words, found without the image's keywords."""
    for start in range(0, len(rows), _CHUNK):
        progress("Exporting", start, len(rows))
        chunk = rows[start : start + _CHUNK]
        best = annotate(labels.prediction.model, labels.project.images.take(chunk))[0]
        for row, words in zip(chunk.tolist(), best.tolist(), strict=True):
            if labels.corrected[labels.span(row)].any():
                words = _corrected(labels, row)
            yield [labels.words[word] for word in words if word >= 0]


def _corrected(labels: Labels, row: int) -> list[int]:
    """The person's words first, largest first. A word taken off all of its regions is left out."""
    span, prediction, images = labels.span(row), labels.prediction, labels.project.images
    now, corrected = labels.region_words[span], labels.corrected[span]
    before = prediction.regions(labels.options.aligned).words[span]
    struck = set(before[corrected].tolist()) - set(before[~corrected].tolist())
    given = sorted(
        set(now[corrected].tolist()) - {-1},
        key=lambda word: (-images.areas[span][corrected & (now == word)].sum(), word),
    )
    scores = prediction.model.image_scores(images.take(np.array([row])))
    ranked = best_words(scores, ANNOTATION_LENGTH + len(struck))[0][0].tolist()
    words = given + [word for word in ranked if word not in struck and word not in given]
    return words[:ANNOTATION_LENGTH]

"""Each image's five best words, with a person's corrections applied."""

from collections.abc import Iterator

import numpy as np

from lexiview.arrays import Ints
from lexiview.models.scoring import ANNOTATION_LENGTH, best_words
from lexiview.pipeline.labels import Labels
from lexiview.progress import Progress


def predicted_words(labels: Labels, images: Ints, progress: Progress) -> Iterator[list[str]]:
    """For each image: the model's best words, found without its keywords."""
    names, best = labels.prediction.model.words, labels.prediction.annotations(progress, images)[0]
    for image, words in zip(images.tolist(), map(np.ndarray.tolist, best), strict=True):
        if labels.document.of(image).corrections:
            yield _corrected(labels, image)
        else:
            yield [names[word] for word in words if word >= 0]


def _corrected(labels: Labels, image: int) -> list[str]:
    """The person's words first, largest first. A word taken off all of its regions is left out."""
    model, (shown, given) = labels.prediction.model, labels.shown_words(image)
    before = labels.prediction.of_image(image, labels.options.aligned)[0]
    struck = {model.words[word] for word in before if word >= 0} - set(shown)
    scores = model.image_scores(labels.dataset.images.take(np.array([image])))
    best = best_words(scores, ANNOTATION_LENGTH + len(struck))[0][0]
    ranked = [model.words[word] for word in best if word >= 0]
    return [*given, *(word for word in ranked if word not in {*struck, *given})][:ANNOTATION_LENGTH]

"""Why a model with a table gave a region its word, in a sentence."""

import numpy as np

from lexiview.pipeline.blobs import Blobs, make_up
from lexiview.pipeline.labels import Labels
from lexiview.pipeline.prediction import Prediction
from lexiview.pipeline.truth import main_classes, truth_of

_MIXED = 0.2
"""A class is part of a blob if it has this share of the blob's pixels."""
_COMPANION = 0.6
"""A word is another's companion if it is on this share of that word's images with the blob."""


def cause(labels: Labels, tm: Prediction | None, blobs: Blobs, region: int, blob: int) -> str:
    """The first that applies: the image's keywords, the prior, a mixed blob, a companion word."""
    prediction, dataset, truth = labels.prediction, labels.dataset, truth_of(labels)
    image, words = int(dataset.images.owners[region]), prediction.model.words
    place = region - dataset.span(image).start

    def label(of: Prediction, aligned: str) -> str:
        word = of.of_image(image, aligned)[0][place]
        return words[word] if word >= 0 else ""

    def tagged(word: str) -> int:
        return int(blobs.tagged[blob, words.index(word)])

    given, free = label(prediction, labels.options.aligned), label(prediction, "none")
    (true,) = main_classes(truth, slice(region, region + 1))
    if given != free:
        return f"The photo's keywords: this blob's best word, “{free}”, is not among them."
    if not given:
        return "No training image has this blob."
    plain = label(tm, labels.options.aligned) if tm and prediction.settings.alpha else given
    # Where TM is wrong too, the prior is not the cause of the error.
    if plain != given and (true in (None, plain, given)):
        instead = f"say “{plain}”" if plain else "leave it unlabelled"
        return f"The prior: TM would {instead}, but α hands this blob to “{given}”."
    if true is not None and true != given:
        if true not in words:
            return f"“{true or 'Background'}” is no training word, so the blob went to one that is."
        shares = make_up(dataset, truth)[[blob]].toarray()[0]
        parts = {truth.classes[c]: shares[c] for c in np.argsort(-shares) if shares[c]}
        if parts.get(given, 0) >= _MIXED:
            return (
                f"A mixed blob: {parts[given]:.0%} of it is {given} and {parts[true]:.0%} is "
                f"{true}, but a blob has one word."
            )
        training = dataset.training
        both = training.keywords[:, [words.index(true), words.index(given)]].sum(axis=1) == 2
        together = int(training.images.blob_counts[:, [blob]].toarray()[both].astype(bool).sum())
        if together and together >= _COMPANION * tagged(given):
            return (
                f"A companion word: {together} of this blob's {tagged(given)} training images "
                f"with “{given}” have “{true}” too, so keywords hardly tell the two apart."
            )
    usual = dataset.training.frequency[words.index(given)] / len(dataset.training.images)
    return (
        f"{tagged(given):,} of this blob's {blobs.image_counts[blob]:,} training images are "
        f"tagged “{given}”, against {usual:.0%} of all."
    )

"""Fitting the continuous model, in time linear in the images and in bounded memory."""

import numpy as np

from lexiview.arrays import Ints
from lexiview.errors import LexiViewError
from lexiview.models.continuous.bags import make_bags
from lexiview.models.continuous.model import ContinuousModel
from lexiview.models.continuous.multiple_instance import learn_weights
from lexiview.models.continuous.presence import learn_presence
from lexiview.models.continuous.spaces import learn_spaces
from lexiview.models.continuous.untagged import judge_unlabelled
from lexiview.models.data import Training
from lexiview.models.interface import Settings
from lexiview.progress import Progress

_SAMPLE = 1000
"""The images that the spaces, the ridge penalty and NULL's share are judged from."""
_EXEMPLARS = 5000
_ALIGNED_REGIONS = 400_000


def fit(training: Training, settings: Settings, progress: Progress) -> ContinuousModel:
    if training.images.read_features is None:
        raise LexiViewError(
            "The continuous model needs region features; this corpus has only blobs."
        )
    usable = (np.diff(training.images.starts) > 0) & (np.diff(training.keyword_starts) > 0)
    if not usable.any():
        raise LexiViewError("The continuous model needs a training photo with a keyword.")
    training = training.take(np.flatnonzero(usable))
    random = np.random.default_rng(0)

    progress("Reading features", 0, 0)
    sample = training.take(np.sort(random.permutation(len(training.images))[:_SAMPLE]))
    spaces = learn_spaces(sample.images, random)
    progress("Reading features", 0, 0)
    order = _rare_words_first(training, random)
    exemplars = training.take(np.sort(order[:_EXEMPLARS]))
    presence = learn_presence(training, sample, exemplars, spaces, progress)

    unlabelled = settings.unlabelled
    if unlabelled is None:
        unlabelled = judge_unlabelled(sample, spaces, random)

    fitting = np.cumsum(np.diff(training.images.starts)[order]) <= _ALIGNED_REGIONS
    aligned = training.take(np.sort(order[fitting]))
    bags = make_bags(aligned, presence, unlabelled, progress)
    return ContinuousModel(
        **vars(presence),
        words=training.words,
        weights=learn_weights(bags, len(training.words) + 1, progress),
        null_share=unlabelled,
    )


def _rare_words_first(training: Training, random: np.random.Generator) -> Ints:
    """The images, so ordered that any first few hold as many of every word as they can."""
    shuffled = random.permutation(len(training.images))
    by_word = training.keywords[shuffled].tocsc()
    place_in_word = np.arange(by_word.nnz) - np.repeat(by_word.indptr[:-1], np.diff(by_word.indptr))
    earliest = np.full(len(shuffled), by_word.nnz)
    np.minimum.at(earliest, by_word.indices, place_in_word)
    return shuffled[np.argsort(earliest, kind="stable")]

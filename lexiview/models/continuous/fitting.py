"""Fitting the continuous model, in time linear in the images and in bounded memory."""

import numpy as np

from lexiview.arrays import Ints
from lexiview.errors import LexiViewError
from lexiview.models.continuous.alignment import Bags, learn_weights
from lexiview.models.continuous.model import SHORTLIST, ContinuousModel, shortlist
from lexiview.models.continuous.presence import Presence, learn_presence
from lexiview.models.continuous.spaces import learn_spaces
from lexiview.models.continuous.untagged import backdrop, judge_unlabelled
from lexiview.models.data import Training
from lexiview.models.interface import Settings
from lexiview.progress import Progress

_SAMPLE = 1000
"""The images that the spaces, the ridge penalty and NULL's share are judged from."""
_EXEMPLARS = 5000
_ALIGNED_REGIONS = 400_000
_MOST_UNLABELLED = 0.99
_CHUNK = 256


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
        vectors = spaces.regions(sample.images, sample.images.features())
        unlabelled = judge_unlabelled(
            vectors, sample.images.starts, sample.images.areas, sample.keywords, random
        )

    fitting = np.cumsum(np.diff(training.images.starts)[order]) <= _ALIGNED_REGIONS
    aligned = training.take(np.sort(order[fitting]))
    bags = _bags(aligned, presence, unlabelled, progress)
    return ContinuousModel(
        **vars(presence),
        words=training.words,
        weights=learn_weights(bags, len(training.words) + 1, progress),
        unlabelled=unlabelled,
    )


def _rare_words_first(training: Training, random: np.random.Generator) -> Ints:
    """The images, so ordered that any first few hold as many of every word as they can."""
    shuffled = random.permutation(len(training.images))
    by_word = training.keywords[shuffled].tocsc()
    place_in_word = np.arange(by_word.nnz) - np.repeat(by_word.indptr[:-1], np.diff(by_word.indptr))
    earliest = np.full(len(shuffled), by_word.nnz)
    np.minimum.at(earliest, by_word.indices, place_in_word)
    return shuffled[np.argsort(earliest, kind="stable")]


def _bags(training: Training, presence: Presence, unlabelled: float, progress: Progress) -> Bags:
    images, words = training.images, len(training.words)
    length = min(max(SHORTLIST, np.diff(training.keyword_starts).max()), words)
    vectors = np.empty((len(images.areas), len(presence.origin)), np.float32)
    backdrops = np.empty(len(vectors), np.float32)
    shortlists = np.empty((len(images), length + 1), np.int32)
    counts = np.empty(shortlists.shape, np.float32)
    for rows, chunk in images.chunks(_CHUNK):
        progress("Reading regions", rows.start, len(images))
        features = chunk.features()
        regions = slice(images.starts[rows.start], images.starts[rows.stop])
        vectors[regions] = presence.regions(chunk, features)
        backdrops[regions] = backdrop(chunk, features)
        likely = presence.presence(chunk, features)
        given = training.keywords[rows].toarray()
        shortlists[rows] = [shortlist(*pair, length) for pair in zip(likely, given, strict=True)]
        counts[rows] = np.take_along_axis(given, shortlists[rows], axis=1)
    share = min(unlabelled, _MOST_UNLABELLED)
    shortlists[:, -1] = words
    counts[:, -1] = share / (1 - share) * training.keywords.nnz / len(images)
    return Bags(vectors, backdrops, images.starts.astype(np.int64), shortlists, counts)

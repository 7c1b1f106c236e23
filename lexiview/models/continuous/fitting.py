"""Fitting the continuous model, in time linear in the images and in bounded memory."""

from collections.abc import Iterator

import numpy as np

from lexiview.arrays import Floats, Ints, Sparse
from lexiview.errors import LexiViewError
from lexiview.models.continuous import kernel
from lexiview.models.continuous.alignment import Bags, learn_weights
from lexiview.models.continuous.model import SHORTLIST, ContinuousModel, shortlist
from lexiview.models.continuous.spaces import IMAGE_SHARPNESS, Spaces, learn_spaces
from lexiview.models.continuous.untagged import judge_unlabelled
from lexiview.models.data import Images, Training
from lexiview.models.interface import Settings
from lexiview.progress import Progress

_SAMPLE = 1000
"""The images that the spaces, the ridge penalty and NULL's share are judged from."""
_EXEMPLARS = 5000
_ALIGNED_REGIONS = 500_000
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
    exemplars, coefficients = _learn_presence(training, sample, order, spaces, progress)

    unlabelled = settings.unlabelled
    if unlabelled is None:
        vectors = spaces.regions(sample.images, sample.images.features())
        unlabelled = judge_unlabelled(
            vectors, sample.images.starts, sample.images.areas, sample.keywords, random
        )

    fitting = np.cumsum(np.diff(training.images.starts)[order]) <= _ALIGNED_REGIONS
    aligned = training.take(np.sort(order[fitting]))
    bags = _bags(aligned, spaces, exemplars, coefficients, unlabelled, progress)
    return ContinuousModel(
        **vars(spaces),
        words=training.words,
        exemplars=exemplars,
        coefficients=coefficients,
        frequency=training.frequency,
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


def _learn_presence(
    training: Training, sample: Training, order: Ints, spaces: Spaces, progress: Progress
) -> tuple[Floats, Floats]:
    """Kernel ridge regression of keywords on whole images: its exemplars and coefficients."""

    def place(images: Images) -> Iterator[tuple[slice, Floats]]:
        for rows, chunk in images.chunks(_CHUNK):
            progress("Learning what photos show", rows.start, len(images))
            yield rows, spaces.images(chunk, chunk.features())

    def compare(images: Images) -> tuple[Floats, Floats]:
        vectors = np.concatenate([part for _, part in place(images)])
        return vectors, kernel.similarity(vectors, vectors, IMAGE_SHARPNESS)

    targets = sample.keywords[:, np.unique(sample.keyword_ids)].astype(np.float32).toarray()
    ridge = kernel.choose_ridge(compare(sample.images)[1], targets)
    chosen = np.sort(order[:_EXEMPLARS])
    exemplars, gram = compare(training.images.take(chosen))
    if len(chosen) == len(order):
        return exemplars, kernel.exact_ridge(gram, training.keywords, ridge)

    def batches() -> Iterator[tuple[Floats, Sparse]]:
        for rows, vectors in place(training.images):
            yield kernel.similarity(vectors, exemplars, IMAGE_SHARPNESS), training.keywords[rows]

    return exemplars, kernel.landmark_ridge(gram, batches(), ridge)


def _bags(
    training: Training,
    spaces: Spaces,
    exemplars: Floats,
    coefficients: Floats,
    unlabelled: float,
    progress: Progress,
) -> Bags:
    images, words = training.images, len(training.words)
    length = min(max(SHORTLIST, np.diff(training.keyword_starts).max()), words)
    vectors = np.empty((len(images.areas), len(spaces.origin)), np.float32)
    shortlists = np.empty((len(images), length + 1), np.int32)
    counts = np.empty(shortlists.shape, np.float32)
    for rows, chunk in images.chunks(_CHUNK):
        progress("Reading regions", rows.start, len(images))
        features = chunk.features()
        vectors[images.starts[rows.start] : images.starts[rows.stop]] = spaces.regions(
            chunk, features
        )
        near = kernel.similarity(spaces.images(chunk, features), exemplars, IMAGE_SHARPNESS)
        given = training.keywords[rows].toarray()
        shortlists[rows] = [
            shortlist(*pair, length) for pair in zip(near @ coefficients, given, strict=True)
        ]
        counts[rows] = np.take_along_axis(given, shortlists[rows], axis=1)
    share = min(unlabelled, _MOST_UNLABELLED)
    shortlists[:, -1] = words
    counts[:, -1] = share / (1 - share) * training.keywords.nnz / len(images)
    return Bags(vectors, images.starts.astype(np.int64), shortlists, counts)

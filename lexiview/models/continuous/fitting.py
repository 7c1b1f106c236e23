"""Fitting the continuous model to keywords, in time linear in the images and in bounded memory."""

from collections.abc import Sequence
from dataclasses import fields, replace

import numpy as np

from lexiview.arrays import Floats, Ints
from lexiview.errors import LexiViewError
from lexiview.models.continuous.backdrop import keyword_odds, salience
from lexiview.models.continuous.bags import Bags, make_bags, smoothed
from lexiview.models.continuous.constants import CHOSEN, MEASURED, Constants
from lexiview.models.continuous.model import CHUNK, SHORTLIST, ContinuousModel
from lexiview.models.continuous.multiple_instance import learn_weights
from lexiview.models.continuous.presence import learn_presence
from lexiview.models.continuous.spaces import Spaces, learn_spaces
from lexiview.models.data import Images, Training
from lexiview.models.interface import Settings
from lexiview.progress import Progress

VERSION = 6
"""Keys stored fits. Raise it whenever `fit` gives something else."""

_SAMPLE = 500
"""The images that the spaces and the ridge penalty are judged from."""
_EXEMPLARS = 5000
_ALIGNED_REGIONS = 80_000
_ANCHORS = 4000


def fit(
    training: Training, settings: Settings, progress: Progress, constants: Constants = CHOSEN
) -> ContinuousModel:
    """Learns from the tagged images. If there are none, the model waits for people's examples."""
    if training.images.read_features is None:
        raise LexiViewError(
            "The continuous model needs region features; this corpus has only blobs."
        )
    usable = np.diff(training.images.starts) > 0
    if not usable.any():
        raise LexiViewError("The continuous model needs a training photo with a region.")
    tagged = usable & (np.diff(training.keyword_starts) > 0)
    training = training.take(np.flatnonzero(tagged if tagged.any() else usable))
    random = np.random.default_rng(0)

    progress("Reading features", 0, 0)
    sample = training.take(np.sort(random.permutation(len(training.images))[:_SAMPLE]))
    spaces = learn_spaces(sample.images, constants.context, random)
    if len(spaces.landmarks):
        constants = replace(constants, **MEASURED)
        spaces = replace(spaces, context=constants.context)
    order = _rare_words_first(training, random)
    exemplars = training.take(np.sort(order[:_EXEMPLARS]))
    presence, expected = learn_presence(
        training, sample, exemplars, spaces, constants.image_sharpness, progress
    )

    # Photos with as many regions go together, so that little of a batch is padding.
    sizes = np.diff(exemplars.images.starts)
    rows = np.searchsorted(np.sort(order[:_EXEMPLARS]), order[:_EXEMPLARS])
    rows = rows[np.cumsum(sizes[rows]) <= _ALIGNED_REGIONS]
    rows = rows[np.argsort(sizes[rows], kind="stable")]
    aligned = exemplars.take(rows)
    batches, smooth, saliences = _read(aligned, spaces, expected[rows], constants, progress)
    words = len(training.words)
    weights: Floats = np.zeros((words + 1, spaces.axes.shape[1] + 1), np.float32)
    if tagged.any():
        odds = keyword_odds(batches, saliences, aligned.keywords, constants, random)
        weights = learn_weights(batches, smooth, odds, words, constants, progress)
    regions = np.concatenate([bags.vectors[bags.filled] for bags in smooth])
    return ContinuousModel(
        **{field.name: getattr(presence, field.name) for field in fields(presence)},
        words=training.words,
        weights=weights,
        anchors=regions[random.permutation(len(regions))[:_ANCHORS]].astype(np.float16),
        has_examples=np.zeros(words, bool),
        affinity=constants.affinity,
        gate=constants.gate,
    ).leaving(settings.unlabelled)


def _read(
    training: Training, spaces: Spaces, presence: Floats, constants: Constants, progress: Progress
) -> tuple[Sequence[Bags], Sequence[Bags], Sequence[Floats]]:
    """The images in batches; the same smoothed; and the salience of each batch's regions."""

    rivals = min(max(round(constants.rivals * len(training.words)), SHORTLIST // 2), SHORTLIST)

    def read(rows: slice, chunk: Images) -> tuple[Bags, Bags, Floats]:
        features, keywords = chunk.features(), training.keywords[rows].toarray() > 0
        vectors = spaces.regions(chunk, features)
        bags = make_bags(chunk, vectors, presence[rows], keywords, rivals)
        return bags, smoothed(bags, constants.affinity), salience(chunk, features)

    found: list[tuple[Bags, Bags, Floats]] = []
    for batch in training.images.in_chunks(CHUNK, read):
        progress("Reading regions", len(found) * CHUNK, len(training.images))
        found.append(batch)
    batches, smooth, saliences = zip(*found, strict=True)
    return batches, smooth, saliences


def _rare_words_first(training: Training, random: np.random.Generator) -> Ints:
    """The images, so ordered that any first few hold as many of every word as they can."""
    shuffled = random.permutation(len(training.images))
    by_word = training.keywords[shuffled].tocsc()
    place_in_word = np.arange(by_word.nnz) - np.repeat(by_word.indptr[:-1], np.diff(by_word.indptr))
    earliest = np.full(len(shuffled), by_word.nnz)
    np.minimum.at(earliest, by_word.indices, place_in_word)
    return shuffled[np.argsort(earliest, kind="stable")]

"""Which words a whole image shows: kernel ridge regression, and neighbours by their words."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lexiview.arrays import Floats, Ints, Sparse
from lexiview.caching import cached_property
from lexiview.models import gaussian
from lexiview.models.continuous.spaces import Spaces
from lexiview.models.data import Features, Images, Training
from lexiview.progress import Progress

_PROFILE_WORDS = 24
_CHUNK = 256
_BATCH = 2048
_STAGE = "Learning what photos show"


@dataclass(frozen=True, eq=False)
class Presence(Spaces):
    sharpness: float
    frequency: Ints
    """(words,): the training images with each word."""
    exemplars: Floats
    """(exemplars, some): training images, in the space of images."""
    coefficients: Floats
    """(exemplars, words): the regression's, on similarities to the exemplars."""
    profile_words: Ints
    profile_values: Floats
    """(exemplars, a few), like `profile_words`: the words that an exemplar has or might have."""
    holder_starts: Ints
    """(words + 1,): where each word's run in `holders` begins."""
    holders: Ints
    """The exemplars that have each word as a keyword."""

    def presence(self, images: Images, features: Features) -> Floats:
        """(images, words): near 1 for a word that the image seems to show, and else near 0."""
        exemplars, coefficients = self._factors
        near = gaussian.similarity(exemplars.dot(self.images(images, features)), self.sharpness)
        return np.asarray(near @ coefficients, np.float32)

    @cached_property
    def _factors(self) -> tuple[gaussian.Rounded, Floats]:
        """The coefficients cancel each other too much to be rounded, so they are in float64."""
        return gaussian.Rounded(self.exemplars), self.coefficients.astype(float)

    def evidence(self, images: Images) -> Floats:
        """(images, words, 2): each word's presence, on a scale like a log, and co-occurrence."""
        presence = self.presence(images, images.features())
        return np.stack([np.arcsinh(10 * presence), self._cooccurrence(presence)], axis=2)

    def _cooccurrence(self, presence: Floats) -> Floats:
        """(images, words), at most 0: whether a word goes with the others that an image shows.

        Exemplars are compared with the image by their words. A word scores the cosine of the
        nearest exemplar that has it, less that of the nearest of all.
        """
        if not len(self.holders):
            return np.zeros(presence.shape)
        likeness = (self._profiles @ _profile(presence, self.frequency).T).T
        held = np.diff(self.holder_starts) > 0
        nearest = np.zeros(presence.shape)
        starts = self.holder_starts[:-1][held]
        nearest[:, held] = np.maximum.reduceat(likeness[:, self.holders], starts, axis=1)
        return np.asarray(nearest - nearest.max(axis=1, keepdims=True))

    @cached_property
    def _profiles(self) -> Sparse:
        count, width = self.profile_words.shape
        runs = self.profile_values.ravel(), self.profile_words.ravel(), np.arange(count + 1) * width
        return sparse.csr_array(runs, shape=self.coefficients.shape, dtype=np.float64)


def learn_presence(
    training: Training,
    sample: Training,
    chosen: Training,
    spaces: Spaces,
    sharpness: float,
    progress: Progress,
) -> tuple[Presence, Floats]:
    """`sample`, a few random images, sets the ridge penalty; `chosen` become the exemplars.

    With it come (chosen, words): each one's presence, as the other exemplars predict it.
    """
    shape = chosen.keywords.shape
    if not training.keywords.nnz:
        # One exemplar will do to predict nothing.
        training = sample = chosen = training.take(np.arange(1))

    def place(images: Images, size: int = _CHUNK) -> Iterator[tuple[slice, Floats]]:
        for rows, vectors in images.in_chunks(
            size, lambda rows, chunk: (rows, spaces.images(chunk, chunk.features()))
        ):
            progress(_STAGE, rows.start, len(images))
            yield rows, vectors

    def gather(images: Images) -> Floats:
        return np.concatenate([vectors for _, vectors in place(images)])

    def gram(vectors: Floats) -> Floats:
        progress(_STAGE, 0, 0)
        return gaussian.similarity(vectors @ vectors.T, sharpness)

    seen = sample.keywords[:, np.unique(sample.keyword_ids)]
    ridge = gaussian.choose_ridge(gram(gather(sample.images)), seen.astype(np.float32).toarray())
    exemplars = gather(chosen.images)
    targets = chosen.keywords.astype(np.float32).toarray()
    coefficients, left_out = gaussian.exact_ridge(gram(exemplars), targets, ridge)
    # Taggers omit words; what the other exemplars predict for this one fills them in.
    profiles = _profile(targets + 2 * np.maximum(left_out, 0), training.frequency)
    words = np.argsort(-profiles, axis=1)[:, :_PROFILE_WORDS].astype(np.int32)
    values = np.take_along_axis(profiles, words, axis=1)
    del targets, profiles

    if len(chosen.images) < len(training.images):
        del coefficients
        # So few exemplars already restrain the fit, and the sample's penalty would drown it.
        ridge *= len(chosen.images) / len(training.images)
        batches = (
            (gaussian.similarity(vectors @ exemplars.T, sharpness), training.keywords[rows])
            for rows, vectors in place(training.images, _BATCH)
        )
        coefficients = gaussian.landmark_ridge(gram(exemplars), batches, len(training.words), ridge)
    by_word = chosen.keywords.tocsc()
    presence = Presence(
        **vars(spaces),
        sharpness=sharpness,
        frequency=training.frequency,
        exemplars=exemplars,
        coefficients=coefficients,
        profile_words=words,
        profile_values=values,
        holder_starts=by_word.indptr,
        holders=by_word.indices,
    )
    return presence, np.broadcast_to(left_out, shape)


def _profile(presence: Floats, frequency: Ints) -> Floats:
    """Unit vectors over the words, in which a rare word counts for more."""
    weights = (np.maximum(frequency, 1) ** -0.25).astype(np.float32)
    return gaussian.unit(np.maximum(presence, 0) * weights)

"""A relevance model whose training images borrow blobs that they might as well have had.

Ten or so blobs say little of what an image could look like, so each training image J gets a
smoothed profile, and then votes for its keywords as in CMRM:

    P(k|J)   = its own blobs + blobs that go with the same words as those do
               + the blobs of images with like keywords + the corpus's blobs
    score(j) ∝ Σ_J w[J,j] · Π_k P(k|J)^q[k] / frequency(j)^RARITY

q is the new image's blobs, scaled to a fixed total. The constants were chosen on held-out
training images.
"""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy import sparse

from lexiview.arrays import Floats, Ints, Sparse
from lexiview.models import translation
from lexiview.models.data import Images, Training
from lexiview.models.interface import Settings
from lexiview.models.table import TableModel
from lexiview.progress import Progress, silent
from lexiview.workers import in_parallel

OWN, SIMILAR, BORROWED, BACKGROUND = 0.08, 0.45, 0.45, 0.02
"""The parts of a profile."""
PRIOR_IMAGES = 1.5
"""An image with few like it borrows mostly from this many average ones."""
EVIDENCE = 6.0
"""An image counts as this many independent blobs, however many it has."""
RARITY = 0.8
"""At 0 the commonest words fill every annotation; at 1 all words are equally likely a priori."""
MOST_PROFILES = 5000
"""Beyond this, images with like keywords share a profile, which keeps the cost linear."""

_PROFILE_CELLS = 25_000_000
_CELLS_AT_ONCE = 4_000_000
_TELLING_WORDS = 1000
_STAGE = "Training"


@dataclass(frozen=True, eq=False)
class BorrowingModel(TableModel):
    """Labels regions by RTM's table, and whole images by the profiles."""

    profiles: Floats = field(kw_only=True)
    """(blobs, profiles) float32: log P(k|J), or 0 for a blob that training never saw."""
    votes: Sparse = field(kw_only=True)
    """(words, profiles) float32: w[J,j] / frequency(j)^RARITY."""

    def image_scores(self, images: Images) -> Floats:
        scores = np.zeros((len(images), len(self.words)))
        if not self.profiles.size:
            return scores
        queries = _shares(images.blob_counts.sqrt() * (self.peaks > 0)) * np.float32(EVIDENCE)

        def score(rows: slice) -> None:
            likeness = queries[rows] @ self.profiles
            likeness -= likeness.max(axis=1, keepdims=True)
            # The floor keeps out denormal numbers, which are slow.
            np.exp(np.maximum(likeness, -60, out=likeness), out=likeness)
            part = np.ascontiguousarray((self.votes @ likeness.T).T, dtype=np.float64)
            scores[rows] = part / part.sum(axis=1, keepdims=True)

        # Small chunks, because they are transposed and should stay in the cache.
        chunks = _slices(len(images), 64)
        list(in_parallel(score, chunks, len(chunks)))
        scores[queries.sum(axis=1) == 0] = 0
        return scores


def fit(training: Training, settings: Settings, progress: Progress = silent) -> BorrowingModel:
    regions = translation.fit(training, replace(settings, model="rtm"), progress)
    w, b = training.keywords, training.images.blob_counts
    usable = np.flatnonzero((np.diff(w.indptr) > 0) & (np.diff(b.indptr) > 0))
    w, b = w[usable].astype(np.float32), _shares(b[usable].sqrt())
    frequency = np.maximum(w.sum(axis=0), 1)
    background = b.sum(axis=0) / max(len(usable), 1)

    leaders = _leaders(w, frequency, min(MOST_PROFILES, _PROFILE_CELLS // b.shape[1]))
    profiles, members = _borrow_from_like_images(w, b, leaders, progress)
    profiles += PRIOR_IMAGES * background[:, None]
    profiles *= BORROWED / profiles.sum(axis=0)
    profiles += BACKGROUND * background[:, None]
    _add_own_and_similar_blobs(profiles, _shares(members @ b), w, b, progress)
    np.log(profiles, out=profiles, where=profiles > 0)
    votes = ((members @ w) / frequency**RARITY).T.tocsr().astype(np.float32)
    return BorrowingModel(
        regions.words, regions.table, regions.unlabelled, profiles=profiles, votes=votes
    )


def _leaders(w: Sparse, frequency: Floats, most: int) -> Ints:
    """The images that get a profile: all, or a sample in which rare words have their share."""
    if w.shape[0] <= most:
        return np.arange(w.shape[0])
    odds = w @ (1 / frequency.astype(np.float64))
    return np.sort(np.random.default_rng(0).choice(len(odds), most, False, odds / odds.sum()))


def _borrow_from_like_images(
    w: Sparse, b: Sparse, leaders: Ints, progress: Progress
) -> tuple[Floats, Sparse]:
    """Compare every image's keywords with each leader's, by cosine.

    Gives (blobs, leaders): the other images' blobs, weighted by that cosine cubed; and
    (leaders, images): 1 where an image is most like that leader, in keywords and blobs.
    """
    count = w.shape[0]
    rarity = np.log((count + 1) / np.maximum(w.sum(axis=0), 1, dtype=np.float64))
    meaning, looks = _shares(w * rarity).sqrt(), b.sqrt()
    borrowed = np.empty((b.shape[1], len(leaders)), np.float32)
    nearest, closeness = np.zeros(count, int), np.zeros(count, np.float32)

    def compare(part: slice) -> tuple[slice, Ints, Floats]:
        cosines = meaning @ meaning[leaders[part]].T.toarray(order="C")
        # With few words many leaders have the same keywords, and blobs choose among them.
        likeness = looks @ looks[leaders[part]].T.toarray(order="C")
        likeness += 0.5
        likeness *= cosines
        best = likeness.argmax(axis=1)
        peaks = likeness[np.arange(count), best]
        cosines[leaders[part], np.arange(cosines.shape[1])] = 0
        cosines *= np.square(cosines)
        borrowed[:, part] = b.T @ cosines
        return part, best, peaks

    parts = _slices(len(leaders), _CELLS_AT_ONCE // 2 // max(*w.shape, b.shape[1]))
    for part, best, peaks in in_parallel(compare, parts, len(parts)):
        progress(_STAGE, part.start, len(leaders))
        closer = peaks > closeness
        nearest[closer], closeness[closer] = part.start + best[closer], peaks[closer]
    nearest[leaders] = np.arange(len(leaders))
    images = np.flatnonzero(closeness)
    ones = np.ones(len(images), np.float32)
    return borrowed, sparse.csr_array((ones, (nearest[images], images)), (len(leaders), count))


def _add_own_and_similar_blobs(
    profiles: Floats, own: Sparse, w: Sparse, b: Sparse, progress: Progress
) -> None:
    """Add each profile's `own` blobs, and those whose words correlate with theirs."""
    w = w[:, :_TELLING_WORDS]
    frequency = w.sum(axis=0)
    surprise = (b.T @ w).toarray() - np.outer(b.sum(axis=0), frequency / max(w.shape[0], 1))
    surprise /= np.sqrt(frequency + 5)
    surprise /= np.maximum(np.linalg.norm(surprise, axis=1, keepdims=True), 1e-6)
    own = own.tocsc()
    for part in _slices(len(surprise), _CELLS_AT_ONCE // len(surprise)):
        progress(_STAGE, part.start, len(surprise))
        similar = np.maximum(surprise[part] @ surprise.T, 0)
        similar *= np.square(similar)
        np.fill_diagonal(similar[:, part], 0)
        # A blob that is like no other keeps the rest of its share.
        similar *= SIMILAR / np.maximum(similar.sum(axis=1, keepdims=True), 0.1)
        np.fill_diagonal(similar[:, part], OWN + SIMILAR - similar.sum(axis=1))
        profiles += (own[:, part] @ similar).T


def _shares(counts: Sparse) -> Sparse:
    """Each row scaled to sum to 1, in float32."""
    return (counts / np.maximum(counts.sum(axis=1), 1e-9)[:, None]).tocsr().astype(np.float32)


def _slices(count: int, step: int) -> list[slice]:
    step = max(step, 1)
    return [slice(start, start + step) for start in range(0, count, step)]

"""Training images for multiple-instance learning: bags of regions, with candidate labels."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from lexiview.arrays import Floats, Ints
from lexiview.models.continuous.model import SHORTLIST, shortlist
from lexiview.models.continuous.presence import Presence
from lexiview.models.continuous.spaces import averaging
from lexiview.models.data import Features, Images, Training
from lexiview.progress import Progress

_ANYWHERE, _LARGE, _BACKDROP = range(3)
"""Where in an image a word is expected to come from."""
_MOST_UNLABELLED = 0.99
_CHUNK = 256


@dataclass(frozen=True)
class Bags:
    vectors: Floats
    """(regions, dimensions) float32."""
    priors: Floats
    """(regions, kinds): a region's weight in p(word | image). Columns sum to 1 over an image."""
    kinds: Ints
    """(words + 1,): the column of `priors` for each word, and for NULL."""
    starts: Ints
    """(images + 1,)."""
    shortlists: Ints
    """(images, places): the words that compete for the image's regions, NULL last."""
    counts: Floats
    """(images, places): the weight of each among the bag's labels."""


def make_bags(
    training: Training, presence: Presence, unlabelled: float, progress: Progress
) -> Bags:
    images, words = training.images, len(training.words)
    length = min(max(SHORTLIST, np.diff(training.keyword_starts).max()), words)
    vectors = np.empty((len(images.areas), len(presence.origin)), np.float32)
    priors = np.empty((len(vectors), 3), np.float32)
    shortlists = np.empty((len(images), length + 1), np.int32)
    counts = np.empty(shortlists.shape, np.float32)
    for rows, chunk in images.chunks(_CHUNK):
        progress("Reading regions", rows.start, len(images))
        features = chunk.features()
        regions = slice(images.starts[rows.start], images.starts[rows.stop])
        vectors[regions] = presence.regions(chunk, features)
        priors[regions] = _priors(chunk, features)
        likely = presence.presence(chunk, features)
        given = training.keywords[rows].toarray()
        shortlists[rows] = [shortlist(*pair, length) for pair in zip(likely, given, strict=True)]
        counts[rows] = np.take_along_axis(given, shortlists[rows], axis=1)
    shortlists[:, -1] = words
    counts[:, -1] = _null_counts(training, unlabelled)
    return Bags(
        vectors, priors, _kinds(training), images.starts.astype(np.int64), shortlists, counts
    )


def _null_counts(training: Training, unlabelled: float) -> Floats:
    """(images,): the weight of NULL among each bag's labels."""
    keywords = np.diff(training.keyword_starts)
    share = min(unlabelled, _MOST_UNLABELLED)
    # Where photos have several keywords, one that is tagged only "dog" has left something out.
    omitted = (keywords == 1) * min(keywords.mean() - 1, 1) * (unlabelled > 0)
    return np.asarray(share / (1 - share) * keywords.mean() + omitted)


def _kinds(training: Training) -> Ints:
    """Words that are far commoner than the rest are scenery, and come from large regions.

    Otherwise "sky" could not be content with the one region of a clear sky, and would take the
    roofs as well.
    """
    floor = max(len(training.images) / 5, 3 * float(np.median(training.frequency)))
    return np.append(np.where(training.frequency > floor, _LARGE, _ANYWHERE), _BACKDROP)


def _priors(images: Images, features: Features) -> Floats:
    """(regions, kinds).

    Where every cow stands on grass, keywords cannot tell which of the two is the cow. But a
    backdrop comes in large pieces, and is unlike the network's summary of the photo, which
    dwells on the subject. A summary, if there is one, begins with a vector like a region's.
    """
    mean = averaging(images)

    def standardised(values: Floats) -> Floats:
        centred = values - (mean @ values)[images.owners]
        return np.asarray(centred / np.sqrt(mean @ centred**2 + 1e-8)[images.owners])

    areas = images.areas + 1e-4
    backdrop = 0.75 * standardised(np.log(areas))
    width = features.regions.shape[1]
    if features.summaries.shape[1] >= width:
        subjects = features.summaries[images.owners, :width]
        backdrop -= 1.5 * standardised(np.einsum("rd,rd->r", features.regions, subjects))
    weights = np.stack([np.ones(len(areas)), areas**0.75, special.expit(backdrop) + 1e-6], axis=1)
    totals = mean @ weights * np.diff(images.starts)[:, None]
    return np.asarray(weights / totals[images.owners])

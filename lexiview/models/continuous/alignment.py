"""Learning p(word | region) from image keywords alone.

p(word | region) is a softmax, over the image's shortlist of words and NULL, of a linear function
of the region's vector. With p(j | image) the mean of p(j | region) over the image's regions, each
image adds to the objective

    Σ_j count[j] · log p(j | image)  +  β · mean over regions of log Σ_{count[j] > 0} p(j | region)

The first term is IBM Model 1's likelihood: each keyword must come from some region. The second
asks that each region's word be a keyword. count[j] is 1 for a keyword, and NULL's is a setting.
"""

from dataclasses import dataclass

import numba
import numpy as np
from scipy import optimize

from lexiview.arrays import Floats, Ints
from lexiview.progress import Progress

_BETA = 0.2
_DECAY = 0.06
"""Times the square root of a word's count: the penalty on its squared weights."""
_ITERATIONS = 30
_CHUNK = 4096


@dataclass(frozen=True)
class Bags:
    """Training images as bags of regions."""

    vectors: Floats
    """(regions, dimensions) float32."""
    starts: Ints
    """(images + 1,)."""
    shortlists: Ints
    """(images, places): the words that compete for the image's regions."""
    counts: Floats
    """(images, places): how often the image says each of them."""


def learn_weights(bags: Bags, words: int, progress: Progress) -> Floats:
    """(words, dimensions + 1): each word's weights and then its bias. `words` includes NULL."""
    said = np.bincount(bags.shortlists.ravel(), bags.counts.ravel(), words)
    decay = np.zeros((words, bags.vectors.shape[1] + 1))
    decay[:, :-1] = _DECAY * np.sqrt(said + 1)[:, None]
    # Steps are measured against each word's curvature, so rare words learn as fast as common ones.
    step = (said[:, None] + 5) ** -0.5 * np.where(decay > 0, 1, 0.3)
    done = 0

    def objective(position: Floats) -> tuple[float, Floats]:
        weights = position.reshape(decay.shape) * step
        gradient = decay * weights
        loss = float((gradient * weights).sum() / 2)
        single = weights.astype(np.float32)
        for start in range(0, len(bags.counts), _CHUNK):
            progress("Aligning words with regions", done, _ITERATIONS)
            rows = slice(start, start + _CHUNK)
            lists = bags.shortlists[rows], bags.counts[rows]
            loss += _accumulate(bags.vectors, bags.starts[start:], *lists, single, gradient)
        return loss, (gradient * step).ravel()

    def advance(_: Floats) -> None:
        nonlocal done
        done += 1

    options = {"maxiter": _ITERATIONS}
    result = optimize.minimize(
        objective,
        np.zeros(decay.size),
        method="L-BFGS-B",
        jac=True,
        callback=advance,
        options=options,
    )
    return np.asarray(result.x.reshape(decay.shape) * step, np.float32)


@numba.njit(cache=True, nogil=True, fastmath=True)
def _accumulate(
    vectors: Floats,
    starts: Ints,
    shortlists: Ints,
    counts: Floats,
    weights: Floats,
    gradient: Floats,
) -> float:
    """The images' negated objective. Adds its gradient to `gradient`."""
    places, width = shortlists.shape[1], vectors.shape[1]
    loss = 0.0
    for image in range(len(shortlists)):
        bag = vectors[starts[image] : starts[image + 1]]
        words, count = shortlists[image], counts[image]
        p = np.empty((len(bag), places), np.float32)
        for r in range(len(bag)):
            for j in range(places):
                logit = weights[words[j], width]
                for k in range(width):
                    logit += weights[words[j], k] * bag[r, k]
                p[r, j] = logit
            peak = p[r].max()
            total = np.float32(0)
            for j in range(places):
                p[r, j] = np.exp(max(p[r, j] - peak, np.float32(-40)))
                total += p[r, j]
            p[r] /= total

        mass = p.sum(axis=0)
        for j in range(places):
            if count[j] > 0:
                loss -= count[j] * np.log(mass[j] / len(bag))
        # Overwrites p with the gradient by the logits: p times the region's total share in the
        # image's words, less its share in each.
        for r in range(len(bag)):
            explained, share = 0.0, _BETA / len(bag)
            for j in range(places):
                if count[j] > 0:
                    explained += p[r, j]
                    share += count[j] * p[r, j] / mass[j]
            loss -= _BETA / len(bag) * np.log(explained)
            for j in range(places):
                pull = count[j] / mass[j] + _BETA / len(bag) / explained if count[j] > 0 else 0.0
                p[r, j] *= share - pull

        change = np.empty(width, np.float32)
        for j in range(places):
            change[:] = 0
            for r in range(len(bag)):
                for k in range(width):
                    change[k] += p[r, j] * bag[r, k]
                gradient[words[j], width] += p[r, j]
            for k in range(width):
                gradient[words[j], k] += change[k]
    return loss

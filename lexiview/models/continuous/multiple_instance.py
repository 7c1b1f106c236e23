"""Multiple-instance learning of p(word | region): an image is a bag, labelled by its keywords.

p(word | region) is a softmax, over the image's shortlist of words and NULL, of a linear function
of the region's vector. With p(j | image) a weighted mean of p(j | region) over the image's regions,
each image adds to the objective

    Σ_j count[j] · log p(j | image)  +  β · mean over regions of log Σ_{count[j] > 0} p(j | region)

The first term is IBM Model 1's likelihood: each keyword must come from some region. The second
asks that each region's word be a keyword. count[j] is 1 for a keyword, and NULL's is a setting.
"""

import numba
import numpy as np
from scipy import optimize

from lexiview.arrays import Floats, Ints
from lexiview.models.continuous.bags import Bags
from lexiview.progress import Progress

_BETA = 0.2
_DECAY = 0.06
"""Times the square root of a word's count: the penalty on its squared weights."""
_ITERATIONS = 30
_CHUNK = 4096


def learn_weights(bags: Bags, words: int, progress: Progress) -> Floats:
    """(words, dimensions + 1): each word's weights and then its bias. `words` includes NULL."""
    totals = np.bincount(bags.shortlists.ravel(), bags.counts.ravel(), words)
    decay = np.zeros((words, bags.vectors.shape[1] + 1))
    decay[:, :-1] = _DECAY * np.sqrt(totals + 1)[:, None]
    # Steps are measured against each word's curvature, so rare words learn as fast as common ones.
    step = (totals[:, None] + 5) ** -0.5 * np.where(decay > 0, 1, 0.3)
    done = 0

    def objective(position: Floats) -> tuple[float, Floats]:
        weights = position.reshape(decay.shape) * step
        gradient = decay * weights
        loss = float((gradient * weights).sum() / 2)
        single = weights.astype(np.float32)
        for start in range(0, len(bags.counts), _CHUNK):
            progress("Aligning words with regions", done, _ITERATIONS)
            rows = slice(start, start + _CHUNK)
            images = bags.starts[start:], bags.shortlists[rows], bags.counts[rows]
            loss += _accumulate(bags.vectors, bags.priors, bags.kinds, *images, single, gradient)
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
    priors: Floats,
    kinds: Ints,
    starts: Ints,
    shortlists: Ints,
    counts: Floats,
    weights: Floats,
    gradient: Floats,
) -> float:
    """The images' negated objective. Adds its gradient to `gradient`."""
    width = vectors.shape[1]
    change = np.empty(width, np.float32)
    loss = 0.0
    for image in range(len(shortlists)):
        first, last = starts[image], starts[image + 1]
        bag, words = vectors[first:last], shortlists[image]
        p = _softmax(bag, words, weights)
        loss += _differentiate(p, priors[first:last], kinds[words], counts[image])
        for j, word in enumerate(words):
            change[:] = 0
            for r in range(len(bag)):
                slope = p[r, j]
                for k in range(width):
                    change[k] += slope * bag[r, k]
                gradient[word, width] += slope
            for k in range(width):
                gradient[word, k] += change[k]
    return loss


@numba.njit(cache=True, fastmath=True)
def _softmax(bag: Floats, words: Ints, weights: Floats) -> Floats:
    """(regions, places): p(word | region)."""
    width = bag.shape[1]
    p = np.empty((len(bag), len(words)), np.float32)
    for r in range(len(bag)):
        peak = np.float32(-1e30)
        for j, word in enumerate(words):
            logit = weights[word, width]
            for k in range(width):
                logit += weights[word, k] * bag[r, k]
            p[r, j] = logit
            peak = max(peak, logit)
        total = np.float32(0)
        for j in range(len(words)):
            p[r, j] = np.exp(max(p[r, j] - peak, np.float32(-40)))
            total += p[r, j]
        for j in range(len(words)):
            p[r, j] /= total
    return p


@numba.njit(cache=True, fastmath=True)
def _differentiate(p: Floats, priors: Floats, kinds: Ints, count: Floats) -> float:
    """One image's negated objective. Overwrites `p` with its gradient by the logits."""
    regions, places = p.shape
    # As in an E step: how much of each of the bag's labels falls to each region.
    shares = np.zeros((regions, places))
    explained = np.zeros(regions)
    loss = 0.0
    for j in range(places):
        if count[j] > 0:
            mass = 0.0
            for r in range(regions):
                shares[r, j] = p[r, j] * priors[r, kinds[j]]
                mass += shares[r, j]
                explained[r] += p[r, j]
            for r in range(regions):
                shares[r, j] *= count[j] / mass
            loss -= count[j] * np.log(mass)
    for r in range(regions):
        loss -= _BETA / regions * np.log(explained[r])
        total = 0.0
        for j in range(places):
            if count[j] > 0:
                shares[r, j] += _BETA / regions * p[r, j] / explained[r]
                total += shares[r, j]
        for j in range(places):
            p[r, j] = p[r, j] * total - shares[r, j]
    return loss

"""Multiple-instance learning of p(word | region), and then self-training.

p(word | region) is a softmax, over the image's shortlist of words and NULL, of a linear function
of the region's vector. At first each image adds to the objective

    Σ_keywords log Σ_r p(keyword | r)
    + coverage · mean_r log (odds[r] · p(any keyword | r) + p(NULL | r))

The first term is IBM Model 1's likelihood: each keyword must come from some region. The second
asks that each region be a keyword's or NULL's, with the prior odds of `backdrop.py`. Then the
regions are aligned to their keywords, and those labels are learnt as if they were true.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy import sparse

from lexiview.arrays import Array, Floats
from lexiview.models.continuous.bags import Bags
from lexiview.models.continuous.constants import Constants
from lexiview.progress import Progress
from lexiview.workers import workers

_STEPS = 12, 8, 5
"""Of L-BFGS: on the bags, and in each round of self-training, which goes on from the last."""
_STAGE = "Aligning words with regions"

_Term = Callable[[Floats], tuple[float, Floats]]
"""From a batch's probabilities to its objective, and, as in an E step, its expected labels."""


def learn_weights(
    batches: Sequence[Bags],
    smooth: Sequence[Bags],
    odds: Sequence[Floats],
    words: int,
    constants: Constants,
    progress: Progress,
) -> Floats:
    """(words + 1, dimensions + 1): each word's weights and then its bias. NULL's are last.

    `smooth` is `batches` as they are seen when labelled.
    """
    shares = [
        (constants.coverage * bags.filled / bags.filled.sum(axis=1, keepdims=True)).astype("f")
        for bags in batches
    ]
    adders = [_adder(bags, words + 1) for bags in batches]

    def by_word(values: Sequence[Array]) -> Floats:
        pairs = zip(adders, values, strict=True)
        return np.asarray(sum(add @ value.reshape(add.shape[1], -1) for add, value in pairs))

    def learn(
        terms: Sequence[_Term], counts: Floats, decay: Floats, stage: int, start: Floats
    ) -> Floats:
        def of_batch(weights: Floats, batch: int) -> tuple[float, Floats]:
            bags, add = batches[batch], adders[batch]
            p = bags.probabilities(weights)
            value, expected = terms[batch](p)
            p *= expected.sum(axis=1, keepdims=True)
            p -= expected
            return -value, add @ (p @ bags.vectors).reshape(add.shape[1], -1)

        def objective(weights: Floats) -> tuple[float, Floats]:
            progress(_STAGE, stage, len(_STEPS))
            loss, gradient = 0.0, np.zeros_like(weights)
            for value, slopes in pool.map(partial(of_batch, weights), range(len(batches))):
                loss += value
                gradient += slopes
            return loss, gradient

        with workers() as pool:
            return minimise(objective, counts, decay, start, _STEPS[stage])

    counts = by_word([bags.keywords for bags in batches])[:, 0]
    rarity = (counts + 1) ** -constants.rarity
    counts[-1] = sum(share.sum() for share in shares) / 2
    terms = [partial(_bag_term, *parts) for parts in zip(batches, odds, shares, strict=True)]
    weights: Floats = np.zeros((words + 1, batches[0].vectors.shape[2]), np.float32)
    weights = learn(terms, counts, constants.decay * (counts + 1), 0, weights)
    for stage in range(1, len(_STEPS)):
        labels = [
            _labels(bags, weights, rarity) * s[:, None]
            for bags, s in zip(smooth, shares, strict=True)
        ]
        counts = by_word([label.sum(axis=2) for label in labels])[:, 0]
        balance = (counts / counts.mean() + 1e-3) ** -constants.balance
        for bags, label in zip(batches, labels, strict=True):
            label *= balance[bags.words, None]
        terms = [partial(_label_term, label) for label in labels]
        counts *= balance
        weights = learn(terms, counts, constants.final_decay * np.sqrt(counts + 1), stage, weights)
    return weights


def minimise(
    objective: Callable[[Floats], tuple[float, Floats]],
    counts: Floats,
    decay: Floats,
    start: Floats,
    steps: int,
) -> Floats:
    """(words, width) weights by L-BFGS. The last of a word's, its bias, has no `decay`."""
    # It is slow to load, and a stored fit has no use for it.
    from scipy import optimize

    width = start.shape[1]
    penalty = np.outer(decay, np.arange(width) < width - 1)
    # Steps are measured against each word's curvature, so rare words learn as fast as common ones.
    scale = (counts[:, None] + 5) ** -0.5 * np.where(penalty > 0, 1, 0.3)

    def scaled(position: Floats) -> tuple[float, Floats]:
        weights = position.reshape(scale.shape) * scale
        loss, gradient = objective(weights.astype(np.float32))
        pull = penalty * weights
        return loss + float(np.vdot(pull, weights)) / 2, ((gradient + pull) * scale).ravel()

    result = optimize.minimize(
        scaled, (start / scale).ravel(), method="L-BFGS-B", jac=True, options={"maxiter": steps}
    )
    return np.asarray(result.x.reshape(scale.shape) * scale, np.float32)


def _label_term(labels: Floats, p: Floats) -> tuple[float, Floats]:
    return float(np.vdot(labels, np.log(p))), labels


def _bag_term(bags: Bags, odds: Floats, shares: Floats, p: Floats) -> tuple[float, Floats]:
    own = p * bags.keywords[..., None] * bags.filled[:, None]
    in_image = own.sum(axis=2) + ~bags.keywords
    explained = odds * own.sum(axis=1) + p[:, -1]
    expected = own * (1 / in_image[..., None] + (shares * odds / explained)[:, None])
    expected[:, -1] = shares * p[:, -1] / explained
    return float(np.log(in_image).sum() + np.vdot(shares, np.log(explained))), expected


def _labels(bags: Bags, weights: Floats, rarity: Floats) -> Floats:
    """(images, places, slots): 1 for each region's aligned label."""
    p = bags.aligned(bags.probabilities(weights))
    p[:, :-1] *= rarity[bags.words[:, :-1], None]
    best = bags.best(p, 0.5)
    return np.asarray(best[:, None] == np.arange(p.shape[1])[:, None], np.float32)


def _adder(bags: Bags, words: int) -> sparse.csr_array:
    """(words, images * places): multiplying by it sums each word's places."""
    places = np.arange(bags.words.size)
    cells = np.ones(len(places), np.float32), (bags.words.ravel() % words, places)
    return sparse.csr_array(cells, shape=(words, len(places)))

"""Learning from people's labels: a quick second stage, on top of a fit to keywords.

The weights of NULL and of the words in the examples are changed so as to fit the examples, while
the anchors, a sample of training regions, keep their probabilities. An anchor counts for less the
more examples there are like it, so a correction carries to its look-alikes and little further.
"""

from dataclasses import replace

import numpy as np
from scipy import special

from lexiview.arrays import Floats, Ints
from lexiview.models.continuous.constants import CHOSEN, Constants
from lexiview.models.continuous.model import ContinuousModel
from lexiview.models.continuous.multiple_instance import minimise
from lexiview.models.data import Examples
from lexiview.models.gaussian import similarity, softmax, unit
from lexiview.models.interface import UNLABELLED

_STEPS = 40
_STEEPNESS = 15.0
"""How fast a new word's logit grows with the cosine to its examples."""
_COMPARED = 2000


def taught(
    model: ContinuousModel, examples: Examples, constants: Constants = CHOSEN
) -> ContinuousModel:
    """The final model, from what `fit` gave. The order of images and words in `examples` is free.

    Words keep their ids, and new ones follow in alphabetical order.
    """
    columns = sorted(
        np.flatnonzero(examples.shares.sum(axis=0)[:-1]), key=examples.words.__getitem__
    )
    if not examples.shares.count_nonzero():
        return model
    model, changed = _with_words(model, [examples.words[column] for column in columns])
    order = np.argsort(examples.images.ids)
    images = examples.images.take(order)
    shares = examples.shares[examples.images.regions_of(order)][:, [*columns, len(examples.words)]]
    touched = shares.sum(axis=1) > 0

    vectors, gates = [], []
    for reading in model.read(images):
        bags, kept = reading.bags, touched[reading.regions]
        vectors.append(bags.vectors[bags.filled][kept].astype(np.float32))
        gates.append(model.gates(reading.presence)[np.nonzero(bags.filled)[0][kept]])
    shown, anchors = np.concatenate(vectors), model.anchors.astype(np.float32)
    said = shares[touched].toarray().T
    weights = _started(model, shown, dict(zip(changed, said, strict=True)), constants.split)
    logits = [_logits(weights, *batch, changed) for batch in zip(vectors, gates, strict=True)]
    ungated = np.where(model.is_keyword | model.has_examples, 0, -np.inf)
    before = _logits(weights, anchors, ungated[None], changed)

    stride = -(-len(shown) // _COMPARED)
    near = similarity(
        unit(anchors[:, :-1]) @ unit(shown[::stride, :-1]).T, constants.example_sharpness
    )
    held = 1 / (1 + constants.example_weight * stride * near.sum(axis=1))
    given = np.pad(constants.example_weight * said, ((0, 1), (0, 0)))
    labels = np.hstack([given, held * special.softmax(before, axis=0)]).astype(np.float32)
    change = _change(np.vstack([shown, anchors]), np.hstack([*logits, before]), labels, constants)
    weights[changed] += change
    return replace(model, weights=weights)


def _with_words(model: ContinuousModel, names: list[str]) -> tuple[ContinuousModel, Ints]:
    """The model with room for these words; and their ids, followed by NULL's."""
    known = set(model.words)
    words = (*model.words, *(name for name in names if name not in known))
    index = {word: j for j, word in enumerate(words)}
    ids = np.array([*(index[name] for name in names), UNLABELLED])
    weights = np.insert(model.weights, [UNLABELLED] * (len(words) - len(known)), 0, axis=0)
    has_examples = np.isin(np.arange(len(words)), ids)
    return replace(model, words=words, weights=weights, has_examples=has_examples), ids


def _started(
    model: ContinuousModel, shown: Floats, said: dict[int, Floats], split: float
) -> Floats:
    """The weights, with each new word split off from what its examples were taken for.

    `said` has each word's shares of the regions that are `shown`.
    """
    weights, old = model.weights.copy(), model.weights[np.append(model.is_keyword, True)]
    for word in np.flatnonzero(model.is_new).tolist():
        mean = (said[word] @ shown / said[word].sum()).astype(np.float32)
        weights[word] = special.softmax(old @ mean) @ old + _STEEPNESS * np.append(
            unit(mean[:-1]), -split
        )
    return weights


def _logits(weights: Floats, vectors: Floats, gates: Floats, changed: Ints) -> Floats:
    """(changed + 1, regions), where the last row stands for all other words together."""
    logits = weights @ vectors.T
    logits[:-1] += gates.T
    others = np.delete(logits, changed, axis=0)
    peak = others.max(axis=0, initial=-100)
    rest = peak + np.log(np.exp(others - peak).sum(axis=0) + 1e-20)
    return np.vstack([logits[changed], rest])


def _change(vectors: Floats, logits: Floats, labels: Floats, constants: Constants) -> Floats:
    """(changed, dimensions + 1), by logistic regression from `logits` to weighted `labels`."""
    totals = labels.sum(axis=0)

    def objective(change: Floats) -> tuple[float, Floats]:
        p = logits.copy()
        p[:-1] += change @ vectors.T
        softmax(p, axis=0)
        return -float(np.vdot(labels, np.log(p))), (p * totals - labels)[:-1] @ vectors

    counts = labels[:-1].sum(axis=1)
    decay = np.full(len(counts), constants.example_decay)
    return minimise(objective, counts, decay, np.zeros((len(counts), vectors.shape[1])), _STEPS)

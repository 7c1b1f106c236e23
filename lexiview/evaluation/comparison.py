"""Comparing runs: intervals, paired tests, and the first paper's way of averaging.

Annotation scores are means over words, so words are resampled. For region scores, images are.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lexiview.arrays import Bools, Floats
from lexiview.evaluation.holdout import Evaluation
from lexiview.evaluation.regions import REGION_METRICS, RegionMetrics, summarise
from lexiview.models.scoring import WordMetrics, f1

RESAMPLES = 2000
_SHUFFLES = 10_000
_AT_ONCE = 250


@dataclass(frozen=True)
class Compared:
    name: str
    evaluation: Evaluation
    intervals: dict[str, tuple[float, float]]
    """95% bootstrap intervals, under the names in `Evaluation.figures`."""
    p_values: dict[str, float]
    """For `f1`, `map` and `miou` against the baseline. Empty for the baseline itself."""


def compare(runs: Sequence[tuple[str, Evaluation]], baseline: int = 0) -> tuple[Compared, ...]:
    """Named runs on the same test images, each set against the one at `baseline`."""
    return tuple(
        Compared(
            name,
            evaluation,
            intervals(evaluation),
            {} if place == baseline else p_values(evaluation, runs[baseline][1]),
        )
        for place, (name, evaluation) in enumerate(runs)
    )


def intervals(evaluation: Evaluation) -> dict[str, tuple[float, float]]:
    words = evaluation.words
    values = np.stack(
        [words.precision, words.recall, words.correct > 0, evaluation.average_precision], axis=1
    )[words.scored]
    count = len(values)
    if not count:
        return {}
    random = np.random.default_rng(0)
    precision, recall, share, average = np.concatenate(
        [
            values[random.integers(count, size=(_AT_ONCE, count))].mean(axis=1)
            for _ in range(RESAMPLES // _AT_ONCE)
        ]
    ).T
    samples = {
        "precision": precision,
        "recall": recall,
        "f1": f1(precision, recall),
        "n_plus": share * count,
        "map": average,
    }
    if evaluation.regions:
        samples |= zip(REGION_METRICS, _resampled_regions(evaluation.regions), strict=True)
    return {
        name: (float(np.quantile(sample, 0.025)), float(np.quantile(sample, 0.975)))
        for name, sample in samples.items()
    }


def _resampled_regions(regions: RegionMetrics) -> Floats:
    tallies, random = regions.tallies(by_image=True), np.random.default_rng(0)
    even = np.full(len(tallies), 1 / len(tallies))
    draws = (random.multinomial(len(even), even, _AT_ONCE) for _ in range(RESAMPLES // _AT_ONCE))
    return np.hstack([summarise(np.tensordot(counts, tallies, 1)) for counts in draws])


def p_values(run: Evaluation, baseline: Evaluation) -> dict[str, float]:
    """Two-sided paired permutation tests, in which each word or image may swap its two results."""
    scored = run.words.scored
    if not scored.any():
        return {}
    ours, theirs = (
        np.stack([e.words.precision, e.words.recall, e.average_precision], axis=1)[scored]
        for e in (run, baseline)
    )

    def gaps(swapped: Bools) -> Floats:
        moved = swapped @ (theirs - ours) / len(ours)
        a, b = ours.mean(axis=0) + moved, theirs.mean(axis=0) - moved
        return np.abs([f1(a[:, 0], a[:, 1]) - f1(b[:, 0], b[:, 1]), a[:, 2] - b[:, 2]])

    found = dict(zip(("f1", "map"), _permuted(gaps, len(ours)), strict=True))
    if run.regions and baseline.regions:
        found["miou"] = _p_of_miou(*(e.tallies(True) for e in (run.regions, baseline.regions)))
    return found


def _p_of_miou(ours: Floats, theirs: Floats) -> float:
    def gaps(swapped: Bools) -> Floats:
        moved = np.tensordot(swapped, theirs - ours, 1)
        a, b = summarise(ours.sum(axis=0) + moved), summarise(theirs.sum(axis=0) - moved)
        return np.abs(a - b)[-1:]

    return _permuted(gaps, len(ours))[0]


def _permuted(gaps: Callable[[Bools], Floats], count: int) -> list[float]:
    """`gaps` takes (shuffles, count) swaps, and gives (metrics, shuffles) differences."""
    observed, random = gaps(np.zeros((1, count), bool)) - 1e-12, np.random.default_rng(0)
    extreme = np.zeros(len(observed))
    for _ in range(_SHUFFLES // _AT_ONCE):
        extreme += (gaps(random.random((_AT_ONCE, count)) < 0.5) >= observed).sum(axis=1)
    return [float(p) for p in (extreme + 1) / (_SHUFFLES + 1)]


def paired_t_test(ours: Floats, theirs: Floats) -> float:
    """Two-sided. Five pairs are too few for a permutation test, whose least p would be 1/16."""
    from scipy.special import stdtr

    gaps = ours - theirs
    error = max(gaps.std(ddof=1) / np.sqrt(len(gaps)), 1e-15)
    return float(2 * stdtr(len(gaps) - 1, -abs(gaps.mean()) / error))


def recalled_union(runs: Sequence[WordMetrics]) -> Bools:
    """The words that any of the runs gets right: what the first paper's Table 1 averages over."""
    return np.asarray(np.any([run.correct > 0 for run in runs], axis=0))

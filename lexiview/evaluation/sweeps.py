"""How the metrics move with α, and with the number of iterations."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from lexiview.arrays import Array
from lexiview.evaluation.holdout import Holdout, annotate, evaluate, word_scores
from lexiview.models import catalogue, translation
from lexiview.models.data import Training
from lexiview.models.interface import Settings
from lexiview.models.scoring import Summary, WordMetrics, average_precision
from lexiview.progress import Progress, silent

# Multiples of the default α. They crowd near 0, where the table changes fastest.
_STOPS = (
    0, 0.0025, 0.005, 0.0125, 0.025, 0.05, 0.075, 0.1, 0.15, 0.2, 0.25, 0.375, 0.5, 0.625, 0.75,
    0.875, 1, 1.25, 1.5, 1.75, 2, 2.25, 2.5, 2.75, 3, 3.25, 3.5, 3.75, 4, 4.25, 4.5, 4.75, 5,
)  # fmt: skip
_TRIED = (0, 5, 7, 10, 12, 16, 20, 26, 32)
"""The stops that cross-validation chooses among."""
_FOLDS = 5
_ENOUGH_HELD_OUT = 4000
_STAGES = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000)


@lru_cache(maxsize=8)
def alpha_stops(default: float) -> tuple[float, ...]:
    """The slider's stops and the sweep's points: from 0 to five times the default."""
    return tuple(float(f"{default * multiple:.3g}") for multiple in _STOPS)


def favoured_alpha(
    training: Training, rtm: Settings, few_words: bool, progress: Progress = silent
) -> float | None:
    """The α with the best F1 on training keywords held out in five folds; with few words, mAP.

    The smallest wins ties. A large corpus needs only some of the folds.
    """
    count, stops = len(training.images), alpha_stops(translation.default_alpha(training))
    if count < 2 * _FOLDS:
        return None
    folds = np.array_split(np.random.default_rng(0).permutation(count), _FOLDS)
    folds = folds[: -(-_ENOUGH_HELD_OUT // len(folds[0]))]
    found: dict[float, list[Array]] = {stops[stop]: [] for stop in _TRIED}
    for done, fold in enumerate(folds):
        rest, held = training.take(np.setdiff1d(range(count), fold)), training.images.take(fold)
        for alpha, parts in found.items():
            progress("Choosing α", done, len(folds))
            model = translation.fit(rest, replace(rtm, alpha=alpha * len(rest.images) / count))
            words = np.arange(len(model.words))
            parts.append(word_scores(model, held, words) if few_words else annotate(model, held)[0])
    keywords = training.keywords[np.concatenate(folds)]

    def merit(alpha: float) -> float:
        pooled = np.concatenate(found[alpha])
        if few_words:
            return float(np.nanmean(average_precision(pooled, keywords)))
        return WordMetrics.of(pooled, keywords).summary().f1

    return max(found, key=merit)


def iteration_stages(last: int) -> tuple[int, ...]:
    """Iteration counts up to `last`, evenly spread on a logarithmic scale."""
    return (*(stage for stage in _STAGES if stage < last), last)


@dataclass(frozen=True)
class Stage:
    iterations: int
    objective: float
    summary: Summary
    mean_average_precision: float


def convergence(
    training: Training, holdout: Holdout, settings: Settings, progress: Progress = silent
) -> tuple[Stage, ...]:
    """A translation model's course through EM, to 1,000 iterations or its own count if higher."""
    stages = iteration_stages(max(settings.iterations, _STAGES[-1]))
    base = replace(settings, model=catalogue.base_name(settings.model))

    def report(*_: object) -> None:
        progress("Following EM", len(course), len(stages))

    course: list[Stage] = []
    models = translation.fit_in_stages(training, base, stages, report)
    for iterations, model in zip(stages, models, strict=True):
        table = model.table if model.precedence is None else model.precedence
        scoring = catalogue.modified(model, settings.model, training)
        scores = evaluate(scoring, holdout, False, report)
        objective = translation.objective(training, np.asarray(table), settings.alpha or 0)
        course.append(
            Stage(iterations, objective, scores.words.summary(), scores.mean_average_precision)
        )
    return tuple(course)

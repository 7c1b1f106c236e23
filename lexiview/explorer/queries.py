"""The slower questions that views ask about the frame. Each answer is None until it is ready."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from lexiview.arrays import Floats, Ints
from lexiview.evaluation import sweeps
from lexiview.evaluation.holdout import Evaluation, evaluate
from lexiview.explorer.explorer import Explorer
from lexiview.models.catalogue import TRANSLATION_MODELS, base_name
from lexiview.models.interface import Settings
from lexiview.models.scoring import WordMetrics
from lexiview.models.translation import expected_counts
from lexiview.pipeline.prediction import Prediction
from lexiview.progress import Progress

_CROPS = 60
_WITNESSES = 12


def evaluation(explorer: Explorer) -> Evaluation | None:
    prediction = explorer.shown.prediction
    work = partial(
        evaluate, prediction.model, explorer.project.holdout, prediction.kind.labels_regions
    )
    return explorer.quick.get("evaluation", ("evaluation", prediction.settings), work)


@dataclass(frozen=True, eq=False)
class Sweep:
    metrics: list[tuple[float, WordMetrics]]
    tables: list[tuple[float, Floats]]


def sweep(explorer: Explorer) -> Sweep | None:
    """RTM at the slider's stops, or at a few of them where a fit is costly."""
    predictions, rtm = explorer.predictions, replace(explorer.settings_for("rtm"), alpha=0)
    stops = sweeps.alpha_stops(explorer.project.default_alpha)[:: 1 if predictions.small else 8]
    aligned = explorer.choices.options.aligned

    def work(progress: Progress) -> Sweep:
        result = Sweep([], [])
        for alpha in stops:
            progress("Sweeping α", 0, 0)
            prediction = predictions.get(replace(rtm, alpha=alpha), aligned, progress)
            assert prediction.table_model
            table = prediction.table_model.table
            result.metrics.append((alpha, prediction.metrics))
            result.tables.append((alpha, table if predictions.small else table.astype(np.float16)))
        return result

    return explorer.slow.get("sweep", ("sweep", rtm), work, 2 * len(stops) * predictions.cells)


def course(
    explorer: Explorer, settings: Settings | None = None, slot: Hashable = "course"
) -> tuple[sweeps.Stage, ...] | None:
    """A translation model, by default the frame's, iteration by iteration."""
    project, settings = explorer.project, settings or explorer.shown.prediction.settings
    settings = replace(settings, iterations=max(settings.iterations, 1000))
    work = partial(sweeps.convergence, project.training, project.holdout, settings)
    return explorer.slow.get(slot, ("course", settings), work)


def follows_em(prediction: Prediction) -> bool:
    return base_name(prediction.settings.model) in TRANSLATION_MODELS


@dataclass(frozen=True, eq=False)
class Evidence:
    """Where one cell of the table gets its expected count."""

    images: Ints
    """The training images that give most, most first."""
    shares: Floats
    image_count: int
    prior_share: float


def evidence(explorer: Explorer, word: int, blob: int) -> Evidence | None:
    """For a frame whose model `follows_em`."""
    project, prediction = explorer.project, explorer.shown.prediction
    model = prediction.table_model
    assert model is not None
    table = model.table if model.precedence is None else model.precedence

    def work(progress: Progress) -> Evidence:
        counts, prior = expected_counts(
            project.training, table, prediction.settings.alpha or 0, word, blob
        )
        giving = np.flatnonzero(counts)
        top = giving[np.argsort(-counts[giving], kind="stable")[:_WITNESSES]]
        total = max(float(counts.sum()) + prior, 1e-300)
        return Evidence(project.training_rows[top], counts[top] / total, len(giving), prior / total)

    key = "evidence", prediction.settings, word, blob
    return explorer.quick.get("evidence", key, work, at_once=explorer.predictions.small)


def regions_of_blob(explorer: Explorer, blob: int | None) -> Ints:
    """Largest first."""
    analysis = explorer.project.analysis
    if blob is None:
        return np.empty(0, int)
    regions = np.flatnonzero(analysis.blobs.ravel() == blob) // analysis.blobs.shape[1]
    return np.asarray(regions[np.argsort(-analysis.areas[regions], kind="stable")])


def regions_of_word(explorer: Explorer, word: int) -> Ints:
    """The largest regions of each of the word's dominant blobs, a blob at a time in turn.

    For a model without a table, the regions that it labels with the word most confidently.
    """
    labels, analysis = explorer.shown.labels, explorer.project.analysis
    model = labels.prediction.table_model
    if model is None:
        regions = np.flatnonzero(labels.region_words == word)
        merit = labels.confidence[regions] * np.sqrt(analysis.areas[regions])
        return regions[np.argsort(-merit, kind="stable")[:_CROPS]]
    owned = np.zeros(analysis.blob_count + 1, bool)
    owned[model.dominant[1][model.dominant[0] == word]] = True
    places = np.flatnonzero(owned.take(analysis.blobs.ravel()))
    regions, blobs = places // analysis.blobs.shape[1], analysis.blobs.ravel()[places]
    order = np.argsort(blobs - analysis.areas[regions].astype(float) / 2)
    regions, blobs = regions[order], blobs[order]
    turn = np.arange(len(blobs)) - np.searchsorted(blobs, blobs)
    early = np.flatnonzero(turn < (_CROPS if explorer.project.has_photos else 1))
    best = np.lexsort((-model.table[word, blobs[early]], turn[early]))[:_CROPS]
    return np.asarray(regions[early[best]])

"""The slower questions that views ask about the frame. Each answer is None until it is ready."""

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING
from weakref import ref

import numpy as np

from lexiview.arrays import Floats, Ints
from lexiview.evaluation import sweeps
from lexiview.evaluation.holdout import Evaluation
from lexiview.explorer.explorer import Explorer
from lexiview.models.interface import UNLABELLED
from lexiview.models.translation import expected_counts
from lexiview.pipeline.prediction import Prediction
from lexiview.pipeline.results import Course, Sweep
from lexiview.pipeline.runs import Run
from lexiview.progress import Progress

if TYPE_CHECKING:
    from lexiview.models.continuous import Support

_CROPS = 60
_WITNESSES = 12


def evaluation(explorer: Explorer) -> Evaluation | None:
    prediction = explorer.shown.prediction
    return explorer.quick.get(
        "evaluation", ("evaluation", prediction.settings), prediction.evaluate
    )


def annotation(explorer: Explorer) -> list[str] | None:
    """The best words for the selected image."""
    prediction, image = explorer.shown.prediction, explorer.selection.image
    key, at_once = ("annotation", ref(prediction), image), not prediction.kind.needs_features
    return explorer.photos.get(
        "annotation", key, lambda _: prediction.annotation(image), 2**10, at_once
    )


def region_scores(explorer: Explorer, prediction: Prediction, image: int) -> Floats | None:
    """(the image's regions, words)."""
    slot, key = ("scores", prediction.settings), ("scores", ref(prediction), image)
    span, at_once = prediction.dataset.span(image), not prediction.kind.needs_features
    size = 8 * (span.stop - span.start) * len(prediction.model.words)
    return explorer.photos.get(slot, key, lambda _: prediction.region_scores(image), size, at_once)


def region_words(
    explorer: Explorer, prediction: Prediction, region: int, count: int
) -> list[tuple[str, float]] | None:
    image = int(prediction.dataset.images.owners[region])
    if (scores := region_scores(explorer, prediction, image)) is None:
        return None
    return prediction.ranked(region, scores[region - prediction.dataset.span(image).start], count)


def sweep(explorer: Explorer) -> Sweep | None:
    """At a few of the stops only, where a fit is costly."""
    predictions, rtm = explorer.predictions, replace(explorer.settings_for("rtm"), alpha=0)
    aligned, every = explorer.choices.options.aligned, 1 if predictions.small else 8

    def work(progress: Progress) -> Sweep:
        predict = partial(predictions.get, aligned=aligned, progress=progress)
        return Sweep.of(predictions.dataset, rtm, predict, progress, every)

    return explorer.slow.get("sweep", ("sweep", rtm), work, 70 * predictions.cells // every)


def favoured_alpha(explorer: Explorer, wanted: bool = True) -> float | None:
    """Unless it is `wanted`, only if it is known already."""
    dataset, rtm = explorer.dataset, replace(explorer.settings_for("rtm"), alpha=0)

    def work(progress: Progress) -> float | None:
        training, few_words = dataset.scoring.training, dataset.holdout.few_words
        return sweeps.favoured_alpha(training, rtm, few_words, progress)

    key = "favoured", rtm.iterations
    return explorer.slow.get("favoured", key, work) if wanted else explorer.slow.peek(key)


def course(explorer: Explorer, run: Run | None = None) -> Course | None:
    """Of a run that follows EM, by default the frame's."""
    slot = "course", run
    run = run or Run(explorer.dataset.analysis.name, explorer.shown.prediction.settings)
    run = run.lasting(max(run.settings.iterations, 1000))
    return explorer.slow.get(slot, ("course", run), partial(run.course, explorer.dataset))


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
    dataset, prediction = explorer.dataset, explorer.shown.prediction
    model = prediction.table_model
    assert model is not None
    table = model.table if model.precedence is None else model.precedence

    def work(progress: Progress) -> Evidence:
        counts, prior = expected_counts(
            dataset.training, table, prediction.settings.alpha or 0, word, blob
        )
        giving = np.flatnonzero(counts)
        top = giving[np.argsort(-counts[giving], kind="stable")[:_WITNESSES]]
        total = max(float(counts.sum()) + prior, 1e-300)
        return Evidence(
            dataset.teaching_images[top], counts[top] / total, len(giving), prior / total
        )

    key = "evidence", prediction.settings, word, blob
    return explorer.quick.get("evidence", key, work, at_once=explorer.predictions.small)


def supporters(explorer: Explorer, region: int) -> list["Support"] | None:
    """For the continuous model: what most supports the selected word, or no word, for a region.

    Each `image` is its number in the data set.
    """
    from lexiview.models import continuous

    dataset, model = explorer.shown.prediction.dataset, explorer.shown.prediction.model
    assert isinstance(model, continuous.ContinuousModel)
    image = int(dataset.images.owners[region])
    word = model.words.index(explorer.word) if explorer.word in model.words else UNLABELLED

    def work(progress: Progress) -> list["Support"]:
        photo, place = dataset.images.take(np.array([image])), region - dataset.span(image).start
        found = continuous.support(model, dataset.training, dataset.examples, photo, place, word)
        # Copies of a photo share their features, and only the one that teaches is support.
        ids = np.where(dataset.teaches, dataset.images.ids, -1)
        return [replace(one, image=int((ids == one.image).argmax())) for one in found]

    return explorer.quick.get("support", ("support", model, region, word), work)


def regions_of_blob(explorer: Explorer, blob: int | None) -> Ints:
    """Largest first."""
    analysis = explorer.dataset.analysis
    if blob is None:
        return np.empty(0, int)
    regions = np.flatnonzero(analysis.blobs.ravel() == blob) // analysis.blobs.shape[1]
    return np.asarray(regions[np.argsort(-analysis.areas[regions], kind="stable")])


def regions_of_word(explorer: Explorer, word: int) -> Ints:
    """The largest regions of each of the word's dominant blobs, a blob at a time in turn.

    For a model without a table, the regions that it labels with the word most confidently.
    """
    labels, analysis = explorer.shown.labels, explorer.dataset.analysis
    model = labels.prediction.table_model
    if model is None:
        number = labels.vocabulary.numbers.get(explorer.dataset.words[word], -1)
        regions = np.flatnonzero(labels.regions.words == number)
        merit = labels.regions.confidence[regions] * np.sqrt(analysis.areas[regions])
        return regions[np.argsort(-merit, kind="stable")[:_CROPS]]
    owned = np.zeros(analysis.blob_count + 1, bool)
    owned[model.dominant[1][model.dominant[0] == word]] = True
    places = np.flatnonzero(owned.take(analysis.blobs.ravel()))
    regions, blobs = places // analysis.blobs.shape[1], analysis.blobs.ravel()[places]
    order = np.argsort(blobs - analysis.areas[regions].astype(float) / 2)
    regions, blobs = regions[order], blobs[order]
    turn = np.arange(len(blobs)) - np.searchsorted(blobs, blobs)
    early = np.flatnonzero(turn < (_CROPS if explorer.dataset.has_photos else 1))
    best = np.lexsort((-model.table[word, blobs[early]], turn[early]))[:_CROPS]
    return np.asarray(regions[early[best]])

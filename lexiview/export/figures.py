"""The papers' figures and tables for a project, as a folder of PDF, SVG, PNG and CSV files."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from lexiview.caching import cached_property
from lexiview.document.document import Document
from lexiview.document.entries import Credit
from lexiview.document.vocabulary import Vocabulary
from lexiview.errors import LexiViewError
from lexiview.evaluation.confusion import Confusion
from lexiview.evaluation.regions import REGION_METRICS
from lexiview.export.destination import Draft, Report, check_destination, drafting
from lexiview.export.job import write_credits
from lexiview.export.names import image_stems, safe
from lexiview.export.run import origin
from lexiview.export.writers.overlays import CHANGE
from lexiview.models.catalogue import TRANSLATION_MODELS
from lexiview.models.interface import Settings
from lexiview.naming import unique
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.labels import LabelOptions, Labels
from lexiview.pipeline.prediction import Prediction
from lexiview.pipeline.results import Results, Sweep, courses
from lexiview.pipeline.runs import Run, parse_runs
from lexiview.progress import Progress, silent
from lexiview.render import plots, sheets, sweep_plots
from lexiview.render.charts import Chart, Layout
from lexiview.render.painting import FILL
from lexiview.render.saving import PICTURE_SUFFIXES, save_chart, save_overlay
from lexiview.render.tints import Pieces, shown_pixels, shown_size, word_tints

_OVERLAYS = 3
_OVERLAY_SIDE = 900
_CLASSES = 24


Charts = dict[str, Callable[[], Chart]]
"""By file name. Each is computed when it is called."""


@dataclass(frozen=True, eq=False)
class Figures:
    """Figures 1 to 5 show TM, NTM and RTM. Tables, curves and overlays compare `models`."""

    dataset: Dataset
    vocabulary: Vocabulary
    models: Sequence[str]
    settings: Settings
    progress: Progress

    @cached_property
    def runs(self) -> dict[str, Run]:
        return parse_runs(self.dataset, self.models, self.settings)

    @cached_property
    def results(self) -> Results:
        return Results.of(self.dataset, self.runs, progress=self.progress)

    @cached_property
    def predictions(self) -> dict[str, Prediction]:
        return {name: run.held_out(self.dataset, self.progress) for name, run in self.runs.items()}

    def charts(self) -> Charts:
        dataset, progress, vocabulary = self.dataset, self.progress, self.vocabulary
        if not dataset.words:
            raise LexiViewError(f"{dataset.path}: no training image has a keyword to draw.")
        tm, _, rtm = trio = [
            Prediction.of(dataset, replace(self.settings, model=model), progress)
            for model in TRANSLATION_MODELS
        ]
        alpha, words = rtm.settings.alpha, plots.random_words(trio, seed=0)
        predict, images = partial(Prediction.of, dataset), sheets.example_images(dataset)
        sweep = cache(lambda: Sweep.of(dataset, rtm.settings, predict, progress))
        blob, regions = _telling_blob(tm, rtm), rtm.scores.regions
        charts: Charts = {
            "figure-1-word-frequency": lambda: plots.word_frequency(tm),
            "figure-2-dominant-blobs": lambda: plots.dominant_blobs([tm]),
            "figure-3-precision": lambda: plots.per_word(trio, words, "precision"),
            "figure-3-recall": lambda: plots.per_word(trio, words, "recall"),
            "figure-4-dominant-blobs": lambda: plots.dominant_blobs(trio),
            "figure-5-alpha": lambda: sweep_plots.figure_5(sweep(), alpha),
            "alpha-by-word": lambda: sweep_plots.alpha_effect(
                sweep(), "iou" if regions else "f1", rtm.scores, alpha or 0
            ),
            "blob-over-alpha": lambda: plots.blob_over_alpha(sweep(), vocabulary, blob, alpha),
            "translation-table": lambda: plots.heat_map(rtm),
            "words": lambda: sheets.word_table(rtm, rtm.evaluate(progress).average_precision),
            "table-1-models": lambda: sheets.paper_results(self.results),
            "table-2-examples": lambda: sheets.examples([*self.predictions.values()], images),
        }
        if regions:
            charts["regions-over-alpha"] = lambda: sweep_plots.headline(
                sweep(), REGION_METRICS[::-1], alpha
            )
            charts["confusion"] = lambda: plots.confusion_matrix(
                *Confusion(regions).matrix(_CLASSES), rtm.caption
            )
        return charts | _result_charts(self.runs, lambda: self.results, progress)


def save_figures(
    dataset: Dataset,
    vocabulary: Vocabulary,
    out: Path,
    models: Sequence[str],
    settings: Settings,
    overwrite: bool = False,
    progress: Progress = silent,
    layout: Layout | None = None,
) -> Report:
    check_destination(out, overwrite)
    figures = Figures(dataset, vocabulary, models, settings, progress)
    shown = sheets.example_images(dataset)[:_OVERLAYS] if dataset.has_photos else []
    with drafting(out, overwrite, _record(figures.results), progress) as draft:
        _save_overlays(draft, figures.predictions, vocabulary, shown, progress)
        _save_charts(draft, charts := figures.charts(), layout or Layout(), progress)
    return Report(draft.out, len(shown), draft.notes, f"{len(charts)} figures and tables")


def save_results(
    results: Results, out: Path, overwrite: bool = False, progress: Progress = silent
) -> Report:
    """Just the table and plots that compare the runs."""
    with drafting(out, overwrite, _record(results), progress) as draft:
        charts = _result_charts(results.runs, lambda: results, progress)
        _save_charts(draft, charts, Layout(), progress)
    return Report(draft.out, 0, draft.notes, "the plots")


def _record(results: Results) -> dict[str, object]:
    runs = {name: asdict(run) for name, run in results.runs.items()}
    return {"format": "figures", **origin(results.dataset), "runs": runs}


def _result_charts(
    named: Mapping[str, Run], results: Callable[[], Results], progress: Progress
) -> Charts:
    """The table with its intervals, and Virga and Duygulu's plots."""
    runs = list(named.values())
    found = cache(lambda: courses(runs, lambda run: run.course(results().dataset, progress)))
    counts = {run.settings.iterations for run in runs if run.follows_em()}

    def by_iteration(metric: str) -> Chart:
        return plots.convergence(found(), metric, min(counts) if len(counts) == 1 else None)

    charts: Charts = {
        "results": lambda: sheets.results(results()),
        "ten-best-words": lambda: plots.best_words(results().dataset.words, results().series()),
        "recall-precision": lambda: plots.recall_precision(results().series()),
    }
    for metric in ("map", "n_plus", "f1", "objective") if counts else ():
        charts[f"{metric.replace('_', '-')}-by-iteration"] = partial(by_iteration, metric)
    return charts


def _telling_blob(tm: Prediction, rtm: Prediction) -> int:
    """The commonest blob whose word the prior changes."""
    assert tm.table_model is not None and rtm.table_model is not None
    changed = tm.table_model.blob_words != rtm.table_model.blob_words
    return int(np.lexsort((tm.dataset.training.images.blob_counts.sum(axis=0), changed))[-1])


def _save_charts(draft: Draft, charts: Charts, layout: Layout, progress: Progress) -> None:
    for done, (name, compute) in enumerate(charts.items()):
        chart = compute()
        for suffix in (*PICTURE_SUFFIXES, ".csv"):
            progress("Drawing", done, len(charts))
            save_chart(chart, draft.path(name + suffix), layout)


def _save_overlays(
    draft: Draft,
    predictions: Mapping[str, Prediction],
    vocabulary: Vocabulary,
    images: Sequence[int],
    progress: Progress,
) -> None:
    """The same test photos under each model, without their keywords or any correction."""
    credited = list[tuple[str, Credit]]()
    folders = unique([safe(name) for name in predictions])
    for folder, prediction in zip(folders, predictions.values(), strict=True):
        if not images or not prediction.kind.labels_regions:
            continue
        dataset = prediction.dataset
        labels = Labels(prediction, Document(dataset.listing, vocabulary, {}), LabelOptions("none"))
        stems = image_stems(dataset.names)
        for done, image in enumerate(images):
            progress("Drawing overlays", done, len(images))
            size = shown_size(dataset, image, _OVERLAY_SIDE)
            credit = dataset.album.entry(image).credit
            pixels = shown_pixels(dataset, image, size)
            pieces = Pieces.of(dataset, image, None, size)
            for suffix in PICTURE_SUFFIXES:
                name = f"overlays/{folder}/{stems[image]}{suffix}"
                save_overlay(pixels, pieces.map, word_tints(labels, pieces), FILL, draft.path(name))
                credited += [(name, credit)] * bool(credit)
    write_credits(draft, credited, CHANGE)

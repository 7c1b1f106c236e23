"""The papers' figures and tables for a project, as a folder of PDF, SVG, PNG and CSV files."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import numpy as np

from lexiview.document.document import Document
from lexiview.document.vocabulary import Vocabulary
from lexiview.export.destination import Draft, Report, check_destination, drafting
from lexiview.export.item import Item
from lexiview.export.job import Credit, write_credits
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
from lexiview.pipeline.runs import parse_runs
from lexiview.progress import Progress, silent
from lexiview.render import plots, sheets
from lexiview.render.charts import Chart
from lexiview.render.painting import FILL
from lexiview.render.saving import PICTURE_SUFFIXES, save_chart, save_overlay
from lexiview.render.tints import Pieces, shown_size, word_tints

_OVERLAYS = 3
_OVERLAY_SIDE = 900


def save_figures(
    dataset: Dataset,
    vocabulary: Vocabulary,
    out: Path,
    models: Sequence[str],
    settings: Settings,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Report:
    """Figures 1 to 5 show TM, NTM and RTM. Tables, curves and overlays compare `models`."""
    check_destination(out, overwrite)
    results = Results.of(dataset, parse_runs(dataset, models, settings), progress=progress)
    predictions = [run.predict(dataset.scoring, progress) for run in results.runs.values()]
    images = sheets.example_images(dataset)
    # Table 1's figures depend on which models are in it, so by default it has the paper's own.
    papers = [p for p in predictions if p.settings.model in (*TRANSLATION_MODELS, "cmrm")]
    charts = {
        **_translation_charts(dataset, vocabulary, settings, progress),
        "table-1-models": sheets.paper_results(results) if models else sheets.paper_table(papers),
        "table-2-examples": sheets.examples(predictions, images),
        **_result_charts(results, progress),
    }
    shown = images[:_OVERLAYS] if dataset.has_photos else []
    with drafting(out, overwrite, _record(results), progress) as draft:
        named = dict(zip(results.runs, predictions, strict=True))
        _save_overlays(draft, named, vocabulary, shown, progress)
        _save_charts(draft, charts, progress)
    return Report(draft.out, len(shown), draft.notes, f"{len(charts)} figures and tables")


def save_results(
    results: Results, out: Path, overwrite: bool = False, progress: Progress = silent
) -> Report:
    """Just the table and plots that compare the runs."""
    with drafting(out, overwrite, _record(results), progress) as draft:
        _save_charts(draft, _result_charts(results, progress), progress)
    return Report(draft.out, 0, draft.notes, "the plots")


def _record(results: Results) -> dict[str, object]:
    runs = {name: asdict(run) for name, run in results.runs.items()}
    return {"format": "figures", **origin(results.dataset), "runs": runs}


def _result_charts(results: Results, progress: Progress) -> dict[str, Chart]:
    """By file name: the table with its intervals, and Virga and Duygulu's plots."""
    charts: dict[str, Chart] = {
        "results": sheets.results(results),
        "ten-best-words": plots.best_words(results.dataset.words, results.series()),
        "recall-precision": plots.recall_precision(results.series()),
    }
    runs = list(results.runs.values())
    found = courses(runs, lambda run: run.course(results.dataset, progress))
    counts = {run.settings.iterations for run in runs if run.follows_em()}
    for metric in ("map", "n_plus", "f1", "objective") if found else ():
        name = f"{metric.replace('_', '-')}-by-iteration"
        charts[name] = plots.convergence(found, metric, min(counts) if len(counts) == 1 else None)
    return charts


def _translation_charts(
    dataset: Dataset, vocabulary: Vocabulary, shared: Settings, progress: Progress
) -> dict[str, Chart]:
    trio = [Prediction.of(dataset, replace(shared, model=m), progress) for m in TRANSLATION_MODELS]
    tm, _, rtm = trio
    alpha, words = rtm.settings.alpha, plots.random_words(trio, seed=0)
    sweep = Sweep.of(dataset, rtm.settings, partial(Prediction.of, dataset), progress)
    precision = rtm.evaluate(progress).average_precision
    return {
        "figure-1-word-frequency": plots.word_frequency(tm),
        "figure-2-dominant-blobs": plots.dominant_blobs([tm]),
        **{f"figure-3-{m}": plots.per_word(trio, words, m) for m in ("precision", "recall")},
        "figure-4-dominant-blobs": plots.dominant_blobs(trio),
        **{
            f"figure-5-{m.replace('_', '-')}": plots.alpha_sweep(sweep, m, alpha)
            for m in ("precision", "recall", "n_plus")
        },
        "blob-over-alpha": plots.blob_over_alpha(sweep, vocabulary, _telling_blob(tm, rtm), alpha),
        "translation-table": plots.heat_map(rtm),
        "words": sheets.word_table(rtm, precision),
    }


def _telling_blob(tm: Prediction, rtm: Prediction) -> int:
    """The commonest blob whose word the prior changes."""
    assert tm.table_model is not None and rtm.table_model is not None
    changed = tm.table_model.blob_words != rtm.table_model.blob_words
    return int(np.lexsort((tm.dataset.training.images.blob_counts.sum(axis=0), changed))[-1])


def _save_charts(draft: Draft, charts: Mapping[str, Chart], progress: Progress) -> None:
    for done, (name, chart) in enumerate(charts.items()):
        for suffix in (*PICTURE_SUFFIXES, ".csv"):
            progress("Drawing", done, len(charts))
            save_chart(chart, draft.path(name + suffix))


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
            size, credit = (
                shown_size(dataset, image, _OVERLAY_SIDE),
                dataset.album.entry(image).credit,
            )
            pixels = Item(labels, image, stems[image], draft).pixels(size)
            pieces = Pieces.of(dataset, image, None, size)
            for suffix in PICTURE_SUFFIXES:
                name = f"overlays/{folder}/{stems[image]}{suffix}"
                save_overlay(pixels, pieces.map, word_tints(labels, pieces), FILL, draft.path(name))
                credited += [(name, credit)] * bool(credit)
    write_credits(draft, credited, CHANGE)

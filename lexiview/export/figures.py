"""The papers' figures and tables for a project, as a folder of PDF, SVG, PNG and CSV files."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from lexiview.evaluation.sweeps import alpha_stops
from lexiview.export.destination import Draft, Report, check_destination, drafting
from lexiview.export.item import Item
from lexiview.export.job import Credit, write_credits
from lexiview.export.names import apart, image_stems, safe
from lexiview.export.results import Results
from lexiview.export.run import origin
from lexiview.export.writers.overlays import CHANGE
from lexiview.models.catalogue import TRANSLATION_MODELS
from lexiview.models.interface import Settings
from lexiview.pipeline.labels import LabelOptions, Labels
from lexiview.pipeline.prediction import Prediction
from lexiview.pipeline.project import Project
from lexiview.pipeline.runs import parse_runs
from lexiview.progress import Progress, silent
from lexiview.render import plots, sheets
from lexiview.render.charts import Chart
from lexiview.render.painting import FILL
from lexiview.render.saving import PICTURE_SUFFIXES, save_chart, save_overlay
from lexiview.render.tints import shown_regions, shown_size, word_tints
from lexiview.store.corrections import Corrections

_OVERLAYS = 3
_OVERLAY_SIDE = 900


def save_figures(
    project: Project,
    out: Path,
    models: Sequence[str],
    settings: Settings,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Report:
    """Figures 1 to 5 show TM, NTM and RTM. Tables, curves and overlays compare `models`."""
    check_destination(out, overwrite)
    results = Results.of(project, parse_runs(project, models, settings), progress=progress)
    predictions = results.predictions(progress)
    images = sheets.example_images(project)
    # Table 1's figures depend on which models are in it, so by default it has the paper's own.
    papers = [p for p in predictions if p.settings.model in (*TRANSLATION_MODELS, "cmrm")]
    charts = {
        **_translation_charts(project, settings, progress),
        "table-1-models": results.paper_sheet() if models else sheets.paper_table(papers),
        "table-2-examples": sheets.examples(predictions, images),
        **results.charts(progress),
    }
    shown = images[:_OVERLAYS] if project.has_photos else []
    with drafting(out, overwrite, _record(results), progress) as draft:
        _save_overlays(draft, dict(zip(results.runs, predictions, strict=True)), shown, progress)
        _save_charts(draft, charts, progress)
    return Report(draft.out, len(shown), draft.notes, f"{len(charts)} figures and tables")


def save_results(
    results: Results, out: Path, overwrite: bool = False, progress: Progress = silent
) -> Report:
    """Just the table and plots that compare the runs."""
    with drafting(out, overwrite, _record(results), progress) as draft:
        _save_charts(draft, results.charts(progress), progress)
    return Report(draft.out, 0, draft.notes, "the plots")


def _record(results: Results) -> dict[str, object]:
    runs = {name: asdict(run) for name, run in results.runs.items()}
    return {"format": "figures", **origin(results.project), "runs": runs}


def _translation_charts(project: Project, shared: Settings, progress: Progress) -> dict[str, Chart]:
    trio = [Prediction.of(project, replace(shared, model=m), progress) for m in TRANSLATION_MODELS]
    tm, _, rtm = trio
    alpha, words = rtm.settings.alpha, plots.random_words(trio, seed=0)
    blob, points, columns = _telling_blob(tm, rtm), [], []
    stops = alpha_stops(project.default_alpha)
    for done, stop in enumerate(stops):
        progress("Sweeping α", done, len(stops))
        swept = Prediction.of(project, replace(rtm.settings, alpha=stop))
        assert swept.table_model is not None
        points.append((stop, swept.metrics))
        columns.append((stop, swept.table_model.table[:, blob].copy()))
    precision = project.evaluate(rtm.settings, progress).average_precision
    return {
        "figure-1-word-frequency": plots.word_frequency(tm),
        "figure-2-dominant-blobs": plots.dominant_blobs([tm]),
        **{f"figure-3-{m}": plots.per_word(trio, words, m) for m in ("precision", "recall")},
        "figure-4-dominant-blobs": plots.dominant_blobs(trio),
        **{
            f"figure-5-{m.replace('_', '-')}": plots.alpha_sweep(project, points, m, alpha)
            for m in ("precision", "recall", "n_plus")
        },
        "blob-over-alpha": plots.blob_over_alpha(project, blob, columns, alpha),
        "translation-table": plots.heat_map(rtm),
        "words": sheets.word_table(rtm, precision),
    }


def _telling_blob(tm: Prediction, rtm: Prediction) -> int:
    """The commonest blob whose word the prior changes."""
    assert tm.table_model is not None and rtm.table_model is not None
    changed = tm.table_model.blob_words != rtm.table_model.blob_words
    return int(np.lexsort((tm.project.training.images.blob_counts.sum(axis=0), changed))[-1])


def _save_charts(draft: Draft, charts: Mapping[str, Chart], progress: Progress) -> None:
    for done, (name, chart) in enumerate(charts.items()):
        for suffix in (*PICTURE_SUFFIXES, ".csv"):
            progress("Drawing", done, len(charts))
            save_chart(chart, draft.path(name + suffix))


def _save_overlays(
    draft: Draft, predictions: Mapping[str, Prediction], images: Sequence[int], progress: Progress
) -> None:
    """The same test photos under each model, without their keywords or any correction."""
    credited = list[tuple[str, Credit]]()
    folders = apart([safe(name) for name in predictions])
    for folder, prediction in zip(folders, predictions.values(), strict=True):
        if not images or not prediction.kind.labels_regions:
            continue
        project = prediction.project
        labels = Labels.of(prediction, Corrections(), LabelOptions("none"), progress)
        stems = image_stems(project.names)
        for done, row in enumerate(images):
            progress("Drawing overlays", done, len(images))
            size, credit = shown_size(project, row, _OVERLAY_SIDE), project.entries(row)[0].credit
            pixels = Item(labels, row, stems[row], draft).pixels(size)
            regions, tints = shown_regions(project, row, size), word_tints(labels, row)
            for suffix in PICTURE_SUFFIXES:
                name = f"overlays/{folder}/{stems[row]}{suffix}"
                save_overlay(pixels, regions, tints, FILL, draft.path(name))
                credited += [(name, credit)] * bool(credit)
    write_credits(draft, credited, CHANGE)

"""The Python interface. The command line is a thin layer over it."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from lexiview.export.destination import Report
from lexiview.export.request import DEFAULT_MODEL, Request
from lexiview.export.results import Results
from lexiview.models.interface import Settings
from lexiview.pipeline.filters import Filter
from lexiview.pipeline.labels import LabelOptions
from lexiview.pipeline.project import Project, load
from lexiview.pipeline.runs import parse_runs
from lexiview.progress import Progress, silent
from lexiview.vision.recipe import Recipe

__all__ = ["annotate", "build", "evaluate", "export_set", "figures", "load"]

Location = str | PathLike[str]


def build(
    source: Location,
    output: Location | None = None,
    *,
    test: Location | None = None,
    weights: Location | None = None,
    cluster: str | None = None,
    discard_corrections: bool = False,
    progress: Progress = silent,
    **recipe: Any,
) -> Project:
    """Build a project from a source, or bring one up to date, and open it.

    `recipe` takes the fields of `Recipe`: features, regions, blobs, seed and so on. Unless it names
    the features, it amends an existing project's. Without `output` the project goes to the user's
    data folder.
    """
    from lexiview.pipeline.builds import from_source

    request = from_source(Path(source), _path(test), _path(output), progress)
    request = replace(
        request,
        recipe=_recipe(request.path, recipe) if recipe else None,
        weights=_path(weights),
        cluster=cluster,
        discard_corrections=discard_corrections,
    )
    request.run(progress)
    return load(request.path)


def evaluate(
    project: Project,
    models: str | Sequence[str] = (),
    *,
    alpha: float | None = None,
    iterations: int = Settings.iterations,
    unlabelled: float | None = None,
    intervals: bool = False,
    baseline: str | None = None,
    paper: bool = False,
    progress: Progress = silent,
) -> dict[str, dict[str, Any]]:
    """Each model's figures on the test images, as `lexiview evaluate --json` prints them."""
    runs = parse_runs(project, _names(models), Settings("rtm", alpha, iterations, unlabelled))
    return Results.of(project, runs, baseline, progress).figures(intervals or bool(baseline), paper)


def export_set(
    project: Project,
    out: Location,
    format: str,
    *,
    model: str | None = None,
    alpha: float | None = None,
    iterations: int = Settings.iterations,
    unlabelled: float | None = None,
    threshold: float = LabelOptions.threshold,
    aligned: str = LabelOptions.aligned,
    overwrite: bool = False,
    progress: Progress = silent,
    **filters: Any,
) -> Report:
    """Write the project's labels, with its corrections, into the folder `out`.

    `filters` takes the fields of `Filter`: split, keyword, predicted and so on.
    """
    request = _request(
        out, format, model, alpha, iterations, unlabelled, threshold, aligned, overwrite, **filters
    )
    return request.export(project, progress)


def annotate(
    project: Project,
    photos: Location,
    out: Location,
    format: str,
    *,
    weights: Location | None = None,
    cluster: str | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Report:
    """Label a photo, a video or a folder of them, which the project does not take in.

    `options` are those of `export_set`.
    """
    request = _request(out, format, **options)
    return request.annotate(project, Path(photos), _path(weights), cluster, progress)


def figures(
    project: Project,
    out: Location,
    models: str | Sequence[str] = (),
    *,
    alpha: float | None = None,
    iterations: int = Settings.iterations,
    unlabelled: float | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Report:
    """Write the papers' figures and tables into the folder `out`, as PDF, SVG, PNG and CSV."""
    from lexiview.export.figures import save_figures

    settings = Settings("rtm", alpha, iterations, unlabelled)
    return save_figures(project, Path(out), _names(models), settings, overwrite, progress)


def _request(
    out: Location,
    format: str,
    model: str | None = None,
    alpha: float | None = None,
    iterations: int = Settings.iterations,
    unlabelled: float | None = None,
    threshold: float = LabelOptions.threshold,
    aligned: str = LabelOptions.aligned,
    overwrite: bool = False,
    **filters: Any,
) -> Request:
    settings = Settings(model or DEFAULT_MODEL, alpha, iterations, unlabelled)
    options = LabelOptions(aligned, threshold)
    return Request(Path(out), format, settings, options, Filter(**filters), overwrite)


def _recipe(path: Path, given: dict[str, Any]) -> Recipe:
    current = load(path).analysis.recipe if path.is_file() and "features" not in given else None
    if current and "regions" in given:
        # Other regions have other usual descriptors.
        current = replace(current, descriptors=None)
    return replace(current or Recipe(), **given).resolved()


def _names(models: str | Sequence[str]) -> Sequence[str]:
    return [models] if isinstance(models, str) else models


def _path(location: Location | None) -> Path | None:
    return None if location is None else Path(location)

"""The Python interface. The command line is a thin layer over it."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from lexiview.models.interface import Settings
from lexiview.progress import Progress, silent
from lexiview.project.project import Project, load
from lexiview.project.runs import parse_runs
from lexiview.vision.recipe import Recipe

__all__ = ["build", "evaluate", "load"]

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

    `recipe` takes the fields of `Recipe`: features, regions, blobs, seed and so on. Without
    `output` the project goes to the user's data folder.
    """
    from lexiview.project.sources import from_source

    chosen = Recipe(**recipe).resolved() if recipe else None
    request = replace(
        from_source(Path(source), _path(test), _path(output), progress),
        recipe=chosen,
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
    progress: Progress = silent,
) -> dict[str, dict[str, float]]:
    """Each model's figures on the test images, as `lexiview evaluate --json` prints them."""
    names = [models] if isinstance(models, str) else models
    runs = parse_runs(project, names, Settings("rtm", alpha, iterations, unlabelled))
    return {name: run.evaluate(project, progress).figures() for name, run in runs.items()}


def _path(location: Location | None) -> Path | None:
    return None if location is None else Path(location)

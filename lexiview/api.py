"""The Python interface. The command line is a thin layer over it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from lexiview.arguments import take_fields
from lexiview.document.vocabulary import listed_words
from lexiview.errors import LexiViewError
from lexiview.export.destination import Report
from lexiview.export.request import Request
from lexiview.models.interface import Settings
from lexiview.notebook import Table
from lexiview.pipeline.filters import Filter
from lexiview.pipeline.model_files import AnyModel, model_names
from lexiview.pipeline.results import Results
from lexiview.pipeline.runs import parse_runs
from lexiview.pipeline.seeds import Repeats
from lexiview.progress import Progress, silent
from lexiview.project import Project, label_choices
from lexiview.render.charts import Layout
from lexiview.store.migration import open_file
from lexiview.store.registry import register
from lexiview.vision.recipe import Recipe

if TYPE_CHECKING:
    from lexiview.pipeline.importing import Imported

Location = str | PathLike[str]


def load(path: Location, analysis: str | None = None) -> Project:
    """Open a project file, on the named analysis or on the one built last."""
    file = open_file(Path(path))
    register(file.path)
    return Project(file, analysis)


def build(
    source: Location,
    output: Location | None = None,
    *,
    test: Location | None = None,
    words: str | Sequence[str] = (),
    weights: Location | None = None,
    cluster: str | None = None,
    discard_corrections: bool = False,
    overwrite: bool = False,
    progress: Progress = silent,
    **options: Any,
) -> Project:
    """Build a project from a source, or bring one up to date, and open it.

    `options` are the fields of `Recipe` (features, regions, blobs, seed...) and of `ReadOptions`
    (encoding, image_column...). Unless they name the features, they amend an existing project's.
    Without `output` the project is the one that has the source's photos, or else a new one in the
    user's data folder.
    """
    from lexiview.pipeline.builds import from_source
    from lexiview.sources.options import ReadOptions

    reading = take_fields(options, ReadOptions)
    request = from_source(Path(source), _path(test), _path(output), progress, reading, overwrite)
    amended = request.path if request.path.is_file() and not request.afresh else None
    request = replace(
        request,
        recipe=_recipe(amended, options) if options else None,
        words=listed_words(words),
        weights=_path(weights),
        cluster=cluster,
        discard_corrections=discard_corrections,
    )
    request.run(progress)
    return load(request.path)


def from_arrays(
    source: Location,
    output: Location,
    regions: Mapping[str, ArrayLike],
    features: Mapping[str, ArrayLike] | None = None,
    blobs: Mapping[str, ArrayLike] | int | None = None,
    *,
    name: str = "given",
    seed: int = 0,
    test: Location | None = None,
    progress: Progress = silent,
) -> Project:
    """Like `build`, with your own regions, and their features or blobs, by each image's name."""
    from lexiview.pipeline.builds import from_source
    from lexiview.pipeline.given import Given

    request = from_source(Path(source), _path(test), Path(output), progress)
    replace(request, given=Given(regions, features, blobs, name, seed)).run(progress)
    return load(request.path)


def import_labels(
    project: Project,
    source: Location,
    *,
    overwrite: bool = False,
    progress: Progress = silent,
    **reading: Any,
) -> "Imported":
    """Take a source's masks as reviewed labels, or another project's work, as one step to undo.

    Where the project's own labels disagree they stay, beside the source's, unless `overwrite`.
    """
    from lexiview.pipeline import importing
    from lexiview.sources.options import ReadOptions

    dataset, options = project.current()[0], ReadOptions(**reading)
    return importing.import_labels(
        dataset, project.editor, Path(source), overwrite, progress, options
    )


def sandbox(
    path: Location,
    seed: int = 0,
    *,
    overwrite: bool = False,
    progress: Progress = silent,
    **settings: Any,
) -> Project:
    """Make a project of generated pictures, with true masks, and open it.

    `settings` are `pictures`, `skew`, `muddle` and `missing`.
    """
    from lexiview.export.sandbox import write_project
    from lexiview.teaching.sandbox import Sandbox

    write_project(Sandbox(seed, **settings), Path(path), overwrite, progress)
    return load(path)


def evaluate(
    project: Project,
    models: AnyModel | Sequence[AnyModel] = (),
    *,
    alpha: float | None = None,
    iterations: int = Settings.iterations,
    unlabelled: float | None = None,
    intervals: bool = False,
    baseline: str | None = None,
    paper: bool = False,
    seeds: int | None = None,
    refine: bool = False,
    progress: Progress = silent,
) -> Table:
    """Each model's figures on the test images, as `lexiview evaluate --json` prints them."""
    settings = Settings("rtm", alpha, iterations, unlabelled)
    found = score_models(project, models, settings, baseline, paper, seeds, refine, progress)
    if isinstance(found, Repeats):
        return Table(found.figures())
    return Table(found.figures(intervals or bool(baseline), paper))


def score_models(
    project: Project,
    models: AnyModel | Sequence[AnyModel],
    settings: Settings,
    baseline: str | None = None,
    paper: bool = False,
    seeds: int | None = None,
    refine: bool = False,
    progress: Progress = silent,
) -> Results | Repeats:
    """What `evaluate` and the command line each put in a table of their own."""
    dataset, document = project.current()
    names = model_names(models, dataset.training) or [dataset.best_model] * refine
    runs = parse_runs(dataset, names, settings)
    if seeds is None:
        return Results.of(dataset, runs, baseline, progress, document if refine else None)
    if paper or refine:
        raise LexiViewError("'seeds' goes with neither 'paper' nor 'refine'.")
    return Repeats.of(dataset, runs, seeds, baseline, progress)


def export_set(
    project: Project, out: Location, format: str, *, progress: Progress = silent, **options: Any
) -> Report:
    """Write the project's labels, with its corrections, into the folder `out`.

    `options` are `model`, `alpha`, `iterations`, `unlabelled`, `threshold`, `aligned`, `words`,
    `run_lengths`, `overwrite`, and the filters: `split`, `keyword`, `predicted` and so on.
    """
    return _request(project, out, format, options).export(*project.current(), progress)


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
    request = _request(project, out, format, options)
    return request.annotate(*project.current(), Path(photos), _path(weights), cluster, progress)


def figures(
    project: Project,
    out: Location,
    models: AnyModel | Sequence[AnyModel] = (),
    *,
    alpha: float | None = None,
    iterations: int = Settings.iterations,
    unlabelled: float | None = None,
    width: float = Layout.width,
    font_size: float = Layout.font_size,
    title: bool = True,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Report:
    """Write the papers' figures and tables into the folder `out`, as PDF, SVG, PNG and CSV."""
    from lexiview.export.figures import save_figures

    settings = Settings("rtm", alpha, iterations, unlabelled)
    dataset, document = project.current()
    names, layout = model_names(models, dataset.training), Layout(width, font_size, title)
    return save_figures(
        dataset, document.vocabulary, Path(out), names, settings, overwrite, progress, layout
    )


def download(corpus: str, folder: Location | None = None, progress: Progress = silent) -> Path:
    """Fetch a public corpus, such as corel5k, and return its folder for `build`."""
    from lexiview.sources import download as downloads

    return downloads.download(corpus, _path(folder), progress)


def _request(project: Project, out: Location, format: str, options: dict[str, Any]) -> Request:
    overwrite, words = options.pop("overwrite", False), listed_words(options.pop("words", ()))
    run_lengths = options.pop("run_lengths", False)
    choices = *label_choices(options, project.dataset), Filter(**options)
    return Request(Path(out), format, *choices, overwrite, words, run_lengths=run_lengths)


def _recipe(path: Path | None, given: dict[str, Any]) -> Recipe:
    current = load(path).dataset.analysis.recipe if path and "features" not in given else None
    if current and "regions" in given:
        # Other regions have other usual descriptors.
        current = replace(current, descriptors=None)
    return replace(current or Recipe(), **given).resolved()


def _path(location: Location | None) -> Path | None:
    return None if location is None else Path(location)

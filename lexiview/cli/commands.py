"""The commands. Each imports its work when it runs, so that `--help` loads no NumPy."""

import json
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer

import lexiview
from lexiview.cli import teaching
from lexiview.cli.options import (
    FILTERS,
    LABELS,
    PHOTO_WORK,
    PRINTING,
    READING,
    RECIPE,
    TRAINING,
    Analysis,
    Format,
    Models,
    Out,
    Overwrite,
    ProjectFile,
    taking,
)
from lexiview.naming import amount

app = Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    subcommand_metavar="[PATH | COMMAND ...]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


class SheetFormat(StrEnum):
    text = "text"
    markdown = "markdown"
    csv = "csv"
    latex = "latex"


def _print_version(asked: bool) -> None:
    if asked:
        print(f"LexiView {lexiview.__version__}")
        raise Exit


def _write(
    write: Callable[..., Any], path: Path, analysis: str | None, *given: Any, **options: Any
) -> None:
    from lexiview.cli.console import print_report, reporting

    project = lexiview.load(path, analysis)
    with reporting() as progress:
        report = write(project, *given, progress=progress, **options)
    print_report(report)


@app.callback()
def _root(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Learn which region of a photo goes with which keyword, explore why, and export the labels.

    With no command, the window opens on PATH, which is a project or any source. With no PATH
    either, it opens on the sample.
    """


@app.command()
@taking(READING, RECIPE, PHOTO_WORK)
def build(
    source: Annotated[
        Path,
        Argument(metavar="SOURCE", help="A keyword table, ARFF or COCO file, or a folder."),
    ],
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="The project. Default: in your data folder."),
    ] = None,
    test: Annotated[Path | None, Option(metavar="SOURCE", help="The test images.")] = None,
    discard_corrections: Annotated[
        bool, Option("--discard-corrections", help="Go on without photos that changed or went.")
    ] = False,
    words: Annotated[str, Option(metavar="A,B", help="Words to label with, if untagged.")] = "",
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace a project of another source.")
    ] = False,
    **options: Any,
) -> None:
    """Make a project from a source, or bring one up to date."""
    from lexiview.cli.console import reporting, tell_notes

    if "descriptors" in options:
        options["descriptors"] = tuple(options["descriptors"].replace(",", " ").split())
    options |= {"test": test, "words": words, "overwrite": overwrite}
    with reporting() as progress:
        project = lexiview.build(
            source, output, discard_corrections=discard_corrections, progress=progress, **options
        )
    tell_notes(project.notes, project.skipped)
    dataset = project.dataset
    print(
        f"Built {project.path}: {amount(len(project), 'image')} ({dataset.is_test.sum():,} test), "
        f"{amount(len(dataset.words or dataset.tagging.numbers), 'word')} and "
        f"{amount(dataset.analysis.blob_count, 'blob')}, "
        f"in the analysis '{dataset.analysis.name}'."
    )


@app.command("import")
@taking(READING)
def import_labels(
    path: ProjectFile,
    source: Annotated[
        Path, Argument(metavar="SOURCE", help="Masks in any source format, or another project.")
    ],
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace your labels where the source's disagree.")
    ] = False,
    **options: Any,
) -> None:
    """Take in masks from another tool, or a colleague's work, as reviewed labels."""
    from lexiview.cli.console import reporting, tell_notes

    project = lexiview.load(path)
    with reporting() as progress:
        imported = lexiview.import_labels(
            project, source, overwrite=overwrite, progress=progress, **options
        )
    tell_notes((), imported.skipped)
    print(imported)


@app.command()
@taking(TRAINING)
def evaluate(
    path: ProjectFile,
    models: Models = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON in place of a table.")] = False,
    format: Annotated[SheetFormat, Option(help="The table's format.")] = SheetFormat.text,
    intervals: Annotated[
        bool, Option("--intervals", help="Add 95% intervals, and paired tests against a baseline.")
    ] = False,
    baseline: Annotated[
        str | None, Option(metavar="NAME", help="The model to test against. Default: the first.")
    ] = None,
    paper: Annotated[
        bool, Option("--paper", help="Average over the words that any of the models gets right.")
    ] = False,
    seeds: Annotated[
        int | None, Option(metavar="N", help="Repeat over N codebooks: means, spreads and tests.")
    ] = None,
    refine: Annotated[
        bool, Option("--refine", help="Score the masks as the outlining network redraws them.")
    ] = False,
    figures: Annotated[
        Path | None, Option(metavar="OUT", help="Also write the comparison's plots there.")
    ] = None,
    overwrite: Overwrite = False,
    analysis: Analysis = None,
    **options: Any,
) -> None:
    """Compare models on the test images."""
    from lexiview.api import score_models
    from lexiview.cli.console import print_sheet, reporting, tell
    from lexiview.export.destination import check_destination
    from lexiview.models.interface import Settings
    from lexiview.pipeline.seeds import Repeats
    from lexiview.render import sheets

    if figures and seeds is not None:
        raise lexiview.LexiViewError("--seeds does not go with --figures.")
    project, settings = lexiview.load(path, analysis), Settings(**options)
    intervals = intervals or baseline is not None
    with reporting() as progress:
        if figures:
            check_destination(figures, overwrite)
        found = score_models(
            project, models or (), settings, baseline, paper, seeds, refine, progress
        )
        if isinstance(found, Repeats):
            numbers, sheet = found.figures(), sheets.repeats(found)
        else:
            numbers = found.figures(intervals, paper)
            sheet = sheets.paper_results(found) if paper else sheets.results(found, intervals)
            if figures:
                from lexiview.export.figures import save_results

                report = save_results(found, figures, overwrite, progress)
                tell(f"Wrote the plots to {report.folder}")
    if as_json:
        print(json.dumps(numbers, indent=2))
    else:
        print_sheet(sheet, format)


@app.command()
@taking(LABELS, FILTERS)
def export(
    path: ProjectFile,
    out: Out,
    format: Format,
    overwrite: Overwrite = False,
    analysis: Analysis = None,
    **options: Any,
) -> None:
    """Write the project's labels, with its corrections."""
    _write(lexiview.export_set, path, analysis, out, format, overwrite=overwrite, **options)


@app.command()
@taking(LABELS, FILTERS, PHOTO_WORK)
def annotate(
    path: ProjectFile,
    photos: Annotated[Path, Argument(metavar="PHOTOS", help="A photo, a video or a folder.")],
    out: Out,
    format: Format,
    overwrite: Overwrite = False,
    analysis: Analysis = None,
    **options: Any,
) -> None:
    """Label photos from outside the project."""
    _write(lexiview.annotate, path, analysis, photos, out, format, overwrite=overwrite, **options)


@app.command()
@taking(TRAINING, PRINTING)
def figures(
    path: ProjectFile,
    out: Out,
    models: Models = None,
    overwrite: Overwrite = False,
    analysis: Analysis = None,
    **options: Any,
) -> None:
    """Write the papers' figures and tables, as PDF, SVG, PNG and CSV."""
    _write(lexiview.figures, path, analysis, out, models or (), overwrite=overwrite, **options)


@app.command()
def download(
    corpus: Annotated[str, Argument(metavar="CORPUS", help="corel5k, the first paper's blobs.")],
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FOLDER", help="Default: in your data folder."),
    ] = None,
) -> None:
    """Fetch a public corpus, and print its folder."""
    from lexiview.cli.console import reporting, tell

    with reporting() as progress:
        folder = lexiview.download(corpus, output, progress)
    print(folder)
    tell(f'To explore it, run: lexiview "{folder}"')


app.command()(teaching.sandbox)
app.command()(teaching.animate)

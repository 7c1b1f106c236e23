"""The commands for teaching: a generated project, and the lesson's animations."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import lexiview
from lexiview.cli.options import Analysis, taking, valued

_SANDBOX = {
    "seed": valued(int, "N", "Of the generated pictures. Default: 0."),
    "pictures": valued(int, "N", "For training; 240 more test. Default: 400."),
    "skew": valued(float, "0..3", "How unequal the rare things' frequencies are. Default: 0.7."),
    "muddle": valued(float, "0..1", "The share of regions in a random blob. Default: 0.25."),
    "missing": valued(float, "0..1", "The share of rare keywords left out. Default: 0.6."),
}
Overwrite = Annotated[bool, Option("--overwrite", help="Replace what is there.")]


class Animation(StrEnum):
    alpha = "alpha"
    em = "em"


class TranslationModel(StrEnum):
    tm = "tm"
    ntm = "ntm"
    rtm = "rtm"


@taking(_SANDBOX)
def sandbox(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The project.")],
    overwrite: Overwrite = False,
    **options: Any,
) -> None:
    """Make a project of generated pictures, whose truth is known."""
    from lexiview.cli.console import reporting, tell_notes

    with reporting() as progress:
        project = lexiview.sandbox(output, overwrite=overwrite, progress=progress, **options)
    tell_notes(project.notes, project.skipped)
    print(f"Built {project.path}: {len(project):,} generated pictures, with true masks.")


@taking(_SANDBOX)
def animate(
    out: Annotated[Path, Argument(metavar="OUT", help="A .gif, or a folder for numbered frames.")],
    of: Annotated[Animation, Option(help="An α drag, or an EM replay.")] = Animation.alpha,
    project: Annotated[
        Path | None, Option(metavar="FILE", help="In place of generated pictures.")
    ] = None,
    model: Annotated[TranslationModel, Option(help="For an EM replay.")] = TranslationModel.rtm,
    alpha: Annotated[float | None, Option(metavar="A", help="Default: the corpus's.")] = None,
    iterations: Annotated[int, Option(metavar="N", help="Of EM.")] = 100,
    width: Annotated[int, Option(metavar="PIXELS")] = 1280,
    overwrite: Overwrite = False,
    analysis: Analysis = None,
    **options: Any,
) -> None:
    """Save blobs moving between words, as α rises from 0 or as EM runs."""
    from lexiview.cli.console import reporting
    from lexiview.errors import LexiViewError
    from lexiview.export.animation import save_animation
    from lexiview.models.catalogue import resolve
    from lexiview.models.interface import Settings
    from lexiview.teaching.corpora import Corpora
    from lexiview.teaching.lesson import FILMED
    from lexiview.teaching.state import ALPHA, ITERATIONS, State

    if project and options:
        raise LexiViewError(f"--{next(iter(options))} is for generated pictures, not a project.")
    corpora = Corpora(lexiview.load(project, analysis).dataset if project else None)
    state = State(bool(project), iterations=iterations).having(**options)
    study = corpora.chosen(state)
    alpha = resolve(Settings("rtm", alpha, iterations), study.training).alpha or 0
    state = state.having(strength=alpha / study.default_alpha, model=model.value)
    control = ALPHA if of is Animation.alpha else ITERATIONS
    with reporting() as progress:
        stops = save_animation(out, FILMED, state, control, corpora, width, overwrite, progress)
    print(f"Wrote the {control.film}, in {stops} stops, to {out}")

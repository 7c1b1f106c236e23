"""The options that several commands share. An option that is not given is None."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from lexiview.export.formats import FORMATS

Command = Callable[..., None]
Group = dict[str, Any]
"""Each option's annotation, by its name as a keyword of the Python interface."""

_MODELS = "such as tm, ntm, rtm, cmrm, continuous, borrow, tm+cooc, rtm:alpha=1500 or mine.py"

ProjectFile = Annotated[Path, Argument(metavar="PROJECT", help="A .lexiview file.")]
Out = Annotated[Path, Argument(metavar="OUT", help="The folder to write into.")]
Format = Annotated[str, Option("--format", "-f", metavar="FORMAT", help=f"{', '.join(FORMATS)}.")]


def valued(kind: type, metavar: str, help: str) -> Any:
    return Annotated[kind | None, Option(metavar=metavar, help=help)]


def flag(name: str, help: str) -> Any:
    return Annotated[bool | None, Option(name, help=help)]


Models = Annotated[
    list[str] | None,
    Option(
        "--model",
        metavar="NAME",
        help=f"Repeatable: all, or a name {_MODELS}. Default: tm, ntm, rtm, cmrm and the best.",
    ),
]
Analysis = Annotated[
    str | None,
    Option(metavar="NAME", help="Which of the project's analyses. Default: the last built."),
]
Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace an earlier export. Your own files are kept.")
]

RECIPE = {
    "features": valued(str, "NAME", "dinov2 (the default) or classic."),
    "regions": valued(
        str, "NAME", "For classic: ncut (the default), grid, gridN, gridRxC, harris."
    ),
    "descriptors": valued(str, "A,B", "For classic: any of shape, colour, texture, edge, faces."),
    "separate_codebooks": flag("--separate-codebooks", "A codebook for each descriptor."),
    "blobs": valued(int, "N", "Blobs in a codebook. Default: chosen for the corpus."),
    "informative": valued(float, "SHARE", "Keep this share of the blobs, by information gain."),
    "seed": valued(int, "N", "For the codebook. Default: 0."),
}
READING = {
    "format": Annotated[
        str | None,
        Option("--source-format", metavar="NAME", help="Which to read, if a folder has several."),
    ],
    "encoding": valued(str, "NAME", "Of text that is not Unicode, such as cp1252 or gbk."),
    "image_column": valued(str, "NAME", "The table's column of file names."),
    "keyword_columns": Annotated[
        list[str] | None,
        Option("--keyword-column", metavar="NAME", help="Its column of keywords. Repeatable."),
    ],
    "split_column": valued(str, "NAME", "Its column of train and test, or '' for none."),
    "separator": valued(str, "TEXT", "What parts keywords, such as , or space."),
}
PHOTO_WORK = {
    "weights": valued(Path, "FOLDER", "DINOv2's weights, in place of downloading them."),
    "cluster": valued(str, "ADDRESS", "Analyse photos on this Dask scheduler's workers."),
}
TRAINING = {
    "alpha": valued(float, "A", "RTM's α. Default: in proportion to the corpus."),
    "iterations": valued(int, "N", "Of EM. Default: 100."),
    "unlabelled": valued(float, "0..1", "How readily regions get no word. Default: the model's."),
}
PRINTING = {
    "width": valued(float, "INCHES", "Of each plot. Default: 6.5."),
    "font_size": valued(float, "POINTS", "Default: 8."),
    "title": Annotated[bool | None, Option("--title/--no-title", help="Default: with titles.")],
}
LABELS = {
    "model": valued(str, "NAME", f"A name {_MODELS}. Default: the best; rtm for table or --alpha."),
    **TRAINING,
    "threshold": valued(float, "0..1", "Leave regions of less confidence unlabelled."),
    "aligned": valued(str, "WHICH", "Hold train (the default), all or none to their keywords."),
    "refine": flag("--refine", "Redraw borders and objects with the outlining network. Slow."),
    "words": valued(str, "A,B", "Only these words' masks. The rest is background."),
    "run_lengths": flag("--run-lengths", "In COCO, write masks as run lengths, not polygons."),
}
FILTERS = {
    "split": valued(str, "WHICH", "Only train or test images. Default: all."),
    "keyword": valued(str, "WORD", "Only images tagged with this word."),
    "predicted": valued(str, "WORD", "Only images with this word among their best five."),
    "showing": valued(str, "WORD", "Only images tagged with it, or with a region labelled so."),
    "name": valued(str, "TEXT", "Only images with this in their name."),
    "outcome": valued(str, "WHICH", "Only images whose prediction is right, or wrong."),
    "differs": flag("--differs", "Only images with a region that TM labels otherwise."),
    "review": valued(str, "WHICH", "reviewed, unreviewed, corrected, conflicting or excluded."),
    "search": valued(str, "WORDS", "Order the images by these words' scores."),
    "sort": valued(str, "ORDER", "source (the default), score, confidence, area, error or useful."),
}


def taking(*groups: Group) -> Callable[[Command], Command]:
    """Adds options to a command, which gets those that were given in its `**options`."""

    def extend(command: Command) -> Command:
        *own, _ = inspect.signature(command).parameters.values()
        shared = {
            name: inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
            )
            for group in groups
            for name, annotation in group.items()
        }

        @wraps(command)
        def extended(**values: Any) -> None:
            command(**{k: v for k, v in values.items() if v is not None or k not in shared})

        extended.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
        return extended

    return extend

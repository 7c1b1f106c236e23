"""Sources that come as a file for training and a file for testing."""

import re
from pathlib import Path

from lexiview.errors import LexiViewError
from lexiview.sources.files import find_file

_TRAIN = re.compile(r"(?<![a-z])train(ing)?(?![a-z])", re.IGNORECASE)


def find_test(source: Path) -> Path | None:
    """The evident test file of a training file: X-test.arff beside X-train.arff."""
    if not _TRAIN.search(source.stem) or not source.is_file():
        return None
    names = [_TRAIN.sub(part, source.name).lower() for part in ("test", "testing", "val", "valid")]
    either_layout = [
        re.sub(r"(-sparse)?\.arff$", layout, name)
        for name in names
        for layout in ("-sparse.arff", ".arff")
    ]
    return find_file(source.parent, *names, *either_layout)


def choose_training_file(folder: Path, files: list[Path]) -> Path:
    """The one of a folder's `files` that stands for the folder."""
    training = [file for file in files if _TRAIN.search(file.stem)] or files
    # Mulan ships some sets twice, sparse and dense.
    if len({file.stem.removesuffix("-sparse") for file in training}) > 1:
        names = ", ".join(file.name for file in training[:5])
        raise LexiViewError(f"{folder}: this folder holds several corpora ({names}). Choose one.")
    return training[0]


def title_of(path: Path) -> str:
    """The corpus's name: "Corel5k" for Corel5k-train-sparse.arff."""
    return _TRAIN.split(path.stem)[0].rstrip("-_. ") or path.parent.name

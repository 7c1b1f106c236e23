"""Sources that come as a file for each part of the split."""

import re
from dataclasses import replace
from pathlib import Path

from lexiview.errors import LexiViewError
from lexiview.naming import amount
from lexiview.sources.files import find_file
from lexiview.sources.names import some_of
from lexiview.sources.source import Found, Item, Source
from lexiview.sources.splits import parts_of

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


def join(train: Found, test: Found, subject: object) -> Found:
    """All of `test` become test images. `subject` is where they came from."""
    if train.blob_count != test.blob_count:
        has, wanted = (
            amount(f.blob_count, "blob") if f.blob_count else "photos" for f in (test, train)
        )
        raise LexiViewError(f"{subject}: this has {has}, but the training source has {wanted}.")
    if train.classes and test.classes and train.classes != test.classes:
        raise LexiViewError(f"{subject}: its masks' classes differ from the training source's.")
    taken = {item.name for item in train.items}
    prefix = "" if taken.isdisjoint(item.name for item in test.items) else "test/"
    for item in test.items:
        item.name, item.part = prefix + item.name, "test"
    return replace(train, items=train.items + test.items, classes=train.classes or test.classes)


def title_of(path: Path) -> str:
    """The corpus's name: "Corel5k" for Corel5k-train-sparse.arff."""
    return _TRAIN.split(path.stem)[0].rstrip("-_. ") or path.parent.name


def choose_subsets(source: Source, files: list[str]) -> dict[str, str | None]:
    """The annotation files to read, and their parts. A file beside a split's own repeats them."""
    parts = dict(zip(files, parts_of([source.relative(file) for file in files]), strict=True))
    if source.is_folder:
        chosen = [source.relative(f) for f in files if parts[f] or not any(parts.values())]
        source.notes.append(f"Read {some_of(chosen)}.")
    return {file: part for file, part in parts.items() if part} or parts


def refuse_overlap(source: Source, subsets: dict[str, list[Item]]) -> None:
    """Two files that give one photo the same part are two versions, and not two subsets."""
    first: dict[tuple[str, str | None], str] = {}
    for file, items in subsets.items():
        for item in items:
            if item.photo and (other := first.setdefault((item.photo, item.part), file)) != file:
                names = some_of(
                    [source.relative(f) for f in dict.fromkeys([other, file, *subsets])]
                )
                raise LexiViewError(
                    f"{source.path}: several files describe the same photos ({names}). Open one."
                )

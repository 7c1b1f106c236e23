"""From a path to a corpus, whatever the format."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from lexiview.corpus import mulan, table
from lexiview.corpus.counting import counted
from lexiview.corpus.credits import add_credits
from lexiview.corpus.entries import Corpus, Entry, Skipped
from lexiview.corpus.pairs import find_test
from lexiview.corpus.splits import fill_split
from lexiview.errors import LexiViewError
from lexiview.limits import MAX_IMAGES, MAX_WORDS, check_limit
from lexiview.progress import Progress, silent

__all__ = ["READERS", "find_test", "read_corpus"]


class Reader(Protocol):
    """A module that reads one format."""

    def locate(self, source: Path) -> Path | None:
        """What to read if `source` is of this format, such as the table inside a folder."""

    def read(self, path: Path, progress: Progress) -> Corpus:
        """The corpus as the source states it. Photos need not exist, nor names differ."""


READERS: tuple[Reader, ...] = (table, mulan)
"""The first that locates something in a source reads it."""


def read_corpus(source: Path, test: Path | None = None, progress: Progress = silent) -> Corpus:
    """Read a source of any format, and give every image a split. No photo is decoded.

    All the images of `test` are test images. A folder that holds a training file and its evident
    test file gives both.
    """
    with _reported(source):
        corpus, path = _read(source, progress)
        if test is None and source.is_dir():
            test = find_test(path)
    if test is not None:
        with _reported(test):
            corpus = _join(corpus, _read(test, progress)[0], test)
    corpus = _finish(corpus, source, progress)
    if not any(entry.keywords for entry in corpus.entries):
        raise LexiViewError(f"{source}: no image has a keyword.")
    return corpus


@contextmanager
def _reported(source: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LexiViewError(f"{error.filename or source}: {error.strerror or error}.") from error


def _read(source: Path, progress: Progress) -> tuple[Corpus, Path]:
    """The corpus, and the file or folder that it came from."""
    source.stat()
    source = Path(os.path.abspath(source))  # noqa: PTH100 - photos lie beside a link, not its target
    for reader in READERS:
        if path := reader.locate(source):
            folder = path if path.is_dir() else path.parent
            corpus = add_credits(reader.read(path, progress), folder, progress)
            return _without_missing(corpus, path, progress), path
    raise LexiViewError(
        f"{source}: this is not a source that LexiView reads. Choose a keyword table (CSV, TSV or "
        "xlsx), an ARFF or COCO file, or a folder of tagged photos, Pascal VOC or Corel files."
    )


def _without_missing(corpus: Corpus, source: Path, progress: Progress) -> Corpus:
    entries, skipped = [], list(corpus.skipped)
    for entry in counted(corpus.entries, progress, "Checking photos"):
        if entry.photo and not os.path.isfile(entry.photo):  # noqa: PTH113 - this never raises
            skipped.append(Skipped(entry.name, f"there is no file {entry.photo}"))
        else:
            entries.append(entry)
    return _require_images(replace(corpus, entries=tuple(entries), skipped=tuple(skipped)), source)


def _require_images(corpus: Corpus, source: Path) -> Corpus:
    if corpus.entries:
        return corpus
    if not corpus.skipped:
        raise LexiViewError(f"{source}: there are no images in it.")
    first = corpus.skipped[0]
    raise LexiViewError(f"{source}: no image is usable. {first.name}: {first.reason.rstrip('.')}.")


def _join(train: Corpus, test: Corpus, source: Path) -> Corpus:
    if train.blob_count != test.blob_count:
        has, wanted = (f"{c.blob_count} blobs" if c.blob_count else "photos" for c in (test, train))
        raise LexiViewError(f"{source}: this has {has}, but the training source has {wanted}.")
    if train.classes and test.classes and train.classes != test.classes:
        raise LexiViewError(f"{source}: its masks' classes differ from the training source's.")
    taken = {entry.name for entry in train.entries}
    prefix = "" if taken.isdisjoint(entry.name for entry in test.entries) else "test/"
    entries = [replace(entry, split=entry.split or "train") for entry in train.entries]
    entries += [replace(entry, name=prefix + entry.name, split="test") for entry in test.entries]
    return replace(
        train,
        entries=tuple(entries),
        skipped=train.skipped + test.skipped,
        classes=train.classes or test.classes,
    )


def _finish(corpus: Corpus, source: Path, progress: Progress) -> Corpus:
    words = {word for entry in corpus.entries for word in entry.keywords}
    check_limit(source, len(words), MAX_WORDS, "words")
    corpus = fill_split(corpus)
    check_limit(source, len(corpus.entries), MAX_IMAGES, "images")
    return replace(corpus, entries=tuple(_named_apart(corpus.entries)))


def _named_apart(entries: tuple[Entry, ...]) -> Iterator[Entry]:
    taken = {entry.name for entry in entries}
    copies: dict[str, int] = {}
    for entry in entries:
        if entry.name not in copies:
            copies[entry.name] = 1
            yield entry
            continue
        name = entry.name
        while name in taken:
            copies[entry.name] += 1
            name = f"{entry.name} ({copies[entry.name]})"
        taken.add(name)
        yield replace(entry, name=name)

"""From a path to a corpus, whatever the format."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from lexiview.document.entries import Corpus, Entry, Skipped
from lexiview.errors import LexiViewError
from lexiview.limits import MAX_IMAGES, MAX_WORDS, check_limit
from lexiview.progress import Progress, silent
from lexiview.sources import coco, corel, folder, keyword_table, mulan, voc
from lexiview.sources.counting import counted
from lexiview.sources.credits import add_credits
from lexiview.sources.keyframes import expand_videos
from lexiview.sources.pairs import find_test
from lexiview.sources.splits import fill_split

__all__ = ["READERS", "find_test", "read_corpus", "read_photos"]

_TAGGING_ADVICE = (
    " Add a keywords.csv with the columns image and keywords, or put a .txt of tags beside each "
    "photo. To use a table or a COCO file of another name, open that file."
)


class Reader(Protocol):
    """A module that reads one format."""

    def locate(self, source: Path) -> Path | None:
        """What to read if `source` is of this format, such as the table inside a folder."""

    def read(self, path: Path, progress: Progress) -> Corpus:
        """The corpus as the source states it. Photos need not exist, nor names differ."""


READERS: tuple[Reader, ...] = (keyword_table, corel, mulan, coco, voc, folder)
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
    if not any(entry.keywords for entry in corpus.entries):
        advice = _TAGGING_ADVICE if corpus.format == folder.FORMAT else ""
        causes = "".join(f" Skipped {s.name}: {s.reason.rstrip('.')}." for s in corpus.skipped[:1])
        raise LexiViewError(f"{source}: no image has a keyword.{causes}{advice}")
    return _finish(fill_split(corpus), source)


def read_photos(path: Path, progress: Progress = silent) -> Corpus:
    """A photo, a video, or all of those under a folder, as test images. Keywords are optional."""
    with _reported(path):
        if not folder.locate(path := _existing(path)):
            raise LexiViewError(f"{path}: this is not a photo, a video or a folder.")
        corpus = _completed(folder.read(path, progress, untagged_videos=True), path, progress)
    entries = tuple(replace(entry, split="test") for entry in corpus.entries)
    return _finish(replace(corpus, entries=entries), path)


@contextmanager
def _reported(source: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LexiViewError(f"{error.filename or source}: {error.strerror or error}.") from error


def _existing(path: Path) -> Path:
    path.stat()
    return Path(os.path.abspath(path))  # noqa: PTH100 - photos lie beside a link, not its target


def _read(source: Path, progress: Progress) -> tuple[Corpus, Path]:
    """The corpus, and the file or folder that it came from."""
    source = _existing(source)
    for reader in READERS:
        if path := reader.locate(source):
            return _completed(reader.read(path, progress), path, progress), path
    raise LexiViewError(
        f"{source}: this is not a source that LexiView reads. Choose a keyword table (CSV, TSV or "
        "xlsx), an ARFF or COCO file, or a folder of tagged photos, Pascal VOC or Corel files."
    )


def _completed(corpus: Corpus, path: Path, progress: Progress) -> Corpus:
    """What every format needs after its reader."""
    corpus = add_credits(corpus, path if path.is_dir() else path.parent, progress)
    return _require_images(expand_videos(_without_missing(corpus, progress), progress), path)


def _without_missing(corpus: Corpus, progress: Progress) -> Corpus:
    entries, skipped = [], list(corpus.skipped)
    for entry in counted(corpus.entries, progress, "Checking photos"):
        if entry.photo and not os.path.isfile(entry.photo):  # noqa: PTH113 - this never raises
            skipped.append(Skipped(entry.name, f"there is no file {entry.photo}"))
        elif isinstance(entry.mask, Path) and not os.path.isfile(entry.mask):  # noqa: PTH113
            skipped.append(Skipped(f"the mask of {entry.name}", f"there is no file {entry.mask}"))
            entries.append(replace(entry, mask=None))
        else:
            entries.append(entry)
    return replace(corpus, entries=tuple(entries), skipped=tuple(skipped))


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


def _finish(corpus: Corpus, source: Path) -> Corpus:
    words = {word for entry in corpus.entries for word in entry.keywords}
    check_limit(source, len(words), MAX_WORDS, "words")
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

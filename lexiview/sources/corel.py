"""The original Corel release of Duygulu et al.: text files of numbers, counted from 1."""

from itertools import islice
from pathlib import Path

from lexiview.document.entries import Corpus, Entry, Split
from lexiview.document.keywords import distinct
from lexiview.errors import LexiViewError
from lexiview.limits import MAX_BLOBS, MAX_IMAGES, check_limit
from lexiview.progress import Progress
from lexiview.sources.counting import counted
from lexiview.sources.files import read_text

_FILES = ("words", "document_words", "blob_counts", "cluster_membership", "image_nums")
_TEST_PREFIX = "test_1_"
_PADDING = -99


def locate(source: Path) -> Path | None:
    """The release's folder, given it or one of its files."""
    if source.is_file() and source.name.removeprefix(_TEST_PREFIX) in _FILES:
        return source.parent
    return source if (source / "document_words").is_file() else None


def read(folder: Path, progress: Progress) -> Corpus:
    words = read_text(folder / "words").rstrip().splitlines()
    if any(folder.glob(f"{_TEST_PREFIX}*")):
        entries = _read_set(folder, "", "train", words, progress)
        entries += _read_set(folder, _TEST_PREFIX, "test", words, progress)
    else:
        entries = _read_set(folder, "", None, words, progress)
    blob_count = 1 + max((blob for entry in entries for blob in entry.blobs or ()), default=0)
    check_limit(folder, blob_count, MAX_BLOBS, "blobs")
    return Corpus(folder.name, "Corel release", tuple(entries), blob_count=blob_count)


def _read_set(
    folder: Path, prefix: str, split: Split | None, words: list[str], progress: Progress
) -> list[Entry]:
    documents, counts, members, names = (folder / f"{prefix}{name}" for name in _FILES[1:])
    rows = _numbers(documents, progress)
    check_limit(documents, len(rows), MAX_IMAGES, "images")
    sizes = [size for row in _numbers(counts, progress) for size in row]
    blobs = [blob - 1 for row in _numbers(members, progress) for blob in row]
    labels = read_text(names).split()
    for path, values in ((counts, sizes), (names, labels)):
        if len(values) != len(rows):
            raise LexiViewError(
                f"{path}: {len(values)} images, but {documents.name} has {len(rows)}."
            )
    if sum(sizes) != len(blobs) or min(sizes, default=0) < 0:
        raise LexiViewError(
            f"{members}: {len(blobs)} regions, but {counts.name} sums to {sum(sizes)}."
        )
    if min(blobs, default=0) < 0:
        raise LexiViewError(f"{members}: there is a blob {min(blobs) + 1}, but blobs count from 1.")

    entries = []
    regions = iter(blobs)
    for label, row, size in zip(labels, rows, sizes, strict=True):
        if strays := [number for number in row if not 1 <= number <= len(words)]:
            raise LexiViewError(
                f"{documents}: image {label} has word {strays[0]}, "
                f"but words count from 1 to {len(words)}."
            )
        keywords = distinct(words[number - 1] for number in row)
        entries.append(Entry(label, keywords, split, blobs=tuple(islice(regions, size))))
    return entries


def _numbers(path: Path, progress: Progress) -> list[list[int]]:
    """The whole numbers on each line that is not blank, without padding."""
    rows = []
    lines = counted(read_text(path).splitlines(), progress, f"Reading {path.name}")
    for line, text in enumerate(lines, 1):
        try:
            values = [float(value) for value in text.split()]  # MATLAB writes 1.0000000e+00
            if not all(value.is_integer() for value in values):
                raise ValueError
        except ValueError:
            raise LexiViewError(
                f"{path}, line {line}: '{text.strip()[:40]}' is not a row of whole numbers."
            ) from None
        if values:
            rows.append([int(value) for value in values if value != _PADDING])
    return rows

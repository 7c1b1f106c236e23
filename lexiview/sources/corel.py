"""The original Corel release of Duygulu et al.: text files of numbers, counted from 1."""

from itertools import islice
from pathlib import Path

from lexiview.document.keywords import distinct
from lexiview.errors import LexiViewError
from lexiview.limits import MAX_BLOBS, MAX_IMAGES, check_limit
from lexiview.naming import amount
from lexiview.sources.source import Found, Item, Source

_FILES = ("words", "document_words", "blob_counts", "cluster_membership", "image_nums")
_TEST_PREFIX = "test_1_"
_PADDING = -99


def locate(source: Source) -> list[str]:
    """The release's document_words, given its folder or one of its files."""
    file = source.root + "document_words"
    named = source.path.name.removeprefix(_TEST_PREFIX) in _FILES
    return [file] if file in source.files or (named and not source.is_folder) else []


def read(source: Source, files: list[str]) -> Found:
    folder = Path(files[0]).parent
    words = source.text((folder / "words").as_posix()).rstrip().splitlines()
    if any(folder.glob(f"{_TEST_PREFIX}*")):
        items = _read_set(folder, "", "train", words, source)
        items += _read_set(folder, _TEST_PREFIX, "test", words, source)
    else:
        items = _read_set(folder, "", None, words, source)
    blob_count = 1 + max((blob for item in items for blob in item.blobs or ()), default=0)
    check_limit(folder, blob_count, MAX_BLOBS, "blobs")
    return Found("Corel release", items, blob_count=blob_count)


def _read_set(
    folder: Path, prefix: str, part: str | None, words: list[str], source: Source
) -> list[Item]:
    documents, counts, members, names = (folder / f"{prefix}{name}" for name in _FILES[1:])
    rows = _numbers(documents, source)
    check_limit(documents, len(rows), MAX_IMAGES, "images")
    sizes = [size for row in _numbers(counts, source) for size in row]
    blobs = [blob - 1 for row in _numbers(members, source) for blob in row]
    labels = source.text(names.as_posix()).split()
    for path, values in ((counts, sizes), (names, labels)):
        if len(values) != len(rows):
            raise LexiViewError(
                f"{path}: {amount(len(values), 'image')}, but {documents.name} has {len(rows)}."
            )
    if sum(sizes) != len(blobs) or min(sizes, default=0) < 0:
        raise LexiViewError(
            f"{members}: {amount(len(blobs), 'region')}, but {counts.name} sums to {sum(sizes)}."
        )
    if min(blobs, default=0) < 0:
        raise LexiViewError(f"{members}: there is a blob {min(blobs) + 1}, but blobs count from 1.")

    items = []
    regions = iter(blobs)
    for label, row, size in zip(labels, rows, sizes, strict=True):
        if strays := [number for number in row if not 1 <= number <= len(words)]:
            raise LexiViewError(
                f"{documents}: image {label} has word {strays[0]}, "
                f"but words count from 1 to {len(words)}."
            )
        keywords = distinct(words[number - 1] for number in row)
        items.append(Item(label, keywords, part, blobs=tuple(islice(regions, size))))
    return items


def _numbers(path: Path, source: Source) -> list[list[int]]:
    """The whole numbers on each line that is not blank, without padding."""
    rows = []
    lines = source.counted(source.text(path.as_posix()).splitlines(), f"Reading {path.name}")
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

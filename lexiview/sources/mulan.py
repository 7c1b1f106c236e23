"""Mulan's multi-label ARFF files: an XML file names the attributes that are words; the rest
count blobs."""

import re
from collections.abc import Iterable
from pathlib import Path

import arff
import numpy as np

from lexiview.document.keywords import distinct
from lexiview.errors import LexiViewError
from lexiview.limits import MAX_BLOBS, MAX_IMAGES, check_limit
from lexiview.naming import amount
from lexiview.sources.files import visible_files
from lexiview.sources.pairs import choose_training_file, find_test, join, title_of
from lexiview.sources.source import Found, Item, Source

_DATA = re.compile(r"^\s*@data\b.*", re.IGNORECASE | re.MULTILINE)
_COUNTS = {"no": 0, "false": 0, "f": 0, "n": 0, "yes": 1, "true": 1, "t": 1, "y": 1}
_MAX_COUNT = 10_000


def locate(source: Source) -> list[str]:
    """The only ARFF file, or the only one for training, and then its evident test file."""
    files = [
        file for file in map(Path, source.ending(".arff")) if source.path in (file, file.parent)
    ]
    if not files:
        return []
    training = choose_training_file(source.path, files)
    return [file.as_posix() for file in (training, find_test(training)) if file and file in files]


def read(source: Source, files: list[str]) -> Found:
    found, *tests = (_read_file(source, Path(file)) for file in files)
    return join(found, tests[0], files[1]) if tests else found


def _read_file(source: Source, path: Path) -> Found:
    text = re.sub("\r\n?", "\n", source.text(path.as_posix()))
    if not (data := _DATA.search(text)):
        raise LexiViewError(f"{path}: this is not an ARFF file, as it has no @data line.")
    attributes = _attributes(path, text[: data.start()])
    labels = _labels(source, path, {name for name, _ in attributes})
    word_of = {n: name for n, (name, _) in enumerate(attributes) if name in labels}
    blob_of = {n: k for k, n in enumerate(n for n in range(len(attributes)) if n not in word_of)}
    check_limit(path, len(blob_of), MAX_BLOBS, "blobs")
    # A sparse row leaves out each attribute that has its first value, which need not be 0.
    unstated = {
        n: kind[0]
        for n, (_, kind) in enumerate(attributes)
        if isinstance(kind, list) and kind[0] != "0"
    }

    lines = enumerate(text[data.end() :].split("\n"), text.count("\n", 0, data.end()) + 1)
    rows = [(line, row) for line, raw in lines if (row := raw.partition("%")[0].strip())]
    check_limit(path, len(rows), MAX_IMAGES, "images")
    items: list[Item] = []
    for line, row in source.counted(rows, f"Reading {path.name}"):
        words, blobs = [], []
        try:
            for n, value in _values(row, len(attributes), unstated):
                count = 1 if value == "1" else _count(value, attributes[n][0])
                if n in blob_of:
                    blobs += [blob_of[n]] * count
                elif count:
                    words.append(word_of[n])
        except ValueError as error:
            raise LexiViewError(f"{path}, line {line}: {error}.") from error
        items.append(Item(f"{path.stem}-{len(items) + 1}", distinct(words), blobs=tuple(blobs)))
    return Found("Mulan ARFF", items, name=title_of(path), blob_count=len(blob_of))


def _attributes(path: Path, header: str) -> list[tuple[str, str | list[str]]]:
    try:
        tidy = re.sub(r"(?m)^[ \t]*(@\w+)[ \t]+(.*?)[ \t]*$", r"\1 \2", header)
        return list(arff.loads(tidy + "\n@data\n")["attributes"])
    except (arff.ArffException, ValueError) as error:
        raise LexiViewError(f"{path}: the ARFF header is not valid. {error}") from error


def _labels(source: Source, path: Path, attributes: set[str]) -> set[str]:
    """The labels of the XML file beside `path` that fits it, trying the likest name first."""
    files = visible_files(path.parent, ".xml")
    files.sort(key=lambda file: -len(file.stem) * path.stem.lower().startswith(file.stem.lower()))
    problems = []
    for file in files:
        try:
            labels = {
                label.get("name", "")
                for label in source.xml(file.as_posix()).iterfind(".//{*}label")
            }
        except LexiViewError as error:
            problems.append(str(error))
            continue
        if labels and labels <= attributes:
            return labels
        if labels:
            problems.append(f"{file.name} names '{min(labels - attributes)}', which it lacks.")
    raise LexiViewError(
        f"{path}: no Mulan XML file beside it says which attributes are words. "
        + "".join(problems[:1])
    )


def _values(row: str, width: int, unstated: dict[int, str]) -> Iterable[tuple[int, str]]:
    """(attribute, value) for at least each value that is not 0.

    liac-arff builds an object for every cell, which takes minutes on a large dense file.
    """
    if row.startswith("{"):
        parts = row[1:-1].replace(",", " ").split()
        if not row.endswith("}") or len(parts) % 2 or not all(map(str.isdecimal, parts[::2])):
            raise ValueError("a sparse row must be {index value, index value, ...}")
        values = unstated | dict(zip(map(int, parts[::2]), parts[1::2], strict=True))
        if max(values, default=0) >= width:
            raise ValueError(f"index {max(values)} is beyond the {width} attributes")
        return sorted(values.items())
    if len(row) == 2 * width - 1 and row.isascii() and row[1::2] == "," * (width - 1):
        digits = row[::2]
        used = np.flatnonzero(np.frombuffer(digits.encode(), np.uint8) != ord("0"))
        return [(n, digits[n]) for n in used.tolist()]
    cells = row.replace(",", " ").split()
    if len(cells) != width:
        raise ValueError(f"{amount(len(cells), 'value')} for {amount(width, 'attribute')}")
    return [(n, cell) for n, cell in enumerate(cells) if cell != "0"]


def _count(value: str, attribute: str) -> int:
    plain = value.strip("'\"").lower()
    if plain in _COUNTS:
        return _COUNTS[plain]
    if not re.fullmatch(r"\d+(\.0*)?", plain) or float(plain) > _MAX_COUNT:
        raise ValueError(
            f"'{attribute}' is {value}, but words and blobs must be counts like 0 and 1"
        )
    return int(float(plain))

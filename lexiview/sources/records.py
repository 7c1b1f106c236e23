"""JSON that is a table in all but shape, as Hugging Face, Label Studio and FiftyOne write it."""

import json
from collections.abc import Iterator
from typing import Any

from lexiview.errors import LexiViewError
from lexiview.sources.files import parse_json
from lexiview.sources.names import is_media, suffix_of
from lexiview.sources.source import Source

RECORD_SUFFIXES = (".jsonl", ".ndjson", ".json")


def record_rows(source: Source, file: str) -> Iterator[tuple[int, list[str]]]:
    """A header of the records' keys, and then a numbered row for each. Lists stay JSON."""
    if suffix_of(file) == ".json":
        records = _records(source.json(file))
    else:
        lines = enumerate(source.data(file).splitlines(), 1)
        records = [parse_json(line, f"{file}, line {n}") for n, line in lines if line.strip()]
    if not records or not all(isinstance(record, dict) for record in records):
        raise LexiViewError(f"{file}: this is not a COCO file, nor a list of images' records.")
    # Label Studio keeps the photo's name one level down.
    records = [r | r["data"] if isinstance(r.get("data"), dict) else r for r in records]
    header = list(dict.fromkeys(key for record in records for key in record))
    yield 0, header
    for number, record in enumerate(records, 1):
        yield number, [_cell(record.get(key)) for key in header]


def _records(document: Any) -> list[Any]:
    if not isinstance(document, dict):
        return document if isinstance(document, list) else []
    if isinstance(document.get("samples"), list):
        return list(document["samples"])
    if isinstance(labels := document.get("labels"), dict):
        classes = dict(enumerate(document.get("classes") or ()))
        return [{"image": name, "labels": [_named(v, classes)]} for name, v in labels.items()]
    # Each photo's name with its keywords, or with a record of its own.
    return [
        {"name": name} | (value if isinstance(value, dict) else {"keywords": value})
        for name, value in document.items()
        if is_media(name) or isinstance(value, dict)
    ]


def _named(label: Any, classes: dict[int, str]) -> Any:
    """FiftyOne gives a label as its number in a list of classes."""
    if isinstance(label, list):
        return [_named(one, classes) for one in label]
    if isinstance(label, dict):
        return _named(label.get("label"), classes)
    return classes.get(label, label)


def _cell(value: object) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)

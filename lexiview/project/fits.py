"""The project file's disposable cache of fitted models."""

from contextlib import suppress
from dataclasses import fields
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from lexiview.errors import LexiViewError
from lexiview.models.interface import Model
from lexiview.project.database import connect, pack, unpack

_KEPT = 6
_LARGEST = 64 * 2**20
_PACKAGE = "lexiview.models."


def read_fit(path: Path, key: str, words: tuple[str, ...]) -> Model | None:
    with connect(path) as database:
        row = database.execute("SELECT class, arrays FROM fits WHERE key = ?", [key]).fetchone()
        if row is None:
            return None
        arrays = unpack(row[1])
    module, _, name = row[0].rpartition(".")
    kind = getattr(import_module(_PACKAGE + module), name)
    if not issubclass(kind, Model):
        return None
    values = {key: array.item() if array.ndim == 0 else array for key, array in arrays.items()}
    model: Model = kind(words=words, **values)
    return model


def write_fit(path: Path, key: str, model: Model) -> None:
    """Keep a model if it is of a modest size and the file can be written; else do nothing."""
    values: dict[str, Any] = {
        field.name: getattr(model, field.name)
        for field in fields(model)
        if field.name != "words" and getattr(model, field.name) is not None
    }
    if any(map(sparse.issparse, values.values())):
        return
    if sum(np.asarray(value).nbytes for value in values.values()) > _LARGEST:
        return
    kind = f"{type(model).__module__.removeprefix(_PACKAGE)}.{type(model).__name__}"
    data = pack(values)
    with suppress(LexiViewError), connect(path) as database:
        database.execute("INSERT OR IGNORE INTO fits VALUES (?, ?, ?)", [key, kind, data])
        database.execute(
            "DELETE FROM fits WHERE rowid <= (SELECT max(rowid) FROM fits) - ?", [_KEPT]
        )

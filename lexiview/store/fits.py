"""The project file's disposable cache of fitted models.

They pass through a temporary file in pieces, since one large copy in memory would hold the GIL for
long enough to stall the window.
"""

import sqlite3
from contextlib import suppress
from dataclasses import fields
from importlib import import_module
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
from scipy import sparse

from lexiview.errors import LexiViewError
from lexiview.models.interface import Model
from lexiview.store.database import ProjectFile

_KEPT = 6
_LARGEST = 256 * 2**20
_PACKAGE = "lexiview.models."


def stored_fits(file: ProjectFile) -> set[str]:
    with file.connect() as database:
        return {key for (key,) in database.execute("SELECT key FROM fits")}


def forget_fits(database: sqlite3.Connection) -> None:
    database.execute("DELETE FROM fits")


def read_fit(file: ProjectFile, key: str, words: tuple[str, ...]) -> Model | None:
    with TemporaryFile() as spool, file.connect() as database:
        row = database.execute("SELECT class, rowid FROM fits WHERE key = ?", [key]).fetchone()
        if row is None:
            return None
        with database.blobopen("fits", "arrays", row[1], readonly=True) as blob:
            copyfileobj(blob, spool)
        spool.seek(0)
        arrays = dict(np.load(spool, allow_pickle=False))
    module, _, name = row[0].rpartition(".")
    kind = getattr(import_module(_PACKAGE + module), name)
    if not issubclass(kind, Model):
        return None
    values = {key: array.item() if array.ndim == 0 else array for key, array in arrays.items()}
    model: Model = kind(words=words, **values)
    return model


def write_fit(file: ProjectFile, key: str, model: Model, slow: bool) -> None:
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
    with suppress(LexiViewError, OSError), TemporaryFile() as spool:
        if key not in stored_fits(file):
            np.savez(spool, **values)
            _write(file, key, slow, kind, spool)


def _write(file: ProjectFile, key: str, slow: bool, kind: str, spool: IO[bytes]) -> None:
    with file.connect() as database:
        insert = "REPLACE INTO fits VALUES (?, ?, ?, zeroblob(?))"
        row = database.execute(insert, [key, slow, kind, spool.tell()]).lastrowid or 0
        spool.seek(0)
        with database.blobopen("fits", "arrays", row) as blob:
            copyfileobj(spool, blob)
        # Quick fits never push out a slow one.
        database.execute(
            "DELETE FROM fits WHERE rowid IN"
            " (SELECT rowid FROM fits WHERE slow = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
            [slow, _KEPT],
        )

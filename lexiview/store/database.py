"""The project file: one SQLite database. docs/formats.md describes its tables."""

import hashlib
import io
import json
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from lexiview.arrays import Array
from lexiview.errors import LexiViewError
from lexiview.locations import data_folder

SUFFIX = ".lexiview"
FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"LexV")

_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE images (
    position INTEGER PRIMARY KEY, name TEXT NOT NULL, keywords TEXT NOT NULL, split TEXT NOT NULL,
    photo TEXT, time REAL, width INTEGER, height INTEGER, added INTEGER NOT NULL,
    mask TEXT, shapes TEXT, credit TEXT
);
CREATE TABLE descriptions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, analysis TEXT NOT NULL, image TEXT NOT NULL,
    stamp TEXT NOT NULL, digest TEXT NOT NULL, width INTEGER NOT NULL, height INTEGER NOT NULL,
    areas BLOB NOT NULL, summary BLOB NOT NULL, features BLOB NOT NULL, regions BLOB NOT NULL
);
CREATE TABLE analyses (
    name TEXT PRIMARY KEY, recipe TEXT, digest TEXT NOT NULL, arrays BLOB NOT NULL
);
CREATE TABLE corrections (
    analysis TEXT, image TEXT, region INTEGER, word TEXT NOT NULL,
    PRIMARY KEY (analysis, image, region)
);
CREATE TABLE reviewed (
    analysis TEXT, image TEXT, words TEXT NOT NULL, PRIMARY KEY (analysis, image)
);
CREATE TABLE renames (word TEXT PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE fits (key TEXT PRIMARY KEY, class TEXT NOT NULL, arrays BLOB NOT NULL);
COMMIT;
"""

_DAMAGED = "the project file is damaged. Build it again under another name, or restore a copy"
_READ_ONLY = "the file or its folder is read-only. Save the project elsewhere to change it"
_CAUSES = {
    sqlite3.SQLITE_NOTADB: "this is not a LexiView project, or it is damaged",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_FULL: "the disk is full. Nothing saved before is lost",
    sqlite3.SQLITE_IOERR: "the disk is full or failing. Nothing saved before is lost",
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: "cannot be opened: it is missing, or its folder is read-only",
    sqlite3.SQLITE_BUSY: "another program is writing to this project. Try again when it is done",
}


@contextmanager
def connect(path: Path, create: bool = False) -> Iterator[sqlite3.Connection]:
    """One transaction on a connection of its own, so that any thread may call this."""
    address = f"{path.absolute().as_uri()}?mode={'rwc' if create else 'rw'}"
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=10)) as database:
            if create and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                database.executescript(_SCHEMA)
            _check_format(path, database)
            with database:
                database.execute("BEGIN")
                yield database
    except sqlite3.Error as error:
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, f"{_DAMAGED} ({error})")
        raise LexiViewError(f"{path}: {cause}.") from error
    except (zipfile.BadZipFile, zlib.error, json.JSONDecodeError) as error:
        raise LexiViewError(f"{path}: {_DAMAGED}.") from error


def _check_format(path: Path, database: sqlite3.Connection) -> None:
    if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise LexiViewError(f"{path}: this is not a LexiView project.")
    version = database.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise LexiViewError(
            f"{path}: saved in format {version} by a newer LexiView; this one reads up to "
            f"{FORMAT_VERSION}. Upgrade LexiView to open it."
        )


def read_meta(database: sqlite3.Connection) -> dict[str, Any]:
    return {key: json.loads(value) for key, value in database.execute("SELECT * FROM meta")}


def write_meta(database: sqlite3.Connection, **values: object) -> None:
    rows = [(key, json.dumps(value)) for key, value in values.items()]
    database.executemany("REPLACE INTO meta VALUES (?, ?)", rows)


def pack(arrays: Mapping[str, Any]) -> bytes:
    """Named arrays as NumPy's .npz."""
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def unpack(data: bytes) -> dict[str, Array]:
    return dict(np.load(io.BytesIO(data), allow_pickle=False))


def path_key(path: Path) -> str:
    """A short name that is the same for every spelling of a path."""
    return hashlib.sha256(bytes(path.resolve())).hexdigest()[:12]


def claim(path: Path) -> FileLock:
    """Become the project's only editor until the lock is released, or the process ends."""
    lock = FileLock(data_folder() / "locks" / f"{path_key(path)}.lock", thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise LexiViewError(f"{path}: another LexiView window or build is using it.") from None
    return lock

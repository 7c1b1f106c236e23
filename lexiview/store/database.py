"""The project file: one SQLite database. docs/projects.md describes its tables."""

import io
import json
import os
import sqlite3
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from lexiview.arrays import Array
from lexiview.errors import LexiViewError

SUFFIX = ".lexiview"
FORMAT_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"LexV")

_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE images (
    id INTEGER PRIMARY KEY, position INTEGER, content TEXT NOT NULL, name TEXT NOT NULL,
    keywords TEXT NOT NULL, split TEXT NOT NULL, photo BLOB, time REAL, width INTEGER NOT NULL,
    height INTEGER NOT NULL, dropped_from BLOB, mask BLOB, shapes TEXT, credit TEXT
);
CREATE TABLE words (number INTEGER PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE spellings (keyword TEXT PRIMARY KEY, word INTEGER NOT NULL);
CREATE TABLE edits (image INTEGER PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE history (
    step INTEGER PRIMARY KEY, title TEXT NOT NULL, undone INTEGER NOT NULL, rows TEXT NOT NULL
);
CREATE TABLE files (
    digest TEXT PRIMARY KEY, stamp TEXT NOT NULL, content TEXT NOT NULL, width INTEGER NOT NULL,
    height INTEGER NOT NULL
);
CREATE INDEX files_by_content ON files (content);
CREATE TABLE descriptions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, analysis TEXT NOT NULL, version INTEGER NOT NULL,
    content TEXT NOT NULL, areas BLOB NOT NULL, summary BLOB NOT NULL, features BLOB NOT NULL,
    regions BLOB NOT NULL
);
CREATE TABLE analyses (
    name TEXT PRIMARY KEY, recipe TEXT, version INTEGER NOT NULL, arrays BLOB NOT NULL
);
CREATE TABLE fits (
    key TEXT PRIMARY KEY, slow INTEGER NOT NULL, class TEXT NOT NULL, arrays BLOB NOT NULL
);
CREATE TABLE refinements (description INTEGER, key TEXT, mask BLOB, PRIMARY KEY (description, key));
COMMIT;
"""

_DAMAGED = "the project file is damaged. Build it again under another name, or restore a copy"
READ_ONLY = "the file or its folder is read-only. Save the project elsewhere to change it"
_MISSING = "cannot be opened: it is missing, or its folder is read-only"
_CAUSES = {
    sqlite3.SQLITE_NOTADB: "this is not a LexiView project, or it is damaged",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_FULL: "the disk is full. Nothing saved before is lost",
    sqlite3.SQLITE_IOERR: "the disk is full or failing. Nothing saved before is lost",
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: _MISSING,
    sqlite3.SQLITE_BUSY: "another program is writing to this project. Try again when it is done",
}


class Outdated(Exception):
    """A build has removed rows that were asked for."""


@dataclass(frozen=True)
class ProjectFile:
    path: Path
    """Resolved. Photos are found from its folder."""
    stand_in: Path | None = None
    """The file that is used in its place: an unfinished build, or a migrated copy."""
    read_only: bool = False

    @contextmanager
    def connect(self, create: bool = False, write: bool = False) -> Iterator[sqlite3.Connection]:
        """One transaction on a connection of its own, so that any thread may call this.

        One that reads before it writes says `write`. Else SQLite would refuse it at once, and not
        let it wait, while another writes.
        """
        path = self.stand_in or self.path
        if not create and not path.is_file():
            raise LexiViewError(f"{self.path}: {_MISSING}.")
        try:
            with closing(sqlite3.connect(path, timeout=10)) as database:
                if create and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                    database.executescript(_SCHEMA)
                self._check_format(database)
                if self.read_only:
                    database.execute("PRAGMA query_only = 1")
                with database:
                    database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                    yield database
        except Outdated:
            raise LexiViewError(
                f"{self.path}: its photos have changed in an update since it was opened. "
                "Open it again."
            ) from None
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            cause = _CAUSES.get(code, f"{_DAMAGED} ({error})")
            raise LexiViewError(f"{self.path}: {cause}.") from error
        except (zipfile.BadZipFile, zlib.error, json.JSONDecodeError) as error:
            raise LexiViewError(f"{self.path}: {_DAMAGED}.") from error

    def _check_format(self, database: sqlite3.Connection) -> None:
        if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise LexiViewError(f"{self.path}: this is not a LexiView project.")
        if (version := format_of(database)) > FORMAT_VERSION:
            raise LexiViewError(
                f"{self.path}: saved in format {version} by a newer LexiView; this one reads up to "
                f"{FORMAT_VERSION}. Upgrade LexiView to open it."
            )

    def located(self, stored: str | bytes) -> Path:
        return Path(self.location(stored))

    def location(self, stored: str | bytes) -> str:
        """As text, which is several times as quick to make."""
        folder = os.path.dirname(self.path)  # noqa: PTH120
        return os.path.normpath(os.path.join(folder, os.fsdecode(stored)))  # noqa: PTH118

    def speller(self) -> Callable[[Path], str]:
        """A function that spells paths as this project stores them."""
        folder = self.path.parent

        @cache
        def parent(path: Path) -> Path:
            path = path.resolve()
            # Windows has no relative path to another drive.
            return Path(os.path.relpath(path, folder)) if path.drive == folder.drive else path

        # A folder that holds the project is spelt without its own name, which may change.
        above = {folder, *folder.parents}
        return lambda path: (
            parent(path) if path in above else parent(path.parent) / path.name
        ).as_posix()


def format_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def is_writable(path: Path) -> bool:
    """A superuser could write anyway, but a file that was marked read-only is meant to stay."""
    return all(os.access(p, os.W_OK) and p.stat().st_mode & 0o222 for p in (path, path.parent))


def read_meta(database: sqlite3.Connection) -> dict[str, Any]:
    return {key: json.loads(value) for key, value in database.execute("SELECT * FROM meta")}


def write_meta(database: sqlite3.Connection, **values: object) -> None:
    rows = [(key, json.dumps(value)) for key, value in values.items()]
    database.executemany("REPLACE INTO meta VALUES (?, ?)", rows)


def copy_database(source: ProjectFile, destination: Path) -> None:
    with source.connect() as original, closing(sqlite3.connect(destination)) as copy:
        original.backup(copy)


def pack(arrays: Mapping[str, Any]) -> bytes:
    """Named arrays as NumPy's .npz."""
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def unpack(data: bytes) -> dict[str, Array]:
    return dict(np.load(io.BytesIO(data), allow_pickle=False))

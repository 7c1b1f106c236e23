"""The project file's disposable cache of refined masks."""

import sqlite3
from contextlib import suppress

from lexiview.errors import LexiViewError
from lexiview.store.database import ProjectFile

_KEPT = 3
"""For each photo, so that an undo or another model finds its own."""


def read_refinement(database: sqlite3.Connection, description: int, key: str) -> bytes | None:
    query = "SELECT mask FROM refinements WHERE description = ? AND key = ?"
    return next((bytes(mask) for (mask,) in database.execute(query, [description, key])), None)


def write_refinement(file: ProjectFile, description: int, key: str, mask: bytes) -> None:
    """Does nothing if the file cannot be written."""
    with suppress(LexiViewError), file.connect() as database:
        database.execute("REPLACE INTO refinements VALUES (?, ?, ?)", [description, key, mask])
        database.execute(
            "DELETE FROM refinements WHERE rowid IN (SELECT rowid FROM refinements"
            " WHERE description = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
            [description, _KEPT],
        )

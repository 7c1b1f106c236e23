"""The project's images: those of the source, and absent ones that people have worked on."""

import json
import os
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from lexiview.document.document import Listing
from lexiview.document.entries import Entry
from lexiview.document.masks import Size
from lexiview.store.database import ProjectFile, read_meta, write_meta

_ENTRY = "name, keywords, split, photo, time, mask, shapes, credit"


@dataclass(frozen=True, slots=True)
class Record:
    """A row of the images table."""

    id: int
    content: str
    """A digest of the photo's pixels, or of the image's blobs."""
    size: Size
    entry: Entry
    dropped_from: Path | None = None
    """For a photo that was dropped on the window, its whole path then."""
    present: bool = True


def read_listing(database: sqlite3.Connection) -> Listing:
    rows = database.execute(
        "SELECT id, name, keywords, split = 'test', photo, time, width, height,"
        " dropped_from IS NOT NULL FROM images WHERE position IS NOT NULL ORDER BY position"
    ).fetchall()
    if not rows:
        raise sqlite3.DatabaseError("it lists no images")
    ids, names, keywords, is_test, photos, times, widths, heights, added = zip(*rows, strict=True)
    return Listing(
        np.array(ids),
        names,
        tuple(map(tuple, json.loads(f"[{','.join(keywords)}]"))),
        np.array(is_test, bool),
        photos,
        times,
        np.array([widths, heights]).T,
        np.array(added, bool),
    )


def read_records(
    database: sqlite3.Connection, file: ProjectFile, ids: Sequence[int] | None = None
) -> list[Record]:
    """Those with these ids, or all, in the source's order. Absent ones come last."""
    wanted = "" if ids is None else f"WHERE id IN ({','.join(map(str, map(int, ids)))})"
    query = (
        f"SELECT id, content, width, height, dropped_from, position IS NOT NULL, {_ENTRY}"
        f" FROM images {wanted} ORDER BY position NULLS LAST"
    )
    return [
        Record(
            id,
            content,
            (width, height),
            entry_of(file, *entry),
            dropped and Path(os.fsdecode(dropped)),
            bool(present),
        )
        for id, content, width, height, dropped, present, *entry in database.execute(query)
    ]


def read_contents(database: sqlite3.Connection) -> list[tuple[str, str]]:
    """Each image's name and content."""
    query = "SELECT name, content FROM images WHERE position IS NOT NULL ORDER BY position"
    return database.execute(query).fetchall()


def read_credits(database: sqlite3.Connection) -> dict[int, tuple[tuple[str, str], ...]]:
    """By image id."""
    rows = database.execute("SELECT id, credit FROM images WHERE credit IS NOT NULL")
    return {id: tuple(map(tuple, json.loads(credit))) for id, credit in rows}


def entry_of(file: ProjectFile, *columns: Any) -> Entry:
    name, keywords, split, photo, time, mask, shapes, credit = columns
    return Entry(
        name,
        tuple(json.loads(keywords)),
        split,
        file.located(photo) if photo else None,
        time,
        file.located(mask) if mask else shapes,
        credit=tuple(map(tuple, json.loads(credit))) if credit else (),
    )


def write_records(
    database: sqlite3.Connection, file: ProjectFile, records: Sequence[Record]
) -> None:
    """Replace them all. The present ones come first."""
    spelt = file.speller()

    def row(position: int, record: Record) -> tuple[object, ...]:
        entry, dropped = record.entry, record.dropped_from
        return (
            record.id, position if record.present else None, record.content, entry.name,
            json.dumps(entry.keywords), entry.split,
            entry.photo and os.fsencode(spelt(entry.photo)),
            entry.time, *record.size, dropped and os.fsencode(dropped),
            os.fsencode(spelt(entry.mask)) if isinstance(entry.mask, Path) else None,
            entry.mask if isinstance(entry.mask, str) else None,
            json.dumps(entry.credit) if entry.credit else None,
        )  # fmt: skip

    database.execute("DELETE FROM images")
    insert = f"INSERT INTO images VALUES ({', '.join('?' * 14)})"
    database.executemany(insert, map(row, range(len(records)), records))


def respell(file: ProjectFile, locate: Callable[[str | bytes], Path]) -> None:
    """Replace each stored path by the one that `locate` finds for it."""
    spelt = file.speller()
    with file.connect() as database:
        database.create_function("respelt", 1, lambda old: old and os.fsencode(spelt(locate(old))))
        database.execute("UPDATE images SET photo = respelt(photo), mask = respelt(mask)")
        write_meta(database, sources=[spelt(locate(old)) for old in read_meta(database)["sources"]])

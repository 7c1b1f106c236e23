"""The project's list of images: names, keywords, split, and where the photos are."""

import json
import os
import sqlite3
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from lexiview.arrays import Bools, Ints
from lexiview.document.entries import Entry


@dataclass(frozen=True, eq=False)
class Listing:
    """Columns, with an item for each image. Masks and credits stay on disk: see `read_entries`."""

    names: tuple[str, ...]
    keywords: tuple[tuple[str, ...], ...]
    """As the source gave them, before any renaming."""
    is_test: Bools
    photos: tuple[str | None, ...]
    """Relative to the project file's folder."""
    times: tuple[float | None, ...]
    sizes: Ints
    """(images, 2): width and height of the upright original, or 0 in a corpus of blobs."""
    added: Bools
    """Dropped on the window, and so not in the source."""


def read_listing(database: sqlite3.Connection) -> Listing:
    rows = database.execute(
        "SELECT name, keywords, split = 'test', photo, time, ifnull(width, 0), ifnull(height, 0),"
        " added FROM images ORDER BY position"
    ).fetchall()
    if not rows:
        raise sqlite3.DatabaseError("it lists no images")
    names, keywords, is_test, photos, times, widths, heights, added = zip(*rows, strict=True)
    return Listing(
        names,
        tuple(map(tuple, json.loads(f"[{','.join(keywords)}]"))),
        np.array(is_test, bool),
        photos,
        times,
        np.array([widths, heights]).T,
        np.array(added, bool),
    )


def read_entries(database: sqlite3.Connection, folder: Path, where: str = "1") -> list[Entry]:
    """The images that meet an SQL condition, as the source described them."""
    query = (
        "SELECT name, keywords, split, photo, time, mask, shapes, credit FROM images"
        f" WHERE {where} ORDER BY position"
    )
    return [
        Entry(
            name,
            tuple(json.loads(keywords)),
            split,
            located(folder, photo) if photo else None,
            time,
            located(folder, mask) if mask else shapes,
            credit=tuple(map(tuple, json.loads(credit or "[]"))),
        )
        for name, keywords, split, photo, time, mask, shapes, credit in database.execute(query)
    ]


def write_listing(
    database: sqlite3.Connection,
    folder: Path,
    entries: Sequence[Entry],
    sizes: Sequence[tuple[int, int] | tuple[None, None]],
    added: Collection[str],
) -> None:
    relative = relative_to(folder)
    database.execute("DELETE FROM images")
    database.executemany(
        "INSERT INTO images VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (
                position, entry.name, json.dumps(entry.keywords), entry.split,
                entry.photo and relative(entry.photo), entry.time, *size, entry.name in added,
                relative(entry.mask) if isinstance(entry.mask, Path) else None,
                entry.mask if isinstance(entry.mask, str) else None,
                json.dumps(entry.credit) if entry.credit else None,
            )
            for position, (entry, size) in enumerate(zip(entries, sizes, strict=True))
        ),
    )  # fmt: skip


def relative_to(folder: Path) -> Callable[[Path], str]:
    """A function that spells paths as a project in `folder` stores them."""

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


def located(folder: Path, stored: str) -> Path:
    return Path(os.path.normpath(folder / stored))

"""What is kept of each photo: its fingerprints, and its regions and features in each analysis."""

import io
import sqlite3
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from lexiview.arrays import Floats, Ints
from lexiview.models.data import Features
from lexiview.photos.fingerprints import Fingerprint
from lexiview.store.database import Outdated, ProjectFile
from lexiview.vision.description import Description

_BATCH = 500


class Packed(NamedTuple):
    """A description as it is stored. It is small, so it travels well from a cluster."""

    areas: bytes
    summary: bytes
    features: bytes
    regions: bytes

    @classmethod
    def of(cls, description: Description) -> "Packed":
        numbers, count = description.regions + 1, len(description.features)
        areas = np.bincount(numbers.ravel(), minlength=count + 1)[1:] / numbers.size
        picture = io.BytesIO()
        Image.fromarray(numbers.astype(np.uint8 if count < 256 else np.uint16)).save(picture, "PNG")
        return cls(
            areas.astype("<f4").tobytes(),
            description.summary.astype("<f2").tobytes(),
            description.features.astype("<f2").tobytes(),
            picture.getvalue(),
        )


def read_fingerprints(database: sqlite3.Connection, image: int | None = None) -> list[Fingerprint]:
    """Of every file that was seen, or of those with the content of the image that has this id."""
    of_image = "WHERE content = (SELECT content FROM images WHERE id = :id)" * (image is not None)
    rows = database.execute(f"SELECT * FROM files {of_image}", {"id": image})
    return list(map(Fingerprint._make, rows))


def write_fingerprints(database: sqlite3.Connection, fingerprints: Iterable[Fingerprint]) -> None:
    database.executemany("REPLACE INTO files VALUES (?, ?, ?, ?, ?)", fingerprints)


def described(database: sqlite3.Connection, analysis: str, version: int) -> dict[str, int]:
    """Each content's description."""
    query = "SELECT content, id FROM descriptions WHERE analysis = ? AND version = ?"
    return dict(database.execute(query, [analysis, version]))


def unused_version(database: sqlite3.Connection, analysis: str) -> int:
    query = "SELECT coalesce(max(version), 0) + 1 FROM descriptions WHERE analysis = ?"
    return int(database.execute(query, [analysis]).fetchone()[0])


def write_description(
    database: sqlite3.Connection, analysis: str, version: int, content: str, packed: Packed
) -> int:
    insert = "INSERT INTO descriptions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)"
    return database.execute(insert, [analysis, version, content, *packed]).lastrowid or 0


def forget_unused(database: sqlite3.Connection, descriptions: Iterable[int]) -> None:
    """Keep only these descriptions, and the fingerprints of the project's images."""
    unused = "DELETE FROM descriptions WHERE id NOT IN (SELECT value FROM json_each(?))"
    database.execute(unused, [str(list(descriptions))])
    database.execute("DELETE FROM files WHERE content NOT IN (SELECT content FROM images)")
    database.execute(
        "DELETE FROM refinements WHERE description NOT IN (SELECT id FROM descriptions)"
    )


def read_regions(database: sqlite3.Connection, description: int) -> Ints:
    """(height, width) int16 at the analysed size: each pixel's region, or -1."""
    ((picture,),) = _rows(database, "regions", np.array([description]))
    try:
        return np.asarray(Image.open(io.BytesIO(picture), formats=["PNG"]), np.int16) - 1
    except OSError as error:
        raise sqlite3.DatabaseError("a region map is unreadable") from error


def read_areas(file: ProjectFile, descriptions: Ints) -> list[Floats]:
    with file.connect() as database:
        return [np.frombuffer(areas, "<f4") for (areas,) in _rows(database, "areas", descriptions)]


def read_features(file: ProjectFile, descriptions: Ints) -> Features:
    rows: list[tuple[int, bytes, bytes]] = []
    # Short transactions, so that saving a correction never waits long for a model to read.
    for start in range(0, len(descriptions), _BATCH):
        with file.connect() as database:
            batch = descriptions[start : start + _BATCH]
            rows += _rows(database, "length(areas) / 4, features, summary", batch)
    counts, regions, summaries = zip(*rows, strict=True)
    return Features(_floats(regions, sum(counts)), _floats(summaries, len(rows)).astype(np.float32))


def _floats(parts: Iterable[bytes], count: int) -> Floats:
    return np.frombuffer(b"".join(parts), "<f2").reshape(count, -1)


def _rows(database: sqlite3.Connection, columns: str, descriptions: Ints) -> list[Any]:
    """In the order asked for. SQL would copy every row in order to sort them."""
    query = f"SELECT id, {columns} FROM descriptions WHERE id IN (SELECT value FROM json_each(?))"
    wanted = descriptions.tolist()
    found = {row[0]: row[1:] for row in database.execute(query, [str(wanted)])}
    try:
        return [found[id] for id in wanted]
    except KeyError:
        raise Outdated from None

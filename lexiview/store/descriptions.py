"""Analysing one photo, and keeping the result in the project file."""

import io
import sqlite3
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from lexiview.arrays import Floats, Ints
from lexiview.document.entries import Entry
from lexiview.errors import LexiViewError
from lexiview.models.data import Features
from lexiview.photos.fingerprints import file_digest, pixel_digest, stamp_of
from lexiview.photos.loader import Photo, load_photo
from lexiview.progress import silent
from lexiview.store.database import connect
from lexiview.vision import analyse
from lexiview.vision.recipe import Recipe

_BATCH = 500


@dataclass(frozen=True)
class Described:
    """A row of the descriptions table. It is small, so it travels well from a cluster."""

    stamp: str
    digest: str
    width: int
    height: int
    areas: bytes
    summary: bytes
    features: bytes
    regions: bytes


@dataclass(frozen=True)
class Unchanged:
    """The file was touched or moved, but holds the photo that was analysed."""

    stamp: str
    digest: str


@dataclass(frozen=True)
class Unreadable:
    reason: str


def _examine(
    path: Path, time: float | None, recipe: Recipe, known_digest: str
) -> tuple[str, Photo | None]:
    """The file's digests, and its photo unless that is the known one."""
    try:
        of_file = file_digest(path)
    except OSError as error:
        raise LexiViewError(f"{path}: {error.strerror}.") from error
    if known_digest.startswith(of_file):
        return known_digest, None
    photo = load_photo(path, analyse.long_side(recipe), time)
    of_pixels = pixel_digest(photo)
    return f"{of_file} {of_pixels}", None if known_digest.endswith(of_pixels) else photo


def has_changed(
    project: Path, description: int, path: Path, time: float | None, recipe: Recipe
) -> bool:
    """Whether the file at `path` now holds another photo than the one described."""
    with connect(project) as database:
        query = "SELECT stamp, digest FROM descriptions WHERE id = ?"
        stamp, digest = database.execute(query, [description]).fetchone() or ("", "")
    return stamp != stamp_of(path) and _examine(path, time, recipe, digest)[1] is not None


def describe_photo(
    entry: Entry, recipe: Recipe, weights: Path | None, known_digest: str = ""
) -> Described | Unchanged | Unreadable:
    """All of a build's work on one photo. Runs on a thread here, or on a cluster's worker."""
    assert entry.photo is not None
    stamp = stamp_of(entry.photo)
    try:
        digest, photo = _examine(entry.photo, entry.time, recipe, known_digest)
    except LexiViewError as error:
        return Unreadable(str(error).removeprefix(f"{entry.photo}: "))
    if photo is None:
        return Unchanged(stamp, digest)
    analyse.prepare(recipe, weights, silent)
    description = analyse.describe(photo.pixels, recipe)
    numbers = description.regions + 1
    areas = np.bincount(numbers.ravel(), minlength=len(description.features) + 1)[1:] / numbers.size
    picture = io.BytesIO()
    depth = np.uint8 if len(areas) < 256 else np.uint16
    Image.fromarray(numbers.astype(depth)).save(picture, "PNG")
    return Described(
        stamp,
        digest,
        *photo.size,
        areas.astype("<f4").tobytes(),
        description.summary.astype("<f2").tobytes(),
        description.features.astype("<f2").tobytes(),
        picture.getvalue(),
    )


def read_regions(path: Path, description: int) -> Ints:
    """(height, width) int16 at the analysed size: each pixel's region, or -1."""
    with connect(path) as database:
        (picture,) = _column(database, "regions", np.array([description]))
        try:
            return np.asarray(Image.open(io.BytesIO(picture)), np.int16) - 1
        except OSError as error:
            raise sqlite3.DatabaseError("a region map is unreadable") from error


def read_areas(path: Path, descriptions: Ints) -> list[Floats]:
    with connect(path) as database:
        return [np.frombuffer(areas, "<f4") for areas in _column(database, "areas", descriptions)]


def read_features(path: Path, descriptions: Ints) -> Features:
    regions, summaries = [], []
    # Short transactions, so that saving a correction never waits long for a model to read.
    for start in range(0, len(descriptions), _BATCH):
        batch = descriptions[start : start + _BATCH]
        with connect(path) as database:
            count = sum(_column(database, "length(areas) / 4", batch))
            features = b"".join(_column(database, "features", batch))
            summary = b"".join(_column(database, "summary", batch))
        regions.append(np.frombuffer(features, "<f2").reshape(count, -1))
        summaries.append(np.frombuffer(summary, "<f2").reshape(len(batch), -1))
    return Features(
        np.concatenate(regions, dtype=np.float32), np.concatenate(summaries, dtype=np.float32)
    )


def _column(database: sqlite3.Connection, column: str, descriptions: Ints) -> list[Any]:
    query = (
        f"SELECT {column} FROM json_each(?) AS wanted"
        " JOIN descriptions ON descriptions.id = wanted.value ORDER BY wanted.key"
    )
    values = [value for (value,) in database.execute(query, [str(descriptions.tolist())])]
    if len(values) != len(descriptions):
        raise sqlite3.DatabaseError("or it was rebuilt while open; a photo's regions are gone")
    return values

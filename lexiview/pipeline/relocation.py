"""Copying a project elsewhere, and finding its photos again."""

import os
import time
from pathlib import Path

from lexiview.errors import LexiViewError
from lexiview.files import replacing
from lexiview.pipeline.dataset import Dataset
from lexiview.store.database import ProjectFile, copy_database, write_meta
from lexiview.store.images import respell
from lexiview.store.lock import claim

_PROBES = 20


def save_as(source: ProjectFile, destination: Path, chosen: bool = True) -> None:
    """Copy a project, with its paths respelt so that they still lead to the same photos.

    A copy that the user has `chosen` to make is the one that its source opens from then on.
    """
    if source.path == (destination := destination.resolve()):
        return
    lock = claim(destination)
    try:
        with replacing(destination) as draft:
            copy_database(source, draft)
            respell(copy := ProjectFile(destination, draft), source.located)
            with copy.connect() as database:
                write_meta(database, worked=time.time() if chosen else None)
    finally:
        lock.release()


def missing_photos(dataset: Dataset) -> list[Path]:
    """Those of a few photos, spread through the source, that are not where they were."""
    count = int((~dataset.listing.added).sum()) * dataset.has_photos
    paths = map(dataset.album.path, range(0, count, max(1, count // _PROBES)))
    return [path for path in paths if not path.exists()]


def find_photos(dataset: Dataset, folder: Path) -> None:
    """Point the project at `folder`: the photos' new folder, or any above it that moved too."""
    if not (lost := missing_photos(dataset)):
        return

    def found_under(old: Path) -> int:
        return sum(p.is_relative_to(old) and (folder / p.relative_to(old)).is_file() for p in lost)

    old = max(lost[0].parents, key=found_under)
    if not found_under(old):
        raise LexiViewError(f"{folder}: {lost[0].name} is not in this folder or below it.")

    def moved(stored: str | bytes) -> Path:
        path = dataset.file.located(stored)
        if path.drive != old.drive:  # Windows has no relative path to another drive
            return path
        candidate = Path(os.path.normpath(folder / os.path.relpath(path, old)))
        return candidate if not path.exists() and candidate.exists() else path

    respell(dataset.file, moved)

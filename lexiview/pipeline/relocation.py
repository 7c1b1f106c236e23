"""Copying a project elsewhere, and finding its photos again."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from lexiview.errors import LexiViewError
from lexiview.pipeline.project import Project
from lexiview.store.database import claim, connect, read_meta, write_meta
from lexiview.store.images import located, relative_to

_PROBES = 20


def save_as(source: Path, destination: Path) -> None:
    """Copy a project, with its paths respelt so that they still lead to the same photos."""
    source, destination = source.resolve(), destination.resolve()
    if source == destination:
        return
    lock = claim(destination)
    working = destination.with_name(f".{destination.name}.{os.getpid()}.saving")
    try:
        with connect(source) as original, closing(sqlite3.connect(working)) as copy:
            original.backup(copy)
        _respell(working, lambda stored: located(source.parent, stored))
        working.replace(destination)
    except (OSError, LexiViewError) as error:
        cause = error.__cause__ or error
        raise LexiViewError(f"{destination}: the copy could not be written ({cause}).") from error
    finally:
        lock.release()
        if working.exists():
            working.unlink()


def missing_photos(project: Project) -> list[int]:
    """Those of a few images, spread through the source, whose photos are not where they were."""
    count = int((~project.listing.added).sum())
    probes = range(0, count, max(1, count // _PROBES))
    return [row for row in probes if (path := project.photo_path(row)) and not path.exists()]


def find_photos(project: Project, folder: Path) -> None:
    """Point the project at `folder`: the photos' new folder, or any above it that moved too."""
    lost = [path for row in missing_photos(project) if (path := project.photo_path(row))]
    if not lost:
        return

    def found_under(old: Path) -> int:
        return sum(p.is_relative_to(old) and (folder / p.relative_to(old)).is_file() for p in lost)

    old = max(lost[0].parents, key=found_under)
    if not found_under(old):
        raise LexiViewError(f"{folder}: {lost[0].name} is not in this folder or below it.")

    def moved(stored: str) -> Path:
        path = located(project.path.parent, stored)
        candidate = located(folder, os.path.relpath(path, old))
        return candidate if not path.exists() and candidate.exists() else path

    _respell(project.path, moved)


def _respell(path: Path, locate: Callable[[str], Path]) -> None:
    relative = relative_to(path.parent)
    with connect(path) as database:
        database.create_function("respelt", 1, lambda stored: stored and relative(locate(stored)))
        database.execute("UPDATE images SET photo = respelt(photo), mask = respelt(mask)")
        sources = read_meta(database)["sources"]
        write_meta(database, sources=[relative(locate(source)) for source in sources])

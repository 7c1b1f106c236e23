"""One editor at a time. The system frees a lock when its process ends, however that happens."""

import hashlib
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from lexiview.errors import LexiViewError
from lexiview.files import reported
from lexiview.locations import data_folder
from lexiview.store.database import READ_ONLY, is_writable


def claim(project: Path) -> BaseFileLock:
    """The lock lies beside the project, so that every user and machine that can edit it sees it."""
    if project.exists() and not is_writable(project):
        raise LexiViewError(f"{project}: {READ_ONLY}.")
    return _acquired(project.with_name(f".{project.name}.lock"), project)


def claim_folder(folder: Path) -> BaseFileLock:
    """For an export, which is to leave nothing beside its folder."""
    return _acquired(data_folder() / "locks" / f"{path_key(folder)}.lock", folder)


def path_key(path: Path) -> str:
    """A short name that is the same for every spelling of a path."""
    return hashlib.sha256(bytes(path.resolve())).hexdigest()[:12]


def _acquired(file: Path, subject: Path) -> BaseFileLock:
    lock = FileLock(file, mode=0o666, thread_local=False)
    with reported(subject):
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise LexiViewError(
                f"{subject}: another LexiView window or build is using it."
            ) from None
    return lock

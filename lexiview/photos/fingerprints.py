"""Telling whether a file still holds the photo that was analysed, as cheaply as possible."""

import hashlib
from pathlib import Path

from lexiview.photos.loader import Photo
from lexiview.photos.suffixes import is_video


def stamp_of(path: Path) -> str:
    """Changes whenever the file does, and costs no read. Empty for a missing file."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}"


def file_digest(path: Path) -> str:
    """Survives copying, and a new decoder. Of a video, whose every frame asks, only the start."""
    with path.open("rb") as file:
        if is_video(path):
            return hashlib.sha256(b"%d" % path.stat().st_size + file.read(2**20)).hexdigest()[:32]
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def pixel_digest(photo: Photo) -> str:
    """Survives an edit of the photo's embedded keywords."""
    return hashlib.sha256(repr(photo.size).encode() + photo.pixels.tobytes()).hexdigest()[:32]

"""Telling which photo a file holds, as cheaply as possible: by a stamp, its bytes or its pixels."""

import hashlib
import zlib
from pathlib import Path
from typing import NamedTuple

from lexiview.errors import LexiViewError
from lexiview.photos.loader import Photo
from lexiview.photos.suffixes import is_video


class Fingerprint(NamedTuple):
    digest: str
    stamp: str
    content: str
    """The digest of the pixels, which is what identifies a photo."""
    width: int
    height: int


def stamp_of(path: Path, time: float | None) -> str:
    """Changes whenever the file does, even if its date is put back. Empty for a missing file."""
    try:
        status = path.stat()
    except OSError:
        return ""
    dates = f"{status.st_mtime_ns:x}:{status.st_ctime_ns:x}"
    return f"{zlib.crc32(bytes(path)):x}:{status.st_size:x}:{dates}{frame_mark(time)}"


def file_digest(path: Path, time: float | None) -> str:
    """Survives copying, and a new decoder. Of a video, whose every frame asks, only the start."""
    try:
        with path.open("rb") as file:
            if is_video(path):
                digest = hashlib.sha256(b"%d" % path.stat().st_size + file.read(2**20))
            else:
                digest = hashlib.file_digest(file, "sha256")
    except OSError as error:
        raise LexiViewError(f"{path}: {error.strerror}.") from error
    return digest.hexdigest()[:32] + frame_mark(time)


def frame_mark(time: float | None) -> str:
    return "" if time is None else f"@{time:.3f}"


def pixel_digest(photo: Photo) -> str:
    """Survives an edit of the photo's embedded keywords."""
    return hashlib.sha256(repr(photo.size).encode() + photo.pixels.tobytes()).hexdigest()[:32]


def blob_digest(blobs: tuple[int, ...]) -> str:
    """The content of an image in a corpus of blobs."""
    return hashlib.sha256(repr(blobs).encode()).hexdigest()[:32]

"""The file name endings of photos and videos, in lower case."""

from pathlib import Path

PHOTO_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".tif", ".tiff", ".webp", ".bmp", ".gif"}
    | {".heic", ".heif", ".hif", ".avif", ".ppm", ".pgm"}
)
VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".mts", ".wmv", ".ogv"}
)
MEDIA_SUFFIXES = PHOTO_SUFFIXES | VIDEO_SUFFIXES
RAW_SUFFIXES = frozenset(
    {".dng", ".nef", ".nrw", ".cr2", ".cr3", ".crw", ".arw", ".sr2", ".srf", ".raf", ".orf"}
    | {".rw2", ".rwl", ".pef", ".srw", ".x3f", ".3fr", ".iiq", ".mrw", ".kdc", ".erf", ".raw"}
)
UNREAD_SUFFIXES = frozenset(
    {".jxl", ".jp2", ".j2k", ".jxr", ".psd", ".xcf", ".exr", ".hdr", ".tga", ".pcx", ".dcm"}
    | {".pbm", ".pnm", ".dib", ".qoi", ".svg", ".3gp", ".flv", ".m2ts", ".vob"}
)
"""Pictures and videos in other formats, which are listed as skipped."""


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES

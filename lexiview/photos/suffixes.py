"""The file name endings of photos and videos, in lower case."""

HEIF_SUFFIXES = frozenset({".heic", ".heif"})
PHOTO_SUFFIXES = HEIF_SUFFIXES | {
    ".jpg",
    ".jpeg",
    ".jfif",
    ".png",
    ".tif",
    ".tiff",
    ".webp",
    ".bmp",
}
VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".mts", ".wmv", ".ogv"}
)
MEDIA_SUFFIXES = PHOTO_SUFFIXES | VIDEO_SUFFIXES

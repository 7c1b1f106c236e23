"""The one image loader: every pixel that LexiView analyses, shows or exports comes from here."""

import io
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image

from lexiview.arrays import Pixels
from lexiview.photos.colour import flatten, srgb_transform, to_srgb
from lexiview.photos.jpeg import bare_jpeg, strip_metadata
from lexiview.photos.opening import open_image
from lexiview.photos.suffixes import is_video
from lexiview.photos.video import load_frame

_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_JPEG_FORMATS = ("JPEG", "MPO")
_HEADROOM = 2
"""Coarse reductions stop at this multiple of the wanted size, and a proper filter does the rest."""


@dataclass(frozen=True)
class Photo:
    pixels: Pixels
    """(height, width, 3) upright sRGB, perhaps reduced."""
    size: tuple[int, int]
    """(width, height) of the upright original."""


def load_photo(path: Path, long_side: int | None = None, time: float | None = None) -> Photo:
    """Decode a photo, or a video's frame at `time` seconds, reduced to at most `long_side`."""
    image, size = _load(path, long_side, time)
    return Photo(np.asarray(image), size)


def clean_copy(path: Path, time: float | None = None, as_jpeg: bool = False) -> tuple[str, bytes]:
    """The suffix and the bytes of a file that has what `load_photo` gives, and no metadata.

    It is a JPEG if that is asked for, or for a JPEG, HEIC, AVIF or video. Else it is a PNG.
    """
    if copy := bare_jpeg(path):
        return ".jpg", copy
    if is_video(path):
        as_jpeg = True
    else:
        with open_image(path) as stored:
            as_jpeg |= stored.format in (*_JPEG_FORMATS, "HEIF", "AVIF")
            if _is_plain_jpeg(stored) and (copy := strip_metadata(path.read_bytes())):
                return ".jpg", copy
    # A copy, because a WebP decoder fails when it finds its `info` emptied.
    image, file = _load(path, None, time)[0].copy(), io.BytesIO()
    image.info = {}
    if as_jpeg:
        image.save(file, "JPEG", quality=95, subsampling=0)
    else:
        image.save(file, "PNG", compress_level=1)
    return ".jpg" if as_jpeg else ".png", file.getvalue()


def _is_plain_jpeg(image: Image.Image) -> bool:
    """Whether any decoder gives this image upright and in sRGB without its metadata."""
    return (
        image.format in _JPEG_FORMATS
        and image.mode == "RGB"
        and _orientation(image) not in _UPRIGHT
        and not srgb_transform(image.info.get("icc_profile"), "RGB")
    )


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except (SyntaxError, TypeError, ValueError, struct.error):  # damaged EXIF spoils no pixel
        return 1


def _load(
    path: Path, long_side: int | None, time: float | None
) -> tuple[Image.Image, tuple[int, int]]:
    if is_video(path):
        return _decode(load_frame(path, time or 0), long_side)
    with open_image(path) as stored:
        return _decode(stored, long_side)


def _decode(stored: Image.Image, long_side: int | None) -> tuple[Image.Image, tuple[int, int]]:
    """The upright sRGB image, and its size before reduction."""
    width, height = stored.size
    scale = min(1, (long_side or max(width, height)) / max(width, height))
    wanted = (max(1, round(width * scale)), max(1, round(height * scale)))
    # A JPEG decodes at a half, a quarter or an eighth of its size, with a good filter of its own.
    draft = stored.draft(None, wanted) if stored.format in _JPEG_FORMATS else None
    right, bottom = draft[1][2:] if draft else (width, height)
    stored.load()
    factor = max(1, int(max(right, bottom) / max(wanted) / _HEADROOM))
    image = flatten(stored, factor)
    if scale < 1:
        box = (0, 0, right / factor, bottom / factor)
        image = image.resize(wanted, Image.Resampling.BICUBIC, box)
    image = to_srgb(image, stored.info.get("icc_profile"))
    # Asked after loading, by which time the TIFF and HEIF decoders have turned their own.
    orientation = _orientation(stored)
    if orientation in _UPRIGHT:
        image = image.transpose(_UPRIGHT[orientation])
    return image, (height, width) if orientation in (5, 6, 7, 8) else (width, height)

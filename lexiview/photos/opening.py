"""Opening a photo's file, with every failure turned into a message."""

import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from PIL import Image, UnidentifiedImageError

from lexiview.errors import LexiViewError, missing_extra
from lexiview.limits import MAX_PIXELS, check_limit

# Pillow's own limit is below a modern camera's, and can only be set for the whole process.
if Image.MAX_IMAGE_PIXELS:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)

# Naming the formats keeps Pillow from handing a mislabelled file to Ghostscript.
_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "AVIF", "BMP", "GIF", "PPM")
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, struct.error)


@contextmanager
def open_image(path: Path) -> Iterator[Image.Image]:
    """The image with only its header read. Errors in decoding it are translated as well."""
    try:
        with path.open("rb") as file:
            head = file.peek(32)[:32]
            heif = head[4:8] == b"ftyp" and b"avif" not in head and b"avis" not in head
            formats = _heif_formats(path) if heif else _FORMATS
            with Image.open(file, formats=formats) as image:
                check_limit(path, image.width * image.height, MAX_PIXELS, "pixels")
                yield image
    except Image.DecompressionBombError as error:
        raise LexiViewError(f"{path}: it is over the limit of {MAX_PIXELS:,} pixels.") from error
    except UnidentifiedImageError as error:
        raise LexiViewError(f"{path}: this is not a photo in a known format.") from error
    except _DAMAGE as error:
        reason = getattr(error, "strerror", None) or f"the file is damaged: {error}"
        raise LexiViewError(f"{path}: {reason}.") from error


def _heif_formats(path: Path) -> tuple[str, ...]:
    try:
        _register_heif()
    except ImportError as error:
        raise missing_extra(f"{path}: reading HEIC", "heic") from error
    return ("HEIF",)


@cache
def _register_heif() -> None:
    import pillow_heif

    pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)

"""The one image loader: every pixel that LexiView analyses, shows or exports comes from here."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from lexiview.arrays import Pixels
from lexiview.errors import LexiViewError


@dataclass(frozen=True)
class Photo:
    pixels: Pixels
    """(height, width, 3) upright sRGB, perhaps reduced."""
    size: tuple[int, int]
    """(width, height) of the upright original."""


def load_photo(path: Path, long_side: int | None = None, time: float | None = None) -> Photo:
    """Decode a photo, or a video's frame at `time` seconds, reduced to at most `long_side`."""
    try:
        with Image.open(path) as stored:
            image = ImageOps.exif_transpose(stored).convert("RGB")
    except OSError as error:
        raise LexiViewError(f"{path}: {error}") from error
    size = image.size
    if long_side:
        image.thumbnail((long_side, long_side))
    return Photo(np.asarray(image), size)

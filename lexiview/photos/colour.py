"""From any colour mode, depth and profile to 8-bit sRGB."""

import io
import math
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms

_STRIP_PIXELS = 1 << 21
_GREY_MODES = ("1", "L", "LA", "La", "I", "F")


def flatten(image: Image.Image, factor: int) -> Image.Image:
    """An opaque 8-bit L, RGB or CMYK image that is `factor` times smaller each way.

    Going strip by strip keeps a large photo from being held more than once.
    """
    if image.mode in ("L", "RGB", "CMYK") and not image.has_transparency_data:
        return image.reduce(factor) if factor > 1 else image
    grey = image.mode.partition(";")[0] in _GREY_MODES
    size = (math.ceil(image.width / factor), math.ceil(image.height / factor))
    flat = Image.new("L" if grey else "RGB", size)
    levels = _levels(image)
    rows = factor * max(1, _STRIP_PIXELS // (image.width * factor))
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        strip = _scaled(strip, *levels) if levels else _on_white(strip, flat.mode)
        flat.paste(strip.reduce(factor), (0, top // factor))
    return flat


def to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """The RGB version of a flattened image whose ICC profile is `profile`."""
    if transform := srgb_transform(profile, image.mode):
        return transform.apply(image)
    return image if image.mode == "RGB" else image.convert("RGB")


@lru_cache(maxsize=16)
def srgb_transform(profile: bytes | None, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None if the profile is absent, sRGB already, or unusable, which viewers ignore too."""
    if not profile:
        return None
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        name = (source.profile.profile_description or "").lower()
        if name.startswith("srgb") and not any(linear in name for linear in ("linear", "g10")):
            return None
        # Without its one-pixel cache, a transform can be shared between threads.
        return ImageCms.buildTransform(
            source, ImageCms.createProfile("sRGB"), mode, "RGB", flags=ImageCms.Flags.NOCACHE
        )
    except (OSError, ImageCms.PyCMSError):
        return None


def _levels(image: Image.Image) -> tuple[float, float] | None:
    """The values of black and white in an image of more than 8 bits."""
    if image.mode.startswith("I;16"):
        return 0, 65535
    if image.mode not in ("I", "F"):
        return None
    # 32-bit files do not state a range: take the usual one that fits, or else their own.
    values = np.asarray(image)
    finite = np.isfinite(values)
    low, high = (
        float(values.min(where=finite, initial=0)),
        float(values.max(where=finite, initial=0)),
    )
    for white in (1, 255, 65535):
        if low >= -0.1 * white and high <= 1.1 * white:
            return 0, white
    return low, high


def _scaled(strip: Image.Image, black: float, white: float) -> Image.Image:
    values = (np.asarray(strip).astype(np.float32) - black) * (255 / (white - black))
    return Image.fromarray(np.nan_to_num(values).clip(0, 255).round().astype(np.uint8))


def _on_white(strip: Image.Image, mode: str) -> Image.Image:
    if not strip.has_transparency_data:
        return strip.convert(mode)
    white = Image.new("RGBA", strip.size, "white")
    return Image.alpha_composite(white, strip.convert("RGBA")).convert(mode)

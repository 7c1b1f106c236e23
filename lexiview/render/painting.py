"""A photo with its overlay and labels. Pillow sets the text, being quick and safe on threads."""

import threading
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from lexiview.arrays import Ints, Pixels
from lexiview.palette import hex_colour
from lexiview.render.colours import INK, PLATE
from lexiview.render.fonts import font_of
from lexiview.render.overlay import Box, Stencil, Tints, anchors, composite, place_labels

FILL = 0.4
"""The opacity of the tints, where the caller has no choice of its own."""
_LINE, _MARGIN = 1.25, 0.45
"""In type sizes."""
_FREETYPE = threading.Lock()


@dataclass(frozen=True)
class PlacedLabel:
    text: str
    colour: str
    box: Box


def tinted(pixels: Pixels, regions: Ints, tints: Tints, fill: float) -> Pixels:
    border = max(1, round(max(regions.shape) / 600))
    return composite(pixels, Stencil.of(regions, border).paint(tints, fill))


def type_size(regions: Ints) -> int:
    """In pixels."""
    return max(14, round(max(regions.shape) / 44))


def placed_labels(regions: Ints, tints: Tints) -> list[PlacedLabel]:
    found = [anchor for anchor in anchors(regions, tints) if tints.texts[anchor.region]]
    sizes = [_lettering(tints.texts[anchor.region], type_size(regions)).size for anchor in found]
    whole = 0, 0, regions.shape[1], regions.shape[0]
    return [
        PlacedLabel(tints.texts[anchor.region], hex_colour(tints.colours[anchor.region]), box)
        for anchor, box in place_labels(found, sizes, whole, whole)
    ]


def labelled(pixels: Pixels, regions: Ints, tints: Tints, fill: float) -> Pixels:
    """(height, width, 3), from a photo and a region map of the same size."""
    picture, size = Image.fromarray(tinted(pixels, regions, tints, fill)), type_size(regions)
    draw = ImageDraw.Draw(picture)
    for label in placed_labels(regions, tints):
        left, top, width, height = map(round, label.box)
        corners = left, top, left + width - 1, top + height - 1
        draw.rounded_rectangle(corners, size // 4, PLATE, label.colour, max(1, round(size / 10)))
        draw.bitmap((left, top), _lettering(label.text, size), INK)
    return np.asarray(picture)


@lru_cache(maxsize=1024)
def _lettering(text: str, size: int) -> Image.Image:
    """A label's centred lines and its margin, as a mask. Each character has a font that has it."""
    with _FREETYPE:
        lines = [
            [("".join(run), _font(font.fname, size)) for font, run in groupby(line, font_of)]
            for line in text.split("\n")
        ]
        widths = [sum(font.getlength(run) for run, font in line) for line in lines]
        width, height = max(widths) + 2 * _MARGIN * size, (len(lines) * _LINE + _MARGIN) * size
        mask = Image.new("L", (round(width), round(height)))
        for place, line in enumerate(lines):
            x, y = (width - widths[place]) / 2, (_MARGIN / 2 + place * _LINE + 0.95) * size
            for run, font in line:
                ImageDraw.Draw(mask).text((x, y), run, 255, font, "ls")
                x += font.getlength(run)
        return mask


@lru_cache(maxsize=32)
def _font(path: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)

"""True masks: which class and which object each pixel has."""

from pathlib import Path

import numpy as np
from PIL import Image

from lexiview.arrays import Array, Ints
from lexiview.document.masks import Size
from lexiview.errors import LexiViewError
from lexiview.limits import MAX_MASK_PIXELS, check_limit
from lexiview.photos.opening import open_image
from lexiview.photos.text import to_utf8
from lexiview.sources.classes import ClassList, nearest_list, read_class_list
from lexiview.sources.files import read_bytes
from lexiview.sources.layout import objects_of
from lexiview.sources.shapes import NOT_SCORED, check_size, draw_shapes, draw_yolo

Colours = tuple[tuple[int, int], ...]


def load_mask(mask: Path | str, size: Size) -> Ints:
    """(height, width) int16 numbers into `Corpus.classes`, and -1 where a pixel is unlabelled.

    `mask` is an `Entry.mask`, and `size` is the upright photo's (width, height).
    """
    if isinstance(mask, Path) and mask.suffix.lower() != ".txt":
        return read_mask_picture(mask, size)
    return load_labels(mask, size)[0]


def load_labels(mask: Path | str, size: Size) -> tuple[Ints, Ints]:
    """The classes of `load_mask`, and (height, width) int32 objects from 1, with 0 for none."""
    check_limit("The mask", size[0] * size[1], MAX_MASK_PIXELS, "pixels")
    if isinstance(mask, str):
        return draw_shapes(mask, size)
    if mask.suffix.lower() == ".txt":
        return draw_yolo(mask, size)
    classes = read_mask_picture(mask, size)
    if not (twin := objects_of(mask)):
        return classes, np.zeros(classes.shape, np.int32)
    values, _ = _pixels(twin, size)
    if values.ndim == 3:  # a colour for each object, on black
        packed = _packed(values)
        values = np.searchsorted(np.union1d(packed, [0]), packed)
    else:
        values = _numbers(values)
    return classes, np.where((classes >= 0) & (values > 0), values, 0).astype(np.int32)


def read_mask_picture(path: Path, size: Size | None, listed: ClassList | None = None) -> Ints:
    """(height, width) int16 classes of a picture of numbers, or of the colours in a class list.

    Without `listed`, the nearest list above the picture is used.
    """
    values, palette = _pixels(path, size)
    if values.ndim == 2 and not palette:
        return _numbers(values)
    listed = listed or _list_above(path)
    colours = listed.colours if listed else ()
    if palette:
        return _palette_classes(palette, colours)[values]
    packed = _packed(values)
    present = np.unique(packed[:, 1:][packed[:, 1:] != packed[:, :-1]])
    present = np.union1d(present, packed[:, 0])
    number_of = dict(reversed(colours))
    is_grey = all(colour % 0x010101 == 0 for colour in present.tolist())
    if is_grey and not number_of.keys() >= set(present.tolist()):
        return _numbers(values[..., 0])
    numbers = np.array([number_of.get(c, NOT_SCORED) for c in present.tolist()], np.int16)
    classes: Ints = numbers[np.searchsorted(present, packed)]
    if 2 * np.count_nonzero(classes < 0) > classes.size:
        raise LexiViewError(f"{path}: this mask holds colours that no labelmap.txt names.")
    return classes


def _pixels(path: Path, size: Size | None) -> tuple[Array, list[int] | None]:
    """(height, width) or (height, width, 3) values, and the palette. The size is checked first."""

    def check(found: Size) -> None:
        check_size(path, found, size or found)
        check_limit(path, found[0] * found[1], MAX_MASK_PIXELS, "pixels in a mask")

    if path.suffix.lower() == ".npy":
        try:
            array = np.load(path, mmap_mode="r")
            height, width = array.shape
        except (OSError, ValueError, EOFError) as error:
            raise LexiViewError(f"{path}: this is not an array of classes ({error}).") from error
        check((width, height))
        return np.array(array, np.int32), None
    with open_image(path) as image:
        check(image.size)
        plain: Image.Image = image.getchannel(0) if image.mode == "LA" else image
        values = np.asarray(plain)
        palette = image.getpalette() if image.mode == "P" else None
        return values[..., :3] if values.ndim == 3 else values, palette


def _numbers(values: Array) -> Ints:
    # 255 is an ordinary class in a 16-bit mask, which is what a long list of classes needs.
    void = 255 if values.dtype.itemsize == 1 else 65535
    classes = values.astype(np.int16)
    classes[values == void] = NOT_SCORED
    return classes


def _palette_classes(palette: list[int], colours: Colours) -> Ints:
    """(256,) the class of each index: itself, unless a program has put the palette out of order."""
    classes = _numbers(np.arange(256, dtype=np.uint8))
    own, number_of = set(colours), dict(reversed(colours))
    shown = _packed(np.reshape(palette, (-1, 3)))[:255].tolist()
    for index, colour in enumerate(shown):
        # Palettes are padded with black, and a repeated colour says nothing.
        if colour in number_of and (colour, index) not in own and shown.index(colour) == index:
            classes[index] = number_of[colour]
    return classes


def _packed(rgb: Array) -> Ints:
    red, green, blue = (rgb[..., channel].astype(np.int32) for channel in range(3))
    return red << 16 | green << 8 | blue


def _list_above(mask: Path) -> ClassList | None:
    if not (folder := nearest_list(mask)):
        return None
    # Only the colours matter here, so any reading of the names will do.
    return read_class_list(folder, lambda f: to_utf8(read_bytes(f), f, "latin-1").decode())

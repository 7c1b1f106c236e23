"""Photos, thumbnails and crops, loaded in the background."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from lexiview.arrays import Pixels
from lexiview.document.masks import Mask
from lexiview.errors import LexiViewError
from lexiview.explorer.explorer import Explorer
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.labels import Labels
from lexiview.progress import Progress
from lexiview.render.overlay import Stencil
from lexiview.render.tints import Pieces, blank, crop, shown_pixels, shown_size
from lexiview.sources.masks import load_mask
from lexiview.vision.resize import resize_regions

_CROP_SOURCE = 256


@dataclass(frozen=True, eq=False)
class Picture:
    pieces: Pieces
    mask: Mask | None
    """The one that the pieces were cut along."""
    pixels: Pixels
    """(height, width, 4), opaque: the layout that is quickest to draw."""
    stencil: Stencil
    problem: str = ""
    """What is wrong with the photo, if anything."""

    @property
    def image(self) -> int:
        return self.pieces.image


def photo(
    explorer: Explorer, image: int, side: int, slot: str = "photo", labels: Labels | None = None
) -> Picture | None:
    mask, earlier = (
        (labels or explorer.shown.labels).mask(image),
        explorer.photos.peek((image, side)),
    )
    work = partial(_checked_picture, explorer.dataset, image, mask, side, earlier)
    picture = explorer.photos.get(slot, (image, side, mask), work, 10 * side**2)
    if picture:
        # An edit changes the pieces alone, so the next picture takes over this one's pixels.
        explorer.photos.put((image, side), picture, 4 * side**2)
    return picture


def photo_in(explorer: Explorer, dataset: Dataset, image: int, side: int) -> Picture | None:
    """With the regions of another analysis."""
    key = dataset.analysis.name, image, side, (mask := explorer.shown.labels.mask(image))
    work = partial(_picture, dataset, image, mask, side, None)
    return explorer.photos.get(("photo in", key[0]), key, work, 10 * side**2)


def true_mask(explorer: Explorer, image: int, side: int) -> Picture | None:
    """A picture whose pieces are the classes of the true mask."""
    work = partial(_true_mask, explorer.dataset, image, side)
    return explorer.photos.get("mask", ("mask", image, side), work, 6 * side**2)


def thumbnail(explorer: Explorer, image: int, side: int) -> Picture | None:
    mask = explorer.shown.labels.mask(image)
    work = partial(_picture, explorer.dataset, image, mask, side, None)
    key = image, side, mask
    return explorer.thumbnails.get((image, side), key, work, 8 * side**2, meanwhile=True)


def region_crop(explorer: Explorer, region: int) -> Pixels | None:
    work = partial(_crop, explorer.dataset, region)
    return explorer.thumbnails.get(("crop", region), ("crop", region), work, 2 * _CROP_SOURCE**2)


def _pixels(dataset: Dataset, image: int, size: tuple[int, int]) -> tuple[Pixels, str]:
    try:
        return shown_pixels(dataset, image, size), ""
    except LexiViewError as error:
        return blank(size), str(error)


def _opaque(pixels: Pixels) -> Pixels:
    return np.dstack([pixels, np.full(pixels.shape[:2], 255, np.uint8)])


def _border(side: int) -> int:
    return -(-side // 720)


def _picture(
    dataset: Dataset,
    image: int,
    mask: Mask | None,
    side: int,
    earlier: Picture | None,
    progress: Progress,
) -> Picture:
    size = shown_size(dataset, image, side)
    pieces = Pieces.of(dataset, image, mask, size)
    stencil = Stencil.of(pieces.map, _border(side))
    if earlier:
        return replace(earlier, pieces=pieces, mask=mask, stencil=stencil)
    pixels, problem = _pixels(dataset, image, size)
    return Picture(pieces, mask, _opaque(pixels), stencil, problem)


def _checked_picture(
    dataset: Dataset,
    image: int,
    mask: Mask | None,
    side: int,
    earlier: Picture | None,
    progress: Progress,
) -> Picture:
    picture = _picture(dataset, image, mask, side, earlier, progress)
    try:
        if not picture.problem:
            dataset.album.check(image)
    except LexiViewError as error:
        return replace(picture, problem=str(error))
    return picture


def _true_mask(dataset: Dataset, image: int, side: int, progress: Progress) -> Picture:
    size = shown_size(dataset, image, side)
    pixels, problem = _pixels(dataset, image, size)
    classes = np.full(size[::-1], -1, np.int16)
    try:
        source = dataset.album.entry(image).mask
        if source is None:
            raise LexiViewError("This image has no true mask.")
        classes[:] = resize_regions(load_mask(source, dataset.listing.size(image)), size)
        classes[classes >= len(dataset.classes)] = -1
    except LexiViewError as error:
        problem = str(error)
    pieces = Pieces(image, classes, np.arange(len(dataset.classes)), np.empty(0, int))
    return Picture(pieces, None, _opaque(pixels), Stencil.of(classes, _border(side)), problem)


def _crop(dataset: Dataset, region: int, progress: Progress) -> Pixels:
    image = int(dataset.images.owners[region])
    size = shown_size(dataset, image, _CROP_SOURCE)
    inside = Pieces.of(dataset, image, None, size).map == region - dataset.images.starts[image]
    return crop(_pixels(dataset, image, size)[0], inside)

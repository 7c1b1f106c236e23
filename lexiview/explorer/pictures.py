"""Photos, thumbnails and crops, loaded in the background."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from lexiview.arrays import Pixels
from lexiview.errors import LexiViewError
from lexiview.explorer.explorer import Explorer
from lexiview.pipeline.project import Project
from lexiview.progress import Progress
from lexiview.render.overlay import Stencil
from lexiview.render.tints import blank, crop, shown_pixels, shown_regions, shown_size
from lexiview.sources.masks import load_mask
from lexiview.vision.resize import resize_regions

_CROP_SOURCE = 256


@dataclass(frozen=True, eq=False)
class Picture:
    image: int
    pixels: Pixels
    """(height, width, 4), opaque: the layout that is quickest to draw."""
    stencil: Stencil
    problem: str = ""
    """What is wrong with the photo, if anything."""


def photo(explorer: Explorer, image: int, side: int, slot: str = "photo") -> Picture | None:
    work = partial(_checked_picture, explorer.project, image, side)
    return explorer.photos.get(slot, (image, side), work, 6 * side**2)


def true_mask(explorer: Explorer, image: int, side: int) -> Picture | None:
    """A picture whose regions are the classes of the true mask."""
    work = partial(_true_mask, explorer.project, image, side)
    return explorer.photos.get("mask", ("mask", image, side), work, 6 * side**2)


def thumbnail(explorer: Explorer, image: int, side: int) -> Picture | None:
    work = partial(_picture, explorer.project, image, side)
    return explorer.thumbnails.get((image, side), (image, side), work, 6 * side**2)


def region_crop(explorer: Explorer, region: int) -> Pixels | None:
    work = partial(_crop, explorer.project, region)
    return explorer.thumbnails.get(("crop", region), ("crop", region), work, 2 * _CROP_SOURCE**2)


def _pixels(project: Project, image: int, size: tuple[int, int]) -> tuple[Pixels, str]:
    try:
        return shown_pixels(project, image, size), ""
    except LexiViewError as error:
        return blank(size), str(error)


def _opaque(pixels: Pixels) -> Pixels:
    return np.dstack([pixels, np.full(pixels.shape[:2], 255, np.uint8)])


def _border(side: int) -> int:
    return -(-side // 720)


def _picture(project: Project, image: int, side: int, progress: Progress) -> Picture:
    size = shown_size(project, image, side)
    pixels, problem = _pixels(project, image, size)
    stencil = Stencil.of(shown_regions(project, image, size), _border(side))
    return Picture(image, _opaque(pixels), stencil, problem)


def _checked_picture(project: Project, image: int, side: int, progress: Progress) -> Picture:
    picture = _picture(project, image, side, progress)
    if picture.problem or not project.photo_changed(image):
        return picture
    problem = "This photo has changed since it was analysed. Choose File ▸ Update from the source."
    return replace(picture, problem=problem)


def _true_mask(project: Project, image: int, side: int, progress: Progress) -> Picture:
    size = shown_size(project, image, side)
    pixels, problem = _pixels(project, image, size)
    classes = np.full(size[::-1], -1, np.int16)
    try:
        source = project.entries(image)[0].mask
        if source is None:
            raise LexiViewError("This image has no true mask.")
        width, height = project.listing.sizes[image].tolist()
        classes[:] = resize_regions(load_mask(source, (width, height)), size)
        classes[classes >= len(project.classes)] = -1
    except LexiViewError as error:
        problem = str(error)
    return Picture(image, _opaque(pixels), Stencil.of(classes, _border(side)), problem)


def _crop(project: Project, region: int, progress: Progress) -> Pixels:
    image = int(project.images.owners[region])
    size = shown_size(project, image, _CROP_SOURCE)
    inside = shown_regions(project, image, size) == region - project.images.starts[image]
    return crop(_pixels(project, image, size)[0], inside)

"""One image of an export: its photo, its masks and its words."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from PIL import Image

from lexiview.arrays import Pixels
from lexiview.caching import cached_property
from lexiview.document.masks import Runs
from lexiview.export.destination import Draft
from lexiview.photos.jpeg import strip_metadata
from lexiview.photos.loader import load_photo, save_photo
from lexiview.pipeline.labels import Labels
from lexiview.pipeline.segmentation import IGNORE, Segment, Segmentation

_SMALL = 1024
"""Below this long side, parsing a photo's header takes longer than reading all of it."""
_COLOUR_JPEG = re.compile(rb"\xff\xd8.*?\xff[\xc0-\xc2]\x00\x11\x08", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Item:
    labels: Labels
    image: int
    stem: str
    """What the image's files are called. No other image of the project has it."""
    draft: Draft
    only: Collection[int] | None = None
    """The words to export, if not all."""
    pictures: list[str] = field(default_factory=list)
    """The files written so far that show the photo, and so need its credit."""

    @property
    def name(self) -> str:
        return self.labels.dataset.names[self.image]

    @property
    def is_test(self) -> bool:
        return bool(self.labels.dataset.is_test[self.image])

    @cached_property
    def size(self) -> tuple[int, int]:
        """(width, height) of the upright original."""
        return self.labels.dataset.listing.size(self.image)

    @property
    def reviewed(self) -> bool:
        return self.labels.document.of(self.image).reviewed

    @cached_property
    def segmentation(self) -> Segmentation:
        whole = self.labels.segmentation(self.image)
        return whole if self.only is None else whole.only(self.only)

    @property
    def segments(self) -> list[Segment]:
        return self.segmentation.segments

    @cached_property
    def doubtful(self) -> Segmentation | None:
        """The pixels to ignore, with an object for each word that the model had in mind."""
        labels, shown = self.labels, self.segmentation
        if not shown.has_doubt:
            return None
        guessed = replace(labels, options=replace(labels.options, threshold=0, refine=False))
        runs = shown.runs
        words = guessed.segmentation(self.image).runs.at(runs.ends - 1) >> 16
        # Where people said only that the pixels are doubtful, any class will do.
        classes = [number for number, name in enumerate(labels.class_names) if name]
        words = np.where(np.isin(words, classes), words, classes[0]) * (shown.words == IGNORE)
        objects = np.unique(np.append(words, 0), return_inverse=True)[1][:-1].astype(np.int32)
        return replace(shown, runs=Runs(runs.size, runs.ends, words << 16), objects=objects)

    def word(self, segment: Segment) -> str:
        return self.labels.vocabulary.names[segment.word]

    def pixels(self, size: tuple[int, int]) -> Pixels:
        """(height, width, 3): the photo at exactly this size."""
        photo = load_photo(self._photo, max(size), self._time)
        if photo.pixels.shape[1::-1] == size:
            return photo.pixels
        return np.asarray(Image.fromarray(photo.pixels).resize(size, Image.Resampling.BICUBIC))

    def copy_photo(self, folder: str) -> str:
        """Put the photo into a folder of the export, upright and without its metadata."""
        name = f"{self.stem}.jpg"
        if bare := bare_jpeg(self._photo, self.size):
            self.draft.write(f"{folder}/{name}", bare)
        else:
            stem = self.draft.path(f"{folder}/{name}").with_suffix("")
            name = save_photo(self._photo, self._time, stem).name
        self.pictures.append(f"{folder}/{name}")
        return name

    def save_picture(self, name: str, pixels: Pixels) -> None:
        """As JPEG."""
        Image.fromarray(pixels).save(self.draft.path(name), quality=92, subsampling=0)
        self.pictures.append(name)

    @property
    def _photo(self) -> Path:
        return self.labels.dataset.album.path(self.image)

    @property
    def _time(self) -> float | None:
        return self.labels.dataset.listing.times[self.image]


def bare_jpeg(path: Path, size: tuple[int, int]) -> bytes | None:
    """A small colour JPEG that has no metadata, and so is upright and in sRGB as it is."""
    if max(size) > _SMALL or path.suffix.lower() not in (".jpg", ".jpeg"):
        return None
    try:
        with path.open("rb", buffering=0) as file:
            data = file.read()
    except OSError:
        return None  # The loader says what is wrong.
    copy = strip_metadata(data) if _COLOUR_JPEG.match(data) else None
    return copy if copy and len(copy) == len(data) else None

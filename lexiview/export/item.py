"""One image of an export: its photo, its masks and its words."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

from lexiview.arrays import Pixels
from lexiview.caching import cached_property
from lexiview.export.destination import Draft
from lexiview.photos.loader import load_photo, save_photo
from lexiview.pipeline.labels import Labels
from lexiview.pipeline.segmentation import Segment, Segmentation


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

    @property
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

    def word(self, segment: Segment) -> str:
        return self.labels.vocabulary.names[segment.word]

    def pixels(self, size: tuple[int, int]) -> Pixels:
        """(height, width, 3): the photo at exactly this size."""
        photo = load_photo(self._photo, max(size), self._time)
        if photo.pixels.shape[1::-1] == size:
            return photo.pixels
        return np.asarray(Image.fromarray(photo.pixels).resize(size, Image.Resampling.BICUBIC))

    def copy_photo(self, folder: str) -> Path:
        """Put the photo into a folder of the export, upright and without its metadata."""
        stem = self.draft.path(f"{folder}/{self.stem}.jpg").with_suffix("")
        path = save_photo(self._photo, self._time, stem)
        self.pictures.append(f"{folder}/{path.name}")
        return path

    def save_picture(self, name: str, pixels: Pixels) -> None:
        """As JPEG or PNG, by the name's suffix."""
        options = {"quality": 92, "subsampling": 0, "compress_level": 1}
        Image.fromarray(pixels).save(self.draft.path(name), None, **options)
        self.pictures.append(name)

    @property
    def _photo(self) -> Path:
        return self.labels.dataset.album.path(self.image)

    @property
    def _time(self) -> float | None:
        return self.labels.dataset.listing.times[self.image]

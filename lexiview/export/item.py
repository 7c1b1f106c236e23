"""One image of an export: its photo, its masks and its words."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

from lexiview.arrays import Bools, Ints, Pixels
from lexiview.caching import cached_property
from lexiview.export.destination import Draft
from lexiview.models.interface import UNLABELLED
from lexiview.photos.loader import load_photo, save_photo
from lexiview.pipeline.labels import Labels
from lexiview.render.tints import shown_regions


@dataclass(frozen=True)
class Segment:
    """All the regions of an image that have one word."""

    word: int
    """A place in `Labels.words`."""
    name: str
    number: int
    """From 1, and the same in every subset of the project."""
    confidence: float
    corrected: bool


@dataclass(frozen=True, eq=False)
class Item:
    labels: Labels
    row: int
    stem: str
    """What the image's files are called. No other image of the project has it."""
    draft: Draft
    pictures: list[str] = field(default_factory=list)
    """The files written so far that show the photo, and so need its credit."""

    @property
    def name(self) -> str:
        return self.labels.project.names[self.row]

    @property
    def is_test(self) -> bool:
        return bool(self.labels.project.listing.is_test[self.row])

    @property
    def size(self) -> tuple[int, int]:
        """(width, height) of the upright original."""
        width, height = self.labels.project.listing.sizes[self.row].tolist()
        return width, height

    @cached_property
    def word_map(self) -> Ints:
        """(height, width) int16 at the original's size: each pixel's word, or UNLABELLED."""
        words = np.append(self.labels.region_words[self.labels.span(self.row)], UNLABELLED)
        return words.astype(np.int16)[shown_regions(self.labels.project, self.row, self.size)]

    @property
    def segments(self) -> list[Segment]:
        """In the order of their words."""
        labels, span = self.labels, self.labels.span(self.row)
        words, areas = labels.region_words[span], labels.project.images.areas[span] + 1e-12
        found = []
        for word in sorted(set(words.tolist()) - {UNLABELLED}):
            own = words == word
            confidence = round(
                float(labels.confidence[span][own] @ areas[own] / areas[own].sum()), 4
            )
            number = span.start + int(own.argmax()) + 1
            corrected = bool(labels.corrected[span][own].any())
            found.append(Segment(word, labels.words[word], number, confidence, corrected))
        return found

    def masks(self) -> Iterator[tuple[Segment, tuple[slice, slice], Bools]]:
        """Each segment that can be seen, the rows and columns of its box, and its mask in that."""
        for segment in self.segments:
            mask = self.word_map == segment.word
            rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
            if len(rows):
                box = np.s_[
                    int(rows[0]) : int(rows[-1]) + 1, int(columns[0]) : int(columns[-1]) + 1
                ]
                yield segment, box, mask[box]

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
        path = self.labels.project.photo_path(self.row)
        assert path is not None
        return path

    @property
    def _time(self) -> float | None:
        return self.labels.project.listing.times[self.row]

"""One image of an export: its photo, its masks and its words."""

import io
from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np
from PIL import Image

from lexiview.arrays import Pixels
from lexiview.caching import cached_property
from lexiview.document.masks import Runs
from lexiview.export.destination import Draft
from lexiview.photos.loader import clean_copy
from lexiview.pipeline.labels import Labels
from lexiview.pipeline.segmentation import IGNORE, Segment, Segmentation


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

    def copy_photo(self, folder: str, as_jpeg: bool = False) -> str:
        """Put the photo into a folder of the export, upright and without its metadata."""
        dataset = self.labels.dataset
        path, time = dataset.album.path(self.image), dataset.listing.times[self.image]
        suffix, data = clean_copy(path, time, as_jpeg)
        self.write_picture(f"{folder}/{self.stem}{suffix}", data)
        return self.stem + suffix

    def save_jpeg(self, name: str, pixels: Pixels) -> None:
        Image.fromarray(pixels).save(file := io.BytesIO(), "JPEG", quality=92, subsampling=0)
        self.write_picture(name, file.getvalue())

    def write_picture(self, name: str, data: bytes) -> None:
        self.draft.write(name, data)
        self.pictures.append(name)

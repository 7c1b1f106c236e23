"""What the user has chosen, and what the window shows for it."""

from dataclasses import dataclass, replace

import numpy as np

from lexiview.arrays import Ints
from lexiview.document.document import Document
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.filters import Filter
from lexiview.pipeline.labels import Labels
from lexiview.pipeline.prediction import Prediction

TRUE_MASK = "true mask"
"""Stands among the names of models in `Display.beside`."""


@dataclass(frozen=True)
class Selection:
    image: int = 0
    region: int | None = None
    """Numbered through the whole project. Always one of the image's."""
    word: str | None = None
    """A word chosen for itself. While there is none, the region's label is the selected word."""
    blob: int | None = None
    """A blob chosen for itself, whose page then takes the photo's place."""

    def carried(self, earlier: Dataset, later: Dataset) -> "Selection":
        """The same photo and region in a later instalment, whose blobs are others."""
        for image in later.images_of(earlier, [self.image]):
            shift = later.span(image).start - earlier.span(self.image).start
            return Selection(image, None if self.region is None else self.region + shift, self.word)
        return Selection()


@dataclass(frozen=True)
class Display:
    style: str = "fill"
    """fill, outline or off."""
    opacity: float = 0.4
    colour_by: str = "word"
    """word, blob, confidence, error, or heat for the selected word's heat map."""
    beside: tuple[str, ...] = ()
    """Shown beside the model in force: up to three models, `Run.name`s, or TRUE_MASK."""
    differences: bool = True
    """Whether their regions are dimmed where they agree with it."""

    @property
    def fill(self) -> float:
        return self.opacity if self.style == "fill" else 0.0


@dataclass(frozen=True, eq=False)
class Frame:
    """One whole result. Every view draws from the same frame, so none shows parts of two."""

    labels: Labels
    filter: Filter
    images: Ints
    """The images that pass the filter, in its order."""
    relabelled: int | None = None
    """How many other images changed when the model last learnt from a person's labels."""
    before: "Frame | None" = None
    """The last whole frame, while this one has labelled only the photos in sight."""

    @property
    def prediction(self) -> Prediction:
        return self.labels.prediction

    @property
    def dataset(self) -> Dataset:
        return self.labels.dataset

    def place_of(self, image: int) -> int | None:
        """Among `images`, if it passes the filter."""
        places = np.flatnonzero(self.images == image)
        return int(places[0]) if len(places) else None

    def having(self, document: Document) -> "Frame":
        same = document is self.labels.document
        return self if same else replace(self, labels=replace(self.labels, document=document))

    def following(self, last: "Frame") -> "Frame":
        """After a mere edit the images keep their order, so that nobody loses their place."""
        ours, theirs = ((f.filter, f.prediction.settings, f.labels.options) for f in (self, last))
        if ours != theirs:
            return self
        rank = np.full(len(self.dataset), len(last.images))
        rank[last.images] = np.arange(len(last.images))
        images = self.images[np.argsort(rank[self.images], kind="stable")]
        return replace(self, images=images, relabelled=self._relabelled_since(last))

    def _relabelled_since(self, last: "Frame") -> int | None:
        if self.prediction is last.prediction:
            return last.relabelled
        if not self.prediction.kind.teachable:
            return None
        # Under one document, only what the two models say can differ.
        before = replace(last.labels, document=self.labels.document).regions.words
        images = np.unique(self.dataset.images.owners[before != self.labels.regions.words])
        was, now = last.dataset.labelled.masks, self.dataset.labelled.masks
        return sum(was.get(image) == now.get(image) for image in images.tolist())

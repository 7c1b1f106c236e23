"""The document: what the source says of each image, and what people changed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from lexiview.arrays import Bools, Ints
from lexiview.caching import cached_property
from lexiview.document.masks import Mask, Size, stacked
from lexiview.document.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Listing:
    """Columns, with an item for each image. Masks and credits stay on disk."""

    ids: Ints
    """Given once. An image keeps its id for as long as its content is the same."""
    names: tuple[str, ...]
    keywords: tuple[tuple[str, ...], ...]
    """As the source spells them."""
    is_test: Bools
    photos: tuple[bytes | None, ...]
    """Where each was last seen, relative to the project file's folder."""
    times: tuple[float | None, ...]
    sizes: Ints
    """(images, 2): width and height of the upright original. In a corpus of blobs, each region
    stands for a pixel of a single row."""
    added: Bools
    """Dropped on the window, and so not in the source."""

    def size(self, image: int) -> Size:
        width, height = self.sizes[image].tolist()
        return width, height


@dataclass(frozen=True)
class Rival:
    """Labels that disagree with an image's own, kept until a person chooses."""

    origin: str
    mask: Mask


@dataclass(frozen=True)
class Edits:
    """What people did to one image."""

    added: tuple[int, ...] = ()
    removed: tuple[int, ...] = ()
    """Keywords, by their numbers."""
    excluded: bool = False
    reviewed: bool = False
    corrections: Mask | None = None
    draft: Mask | None = None
    """The model's labels, as a review accepted them."""
    rivals: tuple[Rival, ...] = ()

    @cached_property
    def mask(self) -> Mask | None:
        """Every pixel that a person has decided."""
        return stacked(self.corrections, self.draft)

    @property
    def is_work(self) -> bool:
        """Whether there is more here than leaving the image out."""
        return replace(self, excluded=False) != UNEDITED


UNEDITED = Edits()


@dataclass(frozen=True)
class Tagging:
    """The part of people's work that decides the keywords, and so what the papers' models learn."""

    renames: Mapping[str, str] = field(default_factory=dict)
    numbers: Mapping[str, int] = field(default_factory=dict)
    """Both as in `Vocabulary`."""
    keywords: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    """Of the images whose keywords were edited."""
    excluded: frozenset[int] = frozenset()


@dataclass(frozen=True, eq=False)
class Document:
    """A value: each change returns a new one."""

    listing: Listing
    vocabulary: Vocabulary
    edits: Mapping[int, Edits]
    """By image."""

    def of(self, image: int) -> Edits:
        return self.edits.get(image, UNEDITED)

    def edited(self, image: int, **fields: Any) -> "Document":
        return self.having({image: replace(self.of(image), **fields)})

    def having(self, edits: Mapping[int, Edits]) -> "Document":
        return replace(self, edits={**self.edits, **edits})

    def keyword_numbers(self, image: int) -> list[int]:
        """The image's keywords as they were given, before merging and ignoring."""
        edits, spellings = self.of(image), self.vocabulary.spellings
        given = (spellings[text] for text in self.listing.keywords[image])
        return [*(number for number in given if number not in edits.removed), *edits.added]

    def keywords(self, image: int) -> tuple[str, ...]:
        names = self.vocabulary.names
        return tuple(filter(None, dict.fromkeys(names[n] for n in self.keyword_numbers(image))))

    @cached_property
    def tagging(self) -> Tagging:
        return Tagging(
            self.vocabulary.renames,
            self.vocabulary.numbers,
            {
                i: self.keywords(i)
                for i, edits in self.edits.items()
                if edits.added or edits.removed
            },
            frozenset(image for image, edits in self.edits.items() if edits.excluded),
        )

    @cached_property
    def masks(self) -> Mapping[int, Mask]:
        """In the order of their images."""
        return {image: mask for image in sorted(self.edits) if (mask := self.edits[image].mask)}

    def where(self, field: str) -> Bools:
        """(images,): those whose `Edits` have this field set."""
        found = np.zeros(len(self.listing.names), bool)
        found[[image for image, edits in self.edits.items() if getattr(edits, field)]] = True
        return found

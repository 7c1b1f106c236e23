"""Drafts as the outlining network redraws them. Each is stored, under the labels that it is of."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lexiview.arrays import Ints
from lexiview.document.masks import DRAFTED, NOTHING, VOID, Mask, Runs
from lexiview.pipeline import outlines
from lexiview.pipeline.album import Album
from lexiview.progress import Progress
from lexiview.store.refinements import read_refinement, write_refinement
from lexiview.vision.resize import resize_regions

if TYPE_CHECKING:
    from lexiview.vision.outlining import Embedding

VERSION = 1
"""Raise it whenever `vision.refining`, or its network, gives another result."""
SECONDS = 3
"""For a photo, on two recent cores."""
_SIDE = 640

Embed = Callable[[Album, int, Progress], "Embedding"]


@dataclass(frozen=True, eq=False)
class Draft:
    """A model's labels for one photo."""

    album: Album
    image: int
    words: Ints
    """(regions,): each one's word, by number."""
    stuff: Ints

    @property
    def is_empty(self) -> bool:
        return bool(np.isin(self.words, (NOTHING, VOID)).all())

    def refined(self) -> Mask | None:
        """If that has been done."""
        if (key := self._key) not in self.album.refined:
            with self.album.file.connect() as database:
                data = read_refinement(database, *key)
            self._keep((data and Mask(self.album.listing.size(self.image), data)) or None)
        mask: Mask | None = self.album.refined.get(key)
        return mask

    def refine(self, progress: Progress, embed: Embed = outlines.embed) -> None:
        from lexiview.vision.refining import refine

        size = self.album.listing.size(self.image)
        small = tuple(max(round(side * min(_SIDE / max(size), 1)), 1) for side in size)
        regions = resize_regions(self.album.regions(self.image), (small[0], small[1]))
        draft = np.append(self.words, NOTHING).astype(np.uint16)[regions]
        embedding = embed(self.album, self.image, progress)
        words, things = refine(embedding, draft * (draft != VOID), self.stuff.tolist())
        words[(draft == VOID) & (words == NOTHING)] = VOID
        labels, which = np.unique(
            words.astype(np.int64) << 16 | DRAFTED | things, return_inverse=True
        )
        runs = Runs.of(resize_regions(which.astype(np.int16), size))
        mask = Mask.of(runs.having(labels[runs.values]))
        assert mask is not None
        write_refinement(self.album.file, *self._key, mask.data)
        self._keep(mask)

    @property
    def _key(self) -> tuple[int, str]:
        given = np.concatenate([self.words, np.intersect1d(self.words, self.stuff)]).astype("<i4")
        description = int(self.album.analysis.descriptions[self.image])
        return description, f"{VERSION} {hashlib.sha256(given.tobytes()).hexdigest()[:24]}"

    def _keep(self, mask: Mask | None) -> None:
        self.album.refined.put(self._key, mask, len(mask.data) if mask else 200)

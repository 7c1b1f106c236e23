"""A project's photos and their regions, read when they are asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexiview.arrays import Floats, Ints, Pixels
from lexiview.caching import Cache
from lexiview.document.document import Listing
from lexiview.document.entries import Entry
from lexiview.document.masks import UNDECIDED, Mask, Runs
from lexiview.errors import LexiViewError
from lexiview.photos.fingerprints import Fingerprint, file_digest, pixel_digest, stamp_of
from lexiview.photos.loader import load_photo
from lexiview.store.analyses import Analysis
from lexiview.store.database import ProjectFile
from lexiview.store.descriptions import read_fingerprints, read_regions
from lexiview.store.images import read_records
from lexiview.vision.resize import resize_regions


class Coverage(NamedTuple):
    """How a mask falls on an image's regions. Each array has an item for each label in a region."""

    regions: Ints
    """Numbered through the whole project."""
    labels: Ints
    shares: Floats
    """Of the region."""


@dataclass(frozen=True, eq=False)
class Album:
    file: ProjectFile
    listing: Listing
    analysis: Analysis
    fingerprint_side: int | None
    fits: Cache = field(default_factory=lambda: Cache(0), init=False)
    refined: Cache = field(default_factory=lambda: Cache(512 * 2**20), init=False)
    """The last slow fits, and refined masks, as the file has them or would if it were writable."""
    _runs: Cache = field(default_factory=lambda: Cache(16 * 2**20), init=False)
    _coverage: Cache = field(default_factory=lambda: Cache(256 * 2**20), init=False)
    _paths: Cache = field(default_factory=lambda: Cache(1024), init=False)

    def path(self, image: int) -> Path:
        if (path := self._paths.get(image)) is None:
            if (stored := self.listing.photos[image]) is None:
                raise LexiViewError(f"{self.file.path}: this corpus has blobs, but no photos.")
            self._paths.put(image, path := self.file.located(stored), 1)
        assert isinstance(path, Path)
        return path

    def photo(self, image: int, long_side: int | None = None) -> Pixels:
        return load_photo(self.path(image), long_side, self.listing.times[image]).pixels

    def check(self, image: int) -> None:
        """Refuse a photo that is no longer the one that the project has the regions of."""
        self.prepare([image], with_runs=False)

    def prepare(self, images: Sequence[int], with_runs: bool) -> None:
        """`check` a few images, and perhaps have their `region_runs` ready, in one reading."""
        if self.analysis.recipe is None:
            return
        ids, descriptions = self.listing.ids, self.analysis.descriptions
        with self.file.connect() as database:
            seen = [read_fingerprints(database, int(ids[image])) for image in images]
            maps = {i: read_regions(database, int(descriptions[i])) for i in images if with_runs}
        for image, fingerprints in zip(images, seen, strict=True):
            self._check(image, fingerprints)
        for image, regions in maps.items():
            self._keep_runs(image, regions)

    def _check(self, image: int, seen: list[Fingerprint]) -> None:
        path, time = self.path(image), self.listing.times[image]
        if stamp_of(path, time) in {each.stamp for each in seen} - {""}:
            return
        if file_digest(path, time) in {each.digest for each in seen}:
            return
        content = pixel_digest(load_photo(path, self.fingerprint_side, time))
        if content not in {each.content for each in seen}:
            raise LexiViewError(
                f"{path}: this photo has changed since it was analysed. "
                "Put it back, or update the project from its source."
            )

    def entry(self, image: int) -> Entry:
        """As the source described it, with its true mask and credit."""
        with self.file.connect() as database:
            records = read_records(database, self.file, [self.listing.ids[image]])
        return records[0].entry if records else Entry(self.listing.names[image])

    def regions(self, image: int) -> Ints:
        """(height, width) at the analysed size: each pixel's region within the image, or -1."""
        if self.analysis.recipe is None:
            count = int(self.analysis.starts[image + 1] - self.analysis.starts[image])
            return (
                np.arange(count, dtype=np.int16)[None] if count else np.full((1, 1), -1, np.int16)
            )
        with self.file.connect() as database:
            return read_regions(database, int(self.analysis.descriptions[image]))

    def region_runs(self, image: int) -> Runs:
        """The same at the size of the original."""
        if (runs := self._runs.get(image)) is None:
            runs = self._keep_runs(image, self.regions(image))
        assert isinstance(runs, Runs)
        return runs

    def _keep_runs(self, image: int, regions: Ints) -> Runs:
        runs = Runs.of(resize_regions(regions, self.listing.size(image)))
        self._runs.put(image, runs, 2 * runs.ends.nbytes)
        return runs

    def coverages(self, masks: Mapping[int, Mask]) -> Coverage:
        """Of several images' masks, joined."""
        none = Coverage(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))
        parts = [self.coverage(image, mask) for image, mask in masks.items()]
        return Coverage(*map(np.concatenate, zip(none, *parts, strict=True)))

    def coverage(self, image: int, mask: Mask) -> Coverage:
        """Measured at the analysed size, so that it costs the same for any photo."""
        if (found := self._coverage.get((image, mask))) is None:
            regions, runs = self.regions(image), mask.runs
            labels, which = np.unique(runs.values, return_inverse=True)
            sampled = runs.having(which).array((regions.shape[1], regions.shape[0]))
            cells = (regions.astype(np.int32) + 1) * len(labels) + sampled
            counts = np.bincount(cells.ravel(), minlength=(regions.max() + 2) * len(labels))
            counts = counts.reshape(-1, len(labels))[1:]
            region, which = np.nonzero(counts * (labels != UNDECIDED))
            shares = counts[region, which] / counts.sum(axis=1)[region]
            found = Coverage(region + self.analysis.starts[image], labels[which], shares)
            self._coverage.put((image, mask), found, len(mask.data) + 2000)
        assert isinstance(found, Coverage)
        return found

"""An analysis from the user's own arrays: region maps, with features or blob numbers or both."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from lexiview.arrays import Floats, Ints
from lexiview.document.entries import Entry
from lexiview.errors import LexiViewError
from lexiview.limits import MAX_BLOBS, check_limit
from lexiview.pipeline import assembly
from lexiview.pipeline.staging import Stager
from lexiview.store.analyses import Analysis
from lexiview.store.descriptions import Packed, unused_version, write_description
from lexiview.vision.description import Description
from lexiview.vision.recipe import GIVEN_FEATURES, MAX_BLOCKS, NO_FEATURES, Recipe

_BATCH = 256
_LARGEST_FEATURE = float(np.finfo(np.float16).max)


@dataclass(frozen=True)
class Given:
    """For `Build.given`. Each mapping goes by the images' names, and is read once."""

    regions: Mapping[str, ArrayLike]
    """(height, width) whole numbers at any scale of the upright photo; negative for no region."""
    features: Mapping[str, ArrayLike] | None = None
    """(regions, d), in the order of the regions' numbers."""
    blobs: Mapping[str, ArrayLike] | int | None = None
    """(regions,) blob numbers from 0, or -1; or how many blobs to cluster the features into."""
    name: str = "given"
    seed: int = 0

    @property
    def recipe(self) -> Recipe:
        if self.features is None and not isinstance(self.blobs, Mapping):
            raise LexiViewError("Give the regions' features, or their blob numbers, or both.")
        count = None if isinstance(self.blobs, Mapping | None) else int(self.blobs)
        features = NO_FEATURES if self.features is None else GIVEN_FEATURES
        return Recipe(features, self.name, blobs=count, seed=self.seed).resolved()

    def stage(self, stager: Stager, entries: Sequence[Entry]) -> tuple[int, Analysis | None]:
        """Store the descriptions. Returns their version, and the blobs if those were given."""
        with stager.file.connect() as database:
            version = unused_version(database, self.name)
        described, numbers, blobs = self._described(stager, entries), [], []
        while batch := list(islice(described, _BATCH)):
            with stager.file.connect() as database:
                for content, packed, own in batch:
                    numbers.append(write_description(database, self.name, version, content, packed))
                    blobs += [] if own is None else [own]
        analysis = assembly.of_numbers(self.recipe, np.array(numbers), blobs) if blobs else None
        return version, analysis

    def _described(
        self, stager: Stager, entries: Sequence[Entry]
    ) -> Iterator[tuple[str, Packed, Ints | None]]:
        """Each distinct photo's content, description and blobs."""
        seen, width = set(), None
        for done, entry in enumerate(entries):
            stager.progress("Reading arrays", done, len(entries))
            if not (found := stager.look_at(entry)) or found.content in seen:
                continue
            seen.add(found.content)
            regions = self._regions(entry.name, found[3:])
            count = int(regions.max()) + 1
            features = self._features(entry.name, count, width)
            width, given = features.shape[1], self.blobs
            blobs = _blobs(given, entry.name, count) if isinstance(given, Mapping) else None
            yield found.content, Packed.of(Description(regions, features, np.empty(0))), blobs

    def _regions(self, name: str, size: tuple[int, int]) -> Ints:
        given = _array(self.regions, name, "region map")
        if given.ndim != 2 or given.dtype.kind not in "iub" or not given.size:
            raise LexiViewError(f"{name}: a region map is a 2-D array of whole numbers.")
        (rows, columns), (width, height) = given.shape, size
        # A row or a column more or less is what rounding a scaled size gives.
        if abs(rows * width - columns * height) > width + height:
            raise LexiViewError(
                f"{name}: a region map of shape {given.shape} is no scale of the upright photo, "
                f"whose shape is {(height, width)}."
            )
        numbers = np.unique(given[given >= 0])
        if not len(numbers):
            raise LexiViewError(f"{name}: its region map has no region.")
        check_limit(name, len(numbers), MAX_BLOCKS, "regions")
        return np.where(given >= 0, np.searchsorted(numbers, given), -1).astype(np.int16)

    def _features(self, name: str, count: int, width: int | None) -> Floats:
        if self.features is None:
            return np.empty((count, 0), np.float32)
        given = _array(self.features, name, "features")
        if given.ndim != 2 or given.shape != (count, width or given.shape[1] or 1):
            raise LexiViewError(
                f"{name}: its {count} regions need features of shape ({count}, {width or 'd'}), "
                f"not {given.shape}."
            )
        if given.dtype.kind not in "iubf" or not (np.abs(given) <= _LARGEST_FEATURE).all():
            raise LexiViewError(f"{name}: features are numbers within ±{_LARGEST_FEATURE:,.0f}.")
        return given.astype(np.float32)


def _blobs(blobs: Mapping[str, ArrayLike], name: str, count: int) -> Ints:
    given = _array(blobs, name, "blob numbers")
    if given.shape != (count,) or given.dtype.kind not in "iu" or given.min() < -1:
        raise LexiViewError(
            f"{name}: its {count} regions need {count} blob numbers, each from 0, or -1 for none."
        )
    check_limit(name, int(given.max()) + 1, MAX_BLOBS, "blobs")
    return given.astype(np.int32)


def _array(arrays: Mapping[str, ArrayLike], name: str, what: str) -> np.ndarray:
    try:
        return np.asarray(arrays[name])
    except KeyError:
        raise LexiViewError(f"{name}: no {what} came under this name.") from None
    except ValueError as error:
        raise LexiViewError(f"{name}: its {what} cannot be read as an array.") from error

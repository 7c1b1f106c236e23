"""The final labels: a model's, less the doubtful, with people's decisions on top.

`Labels.decide` is the one place where that is settled. The window draws its result, and Python and
every export are given it by `Labels.segmentation`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lexiview.arguments import check_fields
from lexiview.arrays import Bools, Floats, Ints
from lexiview.caching import cached_property
from lexiview.document.document import Document
from lexiview.document.masks import (
    DRAFTED,
    NOTHING,
    UNDECIDED,
    VOID,
    Mask,
    Runs,
    joined,
    objects_of,
    stacked,
    words_of,
)
from lexiview.document.objects import number_objects, row_ends
from lexiview.document.vocabulary import Vocabulary
from lexiview.errors import LexiViewError
from lexiview.pipeline import refinement
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.prediction import Prediction
from lexiview.pipeline.segmentation import Segmentation
from lexiview.progress import Costly, Progress, duration, silent

ALIGNED = ("train", "all", "none")


@dataclass(frozen=True)
class LabelOptions:
    aligned: str = "train"
    """Which images' regions are held to their own keywords: train, all or none."""
    threshold: float = 0.0
    """Regions with less confidence than this stay unlabelled."""
    refine: bool = False
    """Whether the outlining network redraws the model's masks."""

    def __post_init__(self) -> None:
        check_fields(self)
        if self.aligned not in ALIGNED:
            raise LexiViewError(f"'aligned' must be train, all or none, not '{self.aligned}'.")
        if not 0 <= self.threshold <= 1:
            raise LexiViewError(f"The threshold must be between 0 and 1, not {self.threshold}.")


class Decided(NamedTuple):
    """For each of some pieces of an image."""

    labels: Ints
    confidence: Floats
    corrected: Bools


class RegionSummary(NamedTuple):
    """For each region of the project, what most of its pixels have."""

    words: Ints
    """A word's number, or NOTHING."""
    confidence: Floats
    corrected: Bools
    """Whether a correction touches it at all."""
    undecided: Floats
    """The share of it that is left to the model."""


@dataclass(frozen=True, eq=False)
class Labels:
    """The document may be newer than the prediction, so that an edit shows before it is learnt."""

    prediction: Prediction
    document: Document
    options: LabelOptions

    @property
    def dataset(self) -> Dataset:
        return self.prediction.dataset

    @property
    def vocabulary(self) -> Vocabulary:
        return self.document.vocabulary

    def is_aligned(self, image: int) -> bool:
        wanted = self.dataset.aligned(self.options.aligned)[image]
        return bool(wanted and self.dataset.keywords[image])

    def prepare(self, images: Ints | None = None, progress: Progress = silent) -> "Labels":
        """Do the model's slow work for these images, or for all."""
        self.prediction.label(self.options.aligned, images, progress)
        return self

    def finish(self, images: Ints, progress: Progress = silent) -> "Labels":
        """The same, and refine those that are not yet, so that their labels are final."""
        due = self.prepare(images, progress).unrefined(images).tolist()
        stage = Costly(f"Refining, which takes about {duration(len(due) * refinement.SECONDS)}")
        for done, image in enumerate(due):
            progress(stage, done, len(due))
            self.draft(image).refine(progress)
        return self

    def unrefined(self, images: Ints) -> Ints:
        due = (i for i in images.tolist() if self._refines(i) and not self.draft(i).refined())
        return np.fromiter(due if self.options.refine else (), int)

    def drafted(self, image: int) -> tuple[Ints, Floats]:
        """The word and the confidence that the model gives each of the image's regions."""
        return self._of_model(*self.prediction.of_image(image, self.options.aligned))

    def draft(self, image: int) -> refinement.Draft:
        words = self.drafted(image)[0]
        return refinement.Draft(self.dataset.album, image, words, self.vocabulary.stuff)

    def mask(self, image: int) -> Mask | None:
        """What lies over the model's regions."""
        mask = self.document.of(image).mask
        return stacked(mask, self.draft(image).refined()) if self._refines(image) else mask

    def _refines(self, image: int) -> bool:
        wanted = self.options.refine and self.dataset.has_photos
        return wanted and not self.document.of(image).reviewed and not self.draft(image).is_empty

    def decide(self, image: int, regions: Ints, given: Ints) -> Decided:
        """Label pieces that each lie in one of the image's regions, or -1, and have one of the
        labels in its `mask`.
        """
        words, confidence = self.drafted(image)
        words, confidence = np.append(words, NOTHING)[regions], np.append(confidence, 0)[regions]
        covered = given != UNDECIDED
        words = np.where(covered, self.vocabulary.classes[words_of(given)], words)
        labels = words.astype(np.int64) << 16 | np.where(covered, objects_of(given), DRAFTED)
        corrected = covered & (given & DRAFTED == 0)
        settled = covered if self.document.of(image).reviewed else corrected
        return Decided(labels, np.where(settled, 1.0, confidence), corrected)

    def segmentation(self, image: int) -> Segmentation:
        """Each pixel's word and object, at the size of the upright original."""
        regions, mask = self.dataset.album.region_runs(image), self.mask(image)
        given = mask.runs if mask else Runs.filled(regions.size, UNDECIDED)
        ends = joined(regions.ends, given.ends, row_ends(regions.size))
        labels, confidence, corrected = self.decide(image, regions.at(ends - 1), given.at(ends - 1))
        runs = Runs(regions.size, ends, labels)
        return Segmentation(
            runs, number_objects(runs, self.vocabulary.stuff), confidence, corrected
        )

    def accepted(self, image: int) -> Document:
        """The document with the image reviewed, so that it keeps the labels that it has here."""
        if not self.prediction.kind.labels_regions:
            raise LexiViewError(
                f"{self.prediction.kind.title} labels whole images, so there is no mask to accept."
            )
        if self.document.of(image).reviewed:
            return self.document
        bare = replace(self, document=replace(self.document, edits={}))
        runs = bare.segmentation(image).runs
        draft = runs.having(np.where(words_of(runs.values) == VOID, DRAFTED, runs.values))
        return self.document.edited(image, reviewed=True, draft=Mask.of(draft))

    def shown_words(self, image: int) -> tuple[list[str], list[str]]:
        """The words that the image shows, largest first, and those of them that a person gave."""
        span, mask = self.dataset.span(image), self.document.of(image).mask
        words = self.drafted(image)[0]
        areas, given = self.dataset.analysis.areas[span].astype(float), np.empty(0, int)
        if mask:
            regions, _, shares = self.dataset.album.coverage(image, mask)
            areas *= np.round(1 - np.bincount(regions - span.start, shares, len(areas)), 6)
            given = self.vocabulary.classes[words_of(mask.areas[0])]
            words, areas = np.append(words, given), np.append(areas, mask.areas[1])
        numbers, which = np.unique(words, return_inverse=True)
        areas, names = np.bincount(which, areas), self.vocabulary.names
        order = np.argsort(-areas, kind="stable")[: np.count_nonzero(areas)]
        shown = [number for number in numbers[order].tolist() if NOTHING < number < VOID]
        return [names[n] for n in shown], [names[n] for n in shown if n in given]

    @cached_property
    def regions(self) -> RegionSummary:
        words, confidence = self._of_model(*self.prediction.regions(self.options.aligned))
        words, confidence = np.where(words == VOID, NOTHING, words), confidence.copy()
        corrected, undecided = np.zeros(len(words), bool), self._undecided
        if self.document.masks:
            regions, labels, shares = self.dataset.album.coverages(self.document.masks)
            corrected[regions[labels & DRAFTED == 0]] = True
            keys = regions << 16 | self.vocabulary.classes[words_of(labels)]
            keys, which = np.unique(keys, return_inverse=True)
            shares = np.bincount(which, shares).astype(float)
            # Written smallest first, so that each region is left with its largest.
            keys = keys[(order := np.argsort(shares))][
                shares[order] >= undecided[keys[order] >> 16]
            ]
            words[keys >> 16] = np.where(objects_of(keys) == VOID, NOTHING, objects_of(keys))
            confidence[keys >> 16] = 1
        return RegionSummary(words, confidence, corrected, np.round(undecided, 5))

    def areas(
        self, numbers: Sequence[int] | None, chosen: Ints, progress: Progress = silent
    ) -> tuple[Floats, Floats]:
        """(chosen,) twice: the share that these words, or any, cover; and their mean confidence."""
        images = self.dataset.images
        found = self.prediction.label(self.options.aligned, chosen, progress)
        words, confidence = self._of_model(found.words, found.confidence)
        wanted = np.zeros(2**16, bool)
        wanted[slice(NOTHING + 1, VOID) if numbers is None else list(numbers)] = True
        weights = images.areas * np.round(self._undecided, 5) * wanted[words]
        area = np.bincount(images.owners, weights, len(images)).astype(float)
        confident = np.bincount(images.owners, weights * confidence, len(images)).astype(float)
        for image, mask in self.document.masks.items():
            labels, shares = mask.areas
            given = shares[wanted[self.vocabulary.classes[words_of(labels)]]].sum()
            area[image] += given
            confident[image] += given
        return area[chosen], (confident / np.maximum(area, 1e-12))[chosen]

    @cached_property
    def class_names(self) -> tuple[str, ...]:
        """By number, for exports: "" for NOTHING, and for a number that is no word now.

        It stops after the last word in use, so that words that only test images have are left out.
        """
        vocabulary = self.vocabulary
        used = {*self._numbers.tolist(), *(vocabulary.words.keys() - vocabulary.spellings.values())}
        for mask in self.document.masks.values():
            used.update(words_of(mask.areas[0]).tolist())
        last = max({*vocabulary.classes[list(used)].tolist(), NOTHING} - {VOID})
        live = vocabulary.numbers
        return tuple(
            name * (live.get(name) == n) for n, name in enumerate(vocabulary.names[: last + 1])
        )

    @cached_property
    def _numbers(self) -> Ints:
        """Of each of the model's words, and then of UNLABELLED."""
        numbers = self.dataset.tagging.numbers
        return self.vocabulary.classes[
            [*(numbers[w] for w in self.prediction.model.words), NOTHING]
        ]

    @cached_property
    def _undecided(self) -> Floats:
        """(regions,): the share of each that no mask covers."""
        undecided = np.ones(len(self.dataset.images.areas), np.float32)
        regions, _, shares = self.dataset.album.coverages(self.document.masks)
        np.subtract.at(undecided, regions, shares)
        return undecided

    def _of_model(self, words: Ints, confidence: Floats) -> tuple[Ints, Floats]:
        numbers = self._numbers.take(words)
        if self.options.threshold:
            numbers[(confidence < self.options.threshold) & (numbers != NOTHING)] = VOID
        return numbers, confidence

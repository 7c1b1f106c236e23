"""What the Label task's tools do to one photo's labels. Points are in the original's pixels."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from lexiview.arrays import Floats, Ints
from lexiview.document import changes, shapes
from lexiview.document.document import Document
from lexiview.document.masks import (
    DRAFTED,
    NOTHING,
    UNDECIDED,
    Runs,
    joined,
    objects_of,
    words_of,
)
from lexiview.document.objects import pieces, row_ends
from lexiview.errors import LexiViewError
from lexiview.pipeline.labels import Labels
from lexiview.pipeline.segmentation import Segmentation

Point = tuple[float, float]

_REPLACED = 0.5
"""An outline replaces each drafted piece that it covers this share of, fringe and all."""
_CRUMB = 0.03
"""A part of a split object with less than this share of it stays with the largest."""


@dataclass(frozen=True)
class Gestures:
    """Each method returns the document with the edit made."""

    labels: Labels
    image: int

    def paint(self, area: Runs, word: str | None, separate: bool = False) -> Document:
        return changes.paint(self.labels.document, {self.image: area}, word, separate)

    def regions(self, chosen: Collection[tuple[int, int]], word: str | None) -> Document:
        """Label pieces, each named by its region and by its label in the mask."""
        regions, mask = (
            self.labels.dataset.album.region_runs(self.image),
            self.labels.mask(self.image),
        )
        given = mask.runs if mask else Runs.filled(regions.size, UNDECIDED)
        keys = [label << 16 | region + 1 for region, label in chosen]
        area = regions.combined(given, lambda r, label: np.isin(label << 16 | r + 1, keys))
        return self.paint(area, word)

    def piece(self, point: Point, word: str | None) -> Document:
        """Label all that is connected to the point and has its word, short of another object."""
        shown = self.labels.segmentation(self.image)
        run, things = shown.run_at(*point), objects_of(shown.runs.values)
        kinds = words_of(shown.runs.values).astype(np.int64) << 16 | things * (things != DRAFTED)
        connected = pieces(shown.runs, kinds)
        return self.paint(shown.area(connected == connected[run]), word, kinds[run] & 0xFFFF > 0)

    def outline(self, area: Runs, word: str | None) -> Document:
        """A new object."""
        runs, inside = _cut(self.labels.segmentation(self.image).runs, area)
        words = words_of(runs.values)
        drafted = (runs.values & DRAFTED > 0) & ~np.isin(words, self.labels.vocabulary.stuff)
        connected = pieces(runs, runs.values * drafted)
        sizes = np.maximum(np.bincount(connected, runs.lengths), 1)
        covered = np.bincount(connected, runs.lengths * inside) / sizes
        fringe = (
            (covered >= _REPLACED)[connected] & drafted & (words != NOTHING) & (word is not None)
        )
        cleared = self.paint(runs.having(fringe), None)
        return changes.paint(cleared, {self.image: area}, word, separate=True)

    def clear_draft(self) -> Document:
        """Make background of all that the person has not labelled."""
        corrections = self.labels.document.of(self.image).corrections
        size = self.labels.dataset.listing.size(self.image)
        runs = corrections.runs if corrections else Runs.filled(size, UNDECIDED)
        return self.paint(runs.having(runs.values == UNDECIDED), None)

    def split(self, path: Floats) -> Document:
        """Cut the object that the line runs through most."""
        shown = self.labels.segmentation(self.image)
        line = shapes.stroke(path, 0.8, shown.runs.size)
        runs, on_line = _cut(replace(shown.runs, values=shown.objects), line)
        thing = int(np.bincount(runs.values, runs.lengths * on_line * (runs.values > 0)).argmax())
        rest = (runs.values == thing) & ~on_line
        connected = pieces(runs, rest)
        areas = np.bincount(connected, runs.lengths * rest)
        parts = np.argsort(-areas)[1 : np.count_nonzero(areas >= _CRUMB * areas.sum())]
        if not thing or not len(parts):
            raise LexiViewError("To split an object, draw a line right across it.")
        word = self._thing_word(shown, thing)
        document = self.paint(runs.having(runs.values == thing), word, separate=True)
        for part in parts:
            area = runs.having(rest & (connected == part))
            document = changes.paint(document, {self.image: area}, word, separate=True)
        return document

    def join(self, first: Point, second: Point) -> Document:
        """Make the second object part of the first."""
        shown = self.labels.segmentation(self.image)
        things = [int(shown.objects[shown.run_at(*point)]) for point in (first, second)]
        if not all(things) or things[0] == things[1]:
            raise LexiViewError("To join two objects, click one and then the other.")
        area = shown.area(np.isin(shown.objects, things))
        return self.paint(area, self._thing_word(shown, things[0]), separate=True)

    def _thing_word(self, shown: Segmentation, thing: int) -> str:
        word = self.labels.vocabulary.words[shown.segments[thing - 1].word]
        if word.stuff:
            raise LexiViewError(f"“{word.name}” is marked as stuff, so all of it is one object.")
        return word.name


def _cut(runs: Runs, area: Runs) -> tuple[Runs, Ints]:
    """The runs, cut at the ends of rows and along the area; and which of them are inside it."""
    ends = joined(runs.ends, area.ends, row_ends(runs.size))
    return Runs(runs.size, ends, runs.at(ends - 1)), area.at(ends - 1)

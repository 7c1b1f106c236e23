"""What a person has changed: region labels, reviewed images and the names of words."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lexiview.errors import LexiViewError
from lexiview.store.analyses import Analysis

REJECTED = ""
"""Stands in place of a word for a region that is to stay unlabelled."""


@dataclass(frozen=True)
class Corrections:
    """A value: each change returns a new one, so undo is a list of them."""

    regions: Mapping[int, str] = field(default_factory=dict)
    """By the region's number in the whole analysis. Words pass through `renames` when read."""
    reviewed: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    """By image: the word that the model gave each region when it was reviewed, which it keeps.

    Empty under a model that labels no regions.
    """
    renames: Mapping[str, str] = field(default_factory=dict)
    """From the source's words to their names now. Words with one name are merged."""

    def name_of(self, word: str) -> str:
        return self.renames.get(word, word)

    def _word_called(self, name: str) -> str:
        word = next((word for word, now in self.renames.items() if now == name), name)
        if self.name_of(word) != name:
            raise LexiViewError(f"“{name}” is now called “{self.name_of(word)}”.")
        return word

    def relabelled(self, regions: Iterable[int], name: str) -> "Corrections":
        """Give regions the word now called `name`, a new word, or REJECTED."""
        given = dict.fromkeys(regions, self._word_called(name))
        return replace(self, regions={**self.regions, **given})

    def restored(self, regions: Iterable[int]) -> "Corrections":
        """Hand regions back to the model."""
        handed = set(regions)
        return replace(self, regions={r: w for r, w in self.regions.items() if r not in handed})

    def marked(self, image: int, names: Iterable[str]) -> "Corrections":
        """Mark an image as reviewed, with its regions called so."""
        return replace(
            self, reviewed={**self.reviewed, image: tuple(map(self._word_called, names))}
        )

    def unmarked(self, image: int) -> "Corrections":
        return replace(self, reviewed={i: w for i, w in self.reviewed.items() if i != image})

    def renamed(self, old: str, new: str) -> "Corrections":
        """Rename a word. If a word is already called `new`, the two merge."""
        renames = {old: old, **self.renames}
        renames = {word: new if now == old else now for word, now in renames.items()}
        return replace(self, renames={word: now for word, now in renames.items() if word != now})


def read_corrections(
    database: sqlite3.Connection, analysis: Analysis, names: Sequence[str]
) -> Corrections:
    regions = database.execute(
        "SELECT image, region, word FROM corrections WHERE analysis = ?", [analysis.name]
    ).fetchall()
    reviewed = database.execute(
        "SELECT image, words FROM reviewed WHERE analysis = ?", [analysis.name]
    ).fetchall()
    rows = {name: row for row, name in enumerate(names)} if regions or reviewed else {}
    return Corrections(
        {int(analysis.starts[rows[image]]) + region: word for image, region, word in regions},
        {rows[image]: tuple(json.loads(words)) for image, words in reviewed},
        dict(database.execute("SELECT word, name FROM renames")),
    )


def write_corrections(
    database: sqlite3.Connection,
    analysis: Analysis,
    names: Sequence[str],
    old: Corrections,
    new: Corrections,
) -> None:
    """Write only what differs between the two."""
    changed = np.array(sorted({r for r, _ in old.regions.items() ^ new.regions.items()}), int)
    rows = np.searchsorted(analysis.starts, changed, side="right") - 1
    for region, row in zip(changed.tolist(), rows.tolist(), strict=True):
        key = analysis.name, names[row], region - int(analysis.starts[row])
        if region in new.regions:
            database.execute(
                "REPLACE INTO corrections VALUES (?, ?, ?, ?)", (*key, new.regions[region])
            )
        else:
            database.execute(
                "DELETE FROM corrections WHERE (analysis, image, region) = (?, ?, ?)", key
            )
    for row in old.reviewed.keys() - new.reviewed.keys():
        query = "DELETE FROM reviewed WHERE (analysis, image) = (?, ?)"
        database.execute(query, (analysis.name, names[row]))
    for row, words in new.reviewed.items() - old.reviewed.items():
        query = "REPLACE INTO reviewed VALUES (?, ?, ?)"
        database.execute(query, (analysis.name, names[row], json.dumps(words)))
    if old.renames != new.renames:
        database.execute("DELETE FROM renames")
        database.executemany("INSERT INTO renames VALUES (?, ?)", new.renames.items())

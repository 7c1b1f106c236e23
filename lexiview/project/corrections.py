"""What a person has changed: region labels, reviewed images and the names of words."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lexiview.project.analysis import Analysis

REJECTED = ""
"""Stands in place of a word for a region that is to stay unlabelled."""


@dataclass(frozen=True)
class Corrections:
    """A value: each change returns a new one, so undo is a list of them."""

    regions: Mapping[int, str] = field(default_factory=dict)
    """By the region's number in the whole analysis. Words pass through `renames` when read."""
    reviewed: frozenset[int] = frozenset()
    renames: Mapping[str, str] = field(default_factory=dict)
    """From the source's words to their names now. Words with one name are merged."""

    def name_of(self, word: str) -> str:
        return self.renames.get(word, word)

    def relabelled(self, regions: Iterable[int], name: str) -> "Corrections":
        """Give regions the word now called `name`, a new word, or REJECTED."""
        word = next((word for word, now in self.renames.items() if now == name), name)
        return replace(self, regions={**self.regions, **dict.fromkeys(regions, word)})

    def restored(self, regions: Iterable[int]) -> "Corrections":
        """Hand regions back to the model."""
        handed = set(regions)
        return replace(self, regions={r: w for r, w in self.regions.items() if r not in handed})

    def marked(self, image: int, reviewed: bool) -> "Corrections":
        change = frozenset.union if reviewed else frozenset.difference
        return replace(self, reviewed=change(self.reviewed, {image}))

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
        "SELECT image FROM reviewed WHERE analysis = ?", [analysis.name]
    ).fetchall()
    rows = {name: row for row, name in enumerate(names)} if regions or reviewed else {}
    return Corrections(
        {int(analysis.starts[rows[image]]) + region: word for image, region, word in regions},
        frozenset(rows[image] for (image,) in reviewed),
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
    for row in new.reviewed - old.reviewed:
        database.execute("REPLACE INTO reviewed VALUES (?, ?)", (analysis.name, names[row]))
    for row in old.reviewed - new.reviewed:
        database.execute(
            "DELETE FROM reviewed WHERE (analysis, image) = (?, ?)", (analysis.name, names[row])
        )
    if old.renames != new.renames:
        database.execute("DELETE FROM renames")
        database.executemany("INSERT INTO renames VALUES (?, ?)", new.renames.items())

"""The long part of a build: bringing each photo's description up to date.

Descriptions are committed as they arrive, but nothing reads them until the build publishes an
analysis that names them. So a killed build leaves the project as it was, and the next resumes.
"""

import time
from collections.abc import Collection, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import NamedTuple

from lexiview.document.entries import Entry
from lexiview.photos.fingerprints import stamp_of
from lexiview.progress import Progress
from lexiview.store.analyses import analysis_name
from lexiview.store.database import connect
from lexiview.store.descriptions import (
    Described,
    Unchanged,
    Unreadable,
    describe_photo,
)
from lexiview.vision import analyse
from lexiview.vision.recipe import Recipe
from lexiview.workers import Workers

_SECONDS_BETWEEN_COMMITS = 0.5


class Staged(NamedTuple):
    description: int
    stamp: str
    digest: str
    width: int
    height: int


@dataclass(frozen=True)
class Stager:
    path: Path
    workers: Workers
    weights: Path | None
    progress: Progress

    def describe(
        self, entries: Sequence[Entry], recipe: Recipe, trusted: Collection[int] = ()
    ) -> tuple[dict[str, Staged], dict[str, str]]:
        """By image name: the descriptions in force, and why the other photos are unreadable.

        The `trusted` descriptions stand without a look at their photos, which may be elsewhere.
        """
        name = analysis_name(recipe)
        known = self._known(name, trusted)
        stale = []
        for place, entry in enumerate(entries):
            if place % 2000 == 0:
                self.progress("Checking photos", place, len(entries))
            old = known.get(entry.name)
            assert entry.photo is not None
            if not old or (old.description not in trusted and old.stamp != stamp_of(entry.photo)):
                stale.append(entry)
        if any(entry.name not in known for entry in stale):
            analyse.prepare(recipe, self.weights, self.progress)

        unreadable: dict[str, str] = {}
        unsaved: list[tuple[str, Described | Unchanged]] = []
        done, saved_at = len(entries) - len(stale), time.monotonic()
        tasks = (
            (entry, recipe, self.weights, known[entry.name].digest if entry.name in known else "")
            for entry in stale
        )

        def tick() -> None:
            self.progress("Analysing photos", done, len(entries))

        try:
            for place, result in self.workers.run(describe_photo, tasks, tick):
                done += 1
                if isinstance(result, Unreadable):
                    unreadable[stale[place].name] = result.reason
                else:
                    unsaved.append((stale[place].name, result))
                if time.monotonic() - saved_at > _SECONDS_BETWEEN_COMMITS:
                    self._save(name, unsaved, known)
                    saved_at = time.monotonic()
        finally:
            self._save(name, unsaved, known)
        return {e.name: known[e.name] for e in entries if e.name not in unreadable}, unreadable

    def _known(self, analysis: str, trusted: Collection[int]) -> dict[str, Staged]:
        """Each image's trusted description, or else its newest."""
        query = (
            "SELECT image, id, stamp, digest, width, height FROM descriptions WHERE analysis = ?"
        )
        with connect(self.path) as database:
            rows = database.execute(query, [analysis]).fetchall()
        rows.sort(key=lambda row: (row[1] in trusted, row[1]))
        return {image: Staged(*values) for image, *values in rows}

    def _save(
        self,
        analysis: str,
        results: list[tuple[str, Described | Unchanged]],
        known: dict[str, Staged],
    ) -> None:
        with connect(self.path) as database:
            for image, result in results:
                if isinstance(result, Unchanged):
                    update = "UPDATE descriptions SET stamp = ?, digest = ? WHERE id = ?"
                    database.execute(update, [*astuple(result), known[image].description])
                else:
                    insert = "INSERT INTO descriptions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
                    row = database.execute(insert, [analysis, image, *astuple(result)]).lastrowid
                    known[image] = Staged(row or 0, *astuple(result)[:4])
        results.clear()

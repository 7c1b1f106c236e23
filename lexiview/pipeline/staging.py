"""The long part of a build: finding out which photo each file holds, and describing new ones.

Results are committed as they arrive, but nothing reads them until the build publishes an analysis
that names them. So a killed build leaves the project as it was, and the next resumes.
"""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from lexiview.document.entries import Entry
from lexiview.errors import LexiViewError
from lexiview.naming import amount
from lexiview.photos.fingerprints import Fingerprint, file_digest, pixel_digest, stamp_of
from lexiview.photos.loader import Photo, load_photo
from lexiview.progress import Progress
from lexiview.sources.names import some_of
from lexiview.store.analyses import analysis_name
from lexiview.store.database import ProjectFile
from lexiview.store.descriptions import (
    Packed,
    described,
    read_fingerprints,
    write_description,
    write_fingerprints,
)
from lexiview.vision import analyse
from lexiview.vision.recipe import Recipe
from lexiview.workers import Workers, workers

ANALYSING = "Analysing photos"
_SECONDS_BETWEEN_COMMITS = 0.5
_FILES_AT_ONCE = 32

Examined = tuple[Fingerprint, Packed | None]


def fingerprint(entry: Entry, side: int) -> tuple[Fingerprint, Photo]:
    path, moment = entry.photo, entry.time
    assert path is not None
    stamp, digest = stamp_of(path, moment), file_digest(path, moment)
    photo = load_photo(path, side, moment)
    return Fingerprint(digest, stamp, pixel_digest(photo), *photo.size), photo


def _reason(entry: Entry, error: LexiViewError) -> str:
    return str(error).removeprefix(f"{entry.photo}: ")


def examine(
    entry: Entry, side: int, recipe: Recipe, weights: Path | None, known_content: str = ""
) -> Examined | str:
    """All of a build's work on one photo, or why it is unreadable.

    It runs on a thread here, or on a cluster's worker. A photo with the `known_content` has only
    had its metadata edited, and is not described again.
    """
    try:
        found, photo = fingerprint(entry, side)
        if found.content == known_content:
            return found, None
        if entry.photo and side != analyse.long_side(recipe):
            photo = load_photo(entry.photo, analyse.long_side(recipe), entry.time)
    except LexiViewError as error:
        return _reason(entry, error)
    return found, Packed.of(analyse.describe(photo.pixels, recipe, weights))


@dataclass
class Stager:
    file: ProjectFile
    side: int
    """The size at which the project takes its photos' fingerprints."""
    pool: Workers
    weights: Path | None
    progress: Progress
    found: dict[str, Fingerprint] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)
    """Both by the entry's name."""

    def recognise(self, entries: Sequence[Entry]) -> None:
        """Find the files that the project has seen, wherever they were. None is decoded."""
        with self.file.connect() as database:
            seen = read_fingerprints(database)
        if not seen:
            return
        by_stamp, by_digest = {f.stamp: f for f in seen if f.stamp}, {f.digest: f for f in seen}
        unknown = []
        for done, entry in enumerate(entries):
            if done % 2000 == 0:
                self.progress("Checking photos", done, len(entries))
            assert entry.photo is not None
            if (stamp := stamp_of(entry.photo, entry.time)) in by_stamp:
                self.found[entry.name] = by_stamp[stamp]
            else:
                unknown.append((entry, stamp))

        def look_up(start: int) -> dict[str, Fingerprint]:
            known = {}
            for entry, stamp in unknown[start : start + _FILES_AT_ONCE]:
                assert entry.photo is not None
                with suppress(LexiViewError, KeyError):
                    old = by_digest[file_digest(entry.photo, entry.time)]
                    known[entry.name] = old._replace(stamp=stamp)
            return known

        def tick() -> None:
            self.progress("Recognising photos", done * _FILES_AT_ONCE, len(unknown))

        moved, done = dict[str, Fingerprint](), 0
        batches = ((start,) for start in range(0, len(unknown), _FILES_AT_ONCE))
        with workers() as pool:
            for _, known in pool.run(look_up, batches, tick):
                moved |= known
                done += 1
        self.found |= moved
        with self.file.connect() as database:
            write_fingerprints(database, moved.values())

    def describe(
        self,
        entries: Sequence[Entry],
        recipe: Recipe,
        contents: Mapping[str, str],
        old_version: int | None,
    ) -> tuple[dict[str, int], int]:
        """Each content's description, and their version.

        `contents` has what each name held before. The `old_version` stands for as long as it has
        every photo.
        """
        name, version = analysis_name(recipe), analyse.version(recipe)
        if recipe.is_given:
            return self._given(entries, name, old_version or 0), old_version or 0
        if old_version and old_version != version:
            old = self._described(name, old_version)
            if all(self._is_among(entry, old) for entry in entries):
                return old, old_version
        known = self._described(name, version)
        due = [
            e for e in entries if e.name not in self.unreadable and self._content(e) not in known
        ]
        if any(contents.get(entry.name) not in known for entry in due):
            analyse.prepare(recipe, self.weights, self.progress)
        unsaved: list[Examined] = []
        done, saved_at = len(entries) - len(due), time.monotonic()

        def task(entry: Entry) -> tuple[object, ...]:
            before = contents.get(entry.name, "")
            return entry, self.side, recipe, self.weights, before if before in known else ""

        def tick() -> None:
            self.progress(ANALYSING, done, len(entries))

        def save() -> None:
            with self.file.connect() as database:
                write_fingerprints(database, (found for found, _ in unsaved))
                for (_, _, content, _, _), packed in unsaved:
                    if packed and content not in known:
                        known[content] = write_description(database, name, version, content, packed)
            unsaved.clear()

        try:
            for which, result in self.pool.run(examine, map(task, due), tick):
                done, entry = done + 1, due[which]
                if isinstance(result, str):
                    self.unreadable[entry.name] = result
                elif self.found.setdefault(entry.name, result[0]).digest != result[0].digest:
                    self.unreadable[entry.name] = "it has changed. Update the project again."
                else:
                    # A file that was seen keeps its content, even if a new decoder differs.
                    unsaved.append((self.found[entry.name], result[1]))
                if time.monotonic() - saved_at > _SECONDS_BETWEEN_COMMITS:
                    save()
                    saved_at = time.monotonic()
        finally:
            save()
        return known, version

    def _given(self, entries: Sequence[Entry], name: str, version: int) -> dict[str, int]:
        known = self._described(name, version)
        if new := [entry.name for entry in entries if not self._is_among(entry, known)]:
            raise LexiViewError(
                f"{self.file.path}: its analysis '{name}' was made from arrays, which do not cover "
                f"{amount(len(new), 'new or changed photo')}: {some_of(new)}. Call "
                "lexiview.from_arrays again, or remove that analysis in the window's File menu."
            )
        return known

    def _described(self, analysis: str, version: int) -> dict[str, int]:
        with self.file.connect() as database:
            return described(database, analysis, version)

    def _content(self, entry: Entry) -> str:
        return found.content if (found := self.found.get(entry.name)) else ""

    def _is_among(self, entry: Entry, known: Mapping[str, int]) -> bool:
        found = self.look_at(entry)
        return found is None or found.content in known

    def look_at(self, entry: Entry) -> Fingerprint | None:
        """Which photo a file holds, or None if it is unreadable."""
        if entry.name not in self.found and entry.name not in self.unreadable:
            self.progress("Checking photos", 0, 0)
            try:
                self.found[entry.name] = fingerprint(entry, self.side)[0]
            except LexiViewError as error:
                self.unreadable[entry.name] = _reason(entry, error)
        return None if entry.name in self.unreadable else self.found[entry.name]

"""Making a project from a corpus, or bringing one up to date."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from lexiview.arrays import Ints
from lexiview.document.entries import Corpus, Entry, Skipped
from lexiview.document.vocabulary import checked_name
from lexiview.errors import LexiViewError, MissingWeights, NothingReadable, WouldLoseCorrections
from lexiview.files import reported
from lexiview.naming import amount, unique
from lexiview.photos.fingerprints import blob_digest
from lexiview.pipeline import assembly, identity
from lexiview.pipeline.given import Given
from lexiview.pipeline.instalments import instalment
from lexiview.pipeline.publishing import After, Before, publish, set_aside
from lexiview.pipeline.staging import ANALYSING, Stager
from lexiview.progress import Progress, silent
from lexiview.sources.names import some_of
from lexiview.store import work
from lexiview.store.analyses import (
    Analysis,
    analysis_name,
)
from lexiview.store.database import ProjectFile, write_meta
from lexiview.store.descriptions import read_fingerprints, write_fingerprints
from lexiview.store.images import Record
from lexiview.store.lock import claim
from lexiview.store.migration import open_file
from lexiview.vision import analyse
from lexiview.vision.recipe import Recipe
from lexiview.workers import workers


@dataclass(frozen=True)
class Build:
    """A request to make the project at `path` hold `corpus`."""

    corpus: Corpus
    path: Path
    recipe: Recipe | None = None
    """None keeps an existing project's, and is the default recipe for a new one."""
    analysis: str | None = None
    """With no recipe, which of the project's analyses is to be the current one."""
    sources: tuple[Path, ...] = ()
    """The source, and perhaps the test source, remembered for later updates."""
    reading: Mapping[str, Any] | None = None
    """The options that they were read with, remembered likewise."""
    words: Sequence[str] = ()
    """To have in the vocabulary, although no photo may be tagged with them yet."""
    dropped: tuple[Entry, ...] = ()
    """Photos from outside the source, to add."""
    keep_dropped: bool = True
    check_photos: bool = True
    """False takes the published photos to be unchanged, wherever they are now."""
    borrowed: Analysis | None = None
    """Another project's analysis, whose codebook is used as it is."""
    given: Given | None = None
    """The user's own arrays, which take the place of a recipe."""
    removed: str = ""
    """The name of an analysis to remove."""
    afresh: bool = False
    """Replace a project at `path`, instead of updating it."""
    discard_corrections: bool = False
    weights: Path | None = None
    cluster: str | None = None
    size: int | None = None
    """Take in an instalment of only so many photos, and leave the project unfinished."""
    locked: bool = False
    """The caller has the project's lock, and may go on editing."""

    def run(self, progress: Progress = silent) -> None:
        path = self.path.resolve()
        if path.is_dir():
            raise LexiViewError(f"{path}: this is a folder. Name a file such as photos.lexiview.")
        words = list(map(checked_name, self.words))
        if self.recipe:
            self.recipe.resolved()
        if path.exists():
            open_file(path)
        with reported(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        lock = None if self.locked else claim(path)
        try:
            # A first build works under another name, so that a project file is always a whole one.
            first = self.afresh or not path.exists()
            file = ProjectFile(path, path.with_name(f"{path.name}.partial") if first else None)
            before = Before.of(file)
            photos = self.corpus.blob_count is None
            if self.given and not photos:
                raise LexiViewError(f"{self.corpus.name}: it has no photos to give regions to.")
            after = self._instalment(file, before, progress) if photos else self._of_blobs(before)
            progress("Saving", 0, 0)
            self._publish(file, before, after, words)
            if file.stand_in:
                with reported(path):
                    set_aside(path)
                    file.stand_in.replace(path)
        finally:
            if lock:
                lock.release()

    def _of_blobs(self, before: Before) -> After:
        entries, count = self.corpus.entries, self.corpus.blob_count or 0
        records = [
            Record(0, blob_digest(entry.blobs or ()), (len(entry.blobs or ()) or 1, 1), entry)
            for entry in entries
        ]
        records = self._identified(records, before)
        if not any(record.entry.keywords for record in records if record.entry.split == "train"):
            raise LexiViewError(f"{self.corpus.name}: no training image has a keyword.")
        return After(records, [], [assembly.of_blobs(entries, count)], [*self.corpus.skipped])

    def _instalment(self, file: ProjectFile, before: Before, progress: Progress) -> After:
        entries = whole = self.corpus.entries
        if self.size:
            entries = instalment(whole, {r.entry.name for r in before.records}, self.size)
        if not (pending := len(whole) + self.corpus.unread - len(entries)):
            # A build that does not read the source leaves an unfinished project unfinished.
            pending = 0 if self.check_photos else before.pending
            return replace(self._of_photos(file, before, progress), pending=pending)

        def of_whole(stage: str, done: int, total: int) -> None:
            progress(stage, done, total + pending * (stage == ANALYSING))

        # Work on a photo that has been renamed meanwhile is kept, and returns with it.
        part = replace(self, corpus=replace(self.corpus, entries=entries), discard_corrections=True)
        return replace(part._of_photos(file, before, of_whole), pending=pending)

    def _of_photos(self, file: ProjectFile, before: Before, progress: Progress) -> After:
        """Every analysis is kept up to date, since they share one list of images."""
        recipes, dropped = self._recipes(before), list(self._dropped(before))
        entries = [*self.corpus.entries, *dropped]
        side = before.meta.get("fingerprint_side") or analyse.long_side(recipes[0])
        with file.connect() as database:
            write_meta(database, fingerprint_side=side)
            seen = {found.content: found for found in read_fingerprints(database)}
        contents = {r.entry.name: r.content for r in before.records if r.present}
        described, earlier = [], dict[str, Analysis | None](before.analyses)
        if before.pending:
            earlier = {name: old for name, old in before.analyses.items() if not old.codebook}
        with workers(self.cluster) as pool:
            stager = Stager(file, side, pool, self.weights, progress)
            if not self.check_photos:
                stager.found |= {name: seen[content] for name, content in contents.items()}
            stager.recognise([entry for entry in entries if entry.name not in stager.found])
            for recipe in recipes:
                old = before.analyses.get(analysis_name(recipe))
                renewed = self.recipe and recipe is recipes[0] and not recipe.is_given
                keeps = old.version if old and not renewed else None
                if self.given and recipe is recipes[0]:
                    keeps, earlier[self.given.name] = self.given.stage(stager, entries)
                try:
                    described.append(stager.describe(entries, recipe, contents, keeps))
                except MissingWeights as error:
                    if recipe is recipes[0]:
                        raise
                    raise LexiViewError(
                        f"{self.path}: its {analysis_name(recipe)} analysis must take in the new "
                        "photos too, and needs DINOv2's weights, which are not at hand. Go online, "
                        "or remove that analysis in the window's File menu."
                    ) from error
        with file.connect() as database:
            write_fingerprints(database, set(stager.found.values()) - set(seen.values()))

        after = After(skipped=[*self.corpus.skipped], fingerprint_side=side)
        for image, entry in enumerate(entries):
            if entry.name in stager.unreadable:
                after.skipped.append(Skipped(entry.name, stager.unreadable[entry.name]))
                continue
            found = stager.found[entry.name]
            origin = entry.photo if image >= len(self.corpus.entries) else None
            after.records.append(Record(0, found.content, found[3:], entry, origin))
        if all(record.dropped_from for record in after.records):
            name, reason = astuple(after.skipped[-1])
            raise NothingReadable(f"No photo could be read. {name}: {reason}")
        after.records = self._identified(after.records, before)
        for recipe, (by_content, version) in zip(recipes, described, strict=True):
            descriptions = np.array([by_content[record.content] for record in after.records])
            old = earlier.get(analysis_name(recipe))
            analysis = self._assembled(file, after, descriptions, recipe, old, progress)
            after.analyses.append(replace(analysis, version=version))
        return after

    def _recipes(self, before: Before) -> list[Recipe]:
        current = before.analyses.get(self.analysis or before.meta.get("analysis", ""))
        asked = self.given.recipe if self.given else self.recipe
        chosen = (asked or (current and current.recipe) or Recipe()).resolved()
        skipped = analysis_name(chosen), self.removed
        others = (each.recipe for name, each in before.analyses.items() if name not in skipped)
        return [chosen, *filter(None, others)]

    def _dropped(self, before: Before) -> Iterator[Entry]:
        """The photos from outside the source: the project's, even if absent last time, and new."""
        entries: dict[tuple[Path, float | None], Entry] = {}
        for record in before.records if self.keep_dropped else ():
            if (entry := record.entry).photo and record.dropped_from:
                # The stored path is relative to the project, which may have moved without it.
                lost = not entry.photo.exists() and record.dropped_from.exists()
                photo = record.dropped_from if lost else entry.photo
                entries.setdefault((photo, entry.time), replace(entry, photo=photo))
        for entry in self.dropped:
            new = replace(entry, name=f"added/{entry.name}", keywords=(), split="test")
            entries.setdefault((entry.photo or Path(), entry.time), new)
        for entry in self.corpus.entries if entries else ():
            entries.pop((entry.photo or Path(), entry.time), None)
        names = [entry.name for entry in (*self.corpus.entries, *entries.values())]
        names = unique(names, " ({})", str)[len(self.corpus.entries) :] if entries else []
        for entry, name in zip(entries.values(), names, strict=True):
            yield replace(entry, name=name)

    def _identified(self, records: Sequence[Record], before: Before) -> list[Record]:
        """With their ids and sides. Refuses to part work from its photo without leave."""
        worked_on = {id for id, edits in before.edits.items() if edits.is_work or edits.excluded}
        last_id = before.meta.get("last_id", 0)
        records = identity.identify(records, before.records, worked_on, last_id)
        ids = {record.id for record in records}
        parted = [
            record.entry.name
            for record in before.records
            if record.present and record.id in worked_on and record.id not in ids
            if before.edits[record.id].is_work and not self._may_return(record)
        ]
        if parted and not self.discard_corrections:
            raise WouldLoseCorrections(
                f"{self.path}: {amount(len(parted), 'corrected or reviewed image')} would change "
                f"or go ({some_of(parted)}), so this build would discard that work until the "
                "same photos return."
            )
        if self.corpus.split_given:
            return records
        afresh = before.meta.get("split_given") or before.pending
        return identity.settle_split(records, [] if afresh else before.records)

    def _may_return(self, record: Record) -> bool:
        """A dropped photo is often on a drive that is not always there."""
        photo = record.entry.photo
        return bool(self.keep_dropped and record.dropped_from and photo and not photo.exists())

    def _assembled(
        self,
        file: ProjectFile,
        after: After,
        descriptions: Ints,
        recipe: Recipe,
        old: Analysis | None,
        progress: Progress,
    ) -> Analysis:
        entries = [record.entry for record in after.records]
        training = descriptions[assembly.training_side(entries)]
        if not len(training) and not self.borrowed:
            raise NothingReadable(f"{self.corpus.name}: no readable image is a training image.")
        holds = old and assembly.codebook_holds(old, recipe, training)
        reuse = self.borrowed or (old if holds else None)
        analysis = assembly.of_photos(file, entries, descriptions, recipe, reuse, progress)
        own = len(self.corpus.entries)
        if (
            old
            and not self.check_photos
            and np.array_equal(old.descriptions[:own], descriptions[:own])
        ):
            # The source's images keep their places, and so their counts against the masks.
            return replace(analysis, overlaps=old.overlaps)
        classes = len(self.corpus.classes)
        analysis, bad_masks = assembly.with_truth(file, analysis, after.records, classes, progress)
        after.skipped += bad_masks
        return analysis

    def _publish(self, file: ProjectFile, before: Before, after: After, words: list[str]) -> None:
        sources = list(map(file.speller(), self.sources)) or before.meta.get("sources", [])
        reading = before.meta.get("reading", {}) if self.reading is None else self.reading
        with file.connect(write=True) as database:
            if self.locked:
                edits, vocabulary = work.read_edits(database), work.read_vocabulary(database)
                before = replace(before, edits=edits, vocabulary=vocabulary)
            ids = {record.id for record in after.records}
            after.absent = [
                replace(
                    r, present=False, dropped_from=r.dropped_from if self.keep_dropped else None
                )
                for r in before.records
                if r.id not in ids and (r.id in before.edits or self._may_return(r))
            ]
            publish(database, file, self.corpus, words, before, after)
            write_meta(database, sources=sources, reading=reading)

"""The last step of a build: one transaction that takes a project from `Before` to `After`."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Any

from lexiview.document.document import UNEDITED, Edits
from lexiview.document.entries import Corpus, Skipped
from lexiview.document.vocabulary import Vocabulary
from lexiview.files import free_path
from lexiview.naming import amount
from lexiview.pipeline import identity
from lexiview.sources.names import some_of
from lexiview.store import work
from lexiview.store.analyses import (
    Analysis,
    analysis_names,
    read_analysis,
    write_analyses,
)
from lexiview.store.database import ProjectFile, read_meta, write_meta
from lexiview.store.descriptions import forget_unused
from lexiview.store.fits import forget_fits
from lexiview.store.images import Record, read_records, write_records


@dataclass(frozen=True)
class Before:
    """The project as the build found it."""

    meta: Mapping[str, Any]
    records: Sequence[Record]
    analyses: Mapping[str, Analysis]
    edits: Mapping[int, Edits]
    vocabulary: Vocabulary

    @classmethod
    def of(cls, file: ProjectFile) -> "Before":
        with file.connect(create=file.stand_in is not None) as database:
            return cls(
                read_meta(database),
                read_records(database, file),
                {name: read_analysis(database, name) for name in analysis_names(database)},
                work.read_edits(database),
                work.read_vocabulary(database),
            )

    @property
    def pending(self) -> int:
        return int(self.meta.get("pending", 0))


@dataclass
class After:
    records: list[Record] = field(default_factory=list)
    absent: list[Record] = field(default_factory=list)
    """Those that have left the source, but may return to their work."""
    analyses: list[Analysis] = field(default_factory=list)
    """The current one first."""
    skipped: list[Skipped] = field(default_factory=list)
    fingerprint_side: int | None = None
    pending: int = 0
    """The source's photos that are left for a later instalment."""


def publish(
    database: sqlite3.Connection,
    file: ProjectFile,
    corpus: Corpus,
    words: Sequence[str],
    before: Before,
    after: After,
) -> None:
    write_records(database, file, [*after.records, *after.absent])
    write_analyses(database, after.analyses)
    if before.pending:
        forget_fits(database)
    if not after.pending:
        forget_unused(database, (n for each in after.analyses for n in each.descriptions.tolist()))
    work.write_vocabulary(database, before.vocabulary, _grown(before.vocabulary, corpus, words))
    outside = f"Outside the source's folder: {amount(corpus.outside, 'photo')}."
    write_meta(
        database,
        name=corpus.name,
        format=corpus.format,
        classes=corpus.classes,
        split_given=corpus.split_given,
        skipped=[astuple(item) for item in dict.fromkeys(after.skipped)],
        notes=[*corpus.notes, *[outside] * bool(corpus.outside)],
        warnings=list(_warnings(before, after)),
        pending=after.pending,
        analysis=after.analyses[0].name,
        shown=after.analyses[0].name,
        last_id=max(before.meta.get("last_id", 0), *(record.id for record in after.records)),
        fingerprint_side=after.fingerprint_side,
    )


def _grown(vocabulary: Vocabulary, corpus: Corpus, words: Sequence[str]) -> Vocabulary:
    """No class number depends on which photos were taken in so far, or on a glance at the source.

    Listed words come first, so that the list decides their numbers. Then come those that a glance
    finds, and then the rest, each by frequency.
    """
    for entries in filter(None, (corpus.glanced, corpus.entries)):
        keywords = [entry.keywords for entry in entries]
        teaching = (e for e in entries if e.split == "train" or not corpus.split_given)
        frequency = Counter(word for entry in teaching for word in entry.keywords)
        ranked = sorted(sorted(set().union(*keywords)), key=frequency.__getitem__, reverse=True)
        vocabulary = vocabulary.having(words, keywords).spelling(ranked, keywords)
    return vocabulary


def _warnings(before: Before, after: After) -> Iterator[str]:
    if after.pending:
        yield (
            f"The build is unfinished, with {amount(after.pending, 'photo')} to go. "
            "Update the project from its source to finish it."
        )
    if kept := [r.entry.name for r in after.absent if before.edits.get(r.id, UNEDITED).is_work]:
        yield (
            f"The work on {amount(len(kept), 'absent photo')} is kept until the photos return: "
            f"{some_of(kept)}."
        )
    if twins := identity.split_twins(after.records):
        yield (
            f"The training photos include {amount(len(twins), 'test photo')}, which flatters the "
            f"scores: {some_of(twins)}."
        )


def set_aside(path: Path) -> None:
    """A project that is being replaced is kept beside the new one, if anyone has worked on it."""
    if path.exists():
        with ProjectFile(path).connect() as database:
            worked_on = read_meta(database).get("worked")
        if worked_on:
            path.rename(free_path(path.with_name(f"{path.name}.replaced")))

"""Taking in labels from another tool, or from another copy of the project, as people's work."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

import numpy as np

from lexiview.arrays import Ints
from lexiview.document import changes
from lexiview.document.document import UNEDITED, Document, Edits, Rival
from lexiview.document.entries import Entry, Skipped
from lexiview.document.masks import DRAFTED, NOTHING, VOID, Mask, Runs, objects_of, words_of
from lexiview.document.vocabulary import Vocabulary
from lexiview.errors import LexiViewError
from lexiview.locations import EXPORT_MANIFEST
from lexiview.naming import amount
from lexiview.photos.fingerprints import file_digest
from lexiview.photos.loader import load_photo
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.editor import Editor
from lexiview.pipeline.staging import fingerprint
from lexiview.progress import Progress, silent
from lexiview.sources.classes import BACKGROUND
from lexiview.sources.masks import load_labels
from lexiview.sources.names import some_of
from lexiview.sources.readers import ReadOptions, read_annotations
from lexiview.store import work
from lexiview.store.database import SUFFIX
from lexiview.store.descriptions import read_fingerprints
from lexiview.store.images import read_contents, read_records
from lexiview.store.migration import open_file
from lexiview.suggestions.photos import miniature
from lexiview.workers import workers

_ALIKE = 10
"""In levels of 255: how far a photo's miniature may be from that of a compressed copy."""


@dataclass(frozen=True)
class Imported:
    images: int
    """How many the source had labels for."""
    conflicts: list[str]
    """The names of those whose own labels disagree. Both are kept, and their own are in force."""
    skipped: list[Skipped]

    def __str__(self) -> str:
        text = f"Imported the labels of {amount(self.images, 'image')}."
        if self.conflicts:
            text += (
                f" {len(self.conflicts):,} disagree with labels that were there, which stay until "
                f"you choose in the window: {some_of(self.conflicts)}."
            )
        return text


@dataclass
class _Offer:
    """A source's labels, in its own numbers."""

    edits: dict[int, Edits] = field(default_factory=dict)
    """By our image."""
    words: dict[int, Sequence[str]] = field(default_factory=dict)
    """Each word's spellings, and last its name."""
    skipped: list[Skipped] = field(default_factory=list)


def import_labels(
    dataset: Dataset,
    editor: Editor,
    source: Path,
    overwrite: bool = False,
    progress: Progress = silent,
    options: ReadOptions | None = None,
) -> Imported:
    """As one step of the history. With `overwrite`, the source's labels win any conflict."""
    finder = _Finder(dataset)
    if source.suffix.lower() == SUFFIX:
        offer = _of_project(source, finder)
    else:
        offer = _of_masks(source, options or ReadOptions(), finder, progress)
    if not offer.edits:
        cause = "".join(f" {s.name}: {s.reason.rstrip('.')}." for s in offer.skipped[:1])
        raise LexiViewError(f"{source}: it has no labels for this project's photos.{cause}")
    conflicts = []

    def change(document: Document) -> Document:
        vocabulary, numbers = _numbers(document.vocabulary, offer)
        edits = {}
        for image, offered in offer.edits.items():
            ours, theirs = document.of(image), _renumbered(offered, numbers)
            if overwrite:
                both = changes.merged(theirs, ours, "", vocabulary)
                edits[image] = replace(both, rivals=theirs.rivals)
                continue
            edits[image] = changes.merged(ours, theirs, source.name, vocabulary)
            if theirs.mask in [rival.mask for rival in edits[image].rivals]:
                conflicts.append(dataset.names[image])
        return replace(document, vocabulary=vocabulary).having(edits)

    progress("Saving", 0, 0)
    editor.apply("import", change)
    return Imported(len(offer.edits), conflicts, offer.skipped)


class _Finder:
    """Which of our images an entry is: by its photo's content, or else by its name."""

    def __init__(self, dataset: Dataset) -> None:
        self.album, self._names = dataset.album, dataset.names
        with dataset.file.connect() as database:
            self.contents = {found.digest: found.content for found in read_fingerprints(database)}
            content_of = dict(read_contents(database))
        self._images = defaultdict[str, list[int]](list)
        for image, name in enumerate(dataset.names):
            for key in {content_of.get(name, ""), *_name_keys(name)}:
                self._images[key].append(image)

    def content(self, entry: Entry) -> str:
        with suppress(LexiViewError):
            if entry.photo and (side := self.album.fingerprint_side):
                known = self.contents.get(file_digest(entry.photo, entry.time))
                return known or fingerprint(entry, side)[0].content
        return ""

    def find(self, entry: Entry, content: str) -> int:
        if copies := content and self._images.get(content):
            return next((i for i in copies if self._names[i] == entry.name), copies[0])
        named = next(filter(None, map(self._images.get, _name_keys(entry.name))), [])
        if len(named) != 1:
            raise LexiViewError(f"the project has {len(named) or 'no'} photos of this name")
        if entry.photo and entry.photo.exists():
            pair = load_photo(entry.photo, 64, entry.time).pixels, self.album.photo(named[0], 64)
            if np.abs(np.subtract(*map(miniature, pair), dtype=int)).mean() > _ALIKE:
                raise LexiViewError("the project's photo of this name is another picture")
        return named[0]


def _name_keys(name: str) -> Iterator[str]:
    """From the strictest to the loosest."""
    path = PurePosixPath(name.casefold())
    yield from (f"name {name}", f"file {path.name}", f"stem {path.stem}")


def _of_masks(source: Path, options: ReadOptions, finder: _Finder, progress: Progress) -> _Offer:
    corpus = read_annotations(source, progress, options)
    # In another tool's set, a photo with no shapes may be one that nobody has got to yet.
    is_ours = ((source if source.is_dir() else source.parent) / EXPORT_MANIFEST).exists()
    entries, offer = corpus.entries if corpus.classes else (), _Offer()
    is_word = [bool(name) and name != BACKGROUND for name in corpus.classes]
    if corpus.classes.count(BACKGROUND) > 1 or f"_{BACKGROUND}_" in corpus.classes:
        is_word = [bool(name) and number > 0 for number, name in enumerate(corpus.classes)]
    offer.words = {n + 1: [name] for n, name in enumerate(corpus.classes) if is_word[n]}
    numbers = np.array([*(np.arange(1, len(is_word) + 1) * is_word), VOID])

    def read(entry: Entry) -> tuple[int, Edits] | Skipped:
        try:
            image = finder.find(entry, finder.content(entry))
            size = finder.album.listing.size(image)
            if not entry.mask and is_ours and not entry.keywords:
                return image, Edits(reviewed=True, corrections=Mask.of(Runs.filled(size, NOTHING)))
            if not entry.mask:
                raise LexiViewError("it has no mask")
            classes, things = load_labels(entry.mask, size)
            if classes.max() >= len(is_word):
                raise LexiViewError(f"value {classes.max()} is in no list of classes")
        except LexiViewError as error:
            return Skipped(entry.name, str(error))
        runs = Runs.of(classes).combined(
            Runs.of(things), lambda c, t: numbers[c] << 16 | t % DRAFTED
        )
        background = np.isin(words_of(runs.values), (NOTHING, VOID))
        runs = runs.having(np.where(background, runs.values >> 16 << 16, runs.values))
        return image, Edits(reviewed=True, corrections=Mask.of(runs))

    def tick() -> None:
        progress("Reading masks", len(found), len(entries))

    found: dict[int, tuple[int, Edits] | Skipped] = {}
    with workers() as pool:
        found.update(pool.run(read, ((entry,) for entry in entries), tick))
    for which, entry in enumerate(entries):
        if isinstance(result := found[which], Skipped):
            offer.skipped.append(result)
        elif offer.edits.setdefault(*result) != result[1]:
            offer.skipped.append(Skipped(entry.name, "an earlier mask is of the same photo"))
    offer.skipped += corpus.skipped
    return offer


def _of_project(source: Path, finder: _Finder) -> _Offer:
    file, offer = open_file(source, in_place=False), _Offer()
    with file.connect() as database:
        records, edits = read_records(database, file), work.read_edits(database)
        vocabulary, seen = work.read_vocabulary(database), read_fingerprints(database)
    # The two projects may have taken their pixel digests at different sizes.
    ours = {found.content: finder.contents.get(found.digest) for found in seen}
    spellings = defaultdict(list)
    for text, number in vocabulary.spellings.items():
        spellings[number].append(text)
    offer.words = {n: [*spellings[n], word.name] for n, word in vocabulary.words.items()}
    for record in records:
        if edits.get(record.id, UNEDITED) == UNEDITED:
            continue
        try:
            # An absent image's path now leads to another photo, or to none.
            entry = record.entry if record.present else replace(record.entry, name="", photo=None)
            image = finder.find(entry, ours.get(record.content) or record.content)
            if finder.album.listing.size(image) != record.size:
                raise LexiViewError("the project's photo of this name has another size")
            offer.edits.setdefault(image, edits[record.id])
        except LexiViewError as error:
            offer.skipped.append(Skipped(record.entry.name, str(error)))
    return offer


def _numbers(vocabulary: Vocabulary, offer: _Offer) -> tuple[Vocabulary, Ints]:
    """With the words that the offer brings; and our number for each of its own."""
    used: set[int] = set()
    for edits in offer.edits.values():
        masks = filter(None, (edits.corrections, edits.draft, *(r.mask for r in edits.rivals)))
        used.update(edits.added, edits.removed, *(words_of(m.areas[0]).tolist() for m in masks))
    numbers = np.arange(2**16)
    for theirs in sorted(used & offer.words.keys()):
        *spellings, name = offer.words[theirs]
        spelt = vocabulary.spellings.get
        known = [*map(spelt, spellings), vocabulary.find(name), spelt(name)]
        vocabulary = vocabulary if any(known) else vocabulary.having([name])
        numbers[theirs] = next(filter(None, known), 0) or vocabulary.number(name)
    return vocabulary, numbers


def _renumbered(edits: Edits, numbers: Ints) -> Edits:
    def mask(old: Mask | None) -> Mask | None:
        if old is None:
            return None
        runs = old.runs
        return Mask.of(runs.having(numbers[words_of(runs.values)] << 16 | objects_of(runs.values)))

    return replace(
        edits,
        added=tuple(numbers[list(edits.added)].tolist()),
        removed=tuple(numbers[list(edits.removed)].tolist()),
        corrections=mask(edits.corrections),
        draft=mask(edits.draft),
        rivals=tuple(Rival(rival.origin, mask(rival.mask) or rival.mask) for rival in edits.rivals),
    )

"""A tagged collection as a source describes it, before any photo is analysed."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Split = Literal["train", "test"]
Credit = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Entry:
    """One image."""

    name: str
    """Unique in the corpus; for a photo, its path as the source gives it, with forward slashes.

    It never shows a path above the source's folder.
    """
    keywords: tuple[str, ...] = ()
    """Normalised and distinct, in the order given."""
    split: Split | None = None
    """Readers leave None where the source does not say; `read_corpus` fills every one."""
    photo: Path | None = None
    """Absolute. None in a corpus of blobs, and where `read_annotations` found no photo."""
    time: float | None = None
    """Seconds into `photo`, when that is a video."""
    mask: Path | str | None = None
    """The true mask: a picture, a YOLO file, or JSON text of shapes. `load_labels` reads each."""
    blobs: tuple[int, ...] | None = None
    """Each region's blob, from 0, in a corpus of blobs."""
    credit: Credit = ()
    """The photo's row of CREDITS.csv as (column, value), without the image column."""


@dataclass(frozen=True, slots=True)
class Skipped:
    """Something that was left out, and why."""

    name: str
    reason: str


@dataclass(frozen=True)
class Corpus:
    name: str
    format: str
    """What the source was understood to be, such as "keyword table"."""
    entries: tuple[Entry, ...]
    skipped: tuple[Skipped, ...] = ()
    classes: tuple[str, ...] = ()
    """The meaning of mask values 0, 1, ..., normalised like keywords; "" for an unused value."""
    blob_count: int | None = None
    """Set in a corpus of blobs."""
    split_given: bool = True
    """False when a hash of the names made the split."""
    notes: tuple[str, ...] = ()
    """Sentences on how the source was understood, such as which columns were taken."""
    headings: tuple[str, ...] = ()
    """A table's columns."""
    outside: int = 0
    """How many of the photos lie outside the source's folder."""
    unread: int = 0
    """After a glance at a large folder: its photos that have not been opened, and have no entry."""
    glanced: tuple[Entry, ...] = ()
    """In a large folder, the entries that a glance finds."""

"""Which images are for training and which for testing."""

import hashlib
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

from lexiview.document.entries import Corpus, Split
from lexiview.sources.keyframes import file_and_time

TEST_SHARE = 0.2
_PARTS = {
    "train": ("train", "training", "trainval"),
    "val": ("val", "valid", "validation", "dev"),
    "test": ("test", "testing", "eval", "evaluation"),
}
_PART_OF = {spelling: part for part, spellings in _PARTS.items() for spelling in spellings}


def part_named(label: str) -> str | None:
    """Which of "train", "val" and "test" a label such as "Training" or "val2017" means."""
    return _PART_OF.get(label.lower().rstrip("0123456789_- "))


def splits_of(parts: Iterable[str | None]) -> dict[str | None, Split | None]:
    """The side of the split for each of a source's `parts`.

    Validation images are the test images of a source that has no others; else they train.
    """
    validation: Split = "train" if "test" in set(parts) else "test"
    return {"train": "train", "val": validation, "test": "test", None: None}


def hashed_split(name: str) -> Split:
    """A side that depends on nothing but `name`, and is the same for all frames of a video."""
    text = unicodedata.normalize("NFC", file_and_time(name)[0]).encode(errors="surrogatepass")
    number = int.from_bytes(hashlib.sha256(text).digest()[:4])
    return "test" if number < TEST_SHARE * 2**32 else "train"


def fill_split(corpus: Corpus) -> Corpus:
    """Give every image a side. Where the source marks test images, the unmarked ones train."""
    given = {entry.split for entry in corpus.entries}
    entries = tuple(
        entry
        if entry.split
        else replace(entry, split="train" if "test" in given else hashed_split(entry.name))
        for entry in corpus.entries
    )
    return replace(corpus, entries=entries, split_given=given != {None})

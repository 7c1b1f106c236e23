"""Which images are for training and which for testing: one rule for every format."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from lexiview.document.entries import Split
from lexiview.sources.keyframes import file_and_time
from lexiview.sources.names import (
    file_name,
    folded,
    folder_of,
    is_media,
    photo_name,
    stem_of,
    without_suffix,
)
from lexiview.sources.source import Item, Source

TEST_SHARE = 0.2
_PARTS = {
    "train": ("trainval", "trainaug", "train", "training"),
    "val": ("val", "valid", "validation", "dev"),
    "test": ("test", "testing", "eval", "evaluation"),
}
_PART_OF = {spelling: part for part, spellings in _PARTS.items() for spelling in spellings}
_SPELLING = re.compile(rf"(?<![a-z])({'|'.join(_PART_OF)})(?:set|data|list|images)?(?![a-z])")
_FIRST_PHOTO = re.compile(r".+?\.(?:jpe?g|png|bmp|tiff?|webp)(?=\s)", re.IGNORECASE)


@lru_cache(maxsize=4096)
def part_named(label: str) -> str | None:
    """Which of "train", "val" and "test" a label such as "Training set" or "val2017" means."""
    match = _SPELLING.fullmatch(re.sub(r"[\W\d_]", "", label.lower()))
    return _PART_OF[match[1]] if match else None


def part_in(path: str) -> str | None:
    """The part that a path such as "instances_val2017.json" or "seg_train/" mentions first."""
    return _mention(path)[1]


def parts_of(paths: Sequence[str]) -> list[str | None]:
    """The part of each path, where its name has a counterpart: train-jpg/ beside test-jpg/.

    So a lone train/ holds photos of trains, and "Train station" is no part at all.
    """
    mentions = {path: _mention(path) for path in set(paths)}
    parts = defaultdict(set)
    for rest, part in mentions.values():
        parts[rest].add(part)
    return [
        part if len(parts[rest]) > 1 else None for rest, part in map(mentions.__getitem__, paths)
    ]


def _mention(path: str) -> tuple[str | None, str | None]:
    """The other letters of the first step that mentions a part, and that part."""
    for step in path.lower().split("/"):
        if match := _SPELLING.search(step):
            return re.sub(r"[\W\d_]", "", _SPELLING.sub("", step)), _PART_OF[match[1]]
    return None, None


class SplitLists:
    """Files such as train.txt, which name a photo on each line. A later file wins."""

    def __init__(self, source: Source, files: Iterable[str]) -> None:
        lines: dict[str, str] = {}
        for file in files:
            with source.skipping(source.relative(file)):
                names = filter(None, map(str.strip, source.text(file).splitlines()))
                lines |= dict.fromkeys(map(_listed, names), file)
        self._files: dict[str, set[str]] = defaultdict(set)
        for line, file in lines.items():
            for tail in _tails(line):
                self._files[tail].add(file)

    def naming(self, path: str) -> set[str]:
        """The lists whose lines agree best with the end of a photo's path."""
        tails = _tails(_listed(path))
        return next((self._files[tail] for tail in tails if tail in self._files), set())

    def part(self, path: str) -> str | None:
        parts = {part_in(file_name(file)) for file in self.naming(path)}
        return parts.pop() if len(parts) == 1 else None


def in_order(lists: Iterable[str]) -> list[str]:
    """trainval.txt comes before the lists that divide it."""
    spellings = list(_PART_OF)

    def rank(file: str) -> int:
        match = _SPELLING.search(stem_of(file).lower().replace("train_val", "trainval"))
        return spellings.index(match[1]) if match else -1

    return sorted(lists, key=rank)


def _listed(line: str) -> str:
    """A line may go on with a class or a mask."""
    name = match[0] if (match := _FIRST_PHOTO.match(line)) else line
    return folded(photo_name(without_suffix(name) if is_media(name) else name))


def _tails(path: str) -> list[str]:
    steps = path.split("/")
    return ["/".join(steps[-length:]) for length in (3, 2, 1)]


def give_parts(source: Source, items: list[Item]) -> None:
    """Where the annotations give no split, take it from split lists, or else from folders."""
    if any(item.part for item in items):
        return
    paths = [
        source.relative(item.photo or "".join(item.near[:1] + item.stated[:1])) for item in items
    ]
    files = [f for f in source.ending(".txt") if f not in source.used and part_in(file_name(f))]
    parts: list[str | None] = []
    if files:
        lists = SplitLists(source, in_order(files))
        parts = [lists.part(path) for path in paths]
        source.used -= set(files).difference(*map(lists.naming, paths))
    if len(set(parts)) < 2:
        parts = parts_of([folder_of(path) for path in paths])
    for item, part in zip(items, parts, strict=True):
        item.part = part


def sides_of(parts: Iterable[str | None]) -> dict[str | None, Split | None]:
    """The side of the split for each of a source's `parts`; None leaves it to the hash.

    Validation images are the test images of a source that has no others; else they train. Where
    the source has test images, the unmarked ones train.
    """
    given = set(parts)
    return {
        "train": "train",
        "val": "train" if "test" in given else "test",
        "test": "test",
        None: "train" if given & {"val", "test"} else None,
    }


def hashed_split(name: str) -> Split:
    """A side that depends on nothing but `name`, and is the same for all frames of a video."""
    text = unicodedata.normalize("NFC", file_and_time(name)[0]).encode(errors="surrogatepass")
    number = int.from_bytes(hashlib.sha256(text).digest()[:4])
    return "test" if number < TEST_SHARE * 2**32 else "train"

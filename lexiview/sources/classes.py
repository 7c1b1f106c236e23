"""The lists that say what the values and colours of masks mean."""

import csv
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from lexiview.document.keywords import normalise
from lexiview.errors import LexiViewError

BACKGROUND = "background"
IGNORED = "__ignore__"
"""labelme's name for the pixels that are not scored."""
REVIEWED = "reviewed"
"""The flag that our labelme export gives a reviewed image. It is no keyword."""
NAME_FILES = ("classes.txt", "class_names.txt", "_classes.csv")
COLOUR_FILES = ("labelmap.txt", "label_colors.txt", "class_dict.csv", "label_class_dict.csv")

_RGB = r"(?P<r>\d+)[,\s]+(?P<g>\d+)[,\s]+(?P<b>\d+)"
_COLOUR_LINES = (
    re.compile(rf"(?P<name>.*):\s*(?:{_RGB})?:[^:]*:[^:]*"),  # CVAT
    re.compile(rf"{_RGB}\s+(?P<name>.+)"),  # CamVid
    re.compile(rf"(?P<name>.+?)[:,\s]+{_RGB}:?"),
)
_NO_WORDS = ("", BACKGROUND, "void", "unlabeled", "unlabelled", IGNORED)


@dataclass(frozen=True)
class ClassList:
    names: tuple[str, ...]
    colours: tuple[tuple[int, int], ...] = ()
    """Pairs of a colour as 0xRRGGBB and its class's number."""


@lru_cache(maxsize=4096)
def class_name(text: str) -> str:
    """Normalised, and empty for the placeholders that keep the numbers in an export's list."""
    name = normalise(text)
    if re.fullmatch(r"_unused_\d+", name):
        return ""
    return BACKGROUND if name.strip("_") == BACKGROUND else name


def words_among(names: Iterable[str]) -> tuple[str, ...]:
    """The classes of a mask that are keywords."""
    return tuple(dict.fromkeys(name for name in names if name not in _NO_WORDS))


def numbered(names: Iterable[str]) -> dict[str, int]:
    """The background, and then alphabetical, so that a training and a test file agree."""
    return {name: n for n, name in enumerate([BACKGROUND, *sorted(set(names) - {BACKGROUND, ""})])}


def read_class_list(folder: Path, read: Callable[[str], str]) -> ClassList | None:
    """From the lists in `folder`, whose text `read` gives."""
    plain, coloured = (_first(folder, names) for names in (NAME_FILES, COLOUR_FILES))
    names = _names(plain, read(plain.as_posix())) if plain else ()
    if not coloured:
        return ClassList(names) if names else None
    lines = [n for n in map(str.strip, read(coloured.as_posix()).splitlines()) if n[:2] != "# "]
    rows = [next(filter(None, (form.fullmatch(n) for form in _COLOUR_LINES)), None) for n in lines]
    listed = [(class_name(row["name"].strip('"')), row) for row in rows if row]
    if not listed:  # Roboflow's labelmap.txt has only names
        return ClassList(names or tuple(class_name(line) for line in lines if line))
    names = names or tuple(name for name, _ in listed)
    number_of = {name: n for n, name in reversed(list(enumerate(names)))}
    colours = (
        (
            int(row["r"]) << 16 | int(row["g"]) << 8 | int(row["b"]),
            n if names[n : n + 1] == (name,) else number_of.get(name, n),
        )
        for n, (name, row) in enumerate(listed)
        if row["r"]
    )
    return ClassList(names, tuple(colours))


def nearest_list(mask: Path) -> Path | None:
    """The folder at or above a mask that has a list of classes."""
    return next((f for f in mask.parents[:5] if _first(f, NAME_FILES + COLOUR_FILES)), None)


def _first(folder: Path, names: tuple[str, ...]) -> Path | None:
    spellings = (folder / spelt for name in names for spelt in (name, name.capitalize()))
    return next(filter(Path.is_file, spellings), None)


def _names(path: Path, text: str) -> tuple[str, ...]:
    lines = text.rstrip().splitlines()
    if path.suffix == ".txt":
        return tuple(map(class_name, lines))
    rows = [row for row in csv.reader(lines[1:]) if row]
    if not all(len(row) == 2 and re.fullmatch(r"\d{1,4}", row[0].strip()) for row in rows):
        raise LexiViewError(f"{path}: each row should be a pixel value and a class.")
    names = {int(value): class_name(name) for value, name in rows}
    return tuple(names.get(value, "") for value in range(max(names, default=-1) + 1))

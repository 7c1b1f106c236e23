"""What each column of a keyword table holds, told by its heading."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from lexiview.document.keywords import normalise
from lexiview.sources.splits import part_named

# Headings without case, punctuation or a plural s. An earlier one wins over a later one.
_PHOTO_WORDS = ("image", "img", "photo", "picture", "video", "source", "relative", "")
_IMAGE = (
    *(word + kind for kind in ("path", "filepath", "file", "filename") for word in _PHOTO_WORDS),
    *(word + kind for kind in ("", "name", "id") for word in _PHOTO_WORDS if word + kind),
)
_KEYWORDS = (
    *("keyword", "keywordlist", "tag", "taglist", "label", "word", "subject", "annotation"),
    *("concept", "term", "classe", "clas", "classname", "category", "categorie", "object"),
)
_SPLIT = ("split", "datasplit", "traintest", "subset", "partition")
_MASK = ("mask", "maskpath", "maskfile", "maskfilename")
_MAYBE_SPLIT = ("set", "dataset", "usage", "fold", "phase")

_YES = re.compile(r"1([.,]0*)?(e\+?0+)?|true|yes|y|x|✓")
_NO = re.compile(r"0([.,]0*)?(e\+?0+)?|-1|false|no|n|")


@dataclass(frozen=True)
class Columns:
    """Column numbers, from 0."""

    image: int
    keywords: tuple[int, ...]
    """Columns of words, such as "keywords" or "tag 1", "tag 2"."""
    flags: tuple[int, ...]
    """Columns headed by a word, which hold 1 where the image has it."""
    split: int | None
    mask: int | None


@lru_cache(maxsize=256)
def flag(cell: str) -> bool | None:
    """What a cell of a 0/1 column says, or None if it is neither."""
    plain = unicodedata.normalize("NFKC", cell).lower()
    return True if _YES.fullmatch(plain) else False if _NO.fullmatch(plain) else None


def image_column(header: Sequence[str]) -> int | None:
    """The column that is headed as the image's name."""
    return next(iter(_headed(header, _IMAGE)), None)


def is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and image_column(cells) is not None


def find_columns(header: Sequence[str], columns: Sequence[Sequence[str]]) -> Columns:
    """Give a role to each of `columns`, the cells under `header`."""
    values = [Counter(filter(None, column)) for column in columns]
    flags = [n for n, counts in enumerate(values) if header[n] and _are_flags(counts)]
    # Among several 0/1 columns, "mask" or "label" is a word like the others.
    words = flags if sum(any(map(flag, values[n])) for n in flags) > 1 else []
    roles = ["" if n in words else heading for n, heading in enumerate(header)]
    keywords = _headed(roles, _KEYWORDS)
    split = _headed(roles, _SPLIT) or [
        n for n in _headed(roles, _MAYBE_SPLIT) if all(map(part_named, values[n]))
    ]
    return Columns(
        image=(_headed(roles, _IMAGE) or _headed(header, _IMAGE))[0],
        keywords=tuple(keywords),
        flags=() if keywords else tuple(flags),
        split=next(iter(split), None),
        mask=next(iter(_headed(roles, _MASK)), None),
    )


def _are_flags(counts: Counter[str]) -> bool:
    """Whether at least half of the filled cells are 0 or 1: a typing slip must not hide a word."""
    strays = sum(count for cell, count in counts.items() if flag(cell) is None)
    row_numbers = len(counts) == counts.total() and all(map(str.isdigit, counts))
    return not strays or (2 * strays <= counts.total() and not row_numbers)


def _headed(header: Sequence[str], spellings: Sequence[str]) -> list[int]:
    """The columns with the first of `spellings` that any has."""
    plain = [re.sub(r"\(.*\)|[\W\d_]", "", normalise(cell)).removesuffix("s") for cell in header]
    spelling = next((spelling for spelling in spellings if spelling in plain), None)
    return [n for n, heading in enumerate(plain) if heading == spelling]

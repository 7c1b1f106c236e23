"""What each column of a keyword table holds, told by its heading and its cells."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from lexiview.document.keywords import normalise
from lexiview.errors import AmbiguousSource
from lexiview.sources.names import is_media, some_of
from lexiview.sources.options import ReadOptions
from lexiview.sources.splits import part_named

# Headings without case, punctuation or a plural s. An earlier one wins over a later one.
_PHOTO_WORDS = ("image", "img", "photo", "picture", "video")
_PATH_WORDS = ("path", "filepath", "file", "filename")
_IMAGE = (
    *(word + kind for kind in _PATH_WORDS for word in (*_PHOTO_WORDS, "source", "relative", "")),
    *(word + kind for kind in ("", "name", "id", "index", "url") for word in _PHOTO_WORDS),
    *("fname", "name", "id", "source"),
)
_KEYWORDS = (
    *("groundtruth", "keyword", "keywordlist", "tag", "taglist", "label", "labelname", "word"),
    *("subject", "annotation", "concept", "term", "classe", "clas", "classname", "classlabel"),
    *("category", "categorie", "categoryname", "object", "choice", "detection", "region"),
    "findinglabel",
)
_SPLIT = ("split", "datasplit", "traintest", "subset", "partition")
_MAYBE_SPLIT = ("set", "dataset", "usage", "fold", "phase", "stage", "mode", "type", "splitname")
_MASK = ("mask", "maskpath", "maskfile", "maskfilename")
_CONFIDENCE = ("confidence", "conf", "present", "presence", "ispresent")
_MAYBE_CONFIDENCE = ("score", "probability", "prob", "value")

_YES = re.compile(r"1([.,]0*)?(e\+?0+)?|true|yes|y|x|✓")
_NO = re.compile(r"0([.,]0*)?(e\+?0+)?|-1|false|no|n|")
_NUMBER = re.compile(r"-?[\d.,]+(e[-+]?\d+)?")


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
    confidence: int | None
    """Holds 0 where the image does not have the row's keywords."""

    def described(self, header: Sequence[str]) -> str:
        roles = {
            "images": (self.image,),
            "keywords": self.keywords,
            "a keyword each": self.flags,
            "the split": (self.split,),
            "masks": (self.mask,),
            "whether a keyword is present": (self.confidence,),
        }
        taken = {n for columns in roles.values() for n in columns}
        roles["nothing"] = tuple(n for n in range(len(header)) if n not in taken and header[n])
        quoted = {r: [f"'{header[n]}'" for n in ns if n is not None] for r, ns in roles.items()}
        return f"Columns: {'; '.join(f'{some_of(q)} for {r}' for r, q in quoted.items() if q)}."


@lru_cache(maxsize=256)
def flag(cell: str) -> bool | None:
    """What a cell of a 0/1 column says, or None if it is neither."""
    plain = unicodedata.normalize("NFKC", cell).lower()
    return True if _YES.fullmatch(plain) else False if _NO.fullmatch(plain) else None


def image_column(header: Sequence[str]) -> int | None:
    """The column that is headed as the image's name."""
    return next((columns[0] for columns in _headed(header, _IMAGE)), None)


def is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and not any(map(is_media, cells)) and image_column(cells) is not None


def find_columns(
    file: str, header: Sequence[str], columns: Sequence[Sequence[str]], options: ReadOptions
) -> Columns:
    """Give a role to each of `columns`, the cells under `header`."""

    def ask(problem: str, option: str) -> AmbiguousSource:
        advice = f"Choose with --{option.replace('_', '-').removesuffix('s')}"
        message = f"{file}: {problem}. {advice}. The headings are: {some_of(header, 20)}."
        return AmbiguousSource(message, option, tuple(header))

    def named(name: str, option: str) -> int:
        for spelt in (str, normalise):
            if spelt(name) in (headings := [spelt(heading) for heading in header]):
                return headings.index(spelt(name))
        raise ask(f"no column is headed '{name}'", option)

    values = cache(lambda n: Counter(filter(None, columns[n])))

    def is_text(n: int) -> bool:
        return not all(flag(cell) is not None or _NUMBER.fullmatch(cell) for cell in values(n))

    flags = [n for n in range(len(header)) if header[n] and _are_flags(values(n))]
    # Among several 0/1 columns, "mask" or "label" is a word like the others.
    words = set(flags if sum(any(map(flag, values(n))) for n in flags) > 1 else ())
    roles = ["" if n in words else heading for n, heading in enumerate(header)]
    mask = next((same[0] for same in _headed(roles, _MASK)), None)

    if options.image_column:
        image = named(options.image_column, "image_column")
    else:
        headed = [same[0] for same in _headed(roles, _IMAGE) or _headed(header, _IMAGE)]
        photos = [
            n for n, cells in enumerate(columns) if n != mask and any(map(is_media, cells[:50]))
        ]
        if not (likely := [n for n in headed if n in photos] or photos[:2] or headed):
            raise ask("no column is headed 'image', and none names photos", "image_column")
        if (image := likely[0]) not in headed and len(likely) > 1:
            raise ask("several columns name photos", "image_column")

    if options.split_column is None:
        maybe = [
            same for same in _headed(roles, _MAYBE_SPLIT) if all(map(part_named, values(same[0])))
        ]
        split = next((same[0] for same in _headed(roles, _SPLIT) + maybe), None)
    else:
        split = named(options.split_column, "split_column") if options.split_column else None

    flags = [n for n in flags if n not in (image, split, mask)]
    if options.keyword_columns:
        keywords = [named(name, "keyword_columns") for name in options.keyword_columns]
        as_words = len(keywords) > 1 or not _headed([header[keywords[0]]], _KEYWORDS)
        flags, keywords = (keywords, []) if as_words and {*keywords} <= {*flags} else ([], keywords)
    else:
        # Names win over numbers, as in "label" and "label_name".
        kinds = [same for same in _headed(roles, _KEYWORDS) if image not in same]
        keywords = min(kinds, key=lambda same: not any(map(is_text, same)), default=[])
        others = sorted(set(range(len(header))) - {image, split, mask, *flags})
        texts = list(filter(is_text, others))
        if not keywords and not flags:
            raise ask(
                "no column is headed 'keywords', and none holds only 0 and 1", "keyword_columns"
            )
        if not keywords and texts and (len(words) < 2 or _headed(header, _CONFIDENCE)):
            problem = f"the keywords could be '{header[texts[0]]}' or '{header[flags[0]]}'"
            raise ask(problem, "keyword_columns")

    repeats = len(values(image)) < values(image).total()
    sure = _headed(header, _CONFIDENCE + _MAYBE_CONFIDENCE * repeats) if keywords else []
    confidence = next((n for n, *_ in sure if n not in keywords and not is_text(n)), None)
    return Columns(
        image, tuple(keywords), () if keywords else tuple(flags), split, mask, confidence
    )


def _are_flags(counts: Counter[str]) -> bool:
    """Whether at least half of the filled cells are 0 or 1: a typing slip must not hide a word."""
    if len(counts) > 50:
        return False
    strays = sum(count for cell, count in counts.items() if flag(cell) is None)
    row_numbers = len(counts) == counts.total() and all(map(str.isdigit, counts))
    return not strays or (2 * strays <= counts.total() and not row_numbers)


def _headed(header: Sequence[str], spellings: Sequence[str]) -> list[list[int]]:
    """The columns with each of `spellings` that any has."""
    plain = [re.sub(r"\(.*\)|[\W\d_]", "", normalise(c[:200])).removesuffix("s") for c in header]
    return [[n for n, h in enumerate(plain) if h == s] for s in spellings if s in plain]

"""The ways in which people join several keywords in one text."""

import ast
import re
from collections.abc import Sequence

from lexiview.document.keywords import distinct

_FORMULA_GUARD = re.compile(r"^\s*'(?=[=+\-@])")
_LIST = re.compile(r"""\[\s*(("[^"\\\n]*"|'[^'\\\n]*')\s*(,\s*|(?=\])))*\]""")


def unguard(cell: str) -> str:
    """Remove the apostrophe that keeps a spreadsheet from running a cell as a formula."""
    return _FORMULA_GUARD.sub("", cell)


def split_keywords(texts: Sequence[str], separators: str = "|,") -> list[tuple[str, ...]]:
    """The keywords in each of a source's `texts`.

    Semicolons and line breaks always part keywords. The other `separators` may also be part of one,
    as in "Washington, DC; city", so they part keywords only where they are the source's habit, or
    where every piece is a keyword elsewhere.
    """
    texts = [_unlist(text) for text in texts]
    habit = max(";" + separators, key=lambda mark: sum(mark in text for text in texts))
    parting = re.compile(f"[;\uff1b\n\r{habit}]")
    lists = [distinct(parting.split(text)) for text in texts]
    known = {word for words in lists for word in words}
    joined = {}
    for mark in separators:
        for word in known:
            if mark in word and known.issuperset(pieces := distinct(word.split(mark))):
                joined[word] = pieces
    if not joined:
        return lists
    return [distinct(p for word in words for p in joined.get(word, (word,))) for words in lists]


def _unlist(text: str) -> str:
    """A data frame saves a list of words as its Python or JSON literal."""
    return ";".join(ast.literal_eval(text)) if _LIST.fullmatch(text) else text

"""One spelling for each keyword."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

# Zero-width spaces and byte-order marks arrive with pasted text and would make twin words.
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u2060\ufeff]")


@lru_cache(maxsize=65_536)
def normalise(text: str) -> str:
    """NFC, lower case, trimmed, with single spaces inside."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).lower().split()))


def distinct(words: Iterable[str]) -> tuple[str, ...]:
    """Normalise `words`, and drop blanks and repeats."""
    return tuple(filter(None, dict.fromkeys(map(normalise, words))))

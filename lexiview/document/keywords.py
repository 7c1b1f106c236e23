"""One spelling for each keyword."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

# Zero-width spaces and byte-order marks arrive with pasted text and would make twin words.
# Control codes, lone surrogates and non-characters are not allowed in XML or YAML.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u00ad\u200b\u2060\ud800-\udfff\ufeff\ufffe\uffff]"
)


@lru_cache(maxsize=65_536)
def normalise(text: str) -> str:
    """NFC, lower case, trimmed, with single spaces inside."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).lower().split()))


def distinct(words: Iterable[str]) -> tuple[str, ...]:
    """Normalise `words`, and drop blanks and repeats."""
    return tuple(filter(None, dict.fromkeys(map(normalise, words))))

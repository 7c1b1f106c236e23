"""Words to merge, and words that name no visible thing. The lists are English."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from lexiview.locations import RESOURCES
from lexiview.suggestions.spelling import plain, stem

_PATTERNS = {
    "a date or time": r"((spring|summer|autumn|fall|winter|[a-z]+(ary|ber)|march|april|may|june"
    r"|july|august)[-_ ]?)?(19|20)\d\d(s|([-_./ ]?\d\d?){1,2})?|\d\d?[-./]\d\d?[-./]\d{2,4}",
    "a camera or program": r"(canon|nikon|sony|fuji(film)?|olympus|pentax|leica|lumix|iphone|eos)"
    r"[-_ ]?([a-z]+[-_ ]){0,2}[a-z-]{0,4}\d.*|shot ?(on|with) ?\w+",
    "a camera setting": r"iso ?\d+|f/\d+(\.\d)?|f\d+\.\d|(\d+-)?\d\d+ ?mm( f/?[\d.]+)?|1/\d+ ?s",
    "a note on the file": r"(img|dsc[fn]?|pxl)[-_ ]?\d[\d_]*|.+\.(jpe?g|png|tiff?|heic)|©.*"
    r"|(https?://|www\.)\S+|(geo|exif|uploaded|darktable)[:|].+|[1-5] ?stars?",
}


class Merge(NamedTuple):
    word: str
    into: str
    """The commonest word of its kind, which is itself merged into none."""
    reason: str
    """spelling, plural or synonym."""


def words_to_merge(counts: Mapping[str, int]) -> list[Merge]:
    """From each word's number of photos. The commonest come first."""
    synonyms = _synonyms()
    known = {*map(plain, counts), *synonyms}
    kept: dict[str, str] = {}
    merges = []
    for word in sorted(counts, key=lambda word: (-counts[word], len(word), word)):
        key = stem(word, known)
        into = kept.setdefault(synonyms.get(plain(word)) or synonyms.get(key, key), word)
        if into != word:
            reason = "plural" if key == stem(into, known) else "synonym"
            merges.append(Merge(word, into, "spelling" if plain(word) == plain(into) else reason))
    return merges


def invisible_words(words: Iterable[str]) -> dict[str, str]:
    """The words that no region can show, each with what it is instead, such as "a place"."""
    listed = _invisible()
    found = {word: listed.get(stem(word, listed)) or _pattern_of(word) for word in words}
    return {word: reason for word, reason in found.items() if reason}


def _pattern_of(word: str) -> str | None:
    matches = (name for name, pattern in _PATTERNS.items() if re.fullmatch(pattern, word.lower()))
    return next(matches, None)


@cache
def _synonyms() -> dict[str, str]:
    """Each listed word's plain form, to that of the first in its line."""
    lines = [[*map(plain, line.split(", "))] for line in _lines("synonyms.txt")]
    return {word: line[0] for line in lines for word in line}


@cache
def _invisible() -> dict[str, str]:
    lines = (line.split(": ") for line in _lines("invisible_words.txt"))
    return {plain(word): reason for reason, words in lines for word in words.split(", ")}


def _lines(name: str) -> list[str]:
    text = (RESOURCES / name).read_text(encoding="utf-8")
    return [line for line in text.splitlines() if not line.startswith("#")]

"""One list of keywords from the several copies that a photo's XMP and other fields hold."""

import re
import unicodedata
from collections.abc import Sequence
from xml.etree.ElementTree import Element

IPTC_LENGTH = 64
"""The bytes at which IPTC cuts a keyword."""

_SUBJECT = "{http://purl.org/dc/elements/1.1/}subject"
_JOINED = "{http://ns.adobe.com/pdf/1.3/}Keywords"
_GUESSES = "{urn:lexiview:xmp:1:}Added"
_BAR_PATHS = (
    "{http://ns.adobe.com/lightroom/1.0/}hierarchicalSubject",
    "{http://ns.iview-multimedia.com/mediapro/1.0/}CatalogSets",
)
_SLASH_PATHS = (
    "{http://www.digikam.org/ns/1.0/}TagsList",
    "{http://ns.microsoft.com/photo/1.0/}LastKeywordXMP",
    "{http://ns.microsoft.com/photo/1.0}LastKeywordXMP",
)
_BEYOND_ASCII = re.compile(r"(?:(?:[^ -~]|\?)[@-~]?)+")
"""In some code pages a character's second byte looks like a letter."""
_WESTERN = frozenset(bytes(range(256)).decode("cp1252", "replace"))


def keywords_in(packets: Sequence[Element], flat: list[str]) -> list[str]:
    """The keywords, as written, of a photo's XMP `packets` and of its `flat` other fields.

    A hierarchy gives its leaves, though photo managers copy the ancestors into the flat lists.
    """
    subjects = _items(packets, _SUBJECT)
    nested = [word.split("|") for word in _items(packets, *_BAR_PATHS)]
    # A slash can also be part of a word, as in "style/b/w"; the other fields tell.
    spelt = {"/".join(path) for path in nested}
    slashed = [word for word in _items(packets, *_SLASH_PATHS) if word not in spelt]
    nested += [_steps(word, subjects) for word in slashed]
    # Windows writes the whole path as the keyword.
    leaves = {"/".join(path): path[-1] for path in nested if len(path) > 1}
    # One field joins the keywords with commas, which also splits "Paris, Texas".
    pieces = {piece.strip() for word in subjects for piece in word.split(",")}
    for text in _items(packets, _JOINED):
        words = (word.strip(' "') for word in text.split(";" if ";" in text else ","))
        flat = flat + [word for word in words if word not in pieces]
    flat = without_copies(flat, subjects + [p[-1] for p in nested])
    paths = [leaves.get(word, word).split("|") for word in subjects + flat] + nested

    dropped = {step for path in paths for step in path[:-1]}
    dropped -= {path[-1] for path in nested}  # those were also assigned by themselves
    # darktable files its own bookkeeping, such as darktable|format|jpg, among the keywords.
    dropped |= {step for path in paths if path[0] == "darktable" for step in path}
    # A model's guesses, from our own sidecars, are nothing to learn from or to score against.
    dropped |= {"", *_items(packets, _GUESSES)}
    return list(dict.fromkeys(path[-1] for path in paths if path[-1] not in dropped))


def without_copies(words: list[str], originals: list[str]) -> list[str]:
    """The `words` that are not one of `originals` after a cut or a trip through a code page."""
    lost = set(originals).difference(words)
    return [w for w in words if w in originals or not any(_is_copy(w, other) for other in lost)]


def _is_copy(word: str, original: str) -> bool:
    cut = len(word.encode()) > IPTC_LENGTH - 4
    if cut:  # perhaps in the middle of a character
        word = word.rstrip("?.\ufffd") or word
    # Text in an unknown code page was read as Windows-1252, or had "?" for what the page lacks.
    if _BEYOND_ASCII.search(word) and _WESTERN.issuperset(word):
        word, original = _BEYOND_ASCII.sub("?", word), _BEYOND_ASCII.sub("?", original)
    elif word.isascii() and not cut:
        original = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", original))
    return original.startswith(word) if cut else original == word


def _steps(path: str, subjects: list[str]) -> list[str]:
    """The steps of a path with slashes, whose leaf may be one of `subjects` that has a slash."""
    leaf = max((word for word in subjects if path.endswith(f"/{word}")), key=len, default="")
    return [*path.removesuffix(f"/{leaf}").split("/"), leaf] if leaf else path.split("/")


def _items(packets: Sequence[Element], *tags: str) -> list[str]:
    """The texts of fields, which XMP may write as elements or as attributes."""
    texts: list[str] = []
    for element in (element for packet in packets for element in packet.iter()):
        if element.tag in tags:
            texts += element.itertext()
        texts += [element.attrib[tag] for tag in tags if tag in element.attrib]
    return [text.strip() for text in texts if text.strip()]

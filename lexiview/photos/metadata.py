"""The keywords that photo managers write into photos and XMP sidecars."""

import re
import struct
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree
from PIL import Image, IptcImagePlugin, PngImagePlugin

from lexiview.errors import LexiViewError
from lexiview.photos.opening import open_image
from lexiview.photos.suffixes import is_video
from lexiview.photos.text import decode
from lexiview.photos.video import video_tags

_SUBJECT = "{http://purl.org/dc/elements/1.1/}subject"
_GUESSES = "{urn:lexiview:xmp:1:}Added"
_HIERARCHIES = {
    "{http://ns.adobe.com/lightroom/1.0/}hierarchicalSubject": "|",
    "{http://www.digikam.org/ns/1.0/}TagsList": "/",
}
_IPTC_KEYWORDS = (2, 25)


def embedded_metadata(path: Path) -> tuple[bytes, list[str]]:
    """A photo's or video's XMP packet, and its IPTC or container keywords. No pixel is decoded."""
    if is_video(path):
        tags = video_tags(path)
        return tags.get("xmp", "").encode(), re.split("[;,]", tags.get("keywords", ""))
    with open_image(path) as image:
        if image.format == "PNG":
            _read_late_text(image, path)
        return image.info.get("xmp") or b"", _iptc_keywords(image)


def keywords_in(packet: bytes, flat: list[str], path: Path) -> list[str]:
    """The keywords of the XMP `packet` from `path`, with those of `flat`, as written."""
    try:
        root = ElementTree.fromstring((decode(packet) or "").strip("\0 \t\r\n") or "<x/>")
    except (ParseError, DefusedXmlException) as error:
        raise LexiViewError(f"{path}: its XMP is not valid ({error}).") from error
    return _leaves(root, flat)


def _leaves(root: Element, flat: list[str]) -> list[str]:
    """Photo managers also copy a keyword's ancestors, such as "Places", into the flat lists."""
    paths = [word.split("|") for word in _items(root, _SUBJECT) + flat]
    nested = [word.split(mark) for tag, mark in _HIERARCHIES.items() for word in _items(root, tag)]
    ancestors = {step for path in paths + nested for step in path[:-1]}
    # darktable files its own bookkeeping, such as darktable|format|jpg, among the keywords.
    ancestors |= {path[-1] for path in paths + nested if path[0] == "darktable"}
    # A keyword that is the end of one hierarchy stays, though it is an ancestor in another.
    ancestors -= {path[-1] for path in nested if len(path) > 1 and path[0] != "darktable"}
    # A model's guesses, from our own sidecars, are nothing to learn from or to score against.
    dropped = ancestors | set(_items(root, _GUESSES))
    return [path[-1] for path in paths + nested if path[-1] not in dropped]


def _items(root: Element, tag: str) -> list[str]:
    return [text.strip() for field in root.iter(tag) for text in field.itertext() if text.strip()]


def _iptc_keywords(image: Image.Image) -> list[str]:
    try:
        found = (IptcImagePlugin.getiptcinfo(image) or {}).get(_IPTC_KEYWORDS) or []  # type: ignore[arg-type]
    except (SyntaxError, OSError, IndexError):  # a damaged block spoils neither pixels nor XMP
        return []
    return [decode(word) or "" for word in ([found] if isinstance(found, bytes) else found) if word]


def _read_late_text(image: Image.Image, path: Path) -> None:
    """Pillow reaches a PNG's text after the pixels only by decoding them; this steps over them."""
    with path.open("rb") as file:
        file.seek(8)
        stream = PngImagePlugin.PngStream(file)
        while len(head := file.read(8)) == 8 and head[4:] != b"IEND":
            length, kind = struct.unpack(">I4s", head)
            start = file.tell()
            if kind in (b"iTXt", b"zTXt", b"tEXt"):
                stream.call(kind, start, length)
            file.seek(start + length + 4)
        image.info.update(stream.im_info)

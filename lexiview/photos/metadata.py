"""The fields in which photo managers and Windows store a photo's keywords."""

import re
import struct
from contextlib import suppress
from pathlib import Path

from PIL import ExifTags, Image, IptcImagePlugin, PngImagePlugin

from lexiview.errors import LexiViewError
from lexiview.photos.opening import open_image
from lexiview.photos.suffixes import is_video
from lexiview.photos.text import is_utf8, parse_xml
from lexiview.photos.video import video_tags
from lexiview.photos.xmp import IPTC_LENGTH, keywords_in, without_copies

# A damaged field spoils neither the pixels nor the other fields.
_DAMAGE = (SyntaxError, OSError, LookupError, TypeError, ValueError, struct.error)
_IPTC_KEYWORDS = (2, 25)
_IPTC_START = re.compile(rb"\x1c[\x01\x02]")


def embedded_metadata(path: Path, encoding: str | None = None) -> tuple[bytes, list[str]]:
    """A photo's or video's XMP packet, and the keywords of its other fields. No pixel is decoded.

    IPTC that is not UTF-8 is in `encoding`, or else in Windows-1252, as exiftool takes it.
    """
    if is_video(path):
        tags = video_tags(path)
        packet, flat = tags.get("xmp", "").encode(), re.split("[;,]", tags.get("keywords", ""))
    else:
        with open_image(path) as image:
            if image.format == "PNG":
                with suppress(*_DAMAGE):
                    _read_late_text(image, path)
            packet, flat = b"", []
            with suppress(*_DAMAGE):
                packet = _xmp(image, path)
            with suppress(*_DAMAGE):
                flat += [_decoded(word, encoding) for word in _iptc_keywords(image)]
            with suppress(*_DAMAGE):
                flat += _windows_keywords(image)
    flat = [word.strip() for word in flat if word.strip("? ")]
    if packet and flat:
        with suppress(LexiViewError):
            flat = without_copies(flat, keywords_in([parse_xml(packet, path, encoding)], []))
    return packet, flat


def _xmp(image: Image.Image, path: Path) -> bytes:
    if image.format == "GIF":
        return path.read_bytes().partition(b"XMP DataXMP")[2].partition(b"\x01\xff\xfe")[0]
    info = image.info
    packet = info.get("xmp") or info.get("XML:com.adobe.xmp") or _raw_profile(image, "xmp")
    if isinstance(packet, tuple):
        packet = packet[0]
    if isinstance(packet, str):  # Pillow took the bytes of a field of text for Latin-1
        packet = packet.encode("latin-1")
    return bytes(packet) if packet.strip(b"\0 \t\r\n") else b""


def _iptc_keywords(image: Image.Image) -> list[bytes]:
    if block := _raw_profile(image, "iptc") or _raw_profile(image, "8bim"):
        words = []
        start = _IPTC_START.search(block)
        position = start.start() if start else len(block)
        while block[position : position + 1] == b"\x1c":
            record, field, length = struct.unpack_from(">BBH", block, position + 1)
            position += 5 + length
            if (record, field) == _IPTC_KEYWORDS:
                words.append(block[position - length : position])
        return words
    found = (IptcImagePlugin.getiptcinfo(image) or {}).get(_IPTC_KEYWORDS) or []  # type: ignore[arg-type]
    return [word for word in ([found] if isinstance(found, bytes) else found) if word]


def _decoded(word: bytes, encoding: str | None) -> str:
    word = word.rstrip(b"\0")
    # The field's length can cut the last character in two.
    for end in range(len(word), len(word) - (4 if len(word) >= IPTC_LENGTH else 1), -1):
        if is_utf8(word[:end]):
            return word[:end].decode()
    return word.decode(encoding or "cp1252", "replace")


def _windows_keywords(image: Image.Image) -> list[str]:
    # A PNG's own `getexif` would decode the pixels.
    exif = Image.Image.getexif(image) if image.format == "PNG" else image.getexif()
    return bytes(exif.get(ExifTags.Base.XPKeywords, b"")).decode("utf-16-le").strip("\0").split(";")


def _raw_profile(image: Image.Image, kind: str) -> bytes:
    """ImageMagick's and exiftool's way to keep a block in a PNG: its name, its length, and hex."""
    return bytes.fromhex("".join(image.info.get(f"Raw profile type {kind}", "").split()[2:]))


def _read_late_text(image: Image.Image, path: Path) -> None:
    """Pillow reaches a PNG's text after the pixels only by decoding them; this steps over them."""
    with path.open("rb") as file:
        file.seek(8)
        stream = PngImagePlugin.PngStream(file)
        while len(head := file.read(8)) == 8 and head[4:] != b"IEND":
            length, kind = struct.unpack(">I4s", head)
            start = file.tell()
            if kind in (b"iTXt", b"zTXt", b"tEXt", b"eXIf"):
                stream.call(kind, start, length)
            file.seek(start + length + 4)
        image.info.update(stream.im_info)

"""Bytes to text. An encoding is declared, or is Unicode, or is given: it is never guessed."""

import codecs
import re
from xml.etree import ElementTree

from lexiview.errors import AmbiguousSource, LexiViewError

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    # XML's first character tells as much as a byte-order mark.
    b"<\0": "utf-16-le",
    b"\0<": "utf-16-be",
}
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf)([\w.-]+)""", re.IGNORECASE)


def to_utf8(data: bytes, subject: object, encoding: str | None = None) -> bytes:
    """`data` as UTF-8 without a byte-order mark. `encoding` is for text that is not Unicode."""
    declared = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    if declaration := _DECLARATION.match(data):
        declared = declaration[1].decode()
    if not declared and is_utf8(data):
        return data.removeprefix(codecs.BOM_UTF8)
    name = declared or encoding
    try:
        if name:
            return data.decode(name).encode()
    except (UnicodeError, LookupError):
        pass
    raise AmbiguousSource(
        f"{subject}: this is not {name or 'UTF-8'} text. Save it as UTF-8, or name its encoding "
        "with --encoding, such as cp1252 (Western Windows), cp1251, gbk or shift_jis.",
        "encoding",
    )


def is_utf8(data: bytes) -> bool:
    try:
        # Early zeros are UTF-16 without its mark.
        return b"\0" not in data[:8] and (data.isascii() or bool(data.decode()))
    except UnicodeDecodeError:
        return False


def parse_xml(data: bytes, subject: object, encoding: str | None = None) -> ElementTree.Element:
    """The root element. Entities are refused, because they can fill the memory."""
    text = to_utf8(data, subject, encoding).decode().strip("\0 \t\r\n")
    try:
        if "<!ENTITY" in text:
            raise ElementTree.ParseError("it declares entities")
        return ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise LexiViewError(f"{subject}: this is not valid XML ({error}).") from error

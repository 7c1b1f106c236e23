"""Removing a JPEG file's metadata without touching its pixels."""

import re
from pathlib import Path

_END, _SCAN, _JFIF, _ADOBE, _COMMENT = 0xD9, 0xDA, 0xE0, 0xEE, 0xFE
# Inside compressed data, 0xFF is followed only by 0 or by a restart marker.
_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
_BARE_JFIF = b"\xff\xe0\x00\x10JFIF\x00\x01\x01\x00\x00\x01\x00\x01\x00\x00"
_COLOUR = re.compile(rb"\xff\xd8.*?\xff[\xc0-\xc2]\x00\x11\x08", re.DOTALL)
_SMALL = 120_000
"""Bytes. Below this, parsing a photo's header takes longer than reading all of it."""


def bare_jpeg(path: Path | str) -> bytes | None:
    """A small colour JPEG that has no metadata, and so is upright and in sRGB as it is."""
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            data = file.read(_SMALL)
    except OSError:
        return None  # The loader says what is wrong.
    copy = strip_metadata(data) if len(data) < _SMALL and _COLOUR.match(data) else None
    return copy if copy and len(copy) == len(data) else None


def strip_metadata(data: bytes) -> bytes | None:
    """Only what a decoder needs of the first picture in `data`; None if that never ends."""
    kept = [data[:2]]
    position = 2
    while marker := _MARKER.search(data, position):
        start = marker.start()
        kind = data[start + 1]
        if kind == _END:
            return b"".join([*kept, marker[0]])
        position = start + 2 + int.from_bytes(data[start + 2 : start + 4])
        if kind == _SCAN and (following := _MARKER.search(data, position)):
            position = following.start()
        segment = data[start:position]
        # The JFIF and Adobe segments tell a decoder which colour space the channels are in.
        if kind == _JFIF and segment[4:9] == b"JFIF\0":
            kept.append(_BARE_JFIF)
        elif kind == _ADOBE and segment[4:9] == b"Adobe":
            kept.append(b"\xff\xee\x00\x0e" + segment[4:16].ljust(12, b"\0"))
        elif not _JFIF <= kind <= _COMMENT:
            kept.append(segment)
    return None

"""Removing a JPEG file's metadata without touching its pixels."""

import re

_END, _SCAN, _JFIF, _ADOBE, _COMMENT = 0xD9, 0xDA, 0xE0, 0xEE, 0xFE
# Inside compressed data, 0xFF is followed only by 0 or by a restart marker.
_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
_BARE_JFIF = b"\xff\xe0\x00\x10JFIF\x00\x01\x01\x00\x00\x01\x00\x01\x00\x00"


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

"""Bytes to text, for files and metadata that do not state an encoding."""

import charset_normalizer


def decode(data: bytes) -> str | None:
    """`data` as UTF-8, marked UTF-16 or Windows-1252, whichever is the first to be valid.

    Lists of keywords are too unlike prose for guessing by language, which turns "café" into
    Chinese; the one-byte sample and the high threshold switch that off.
    """
    match = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=1, threshold=10, cp_isolation=["utf_8", "utf_16", "cp1252"]
    ).best()
    return None if match is None else str(match)

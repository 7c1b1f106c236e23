"""The authors and licences of photos, from a CREDITS.csv beside the source."""

import os
from dataclasses import replace
from pathlib import Path

from lexiview.document.entries import Corpus
from lexiview.progress import Progress
from lexiview.sources.columns import image_column, is_header
from lexiview.sources.files import photo_name
from lexiview.sources.spreadsheets import read_sheet

_NAMES = ("CREDITS.csv", "Credits.csv", "credits.csv")


def add_credits(corpus: Corpus, folder: Path, progress: Progress) -> Corpus:
    """Give each entry its row of the CREDITS.csv in `folder`, or else in the folder above."""
    paths = (home / name for home in (folder, folder.parent) for name in _NAMES)
    path = next(filter(os.path.isfile, paths), None)
    if not path or not (sheet := read_sheet(path, is_header, progress)):
        return corpus
    _, header = next(sheet.rows)
    key = header[image_column(header) or 0]
    credits = {}
    for _, cells in sheet.rows:
        row = dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
        photo = path.parent / photo_name(row.pop(key))
        credits[photo] = tuple(row.items())
    entries = (
        replace(entry, credit=credits[entry.photo]) if entry.photo in credits else entry
        for entry in corpus.entries
    )
    return replace(corpus, entries=tuple(entries))

"""The authors and licences of photos, from a CREDITS.csv beside the source."""

from dataclasses import replace
from pathlib import Path

from lexiview.corpus.columns import image_column, is_header
from lexiview.corpus.entries import Corpus
from lexiview.corpus.files import find_file
from lexiview.corpus.sheets import read_sheet
from lexiview.progress import Progress


def add_credits(corpus: Corpus, folder: Path, progress: Progress) -> Corpus:
    """Give each entry its row of `folder`'s CREDITS.csv, whose paths are relative to `folder`."""
    path = find_file(folder, "credits.csv")
    if not path or not (sheet := read_sheet(path, is_header, progress)):
        return corpus
    _, header = next(sheet.rows)
    key = header[image_column(header) or 0]
    credits = {}
    for _, cells in sheet.rows:
        row = dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
        photo = folder / row.pop(key).replace("\\", "/")
        credits[photo] = tuple(row.items())
    entries = (
        replace(entry, credit=credits[entry.photo]) if entry.photo in credits else entry
        for entry in corpus.entries
    )
    return replace(corpus, entries=tuple(entries))

"""The tables that say more about each photo: CREDITS.csv, and an export's sources.csv."""

from pathlib import Path

from lexiview.document.entries import Credit
from lexiview.locations import EXPORT_MANIFEST
from lexiview.sources.columns import image_column, is_header
from lexiview.sources.names import folder_of, joined, photo_name, stem_of
from lexiview.sources.source import Source
from lexiview.sources.spreadsheets import read_sheet

_NAMES = ("CREDITS.csv", "Credits.csv", "credits.csv")


def read_credits(source: Source) -> dict[str, Credit]:
    """Each photo's row of the CREDITS.csv in the source's folder, or else in the folder above."""
    files = (home + name for home in (source.root, folder_of(source.root[:-1])) for name in _NAMES)
    return next((_rows(source, file) for file in files if Path(file).is_file()), {})


def exported_names(source: Source) -> dict[str, str]:
    """What each picture of an export, by its stem, was called in its project."""
    file = source.root + "sources.csv"
    if not (Path(file).is_file() and Path(source.root, EXPORT_MANIFEST).is_file()):
        return {}
    return {
        stem_of(photo): dict(row).get("image", "") for photo, row in _rows(source, file).items()
    }


def _rows(source: Source, file: str) -> dict[str, Credit]:
    if not (sheet := read_sheet(source, file, is_header)):
        return {}
    _, header = next(sheet.rows)
    key = header[image_column(header) or 0]
    rows = {}
    for _, cells in sheet.rows:
        row = dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
        photo = joined(folder_of(file), photo_name(row.pop(key)))
        rows[photo] = tuple(row.items())
    return rows

"""Keyword tables: a row for each image or for each keyword, in CSV, TSV or xlsx."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from lexiview.document.entries import Corpus, Entry, Skipped, Split
from lexiview.document.keywords import distinct
from lexiview.errors import LexiViewError
from lexiview.limits import MAX_IMAGES, check_limit
from lexiview.photos.suffixes import MEDIA_SUFFIXES
from lexiview.progress import Progress
from lexiview.sources.columns import Columns, find_columns, flag, is_header
from lexiview.sources.counting import counted
from lexiview.sources.files import PhotoFinder, find_file, photo_name
from lexiview.sources.keyframes import file_and_time
from lexiview.sources.keywords import split_keywords
from lexiview.sources.masks import read_classes
from lexiview.sources.splits import part_named, splits_of
from lexiview.sources.spreadsheets import WORKBOOK_SUFFIXES, Row, read_sheet

_SUFFIXES = (".csv", ".tsv", ".tab", *WORKBOOK_SUFFIXES, ".txt")


def locate(source: Path) -> Path | None:
    """The table that `source` is or holds."""
    if source.is_dir():
        return find_file(
            source, *(f"keywords{suffix}" for suffix in _SUFFIXES[:-1]), "annotations.csv"
        )
    return source if source.suffix.lower() in _SUFFIXES else None


def read(path: Path, progress: Progress) -> Corpus:
    header, rows, delimiter = _read_rows(path, progress)
    cells = [[row[n] if n < len(row) else "" for _, row in rows] for n in range(len(header))]
    columns = find_columns(header, cells)
    if not columns.keywords and not columns.flags:
        raise LexiViewError(
            f"{path}: no column is headed 'keywords', and none holds only 0 and 1. "
            f"The headings are: {', '.join(header[:20])}."
        )
    _check_widths(path, header, rows, columns, delimiter)
    names = [photo_name(name) for name in cells[columns.image]]
    check_limit(path, len(set(names)), MAX_IMAGES, "images")
    if columns.flags:
        keywords = _flagged(path, rows, {column: header[column] for column in columns.flags})
    else:
        width = len(header)
        texts = [
            ";".join([cells[column][n] for column in columns.keywords] + row[width:])
            for n, (_, row) in enumerate(rows)
        ]
        row_for_each_keyword = len(rows) >= 1.5 * len(set(names))
        keywords = split_keywords(texts, "" if row_for_each_keyword else "|,")
    blank = [""] * len(rows)
    splits = _splits(path, rows, blank if columns.split is None else cells[columns.split])
    masks = blank if columns.mask is None else cells[columns.mask]

    finder = PhotoFinder(path.parent, path.parent / "images")
    first_split = {n: split for n, split in zip(names[::-1], splits[::-1], strict=True) if split}
    entries: dict[tuple[str, Split | None], Entry] = {}
    skipped = []
    for n, name in enumerate(counted(names, progress, "Finding photos")):
        if not name:
            skipped.append(Skipped(f"line {rows[n][0]}", "the row names no image"))
            continue
        split = splits[n] or first_split.get(name)
        mask = finder.find(photo_name(masks[n])) if masks[n] else None
        if old := entries.get((name, split)):
            words = distinct(old.keywords + keywords[n])
            entries[name, split] = replace(old, keywords=words, mask=old.mask or mask)
        else:
            file, time = file_and_time(name)
            entries[name, split] = Entry(name, keywords[n], split, finder.find(file), time, mask)

    classes = read_classes(path.parent, "classes.txt") if any(masks) else ()
    if any(masks) and not classes:
        raise LexiViewError(
            f"{path}: masks need a classes.txt beside it, with a class on each line."
        )
    title = path.parent.name if path.stem.lower() in ("keywords", "annotations") else path.stem
    return Corpus(title, "keyword table", tuple(entries.values()), tuple(skipped), classes)


def _read_rows(path: Path, progress: Progress) -> tuple[list[str], list[Row], str]:
    """The header, the rows under it, and the delimiter."""
    if sheet := read_sheet(path, is_header, progress):
        _, header = next(sheet.rows)
    elif sheet := read_sheet(path, _is_photo_and_keywords, progress):
        header = ["image", "keywords"]
    else:
        raise LexiViewError(
            f"{path}: no header row was found. The first row should be: image,keywords"
        )
    rows = [row for row in sheet.rows if row[1] != header and not _is_comment(row[1])]
    return header, rows, sheet.delimiter


def _is_photo_and_keywords(cells: list[str]) -> bool:
    return len(cells) == 2 and _is_photo(cells[0])


def _is_photo(cell: str) -> bool:
    return PurePosixPath(cell).suffix.lower() in MEDIA_SUFFIXES


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("# ") and not _is_photo(cells[0])


def _check_widths(
    path: Path, header: list[str], rows: list[Row], columns: Columns, delimiter: str
) -> None:
    """Only a last column of keywords may run on: any other would shift the cells after it."""
    if len(header) - 1 in columns.keywords:
        return
    for line, row in rows:
        if len(row) > len(header):
            advice = f" Put quotation marks round a cell that holds {delimiter!r}."
            raise LexiViewError(
                f"{path}, line {line}: {len(row)} cells under {len(header)} headings."
                + (advice if delimiter else "")
            )


def _flagged(path: Path, rows: list[Row], words: dict[int, str]) -> list[tuple[str, ...]]:
    """Each row's keywords, from the 0/1 columns that head `words`."""
    keywords = []
    for line, row in rows:
        marked = [n for n, cell in enumerate(row) if cell != "0" and n in words]
        for n in marked:
            if flag(row[n]) is None:
                raise LexiViewError(
                    f"{path}, line {line}: '{row[n]}' under '{words[n]}' is not 0 or 1."
                )
        keywords.append(distinct(words[n] for n in marked if flag(row[n])))
    return keywords


def _splits(path: Path, rows: list[Row], labels: Sequence[str]) -> list[Split | None]:
    parts = {label: part_named(label) for label in set(labels)}
    for (line, _), label in zip(rows, labels, strict=True):
        if label and not parts[label]:
            raise LexiViewError(
                f"{path}, line {line}: the split '{label}' is not train, val, test or empty."
            )
    sides = splits_of(parts.values())
    return [sides[parts[label]] for label in labels]

"""Keyword tables: a row for each image or for each keyword, in CSV, TSV, xlsx or JSON."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from lexiview.document.keywords import normalise
from lexiview.errors import AmbiguousSource, LexiViewError
from lexiview.limits import MAX_IMAGES, MAX_WORDS, check_limit
from lexiview.sources.classes import read_class_list
from lexiview.sources.columns import Columns, find_columns, flag, image_column, is_header
from lexiview.sources.finding import Finder, find_photos
from lexiview.sources.keyframes import file_and_time
from lexiview.sources.keywords import split_keywords, unlist
from lexiview.sources.names import file_name, folder_of, is_media, photo_name, stem_of
from lexiview.sources.pairs import choose_subsets, refuse_overlap
from lexiview.sources.records import RECORD_SUFFIXES
from lexiview.sources.source import Found, Item, Source
from lexiview.sources.splits import part_named
from lexiview.sources.spreadsheets import WORKBOOK_SUFFIXES, Row, read_sheet

FORMAT = "keyword table"
_SHEETS = (".csv", ".tsv", ".tab", *WORKBOOK_SUFFIXES)
_OWN_NAMES = (*(f"keywords{suffix}" for suffix in _SHEETS), "annotations.csv")
_USUAL_NAME = re.compile(r"_?(keywords|metadata|labels|classes|samples|annotations(\.\w+)?)")
_NO_KEYWORDS = re.compile(r"credits|sources|.*submission.*|lexiview-export", re.IGNORECASE)


def locate(source: Source) -> list[str]:
    """The table that the source is, or the one at its top that has LexiView's own name."""
    if not source.is_folder:
        return source.ending(*_SHEETS, ".txt", *RECORD_SUFFIXES[:-1])
    held = {source.relative(file).lower(): file for file in source.ending(*_SHEETS)}
    return [held[name] for name in _OWN_NAMES if name in held][:1]


def locate_others(source: Source, any_name: bool) -> list[str]:
    """The files that begin as tables of photos do, of those that have a usual name for one."""
    files = source.ending(*_SHEETS, *RECORD_SUFFIXES)
    if not (source.is_folder and files):
        return files
    stems = {stem_of(file) for file in source.around if is_media(file)}
    tables = []
    for file in files:
        stem = stem_of(file).lower()
        is_usual = _USUAL_NAME.fullmatch(stem) or part_named(stem)
        if _NO_KEYWORDS.fullmatch(stem) or not (is_usual or (any_name and len(files) <= 100)):
            continue
        try:
            sheet = read_sheet(source, file, partial(_starts_table, source), _is_photo_row)
            cells = (cell for _, row in islice(sheet.rows if sheet else (), 30) for cell in row)
            if any(is_media(cell) or file_name(cell) in stems for cell in cells):
                tables.append(file)
        except LexiViewError as error:
            if is_usual or isinstance(error, AmbiguousSource):
                source.errors.append(error)
        source.used.discard(file)
    return tables


def read(source: Source, files: list[str]) -> Found:
    parts = choose_subsets(source, files)
    tables = {file: _read_rows(source, file) for file in parts}
    subsets, texts, owners = {}, list[str](), list[Item]()
    for file, (header, rows, delimiter) in tables.items():
        try:
            row_items, row_texts = _read_table(source, file, header, rows, delimiter, parts[file])
        except AmbiguousSource as error:
            # A competition's test table has no answers.
            if parts[file] != "test" or error.option != "keyword_columns":
                raise
            source.skip(source.relative(file), "it has no keywords")
            continue
        subsets[file] = list({id(item): item for item in row_items}.values())
        owners += row_items
        texts += row_texts

    items = [item for subset in subsets.values() for item in subset]
    row_for_each_keyword = len(owners) >= 1.5 * len(items)
    words: dict[int, list[str]] = defaultdict(list)
    for item, found in zip(
        owners, split_keywords(source, texts, habits=not row_for_each_keyword), strict=True
    ):
        words[id(item)] += found
    for item in items:
        item.keywords = tuple(dict.fromkeys(words[id(item)]))

    classes = _classes(source, [file for file in subsets if any(i.mask for i in subsets[file])])
    items = find_photos(source, items)
    refuse_overlap(source, subsets)
    own_name = source.is_folder or stem_of(files[0]).lower() in ("keywords", "annotations")
    name = "" if own_name else stem_of(files[0])
    return Found(FORMAT, items, classes, name, headings=tuple(next(iter(tables.values()))[0]))


def _read_table(
    source: Source, file: str, header: list[str], rows: list[Row], delimiter: str, part: str | None
) -> tuple[list[Item], list[str]]:
    """Each row's item and its keywords' text. Rows of one image and part share an item."""
    cells = [[row[n] if n < len(row) else "" for _, row in rows] for n in range(len(header))]
    columns = find_columns(file, header, cells, source.options)
    _check_widths(file, header, rows, columns, delimiter)
    check_limit(file, len(columns.flags), MAX_WORDS, "words")
    source.notes.append(columns.described(header))
    names = [photo_name(name) for name in cells[columns.image]]
    blank = [""] * len(rows)
    parts = _parts(file, header, rows, blank if columns.split is None else cells[columns.split])
    masks = blank if columns.mask is None else cells[columns.mask]
    first_part = {n: given for n, given in zip(names[::-1], parts[::-1], strict=True) if given}

    near = (folder_of(file), folder_of(file) + "images/")
    finder = Finder(source)
    items: dict[tuple[str, str | None], Item] = {}
    owners, texts = [], []
    for n, name in enumerate(source.counted(names, f"Reading {file_name(file)}")):
        if not name:
            source.skip(f"line {rows[n][0]}", "the row names no image")
            continue
        key = name, parts[n] or first_part.get(name, part)
        if not (item := items.get(key)):
            stated, time = file_and_time(name)
            item = items[key] = Item(name, (), key[1], None, (stated,), near, time=time)
        if masks[n] and not item.mask:
            item.mask = _find_mask(source, finder, item, photo_name(masks[n]))
        owners.append(item)
        texts.append(_keyword_text(file, header, rows[n], columns))
    return owners, texts


def _read_rows(source: Source, file: str) -> tuple[list[str], list[Row], str]:
    """The header, the rows under it, and the delimiter."""
    starts = (
        partial(_starts_table, source),
        _is_photo_row,
        lambda cells: len(cells) > 1,
    )
    if not (sheet := read_sheet(source, file, *starts)):
        raise LexiViewError(
            f"{file}: no header row was found. The first row should be: image,keywords"
        )
    header = ["image", "keywords"] if sheet.start == 1 else next(sheet.rows)[1]
    if sheet.data.count(b"\n") > MAX_IMAGES:  # counting is far quicker than reading
        column = image_column(header) or 0
        check_limit(file, sheet.count_values(column, header[column]), MAX_IMAGES, "images")
    rows = [row for row in sheet.rows if row[1] != header and not _is_comment(row[1])]
    return header, rows, sheet.delimiter


def _starts_table(source: Source, cells: list[str]) -> bool:
    options = source.options
    if chosen := options.image_column or next(iter(options.keyword_columns), None):
        return len(cells) > 1 and normalise(chosen) in map(normalise, cells)
    return is_header(cells)


def _is_photo_row(cells: list[str]) -> bool:
    """Two columns need no header."""
    return len(cells) == 2 and is_media(cells[0])


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("# ") and not is_media(cells[0])


def _check_widths(
    file: str, header: list[str], rows: list[Row], columns: Columns, delimiter: str
) -> None:
    """Only a last column of keywords may run on: any other would shift the cells after it."""
    if len(header) - 1 in columns.keywords:
        return
    for line, row in rows:
        if len(row) > len(header):
            advice = f" Put quotation marks round a cell that holds {delimiter!r}."
            raise LexiViewError(
                f"{file}, line {line}: {len(row)} cells under {len(header)} headings."
                + (advice if delimiter else "")
            )


def _keyword_text(file: str, header: list[str], row: Row, columns: Columns) -> str:
    line, cells = row
    if columns.flags:
        marked = [n for n in columns.flags if n < len(cells) and cells[n] != "0"]
        for n in marked:
            if flag(cells[n]) is None:
                raise LexiViewError(
                    f"{file}, line {line}: '{cells[n]}' under '{header[n]}' is not 0 or 1."
                )
        return "".join(f"{header[n]};" for n in marked if flag(cells[n]))
    sure = columns.confidence
    if sure is not None and sure < len(cells) and cells[sure] and flag(cells[sure]) is False:
        return ""
    texts = [cells[n] for n in columns.keywords if n < len(cells)] + cells[len(header) :]
    if len(columns.keywords) == 1 == len(texts):
        return texts[0]
    whole = ",".join(texts)
    # A list that was printed without quotation marks round it runs on into further cells.
    is_list = len(columns.keywords) == 1 and unlist(whole) != whole
    return whole if is_list else "".join(f"{unlist(text)};" for text in texts)


def _parts(
    file: str, header: list[str], rows: list[Row], labels: Sequence[str]
) -> list[str | None]:
    parts = [part_named(label) for label in labels]
    for (line, _), label, part in zip(rows, labels, parts, strict=True):
        if label and not part:
            raise AmbiguousSource(
                f"{file}, line {line}: the split '{label}' is not train, val, test or empty. "
                "Correct it, or give --split-column another column, or '' for none.",
                "split_column",
                tuple(header),
            )
    return parts


def _find_mask(source: Source, finder: Finder, item: Item, name: str) -> Path | None:
    mask = finder.in_place([name], item.near)
    if not mask and len(fits := finder.anywhere(name)) == 1:
        # A photo can have the file name of its mask, so the folder must agree as well.
        mask = fits[0] if fits[0].split("/")[-2:] == name.split("/")[-2:] else None
    if not mask:
        source.skip(f"the mask of {file_name(item.name)}", f"there is no file {name}")
        return None
    source.used.add(mask)
    return Path(mask)


def _classes(source: Source, files: list[str]) -> tuple[str, ...]:
    """The classes of the masks that the tables `files` name."""
    lists = {read_class_list(Path(file).parent, source.text) for file in files}
    if not lists:
        return ()
    if len(lists) > 1 or not (listed := lists.pop()):
        raise LexiViewError(
            f"{files[0]}: masks need one classes.txt beside it, with a class on each line."
        )
    return listed.names

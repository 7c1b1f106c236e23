"""YOLO: a text file of objects for each photo, and a list that names the classes."""

import re
from pathlib import Path
from typing import Any

import yaml

from lexiview.errors import LexiViewError
from lexiview.naming import amount
from lexiview.sources.classes import BACKGROUND, class_name
from lexiview.sources.files import head
from lexiview.sources.finding import find_photos
from lexiview.sources.names import file_name, folder_of, is_media, photo_name, some_of, stem_of
from lexiview.sources.source import Found, Item, Source
from lexiview.sources.splits import SplitLists, part_in, part_named

ROW = re.compile(rb"\d+(\.0+)?([ \t]+-?[\d.]+(e-?\d+)?){4,}[ \t]*(\r|\n|$)")
_NAMES = re.compile(rb"""(^|[{,])\s*["']?names["']?\s*:""", re.MULTILINE)
_LABELS = re.compile(r"(.*/)labels/(.*)", re.IGNORECASE)
_NOT_LABELS = re.compile(r"classes|labels|readme.*|licen[sc]e.*", re.IGNORECASE)


def locate(source: Source) -> list[str]:
    """The files that name the classes: Ultralytics' YAML, or else Darknet's and labelImg's list."""
    if files := [file for file in source.ending(".yaml", ".yml") if _NAMES.search(head(file))]:
        return files
    texts = source.ending(".txt")
    lists = source.ending(".names", ".labels")
    lists += [file for file in texts if file_name(file).lower() in ("classes.txt", "labels.txt")]
    return (
        lists
        if lists and any(ROW.match(head(file)) for file in texts[:: len(texts) // 50 + 1])
        else []
    )


def read(source: Source, files: list[str]) -> Found:
    settings = [_settings(source, file) for file in files]
    names = settings[0]["names"]
    if any(other["names"] != names for other in settings):
        found = some_of([source.relative(file) for file in files])
        raise LexiViewError(f"{source.path}: {found} name different classes. Open one of them.")
    # The numbers after a pose's box are joints, and no outline.
    has_outlines = "kpt_shape" not in settings[0]

    items = []
    for file in source.counted(_label_files(source), "Reading annotations"):
        with source.skipping(source.relative(file)):
            # Seven fields tell an outline from a box, so the rest of each row is left unread.
            rows = [row for line in source.data(file).splitlines() if (row := line.split(None, 6))]
            folder, stem = folder_of(file), stem_of(file)
            match = _LABELS.fullmatch(folder, len(source.root) - 1)
            near = (f"{folder[: match.end(1)]}images/{match[2]}", folder) if match else (folder,)
            mask = Path(file) if has_outlines and any(len(row) > 6 for row in rows) else None
            items.append(Item("", _words(file, rows, names), None, mask, (stem,), near))
    items = find_photos(source, items)
    # A photo of nothing needs no file.
    folders = {folder_of(item.photo) for item in items if item.photo}
    for file in filter(is_media, source.around):
        if file not in source.used and (
            folder_of(file) in folders or "/images/" in file[len(source.root) - 1 :]
        ):
            items.append(Item(photo=file))
            source.used.add(file)
    _give_parts(source, items, settings[0])
    return Found("YOLO", items, (BACKGROUND, *names))


def _settings(source: Source, file: str) -> dict[str, Any]:
    text = source.text(file)
    if not file.lower().endswith((".yaml", ".yml")):
        return {"names": [class_name(line) for line in text.rstrip().splitlines()]}
    try:
        # Every value stays text, so that "no" and "007" are words.
        settings = dict(yaml.load(text, yaml.BaseLoader))
        names = settings["names"]
        by_number = {
            int(n): name
            for n, name in (names.items() if isinstance(names, dict) else enumerate(names))
        }
        if isinstance(names, str) or max(by_number) > 32_000:
            raise ValueError("'names' must list the classes")
        names = [class_name(by_number.get(n, "")) for n in range(max(by_number) + 1)]
    except (yaml.YAMLError, KeyError, TypeError, ValueError, RecursionError) as error:
        raise LexiViewError(f"{file}: this is not a YOLO data file ({error}).") from error
    return settings | {"names": names}


def _label_files(source: Source) -> list[str]:
    """The text files in a labels folder or beside photos, but for lists and notices."""
    folders = {folder_of(file) for file in source.around if is_media(file)}
    return [
        file
        for file in source.around
        if file[-4:].lower() == ".txt"
        and not _NOT_LABELS.fullmatch(stem_of(file))
        and (
            _LABELS.fullmatch(file, len(source.root) - 1)
            or (folder_of(file) in folders and not part_named(stem_of(file)))
            or ROW.match(head(file))
        )
    ]


def _words(file: str, rows: list[list[bytes]], names: list[str]) -> tuple[str, ...]:
    if not all(len(row) >= 5 and row[0].removesuffix(b".0").isdigit() for row in rows):
        raise LexiViewError(f"{file}: each line should be a class number and its coordinates.")
    numbers = [int(float(field[:9])) for field in dict.fromkeys(row[0] for row in rows)]
    if max(numbers, default=0) >= len(names):
        listed = amount(len(names), "name")
        raise LexiViewError(f"{file}: class {max(numbers)} is beyond the list of {listed}.")
    return tuple(filter(None, dict.fromkeys(names[number] for number in numbers)))


def _give_parts(source: Source, items: list[Item], settings: dict[str, Any]) -> None:
    """From the folders and lists that the YAML names. Their paths are often another machine's."""
    paths = ["/" + source.relative(item.photo or item.near[0] + item.stated[0]) for item in items]
    parts: list[str | None] = [None] * len(items)
    for key, places in settings.items():
        if not (part := part_named(key)):
            continue
        for place in places if isinstance(places, list) else [places]:
            tail = "/" + "/".join(photo_name(str(place)).strip("./").split("/")[-2:])
            files = [f for f in source.around if f.endswith(tail)] if tail.endswith(".txt") else []
            lists = SplitLists(source, files)
            for n, path in enumerate(paths):
                if not parts[n] and (lists.naming(path) if files else f"{tail}/" in path):
                    parts[n] = part
    if len(set(parts) - {None}) > 1:
        for item, part, path in zip(items, parts, paths, strict=True):
            item.part = part or part_in(folder_of(path))

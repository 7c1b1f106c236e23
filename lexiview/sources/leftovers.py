"""The files that look like part of a source, but that its reader did not use."""

import os
import re
from collections import defaultdict

from lexiview.errors import LexiViewError
from lexiview.locations import EXPORT_MANIFEST
from lexiview.photos.suffixes import RAW_SUFFIXES, UNREAD_SUFFIXES
from lexiview.sources import yolo
from lexiview.sources.files import head
from lexiview.sources.layout import Layout, is_objects
from lexiview.sources.names import folder_of, is_media, readable, some_of, stem_of, suffix_of
from lexiview.sources.source import Found, Source

_TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", ".jsonl", ".ndjson", ".arff")
_BINARY = (".parquet", ".arrow", ".tfrecord", ".mat", ".npy", ".npz", ".h5", ".pkl")
_MARKUP = (".json", ".geojson", ".xml", ".yaml", ".yml")
_LABEL_WORDS = re.compile(rb"(?i)label|annotat|categor|class|tags|keyword|shapes|regions|names")
_NOTICE = re.compile(r"(readme|licen[sc]e|copying|credits|requirements).*", re.IGNORECASE)
_MOST_IN_A_FOLDER = 100
"""More files than this, with one reason, are listed as their folder."""


def list_leftovers(source: Source, found: Found, used: set[str]) -> list[str]:
    """Add every such file to `source.skipped`, and return those that seem to hold annotations."""
    if not source.is_folder:
        _note_other_photos(source, found, used)
        return []
    is_export = source.root + EXPORT_MANIFEST in source.files
    has_masks = any(item.mask for item in found.items)
    layout = Layout(source.files)
    groups, annotations = defaultdict(list), []
    for file in source.counted(source.files, "Checking the other files"):
        if file in used or (has_masks and is_objects(file[len(source.root) - 1 :])):
            continue
        suffix = suffix_of(file)
        if layout.mask_place(file):
            reason = "no table names this mask, and no classes.txt or labelmap.txt explains it"
            annotations.append(file)
        elif is_media(file):
            reason = f"the {found.format} annotations do not name it"
        elif suffix in RAW_SUFFIXES:
            reason = "raw files are not read; a JPEG of the same name gets its sidecar's keywords"
        elif suffix in UNREAD_SUFFIXES:
            reason = f"{suffix} files are not read; convert it to JPEG or PNG"
        elif is_export or _NOTICE.fullmatch(stem_of(file)):
            continue
        elif _holds_annotations(file):
            reason = f"the source was read as {found.format}; to use this file, open it by itself"
            annotations.append(file)
        elif suffix in (".xmp", ".txt"):
            reason = "it belongs to no photo that was read"
        else:
            continue
        groups[folder_of(file), reason].append(file)
    for (folder, reason), files in groups.items():
        names = [source.relative(file) for file in files]
        if len(files) > _MOST_IN_A_FOLDER:
            names = [
                f"{len(files):,} files in {source.relative(folder) or './'} ({some_of(names, 2)})"
            ]
        for name in names:
            source.skip(name, reason)
    return annotations


def refusal(source: Source, annotations: list[str]) -> LexiViewError:
    """The error for a source whose annotations gave no keyword."""
    if source.errors:
        return source.errors[0]
    if not annotations:
        causes = "".join(f" Skipped {s.name}: {s.reason.rstrip('.')}." for s in source.skipped[:1])
        return LexiViewError(f"{source.path}: no image has a keyword.{causes}")
    return LexiViewError(
        f"{source.path}: no image has a keyword, and these files could not be used: "
        f"{some_of([source.relative(file) for file in annotations])}. Open one by itself to see "
        "why. Masks and YOLO files need a classes.txt, and other formats can be saved as a "
        "keywords.csv with the columns image and keywords. To take only the photos, give "
        "--source-format photos."
    )


def _holds_annotations(file: str) -> bool:
    suffix = suffix_of(file)
    if suffix == ".txt":
        return bool(yolo.ROW.match(head(file)))
    return suffix in _TABLES + _BINARY or (
        suffix in _MARKUP and bool(_LABEL_WORDS.search(head(file)))
    )


def _note_other_photos(source: Source, found: Found, used: set[str]) -> None:
    """One file may well describe only some of a folder's photos, so this is only a note."""
    if is_media(source.files[0]):
        return
    folders = sorted({folder_of(item.photo) for item in found.items if item.photo})
    files = [(folder, name) for folder in folders for name in sorted(os.listdir(folder))]  # noqa: PTH208
    others = [readable(n) for f, n in files if is_media(n) and n[0] != "." and f + n not in used]
    if others:
        source.notes.append(
            f"Photos that {source.path.name} does not name were left out: {some_of(others, 3)}."
        )

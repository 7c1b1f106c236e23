"""Opening a project file of any format. An older one is rewritten whole, or not at all."""

import json
import shutil
import sqlite3
import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np

from lexiview.arrays import Ints
from lexiview.document.changes import merged
from lexiview.document.document import UNEDITED, Edits
from lexiview.document.masks import DRAFTED, NOTHING, UNDECIDED, Mask, Runs, label
from lexiview.document.vocabulary import Vocabulary, Word
from lexiview.errors import LexiViewError
from lexiview.files import free_path, replacing
from lexiview.locations import cache_folder
from lexiview.naming import unique
from lexiview.palette import hex_colour, palette
from lexiview.photos.fingerprints import Fingerprint, blob_digest, frame_mark, stamp_of
from lexiview.sources.names import public_name, public_names
from lexiview.store import work
from lexiview.store.analyses import Analysis, analysis_names, read_analysis
from lexiview.store.database import (
    FORMAT_VERSION,
    ProjectFile,
    format_of,
    is_writable,
    read_meta,
    write_meta,
)
from lexiview.store.descriptions import read_regions, write_fingerprints
from lexiview.store.images import Record, entry_of, write_records
from lexiview.store.lock import claim, path_key
from lexiview.vision.resize import resize_regions

_FINGERPRINT_SIDES = {"dinov2": 512, "classic": 320}
"""The sizes at which format 1 took a photo's pixel digest."""


def open_file(path: Path, in_place: bool = True) -> ProjectFile:
    """An older file that cannot or may not be replaced is read through a copy in the cache."""
    path = path.resolve()
    if not path.is_file():
        unfinished = path.with_name(f"{path.name}.partial").exists()
        cause = "its build did not finish. Run it again to resume" if unfinished else "no such file"
        raise LexiViewError(
            f"{path}: {'this is a folder, not a project' if path.is_dir() else cause}."
        )
    file = ProjectFile(path, read_only=not is_writable(path))
    if _is_current(file):
        return file
    with ExitStack() as stack:
        if in_place and not file.read_only:
            stack.callback(claim(path).release)
            if not _is_current(file):
                with replacing(path) as draft:
                    _migrate(file, draft)
                    shutil.copymode(path, draft)
                    _keep_copy(path)
            return file
    stamp = crc32(stamp_of(path, None).encode())
    copy = cache_folder() / f"{path_key(path)}-{stamp:x}.format-{FORMAT_VERSION}"
    if not copy.exists():
        with replacing(copy) as draft:
            _migrate(file, draft)
    return ProjectFile(path, copy, read_only=True)


def _is_current(file: ProjectFile) -> bool:
    with file.connect() as database:
        return format_of(database) == FORMAT_VERSION


def _keep_copy(path: Path) -> None:
    with replacing(free_path(path.with_name(f"{path.name}.format-1"))) as draft:
        shutil.copy2(path, draft)


def _migrate(old: ProjectFile, draft: Path) -> None:
    new = ProjectFile(old.path, draft)
    with old.connect() as source, new.connect(create=True) as database:
        meta = read_meta(source)
        database.executemany(
            "INSERT INTO descriptions VALUES (?, ?, 1, substr(?, 34), ?, ?, ?, ?)",
            source.execute(
                "SELECT id, analysis, digest, areas, summary, features, regions FROM descriptions"
            ),
        )
        database.executemany(
            "INSERT INTO analyses VALUES (?, ?, 1, ?)",
            source.execute("SELECT name, recipe, arrays FROM analyses ORDER BY rowid"),
        )
        names = dict.fromkeys([meta["analysis"], *analysis_names(database)])
        analyses = [read_analysis(database, name) for name in names]
        records = _records(source, database, new, analyses)
        vocabulary = _vocabulary(source, meta, records)
        edits, warnings = _edits(source, analyses, records, vocabulary)

        shown = unique(public_names([record.entry.name for record in records]), " ({})", str)
        if view := meta.get("view"):
            public = dict(zip((record.entry.name for record in records), shown, strict=True))
            view["selection"]["image"] = public.get(view["selection"]["image"], "")
        records = [
            replace(record, entry=replace(record.entry, name=name))
            for record, name in zip(records, shown, strict=True)
        ]
        write_records(database, new, records)
        work.write_vocabulary(database, Vocabulary(), vocabulary)
        work.write_edits(database, edits)
        recipe = analyses[0].recipe
        del meta["colours"]
        write_meta(
            database,
            **meta,
            notes=[],
            warnings=warnings,
            last_id=len(records),
            fingerprint_side=recipe and _FINGERPRINT_SIDES[recipe.features],
            worked=time.time() if edits or vocabulary.renames else None,
        )


def _records(
    source: sqlite3.Connection,
    database: sqlite3.Connection,
    file: ProjectFile,
    analyses: list[Analysis],
) -> list[Record]:
    """Each image's content is its digest in the current analysis, so no photo need be read."""
    digests, records = dict(source.execute("SELECT id, digest FROM descriptions")), []
    current, kept = analyses[0], [a.descriptions.tolist() for a in analyses]
    rows = source.execute(
        "SELECT width, height, added, name, keywords, split, photo, time, mask, shapes, credit"
        " FROM images ORDER BY position"
    )
    for image, (width, height, added, *columns) in enumerate(rows):
        entry = entry_of(file, *columns)
        if current.recipe:
            digest, content = digests[kept[0][image]].split()
            found = Fingerprint(digest + frame_mark(entry.time), "", content, width, height)
            write_fingerprints(database, [found])
            update = "UPDATE descriptions SET content = ? WHERE id = ?"
            database.executemany(update, [(content, ids[image]) for ids in kept])
        else:
            blobs = current.blobs[current.starts[image] : current.starts[image + 1], 0].tolist()
            content, width, height = blob_digest(tuple(blobs)), max(len(blobs), 1), 1
        dropped_from = entry.photo if added else None
        records.append(Record(image + 1, content, (width, height), entry, dropped_from))
    return records


def _vocabulary(
    source: sqlite3.Connection, meta: dict[str, Any], records: list[Record]
) -> Vocabulary:
    """Numbered as format 1's exports were: training words by rank, then corrections' words."""
    renames: dict[str, str] = dict(source.execute("SELECT word, name FROM renames"))
    frequency = Counter(
        name
        for record in records
        if record.entry.split == "train" or not meta["split_given"]
        for name in {renames.get(word, word) for word in record.entry.keywords}
    )
    given = defaultdict[str, set[str]](set)
    for analysis, word in source.execute("SELECT analysis, word FROM corrections"):
        given[analysis].add(word)
    for analysis, words in source.execute("SELECT analysis, words FROM reviewed"):
        given[analysis].update(json.loads(words))
    keywords = sorted({word for record in records for word in record.entry.keywords})
    texts = dict.fromkeys([*meta["colours"], *keywords, *sorted(set().union(*given.values()))])
    texts = dict.fromkeys(filter(None, [*texts, *renames]))

    names = sorted(frequency, key=lambda name: (-frequency[name], name))
    names += sorted({renames.get(word, word) for word in given[meta["analysis"]]} - {""})
    names = list(dict.fromkeys([*names, *(renames.get(text, text) for text in texts)]))
    places: dict[str, int] = {}
    for place, text in enumerate(meta["colours"]):
        places.setdefault(renames.get(text, text), place)

    def called(name: str, merged_into: int | None = None) -> Word:
        place = places.get(name, crc32(name.encode()))
        return Word(name, hex_colour(palette()[place % len(palette())]), merged_into)

    numbers = {name: number for number, name in enumerate(names, 1)}
    words, spellings, spelt = dict(enumerate(map(called, names), 1)), {}, set()
    # Of several words that now have one name, all but the first become merged words.
    for text in sorted(texts, key=renames.__contains__):
        spellings[text] = number = numbers[renames.get(text, text)]
        if number in spelt:
            spellings[text] = len(words) + 1
            words[len(words) + 1] = called(text, number)
        spelt.add(number)
    return Vocabulary(words, spellings)


def _edits(
    source: sqlite3.Connection,
    analyses: list[Analysis],
    records: list[Record],
    vocabulary: Vocabulary,
) -> tuple[dict[int, Edits], list[str]]:
    """By image id, from every analysis, with the current one winning; and what to report."""
    images = {record.entry.name: image for image, record in enumerate(records)}
    numbers, edits = {"": NOTHING, **vocabulary.spellings}, dict[int, Edits]()
    for analysis in analyses:
        corrected = defaultdict[str, dict[int, int]](dict)
        query = "SELECT image, region, word FROM corrections WHERE analysis = ?"
        for name, region, word in source.execute(query, [analysis.name]):
            corrected[name][region] = label(numbers[word])
        query = "SELECT image, words FROM reviewed WHERE analysis = ?"
        reviewed = dict(source.execute(query, [analysis.name]))
        # Work on an image that the project no longer lists has no regions left to stand on.
        for name in (corrected.keys() | reviewed.keys()) & images.keys():
            record, words = records[images[name]], json.loads(reviewed.get(name, "[]"))
            regions: Ints = np.arange(record.size[0])[None]
            if analysis.recipe:
                description = int(analysis.descriptions[images[name]])
                regions = resize_regions(read_regions(source, description), record.size)
            seen = {region: label(numbers[word], DRAFTED) for region, word in enumerate(words)}
            own = Edits(
                reviewed=name in reviewed,
                corrections=_mask(regions, corrected[name], UNDECIDED),
                draft=_mask(regions, seen, label(NOTHING, DRAFTED)) if seen else None,
            )
            origin = f"the analysis '{analysis.name}'"
            edits[record.id] = merged(edits.get(record.id, UNEDITED), own, origin, vocabulary)
    return edits, [
        f"{public_name(records[id - 1].entry.name)}: its labels in {rival.origin} disagree with "
        f"those in '{analyses[0].name}', which are used. Both are kept; choose in the window."
        for id, each in sorted(edits.items())
        for rival in each.rivals
    ]


def _mask(regions: Ints, labels: dict[int, int], otherwise: int) -> Mask | None:
    runs = Runs.of(regions)
    return Mask.of(runs.having(np.array([labels.get(r, otherwise) for r in runs.values.tolist()])))

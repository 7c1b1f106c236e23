"""From a path to a corpus, whatever the format."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from lexiview.document.entries import Corpus, Entry
from lexiview.errors import AmbiguousSource, LexiViewError
from lexiview.limits import MAX_IMAGES, MAX_WORDS, check_limit
from lexiview.naming import unique
from lexiview.progress import Progress, silent
from lexiview.sources import coco, corel, cvat, folder, keyword_table, labelme, mulan, voc, yolo
from lexiview.sources.credits import exported_names, read_credits
from lexiview.sources.keyframes import expand_videos
from lexiview.sources.leftovers import list_leftovers, refusal
from lexiview.sources.names import file_name, folder_of, is_public, public_names, readable, stem_of
from lexiview.sources.options import DEFAULTS, ReadOptions
from lexiview.sources.pairs import find_test, join
from lexiview.sources.source import Found, Item, Source
from lexiview.sources.splits import give_parts, hashed_split, sides_of

__all__ = ["READERS", "ReadOptions", "find_test", "read_annotations", "read_corpus", "read_photos"]


class Reader(Protocol):
    """A module that reads one format."""

    def locate(self, source: Source) -> list[str]:
        """The source's annotation files of this format, if it has any."""

    def read(self, source: Source, files: list[str]) -> Found:
        """The images as those files state them. Names need not differ."""


READERS: dict[str, Reader] = {
    "table": keyword_table,
    "corel": corel,
    "mulan": mulan,
    "coco": coco,
    "cvat": cvat,
    "yolo": yolo,
    "voc": voc,
    "labelme": labelme,
}
"""The first that locates something in a source reads it. Else it is a folder of photos."""


def read_corpus(
    source: Path,
    test: Path | None = None,
    progress: Progress = silent,
    options: ReadOptions = DEFAULTS,
    glance: bool = False,
) -> Corpus:
    """Read a source of any format, and give every image a split. No photo is decoded.

    All the images of `test` are test images. Only a folder of photos may have no keywords.
    A `glance` at a large one opens only a sample, since each photo holds its own keywords.
    """
    with _reported(source):
        sources = [Source(source, options, progress, without=test, glance=glance)]
        readings = [_read(sources[0])]
        if test:
            sources.append(Source(test, options, progress))
            readings.append(_read(sources[1]))
        used = set[str]().union(*(one.used for one in sources))
        unused = [
            f for pair in zip(sources, readings, strict=True) for f in list_leftovers(*pair, used)
        ]
        found = join(readings[0], readings[1], test) if test else readings[0]
        if not any(item.keywords for item in found.items):
            is_plain = found.format == folder.FORMAT and not unused and not sources[0].errors
            if not (is_plain or options.format == "photos"):
                raise refusal(sources[0], unused)
        return _corpus(found, *sources)


def read_annotations(
    path: Path, progress: Progress = silent, options: ReadOptions = DEFAULTS
) -> Corpus:
    """A source's keywords and masks, even where `Entry.photo` is None because its file is absent.

    The images of one of LexiView's exports have the names that they had in their project.
    """
    with _reported(path):
        source = Source(path, options, progress, needs_photos=False)
        found = _read(source)
        names = exported_names(source)
        for item in found.items:
            item.name = (
                names.get(file_name(item.name)) or names.get(stem_of(item.name)) or item.name
            )
        list_leftovers(source, found, source.used)
        return _corpus(found, source)


def read_photos(path: Path, progress: Progress = silent, options: ReadOptions = DEFAULTS) -> Corpus:
    """A photo, a video, or all of those under a folder, as test images. Keywords are optional."""
    with _reported(path):
        source = Source(path, options, progress)
        if not (files := folder.locate(source)) and not source.is_folder:
            raise LexiViewError(f"{path}: this is not a photo, a video or a folder.")
        found = _completed(source, folder.read(source, files))
        for item in found.items:
            item.part = "test"
        list_leftovers(source, found, source.used)
        return _corpus(found, source)


@contextmanager
def _reported(source: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LexiViewError(f"{error.filename or source}: {error.strerror or error}.") from error
    except MemoryError:
        raise LexiViewError(f"{source}: there is not enough memory to read it.") from None


def _read(source: Source) -> Found:
    wanted = source.options.format
    if found := _read_annotated(source):
        return _completed(source, found)
    if wanted in READERS:
        raise LexiViewError(f"{source.path}: it has no files of the format {wanted}.")
    if not (files := folder.locate(source)) and not source.is_folder:
        raise LexiViewError(
            f"{source.path}: this is not a source that LexiView reads. Choose a keyword table "
            "(CSV, TSV, xlsx or JSON), a COCO, CVAT, YOLO or ARFF file, or a folder."
        )
    found = folder.read(source, files)
    # A table of any name says more than untagged photos do.
    is_tagged = any(item.keywords for item in found.items)
    if not (wanted or is_tagged) and (tables := keyword_table.locate_others(source, True)):
        source.start_again()
        return _completed(source, keyword_table.read(source, tables))
    if wanted != "photos":
        found = folder.with_classes(source, found)
    found.items = folder.without_untagged_videos(source, found.items)
    return _completed(source, found)


def _read_annotated(source: Source) -> Found | None:
    """None if there are no annotation files, or only stray ones in a library of tagged photos."""
    wanted = source.options.format
    for name, reader in READERS.items():
        if wanted in (None, name) and (files := reader.locate(source)):
            found = reader.read(source, files)
            break
    else:
        if wanted not in (None, "table"):
            return None
        if not (files := keyword_table.locate_others(source, bool(wanted))):
            return None
        try:
            found = keyword_table.read(source, files)
        except AmbiguousSource as error:
            # A metadata.csv may hold no keywords. If the photos have none, it is tried again.
            if wanted or not source.is_folder or error.option != "keyword_columns":
                raise
            source.start_again()
            return None
    if wanted or any(folder_of(source.relative(f)).lower() in ("", "annotations/") for f in files):
        return found
    others = [file for file in folder.locate(source) if file not in source.used]
    if len(others) <= len(found.items) or not folder.are_tagged(source, others):
        return found
    source.start_again()
    return None


def _completed(source: Source, found: Found) -> Found:
    """What every format needs after its reader."""
    give_parts(source, found.items)
    _give_names(source, found.items)
    found.items = expand_videos(source, found.items)
    if found.items:
        return found
    if not source.skipped and (unused := list_leftovers(source, found, source.used)):
        raise refusal(source, unused)
    if source.errors:
        raise source.errors[0]
    if not source.skipped:
        raise LexiViewError(f"{source.path}: there are no images in it.")
    first = source.skipped[0]
    raise LexiViewError(
        f"{source.path}: no image is usable. {first.name}: {first.reason.rstrip('.')}."
    )


def _give_names(source: Source, items: list[Item]) -> None:
    """A stated name stays, unless it leads out of the source or several photos have it."""
    photos = Counter(name for name, _ in {(item.name, item.photo) for item in items})
    for item in items:
        if not (item.name and is_public(item.name) and photos[item.name] == 1):
            frame = "" if item.time is None else f"@{item.time:.3f}s"
            path = item.photo and source.relative(item.photo) + frame
            item.name = path or item.name or item.stated[0]
    for item, name in zip(items, public_names([item.name for item in items]), strict=True):
        item.name = name


def _corpus(found: Found, *sources: Source) -> Corpus:
    items, first = found.items, sources[0]
    check_limit(first.path, len({w for item in items for w in item.keywords}), MAX_WORDS, "words")
    check_limit(first.path, len(items), MAX_IMAGES, "images")
    sides = sides_of(item.part for item in items)
    credits = {photo: row for source in sources for photo, row in read_credits(source).items()}
    entries = tuple(
        Entry(
            name,
            item.keywords,
            sides[item.part] or hashed_split(item.name),
            Path(item.photo) if item.photo else None,
            item.time,
            item.mask,
            item.blobs,
            credits.get(item.photo or "", ()),
        )
        for item, name in zip(
            items, unique([item.name for item in items], " ({})", str), strict=True
        )
    )
    roots = tuple(source.root for source in sources)
    return Corpus(
        readable(found.name or Path(first.root).name),
        found.format,
        entries,
        tuple(dict.fromkeys(skipped for source in sources for skipped in source.skipped)),
        found.classes if any(item.mask for item in items) else (),
        found.blob_count,
        split_given=any(item.part for item in items),
        notes=tuple(dict.fromkeys(readable(note) for source in sources for note in source.notes)),
        headings=found.headings,
        unread=found.unread,
        glanced=tuple(e for e, i in zip(entries, items, strict=True) if i.photo in found.glanced),
        outside=len({i.photo for i in items if i.photo and not i.photo.startswith(roots)}),
    )

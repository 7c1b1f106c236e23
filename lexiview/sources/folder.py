"""A folder of photos that carry their own keywords: embedded, or in an .xmp or .txt beside each."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from lexiview.document.entries import Corpus, Entry, Skipped
from lexiview.document.keywords import distinct
from lexiview.errors import LexiViewError
from lexiview.limits import MAX_IMAGES, check_limit
from lexiview.locations import EXPORT_MANIFEST
from lexiview.photos.metadata import embedded_metadata, keywords_in
from lexiview.photos.suffixes import MEDIA_SUFFIXES, is_video
from lexiview.progress import Progress
from lexiview.sources.counting import counted
from lexiview.sources.files import read_text, readable, skipping
from lexiview.sources.keywords import split_keywords
from lexiview.sources.splits import part_named, splits_of

FORMAT = "photo folder"
_YOLO_ROW = re.compile(r"\d+( [01]\.\d+){4}")
# Where macOS archives and Synology drives keep their own copies of photos.
_SYSTEM_FOLDERS = ("__MACOSX", "@eaDir")

Listing = dict[str, str]
"""The files of a folder, by their names in lower case."""


def locate(source: Path) -> Path | None:
    return source if source.is_dir() or source.suffix.lower() in MEDIA_SUFFIXES else None


def read(path: Path, progress: Progress, untagged_videos: bool = False) -> Corpus:
    root = path if path.is_dir() else path.parent
    skipped: list[Skipped] = []
    files = []
    for file in counted(_walk(path, skipped), progress, "Finding photos"):
        files.append(file)
        check_limit(path, len(files), MAX_IMAGES, "images")

    found, tag_texts = [], []
    for photo, listing in counted(files, progress, "Reading keywords"):
        name = readable(photo.relative_to(root).as_posix())
        with skipping(name, skipped):
            words, text = _keywords(photo, listing, f"the keywords of {name}", skipped)
            if is_video(photo) and not (untagged_videos or distinct([*words, text])):
                raise LexiViewError("the video has no keywords")
            found.append((name, photo, words))
            tag_texts.append(text)

    parts = _parts([name for name, _, _ in found])
    sides = splits_of(parts)
    entries = tuple(
        Entry(name, distinct([*words, *tags]), sides[part], photo)
        for (name, photo, words), tags, part in zip(
            found, split_keywords(tag_texts), parts, strict=True
        )
    )
    return Corpus(path.name if path.is_dir() else path.stem, FORMAT, entries, tuple(skipped))


def _walk(source: Path, skipped: list[Skipped]) -> Iterator[tuple[Path, Listing]]:
    """Each photo or video at or under `source`, sorted, with the files beside it."""
    if not source.is_dir():
        yield source, {file.name.lower(): file.name for file in source.parent.iterdir()}
        return

    def unreadable(error: OSError) -> None:
        skipped.append(Skipped(os.path.relpath(error.filename, source), str(error.strerror)))

    seen = set()
    for folder, subfolders, names in os.walk(source, onerror=unreadable, followlinks=True):
        exported = EXPORT_MANIFEST in names and Path(folder) != source
        if (real := os.path.realpath(folder)) in seen or exported:
            subfolders.clear()
            continue
        seen.add(real)
        subfolders[:] = sorted(s for s in subfolders if s[0] != "." and s not in _SYSTEM_FOLDERS)
        listing = {name.lower(): name for name in names}
        for name in sorted(names):
            if name[0] != "." and (path := Path(folder, name)).suffix.lower() in MEDIA_SUFFIXES:
                yield path, listing


def _beside(photo: Path, suffix: str, listing: Listing) -> Path | None:
    """The sidecar a.jpg.xmp, or else a.xmp."""
    for stem in (photo.name, photo.stem):
        if name := listing.get(stem.lower() + suffix):
            return photo.with_name(name)
    return None


def _keywords(
    photo: Path, listing: Listing, label: str, skipped: list[Skipped]
) -> tuple[list[str], str]:
    """The photo's XMP and IPTC keywords, and the text of its .txt.

    Unreadable keywords are skipped as `label`; only an unreadable photo raises.
    """
    words, text = [], ""
    packet, flat = embedded_metadata(photo)
    with skipping(label, skipped):
        words += keywords_in(packet, flat, photo)
    with skipping(label, skipped):
        if sidecar := _beside(photo, ".xmp", listing):
            words += keywords_in(sidecar.read_bytes(), [], sidecar)
    with skipping(label, skipped):
        if sidecar := _beside(photo, ".txt", listing):
            if _YOLO_ROW.match(tags := read_text(sidecar).strip()):
                raise LexiViewError(f"{sidecar}: this holds YOLO coordinates, not keywords.")
            text = tags.replace("\t", ";")
    return words, text


def _parts(names: list[str]) -> list[str | None]:
    """Top folders such as train/ and test/ are a split. A lone train/ holds photos of trains."""
    parts = [part_named(name.partition("/")[0]) for name in names]
    return parts if "train" in parts and {"val", "test"} & set(parts) else [None] * len(names)

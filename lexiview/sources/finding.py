"""Finding the files that a source names, though another system wrote the names."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from urllib.parse import unquote

from lexiview.limits import MAX_IMAGES, check_limit
from lexiview.sources.layout import Layout
from lexiview.sources.names import (
    file_name,
    folded,
    folder_of,
    is_media,
    joined,
    some_of,
    without_suffix,
)
from lexiview.sources.source import Item, Source
from lexiview.sources.splits import part_in


def find_photos(source: Source, items: list[Item]) -> list[Item]:
    """Give each item its photo, and skip those that have none unless the source needs no photos.

    A stale path finds a photo by its file name, if only one fits and no other item has it.
    """
    check_limit(source.path, len(items), MAX_IMAGES, "images")
    finder = Finder(source)
    for item in source.counted(items, "Finding photos"):
        item.photo = finder.in_place(item.stated, item.near)
    source.used.update(item.photo for item in items if item.photo)

    lost = [item for item in items if not item.photo]
    fits = [finder.elsewhere(item) for item in source.counted(lost, "Finding photos")]
    claims = defaultdict(set)
    for item, files in zip(lost, fits, strict=True):
        if len(files) == 1:
            claims[files[0]].add((item.stated, item.near))
    for item, files in zip(lost, fits, strict=True):
        if len(files) == 1 and len(claims[files[0]]) == 1:
            item.photo = files[0]
            source.used.add(item.photo)
        elif source.needs_photos:
            reason = f"there is no file {joined(item.near[0], item.stated[0])}"
            if files:
                others = some_of([source.relative(file) for file in files])
                reason += f", and its name does not settle whether it is {others}"
            source.skip(item.name or item.stated[0], reason)
    if moved := sum(bool(item.photo) for item in lost):
        source.notes.append(f"Photos found by their file names, in other folders: {moved:,}.")
    return [item for item in items if item.photo or not source.needs_photos]


def names_for(stem: str, stated: str) -> tuple[str, ...]:
    """The names of the photo of an annotation file. Renaming the two leaves `stated` stale."""
    if without_suffix(file_name(stated)) == file_name(stem):
        return (folder_of(stem) + file_name(stated), stated, stem)
    return (stem, stated) if stated else (stem,)


class Finder:
    """Letter case, Unicode composition and a missing suffix are forgiven where one file fits."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._exact = cache(_files_in)
        self._loose = cache(lambda folder: _by_tail(folder + n for n in self._exact(folder)))
        self._tails = cache(lambda length: _by_tail(source.around, length))

    def in_place(self, names: Sequence[str], near: Sequence[str]) -> str | None:
        """The first of `names` that one of the folders `near` has."""
        for name in names:
            for folder in near:
                if file_name(path := joined(folder, name)) in self._exact(folder_of(path)):
                    return path
            for folder in near:
                path = joined(folder, name)
                if len(fits := self._loose(folder_of(path)).get(folded(file_name(path)), [])) == 1:
                    return fits[0]
        return None

    def anywhere(self, name: str) -> list[str]:
        """The files of that name whose folders agree best with those in `name`."""
        steps = folded(name).split("/")
        fits: list[str] = []
        for length in range(1, len(steps) + 1):
            fits = self._tails(length).get("/".join(steps[-length:])) or fits
            if len(fits) < 2:
                break
        return fits

    def elsewhere(self, item: Item) -> list[str]:
        """The photos that `item` could mean, of those that are not yet used."""
        # Web tools write a URL, with the path either in it or in its query.
        urls = [unquote(n) for name in item.stated for n in name.replace("?d=", "/").split("?")[:1]]
        for name in dict.fromkeys([*item.stated, *urls]):
            fits = self.anywhere(name)[:100]
            fits = [
                f for f in fits if f not in self._source.used and not self._layout.mask_place(f)
            ]
            if len(fits) > 1 and (part := item.part or part_in(self._source.path.stem)):
                own = [f for f in fits if part_in(folder_of(self._source.relative(f))) == part]
                fits = own or fits
            if fits:
                return fits
        return []

    @cached_property
    def _layout(self) -> Layout:
        return Layout(self._source.around)


def _files_in(folder: str) -> frozenset[str]:
    try:
        with os.scandir(folder) as entries:
            return frozenset(entry.name for entry in entries if entry.is_file())
    except (OSError, ValueError):  # also for a name that this system cannot have
        return frozenset()


def _by_tail(files: Iterable[str], length: int = 1) -> dict[str, list[str]]:
    """Photos by the folded last `length` steps of their paths, with and without the suffix."""
    index = defaultdict(list)
    for file in filter(is_media, files):
        name = folded("/".join(file.rsplit("/", length)[-length:]))
        index[name].append(file)
        index[without_suffix(name)].append(file)
    return index

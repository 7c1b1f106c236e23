"""What every reader is given and gives back."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar
from xml.etree.ElementTree import Element

from lexiview.document.entries import Skipped
from lexiview.errors import LexiViewError
from lexiview.limits import MAX_FILE_BYTES
from lexiview.locations import EXPORT_MANIFEST
from lexiview.photos.text import parse_xml, to_utf8
from lexiview.progress import Progress
from lexiview.sources.counting import counted
from lexiview.sources.files import parse_json, read_bytes
from lexiview.sources.names import folder_of, is_media, public_name, readable, suffix_of
from lexiview.sources.options import ReadOptions

T = TypeVar("T")
# Where macOS archives, Synology drives and Windows keep their own copies of photos.
_SYSTEM_FOLDERS = ("__MACOSX", "@eaDir", "$RECYCLE.BIN")
_DEPTH_AROUND_A_FILE = 5


@dataclass(slots=True)
class Item:
    """An `Entry` in the making."""

    name: str = ""
    """Left empty, it becomes the photo's path in the source."""
    keywords: tuple[str, ...] = ()
    part: str | None = None
    """Of the split: "train", "val" or "test"."""
    mask: Path | str | None = None
    stated: tuple[str, ...] = ()
    """What the source calls the photo, the most trusted name first."""
    near: tuple[str, ...] = ()
    """The folders in which those names are meant."""
    photo: str | None = None
    time: float | None = None
    blobs: tuple[int, ...] | None = None


@dataclass
class Found:
    """A `Corpus` in the making."""

    format: str
    items: list[Item]
    classes: tuple[str, ...] = ()
    name: str = ""
    """Left empty, it becomes the name of the source's folder."""
    blob_count: int | None = None
    headings: tuple[str, ...] = ()
    unread: int = 0
    glanced: frozenset[str] = frozenset()
    """Photos."""


class Source:
    """The files of a source, and a record of what became of each.

    Files and folders are absolute paths as text, with forward slashes; a folder ends with one.
    """

    def __init__(
        self,
        path: Path,
        options: ReadOptions,
        progress: Progress,
        without: Path | None = None,
        needs_photos: bool = True,
        glance: bool = False,
    ) -> None:
        """`without` is a test source, which may lie inside this one."""
        path.stat()
        self.path = _absolute(path)
        self.is_folder = path.is_dir()
        self.options, self.progress, self.needs_photos = options, progress, needs_photos
        self.glance = glance
        self._without = without and _absolute(without).as_posix()
        self.used: set[str] = set()
        self.skipped: list[Skipped] = []
        self.errors: list[LexiViewError] = []
        """Why annotations were skipped."""
        self.notes: list[str] = []

        given = self.path.as_posix()
        self.root = given.rstrip("/") + "/" if self.is_folder else folder_of(given)
        self.files = list(self._walk(self.root)) if self.is_folder else [given]
        self._walked = tuple(self.skipped), tuple(self.notes)
        self._whole = self.is_folder
        if self.root.lower().endswith("/annotations/") and not any(map(is_media, self.files)):
            self.root, self._whole = folder_of(self.root[:-1]), False
        self._by_suffix = defaultdict(list)
        for file in self.files:
            self._by_suffix[suffix_of(file)].append(file)

    @cached_property
    def around(self) -> list[str]:
        """Every file under `root`, of which `files` may be only a part."""
        return self.files if self._whole else list(self._walk(self.root, _DEPTH_AROUND_A_FILE))

    def ending(self, *suffixes: str) -> list[str]:
        return [file for suffix in suffixes for file in self._by_suffix.get(suffix, ())]

    def relative(self, file: str) -> str:
        return readable(file.removeprefix(self.root))

    def counted(self, items: Iterable[T], stage: str) -> Iterator[T]:
        return counted(items, self.progress, stage)

    def data(self, file: str, limit: int = MAX_FILE_BYTES) -> bytes:
        """The file as UTF-8. Reading a file counts as using it."""
        self.used.add(file)
        return to_utf8(read_bytes(file, limit), file, self.options.encoding)

    def text(self, file: str) -> str:
        return self.data(file).decode()

    def xml(self, file: str) -> Element:
        self.used.add(file)
        return parse_xml(read_bytes(file), file, self.options.encoding)

    def json(self, file: str, kind: Any = Any, what: str = "", limit: int = MAX_FILE_BYTES) -> Any:
        """The file as the type `kind`, which `what` describes."""
        return parse_json(self.data(file, limit), file, kind, what)

    def start_again(self) -> None:
        """Forget what a reader has done, so that another can read the source."""
        self.used, self.errors = set(), []
        self.skipped, self.notes = (list(self._walked[0]), list(self._walked[1]))

    def skip(self, name: str, reason: str) -> None:
        self.skipped.append(Skipped(public_name(name), readable(reason)))

    @contextmanager
    def skipping(self, name: str, is_annotation: bool = True) -> Iterator[None]:
        """Skip `name` if reading it fails: one bad file must not stop an import."""
        try:
            yield
        except (LexiViewError, OSError) as error:
            self.skip(name, str(error))
            if is_annotation and isinstance(error, LexiViewError):
                self.errors.append(error)

    def _walk(self, top: str, depth: int | None = None) -> Iterator[str]:
        """Sorted, and without hidden files. Trouble matters only in the source itself."""

        def unreadable(error: OSError) -> None:
            if depth is None:
                self.skip(self.relative(Path(error.filename).as_posix()), str(error.strerror))

        seen = set()
        walk = os.walk(top, onerror=unreadable, followlinks=True)
        for path, subfolders, names in self.counted(walk, "Finding files"):
            folder = re.sub("/?$", "/", path.replace(os.sep, "/"), count=1)
            exported = EXPORT_MANIFEST in names and folder != top
            if exported and depth is None:
                self.notes.append(f"{self.relative(folder)} is an export, and was left out.")
            too_deep = depth is not None and folder.count("/", len(top)) > depth
            real = os.path.realpath(path)
            if real in seen or exported or too_deep or folder[:-1] == self._without != top[:-1]:
                subfolders.clear()
                continue
            seen.add(real)
            subfolders[:] = sorted(
                s for s in subfolders if s[0] != "." and s not in _SYSTEM_FOLDERS
            )
            # Office's lock files begin with "~$".
            files = (folder + name for name in sorted(names) if not name.startswith((".", "~$")))
            yield from (file for file in files if file != self._without)


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 - photos lie beside a link, not its target

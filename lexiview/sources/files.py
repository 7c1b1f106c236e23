"""Reading a source's text files, and finding the photos that they name."""

import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from lexiview.document.entries import Skipped
from lexiview.errors import LexiViewError
from lexiview.photos.suffixes import MEDIA_SUFFIXES
from lexiview.photos.text import decode


def read_text(path: Path) -> str:
    """The file's text, without a byte-order mark."""
    text = decode(path.read_bytes())
    if text is None:
        raise LexiViewError(f"{path}: this is not text in a known encoding. Save it as UTF-8.")
    return text


def read_xml(path: Path) -> Element:
    """The file's root element."""
    try:
        root: Element = ElementTree.fromstring(read_text(path).lstrip())
    except (ParseError, DefusedXmlException) as error:
        raise LexiViewError(f"{path}: this is not valid XML ({error}).") from error
    return root


def visible_files(folder: Path, suffix: str) -> list[Path]:
    """The files in `folder` that end with `suffix` in any letter case, sorted."""
    names = sorted(os.listdir(folder))  # noqa: PTH208 - a Path for each of 100,000 photos is slow
    return [folder / n for n in names if n.lower().endswith(suffix) and not n.startswith(".")]


def find_file(folder: Path, *names: str) -> Path | None:
    """The first of the lower-case `names` that `folder` holds, in any letter case."""
    matches = (p for name in names for p in visible_files(folder, name) if p.name.lower() == name)
    return next(matches, None)


@contextmanager
def skipping(name: str, skipped: list[Skipped]) -> Iterator[None]:
    """Add `name` to `skipped` if reading it fails: one bad file must not stop an import."""
    try:
        yield
    except (LexiViewError, OSError) as error:
        skipped.append(Skipped(name, str(error)))


def photo_name(path: str) -> str:
    """An `Entry.name` from a path that any system wrote."""
    return path.replace("\\", "/").removeprefix("./")


def readable(name: str) -> str:
    """A name from the file system as text, even where the locale cannot spell it."""
    if name.isprintable():
        return name
    return os.fsencode(name).decode(errors="backslashreplace")


class PhotoFinder:
    """Finds photos by names that another system wrote, in the first of `folders` that has them.

    Letter case, Unicode composition and a missing suffix are forgiven where one file fits.
    """

    def __init__(self, *folders: Path) -> None:
        self._folders = folders
        self._listings: dict[Path, dict[str, list[str]]] = {}

    def find(self, name: str) -> Path:
        """The photo's path; if there is none, the place where it was expected."""
        for folder in self._folders:
            # Unlike Path.is_file, this never raises on a name that the system cannot have.
            if os.path.isfile(path := folder / name):  # noqa: PTH113
                return path
        for path in self._folders:
            for part in name.split("/"):
                fits = self._listing(path).get(_fold(part), ())
                if len(fits) != 1:
                    break
                path = path / fits[0]
            else:
                return path
        return self._folders[0] / name

    def _listing(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._listings:
            listing = self._listings[folder] = {}
            for path in folder.glob("*"):
                listing.setdefault(_fold(readable(path.name)), []).append(path.name)
                if path.suffix.lower() in MEDIA_SUFFIXES:
                    listing.setdefault(_fold(readable(path.stem)), []).append(path.name)
        return self._listings[folder]


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()

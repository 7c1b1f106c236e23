"""Paths as text with forward slashes, and the names that images get from them.

A source can hold a million files, and making a `Path` for each would take most of the time.
"""

import os
import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from lexiview.photos.suffixes import MEDIA_SUFFIXES

_LEAVES_SOURCE = re.compile(r"^(/|~/|[A-Za-z]:/|\w+://|file:)|(^|/)\.\.(/|$)")
_LONGEST_TAIL = 3


def photo_name(path: str) -> str:
    """A path that any system wrote."""
    return path.replace("\\", "/").removeprefix("./")


def readable(name: str) -> str:
    """A name from the file system as valid text, even if it is not UTF-8."""
    if name.isprintable():
        return name
    data = re.sub("[\ud800-\udc7f\udd00-\udfff]", "\ufffd", name).encode(errors="surrogateescape")
    return re.sub("[\udc80-\udcff]", _percent, data.decode(errors="surrogateescape"))


def _percent(byte: re.Match[str]) -> str:
    return f"%{ord(byte[0]) - 0xDC00:02X}"


def is_public(name: str) -> bool:
    """Whether `name` shows no path above the source."""
    return not _LEAVES_SOURCE.search(name)


def public_name(name: str) -> str:
    """`name`, or only its last step if it shows a path above the source."""
    path = photo_name(name)
    return readable(name if is_public(path) else file_name(path))


def public_names(names: Sequence[str]) -> list[str]:
    """As `public_name`, but with a folder or two where that keeps different paths apart."""
    hidden = {name for name in names if not is_public(name)}
    tails = {name: name for name in names if name not in hidden}
    for length in range(1, _LONGEST_TAIL + 1):
        tried = {name: _tail(name, length) for name in hidden}
        counts = Counter([*tails.values(), *tried.values()]) if hidden else Counter[str]()
        tails |= {n: t for n, t in tried.items() if counts[t] == 1 or length == _LONGEST_TAIL}
        hidden -= tails.keys()
    return [readable(tails[name]) for name in names]


def _tail(path: str, length: int) -> str:
    steps = [step for step in path.split("/") if step.strip(".~") and not step.endswith(":")]
    return "/".join(steps[-length:])


def file_name(path: str) -> str:
    return path.rpartition("/")[2]


def folder_of(path: str) -> str:
    """With its last slash."""
    return path[: path.rfind("/") + 1]


def suffix_of(path: str) -> str:
    """In lower case."""
    dot = path.rfind(".")
    return path[dot:].lower() if dot > path.rfind("/") else ""


def without_suffix(path: str) -> str:
    return path[: len(path) - len(suffix_of(path))]


def stem_of(path: str) -> str:
    return without_suffix(file_name(path))


def is_media(path: str) -> bool:
    return suffix_of(path) in MEDIA_SUFFIXES


def joined(folder: str, name: str) -> str:
    """The path that `name` means in `folder`, which ends with a slash."""
    if "/" not in name:
        return folder + name
    return posixpath.normpath(name if os.path.isabs(name) else folder + name)  # noqa: PTH117


def folded(name: str) -> str:
    """The same for names that differ only in letter case or Unicode composition."""
    return (
        name.lower() if name.isascii() else unicodedata.normalize("NFC", readable(name)).casefold()
    )


def some_of(names: Sequence[str], count: int = 5) -> str:
    """The first few, for a message."""
    more = f" and {len(names) - count:,} more" if len(names) > count else ""
    return ", ".join(names[:count]) + more

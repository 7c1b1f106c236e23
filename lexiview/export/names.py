"""File names that are valid on every system and distinct, whatever a corpus calls things."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from lexiview.naming import unique

_FORBIDDEN = re.compile(r'[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff<>:"/\\|?*]')
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|com[\d¹²³]|lpt[\d¹²³]) *(\.|$)", re.I)
_SUFFIX = re.compile(r"\.\w{1,5}(?=(@[\d.]+s| \(\d+\))?$)")
"""Also finds it in the name of a video's frame, or of an image that its source lists twice."""
_LONGEST = 120
"""Bytes. Leaves room for a number and a suffix, and for the folders above."""
_DEEPEST = 6


def safe(text: str) -> str:
    """One part of a path, as like `text` as it can be."""
    name = _FORBIDDEN.sub("_", unicodedata.normalize("NFC", text))
    name = name.encode()[:_LONGEST].decode(errors="ignore").strip(". ") or "_"
    return f"_{name}" if _DEVICE.match(name) else name


def image_stems(names: Sequence[str]) -> list[str]:
    """Each image's own stem, or where several share that, its folders and stem joined."""
    paths = [_SUFFIX.sub("", name, count=1) for name in names]
    stems = [_last_part(path) for path in paths]
    counts = Counter(map(str.casefold, stems))
    for place, stem in enumerate(stems):
        if counts[stem.casefold()] > 1:
            stems[place] = safe("_".join(_parts(paths[place])))
    # In a list of images, CVAT takes a line that begins so for a comment.
    return unique([f"_{stem}" if stem[0] == "#" else stem for stem in stems])


def image_paths(names: Sequence[str]) -> list[str]:
    """Each image's name with its folders, as a relative path that only leads down."""
    return unique(["/".join(_parts(name)) for name in names])


def _last_part(name: str) -> str:
    last = name.rpartition("/")[2]
    return safe(last) if last.strip(".") else _parts(name)[-1]


def _parts(name: str) -> tuple[str, ...]:
    return tuple(safe(part) for part in name.split("/")[-_DEEPEST:] if part.strip(".")) or ("_",)

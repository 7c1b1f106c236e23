"""The colours of words, blobs, models and magnitudes.

Frequent words come first in the palette, and so get the colours that are easiest to tell apart.
"""

from collections.abc import Sequence
from functools import cache
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy as np

from lexiview.arrays import Floats, Ints, Pixels
from lexiview.locations import RESOURCES
from lexiview.pipeline.project import Project

PLATE, INK = "#14181d", "#ffffff"
"""A region's label, on screen and in exports."""
_MODELS = {"tm": "#e8762c", "ntm": "#3d9be0", "rtm": "#12a37f"}
_OTHER_SERIES = ("#b96fb0", "#b8a000", "#7a7fe0", "#d6536d", "#7f8c8d", "#8c6239", "#00a9b8")
# Dark blue through green to yellow, rising steadily in lightness.
_RAMP = np.array([[24, 18, 66], [46, 74, 140], [32, 138, 146], [104, 196, 108], [250, 232, 70]])

_places: "WeakKeyDictionary[Project, dict[str, int]]" = WeakKeyDictionary()


@cache
def palette() -> Pixels:
    """(colours, 3)."""
    text = (RESOURCES / "palette.txt").read_text(encoding="ascii")
    return np.frombuffer(bytes.fromhex(text.replace("#", "")), np.uint8).reshape(-1, 3)


def word_colours(project: Project, words: Sequence[str]) -> Pixels:
    """(words, 3). A word keeps its colour through rebuilds and renaming."""
    if project not in _places:
        places: dict[str, int] = {}
        for place, word in enumerate(project.meta["colours"]):
            places.setdefault(project.renames.get(word, word), place)
        _places[project] = places
    places = _places[project]
    chosen = [places[word] if word in places else crc32(word.encode()) for word in words]
    return blob_colours(np.array(chosen, int))


def blob_colours(blobs: Ints) -> Pixels:
    return palette().take(blobs % len(palette()), axis=0)


def ramp(values: Floats) -> Pixels:
    """(..., 3): the colours of magnitudes from 0 to 1."""
    stops = np.linspace(0, 1, len(_RAMP))
    return np.stack([np.interp(values, stops, part) for part in _RAMP.T], axis=-1).astype(np.uint8)


def series_colours(models: Sequence[str]) -> list[str]:
    """TM, NTM and RTM have their own colours. Other runs, and repeats, take turns."""
    own, colours = dict(_MODELS), list[str]()
    for model in models:
        turn = sum(colour in _OTHER_SERIES for colour in colours)
        colours.append(own.pop(model, _OTHER_SERIES[turn % len(_OTHER_SERIES)]))
    return colours


def hex_colours(colours: Pixels) -> list[str]:
    digits = colours.tobytes().hex()
    return [f"#{digits[start : start + 6]}" for start in range(0, len(digits), 6)]


def hex_colour(colour: Pixels) -> str:
    return "#" + colour.tobytes().hex()

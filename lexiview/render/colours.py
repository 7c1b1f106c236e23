"""The colours of words, blobs, models and magnitudes."""

from collections.abc import Sequence

import numpy as np

from lexiview.arrays import Floats, Ints, Pixels
from lexiview.document.vocabulary import Vocabulary
from lexiview.palette import palette

_NO_WORD = "#8a94a0"
PLATE, INK = "#14181d", "#ffffff"
"""A region's label, on screen and in exports."""
_MODELS = {"tm": "#e8762c", "ntm": "#3d9be0", "rtm": "#12a37f"}
_OTHER_SERIES = ("#b96fb0", "#b8a000", "#7a7fe0", "#d6536d", "#7f8c8d", "#8c6239", "#00a9b8")
# Dark blue through green to yellow, rising steadily in lightness.
_RAMP = np.array([[24, 18, 66], [46, 74, 140], [32, 138, 146], [104, 196, 108], [250, 232, 70]])


def word_colours(vocabulary: Vocabulary, words: Sequence[str]) -> list[str]:
    """Grey for a name that is no word, such as a true mask's background."""
    numbers = map(vocabulary.numbers.get, words)
    return [vocabulary.words[number].colour if number else _NO_WORD for number in numbers]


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


def hex_colour(colour: Pixels) -> str:
    return "#" + colour.tobytes().hex()

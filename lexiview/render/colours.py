"""The colours of words, blobs, models and magnitudes."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from lexiview.arrays import Floats, Ints, Pixels
from lexiview.document.vocabulary import Vocabulary
from lexiview.palette import palette

GREY = "#8a94a0"
PLATE, INK = "#14181d", "#ffffff"
"""A region's label, on screen and in exports."""
HELPED, HURT = "#2f9fd6", "#d8432f"
"""Right and wrong, for eyes that confuse red and green too."""
# TM, NTM and RTM fall in lightness, so that they differ in grey too.
_MODELS = {"tm": "#f4a63a", "ntm": "#4d9be0", "rtm": "#0b8062"}
_MODELS |= {"cmrm": "#96704a", "continuous": "#8a63d2", "borrow": "#d6536d"}
_OTHER_SERIES = ("#c45ab3", "#9aa800", "#5560c8", "#7f8c8d", "#00b3c2", "#b8532a", "#e58fb0")
# Dark blue through green to yellow, rising steadily in lightness.
_RAMP = np.array([[24, 18, 66], [46, 74, 140], [32, 138, 146], [104, 196, 108], [250, 232, 70]])


def word_colours(vocabulary: Vocabulary, words: Sequence[str]) -> list[str]:
    """Grey for a name that is no word, such as a true mask's background."""
    numbers = map(vocabulary.numbers.get, words)
    return [vocabulary.words[number].colour if number else GREY for number in numbers]


def blob_colours(blobs: Ints) -> Pixels:
    return palette().take(blobs % len(palette()), axis=0)


def ramp(values: Floats) -> Pixels:
    """(..., 3): the colours of magnitudes from 0 to 1."""
    stops = np.linspace(0, 1, len(_RAMP))
    return np.stack([np.interp(values, stops, part) for part in _RAMP.T], axis=-1).astype(np.uint8)


def series_colours(models: Sequence[str]) -> list[str]:
    """A model's colour goes by its name. Where that is taken, it gets the next that is free."""
    colours = list[str]()
    for model in models:
        turn = crc32(model.encode()) % len(_OTHER_SERIES)
        wanted = [*filter(None, [_MODELS.get(model)]), *_OTHER_SERIES[turn:], *_OTHER_SERIES]
        colours.append(next((colour for colour in wanted if colour not in colours), wanted[0]))
    return colours

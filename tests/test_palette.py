import itertools
import subprocess
import sys

import numpy as np
import pytest
from skimage.color import deltaE_ciede2000, rgb2hsv, rgb2lab

from lexiview.locations import RESOURCES
from lexiview.palette import SIGHTS, choose_colours, palette

NATURAL = (RESOURCES / "natural_colours.txt").read_text().split()
NATURAL = [word for word in NATURAL if not word.startswith("#")]


def rgb(code):
    return np.array(list(bytes.fromhex(code[1:]))) / 255


def difference(a, b):
    """CIEDE2000, which the choice does not use, for the sight that finds the two most alike."""
    seen = [rgb2lab(np.clip(SIGHTS @ rgb(code) ** 2.2, 0, 1) ** (1 / 2.2)) for code in (a, b)]
    return deltaE_ciede2000(*seen).min()


def hue(code):
    return 360 * rgb2hsv(rgb(code)[None])[0, 0]


def test_the_palette_keeps_its_order():
    assert palette().shape == (256, 3)
    assert palette()[:2].tobytes().hex() == "56b4e9009e73"


def test_sky_is_blue_and_grass_green_however_rare():
    words = [f"word{n}" for n in range(50)] + ["sky", "grass", "palm trees", "lakes"]
    sky, grass, trees, lakes = map(hue, choose_colours(words, {}, [words[-8:]])[-4:])
    assert 190 < sky < 230 and 190 < lakes < 230
    assert 90 < grass < 160 and 90 < trees < 160


def test_a_small_vocabulary_differs_clearly_without_any_keywords():
    colours = choose_colours(["cow", "sheep", "dog", "cat", "horse", "bird"], {}, [])
    assert min(itertools.starmap(difference, itertools.combinations(colours, 2))) > 12


def test_words_that_share_photos_differ_in_a_large_vocabulary():
    words = [f"word{n}" for n in range(600)]
    keywords = np.random.default_rng(0).permutation(words).reshape(-1, 3).tolist()
    colours = dict(zip(words, choose_colours(words, {}, keywords), strict=True))
    pairs = [pair for row in keywords for pair in itertools.combinations(row, 2)]
    assert min(difference(colours[a], colours[b]) for a, b in pairs) > 7
    assert len(set(colours.values())) > 100


def test_words_of_one_natural_colour_get_different_shades():
    assert difference(*choose_colours(["sea", "river"], {}, [("sea", "river")])) > 7


def test_new_words_avoid_the_colours_that_others_keep():
    (alone,) = choose_colours(["cow"], {}, [])
    (beside,) = choose_colours(["cow"], {"sheep": alone}, [("cow", "sheep", "unknown")])
    assert difference(alone, beside) > 20


def test_every_colour_shows_on_white_and_on_near_black():
    words = NATURAL + [f"word{n}" for n in range(400)]
    luminance = np.array([rgb(code) for code in choose_colours(words, {}, [])]) ** 2.2
    luminance = luminance @ [0.2126, 0.7152, 0.0722] + 0.05
    assert (1.05 / luminance).min() > 1.39
    assert (luminance / 0.058).min() > 2.4


@pytest.mark.parametrize(
    ("new", "expected"), [([], []), (["cow"], ["#123456"]), (["cow", "cow"], ["#123456"] * 2)]
)
def test_a_word_that_has_a_colour_keeps_it(new, expected):
    assert choose_colours(new, {"cow": "#123456"}, [()]) == expected


def test_no_heavy_library_is_imported():
    code = "import sys, lexiview.palette; sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

import numpy as np
import pytest

from lexiview.progress import silent
from lexiview.project.blob_count import choose_blob_count


@pytest.mark.parametrize(
    ("images", "words", "expected"),
    [(300, 21, 63), (300, 1, 24), (60, 60, 80), (2, 2, 8), (4000, 3000, 2000)],
    ids=["three a word", "room for backgrounds", "few regions", "two photos", "huge"],
)
def test_the_count_follows_the_words_as_far_as_the_regions_allow(images, words, expected):
    keywords = [[f"word {image % words}"] for image in range(images)]
    starts = np.arange(images + 1) * 16
    assert choose_blob_count(np.zeros((starts[-1], 2)), starts, keywords, 0, silent) == expected

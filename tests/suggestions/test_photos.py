import io

import numpy as np
import pytest
from PIL import Image, ImageEnhance

from lexiview.locations import SAMPLE_FOLDER
from lexiview.photos.loader import load_photo
from lexiview.suggestions.photos import blank_photos, duplicate_photos, miniature


@pytest.fixture(scope="module")
def photos():
    paths = sorted((SAMPLE_FOLDER / "images").iterdir())[:40]
    return [load_photo(path, 256).pixels for path in paths]


def stack(photos):
    return np.stack([miniature(np.asarray(photo)) for photo in photos])


def test_edited_copies_lead_to_their_original(photos):
    image = Image.fromarray(photos[7])
    image.reduce(2).save(file := io.BytesIO(), "JPEG", quality=40)
    copies = [image, Image.open(file), ImageEnhance.Brightness(image).enhance(0.7)]
    copies += [photos[7][3:, 3:], *(image.transpose(way) for way in Image.Transpose)]
    found = duplicate_photos(stack(photos + copies))
    assert [(copy.image, copy.original) for copy in found] == [(n, 7) for n in range(40, 51)]
    assert found[0].likeness == pytest.approx(1)


def test_hundreds_of_copies_have_one_original(photos):
    found = duplicate_photos(stack(photos)[[*range(40), *[3] * 300]])
    assert [copy.original for copy in found] == [3] * 300


def test_a_slow_pan_is_not_all_one_photo(photos):
    found = duplicate_photos(stack([photos[0][:, left : left + 128] for left in range(80)]))
    originals = {copy.original for copy in found}
    assert len(found) > 40
    assert max(copy.image - copy.original for copy in found) < 20
    assert not originals & {copy.image for copy in found}


def test_blank_photos_are_found_and_a_small_bird_is_not_one(photos):
    y, x, _ = np.indices((120, 160, 3))
    noise = np.random.default_rng(0).normal(0, 4, x.shape)
    vignette = 220 - ((x - 80) ** 2 + (y - 60) ** 2) / 150
    blanks = [0 * x, 0 * x, 0 * x + 255, 12 + noise, x * 1.5, vignette + noise]
    bird = np.full(x.shape, (120, 170, 230))
    bird[50:53, 70:75] = 30
    made = [pixels.clip(0, 255).astype(np.uint8) for pixels in (*blanks, bird, photos[0] // 6)]
    assert blank_photos(stack(made + photos[1:])) == list(range(6))
    assert duplicate_photos(stack(made + photos[1:])) == []


@pytest.mark.parametrize("count", [0, 1, 2])
def test_tiny_folders(photos, count):
    assert blank_photos(stack(photos)[:count]) == duplicate_photos(stack(photos)[:count]) == []

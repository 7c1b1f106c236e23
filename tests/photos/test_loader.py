import struct
import sys
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import Image, ImageCms, ImageOps

from lexiview.errors import LexiViewError
from lexiview.photos import opening
from lexiview.photos.loader import clean_copy, load_photo

SECRET = "secret"
pillow_heif.register_heif_opener()


def scene(width=96, height=64):
    """A smooth picture that no turn or flip maps onto itself."""
    y, x = np.mgrid[:height, :width]
    channels = [255 * x / width, 255 * y / height, np.full_like(x, 90)]
    return Image.fromarray(np.stack(channels, -1).astype(np.uint8))


def difference(a, b):
    assert np.shape(a) == np.shape(b)
    return np.abs(np.asarray(a, int) - np.asarray(b, int)).mean()


def copied(path):
    suffix, data = clean_copy(path)
    (copy := path.with_name(f"copy{suffix}")).write_bytes(data)
    return copy


def exif(orientation=1):
    tags = Image.Exif()
    tags[0x0112], tags[0x010E] = orientation, SECRET
    tags.get_ifd(0x8825)[0x12] = SECRET  # in the GPS directory
    return tags


def swapped_profile():
    """sRGB with its red and blue primaries exchanged."""
    data = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    data = data.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    return data.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "heic"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_loaded_and_saved_photos_are_upright(tmp_path, suffix, orientation):
    path = tmp_path / f"été 日本.{suffix}"
    image = scene()
    image.info["exif"] = exif(orientation).tobytes()
    image.save(path, exif=image.info["exif"])
    upright = ImageOps.exif_transpose(image)
    full, small = load_photo(path), load_photo(path, 24)
    assert full.size == small.size == upright.size
    assert difference(full.pixels, upright) < 3
    assert difference(small.pixels, upright.reduce(4)) < 3
    saved = copied(path)
    assert saved.suffix == (".jpg" if suffix in ("jpg", "heic") else ".png")
    assert SECRET.encode() not in saved.read_bytes()
    with Image.open(saved) as plain:
        assert not plain.getexif()
        assert difference(plain, full.pixels) < 1


@pytest.mark.parametrize(
    ("mode", "colour", "suffix", "expected"),
    [
        ("1", 1, "png", 255),
        ("L", 77, "jpg", 77),
        ("LA", (0, 51), "png", 204),
        ("RGBA", (255, 0, 0, 0), "png", 255),
        ("RGBA", (0, 0, 255, 128), "tif", (127, 127, 255)),
        ("P", (10, 20, 30), "bmp", (10, 20, 30)),
        ("CMYK", (255, 0, 0, 0), "jpg", (0, 255, 255)),
        ("CMYK", (0, 255, 0, 0), "tif", (255, 0, 255)),
        ("LAB", (128, 128, 128), "tif", 119),
        ("I;16", 32896, "png", 128),
        ("I;16B", 257, "tif", 1),
        ("I", 32896, "tif", 128),
        ("F", 0.25, "tif", 64),
        ("F", 200.0, "tif", 200),
        ("F", float("nan"), "tif", 0),
    ],
)
@pytest.mark.parametrize("long_side", [None, 5])
def test_every_colour_mode_becomes_rgb(tmp_path, mode, colour, suffix, expected, long_side):
    Image.new(mode, (41, 30), colour).save(path := tmp_path / f"a.{suffix}")
    pixels = load_photo(path, long_side).pixels
    assert (pixels.dtype, pixels.shape) == (np.uint8, (4, 5, 3) if long_side else (30, 41, 3))
    assert np.abs(pixels.astype(int) - expected).max() <= 1


def test_a_transparent_palette_entry_is_white(tmp_path):
    Image.new("P", (4, 4), (0, 0, 0)).save(tmp_path / "a.png", transparency=0)
    assert (load_photo(tmp_path / "a.png").pixels == 255).all()


def test_sixteen_bit_colour_is_scaled(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", np.full((5, 6, 3), (65535, 32896, 0), np.uint16))
    assert load_photo(tmp_path / "a.tif").pixels[0, 0].tolist() == [255, 128, 0]


def test_a_photo_of_many_strips_has_no_seams(tmp_path):
    image = scene(1501, 1999)
    image.convert("RGBA").save(tmp_path / "a.tif")
    pixels = load_photo(tmp_path / "a.tif", 200).pixels
    assert np.abs(pixels.astype(int) - image.resize((150, 200))).max() <= 2


def test_profiles_are_converted_in_any_thread_and_in_copies(tmp_path):
    scene().save(path := tmp_path / "a.jpg", quality=95, icc_profile=swapped_profile())
    with ThreadPoolExecutor(4) as pool:
        for photo in pool.map(load_photo, [path] * 8):
            assert difference(photo.pixels, np.asarray(scene())[..., ::-1]) < 2
    with Image.open(copied(path)) as saved:
        assert "icc_profile" not in saved.info
        assert difference(saved, photo.pixels) < 1


def test_damaged_metadata_spoils_no_pixel(tmp_path):
    scene().save(tmp_path / "a.png", icc_profile=b"nonsense", exif=b"Exif\0\0nonsense")
    assert difference(load_photo(tmp_path / "a.png").pixels, scene()) == 0


@pytest.mark.parametrize(
    "options", [{}, {"progressive": True}, {"keep_rgb": True}, {"restart_marker_blocks": 1}]
)
def test_an_upright_jpeg_is_copied_exactly_without_its_metadata(tmp_path, options):
    secret = SECRET.encode()
    scene().save(path := tmp_path / "a.jpg", exif=exif(), xmp=secret, comment=secret, **options)
    original = path.read_bytes()
    path.write_bytes(original + original)  # phones append further pictures
    saved = copied(path)
    assert secret not in saved.read_bytes()
    assert saved.stat().st_size < len(original)
    assert difference(load_photo(saved).pixels, load_photo(path).pixels) == 0


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "bmp", "heic"])
def test_a_truncated_photo_gets_a_message(tmp_path, suffix):
    scene(300, 200).save(path := tmp_path / f"cut.{suffix}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(LexiViewError, match=f"cut.{suffix}: "):
        load_photo(path, 50)
    with pytest.raises(LexiViewError, match=f"cut.{suffix}: "):
        clean_copy(path)


def test_what_is_no_photo_gets_a_message(tmp_path):
    (tmp_path / "empty.jpg").touch()
    for name, cause in [("empty.jpg", "not a photo"), ("absent.jpg", "No such file")]:
        with pytest.raises(LexiViewError, match=cause):
            load_photo(tmp_path / name)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [16_000, 100_000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    scene().save(path := tmp_path / "a.png")
    data = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    path.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    with pytest.raises(LexiViewError, match="over the limit of 250,000,000"):
        load_photo(path)


def test_a_hundred_megapixels_load_without_a_warning(tmp_path):
    Image.new("L", (12_500, 8_000), 99).save(tmp_path / "a.jpg")
    with warnings.catch_warnings(action="error"):
        photo = load_photo(tmp_path / "a.jpg", 250)
    assert (photo.size, photo.pixels.shape) == ((12_500, 8_000), (160, 250, 3))


def test_heic_without_its_extra_says_how_to_install_it(tmp_path, monkeypatch):
    scene().save(tmp_path / "a.heic")
    opening._register_heif.cache_clear()
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(LexiViewError, match="'heic' extra"):
        load_photo(tmp_path / "a.heic")

import shutil
import sys

import pillow_heif
import pytest
from PIL import PngImagePlugin, TiffImagePlugin, TiffTags

from lexiview.errors import LexiViewError
from lexiview.photos import video as videos
from lexiview.photos.loader import clean_copy, load_photo
from lexiview.sources.readers import ReadOptions, read_corpus, read_photos
from tests.programs import write_tags


def keywords(corpus):
    return {entry.name: entry.keywords for entry in corpus.entries}


def test_xmp_is_read_from_every_format(photos, video, tmp_path):
    pillow_heif.register_heif_opener()
    names = ("a.jpg", "b.png", "c.tif", "d.webp", "e.heic")
    photos(*names, size=(64, 48))
    video("f.mp4")
    write_tags("-XMP:Subject=007", "-XMP:Subject=日本", "-XMP:Subject=Paris, Texas", tmp_path)
    found = keywords(read_corpus(tmp_path))
    assert found.keys() >= {*names, "f.mp4@0.000s"}
    assert set(found.values()) == {("007", "日本", "paris, texas")}


def test_xmp_after_a_pngs_pixels_is_read(photos):
    path = photos("a.png")
    write_tags("-XMP:Subject=late", path)
    data = path.read_bytes()
    start, pixels = data.index(b"iTXt") - 4, data.index(b"IDAT") - 4
    path.write_bytes(data[:start] + data[pixels:-12] + data[start:pixels] + data[-12:])
    assert read_photos(path).entries[0].keywords == ("late",)


@pytest.mark.parametrize("charset", ["-charset iptc=latin1", "-IPTC:CodedCharacterSet=UTF8"])
def test_iptc_keeps_its_accents(photos, tmp_path, charset):
    photos("a.jpg", "b.tif")
    write_tags(*charset.split(), "-IPTC:Keywords=Café", "-IPTC:Keywords=über", tmp_path)
    assert set(keywords(read_corpus(tmp_path)).values()) == {("café", "über")}


def test_a_hierarchy_gives_its_leaves(photos, tmp_path):
    flat = [f"-XMP:Subject={w}" for w in ("Animals", "Dog", "sky", "darktable", "jpg", "AC/DC")]
    nested = [f"-XMP:HierarchicalSubject={w}" for w in ("Animals|Dog", "darktable|format|jpg")]
    write_tags(*flat, *nested, "-XMP:TagsList=Places/Paris", photos("a.jpg"))
    assert keywords(read_corpus(tmp_path)) == {"a.jpg": ("dog", "sky", "ac/dc", "paris")}


def test_both_kinds_of_sidecar_are_read(photos, tmp_path):
    photos("a.JPG", "b.jpg")
    write_tags("-XMP:Subject=sky", tmp_path / "a.xmp", tmp_path / "b.jpg.xmp")
    assert keywords(read_corpus(tmp_path)) == {"a.JPG": ("sky",), "b.jpg": ("sky",)}


def test_a_folder_of_text_tags(photos, write, tmp_path):
    photos("a.jpg", "夏/a.jpg", "untagged.png", "yolo.jpg", ".hidden/a.jpg", "._a.jpg")
    write("a.txt", "Sky, polar bear\n")
    write("夏/a.jpg.txt", "café\r\nsea\r\n", "cp1252")
    write("yolo.txt", "3 0.5 0.5 0.25 0.25\n")
    write("broken.jpg", "not a photo")
    (tmp_path / "loop").symlink_to(tmp_path)
    corpus = read_corpus(tmp_path, options=ReadOptions(encoding="cp1252"))
    assert keywords(corpus) == {
        "a.jpg": ("sky", "polar bear"),
        "untagged.png": (),
        "yolo.jpg": (),
        "夏/a.jpg": ("café", "sea"),
    }
    assert [s.name for s in corpus.skipped] == ["broken.jpg", "the keywords of yolo.jpg"]


def test_train_and_test_folders_are_a_split_but_trains_are_not(photos, write, tmp_path):
    photos("train/a.jpg", "bus/a.jpg")
    write("train/a.txt", "engine")
    assert not read_corpus(tmp_path).split_given
    photos("test/a.jpg")
    assert [e.split for e in read_corpus(tmp_path).entries] == ["train", "test", "train"]


def test_untagged_photos_are_a_corpus(photos, video, tmp_path):
    photo = photos("a.jpg")
    video("b.mp4")
    assert [e.photo for e in read_photos(photo).entries] == [photo]
    assert [e.time for e in read_photos(tmp_path).entries] == [None, 0, 2, 4]
    assert [e.keywords for e in read_corpus(tmp_path).entries] == [()] * 4


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("v.mp4", "libx264"),
        ("v.mkv", "libx264"),
        ("v.mts", "libx264"),
        ("v.avi", "mjpeg"),
        ("v.webm", "libvpx"),
    ],
)
def test_each_keyframe_loads_as_itself(video, name, codec):
    entries = read_photos(video(name, codec)).entries
    assert [e.time for e in entries] == list(range(0, 6, 1 if codec == "mjpeg" else 2))
    for time in [entry.time for entry in entries] + [2.5]:
        photo = load_photo(entries[0].photo, time=time)
        assert photo.size == (64, 48)
        assert photo.pixels[40, 40].mean() == pytest.approx(40 * time, abs=2.5)
    with pytest.raises(LexiViewError, match="no frame at 9 s"):
        load_photo(entries[0].photo, time=9)


def test_a_videos_tags_need_not_be_utf_8(video):
    path = video("v.mkv", keywords="sky, cafX")
    path.write_bytes(path.read_bytes().replace(b"cafX", b"caf\xe9"))
    assert read_photos(path).entries[0].keywords == ("sky", "caf\ufffd")


def test_a_phone_video_is_turned_upright(video, tmp_path):
    path = video("v.mp4")
    write_tags("-Rotation=90", path)
    (frame := tmp_path / "frame.jpg").write_bytes(clean_copy(path, 2)[1])
    photo = load_photo(frame)
    assert photo.size == (48, 64)
    assert photo.pixels[4, -4, 0] > 200  # the red corner, after a clockwise quarter turn


def test_frames_share_their_videos_keywords_and_side(video, write, tmp_path):
    clip = video("0.mp4", keywords="sky, sea")
    assert set(keywords(read_corpus(tmp_path)).values()) == {("sky", "sea")}
    for number in range(1, 20):
        shutil.copy(clip, tmp_path / f"{number}.mp4")
    write("20.mp4", "damaged")
    corpus = read_corpus(
        write("t.csv", "video,tags\n" + "".join(f"{n}.mp4,w\n" for n in range(21)))
    )
    assert len(keywords(corpus)) == 60
    assert len({(e.photo, e.split) for e in corpus.entries}) == 20
    assert {e.split for e in corpus.entries} == {"train", "test"}
    assert [skipped.name for skipped in corpus.skipped] == ["20.mp4"]
    by_frame = write("u.csv", "image,tags\n" + "".join(f"{e.name},w\n" for e in corpus.entries))
    assert read_corpus(by_frame).entries == corpus.entries


def test_video_without_its_extra_says_how_to_install_it(video, monkeypatch):
    path = video("v.mp4")
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(LexiViewError, match="'video' extra"):
        read_photos(path)


def packet(*words):
    items = "".join(f"<r:li>{word}</r:li>" for word in words)
    rdf, dc = "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://purl.org/dc/elements/1.1/"
    field = f"<d:subject><r:Bag>{items}</r:Bag></d:subject>"
    return f'<r:RDF xmlns:r="{rdf}" xmlns:d="{dc}"><r:Description>{field}</r:Description></r:RDF>'


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("a.jpg", ["-XPKeywords=owl;old oak"]),
        ("a.png", ["-XPKeywords=owl;old oak"]),
        ("a.tif", ["-XPKeywords=owl;old oak"]),
        ("a.webp", ["-XPKeywords=owl;old oak"]),
        ("a.jpg", ["-XMP-pdf:Keywords=owl, old oak"]),
        ("a.png", ["-IPTC:Keywords=owl", "-IPTC:Keywords=old oak"]),
        ("a.jpg", ["-IPTC:Keywords=owl,old oak"]),
        ("a.gif", ["-XMP:Subject=owl; old oak"]),
        ("a.avif", ["-XMP:Subject=owl", "-XMP:Subject=old oak"]),
        (
            "a.jpe",
            [
                "-XMP:LastKeywordXMP=Birds/owl",
                "-XMP:Subject=Birds/owl",
                "-XPKeywords=Birds/owl;old oak",
            ],
        ),
    ],
)
def test_every_keyword_field_is_read(photos, tmp_path, name, fields):
    write_tags(*fields, photos(name))
    assert keywords(read_corpus(tmp_path)) == {name: ("owl", "old oak")}
    assert load_photo(tmp_path / name).size == (12, 8)


@pytest.mark.parametrize("charset", ["latin1", "cyrillic", "latin2", "utf8"])
def test_a_lossy_copy_is_no_second_word(photos, tmp_path, charset):
    words = ("синее море", "żółw", "café", "a" + "я" * 70, "long " * 14 + "end", "paris, texas")
    fields = [f"-{field}={word}" for word in words for field in ("XMP:Subject", "IPTC:Keywords")]
    others = ["-IPTC:Keywords=owl", "-XMP-pdf:Keywords=café, paris, texas"]
    write_tags("-charset", f"iptc={charset}", *fields, *others, photos("a.jpg"))
    assert keywords(read_corpus(tmp_path)) == {"a.jpg": (*words, "owl")}


def test_a_slash_and_a_parent_of_its_own_stay(photos, tmp_path):
    paths = ["bird", "bird/owl", "music/AC/DC"]
    write_tags("-XMP:Subject=AC/DC", *(f"-XMP:TagsList={path}" for path in paths), photos("a.jpg"))
    assert keywords(read_corpus(tmp_path)) == {"a.jpg": ("ac/dc", "bird", "owl")}


def test_xmp_is_read_however_it_was_stored(photos, tmp_path):
    photos("utf-16.jpg", xmp=packet("café").encode("utf-16-le"))
    text = PngImagePlugin.PngInfo()
    text.add(b"tEXt", b"XML:com.adobe.xmp\0" + packet("café").encode())
    photos("text.png", pnginfo=text)
    fields = TiffImagePlugin.ImageFileDirectory_v2()
    fields.tagtype[700], fields[700] = TiffTags.ASCII, packet("cafXX")
    path = photos("ascii.tif", tiffinfo=fields)
    path.write_bytes(path.read_bytes().replace(b"cafXX", "café".encode()))
    assert set(keywords(read_corpus(tmp_path)).values()) == {("café",)}


def test_every_sidecar_of_a_photo_counts_and_a_bad_one_stops_nothing(photos, write, tmp_path):
    photos("a.JPG", xmp=b"<broken")
    for name, word in {"a.xmp": "one", "a.JPG.xmp": "two", "a.CR2.xmp": "three"}.items():
        write(name, packet(word))
    write("a.CR2", "raw")
    write("a.txt", "été", "cp1252")
    corpus = read_corpus(tmp_path)
    assert sorted(corpus.entries[0].keywords) == ["one", "three", "two"]
    assert [s.name for s in corpus.skipped] == ["the keywords of a.JPG"] * 2 + ["a.CR2"]


def test_a_long_video_is_opened_once_for_its_frames(video, monkeypatch):
    path, opened, opener = video("v.mp4"), [], videos._container
    monkeypatch.setattr(videos, "_LONG", 1)
    monkeypatch.setattr(videos, "_container", lambda path: opened.append(path) or opener(path))
    levels = [load_photo(path, time=time).pixels[40, 40].mean() for time in (4, 0, 5.9, 2)]
    assert levels == pytest.approx([160, 0, 236, 80], abs=2.5)
    assert opened == [path]

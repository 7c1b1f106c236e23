import json

import numpy as np
import pytest
from PIL import Image
from pycocotools import mask as rle

from lexiview.errors import LexiViewError
from lexiview.sources.masks import load_mask
from lexiview.sources.readers import read_corpus

SIZE = (12, 8)


def save_mask(path, value, dtype=np.uint8, palette=False):
    """`value` on the left, 0 on the right, and a top row that is not scored."""
    values = np.zeros(SIZE[::-1], dtype)
    values[:, :6] = value
    values[0] = np.iinfo(dtype).max
    image = Image.fromarray(values)
    if palette:
        image.putpalette(np.random.default_rng(0).bytes(768))
    path.parent.mkdir(exist_ok=True)
    image.save(path)
    return path


def coco(*annotations, name="a.jpg"):
    return json.dumps(
        {
            "images": [{"id": 5, "file_name": name, "width": 12, "height": 8}],
            "categories": [{"id": 90, "name": "Dog"}, {"id": 0, "name": "cat"}],
            "annotations": [{"image_id": 5, "category_id": 90} | a for a in annotations],
        }
    )


def voc(*words, photo=""):
    objects = "".join(
        f"<object><name>{w}</name><part><name>head</name></part></object>" for w in words
    )
    return f"<annotation><filename>{photo}</filename>{objects}</annotation>"


@pytest.mark.parametrize(
    ("value", "dtype", "palette"),
    [(7, np.uint8, False), (7, np.uint8, True), (255, np.uint16, False), (373, np.uint16, False)],
)
def test_index_pictures_give_class_numbers(tmp_path, value, dtype, palette):
    mask = load_mask(save_mask(tmp_path / "m.png", value, dtype, palette), SIZE)
    assert (mask.dtype, mask.shape) == (np.int16, (8, 12))
    assert (mask[0, 0], mask[1, 0], mask[1, 11]) == (-1, value, 0)


def test_a_wrong_mask_names_the_cause(tmp_path, photos):
    with pytest.raises(LexiViewError, match=r"m\.png.*12 × 8.*8 × 12"):
        load_mask(save_mask(tmp_path / "m.png", 1), (8, 12))
    with pytest.raises(LexiViewError, match="colours"):
        load_mask(photos("teal.png"), SIZE)


def test_a_table_names_its_masks_and_classes(tmp_path, photos, write):
    photos("a.jpg", "b.jpg")
    mask = save_mask(tmp_path / "masks/a.png", 2)
    write("classes.txt", "Background\r\n\r\nDog\r\n")
    corpus = read_corpus(
        write("t.csv", "image,keywords,mask\na.jpg,dog,masks/a.png\nb.jpg,dog,no.png")
    )
    assert corpus.classes == ("background", "", "dog")
    assert [entry.mask for entry in corpus.entries] == [mask, None]
    assert corpus.skipped[0].name == "the mask of b.jpg"


def test_coco_shapes_of_every_kind_are_drawn(photos, write, tmp_path):
    photos("images/a.jpg")
    ring = np.zeros((8, 12), np.uint8, order="F")
    ring[1:4, 1:4], ring[2, 2] = 1, 0
    packed = {"size": [8, 12], "counts": rle.encode(ring)["counts"].decode()}
    write(
        "annotations.json",
        coco(
            {"segmentation": packed, "area": 8, "category_id": "0"},
            {"segmentation": [[0, 0, 6, 0, 6, 8, 0, 8], [1, 1, 2, 2]], "area": 48},
            {"segmentation": {"size": [8, 12], "counts": [88, 8]}, "iscrowd": 1},
            {"segmentation": [], "bbox": [7, 0, 2, 2]},
        ),
    )
    corpus = read_corpus(tmp_path)
    assert corpus.classes == ("background", "cat", "dog")
    assert corpus.entries[0].keywords == ("cat", "dog")
    expected = np.zeros((8, 12))
    expected[:, :6], expected[ring == 1], expected[:, 11], expected[:2, 7:9] = 2, 1, 2, -1
    np.testing.assert_array_equal(load_mask(corpus.entries[0].mask, SIZE), expected)
    with pytest.raises(LexiViewError, match="12 × 8"):
        load_mask(corpus.entries[0].mask, (8, 12))


def test_cocos_own_layout_is_a_split_and_boxes_are_no_masks(photos, write, tmp_path):
    photos("train2017/a.jpg", "val2017/a.jpg")
    for part in ("train", "val"):
        write(f"annotations/instances_{part}2017.json", coco({"bbox": [0, 0, 2, 2]}))
    corpus = read_corpus(tmp_path)
    assert [(e.photo.parent.name, e.split, e.mask) for e in corpus.entries] == [
        ("train2017", "train", None),
        ("val2017", "test", None),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not valid JSON"),
        ("[1]", "not a COCO file"),
        ('{"images": []}', "missing required field `categories`"),
        (coco({"category_id": 3}), "unknown category 3"),
    ],
)
def test_a_bad_coco_file_names_the_cause(write, text, cause):
    with pytest.raises(LexiViewError, match=cause):
        read_corpus(write("x.json", text))


@pytest.mark.parametrize(
    "shape",
    [
        [[0, 0, 1e9, 0, 5, 5]],
        {"size": [8, 12], "counts": [90, 90]},
        {"size": [9, 9], "counts": "0"},
    ],
)
def test_a_bad_coco_shape_gets_a_message(write, photos, shape):
    photos("a.jpg")
    corpus = read_corpus(write("x.json", coco({"segmentation": shape})))
    with pytest.raises(LexiViewError, match="The annotations"):
        load_mask(corpus.entries[0].mask, SIZE)


def test_voc_gives_objects_masks_and_split(photos, write, tmp_path):
    root = "VOCdevkit/VOC2012"
    photos(f"{root}/JPEGImages/a.jpg", f"{root}/JPEGImages/b.jpg")
    write(f"{root}/Annotations/a.xml", voc("dog", "person", "dog", photo="b.jpg"))
    write(f"{root}/Annotations/b.xml", voc("cat", photo="b.jpg"))
    write(f"{root}/Annotations/c.xml", "<annotation>")
    for name, stems in {"trainval": "a\nb", "train": "a", "val": "b"}.items():
        write(f"{root}/ImageSets/Main/{name}.txt", stems)
    save_mask(tmp_path / root / "SegmentationClass/b.png", 8, palette=True)
    corpus = read_corpus(tmp_path)
    assert corpus == read_corpus(tmp_path / root / "Annotations/a.xml")
    assert [(e.name, e.keywords, e.split) for e in corpus.entries] == [
        ("JPEGImages/a.jpg", ("dog", "person"), "train"),
        ("JPEGImages/b.jpg", ("cat",), "test"),
    ]
    assert corpus.classes[load_mask(corpus.entries[1].mask, SIZE)[1, 0]] == "cat"
    assert [skipped.name for skipped in corpus.skipped] == ["c"]


def test_voc_masks_alone_give_the_keywords(photos, write, tmp_path):
    photos("JPEGImages/a.jpg")
    save_mask(tmp_path / "SegmentationClass/a.png", 2)
    write(
        "labelmap.txt",
        "# label:color_rgb:parts:actions\nbackground:0,0,0::\nx:1,1,1::\nYak:2,2,2::",
    )
    assert read_corpus(tmp_path).entries[0].keywords == ("yak",)


def test_voc_masks_of_unknown_classes_are_not_guessed_at(photos, write, tmp_path):
    photos("a.png")
    write("a.xml", voc("yak"))
    save_mask(tmp_path / "SegmentationClass/a.png", 1)
    corpus = read_corpus(tmp_path)
    assert (corpus.entries[0].keywords, corpus.entries[0].mask) == (("yak",), None)
    assert "classes.txt" in corpus.skipped[0].reason

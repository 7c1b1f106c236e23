"""Each format's classes and objects, pixel by pixel."""

import base64
import io
import json

import numpy as np
import pytest
from PIL import Image
from pycocotools import mask as rle

from lexiview.errors import LexiViewError
from lexiview.sources import masks
from lexiview.sources.masks import load_labels
from lexiview.sources.readers import read_corpus

SIZE = (12, 8)
OBJECTS = np.zeros((8, 12), np.uint8)
OBJECTS[:2, :3], OBJECTS[6:, :3], OBJECTS[2:6, 6:10] = 1, 2, 3
NAMES = np.array(["background", "owl", "owl", "fox"])[OBJECTS]
BOXES = [("owl", 0, 0, 3, 2), ("owl", 0, 6, 3, 8), ("fox", 6, 2, 10, 6)]
COLOURS = np.array([(0, 0, 0), (90, 90, 90), (90, 90, 90), (200, 10, 0)], np.uint8)
LABELMAP = "# label:color_rgb:parts:actions\nbackground:0,0,0::\nfox:200,10,0::\nowl:90,90,90::\n"
NUMBERS = np.array([0, 3, 3, 1], np.uint8)[OBJECTS]
CLASSES = "_background_\nfox\n_unused_1\nowl\n"


def ring(left, top, right, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


def coco(*extra):
    outlines = [{"category_id": w, "segmentation": [sum(ring(*box), [])]} for w, *box in BOXES]  # noqa: RUF017
    return json.dumps(
        {
            "images": [{"id": 1, "file_name": "a.jpg", "width": "12", "height": 8.0}],
            "categories": [{"id": w, "name": w} for w in ("owl", "_unused_1", "fox")],
            "annotations": [{"image_id": 1} | one for one in [*outlines, *extra]],
        }
    )


def labelme(*shapes):
    return json.dumps({"shapes": shapes, "imagePath": "a.jpg", "imageWidth": 12, "imageHeight": 8})


def png(pixels):
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
    return base64.b64encode(file.getvalue()).decode()


def yolo_row(word, left, top, right, bottom):
    shares = (np.array(ring(left, top, right - 1, bottom - 1)) + 0.25) / SIZE
    return f"{2 * (word == 'owl')} {' '.join(map(str, shares.ravel()))}\n"


SETS = {
    "COCO": {"annotations.json": coco()},
    "YOLO": {
        "data.yaml": "names: [fox, _unused_1, owl]",
        "labels/a.txt": "".join(yolo_row(*box) for box in BOXES),
    },
    "labelme": {
        "images/a.json": labelme(
            {"label": "owl", "points": ring(0, 0, 2, 1)},
            {
                "label": "owl",
                "points": [[0, 6], [2, 7]],
                "shape_type": "mask",
                "mask": png(np.ones((2, 3), bool)),
            },
            {"label": "fox", "points": [[7, 5], [6, 2]], "shape_type": "rectangle", "group_id": 0},
            {"label": "fox", "points": ring(8, 2, 9, 5), "group_id": 0},
            {"label": "fox", "points": [[4, 4]], "shape_type": "point"},
        )
    },
    "CVAT": {
        "annotations.xml": """<annotations><image name="a.jpg" width="12" height="8">
        <polygon label="owl" points="0,0;3,0;3,2;0,2"/>
        <polygon label="owl" points="0,6;3,6;3,8;0,8"/>
        <mask label="fox" rle="1, 4, 1, 4, 1, 4, 1, 4" left="5" top="2" width="5" height="4"/>
        </image></annotations>"""
    },
    "VOC": {
        "classes.txt": CLASSES,
        "SegmentationClass/a.png": NUMBERS,
        "SegmentationObject/a.png": OBJECTS,
    },
    "colours": {
        "labelmap.txt": LABELMAP,
        "SegmentationClass/a.png": COLOURS[OBJECTS],
        "SegmentationObject/a.png": np.dstack([OBJECTS, OBJECTS * 9, OBJECTS * 0]),
    },
    "table": {
        "keywords.csv": "image,keywords,mask\na.jpg,owl;fox,/gone/masks/a.png",
        "classes.txt": CLASSES,
        "masks/a.png": NUMBERS,
        "objects/a.png": OBJECTS,
    },
}
SETS_WITHOUT_OBJECTS = {
    "augmented VOC": {"classes.txt": CLASSES, "SegmentationClassAug/a.png": NUMBERS},
    "arrays": {"class_names.txt": CLASSES, "SegmentationClass/a.npy": NUMBERS},
    "Kaggle": {
        "class_dict.csv": "name,r,g,b\nbackground,0,0,0\nfox, 200, 10, 0\nowl,90,90,90",
        "masks/a.png": COLOURS[OBJECTS],
    },
    "Roboflow": {
        "images/_classes.csv": "Pixel Value, Class\n0, background\n1, fox\n3, owl",
        "images/a_mask.png": NUMBERS,
    },
    "optimised": {
        "labelmap.txt": LABELMAP,
        "SegmentationClass/a.png": Image.fromarray(COLOURS[OBJECTS]).quantize(3),
    },
}


@pytest.fixture
def read(photos, write, tmp_path):
    """The corpus of these files, and its one image's class names and objects."""

    def make(files):
        photos("images/a.jpg")
        for name, content in files.items():
            path = write(name, content if isinstance(content, str) else "")
            if name.endswith(".npy"):
                np.save(path, content)
            elif isinstance(content, np.ndarray):
                Image.fromarray(content).save(path)
            elif not isinstance(content, str):
                content.save(path)
        corpus = read_corpus(tmp_path)
        (entry,) = corpus.entries
        classes, objects = load_labels(entry.mask, SIZE)
        return corpus, np.array([*corpus.classes, "void"])[classes], objects

    return make


@pytest.mark.parametrize("name", SETS | SETS_WITHOUT_OBJECTS)
def test_every_format_gives_the_same_labels(read, name):
    corpus, names, objects = read((SETS | SETS_WITHOUT_OBJECTS)[name])
    assert (sorted(corpus.entries[0].keywords), corpus.skipped) == (["fox", "owl"], ())
    assert not any("unused" in word for word in corpus.classes)
    np.testing.assert_array_equal(names, NAMES)
    expected = OBJECTS * (name in SETS)
    np.testing.assert_array_equal(objects > 0, expected > 0)
    assert (
        len(set(zip(objects.flat, expected.flat, strict=True)))
        == len(set(objects.flat))
        == len(set(expected.flat))
    )


def test_a_crowd_is_no_object_and_an_ignored_area_is_no_class(read):
    crowd = {"category_id": "owl", "iscrowd": 1, "segmentation": [[10, 0, 12, 0, 12, 2, 10, 2]]}
    doubt = {"category_id": "owl", "ignore": True, "segmentation": [[10, 6, 12, 6, 12, 8, 10, 8]]}
    _, names, objects = read({"annotations.json": coco(crowd, doubt)})
    assert (names[0, 11], objects[0, 11], names[7, 11], objects[7, 11]) == ("owl", 0, "void", 0)


def test_labelmes_ignored_area_and_a_shape_over_the_edge(read):
    circle = {"label": "sun", "points": [[0, 0], [0, 3]], "shape_type": "circle"}
    doubt = {"label": "__ignore__", "points": ring(10, 6, 20, 20)}
    corpus, names, _ = read({"images/a.json": labelme(circle, doubt)})
    assert corpus.entries[0].keywords == ("sun",)
    assert [names[0, 3], names[3, 3], names[7, 11]] == ["sun", "background", "void"]


def test_coco_polygons_cover_what_pycocotools_says(read):
    random = np.random.default_rng(0)
    for _ in range(40):
        polygon = random.uniform(-3, random.uniform(2, 15), 10).round(1).tolist()
        document = json.loads(coco())
        document["annotations"] = [{"image_id": 1, "category_id": "owl", "segmentation": [polygon]}]
        _, names, _ = read({"annotations.json": json.dumps(document)})
        np.testing.assert_array_equal(
            names == "owl", rle.decode(rle.frPyObjects([polygon], 8, 12))[..., 0]
        )


def test_an_image_without_a_size_loses_only_its_mask(photos, write):
    photos("a.jpg")
    corpus = read_corpus(write("x.json", coco().replace('"12"', "null")))
    assert (corpus.entries[0].keywords, corpus.entries[0].mask) == (("owl", "fox"), None)
    assert [skipped.name for skipped in corpus.skipped] == ["the mask of a.jpg"]


def test_a_masks_size_is_checked_before_its_pixels_are_read(tmp_path, monkeypatch):
    Image.fromarray(np.random.default_rng(0).integers(9, size=(90, 90), dtype=np.uint8)).save(
        path := tmp_path / "m.png"
    )
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(LexiViewError, match="90 × 90"):
        load_labels(path, SIZE)
    monkeypatch.setattr(masks, "MAX_MASK_PIXELS", 8000)
    with pytest.raises(LexiViewError, match="over the limit"):
        masks.read_mask_picture(path, None)

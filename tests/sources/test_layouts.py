"""Data sets as labelling tools and download sites lay them out, read from their top folder."""

import json
import os
import sys
from dataclasses import asdict

import pytest

from lexiview.errors import AmbiguousSource, LexiViewError
from lexiview.sources.names import public_name
from lexiview.sources.readers import ReadOptions, read_annotations, read_corpus

WORDS = {"a": ("owl", "oak"), "b": ("fox",), "c": ("oak",)}
CLASSES = ["owl", "oak", "fox"]


def coco(*names, **dumps):
    stems = [name.replace("\\", "/").rpartition("/")[2][0] for name in names]
    pairs = [(n, CLASSES.index(word)) for n, stem in enumerate(stems) for word in WORDS[stem]]
    document = {
        "images": [{"id": n, "file_name": name} for n, name in enumerate(names)],
        "annotations": [{"image_id": n, "category_id": c, "area": float("nan")} for n, c in pairs],
        "categories": [{"id": n, "name": name} for n, name in enumerate(CLASSES)],
    }
    return json.dumps(document, **dumps)


def voc(stem):
    objects = "".join(f"<object><name>{word}</name></object>" for word in WORDS[stem])
    return f"<annotation>{objects}</annotation>"


def yolo(stem):
    return "".join(f"{CLASSES.index(word)} 0.5 0.5 0.1 1\n" for word in WORDS[stem])


def flags(stem):
    return f"filename, owl, oak, fox\n{stem}.jpg, " + ", ".join(
        str(int(c in WORDS[stem])) for c in CLASSES
    )


def cvat(stem, subset):
    tags = "".join(f'<tag label="{word}"/>' for word in WORDS[stem])
    return f'<image name="{stem}.jpg" subset="{subset}">{tags}</image>'


def in_parts(photo, *files, parts=("train", "valid", "test")):
    """Photos a, b and c, one in each part. `files` are a path's pattern and its text's maker."""
    tree = {}
    for stem, part in zip("abc", parts, strict=True):
        tree[photo.format(part=part, stem=stem)] = ""
        for pattern, text in zip(files[::2], files[1::2], strict=True):
            tree[pattern.format(part=part, stem=stem)] = text(stem)
    return tree


def listed(pattern, line):
    return {
        pattern.format(p): line.format(s)
        for s, p in zip("abc", ("Train", "val", "TEST"), strict=True)
    }


BESIDE = "{part}/{stem}.jpg"
SPLIT_SETS = {
    "Roboflow COCO": in_parts(BESIDE, "{part}/_annotations.coco.json", lambda s: coco(f"{s}.jpg")),
    "Roboflow VOC": in_parts(BESIDE, "{part}/{stem}.xml", voc),
    "Roboflow classes": in_parts(BESIDE, "{part}/_classes.csv", flags),
    "Roboflow boxes": in_parts(
        BESIDE,
        "{part}/_annotations.csv",
        lambda s: "filename,width,class,xmin\n" + "".join(f"{s}.jpg,9,{w},1\n" for w in WORDS[s]),
    ),
    "Roboflow CreateML": in_parts(
        BESIDE,
        "{part}/_annotations.createml.json",
        lambda s: json.dumps(
            [
                {
                    "image": f"{s}.jpg",
                    "annotations": [{"label": w, "coordinates": {"x": 1}} for w in WORDS[s]],
                }
            ]
        ),
    ),
    "Roboflow YOLO": in_parts("{part}/images/{stem}.jpg", "{part}/labels/{stem}.txt", yolo)
    | {
        "data.yaml": f"train: ../train/images\nval: ../valid/images\nnames: {CLASSES}",
        "README.roboflow.txt": "x",
    },
    "Ultralytics": in_parts(
        "images/{part}/{stem}.jpg", "labels/{part}/{stem}.txt", yolo, parts="xyz"
    )
    | {
        "set.yml": "train: images/x\nval: /old/images/y\ntest: [images/z]\n"
        "names: {0: owl, 1: oak, 2: fox}"
    },
    "Darknet": in_parts("obj_data/{stem}.jpg", "obj_data/{stem}.txt", yolo)
    | {"obj.names": "\n".join(CLASSES)}
    | listed("{}.txt", "data/obj_data/{}.jpg"),
    "CVAT COCO": in_parts(
        "images/{part}/{stem}.jpg",
        "annotations/instances_{part}.json",
        lambda s: coco(f"{s}.jpg"),
        parts=("Train", "Validation", "Test"),
    ),
    "CVAT VOC": in_parts("JPEGImages/day 1/{stem}.jpg", "Annotations/day 1/{stem}.xml", voc)
    | listed("ImageSets/Main/{}.txt", "day 1/{}")
    | {"ImageSets/Main/owl_Train.txt": "day 1/a 1"},
    "CVAT XML": in_parts("images/{part}/{stem}.jpg")
    | {
        "annotations.xml": f"<annotations>{cvat('a', 'train')}{cvat('b', 'valid')}"
        f"{cvat('c', 'test')}</annotations>"
    },
    "Hugging Face": in_parts(
        "data/" + BESIDE,
        "data/{part}/metadata.jsonl",
        lambda s: json.dumps(
            {"file_name": f"{s}.jpg", "objects": {"bbox": [[1]], "category": WORDS[s]}}
        ),
    ),
    "Kaggle": in_parts(
        "{part}-jpg/{stem}.jpg", "{part}.csv", lambda s: f"id,tags\n{s},{'|'.join(WORDS[s])}"
    ),
    "labelme": in_parts(
        BESIDE,
        "{part}/{stem}.json",
        lambda s: json.dumps(
            {"shapes": [], "flags": dict.fromkeys(WORDS[s], True) | {"no": False}}
        ),
    ),
    "table and lists": in_parts("{stem}.jpg")
    | {"keywords.csv": "image,keywords\na.jpg,owl;oak\nb.jpg,fox\nc.jpg,oak"}
    | listed("splits/{}.txt", "{}"),
}
PHOTOS = {f"data/{stem}.jpg": "" for stem in WORDS}
PLAIN_SETS = {
    "Label Studio COCO": {
        "result.json": coco("..\\..\\up\\a.jpg", "C:\\Users\\ann\\b.jpg", "/up/1/c.jpg", indent=2)
    },
    "Label Studio JSON": {
        "project-1-at-2026.json": json.dumps(
            [
                {
                    "id": 7,
                    "data": {"image": f"/data/local-files/?d=my%20set/{stem}.jpg"},
                    "annotations": [{"result": [{"from_name": "x", "value": {"choices": words}}]}],
                }
                for stem, words in WORDS.items()
            ]
        )
    },
    "FiftyOne COCO": {"labels.json": coco("a.jpg", "b.jpg", "c.jpg")},
    "FiftyOne VOC": {f"labels/{stem}.xml": voc(stem) for stem in WORDS},
    "FiftyOne labels": {
        "labels.json": json.dumps(
            {"classes": CLASSES, "labels": {"a": [{"label": 0}, {"label": 1}], "b": 2, "c": "oak"}}
        )
    },
    "FiftyOne samples": {
        "samples.json": json.dumps(
            {
                "samples": [
                    {
                        "filepath": f"data/{s}.jpg",
                        "tags": ["seen"],
                        "ground_truth": {
                            "_cls": "Detections",
                            "detections": [{"label": w, "tags": ["sure"]} for w in words],
                        },
                    }
                    for s, words in WORDS.items()
                ]
            }
        )
    },
}


@pytest.fixture
def tree(write, photos, tmp_path):
    """Makes a source from its files' texts. An empty text is a photo."""

    def make(files):
        for name, text in files.items():
            write(f"set/{name}", text) if text else photos(f"set/{name}")
        return tmp_path / "set"

    return make


def words(corpus):
    return {entry.photo.stem: entry.keywords for entry in corpus.entries}


@pytest.mark.parametrize("tool", SPLIT_SETS)
def test_a_set_with_a_split_is_read_whole(tree, tool):
    corpus = read_corpus(tree(SPLIT_SETS[tool]))
    assert (words(corpus), corpus.skipped) == (WORDS, ())
    assert {e.photo.stem: e.split for e in corpus.entries} == {
        "a": "train",
        "b": "train",
        "c": "test",
    }


@pytest.mark.parametrize("tool", PLAIN_SETS)
def test_a_set_without_a_split_is_read_whole(tree, tool):
    corpus = read_corpus(tree(PHOTOS | PLAIN_SETS[tool]))
    assert (words(corpus), corpus.skipped, corpus.split_given) == (WORDS, (), False)
    assert all(entry.name.removeprefix("data/")[0] == entry.photo.stem for entry in corpus.entries)


@pytest.mark.parametrize("tool", ["Roboflow COCO", "CVAT VOC", "Ultralytics", "labelme"])
def test_annotations_are_read_without_their_photos(tree, tool):
    source = tree({name: text for name, text in SPLIT_SETS[tool].items() if text})
    entries = read_annotations(source).entries
    assert {(e.photo, e.keywords) for e in entries} == {(None, w) for w in WORDS.values()}
    with pytest.raises(LexiViewError, match="no image is usable"):
        read_corpus(source)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("Owl/1.jpg red fox/1.jpg", [("owl",), ("red fox",)]),
        ("train/1.jpg bus/1.jpg", [("bus",), ("train",)]),
        ("x/seg_test/bus/1.jpg x/seg_train/train/images/1.jpg", [("bus",), ("train",)]),
        ("2024-05 Rome/1.jpg 2025/1.jpg", [(), ()]),
        ("DCIM/100CANON/1.jpg DCIM/101CANON/1.jpg", [(), ()]),
        ("train/1.jpg val/1.jpg", [(), ()]),
    ],
)
def test_folders_are_keywords_where_they_are_classes(tree, files, expected):
    source = tree({name.strip() + ".jpg": "" for name in files.split(".jpg")[:-1]})
    assert [entry.keywords for entry in read_corpus(source).entries] == expected
    plain = read_corpus(source, options=ReadOptions(format="photos"))
    assert [entry.keywords for entry in plain.entries] == [(), ()]


def test_the_folders_of_tagged_photos_are_classes_only_on_request(tree):
    source = tree({"rome/a.jpg": "", "rome/a.txt": "sky", "oslo/b.jpg": ""})
    assert words(read_corpus(source)) == {"a": ("sky",), "b": ()}
    asked = read_corpus(source, options=ReadOptions(format="classes"))
    assert words(asked) == {"a": ("rome", "sky"), "b": ("oslo",)}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("train.parquet", "PAR1"),
        ("data/a.txt", "0 0.5 0.5 0.1 0.1"),
        ("labels/a.txt", "0 0.5 0.5 0.1 0.1"),
        ("export.xml", "<set><label>owl</label></set>"),
        ("notes.csv", "x,y,z\n1,2,3"),
        ("masks/a.png", ""),
    ],
)
def test_annotations_that_cannot_be_used_are_named(tree, name, text):
    source = tree(PHOTOS | {"notes.txt": "holiday", "gps.json": '{"lat": 1}'})
    assert len(read_corpus(source).entries) == 3
    with pytest.raises(LexiViewError, match=name):
        read_corpus(tree({name: text}))
    assert len(read_corpus(source, options=ReadOptions(format="photos")).entries) == 3


def test_every_file_that_is_left_out_is_listed(tree):
    others = {"z.jpg": "", "y.CR3": "raw", "x.jxl": "new", "w.xmp": "<x/>", "val.txt": "nobody"}
    source = tree(
        PHOTOS | PLAIN_SETS["FiftyOne COCO"] | others | {"old.csv": "a,b", "README.txt": "hi"}
    )
    assert {skipped.name for skipped in read_corpus(source).skipped} == {*others, "old.csv"}


def test_two_versions_of_the_annotations_are_not_merged(tree):
    source = tree(PHOTOS | {"v1.json": coco("a.jpg"), "v2.json": coco("a.jpg", "b.jpg")})
    with pytest.raises(LexiViewError, match=r"v1\.json, v2\.json"):
        read_corpus(source)


def test_voc_2012_leaves_out_what_no_list_names(tree):
    files = in_parts("JPEGImages/{stem}.jpg", "Annotations/{stem}.xml", voc)
    lists = {"Main/trainval": "a\nb", "Main/val": "b", "Main/owl_val": "b -1", "Action/train": "c"}
    corpus = read_corpus(tree(files | {f"ImageSets/{n}.txt": text for n, text in lists.items()}))
    assert [(e.photo.stem, e.split) for e in corpus.entries] == [("a", "train"), ("b", "test")]
    assert "JPEGImages/c.jpg" in [skipped.name for skipped in corpus.skipped]


def test_a_stale_path_takes_no_photo_that_could_be_anothers(tree):
    rows = ["a.jpg", "old/a.jpg", "old/b.jpg", "old/x/c.jpg", "one/d.jpg", "two/d.jpg"]
    files = dict.fromkeys(["a.jpg", "x/b.jpg", "y/b.jpg", "x/c.jpg", "y/c.jpg", "d.jpg"], "")
    source = tree(files | {"t.csv": "image,tags\n" + "".join(f"{row},owl\n" for row in rows)})
    corpus = read_corpus(source / "t.csv")
    assert [e.photo for e in corpus.entries] == [source / "a.jpg", source / "x/c.jpg"]
    assert [s.name for s in corpus.skipped] == ["old/a.jpg", "old/b.jpg", "one/d.jpg", "two/d.jpg"]


def test_no_name_shows_a_path_above_the_source(tree, photos, tmp_path):
    photos("ann/x/b.jpg", "ann/y/b.jpg", "ann/c.jpg")
    rows = [
        tmp_path / "set/data/a.jpg",
        tmp_path / "ann/x/b.jpg",
        "../ann/y/b.jpg",
        "../ann/c.jpg",
        "/home/ann/lost.jpg",
    ]
    table = "image,tags\n" + "".join(f"{row},owl\n" for row in rows)
    corpus = read_corpus(tree({"data/a.jpg": "", "keywords.csv": table}))
    assert [e.name for e in corpus.entries] == ["data/a.jpg", "x/b.jpg", "y/b.jpg", "c.jpg"]
    assert (corpus.outside, corpus.skipped[0].name) == (3, "lost.jpg")
    stored = ["x/a..b.jpg", "C:\\Users\\ann\\a.jpg", "x/../../a.jpg", "//nas/ann/a.jpg"]
    assert list(map(public_name, stored)) == ["x/a..b.jpg", "a.jpg", "a.jpg", "a.jpg"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_utf_8_becomes_text(tree):
    (entry,) = read_corpus(tree({os.fsdecode(b"caf\xe9.jpg"): ""})).entries
    assert (entry.name, entry.photo.is_file()) == ("caf%E9.jpg", True)


def test_an_encoding_is_declared_or_asked_for(tree, write):
    source = tree(PHOTOS)
    path = write("set/x.json", coco("b.jpg").replace("fox", "狐狸"), "gbk")
    with pytest.raises(AmbiguousSource, match=r"x\.json.*not UTF-8.*--encoding") as raised:
        read_corpus(source)
    options = ReadOptions(**{raised.value.option: "gbk"}, keyword_columns=("x",))
    assert ReadOptions(**json.loads(json.dumps(asdict(options)))) == options
    assert words(read_corpus(source, options=options)) == {"b": ("狐狸",)}
    path.unlink()
    write(
        "set/data/b.xml",
        '<?xml version="1.0" encoding="GBK"?>' + voc("b").replace("fox", "狐狸"),
        "gbk",
    )
    assert words(read_corpus(source)) == {"b": ("狐狸",)}


def test_a_test_source_inside_the_source_is_not_read_twice(tree):
    source = tree({"a.jpg": "", "a.txt": "owl", "held/b.jpg": "", "held/b.txt": "owl"})
    corpus = read_corpus(source, source / "held")
    assert [(e.name, e.split) for e in corpus.entries] == [("a.jpg", "train"), ("b.jpg", "test")]


@pytest.mark.parametrize(
    "stray",
    [
        {"metadata.csv": "filename,camera\na.jpg,Leica"},
        {"old/c.jpg": "", "old/result.json": coco("c.jpg")},
    ],
)
def test_stray_annotations_do_not_hide_a_library_of_tagged_photos(tree, stray):
    corpus = read_corpus(tree({"a.jpg": "", "a.txt": "sky", "b.jpg": "", "b.txt": "sea"} | stray))
    assert [entry.keywords for entry in corpus.entries[:2]] == [("sky",), ("sea",)]
    assert [skipped.name for skipped in corpus.skipped] == list(stray)[-1:]

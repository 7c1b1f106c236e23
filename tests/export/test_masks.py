"""The formats with masks, each read back by another project's reader."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw
from pycocotools.coco import COCO

from lexiview.document import changes
from lexiview.document.masks import Runs
from lexiview.export import job
from lexiview.export.run import export
from lexiview.sources.readers import read_corpus
from tests.work import iou, watched

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools")


@pytest.fixture(scope="module")
def supervision():
    return pytest.importorskip("supervision")


def coco_masks(out):
    coco, found = COCO(out / "annotations.json"), {}
    for number, image in coco.imgs.items():
        masks = found[out / "images" / image["file_name"]] = {}
        for annotation in coco.loadAnns(coco.getAnnIds(number, iscrowd=False)):
            word = coco.cats[annotation["category_id"]]["name"]
            masks[word] = masks.get(word, False) | (coco.annToMask(annotation) == 1)
    return found


def voc_masks(out):
    classes = (out / "classes.txt").read_text(encoding="utf-8").splitlines()
    found = {}
    lists = (out / "ImageSets/Segmentation").iterdir()
    for stem in (stem for path in lists for stem in path.read_text("utf-8").splitlines()):
        values = np.asarray(Image.open(out / "SegmentationClass" / f"{stem}.png"))
        masks = {classes[value]: values == value for value in np.unique(values) if value}
        found[out / "JPEGImages" / f"{stem}.jpg"] = masks
    return found


def dataset_masks(dataset, out):
    found = {}
    for path, detections in dataset.annotations.items():
        found[out / path] = {
            dataset.classes[kind]: np.asarray(detections.mask)[detections.class_id == kind].any(0)
            for kind in set(detections.class_id)
        }
    return found


def check(found, out, scenes, labels, least):
    sources = scenes.sources(out)
    assert sorted(sources[path] for path in found) == sorted(labels.dataset.names)
    for path, masks in found.items():
        expected = scenes.on_screen(labels, sources[path])
        assert masks.keys() == expected.keys()
        assert all(iou(masks[word], expected[word]) >= least for word in expected), path


@pytest.mark.parametrize(("format", "read"), [("coco", coco_masks), ("voc", voc_masks)])
def test_masks_equal_the_screen_and_lie_on_the_exported_pixels(
    exported, scenes, labels, format, read
):
    found = read(out := exported(format))
    check(found, out, scenes, labels, 1)
    for path, masks in found.items():
        # Pillow ignores EXIF, so this fails unless the pixels themselves are upright.
        kinds = scenes.nearest_colour(np.asarray(Image.open(path)))
        assert kinds.shape in ((64, 96), (600, 900))
        assert len(masks) == 3
        for word, mask in masks.items():
            assert iou(mask, kinds == scenes.words.index(word)) > 0.97, (path, word)


def test_coco_has_what_trainers_need(exported):
    coco = COCO(exported("coco") / "annotations.json")
    assert "Model-labelled" in coco.dataset["info"]["description"]
    assert coco.dataset["info"]["lexiview"]["model"] == "tm"
    assert min(coco.imgs) == min(coco.cats) == 1 <= min(coco.anns)
    assert len(coco.anns) == len(coco.dataset["annotations"])
    for annotation in coco.anns.values():
        y, x = np.nonzero(coco.annToMask(annotation))
        assert (annotation["iscrowd"], annotation["area"]) == (0, len(x))
        assert annotation["bbox"] == [x.min(), y.min(), np.ptp(x) + 1, np.ptp(y) + 1]


def test_a_subset_keeps_its_ids_and_file_names(exported):
    whole, part = (
        json.loads((exported("coco", rows=rows) / "annotations.json").read_bytes())
        for rows in (None, [11, 9])
    )
    assert part["categories"] == whole["categories"]
    assert part["images"] == [whole["images"][11], whole["images"][9]]
    assert part["annotations"] and all(a in whole["annotations"] for a in part["annotations"])


@pytest.mark.parametrize("format", ["coco", "xmp", "csv", "html"])
def test_an_export_asks_the_model_about_no_other_image(exported, labels, monkeypatch, format):
    fresh, asked = watched(labels, monkeypatch)
    monkeypatch.setattr(job, "_LABELLED", 2)
    exported(format, fresh, rows := [5, 1, 3])
    assert asked == set(labels.dataset.images.ids[rows].tolist())


def test_supervision_fills_coco_exactly_when_it_does_so_as_pycocotools(
    exported, scenes, labels, supervision
):
    out = exported("coco")
    paths = str(out / "images"), str(out / "annotations.json")
    dataset = supervision.DetectionDataset.from_coco(*paths, mask_rasterizer="pycocotools")
    check(dataset_masks(dataset, out), out, scenes, labels, 1)


def test_run_lengths_are_the_same_masks_as_polygons(exported):
    polygons, runs = (
        COCO(exported("coco", run_lengths=wanted) / "annotations.json") for wanted in (False, True)
    )
    assert runs.anns.keys() == polygons.anns.keys()
    for number, annotation in polygons.anns.items():
        assert isinstance(annotation["segmentation"], list)
        assert (
            runs.anns[number]["segmentation"]["counts"].encode()
            == (polygons.annToRLE(annotation)["counts"])
        )


def test_supervision_reads_labelme(exported, scenes, labels, supervision):
    out = exported("labelme")
    dataset = supervision.DetectionDataset.from_labelme(str(out / "images"), str(out / "images"))
    check(dataset_masks(dataset, out), out, scenes, labels, 0.98)


def test_pillow_fills_labelme_polygons_as_labelme_does(exported, scenes, labels):
    out, found = exported("labelme"), {}
    for path in (out / "images").glob("*.json"):
        document, masks = json.loads(path.read_bytes()), {}
        for shape in document["shapes"]:
            size = document["imageWidth"], document["imageHeight"]
            canvas = masks.setdefault(shape["label"], Image.new("1", size))
            ImageDraw.Draw(canvas).polygon(list(map(tuple, shape["points"])), 1, 1)
        found[path.parent / document["imagePath"]] = {w: np.array(m) for w, m in masks.items()}
    check(found, out, scenes, labels, 0.98)


def test_crops_put_back_together_give_the_masks(exported, scenes, labels):
    out, rebuilt = exported("crops"), {}
    for row in scenes.table(out / "crops.csv"):
        word, piece = row["word"].removeprefix("'"), np.asarray(Image.open(out / row["file"]))
        inside = piece[..., 3] == 255
        assert (
            scenes.nearest_colour(piece[..., :3])[inside] == scenes.words.index(word)
        ).mean() > 0.97
        y, x = np.nonzero(inside)
        left = rebuilt.setdefault(row["image"], scenes.on_screen(labels, row["image"]))[word]
        place = y + int(row["top"]), x + int(row["left"])
        assert left[place].all()
        left[place] = False
    assert len(rebuilt) == len(labels.dataset)
    assert not any(mask.any() for masks in rebuilt.values() for mask in masks.values())
    assert len(list((out / "crops").iterdir())) == len(scenes.words)


def test_corrections_win_and_the_threshold_drops_the_rest(exported, scenes, project):
    labels = scenes.relabelled(project, {0: "new word", 1: None}, threshold=0.6)
    model = labels.prediction.model
    doubtful = replace(labels.prediction, model=replace(model, table=model.table / 2))
    labels = replace(labels, prediction=doubtful)
    out = exported("coco", labels)
    ((word, mask),) = (item for masks in coco_masks(out).values() for item in masks.items())
    assert word == "new word"
    assert (mask == (project.regions(0) == 0)).all()
    manifest = json.loads((out / "lexiview-export.json").read_bytes())
    assert (manifest["threshold"], manifest["corrected_regions"]) == (0.6, 2)


@pytest.mark.parametrize("count", [254, 255, 300])
def test_many_classes_never_wrap_round(tmp_path, scenes, project, count):
    def crowd(document):
        extra = [f"word {n}" for n in range(count - len(scenes.words))]
        document = changes.with_words(document, extra)[0]
        return changes.paint(document, {0: Runs.of(project.regions(0) == 1)}, extra[-1])

    labels = scenes.labels(project, crowd)
    report = export(labels, np.arange(len(labels.dataset)), tmp_path / "out", "voc")
    check(voc_masks(report.folder), report.folder, scenes, labels, 1)
    with Image.open(report.folder / "SegmentationClass/large.png") as mask:
        assert mask.mode == ("P" if count < 255 else "I;16")
    assert any("16-bit" in note for note in report.notes) == (count >= 255)


@pytest.mark.parametrize("format", ["coco", "voc"])
def test_lexiview_reads_its_own_set_with_split_and_credits(exported, project, format):
    entries = read_corpus(exported(format)).entries
    assert sorted(map(sorted, (e.keywords for e in entries))) == sorted(
        map(sorted, project.keywords)
    )
    assert sum(entry.split == "test" for entry in entries) == 3
    assert all(entry.credit and entry.mask for entry in entries)

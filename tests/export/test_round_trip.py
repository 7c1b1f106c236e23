"""LexiView's own readers give back what was exported."""

import json
from dataclasses import replace

import numpy as np
import pytest
import yaml
from PIL import Image

import lexiview
from lexiview.document import changes
from lexiview.document.masks import Runs
from lexiview.export.run import export
from lexiview.pipeline.segmentation import IGNORE
from lexiview.sources.masks import load_labels
from lexiview.sources.readers import read_annotations

LEAST = {"coco": 1, "voc": 1, "yolo": 0.98, "labelme": 0.98}


@pytest.mark.parametrize("format", LEAST)
@pytest.mark.parametrize("threshold", [0, 0.6])
def test_words_objects_doubt_and_split_come_back(exported, scenes, project, format, threshold):
    labels = scenes.doubting(scenes.labels(project, threshold=threshold), scenes.words[2])
    dataset, corpus = labels.dataset, read_annotations(exported(format, labels))
    assert sorted(entry.name for entry in corpus.entries) == sorted(dataset.names)
    ours = np.array([*labels.class_names, "?"], object)
    theirs = np.array(["", *corpus.classes[1:], "?"], object)
    doubtful = 0
    for entry in corpus.entries:
        image = dataset.names.index(entry.name)
        assert format == "labelme" or (entry.split == "test") == dataset.is_test[image]
        words, objects = labels.segmentation(image).pixels()
        classes, found = load_labels(entry.mask, dataset.listing.size(image))
        doubtful += (words == IGNORE).any()
        if format == "yolo":
            words[words == IGNORE] = 0
        assert (ours[words] == theirs[classes]).mean() >= LEAST[format]
        assert len(np.unique(found)) == len(np.unique(objects))
        for number in range(1, objects.max() + 1):
            own = objects == number
            twin = found == np.bincount(found[own]).argmax()
            assert (own & twin).sum() / (own | twin).sum() >= LEAST[format]
    assert bool(doubtful) == bool(threshold)


def test_labelmes_reviewed_flag_comes_back_as_no_keyword(exported, labels):
    reviewed = replace(labels, document=labels.accepted(0))
    out = exported("labelme", reviewed, [0])
    assert json.loads((out / "images/turned1.json").read_bytes())["flags"] == {"reviewed": True}
    (entry,) = read_annotations(out).entries
    assert sorted(entry.keywords) == sorted(labels.dataset.keywords[0])


def test_coco_marks_doubt_as_a_crowd_of_the_word_and_yolo_owns_up(scenes, project, tmp_path):
    labels = scenes.doubting(scenes.labels(project, threshold=0.6), scenes.words[2])
    images = np.arange(len(project))
    out = export(labels, images, tmp_path / "coco", "coco").folder
    coco = json.loads((out / "annotations.json").read_bytes())
    doubted = labels.vocabulary.number(scenes.words[2])
    assert {(a["category_id"] == doubted, a["iscrowd"]) for a in coco["annotations"]} == {
        (True, 1),
        (False, 0),
    }
    assert len({annotation["id"] for annotation in coco["annotations"]}) == len(coco["annotations"])
    assert "doubtful" in export(labels, images, tmp_path / "yolo", "yolo").notes[0]


def test_each_side_of_coco_has_its_own_file(exported):
    out = exported("coco")
    whole = json.loads((out / "annotations.json").read_bytes())
    for side, split in {"train": "train", "val": "test"}.items():
        part = json.loads((out / f"annotations/instances_{side}.json").read_bytes())
        assert part["images"] == [image for image in whole["images"] if image["split"] == split]
        ids = {image["id"] for image in part["images"]}
        assert part["annotations"] == [a for a in whole["annotations"] if a["image_id"] in ids]


def test_chosen_words_of_many_fit_in_eight_bits(scenes, project, tmp_path):
    def crowd(document):
        document = changes.with_words(document, [f"word {n}" for n in range(300)])[0]
        return changes.paint(document, {0: Runs.of(project.regions(0) == 1)}, "word 299")

    labels = scenes.labels(project, crowd)
    out = export(labels, np.array([0]), tmp_path / "out", "voc", words=["word 299"]).folder
    assert (out / "classes.txt").read_text().splitlines() == ["background", "word 299"]
    with Image.open(out / "SegmentationClass/turned1.png") as mask:
        assert mask.mode == "P"
        assert (np.asarray(mask) == (project.regions(0) == 1)).all()


def test_any_word_leaves_yaml_readable(exported, scenes, project):
    labels = scenes.relabelled(project, {0: 'a\x80\x9f: "b" \\ \uffff#\U0001f404'})
    names = yaml.safe_load((exported("yolo", labels) / "data.yaml").read_bytes())["names"]
    assert list(names.values()) == list(labels.class_names[1:])


def test_only_coco_has_run_lengths(project, tmp_path):
    with pytest.raises(lexiview.LexiViewError, match="Only the format 'coco'"):
        lexiview.export_set(project, tmp_path / "out", "voc", model="tm", run_lengths=True)


def test_a_small_photo_without_metadata_is_copied_and_a_grey_one_converted(tmp_path):
    source, pixels = tmp_path / "source", np.random.default_rng(0).integers(256, size=(40, 60, 3))
    source.mkdir()
    photo = Image.fromarray(pixels.astype(np.uint8))
    photo.save(source / "#plain.jpg")
    photo.convert("L").save(source / "grey.jpg")
    (source / "keywords.csv").write_text("image,keywords\n#plain.jpg,a\ngrey.jpg,b")
    project = lexiview.build(source, tmp_path / "p.lexiview", features="classic", regions="grid")
    images = lexiview.export_set(project, tmp_path / "out", "coco", model="tm").folder / "images"
    assert (images / "_#plain.jpg").read_bytes() == (source / "#plain.jpg").read_bytes()
    with Image.open(images / "grey.jpg") as grey:
        assert grey.mode == "RGB"

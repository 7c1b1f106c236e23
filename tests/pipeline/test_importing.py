"""Labels that go out to another tool or another person, and come back."""

import json
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import lexiview
from lexiview import LexiViewError
from lexiview.cli import main
from lexiview.locations import SAMPLE_FOLDER
from tests.stripes import RECIPE, paint, read_rows, write_rows
from tests.work import correct, halves, named


@pytest.fixture
def photos(tmp_path):
    rows = read_rows(SAMPLE_FOLDER)[:8]
    (tmp_path / "photos" / "images").mkdir(parents=True)
    for name, *_ in rows:
        shutil.copy(SAMPLE_FOLDER / name, tmp_path / "photos" / name)
    write_rows(tmp_path / "photos", [[name, words, "", ""] for name, words, _ in rows])
    return tmp_path / "photos"


@pytest.fixture
def drawn(photos, tmp_path):
    """With two touching objects of one word, one in two parts, stuff, and an empty photo."""
    project = lexiview.build(photos, tmp_path / "a.lexiview", features="classic")
    y, x = np.indices(project.photo(0).shape[:2])
    project.paint(0, np.hypot(x - 60, y - 60) < 40, "cow")
    project.paint(0, np.hypot(x - 110, y - 70) < 30, "cow")
    project.paint(0, (np.abs(np.abs(x - 220) - 30) < 20) & (np.abs(y - 100) < 50), "cow")
    project.paint(1, np.ones(project.photo(1).shape[:2]), None)
    project.set_word("sky", stuff=True)
    return project


@pytest.mark.parametrize(
    ("format", "least"), [("coco", 1), ("voc", 1), ("yolo", 0.98), ("labelme", 0.98)]
)
def test_an_export_comes_back_into_a_fresh_project(drawn, photos, tmp_path, format, least):
    out = lexiview.export_set(drawn, tmp_path / "out", format, model="tm").folder
    (photos / "keywords.csv").unlink()
    fresh = lexiview.build(photos / "images", tmp_path / "b.lexiview", features="classic")
    imported = lexiview.import_labels(fresh, out)
    assert (imported.images, imported.conflicts, imported.skipped) == (8, [], [])
    assert len(fresh.reviewed) == 8
    for image in range(8):
        before, after = named(drawn, image), named(fresh, image)
        for word in {*before.ravel(), *after.ravel()} - {""}:
            both, either = (before == word) & (after == word), (before == word) | (after == word)
            assert both.sum() >= least * either.sum(), (image, word)
        things = [project.labels(image, model="tm").objects for project in (drawn, fresh)]
        assert things[0].max() == things[1].max()
        if least == 1:
            assert len(np.unique(things[0] * 1000 + things[1])) == len(np.unique(things[0]))


def test_every_format_counts_the_same_objects(drawn, tmp_path):
    def exported(format, **options):
        return lexiview.export_set(
            drawn, tmp_path / format, format, model="tm", overwrite=True, **options
        ).folder

    def counts(**options):
        voc = exported("voc", **options)
        shapes = [
            json.loads(p.read_bytes())["shapes"]
            for p in exported("labelme", **options).glob("images/*.json")
        ]
        return {
            len(
                json.loads((exported("coco", **options) / "annotations.json").read_bytes())[
                    "annotations"
                ]
            ),
            sum(
                len(p.read_text().splitlines())
                for p in exported("yolo", **options).glob("labels/*/*.txt")
            ),
            sum(len({shape["group_id"] for shape in listed}) for listed in shapes),
            sum(len(ElementTree.parse(p).findall("object")) for p in voc.glob("Annotations/*")),
            sum(np.asarray(Image.open(p)).max().item() for p in voc.glob("SegmentationObject/*")),
            len(list(exported("crops", **options).glob("crops/*/*"))),
        }

    assert counts() == {sum(drawn.labels(image, model="tm").objects.max() for image in range(8))}
    assert counts(words="cow") == {3}


def test_a_colleagues_work_merges_and_conflicts_are_never_overwritten_in_silence(
    stripes, striped, tmp_path, capsys
):
    copy = shutil.copytree(stripes, tmp_path / "their photos")
    rows = read_rows(copy)[::-1]
    rows[-1][0] = (copy / rows[-1][0]).rename(copy / "renamed.png").name
    write_rows(copy, rows)
    theirs = lexiview.build(copy, tmp_path / "theirs.lexiview", **RECIPE)
    theirs.add_words("unused")
    theirs.rename_word("sand", "beach")
    correct(theirs, 11, 0, "ice")
    correct(theirs, 10, 0, "beach")
    theirs.set_keywords(9, ["sky", "wolf"])
    theirs.review(8, model="tm")
    correct(striped, 0, 0, "cloud")
    correct(striped, 1, 1, "dune")

    with pytest.raises(SystemExit) as ended:
        main(["import", str(striped.path), str(theirs.path)])
    assert not ended.value.code
    assert "1 disagree" in capsys.readouterr().out
    assert (halves(striped, 0)[0], halves(striped, 1)) == ("cloud", ["sand", "dune"])
    assert (striped.keywords[2], striped.reviewed.tolist()) == (("sky", "wolf"), [3])
    assert "unused" not in striped.class_names
    report = lexiview.export_set(striped, tmp_path / "out", "csv", model="tm")
    assert "conflict with those of 1 image," in report.notes[0]
    assert striped.undo() == "import"
    assert not lexiview.import_labels(striped, theirs.path, overwrite=True).conflicts
    assert halves(striped, 0)[0] == "ice"


def test_a_strangers_photo_of_the_same_name_gives_no_labels(stripes, striped, tmp_path):
    other = shutil.copytree(stripes, tmp_path / "other")
    rows = read_rows(other)[:1]
    paint(other / rows[0][0], "fox", "fox")
    write_rows(other, rows)
    with pytest.raises(LexiViewError, match="another picture"):
        lexiview.import_labels(striped, other)
    (other / rows[0][0]).unlink()
    assert lexiview.import_labels(striped, other).images == 1

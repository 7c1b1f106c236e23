"""A project and its source, as folders move and exports land beside them."""

import os
import shutil

import pytest

import lexiview
from lexiview import LexiViewError
from lexiview.export.formats import FORMATS
from lexiview.pipeline import builds, relocation
from tests.stripes import RECIPE, make_stripes, paint, read_rows, write_rows
from tests.work import correct, halves


@pytest.fixture
def tagged(stripes):
    """The same photos, with their keywords in text files."""
    for name, words, *_ in read_rows(stripes):
        (stripes / name).with_suffix(".txt").write_text(words)
    (stripes / "keywords.csv").unlink()
    (stripes / "classes.txt").unlink()
    shutil.rmtree(stripes / "masks")
    return stripes


def test_an_export_never_becomes_part_of_the_source(tagged):
    project = lexiview.build(tagged, **RECIPE)
    with pytest.raises(LexiViewError, match="project's source"):
        lexiview.export_set(project, tagged, "csv", model="tm")
    lexiview.export_set(project, tagged / "crops", "crops", model="tm")
    assert lexiview.build(tagged).names == project.names


def test_guesses_in_our_own_sidecars_are_not_learnt_from(tagged, tmp_path):
    paint(tagged / "untagged.png", "fox", "sky")
    project = lexiview.build(tagged, **RECIPE)
    lexiview.export_set(project, tmp_path / "out", "xmp", model="tm")
    shutil.copytree(tmp_path / "out" / "xmp", tagged, dirs_exist_ok=True)
    assert "<rdf:li>fox</rdf:li>" in (tagged / "untagged.png.xmp").read_text()
    assert lexiview.build(tagged).keywords == project.keywords


def test_an_export_refuses_a_changed_photo_but_not_a_touched_one(stripes, striped, tmp_path):
    os.utime(stripes / striped.names[0], (1, 1))
    assert lexiview.export_set(striped, tmp_path / "a", "coco", model="tm").images == 12
    paint(stripes / striped.names[0], "grass", "sky")
    with pytest.raises(LexiViewError, match="has changed"):
        lexiview.export_set(striped, tmp_path / "b", "coco", model="tm")


def test_a_copied_folder_updates_from_itself(stripes, tmp_path):
    lexiview.build(stripes, stripes / "p.lexiview", **RECIPE)
    copy = shutil.copytree(stripes, tmp_path / "copy")
    write_rows(copy, read_rows(copy)[:-1])
    builds.from_own_source(lexiview.load(copy / "p.lexiview").dataset).run()
    project = lexiview.load(copy / "p.lexiview")
    assert (len(project), project.dataset.album.path(0).parent) == (11, copy)


def test_an_analysis_can_be_removed_and_the_work_done_in_it_stays(stripes, striped):
    correct(striped, 0, 0, "den")
    lexiview.build(stripes, striped.path, features="classic", regions="grid")
    builds.without_analysis(lexiview.load(striped.path, striped.analyses[0]).dataset).run()
    project = lexiview.load(striped.path)
    assert (project.analyses, halves(project, 0)[0]) == (("classic-grid",), "den")


def test_other_photos_of_the_same_names_never_adopt_a_project(stripes, tmp_path):
    project = lexiview.build(stripes, **RECIPE)
    project.rename_word("fox", "secret")
    builds.with_photos(project.dataset, [paint(tmp_path / "private.png", "fox", "fox")]).run()
    for place in (tmp_path / "other", stripes):
        shutil.rmtree(stripes, ignore_errors=True)
        for name, words, *_ in read_rows(make_stripes(place)):
            paint(place / name, *words.split("; "), size=(50 + len(place.name), 32))
        new = lexiview.build(place, **RECIPE)
        assert (new.path != project.path, len(new), "fox" in new.words) == (True, 12, True)


def test_a_folder_renamed_there_and_back_has_one_project(stripes, tmp_path):
    correct(lexiview.build(stripes, **RECIPE), 0, 0, "den")
    correct(lexiview.build(stripes.rename(tmp_path / "b")), 0, 1, "lawn")
    assert halves(lexiview.build((tmp_path / "b").rename(stripes)), 0) == ["den", "lawn"]


@pytest.mark.parametrize("how", ["saved elsewhere", "moved inside", "moved beside"])
def test_a_source_opens_the_project_that_has_the_work(stripes, tmp_path, how):
    home = lexiview.build(stripes, **RECIPE)
    path = {"moved inside": stripes, "moved beside": tmp_path}.get(how, tmp_path / "far" / "away")
    path.mkdir(parents=True, exist_ok=True)
    path /= "mine.lexiview"
    if how == "saved elsewhere":
        relocation.save_as(home.dataset.file, path)
    else:
        shutil.move(home.path, path)
    correct(lexiview.load(path), 0, 0, "den")
    project = lexiview.build(stripes)
    assert (project.path, halves(project, 0)[0]) == (path, "den")
    assert project.photo(0).shape == (32, 48, 3)


def test_the_test_source_stays(tagged, tmp_path):
    paint(tmp_path / "tests" / "t.png", "fox", "fox").with_suffix(".txt").write_text("fox")
    names = lexiview.build(tagged, test=tmp_path / "tests", **RECIPE).names
    assert lexiview.build(tagged).names == names
    assert names[-1] == "t.png"


def test_replacing_a_project_by_another_source_asks_and_keeps_its_work(striped, tmp_path):
    correct(striped, 0, 0, "den")
    paint(tmp_path / "other" / "a.png", "fox", "fox").with_suffix(".txt").write_text("wolf")
    with pytest.raises(lexiview.AnotherSource):
        lexiview.build(tmp_path / "other", striped.path, **RECIPE)
    new = lexiview.build(tmp_path / "other", striped.path, overwrite=True, **RECIPE)
    assert new.class_names == ("", "wolf")
    assert halves(lexiview.load(f"{striped.path}.replaced"), 0)[0] == "den"


def test_no_export_shows_a_path_above_the_source(stripes, tmp_path):
    outside = paint(tmp_path / "my home" / "x.png", "fox", "fox")
    rows = [[stripes / name, *rest] for name, *rest in read_rows(stripes)]
    write_rows(stripes, [*rows, [outside, "fox", "train", ""]])
    project = lexiview.build(stripes, **RECIPE)
    assert "Outside the source's folder: 1 photo." in " ".join(project.notes)
    for format in FORMATS:
        out = lexiview.export_set(project, tmp_path / "out" / format, format, model="tm").folder
        for path in out.rglob("*"):
            held = bytes(path.relative_to(out)) + (path.read_bytes() if path.is_file() else b"")
            assert tmp_path.name.encode() not in held and b"my home" not in held


def test_a_file_name_that_is_not_utf_8_builds_and_exports(tagged, tmp_path):
    paint(tagged / os.fsdecode(b"caf\xe9.png"), "fox", "fox")
    project = lexiview.build(tagged, **RECIPE)
    for format in ("voc", "xmp"):
        assert lexiview.export_set(project, tmp_path / format, format, model="tm").images == 13

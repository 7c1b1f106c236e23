"""A project and its source, as folders move and exports land beside them."""

import os
import shutil

import pytest

import lexiview
from lexiview import LexiViewError
from lexiview.pipeline import builds
from lexiview.store.corrections import Corrections
from tests.stripes import RECIPE, paint, read_rows, write_rows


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
    builds.from_own_source(lexiview.load(copy / "p.lexiview")).run()
    project = lexiview.load(copy / "p.lexiview")
    assert (len(project), project.photo_path(0).parent) == (11, copy)


def test_a_moved_source_finds_its_project_and_corrections(stripes, tmp_path):
    corrections = Corrections().relabelled([0], "den")
    lexiview.build(stripes, **RECIPE).save_corrections(Corrections(), corrections)
    project = lexiview.build(stripes.rename(tmp_path / "elsewhere"))
    assert project.corrections() == corrections
    assert project.photo_path(0).exists()


def test_an_analysis_can_be_removed_and_exports_name_work_that_they_leave_out(
    stripes, striped, tmp_path
):
    striped.save_corrections(Corrections(), Corrections().relabelled([0], "den"))
    project = lexiview.build(stripes, striped.path, features="classic", regions="grid")
    (note,) = lexiview.export_set(project, tmp_path / "out", "csv", model="tm").notes
    assert striped.analysis.name in note
    with pytest.raises(lexiview.WouldLoseCorrections):
        builds.without_analysis(lexiview.load(project.path, striped.analysis.name)).run()
    builds.without_analysis(project).run()
    assert lexiview.load(striped.path).analyses == striped.analyses


def test_a_word_that_was_renamed_away_cannot_be_given():
    with pytest.raises(LexiViewError, match="now called “heaven”"):
        Corrections().renamed("sky", "heaven").relabelled([0], "sky")

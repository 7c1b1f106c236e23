import os
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import lexiview
from lexiview import LexiViewError
from lexiview.errors import Cancelled, WouldLoseCorrections
from lexiview.models.interface import Settings
from lexiview.pipeline import builds
from lexiview.pipeline.prediction import Prediction
from lexiview.store.corrections import Corrections
from lexiview.vision import analyse
from tests.stripes import RECIPE, make_stripes, paint, read_rows, write_rows


@pytest.fixture
def analysed(monkeypatch):
    """Grows by one for each photo that is analysed."""
    calls, describe = [], analyse.describe
    monkeypatch.setattr(analyse, "describe", lambda *given: calls.append(1) or describe(*given))
    return calls


def test_each_half_gets_its_word(striped):
    labels = striped.fit("tm").label_regions(striped.images).words
    for image, keywords in enumerate(striped.keywords):
        assert tuple(striped.words[word] for word in labels[2 * image : 2 * image + 2]) == keywords
        assert striped.regions(image)[0, [0, -1]].tolist() == [0, 1]


def test_an_unreadable_photo_is_listed_and_the_rest_build(stripes):
    name = read_rows(stripes)[1][0]
    (stripes / name).write_bytes((stripes / name).read_bytes()[:60])
    project = lexiview.build(stripes, **RECIPE)
    assert len(project) == 11
    assert [item.name for item in project.skipped] == [name]


def test_an_untagged_photo_is_labelled_but_not_trained_on(stripes):
    paint(stripes / "new.png", "fox", "sand")
    write_rows(stripes, [*read_rows(stripes), ["new.png", "", "train", ""]])
    project = lexiview.build(stripes, **RECIPE)
    assert len(project.training.images) == 9
    labels = Prediction.of(project, Settings("tm")).regions("all").words
    assert [project.words[word] for word in labels[-2:]] == ["fox", "sand"]


def test_a_rebuild_analyses_only_what_is_new_or_changed(stripes, striped, analysed):
    rows = read_rows(stripes)
    os.utime(stripes / rows[2][0], (1, 1))
    paint(stripes / rows[0][0], "fox", "fox")
    paint(stripes / "new.png", "sand", "sky")
    write_rows(stripes, [["new.png", "sand; sky", "train", ""], *rows])
    project = lexiview.build(stripes, striped.path)
    assert len(analysed) == 2
    assert project.analysis.recipe == striped.analysis.recipe
    assert np.array_equal(project.analysis.blobs[4:], striped.analysis.blobs[2:])
    assert project.analysis.blobs[2] == project.analysis.blobs[3]


def test_a_cancelled_build_resumes_and_ends_the_same(tmp_path, analysed):
    source, path = make_stripes(tmp_path / "many", 6), tmp_path / "p.lexiview"

    def cancel(stage, done, total):
        if stage == "Analysing photos" and done >= 30:
            raise Cancelled

    with pytest.raises(Cancelled):
        lexiview.build(source, path, progress=cancel, **RECIPE)
    with pytest.raises(LexiViewError, match="did not finish"):
        lexiview.load(path)
    analysed.clear()
    resumed = lexiview.build(source, path, **RECIPE)
    assert len(analysed) <= 72 - 30
    whole = lexiview.build(source, tmp_path / "q.lexiview", **RECIPE)
    assert np.array_equal(resumed.fit().table, whole.fit().table)


def test_corrections_follow_their_regions_through_a_rebuild(stripes, striped):
    striped.save_corrections(
        Corrections(), Corrections().relabelled([3], "den").marked(1, ["sky", ""])
    )
    write_rows(stripes, read_rows(stripes)[::-1])
    project = lexiview.build(stripes, striped.path, **RECIPE | {"blobs": 3, "seed": 5})
    assert project.corrections() == Corrections({21: "den"}, {10: ("sky", "")})


def test_a_build_that_would_orphan_corrections_asks_first(stripes, striped):
    kept = Corrections().relabelled([0, 2], "den")
    striped.save_corrections(Corrections(), kept)
    paint(stripes / striped.names[0], "fox", "sand")
    with pytest.raises(WouldLoseCorrections, match=striped.names[0]):
        lexiview.build(stripes, striped.path)
    untouched = lexiview.load(striped.path)
    assert untouched.corrections() == kept
    assert np.array_equal(untouched.images.features().regions, striped.images.features().regions)
    assert lexiview.build(
        stripes, striped.path, discard_corrections=True
    ).corrections().regions == {2: "den"}


def test_a_second_recipe_is_a_second_analysis(stripes, striped):
    striped.save_corrections(Corrections(), Corrections().relabelled([0], "den"))
    project = lexiview.build(stripes, striped.path, features="classic", regions="grid")
    assert set(project.analyses) == {"classic-grid", striped.analysis.name}
    assert (len(project.analysis.areas), project.corrections()) == (12 * 24, Corrections())
    assert lexiview.load(project.path, striped.analysis.name).corrections().regions == {0: "den"}


@pytest.mark.parametrize("model", ["tm", "ntm", "rtm+cooc", "cmrm", "borrow", "continuous"])
def test_test_keywords_and_masks_change_no_prediction(stripes, tmp_path, model):
    def predictions(name):
        project = lexiview.build(stripes, tmp_path / name, **RECIPE | {"blobs": None})
        prediction = Prediction.of(project.for_export(), Settings(model))
        labels = prediction.regions("train")
        return project.words, *prediction.annotations(), labels.words, labels.confidence

    before = predictions("a.lexiview")
    write_rows(
        stripes,
        [
            [name, "fox; zebra" if split == "test" else words, split, mask]
            for name, words, split, mask in read_rows(stripes)
        ],
    )
    for mask in (stripes / "masks").iterdir():
        Image.new("L", (48, 32), 3).save(mask)
    np.testing.assert_equal(predictions("b.lexiview"), before)


def test_a_photo_that_becomes_a_test_image_no_longer_shapes_the_codebook(stripes, striped):
    rows = read_rows(stripes)
    rows[1][2] = "test"
    write_rows(stripes, rows)
    analysis = lexiview.build(stripes, striped.path).analysis
    assert analysis.descriptions[1] not in analysis.codebook_sources


def test_without_a_given_split_exports_learn_from_every_photo(stripes):
    write_rows(stripes, [[name, words, "", ""] for name, words, *_ in read_rows(stripes)])
    project = lexiview.build(stripes, **RECIPE)
    assert len(project.training.images) < len(project.for_export().training.images) == 12


def test_added_photos_stay_through_updates_until_removed(stripes, striped, tmp_path):
    loose = paint(tmp_path / "elsewhere" / "x.png", "fox", "sky")
    builds.with_photos(striped, [loose, loose]).run()
    project = lexiview.load(striped.path)
    assert project.evaluate(Settings()).figures() == striped.evaluate(Settings()).figures()
    builds.from_own_source(project).run()
    project = lexiview.load(striped.path)
    assert project.names[12:] == ("added/x.png",)
    builds.without_added_photos(project).run()
    assert lexiview.load(striped.path).names == striped.names


def test_a_file_that_is_no_project_is_never_overwritten(stripes):
    table = stripes / "keywords.csv"
    before = table.read_bytes()
    with pytest.raises(LexiViewError, match="not a LexiView project"):
        lexiview.build(stripes, table, **RECIPE)
    assert table.read_bytes() == before


def test_merging_words_retrains(striped):
    merged = Corrections().renamed("sand", "ground").renamed("grass", "ground")
    project = replace(striped, renames=merged.renames)
    assert sorted(project.words) == ["fox", "ground", "sky"]
    assert project.fit("tm").dominant_blobs[project.words.index("ground")] == 2
    assert project.evaluate(Settings("tm")).figures()["miou"] == 1
    assert merged.renamed("ground", "soil").name_of("sand") == "soil"

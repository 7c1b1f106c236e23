import os
import shutil

import numpy as np
import pytest
from PIL import Image

import lexiview
from lexiview import LexiViewError
from lexiview.errors import Cancelled
from lexiview.models.interface import Settings
from lexiview.pipeline import builds
from lexiview.pipeline.prediction import Prediction
from lexiview.sources.splits import hashed_split
from lexiview.vision import analyse
from lexiview.vision.classic import describe as classic
from tests.stripes import COLOURS, RECIPE, make_stripes, paint, read_rows, write_rows
from tests.work import correct, halves, named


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
    assert len(project.dataset.training.images) == 9
    labels = Prediction.of(project.dataset, Settings("tm")).regions("all")[0]
    assert [project.words[word] for word in labels[-2:]] == ["fox", "sand"]


def test_a_rebuild_analyses_only_what_is_new_or_changed(stripes, striped, analysed):
    rows = read_rows(stripes)
    os.utime(stripes / rows[2][0], (1, 1))
    paint(stripes / rows[0][0], "fox", "fox")
    paint(stripes / "new.png", "sand", "sky", (60, 32))
    write_rows(stripes, [["new.png", "sand; sky", "train", ""], *rows])
    project = lexiview.build(stripes, striped.path)
    assert len(analysed) == 2
    assert project.dataset.analysis.recipe == striped.dataset.analysis.recipe
    assert np.array_equal(project.dataset.analysis.blobs[4:], striped.dataset.analysis.blobs[2:])
    assert project.dataset.analysis.blobs[2] == project.dataset.analysis.blobs[3]


def test_a_build_warms_up_once_and_not_for_each_photo(stripes, monkeypatch):
    warmed = []
    monkeypatch.setattr(classic, "prepare", lambda *given: warmed.append(given))
    assert len(lexiview.build(stripes, **RECIPE)) == 12
    assert len(warmed) == 1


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


def test_a_second_recipe_is_a_second_analysis_with_the_same_work(stripes, striped):
    correct(striped, 0, 0, "den")
    project = lexiview.build(stripes, striped.path, features="classic", regions="grid")
    assert set(project.analyses) == {"classic-grid", striped.dataset.analysis.name}
    assert len(project.dataset.analysis.areas) == 12 * 24
    assert np.array_equal(named(project, 0) == "den", named(striped, 0) == "den")


def test_features_of_a_later_version_never_mix_with_earlier_ones(
    stripes, striped, analysed, monkeypatch, tmp_path
):
    correct(striped, 0, 0, "den")
    monkeypatch.setattr(classic, "VERSION", classic.VERSION + 1)
    assert lexiview.build(stripes, striped.path).dataset.analysis.version < classic.VERSION
    assert not analysed
    new = paint(tmp_path / "new.png", "fox", "fox")
    assert lexiview.annotate(striped, new, tmp_path / "out", "voc", model="tm").images == 1
    assert len(analysed) == 13
    write_rows(stripes, [*read_rows(stripes), [shutil.copy(new, stripes), "fox", "train", ""]])
    project = lexiview.build(stripes, striped.path)
    assert (len(analysed), project.dataset.analysis.version) == (26, classic.VERSION)
    assert halves(project, 0) == ["den", "grass"]


@pytest.mark.parametrize("model", ["tm", "ntm", "rtm+cooc", "cmrm", "borrow", "continuous"])
def test_test_keywords_and_masks_change_no_prediction(stripes, tmp_path, model):
    def predictions(name):
        project = lexiview.build(stripes, tmp_path / name, **RECIPE | {"blobs": None})
        prediction = Prediction.of(project.dataset, Settings(model))
        labels = prediction.regions("train")
        return project.words, *prediction.annotations(), *labels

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
    analysis = lexiview.build(stripes, striped.path).dataset.analysis
    assert analysis.descriptions[1] not in analysis.codebook_sources


def test_without_a_given_split_models_learn_from_every_photo_and_scores_from_the_rest(stripes):
    write_rows(stripes, [[name, words, "", ""] for name, words, *_ in read_rows(stripes)])
    project = lexiview.build(stripes, **RECIPE)
    assert len(project.training_rows) + len(project.test_rows) == 12
    assert len(project.dataset.scoring.training.images) < len(project.dataset.training.images) == 12
    scores = lexiview.evaluate(project, "tm")
    held_out = project.fit("tm", 0, 1, hold_out=True).table
    assert not np.array_equal(held_out, project.fit("tm", 0, 1).table)
    write_rows(
        stripes,
        [
            [name, words, "test" if image in project.test_rows else "train", ""]
            for image, (name, words, *_) in enumerate(read_rows(stripes))
        ],
    )
    assert lexiview.evaluate(lexiview.build(stripes), "tm")["tm"] == pytest.approx(scores["tm"])


@pytest.mark.parametrize("count", [2, 4])
def test_one_photo_for_each_word_teaches_every_word(tmp_path, count):
    names = [name for n in range(99) if hashed_split(name := f"{n}.png") == "test"]
    for name, word in zip(names, list(COLOURS)[:count], strict=False):
        paint(tmp_path / "few" / name, word, word).with_suffix(".txt").write_text(word)
    project = lexiview.build(tmp_path / "few", **RECIPE)
    for image, (word,) in enumerate(project.keywords):
        assert halves(project, image, aligned="none") == [word, word]


def test_an_automatic_split_keeps_copies_together_and_a_given_one_reports_them(stripes):
    rows = read_rows(stripes)
    copies = [
        [shutil.copy(stripes / r[0], stripes / f"copy{r[0]}"), r[1], "train", ""] for r in rows
    ]
    write_rows(stripes, rows + copies)
    assert "training photos include 3 test photos" in lexiview.build(stripes, **RECIPE).notes[-1]
    write_rows(stripes, [[name, words, "", ""] for name, words, *_ in rows + copies])
    is_test = lexiview.build(stripes).dataset.is_test
    assert is_test.any()
    assert np.array_equal(is_test[:12], is_test[12:])


def test_added_photos_stay_through_updates_until_removed(stripes, striped, tmp_path):
    loose = paint(tmp_path / "elsewhere" / "x.png", "fox", "sky")
    builds.with_photos(striped.dataset, [loose, loose]).run()
    project = lexiview.load(striped.path)
    assert lexiview.evaluate(project, "rtm") == lexiview.evaluate(striped, "rtm")
    builds.from_own_source(project.dataset).run()
    project = lexiview.load(striped.path)
    assert project.names[12:] == ("added/x.png",)
    builds.without_added_photos(project.dataset).run()
    assert lexiview.load(striped.path).names == striped.names


def test_a_file_that_is_no_project_is_never_overwritten(stripes):
    table = stripes / "keywords.csv"
    before = table.read_bytes()
    with pytest.raises(LexiViewError, match="not a LexiView project"):
        lexiview.build(stripes, table, **RECIPE)
    assert table.read_bytes() == before


def test_merging_words_retrains(striped):
    striped.rename_word("sand", "ground")
    striped.rename_word("grass", "ground")
    assert sorted(striped.words) == ["fox", "ground", "sky"]
    assert striped.fit("tm").dominant_blobs[striped.words.index("ground")] == 2
    assert lexiview.evaluate(striped, "tm")["tm"]["miou"] == 1

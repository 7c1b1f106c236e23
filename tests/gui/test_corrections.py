import numpy as np

import lexiview
from lexiview.locations import SAMPLE_PROJECT
from tests.gui.user import pixels


def saved(user):
    return lexiview.load(user.explorer.project.path).corrections()


def label(user, region):
    labels = user.explorer.shown.labels
    return labels.words[labels.region_words[region]] if labels.region_words[region] >= 0 else None


def test_a_relabelled_region_is_saved_at_once_stands_out_and_survives_the_model(user):
    shipped, scores = SAMPLE_PROJECT.read_bytes(), user.window.toolbar.scores.scores
    region = user.click_region()
    word, before = label(user, region), pixels(user.canvas)
    user.press("L")
    user.type(user.dialog.word, f"{word.upper()} ", enter=True)
    assert saved(user).regions == {region: word}
    assert f"{word} ✎" in dict(user.canvas.label_boxes)
    assert (pixels(user.canvas) != before).any(axis=2).mean() > 0.005
    user.press("L")
    user.type(user.dialog.word, "unicorn", enter=True)
    assert user.window.toolbar.scores.scores == scores
    for key in ("1", "]", "4"):
        user.press(key)
        assert label(user, region) == "unicorn"
    assert SAMPLE_PROJECT.read_bytes() == shipped


def test_rejecting_a_whole_blob_undo_and_redo(user):
    region, view = user.click_region(), user.view("Region")
    blob = np.flatnonzero(user.explorer.project.analysis.blobs[:, 0] == user.explorer.blob)
    word = label(user, region)
    user.click(view.whole_blob)
    user.click(view.buttons["reject"])
    assert {label(user, other) for other in blob} == {None}
    user.press("Ctrl+Z")
    assert (label(user, region), saved(user).regions) == (word, {})
    user.press("Ctrl+Shift+Z", "U")
    assert label(user, region) == word
    assert set(saved(user).regions) == set(blob) - {region}


def test_a_reviewed_image_keeps_its_labels(user):
    image = user.explorer.selection.image
    user.click(user.window.photo.controls.reviewed)
    assert set(saved(user).reviewed) == {image}
    seen = user.canvas.scene.tints
    user.press("1")
    assert user.canvas.scene.tints == seen
    user.press("R")
    assert user.canvas.scene.tints != seen
    assert not saved(user).reviewed
    assert not user.window.photo.controls.reviewed.isChecked()


def test_merging_two_words_retrains_and_can_be_undone(user):
    explorer, table = user.explorer, user.explorer.shown.prediction.model.table
    user.press("W", "F2")
    user.type(user.dialog.word, "cloud")
    assert "merges" in user.dialog.remark.text()
    user.click(user.dialog.go)
    assert (explorer.word, explorer.project.words[0]) == ("cloud", "cloud")
    assert len(explorer.shown.prediction.model.table) == len(table) - 1
    assert "sky" not in lexiview.load(explorer.project.path).words
    user.press("Ctrl+Z")
    np.testing.assert_allclose(explorer.shown.prediction.model.table, table, atol=1e-6)


def test_a_second_window_can_look_but_not_correct(user, arrive):
    user.press("R")
    second = arrive().open(None)
    assert "another LexiView window" in second.message
    second.click(second.window.photo.controls.reviewed)
    assert second.window.photo.controls.reviewed.isChecked()
    assert len(saved(user).reviewed) == 1


def test_reviewing_down_the_unreviewed_list_keeps_the_place(user):
    user.explorer.set_filter(review="unreviewed")
    user.settle().click_cell(user.window.images.grid, 50)
    user.press("R", "Right", "R", "Left")
    assert set(saved(user).reviewed) == {50, 51}
    assert user.explorer.selection.image == 49


def test_undo_outlives_an_update_and_the_selection_follows_it(user):
    user.press("W", "F2")
    user.type(user.dialog.word, "heaven", enter=True)
    rows = len(user.explorer.shown.rows)
    user.press("Ctrl+R", "Ctrl+Z")
    assert (user.explorer.word, len(user.explorer.shown.rows)) == ("sky", rows)

import numpy as np

import lexiview
from lexiview.locations import SAMPLE_PROJECT
from tests.gui.user import pixels
from tests.stripes import paint


def saved(user):
    return lexiview.load(user.explorer.dataset.path)


def corrected(user):
    """The regions that have a correction in the file."""
    return set(np.flatnonzero(saved(user).final_labels(model="tm").regions.corrected))


def label(user, region):
    labels = user.explorer.shown.labels
    return labels.vocabulary.names[labels.regions.words[region]] or None


def test_a_relabelled_region_is_saved_at_once_stands_out_and_survives_the_model(user):
    shipped, scores = SAMPLE_PROJECT.read_bytes(), user.explore.toolbar.scores.scores
    region = user.click_region()
    word, before = label(user, region), pixels(user.canvas)
    user.press("L")
    user.type(user.dialog.word, f"{word.upper()} ", enter=True)
    assert corrected(user) == {region}
    assert f"{word} ✎" in dict(user.canvas.label_boxes)
    assert (pixels(user.canvas) != before).any(axis=2).mean() > 0.005
    user.press("L")
    user.type(user.dialog.word, "unicorn", enter=True)
    assert user.explore.toolbar.scores.scores == scores
    for key in ("1", "]", "4"):
        user.press(key)
        assert label(user, region) == "unicorn"
    assert SAMPLE_PROJECT.read_bytes() == shipped


def test_rejecting_a_whole_blob_undo_and_redo(user):
    region, view = user.click_region(), user.view("Region")
    blob = np.flatnonzero(user.explorer.dataset.analysis.blobs[:, 0] == user.explorer.blob)
    word, owners = label(user, region), user.explorer.dataset.images.owners[blob]
    reviewed = next(image for image in owners if image != user.explorer.selection.image)
    user.explorer.select_image(int(reviewed))
    user.press("R")
    user.explorer.select_region(region)
    user.settle()
    blob, spared = blob[owners != reviewed], blob[owners == reviewed]
    user.click(view.whole_blob)
    user.click(view.buttons["reject"])
    assert f"Changed {len(blob)} regions" in user.message
    assert f"{len(spared)} in reviewed images stay" in user.message
    assert {label(user, other) for other in blob} == {None}
    user.press("Ctrl+Z")
    assert (label(user, region), corrected(user)) == (word, set())
    user.press("Ctrl+Shift+Z", "U")
    assert label(user, region) == word
    assert corrected(user) == set(blob) - {region}


def test_a_reviewed_image_keeps_its_labels(user):
    image = user.explorer.selection.image
    user.click(user.explore.photo.controls.reviewed)
    assert set(saved(user).reviewed) == {image}
    seen = user.canvas.scene.tints
    user.press("1")
    assert user.canvas.scene.tints == seen
    user.press("R")
    assert user.canvas.scene.tints != seen
    assert not len(saved(user).reviewed)
    assert not user.explore.photo.controls.reviewed.isChecked()


def test_merging_two_words_retrains_and_can_be_undone(user):
    explorer, table = user.explorer, user.explorer.shown.prediction.model.table
    user.press("W", "F2")
    user.type(user.dialog.word, "cloud")
    assert "merges" in user.dialog.remark.text()
    user.click(user.dialog.go)
    assert (explorer.word, explorer.dataset.words[0]) == ("cloud", "cloud")
    assert len(explorer.shown.prediction.model.table) == len(table) - 1
    assert "sky" not in lexiview.load(explorer.dataset.path).words
    user.press("Ctrl+Z")
    np.testing.assert_allclose(explorer.shown.prediction.model.table, table, atol=1e-6)


def test_a_second_window_can_look_but_not_correct(user, arrive):
    user.press("R")
    second = arrive().open(None)
    assert "another LexiView window" in second.message
    second.click(second.explore.photo.controls.reviewed)
    assert second.explore.photo.controls.reviewed.isChecked()
    assert len(saved(user).reviewed) == 1


def test_reviewing_down_the_unreviewed_list_keeps_the_place(user):
    user.explorer.set_filter(review="unreviewed")
    user.settle().click_cell(user.explore.images.grid, 50)
    user.press("R", "Right", "R", "Left")
    assert set(saved(user).reviewed) == {50, 51}
    assert user.explorer.selection.image == 49


def test_undo_outlives_an_update_and_the_selection_follows_it(user):
    user.press("W", "F2")
    user.type(user.dialog.word, "heaven", enter=True)
    rows = len(user.explorer.shown.images)
    user.press("Ctrl+R", "Ctrl+Z")
    assert (user.explorer.word, len(user.explorer.shown.images)) == ("sky", rows)


def test_undo_outlives_the_window(user, arrive):
    region = user.click_region()
    word = label(user, region)
    user.press("X")
    user.leave()
    again = arrive().open(None)
    assert label(again, region) is None
    again.press("Ctrl+Z")
    assert label(again, region) == word


def test_a_sorted_list_holds_still_while_it_is_reviewed(user):
    user.explorer.set_filter(sort="confidence")
    order = user.settle().explorer.shown.images.tolist()
    user.click_cell(user.explore.images.grid, 30)
    user.press("R", "Right")
    assert user.explorer.shown.images.tolist() == order
    assert user.explorer.selection.image == order[31]


def test_a_photo_that_changed_under_the_window_takes_no_correction(arrive, stripes, striped):
    user = arrive().open(striped.path)
    user.click_cell(user.explore.images.grid, 0)
    user.click_region(0)
    paint(stripes / striped.names[0], "grass", "sky")
    user.press("X")
    assert "has changed" in user.message
    assert not striped.editor.refresh().masks

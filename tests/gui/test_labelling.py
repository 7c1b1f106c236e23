"""The Label task, with real clicks and keys, on photos that are two flat halves."""

import numpy as np
import pytest
from PySide6.QtTest import QTest

import lexiview
from lexiview.errors import MissingWeights
from lexiview.vision import outlining
from tests.gui.user import RIGHT, pixels
from tests.stripes import COLOURS, RECIPE, paint, read_rows, write_rows
from tests.work import correct, halves, named

WIDE = 240, 160


@pytest.fixture
def source(tmp_path):
    pairs = [(left, right) for left in COLOURS for right in COLOURS if left != right]
    for left, right in pairs:
        paint(tmp_path / "photos" / f"{left}-{right}.png", left, right, WIDE)
    write_rows(tmp_path / "photos", [[f"{a}-{b}.png", f"{a}; {b}", "", ""] for a, b in pairs])
    return tmp_path / "photos"


@pytest.fixture
def project(source):
    return lexiview.build(source, **RECIPE)


@pytest.fixture
def user(arrive, project):
    """On the photo of sky beside grass."""
    user = arrive().open(project.path, task=None)
    user.explorer.select_image(0)
    return user.settle()


def choose(user, word):
    user.press(str(user.label.words.words.index(word) + 1))


def shown(project, image=0):
    return named(project, image, model=None)


def objects(project):
    return project.labels(0).objects


def test_own_photos_open_for_labelling_on_the_best_model_and_the_first_of_the_queue(
    arrive, project
):
    explorer = arrive().open(project.path, task=None).explorer
    assert (explorer.choices.task, explorer.shown.prediction.settings.model) == (
        "label",
        "continuous",
    )
    assert explorer.shown.images.tolist() == project.review_queue()
    assert explorer.selection.image == project.review_queue()[0]


def test_regions_are_clicked_swept_and_cleared_and_show_under_the_pointer(user, project):
    easel = user.label.review.easel
    before = pixels(easel)
    QTest.mouseMove(easel, easel.place_of((60, 80)).toPoint())
    assert not np.array_equal(pixels(easel), before)
    choose(user, "fox")
    user.click_photo(60, 80)
    assert shown(project)[0, 0] == "fox"
    choose(user, "sand")
    user.drag_photo([(60, 80), (200, 80)])
    assert set(shown(project).ravel()) == {"sand"}
    user.click_photo(200, 80, RIGHT)
    assert shown(project)[0, [0, -1]].tolist() == ["sand", ""]
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert shown(project)[0, [0, -1]].tolist() == ["sky", "grass"]


def test_the_brush_and_eraser_work_in_the_originals_pixels_at_any_zoom(user, project):
    choose(user, "fox")
    user.press("B", "+", "+", "]")
    radius = (
        user.explorer.choices.brush / 2 * WIDE[0] / user.label.review.easel.photo_rect().width()
    )
    user.drag_photo([(100, 80), (140, 80)])
    y, x = np.mgrid[:160, :240] + 0.5
    distance = np.hypot(x - x.clip(100, 140), y - 80)
    fox = (shown(project) == "fox") & (distance < 20)
    assert fox[distance < radius - 0.5].all() and not fox[distance > radius + 0.5].any()
    user.press("E")
    user.click_photo(120, 80)
    assert shown(project)[80, [105, 120]].tolist() == ["fox", ""]


def test_a_polygon_is_one_object_that_can_be_split_joined_and_relabelled(user, project):
    choose(user, "fox")
    user.press("G")
    for corner in [(20, 20), (100, 20), (100, 100), (50, 50)]:
        user.click_photo(*corner)
    user.press("Backspace")
    user.click_photo(20, 100)
    user.press("Space")
    square = objects(project) == objects(project)[60, 60]
    assert square.sum() == pytest.approx(6400, rel=0.03)
    user.press("K")
    user.drag_photo([(60, 10), (60, 110)])
    assert objects(project)[60, 30] != objects(project)[60, 90]
    user.press("J")
    user.click_photo(30, 60)
    user.click_photo(90, 60)
    user.press("P")
    choose(user, "sand")
    user.click_photo(30, 60)
    assert np.array_equal(objects(project) == objects(project)[60, 60], square)
    assert set(shown(project)[square]) == {"sand"}
    user.press("Del")
    assert np.array_equal(shown(project) != "", square)


def test_a_click_outlines_an_object_and_a_number_key_keeps_it(arrive):
    user = arrive().open(None, task="label")
    project = lexiview.load(user.explorer.dataset.path)
    user.explorer.select_image(image := project.names.index("images/alpaca.jpg"))
    height, width = project.photo(image).shape[:2]
    user.settle().press("S")
    user.click_photo(width / 2, height / 2)
    assert not project.editor.refresh().masks
    assert 0.03 < user.label.review.tool.sketch.mask.mean() < 0.7
    point = user.label.review.tool.sketch.marks[0]
    choose(user, "animal")
    expected = project.outline(image, [(point[0] - 0.5, point[1] - 0.5, True)])
    things = project.labels(image).objects
    assert np.array_equal(things == things[height // 2, width // 2], expected)


def test_without_the_network_outlining_says_so_and_other_tools_work(user, project, monkeypatch):
    def refuse(*_):
        raise MissingWeights("SAM 2.1's weights cannot be downloaded.")

    monkeypatch.setattr(outlining, "is_ready", lambda: False)
    monkeypatch.setattr(outlining, "prepare", refuse)
    user.press("S")
    user.click_photo(60, 80)
    assert "cannot be downloaded" in user.message
    user.press("Esc", "R")
    user.click_photo(60, 80, RIGHT)
    assert shown(project)[0, 0] == ""


def test_one_key_accepts_and_moves_on_through_a_queue_that_holds_still(user, project):
    explorer, order = user.explorer, user.explorer.shown.images.tolist()
    user.click_cell(user.label.queue.grid, 0)
    user.press(*["Return"] * 5)
    assert (explorer.shown.images.tolist(), explorer.selection.image) == (order, order[5])
    assert project.reviewed.tolist() == sorted(order[:5])
    assert user.label.toolbar.count.text() == "5 of 12 reviewed"
    assert "IoU 1.00" in user.label.words.quality.text()
    user.click(user.label.queue.sort)
    assert explorer.selection.image == project.review_queue()[0]


def test_the_window_says_how_many_other_photos_a_correction_changed(arrive):
    user = arrive().open(None, task="label")
    project = lexiview.load(user.explorer.dataset.path)
    user.explorer.select_image(image := project.names.index("images/alpaca.jpg"))
    before = project.final_labels().regions.words
    user.settle().press("P", "L")
    user.type(user.dialog.word, "llama", enter=True)
    frames = []
    user.explorer.listeners.append(lambda: frames.append(user.explorer.frame))
    user.click_photo(*np.divide(user.label.review.tool.size, 2))
    early = next(frame for frame in frames if frame.before)
    assert early.prediction is user.explorer.shown.prediction and not user.explorer.shown.before
    changed = set(project.images.owners[project.final_labels().regions.words != before]) - {image}
    assert len(changed) > 1
    assert f"{len(changed)} other photos changed" in user.label.review.state.text()


def test_words_are_added_merged_unmerged_ignored_and_keywords_edited(user, project):
    words = user.label.words
    user.type(words.new, "Cow, sheep", enter=True)
    assert (words.words[-2:], user.explorer.choices.active_word) == (["cow", "sheep"], "cow")
    user.press("A")
    user.type(user.dialog.word, "cow", enter=True)
    chips = user.label.review.keywords
    user.click(chips, chips.boxes()[0].center().toPoint())
    assert project.current()[0].keywords[0] == ("grass", "cow")
    choose(user, "sand")
    user.press("F2")
    user.type(user.dialog.word, "grass", enter=True)
    assert "sand" not in project.current()[0].words
    user.pick(words.menu, "Unmerge “sand”")
    user.pick(words.menu, "Ignore")
    assert {"sand", "grass"} & set(project.current()[0].words) == {"sand"}
    user.press("X")
    assert 0 not in project.review_queue()


def test_an_untagged_folder_is_tagged_by_the_group(arrive, tmp_path):
    for word in ("sky", "fox"):
        for number in range(5):
            paint(tmp_path / "plain" / f"{number}{word}.png", word, word, (48 + number, 32))
    user = arrive()
    user.drop(tmp_path / "plain")
    dialog = user.dialog
    assert not dialog.features.isVisible()
    user.type(dialog.words, "sky, fox")
    user.click(dialog.unfold)
    user.choose(dialog.features, "classic")
    user.click(dialog.go)
    tagging, names = user.label.tagging, user.explorer.dataset.names
    assert len(tagging.ticked) >= 3
    while user.label.pane == "Tag":
        for place in range(len(tagging.images)) if not tagging.ticked else ():
            user.click_cell(tagging.grid, place)
            choose(user, names[tagging.images[place]][1:4])
        choose(user, names[tagging.images[0]][1:4])
        user.press("Return")
    project = lexiview.load(user.explorer.dataset.path)
    assert project.keywords == tuple((name[1:4],) for name in project.names)
    assert project.class_names == ("", "sky", "fox")


def test_suggestions_change_nothing_until_they_are_accepted(arrive, source):
    rows = read_rows(source)
    rows[0][1] += "; 2019; foxes"
    write_rows(source, [*rows, [paint(source / "blank.png", "sky", "sky"), "", "", ""]])
    project = lexiview.build(source, **RECIPE)
    user = arrive().open(project.path, task=None)
    user.press("Ctrl+2")
    view = user.label.suggestions

    def buttons(text):
        return next(pair for title, pair in view.buttons.items() if text in title)

    assert project.editor.refresh() and not project.editor.status.undoable
    user.click(buttons("“foxes” is a plural of “fox”")[0])
    user.click(buttons("“2019”")[1])
    assert not any("2019" in title for title in view.buttons)
    user.click(buttons("blank")[0])
    user.press("Return")
    dataset = project.current()[0]
    assert dataset.keywords[0] == ("sky", "grass", "2019", "fox")
    assert np.flatnonzero(dataset.is_excluded).tolist() == [12]


def test_imported_labels_that_disagree_are_shown_and_chosen_between(
    user, project, source, answer, tmp_path
):
    theirs = lexiview.build(source, tmp_path / "theirs.lexiview", **RECIPE)
    correct(theirs, 0, 0, "ice")
    choose(user, "fox")
    user.click_photo(60, 80)
    answer(theirs.path)
    user.pick(user.window.menus["File"], "Import labels from a file")
    assert "1 disagree" in user.message
    user.click(user.window.banner.offer)
    review = user.label.review
    user.click(review.theirs)
    assert "ice ✎" in dict(review.easel.label_boxes)
    assert halves(project, 0)[0] == "fox"
    user.click(review.take)
    assert (halves(project, 0)[0], review.conflict.isVisible()) == ("ice", False)


def test_an_ambiguous_table_asks_how_to_read_it(arrive, source):
    (source / "keywords.csv").write_bytes("image,keywords\nsky-fox.png,небо\n".encode("cp1251"))
    user = arrive()
    user.drop(source)
    user.dialog.fields["encoding"].setCurrentText("cp1251")
    user.click(user.dialog.go)
    assert "небо" in user.dialog.summary.text()
    user.dialog.reject()

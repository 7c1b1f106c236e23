"""Opening, importing, exporting and saving from the window."""

import csv
import io

import numpy as np
import pytest
from PIL import Image
from pycocotools.coco import COCO
from PySide6.QtWidgets import QApplication, QLabel

import lexiview
from tests.gui.user import pixels
from tests.programs import serving
from tests.stripes import RECIPE, paint, read_rows, write_rows


def test_dropping_a_source_previews_it_builds_it_and_finds_it_again(arrive, stripes):
    write_rows(stripes, [*read_rows(stripes), ["gone.png", "sky", "train", ""]])
    user = arrive()
    assert user.window.welcome.isVisible()
    user.drop(stripes)
    dialog = user.dialog
    assert "12 images" in dialog.summary.text()
    assert "gone.png" in dialog.skipped.toPlainText()
    user.click(dialog.unfold)
    user.choose(dialog.features, "classic")
    user.choose(dialog.regions, "grid")
    assert "seconds" in dialog.estimate.text()
    user.click(dialog.go)
    assert user.explorer.dataset.analysis.name == "classic-grid"
    user.press("Return")
    user.open(None).open(stripes / "keywords.csv")
    assert user.dialog is None
    assert user.explorer.document.where("reviewed").any()


def test_dropped_photos_are_labelled(arrive, striped, tmp_path):
    user = arrive().open(striped.path)
    user.drop(paint(tmp_path / "new" / "x.png", "fox", "sand"))
    assert len(user.explorer.shown.images) == 1
    assert {text for text, _ in user.canvas.label_boxes} == {"fox", "sand"}
    user.pick(user.window.menus["File"], "Remove the new")
    assert len(user.explorer.dataset) == len(user.explorer.shown.images) == 12


def test_an_update_that_would_orphan_corrections_asks_first(arrive, stripes, striped):
    user = arrive().open(striped.path)
    user.click_cell(user.explore.images.grid, 0)
    user.click_region(0)
    user.press("X")
    paint(stripes / striped.names[0], "fox", "fox")
    user.press("Ctrl+R")
    assert "discard" in user.message
    assert user.explorer.document.masks
    assert user.explorer.editor.holds_lock
    user.click(user.window.banner.offer)
    assert not user.explorer.document.masks
    assert {text for text, _ in user.canvas.label_boxes} == {"fox"}


@pytest.mark.parametrize(
    "name", ["gone.lexiview", "gone.csv", "junk.lexiview", "junk.csv", "junk.arff"]
)
def test_a_bad_file_gets_a_message_and_the_open_project_stays(user, answer, tmp_path, name):
    if name.startswith("junk"):
        (tmp_path / name).write_bytes(bytes(range(256)))
    answer(tmp_path / name)
    user.press("Ctrl+O")
    if asking := user.dialog:
        assert any(name in label.text() for label in asking.findChildren(QLabel))
        asking.reject()
    else:
        assert name in user.message
    assert user.explorer.dataset.name == "sample"


def test_missing_photos_can_be_found(arrive, answer, stripes, striped, tmp_path):
    answer(stripes.rename(tmp_path / "moved"))
    user = arrive().open(striped.path)
    assert user.canvas.scene.picture.problem
    user.click(user.window.banner.offer)
    assert not user.canvas.scene.picture.problem


def test_the_layout_selection_and_recent_files_come_back(user, arrive, answer, tmp_path):
    answer(tmp_path / "mine")
    user.press("Ctrl+Shift+S", "Right", ".", "]", "Ctrl+3")
    user.explore.top.moveSplitter(330, 1)
    choices = user.explorer.choices
    user.leave()
    again = arrive()
    again.pick(again.window.recent, "mine")
    assert again.explorer.dataset.path == tmp_path / "mine.lexiview"
    assert again.explorer.choices == choices
    assert again.explore.views["Table"].isVisible()
    assert again.explore.images.width() == pytest.approx(330, abs=3)


def test_the_coco_export_of_the_filter_has_the_masks_on_screen(user, tmp_path):
    explorer = user.explorer
    user.type(user.explore.images.typed["search"], "windmill", enter=True)
    user.click(user.explore.images.more)
    user.type(user.explore.images.typed["keyword"], "windmill", enter=True)
    user.click_region()
    user.press("L")
    user.type(user.dialog.word, "mill", enter=True)
    for attempt in ("first", "second"):
        user.press("Ctrl+E")
        assert all("F1 0." in user.dialog.model.itemText(place) for place in range(2))
        user.choose(user.dialog.model, "shown")
        user.type(user.dialog.folder, str(tmp_path / "out"), enter=True)
        if attempt == "second":
            assert "earlier export" in user.message
            user.click(user.window.banner.offer)
        assert user.message.startswith(f"Wrote {len(explorer.shown.images)} images")

    coco, image = COCO(tmp_path / "out" / "annotations.json"), explorer.selection.image
    assert len(coco.imgs) == len(explorer.shown.images)
    width, height = explorer.dataset.listing.sizes[image]
    exported = np.full((height, width), "", object)
    for annotation in coco.imgToAnns[image + 1]:
        exported[coco.annToMask(annotation) > 0] = coco.cats[annotation["category_id"]]["name"]
    scene = user.canvas.scene
    words = np.array([text.removesuffix(" ✎") for text in scene.tints.texts], object)
    assert "mill" in words
    drawn = Image.fromarray(scene.picture.stencil.regions.astype(np.uint8)).resize(
        (width, height), Image.Resampling.NEAREST
    )
    assert (exported == words[np.asarray(drawn)]).mean() > 0.99


@pytest.mark.parametrize(
    ("suffix", "mark"), [("png", b"PNG"), ("svg", b"<svg"), ("pdf", b"%PDF"), ("csv", b"word")]
)
def test_charts_and_overlays_save(user, answer, tmp_path, suffix, mark):
    answer(tmp_path / f"chart.{suffix}")
    user.pick(user.view("Dominant blobs").panel.menu, "Save")
    answer(tmp_path / f"overlay.{suffix}")
    user.press("Ctrl+S")
    for name in ("chart", "overlay"):
        assert mark in (tmp_path / f"{name}.{suffix}").read_bytes()[:400]


def test_charts_and_overlays_copy(user):
    clipboard, panel = QApplication.clipboard(), user.view("Dominant blobs").panel
    user.pick(panel.menu, "Copy as CSV")
    rows = list(csv.reader(io.StringIO(clipboard.text())))[1:]
    assert [int(row[1]) for row in rows] == lexiview.load(user.explorer.dataset.path).fit(
        "tm"
    ).dominant_blobs.tolist()
    user.pick(panel.menu, "Copy picture")
    assert clipboard.image().size() == panel.size()
    user.press("Ctrl+C")
    assert clipboard.image().width() == pytest.approx(user.canvas.photo_rect().width(), abs=2)
    user.pick(user.view("Results").sheet.menu, "Copy as LaTeX")
    assert "\\begin{tabular}" in clipboard.text()
    clipboard.clear()


def test_every_figure_saves(arrive, striped, answer, tmp_path):
    answer(tmp_path / "figures")
    user = arrive().open(striped.path)
    user.pick(user.window.menus["File"], "Save every figure")
    assert len(list((tmp_path / "figures").glob("*.pdf"))) > 10


def test_the_menu_downloads_and_opens_corel5k(arrive, corpora, monkeypatch):
    with serving(corpora / "corel5k-blobs") as address:
        monkeypatch.setenv("LEXIVIEW_MIRROR", f"{address}/")
        user = arrive()
        user.pick(user.window.menus["File"], "Download")
    assert user.explore.toolbar.scores.scores["n_plus"] == 75


def test_keywords_stay_text_in_every_view(arrive, stripes):
    awkward = {"sky": "<b>x</b>", "grass": "=1+1", "sand": "$x^$ a/b", "fox": "日本 & co"}
    write_rows(
        stripes,
        [
            [name, "; ".join(awkward[w] for w in words.split("; ")), split, ""]
            for name, words, split, _ in read_rows(stripes)
        ],
    )
    user = arrive().open(lexiview.build(stripes, **RECIPE).path)
    user.click_cell(user.explore.images.grid, 0)
    user.click_region(0)
    assert {text for text, _ in user.canvas.label_boxes} == {"<b>x</b>", "=1+1"}
    for title in user.explore.views:
        user.view(title)
    with_markup = [label for label in user.window.findChildren(QLabel) if "<b>" in label.text()]
    assert with_markup
    assert {label.textFormat().name for label in with_markup} == {"PlainText"}
    assert "&lt;b&gt;x" in user.explore.photo.keywords.keywords.toolTip()
    assert set(user.view("Frequency").panel.axes.bottom.names) == set(awkward.values())


@pytest.mark.parametrize("test_word", ["unseen", ""], ids=["nothing right", "nothing to score"])
def test_every_view_copes_with_one_word(arrive, stripes, test_word):
    rows = [
        [name, test_word if split == "test" else "thing", split, ""]
        for name, _, split, _ in read_rows(stripes)
    ]
    write_rows(stripes, rows)
    user = arrive().open(lexiview.build(stripes, **RECIPE).path)
    user.click_region(0)
    for title, view in user.explore.views.items():
        if view.applies():
            assert pixels(user.view(title)).std() > 10, title
    user.press("4")
    assert user.message == ""

"""Each view, and how they share one selection."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolTip

from lexiview.explorer import pictures
from lexiview.render.colours import series_colours
from tests.gui.user import LEFT, PLAIN, has_colour, pixels, point_of


def test_clicking_a_region_selects_its_blob_and_word_everywhere(user):
    explorer, region = user.explorer, user.click_region()
    word = explorer.shown.prediction.regions()[0][region]
    assert (explorer.blob, explorer.word_id) == (explorer.dataset.analysis.blobs[region, 0], word)
    assert user.explore.views["Region"].heading.text() == explorer.dataset.words[word]
    assert user.view("Dominant blobs").panel.axes.bottom.marked == word
    table = user.view("Table")
    assert table.axes.bottom.names[table.axes.bottom.marked] == str(explorer.blob)


def test_clicking_a_bar_shows_the_images_with_its_word_and_lights_its_regions(user):
    explorer, chart = user.explorer, user.view("Dominant blobs")
    assert all(
        has_colour(chart.panel.axes, colour) for colour in series_colours(["tm", "ntm", "rtm"])
    )
    word = explorer.dataset.words.index("windmill")
    user.click_plot(chart.panel.axes, word)
    tagged = {row for row, words in enumerate(explorer.dataset.keywords) if "windmill" in words}
    assert tagged <= set(explorer.shown.images) != set(range(236))
    labels = explorer.shown.prediction.regions("train")[0][
        explorer.shown.labels.dataset.span(explorer.selection.image)
    ]
    assert {text for text, _ in user.canvas.label_boxes} == {"windmill"}
    other, dimmed = user.point_in(int(np.flatnonzero(labels != word)[0])), pixels(user.canvas)
    user.press("Esc", "O", "O")
    assert len(explorer.shown.images) == 236
    assert (
        dimmed[other.y(), other.x()].sum() < 0.6 * pixels(user.canvas)[other.y(), other.x()].sum()
    )
    user.click(chart.overlay)
    assert not has_colour(chart.panel.axes, series_colours(["tm"])[0])


def test_searching_filtering_and_stepping_through_images(user):
    explorer, view = user.explorer, user.explore.images
    user.type(view.typed["search"], "fish", enter=True)
    assert "fish" in explorer.dataset.keywords[explorer.selection.image]
    user.press("Right", "Down", "Left")
    assert explorer.selection.image == explorer.shown.images[2]
    user.click(view.reset)
    user.click(view.more)
    user.type(view.typed["keyword"], "sky", enter=True)
    user.choose(view.chosen["split"], "test")
    user.choose(view.chosen["outcome"], "right")
    user.choose(view.chosen["sort"], "area")
    user.click(view.differs)
    assert 1 < view.grid.count == len(explorer.shown.images) < 47
    user.click_cell(view.grid, 1)
    assert user.canvas.scene.picture.image == explorer.shown.images[1]
    user.type(view.typed["name"], "nothing like it")
    assert view.count.text() == "0 of 236 images"


def test_thumbnails_load_only_when_in_sight(user):
    assert pictures.thumbnail(user.explorer, int(user.explorer.selection.image), 160)
    far = (user.explorer.selection.image + 100) % 236
    assert pictures.thumbnail(user.explorer, far, 160) is None
    assert pixels(user.explore.images.grid.viewport()).std() > 30


def test_every_way_of_drawing_the_overlay_looks_different(user):
    controls = user.explore.photo.controls
    user.click_region()
    looks = [pixels(user.canvas)]
    for by in ("blob", "confidence", "heat"):
        user.choose(controls.colouring, by)
        looks.append(pixels(user.canvas))
    user.click(controls.opacity, QPoint(controls.opacity.width() - 10, 10))
    looks.append(pixels(user.canvas))
    for style in ("outline", "off"):
        user.choose(controls.overlay, style)
        looks.append(pixels(user.canvas))
    assert len({look.tobytes() for look in looks}) == 7


def test_labels_hover_and_keywords(user):
    explorer, strip, canvas = user.explorer, user.explore.photo.keywords, user.canvas
    keywords = explorer.dataset.keywords[explorer.selection.image]
    assert not any(a.intersects(b) for (_, a), (_, b) in combinations(canvas.label_boxes, 2))
    text, box = canvas.label_boxes[0]
    QTest.mouseMove(canvas, box.center().toPoint())
    user.wait(lambda: text in QToolTip.text())
    predicted = {chip.word: chip.verdict for chip in strip.predicted.chips}
    assert predicted == {word: "right" if word in keywords else "wrong" for word in predicted}
    assert [chip.verdict for chip in strip.keywords.chips] == [
        "right" if w in predicted else "missed" for w in keywords
    ]
    user.press("1")
    assert {text for text, _ in canvas.label_boxes} - set(keywords)
    user.click(user.explore.photo.controls.aligned)
    assert {text for text, _ in canvas.label_boxes} <= set(keywords)
    user.click(strip.keywords, strip.keywords.boxes()[0].center().toPoint())
    assert explorer.word == keywords[0]


def test_models_and_the_true_mask_side_by_side_share_their_zoom(arrive, striped):
    user = arrive().open(striped.path)
    photo = user.explore.photo
    user.click_cell(user.explore.images.grid, 0)
    for name in ("TM", "True mask", "NTM"):
        user.pick(photo.controls.compare_menu, name)
    captions = [canvas.scene.caption.partition(":")[0] for canvas in photo.canvases]
    assert captions[1:] == ["TM", "True mask", "NTM"]
    assert {text for text, _ in photo.canvases[2].label_boxes} == {"sky", "grass"}
    before, centre = photo.canvases[3].photo_rect(), user.canvas.rect().center()
    user.wheel(user.canvas, QPointF(centre), 4)
    QTest.mousePress(user.canvas, LEFT, PLAIN, centre)
    QTest.mouseMove(user.canvas, centre + QPoint(40, 0))
    QTest.mouseRelease(user.canvas, LEFT, PLAIN, centre + QPoint(40, 0))
    after = photo.canvases[3].photo_rect()
    assert after.width() > 2 * before.width()
    assert after.center().x() == pytest.approx(before.center().x() + 40, abs=3)
    assert user.explorer.selection.region is None
    user.click(user.canvas, centre)
    assert user.explorer.word == "sky"


def test_the_region_view_explains_a_word(user):
    explorer = user.explorer
    user.click_region()
    view, blob, word = user.view("Region"), explorer.blob, explorer.word
    assert [ranking.title.split(",")[0] for ranking in view.rankings.rankings] == [
        "RTM",
        "TM",
        "NTM",
    ]
    assert view.rankings.rankings[0].words[0][0] == word
    assert (explorer.dataset.analysis.blobs[view.crops.regions] == blob).all()
    assert 0 < view.evidence.prior_share < 1
    assert all(word in explorer.dataset.keywords[image] for image in view.evidence.images)
    assert view.over_alpha.plot.x[[0, -1]].tolist() == [0, 5 * explorer.dataset.default_alpha]
    witness = view.evidence.images[0]
    user.click_cell(view.witnesses, 0)
    assert (explorer.selection.image, explorer.blob) == (witness, blob)
    user.click(view.rankings, view.rankings.line(1, 1).center().toPoint())
    user.press("1")
    assert explorer.word == view.rankings.rankings[0].words[0][0]
    assert view.evidence.prior_share == 0


def test_the_continuous_model_shows_the_regions_and_corrections_behind_a_label(user):
    explorer, view = user.explorer, user.view("Region")
    user.press("4")
    words, images = explorer.shown.labels.regions.words, explorer.dataset.images
    span = explorer.dataset.span(explorer.selection.image)
    user.click_region(int((images.areas * (words > 0))[span].argmax()))
    region, word = explorer.selection.region, explorer.word
    assert len(view.support) > 2 and not any(one.by_person for one in view.support)
    assert all(word in explorer.dataset.keywords[one.image] for one in view.support)
    other = view.supporters.regions[0]
    user.click_cell(view.supporters, 0)
    assert explorer.selection.region == other
    user.press("R")
    explorer.select_region(region)
    user.settle()
    assert {one.image for one in view.support if one.by_person} == {images.owners[other]}


def test_the_words_table_sorts_and_shows_a_words_blobs(user):
    explorer, view = user.explorer, user.view("Words")
    header = view.sheet.table.horizontalHeader()
    for _ in range(2):
        user.click(header.viewport(), QPoint(header.sectionViewportPosition(2) + 15, 8))
    user.click_row(view.sheet, 0)
    model = explorer.shown.prediction.model
    assert model.dominant_blobs[explorer.word_id] == model.dominant_blobs.max()
    assert set(model.blob_words[explorer.dataset.analysis.blobs[view.crops.regions, 0]]) == {
        explorer.word_id
    }
    assert pixels(view.crops.viewport()).std() > 20
    assert not np.isnan(view.sheet.chart.rows[0][-1])
    region = view.crops.regions[1]
    user.click_cell(view.crops, 1)
    assert explorer.selection.region == region


def test_the_heat_map_zooms_and_its_cells_can_be_clicked(user):
    view, explorer = user.view("Table"), user.explorer
    chart = view.shaded.chart
    owners = chart.table[:, chart.blobs].argmax(axis=0)
    assert (np.diff(owners) >= 0).mean() > 0.9
    user.wheel(view.axes.viewport(), QPointF(point_of(view.axes, 20, owners[20])), 5)
    assert np.ptp(view.axes.box.viewRange()[0]) < len(owners) / 2
    user.click_plot(view.axes, 20, owners[20])
    assert (explorer.word_id, explorer.blob) == (owners[20], chart.blobs[20])


def test_a_click_on_the_sweep_sets_alpha(user):
    panel = user.view("α sweep").panels[2]
    user.click_plot(panel.axes, 3 * user.explorer.dataset.default_alpha)
    prediction = user.explorer.shown.prediction
    assert prediction.settings.alpha == panel.plot.marker == 3 * user.explorer.dataset.default_alpha
    assert (
        panel.plot.series[0].values[panel.plot.x == panel.plot.marker]
        == prediction.metrics.summary().recall
    )


def test_the_first_papers_other_figures_follow_alpha(user):
    view = user.view("Per word")
    drawn = view.panels["recall"].plot.categories
    user.click(view.shuffle)
    assert view.panels["recall"].plot.categories != drawn
    user.type(view.typed, "sky, fish")
    assert view.panels["precision"].plot.categories == ["sky", "fish"]
    user.press("Esc")
    view.typed.clearFocus()
    for title in ("Frequency", "Per word", "Paper's tables"):
        user.press("D")
        before = pixels(user.view(title))
        user.click(user.explore.toolbar.slider, user.slider_point(1))
        assert not np.array_equal(pixels(user.view(title)), before)
    assert "union of the" in user.view("Paper's tables").scores.note.text()


def test_pinning_runs_and_choosing_a_baseline(user):
    view = user.view("Results")
    user.click(view.pin)
    user.press("F", "]")
    names = [row[0] for row in view.sheet.chart.rows]
    assert [name.rpartition(" on ")[2] for name in names] == ["dinov2"] * 3 + ["classic"]
    user.click_row(view.sheet, 2)
    user.click(view.baseline)
    assert (view.sheet.chart.rows[0][0], view.sheet.chart.rows[0][-1]) == (names[2], "baseline")
    user.click_row(view.sheet, 1)
    user.click(view.unpin)
    assert len(view.sheet.chart.rows) == 3
    user.choose(view.page, "ranking")
    assert len(view.plots["best"].plot.categories) == 10
    user.choose(view.page, "iterations")
    assert view.plots["n_plus"].plot.x[-1] == 1000

"""A researcher's questions, answered in the window alone."""

import threading
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

import lexiview
from lexiview.gui.window import Window
from lexiview.models import own, relevance, translation
from lexiview.models.continuous import ContinuousModel
from lexiview.render.colours import HELPED, HURT
from tests.farm import BLOB, make_farm
from tests.gui.user import has_colour, pixels

TEMPERED = Path(__file__).parents[2] / "examples" / "tempered.py"


@pytest.fixture(scope="module")
def msrc(corpora):
    return lexiview.build(corpora / "msrc", features="classic", regions="grid")


@pytest.mark.parametrize("corpus", ["farm", "msrc"])
def test_three_clicks_lead_from_the_worst_pair_to_its_regions_and_its_blob(arrive, request, corpus):
    project = request.getfixturevalue(corpus)
    user = arrive().open(project.path)
    view = user.view("Errors")
    user.click_row(view.pairs, 0)
    true, label = user.explorer.choices.mistake
    regions = view.crops.regions
    user.click_cell(view.cards, 0)

    image, names = user.explorer.selection.image, np.array(project.class_names)
    given = names[project.labels(image, model="rtm").words]
    assert ((names[lexiview.true_mask(project, image)] == true) & (given == label)).any()
    assert user.explorer.selection.region in regions
    page, blob = user.explore.blob, user.explorer.blob
    assert page.isVisible() and page.heading.text() == f"Blob {blob}: {label}"
    assert true in [word for word, *_ in page.rankings.rankings[1].words]
    user.click_cell(page.neighbours, 0)
    assert user.explorer.blob != blob
    user.click_cell(page.crops, 0)
    assert user.canvas.isVisible()


def test_a_cell_of_the_matrix_opens_its_regions_and_the_region_view_gives_the_cause(arrive, farm):
    user = arrive().open(farm.path)
    user.press("1")
    matrix = user.view("Confusion").matrix
    cell = matrix.chart.words.index("dog"), matrix.chart.columns.index("cat")
    user.click(matrix, matrix.cell(*cell).center().toPoint())
    errors = user.explore.views["Errors"]
    assert errors.heading.text() == "“dog” labelled “cat”: 3 regions"
    assert errors.cards.blobs.tolist() == [BLOB["cat"]]
    user.click_cell(errors.crops, 0)
    assert user.view("Region").cause.text().startswith("True class: dog. A mixed blob")
    user.choose(user.explore.photo.controls.colouring, "error")
    assert {text for text, _ in user.canvas.label_boxes} == {"✓ road", "✗ cat, is dog"}


def test_the_sweep_shows_whom_alpha_helps_and_two_alphas_share_a_photo(arrive, farm):
    user = arrive().open(farm.path)
    toolbar, panel = user.explore.toolbar, user.view("α sweep").panels[1]
    user.type(toolbar.alpha, "380", enter=True)
    change = dict(zip(panel.plot.categories, panel.plot.series[0].values, strict=True))
    tm, rtm = (lexiview.word_scores(farm, alpha=alpha)["iou"] for alpha in (0, 380))
    assert change == pytest.approx({word: rtm[word] - tm[word] for word in tm})
    assert change["dog"] > 0 > change["cat"]
    assert has_colour(panel.axes, HELPED) and has_colour(panel.axes, HURT)
    assert toolbar.slider.mark is not None

    user.pick(user.explore.photo.controls.compare_menu, "Hold")
    user.type(toolbar.alpha, "50", enter=True)
    own, other = user.explore.photo.canvases[:2]
    assert (own.scene.caption, other.scene.caption[:11]) == ("RTM, α 50", "RTM, α 380:")
    user.type(toolbar.alpha, "0", enter=True)
    listed = user.explore.views["Differences"]
    user.click_cell(listed.crops, 0)
    theirs, ours = listed.mistakes[0][:2]
    assert user.explorer.word == ours != theirs
    assert theirs in {text for text, _ in other.label_boxes}
    assert other.scene.tints.lit[user.explorer.selection.region % 2]


def test_five_seeds_give_means_spreads_and_a_test_and_a_seed_can_be_compared(arrive, tmp_path):
    project = make_farm(tmp_path, noise=0.3)
    user = arrive().open(project.path)
    view = user.view("Results")
    user.choose(view.page, "seeds")
    rtm, sheet = lexiview.evaluate(project, ["tm", "rtm"], seeds=5)["rtm"], view.sheet.chart
    cells = dict(zip(sheet.header, sheet.rows[-1], strict=True))
    assert cells["mIoU"] == f"{rtm['miou']:.3f} ± {rtm['spreads']['miou']:.3f}"
    assert float(cells["p (F1)"].lstrip("<")) == pytest.approx(rtm["p_values"]["f1"], abs=0.001)
    user.click_row(view.sheet, 0)
    user.click(view.pin_seeds)
    user.pick(user.explore.photo.controls.compare_menu, "Pinned: TM, seed 3")
    user.leave()
    assert (
        arrive().open(project.path).explore.photo.canvases[1].scene.caption.startswith("TM, seed 3")
    )


def test_a_run_of_another_analysis_stands_beside_the_photo(arrive, farm):
    names = farm.names
    quarters, blobs = [[0] * 6] * 2 + [[1, 1, 1, 2, 2, 2]] * 2, {name: [0, 0, 0] for name in names}
    lexiview.from_arrays(
        farm.path.parent, farm.path, dict.fromkeys(names, quarters), blobs=blobs, name="flat"
    )
    user = arrive().open(farm.path)
    user.press("1", "P", "F")
    user.pick(user.explore.photo.controls.compare_menu, "Pinned: TM on flat")
    other, listed = user.explore.photo.canvases[1], user.explore.views["Differences"]
    assert other.scene.picture.pieces.map.max() == 2
    flat = lexiview.load(farm.path, "flat")
    ours, theirs = (
        np.array([project.labels(image, model="tm").words for image in range(len(farm))])
        for project in (farm, flat)
    )
    assert sum(mistake.share for mistake in listed.mistakes) == pytest.approx(
        (ours != theirs).mean()
    )
    user.click(other, user.point_in(2, other))
    assert user.explorer.selection.region == 2 * user.explorer.selection.image + 1


def test_the_gallery_and_the_map_follow_alpha(arrive, farm):
    user = arrive().open(farm.path)
    gallery, dots = user.view("Blobs"), user.explore.views["Map"].dots
    before, places = pixels(dots), dots.centres()
    user.press("1")
    assert not np.array_equal(pixels(dots), before) and np.array_equal(dots.centres(), places)
    user.choose(gallery.order, "purity")
    assert gallery.panel.chart.rows[0] == (BLOB["cat"], "cat", 18, pytest.approx(2 / 3))
    user.click(dots, QPointF(*places[0]).toPoint())
    assert user.explore.blob.heading.text() == f"Blob {BLOB['grass']}: grass"


def test_the_table_shows_numbers_close_up_in_any_order(user):
    view = user.view("Table")
    user.choose(view.order, "likeness")
    assert not view.numbers.cells()
    user.click(view.close_up)
    row, place, value = view.numbers.cells()[0]
    user.click_plot(view.axes, place, row)
    explorer = user.explorer
    assert view.shaded.chart.words != explorer.dataset.words
    assert explorer.shown.prediction.model.table[explorer.word_id, explorer.blob] == value


def test_the_docs_variant_follows_the_slider_and_is_never_run_by_opening(
    arrive, farm, answer, monkeypatch
):
    user = arrive().open(farm.path)
    toolbar = user.explore.toolbar
    answer(TEMPERED)
    user.press("Ctrl+M")
    table = user.explorer.shown.prediction.model.table
    assert (toolbar.parameter.text(), toolbar.alpha.text()) == ("beta", "0.2")
    user.click(toolbar.slider, user.slider_point(32))
    assert not np.allclose(user.explorer.shown.prediction.model.table, table)
    user.press("P")
    assert user.view("Results").sheet.chart.rows[-1][0] == "tempered, beta 1"
    user.leave()
    monkeypatch.setattr(own, "find", lambda key: None)
    again = arrive().open(farm.path)
    assert (again.message, again.explorer.shown.prediction.settings.model) == ("", "rtm")
    assert len(again.view("Results").sheet.chart.rows) == 3


def test_python_opens_the_window_on_a_model(qtbot, farm):
    seen, timer = [], QTimer()

    def look():
        for window in QApplication.topLevelWidgets():
            if isinstance(window, Window) and window.explorer.frame:
                seen.append(window.explorer.shown.prediction.caption)
                window.close()

    timer.timeout.connect(look)
    timer.start(20)
    lexiview.show(farm, farm.from_table(farm.fit("tm").table))
    timer.stop()
    assert seen == ["mine"]


def test_a_typed_number_is_the_one_meant_or_is_refused(arrive, striped):
    user = arrive().open(striped.path)
    toolbar = user.explore.toolbar
    for text, meant in {"0,5": 0.5, "1e3": 1000, "2,500": 1000}.items():
        user.type(toolbar.alpha, text, enter=True)
        assert user.explorer.shown.prediction.settings.alpha == meant
    assert "not '2,500'" in user.message
    user.type(toolbar.iterations, "-5", enter=True)
    assert (toolbar.iterations.text(), user.explorer.choices.settings.iterations) == ("100", 100)
    assert "whole number from 0" in user.message
    # Five guesses of four words would find everything.
    assert toolbar.scores.keys == ["map", "pixel_accuracy", "miou"]
    assert "F1" not in user.view("Results").sheet.chart.header


def test_what_is_stale_looks_stale(arrive, farm, monkeypatch):
    user, go, fit = arrive().open(farm.path), threading.Event(), relevance.fit
    monkeypatch.setattr(relevance, "fit", lambda *given: go.wait(60) and fit(*given))
    before = pixels(user.explore).std()
    user.explorer.set_model(model="cmrm")
    user.wait(user.explore.veil.isVisible)
    assert pixels(user.explore).std() < 0.6 * before and not user.explore.toolbar.scores.scores
    go.set()
    assert not user.settle().explore.veil.isVisible()


def test_the_last_alpha_looks_stale_while_the_next_is_slow(arrive, farm, monkeypatch):
    user, go, fit = arrive().open(farm.path), threading.Event(), translation.fit
    monkeypatch.setattr(translation, "fit", lambda *given: go.wait(60) and fit(*given))
    caption = user.explorer.shown.prediction.caption
    user.explorer.set_alpha(0.123)
    user.wait(user.explore.veil.isVisible)
    assert caption in user.explore.veil.text
    go.set()
    assert not user.settle().explore.veil.isVisible()


@pytest.fixture
def inferring(monkeypatch):
    """Gains each thread that runs the continuous model."""
    threads, presence = set(), ContinuousModel.presence

    def watched(*given):
        threads.add(threading.current_thread())
        return presence(*given)

    monkeypatch.setattr(ContinuousModel, "presence", watched)
    return threads


def test_no_view_runs_the_model_on_the_windows_thread(user, inferring):
    user.press("4", "Right")
    explorer, region = user.explorer, user.click_region()
    image, prediction = explorer.selection.image, explorer.shown.prediction
    QTest.mouseMove(user.canvas, user.point_in(0))
    tip = QToolTip.text()
    for title in [title for title, view in user.explore.views.items() if view.applies()]:
        user.view(title)
    ranked = user.view("Region").rankings.rankings[0].words
    chips = [chip.word for chip in user.explore.photo.keywords.predicted.chips]
    user.switch_to("label").press("Right", "Return")
    assert inferring and threading.main_thread() not in inferring
    best = np.array(prediction.model.words)[prediction.region_scores(image).argmax(axis=1)]
    assert ranked[0][0] == best[region - explorer.dataset.span(image).start] and best[0] in tip
    assert chips == prediction.annotation(image)


def test_heat_colouring_runs_no_model_on_the_windows_thread(user, inferring):
    user.press("4")
    user.explorer.select_word("water")
    by_word = pixels(user.settle().explore.images.grid)
    user.choose(user.explore.photo.controls.colouring, "heat")
    assert inferring and threading.main_thread() not in inferring
    explorer = user.explorer
    expected = explorer.shown.prediction.region_scores(explorer.selection.image)
    assert list(user.canvas.scene.tints.texts) == [
        f"{p:.2f}" for p in expected[:, explorer.word_id]
    ]
    assert not np.array_equal(pixels(user.explore.images.grid), by_word)


def test_a_new_window_offers_recent_projects(arrive, striped):
    arrive().open(None).open(striped.path).leave()
    user = arrive()
    (button,) = user.window.welcome.recent
    user.click(button)
    assert user.explorer.dataset.path == striped.path
    assert user.switch_to("explore").window.minimumSizeHint().width() <= 1280

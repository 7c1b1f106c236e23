"""The toolbar: models, α and iterations."""

import numpy as np
import pytest
from PySide6.QtTest import QTest

import lexiview
from lexiview.models import catalogue
from lexiview.models.interface import Settings
from tests.gui.user import LEFT, PLAIN, pixels


@pytest.mark.parametrize("corpus", ["sample", "corel_blobs"])
def test_dragging_alpha_up_and_back_ends_on_exactly_a_new_fit(arrive, request, corpus):
    project = request.getfixturevalue(corpus)
    user = arrive().open(project.path)
    slider, chart = user.explore.toolbar.slider, user.view("Dominant blobs")
    user.press("1")
    QTest.mousePress(slider, LEFT, PLAIN, user.slider_point(0))
    photos, charts, alphas = set(), set(), []
    for stop in (*range(33), *range(31, 15, -1)):
        QTest.mouseMove(slider, user.slider_point(stop))
        if stop % 8 == 0:
            user.settle()
            alphas.append(user.explorer.shown.prediction.settings.alpha / project.default_alpha)
            photos.add(pixels(user.canvas).tobytes())
            charts.add(pixels(chart.panel.axes).tobytes())
    QTest.mouseRelease(slider, LEFT, PLAIN, user.slider_point(16))
    user.settle()
    assert (alphas[0], max(alphas), alphas[-1]) == (0, 5, 1)
    assert len(photos) > 1
    assert len(charts) > 3
    fresh = catalogue.fit(
        lexiview.load(project.path).dataset.training, Settings("rtm", project.default_alpha)
    )
    assert np.array_equal(user.explorer.shown.prediction.model.table, fresh.table)


def test_the_headline_metrics_are_those_of_evaluate(user):
    toolbar = user.explore.toolbar
    for name, widget in toolbar.models.items():
        user.click(widget)
        expected = lexiview.evaluate(lexiview.load(user.explorer.dataset.path), name)[name]
        assert toolbar.scores.scores.items() <= expected.items()
        assert [other.isChecked() for other in toolbar.models.values()].count(True) == 1
    assert user.window.windowTitle() == "sample – LexiView"


def test_any_alpha_and_iteration_count_can_be_typed(user):
    user.press("2")
    user.type(user.explore.toolbar.alpha, "12.5", enter=True)
    user.type(user.explore.toolbar.iterations, "7", enter=True)
    assert user.explorer.shown.prediction.settings == Settings("rtm", 12.5, 7)
    user.press("D", "]")
    assert user.explorer.shown.prediction.settings.alpha > user.explorer.dataset.default_alpha


def test_other_models_are_a_click_away_and_views_that_do_not_apply_give_way(user):
    menu = user.explore.toolbar.more_menu
    user.pick(menu, "RTM + co-occurrence")
    assert user.explorer.shown.prediction.settings.model == "rtm+cooc"
    table = user.view("Table")
    user.pick(menu, "Continuous")
    assert user.canvas.label_boxes
    assert not table.isVisible() and not user.window.commands["Table"].isEnabled()
    for model in ("4", "3"):
        user.press(model)
        assert user.explore.under.currentWidget().notice.text() == ""
    assert table.isVisible()
    user.pick(menu, "CMRM")
    assert "whole images" in user.canvas.scene.note
    assert user.explore.toolbar.more.text() == "CMRM"


def test_play_step_and_reset(user):
    view = user.view("Convergence")
    user.click(view.buttons["reset"])
    assert np.ptp(user.explorer.shown.prediction.model.table) == 0
    user.click(view.buttons["step"])
    assert view.panels["objective"].plot.marker == 1
    user.click_plot(view.panels["recall"].axes, np.log10(30))
    user.click(view.buttons["play"])
    seen = set()
    user.wait(
        lambda: (
            seen.add(view.panels["map"].plot.marker) or not user.window.commands["play"].isChecked()
        )
    )
    assert {50, 70} <= seen
    assert user.explorer.choices.settings.iterations == 100


def test_one_switch_shows_the_other_features_on_the_same_photo(user):
    image, before = user.explorer.selection.image, pixels(user.canvas)
    user.choose(user.explore.toolbar.analysis, "classic")
    assert (user.explorer.dataset.analysis.name, user.explorer.selection.image) == (
        "classic",
        image,
    )
    assert not np.array_equal(pixels(user.canvas), before)
    user.press("F")
    assert np.array_equal(pixels(user.canvas), before)


def test_the_null_word_and_the_threshold_can_be_overruled(user):
    def unlabelled():
        return (user.explorer.shown.labels.regions.words == 0).sum()

    user.press("4", "T")
    judged, dialog = unlabelled(), user.dialog
    user.click(dialog.automatic)
    user.type(dialog.unlabelled, "0", enter=False)
    dialog.unlabelled.interpretText()
    user.settle()
    assert unlabelled() == 0 < judged
    user.type(dialog.threshold, "0.9", enter=True)
    assert unlabelled() > judged


def test_a_fault_in_a_worker_shows_and_the_controls_go_back(user, monkeypatch, capfd):
    monkeypatch.setattr("lexiview.models.relevance.fit", lambda *_: 1 / 0)
    user.pick(user.explore.toolbar.more_menu, "CMRM")
    assert "ZeroDivisionError" in user.message
    assert user.explore.toolbar.models["rtm"].isChecked()
    assert "Traceback" in capfd.readouterr().err

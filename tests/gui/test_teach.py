"""Teaching from the window."""

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest

from lexiview.teaching.marks import RED, Tile
from tests.gui.user import has_colour, pixels


@pytest.fixture
def page(user):
    user.window.resize(1280, 720)
    user.press("F5")
    return user.window.page


def go_to(user, name):
    page = user.window.page
    user.click(next(widget for step, widget in page.numbers.items() if step.name == name))


def point(page, spot):
    return page.stage.placement().map(QPointF(*spot.rect.centre)).toPoint()


def drag(user, name, share):
    slider = user.window.page.strip.parts[name].slider
    user.click(slider, QPoint(round(1 + share * (slider.width() - 2)), slider.height() // 2))


def wrong(page):
    return sum(isinstance(m, Tile) and m.colour == RED for m in page.slide.chart.marks)


def test_a_remote_walks_the_whole_lesson_and_nothing_moves_or_grows(user, page):
    seen, places = [page.slide.sentence], {page.stage.geometry().getRect()}
    while page.next.isEnabled():
        user.press("PgDown")
        assert page.slide.title == page.step.title and pixels(page.stage).std() > 20
        seen.append(page.slide.sentence)
        places.add(page.stage.geometry().getRect())
    assert len(set(seen)) == len(seen) == 15 and len(places) == 1
    assert (user.window.width(), user.window.height(), user.message) == (1280, 720, "")
    user.press("Left")
    assert page.step.name == "conclusion"
    user.pick(user.window.appearances, "Dark")
    assert pixels(page.stage).mean() < 90
    user.press("Ctrl+L")
    assert user.explore.isVisible() and user.window.width() == 1280


def test_the_sliders_move_the_tiles(user, page):
    go_to(user, "playground")
    few = wrong(page)
    drag(user, "strength", 0)
    assert wrong(page) > few + 10 and has_colour(page.stage, RED)
    assert page.strip.parts["strength"].caption.text() == "α: 0"
    drag(user, "muddle", 0)
    drag(user, "missing", 0)
    assert wrong(page) == 0
    user.press("Home")
    assert wrong(page) == few


def test_a_student_points_at_a_cell_and_adds_a_keyword(user, page):
    go_to(user, "em")
    absent = next(s for s in page.slide.chart.spots if s.click and (2, 2) in s.click["keywords"])
    resting = pixels(page.stage)
    QTest.mouseMove(page.stage, point(page, absent))
    assert (pixels(page.stage)[-60:] != resting[-60:]).any()
    user.click(page.stage, point(page, absent))
    assert "rises from 0.30 to 0.42" in page.slide.sentence


def test_space_plays_from_the_start_up_to_the_value_in_force(user, page):
    go_to(user, "bias")
    drag(user, "iterations", 0.12)
    user.press("Space")
    assert page.state.iterations < 3
    user.wait(lambda: not page.playing)
    assert user.settle().window.page.slide.source.endswith("TM, 3 iterations")


def test_the_open_project_can_stand_in_and_shows_its_photos(user, page):
    go_to(user, "bias")
    user.choose(page.corpus, "own")
    assert "little or no bias" in page.slide.sentence
    assert all(m.pixels is not None for m in page.slide.chart.marks if isinstance(m, Tile))


def test_a_drag_is_saved_and_the_sandbox_opens_as_a_project(
    user, page, answer, tmp_path, monkeypatch
):
    go_to(user, "playground")
    drag(user, "pictures", 0)
    drag(user, "strength", 0.05)
    answer(tmp_path / "drag.gif")
    user.press("Ctrl+S")
    with Image.open(tmp_path / "drag.gif") as gif:
        assert gif.n_frames >= 2
    monkeypatch.setattr("lexiview.teaching.sandbox.TEST_PICTURES", 12)
    user.pick(page.save.menu(), "Open the sandbox")
    assert len(user.explorer.dataset) == 62 and "generated" in user.window.windowTitle()
    user.click_region()
    for title, view in user.explore.views.items():
        assert not view.applies() or pixels(user.view(title)).std() > 10, title
    assert user.message == ""

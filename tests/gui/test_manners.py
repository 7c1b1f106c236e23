"""The lesson, presenting, appearance and keys."""

from PySide6.QtWidgets import QLabel

from tests.gui.user import pixels


def test_the_lesson_drives_the_real_views(user):
    lesson, seen = user.workspace.lesson, []
    user.press("Ctrl+L")
    for step in lesson.steps:
        assert lesson.text.text() == step.text
        assert user.workspace.views[step.view].isVisible()
        settings = user.explorer.shown.prediction.settings
        seen.append((settings.model, (settings.alpha or 0) / user.explorer.dataset.default_alpha))
        user.click(lesson.next)
    assert seen == [("tm", 0), ("tm", 0), ("ntm", 0), ("rtm", 1), ("rtm", 5), ("rtm", 1)]
    user.press("PgUp")
    assert lesson.heading.text().startswith("5 of 6")


def test_presentation_mode_has_large_type_and_few_controls(user):
    window = user.window
    size, layout = user.canvas.font().pointSizeF(), user.workspace.rows.sizes()
    user.press("F5")
    assert user.canvas.font().pointSizeF() > 1.4 * size
    assert not any(
        part.isVisible()
        for part in (
            user.workspace.images,
            user.workspace.photo.controls,
            user.workspace.toolbar.iterations,
        )
    )
    assert (window.width(), window.height()) == (1366, 768)
    user.press("Esc")
    assert user.workspace.images.isVisible()
    assert user.workspace.rows.sizes() == layout


def test_dark_reaches_every_view(user):
    assert pixels(user.view("Dominant blobs")).mean() > 200
    user.pick(user.window.appearances, "Dark")
    for title in ("Dominant blobs", "α sweep", "Words", "Results"):
        assert pixels(user.view(title)).mean() < 70


def test_the_help_sheet_lists_every_key_and_no_key_has_two_jobs(user):
    actions = user.window.commands.values()
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    user.press("F1")
    texts = {label.text() for label in user.dialog.findChildren(QLabel)}
    assert {action.text().rstrip("…") for action in actions if action.shortcuts()} <= texts
    assert not user.window.windowIcon().pixmap(32).isNull()

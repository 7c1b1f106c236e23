"""Appearance and keys."""

from PySide6.QtWidgets import QLabel

from tests.gui.user import pixels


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

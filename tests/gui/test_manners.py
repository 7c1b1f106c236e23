"""Appearance and keys."""

import pytest
from PySide6.QtWidgets import QLabel

from tests.gui.user import pixels


def test_dark_reaches_every_view(user):
    assert pixels(user.view("Dominant blobs")).mean() > 200
    user.pick(user.window.appearances, "Dark")
    for title in ("Dominant blobs", "α sweep", "Words", "Results"):
        assert pixels(user.view(title)).mean() < 70


@pytest.mark.parametrize("task", ["explore", "label", "teach"])
def test_the_help_sheet_lists_every_key_and_no_key_has_two_jobs(user, task):
    user.switch_to(task)
    actions = [action for action in user.window.commands.values() if action.isVisible()]
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) > 10
    user.press("F1")
    texts = {label.text() for label in user.dialog.findChildren(QLabel)}
    assert {action.text().rstrip("…") for action in actions if action.shortcuts()} <= texts
    assert not user.window.windowIcon().pixmap(32).isNull()

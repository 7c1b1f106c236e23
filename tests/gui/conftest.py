import gc
import threading

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from tests.gui.user import User


@pytest.fixture
def arrive(qtbot, capfd):
    """Opens windows. Afterwards none may have a stale view, a fault or a thread left running."""
    users = []
    # As in the application, garbage is collected on this thread alone.
    gc.disable()

    def new_user():
        users.append(User())
        return users[-1]

    yield new_user
    stale = [
        title for user in users if user.explorer.frame for title in user.settle().stale_views()
    ]
    for user in users:
        user.leave()
        QApplication.processEvents()
        user.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()
    gc.collect()
    assert not stale
    assert not [
        thread for thread in threading.enumerate() if thread.name.startswith(("lexiview", "photo"))
    ]
    assert "Traceback" not in capfd.readouterr().err


@pytest.fixture
def user(arrive):
    """At the window, with the sample open."""
    return arrive().open(None)


@pytest.fixture
def answer(monkeypatch):
    """Sets what the next file dialogs return."""

    def with_path(path):
        for name in ("getSaveFileName", "getOpenFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))

    return with_path

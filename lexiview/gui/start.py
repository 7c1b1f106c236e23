"""Starting and ending the application. Importing this module does not load Qt."""

import builtins
import gc
import os
import signal
import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from lexiview.errors import LexiViewError
from lexiview.gui.libraries import advice, missing_libraries

if TYPE_CHECKING:
    from PySide6.QtCore import QObject

    from lexiview.models.interface import Settings

_SECONDS_TO_WIND_DOWN = 1.5
_YOUNG_OBJECTS = 5000
_SURVIVORS = 200_000


def has_display() -> bool:
    variables = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"
    return sys.platform != "linux" or any(map(os.environ.get, variables))


def load_qt() -> None:
    """Without PySide's hook, which reads the source of every module that is imported after it."""
    plain = builtins.__import__
    import_module("PySide6.QtWidgets")
    builtins.__import__ = plain


def run(path: Path | None) -> int:
    """Show the window on a project, a source or the sample, until it is closed.

    With no path, someone who has projects of their own is offered those.
    """
    if path is not None and not path.exists():
        raise LexiViewError(f"{path}: no such file or folder.")
    _need_libraries()
    gc.disable()
    load_qt()
    from PySide6.QtWidgets import QApplication

    from lexiview.gui.window import Window

    application = QApplication.instance() or QApplication(["LexiView"])
    window = Window()
    keep_responsive(window)
    sys.excepthook = lambda _, error, __: window.banner.show_error(error)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    if path or not window.welcome.recent:
        window.open(path)
    window.show()
    status = application.exec()
    if not window.join(_SECONDS_TO_WIND_DOWN):
        # A worker is inside one long call, such as a compilation. All that it writes is atomic,
        # and Python would otherwise wait for it.
        sys.stdout.flush()
        os._exit(status)
    return status


def visit(path: Path, analysis: str, settings: "Settings | None") -> None:
    """The same from a notebook or a script, which gets its interpreter back as it was."""
    if not has_display():
        raise LexiViewError("There is no display to open a window on.")
    _need_libraries()
    from PySide6.QtCore import QEvent, QEventLoop
    from PySide6.QtWidgets import QApplication

    from lexiview.explorer.opened import Opened
    from lexiview.gui.window import Window

    opened, interval = Opened.of(path, analysis), sys.getswitchinterval()
    if settings:
        opened = replace(opened, choices=replace(opened.choices, settings=settings, task="explore"))
    application = QApplication.instance() or QApplication(["LexiView"])
    window, collects = Window(), gc.isenabled()
    try:
        keep_responsive(window)
        window.opener.show(opened)
        window.show()
        while window.isVisible():
            application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    finally:
        if window.isVisible():
            window.close()
        window.join(_SECONDS_TO_WIND_DOWN)
        application.processEvents()
        window.deleteLater()
        application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        sys.setswitchinterval(interval)
        gc.unfreeze()
        if collects:
            gc.enable()


def _need_libraries() -> None:
    if os.environ.get("QT_QPA_PLATFORM", "xcb") == "xcb" and (missing := missing_libraries()):
        raise LexiViewError(advice(missing))


def keep_responsive(owner: "QObject") -> None:
    """Hand the interpreter over quickly between threads, and collect garbage on this one alone.

    A collection on a worker could destroy Qt objects there. The timer also lets Python see Ctrl+C.
    """
    from PySide6.QtCore import QTimer

    sys.setswitchinterval(0.0005)
    gc.disable()
    gc.freeze()

    def collect() -> None:
        young = gc.get_count()[0]
        if young > _SURVIVORS:
            # So many at once are a library or a corpus just loaded, and too slow to walk.
            gc.freeze()
        elif young > _YOUNG_OBJECTS:
            gc.collect(1)

    timer = QTimer(owner)
    timer.timeout.connect(collect)
    timer.start(200)

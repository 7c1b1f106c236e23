"""Starting and ending the application. Importing this module does not load Qt."""

import gc
import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from lexiview.errors import LexiViewError
from lexiview.gui.libraries import advice, missing_libraries

if TYPE_CHECKING:
    from PySide6.QtCore import QObject

_SECONDS_TO_WIND_DOWN = 1.5
_YOUNG_OBJECTS = 5000
_SURVIVORS = 200_000


def has_display() -> bool:
    variables = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"
    return sys.platform != "linux" or any(map(os.environ.get, variables))


def run(path: Path | None) -> int:
    """Show the window on a project, a source or the sample, until it is closed."""
    if path is not None and not path.exists():
        raise LexiViewError(f"{path}: no such file or folder.")
    if os.environ.get("QT_QPA_PLATFORM", "xcb") == "xcb" and (missing := missing_libraries()):
        raise LexiViewError(advice(missing))
    gc.disable()
    from PySide6.QtWidgets import QApplication

    from lexiview.gui.window import Window

    application = QApplication.instance() or QApplication(["LexiView"])
    window = Window()
    keep_responsive(window)
    sys.excepthook = lambda _, error, __: window.banner.show_error(error)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    window.open(path)
    window.show()
    status = application.exec()
    if not window.join(_SECONDS_TO_WIND_DOWN):
        # A worker is inside one long call, such as a compilation. All that it writes is atomic,
        # and Python would otherwise wait for it.
        sys.stdout.flush()
        os._exit(status)
    return status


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

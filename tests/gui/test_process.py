"""The real application in a process of its own: how it ends, and on scaled screens."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from lexiview import LexiViewError
from lexiview.gui import libraries, start
from tests.stripes import make_stripes

CLOSING = """
import os, signal, sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QDialog
from lexiview.gui import start

application, (source, during, how) = QApplication([]), sys.argv[1:]

def watch():
    (window,) = (w for w in application.topLevelWidgets() if hasattr(w, "explorer"))
    if dialog := window.findChild(QDialog):
        dialog.features.show_value("classic")
        dialog.accept()
    if during == "fit" and window.explorer.frame:
        window.explorer.set_model(iterations=100_000)
    meter = window.fit_meter if during == "fit" else window.operations.meter
    if meter.isVisible() and meter.text.text().startswith(("Training", "Analysing")):
        timer.stop()
        print("closing", flush=True)
        window.close() if how == "close" else os.kill(os.getpid(), signal.SIGINT)

timer = QTimer(timeout=watch)
timer.start(10)
sys.exit(start.run(Path(source)))
"""


@pytest.mark.parametrize(
    ("during", "how"), [("build", "close"), ("fit", "close"), ("fit", "interrupt")]
)
def test_closing_during_work_exits_with_0(during, how, tmp_path, request):
    source = (
        make_stripes(tmp_path / "many", 100)
        if during == "build"
        else request.getfixturevalue("sample").path
    )
    command = [sys.executable, "-c", CLOSING, source, during, how]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stdout) == (0, "closing\n")
    assert "Traceback" not in result.stderr
    assert "Thread" not in result.stderr


@pytest.mark.parametrize("scale", ["1.5", "2"])
def test_clicks_land_on_a_scaled_screen(scale):
    tests = [
        sys.executable,
        "-m",
        "pytest",
        Path(__file__).with_name("test_views.py"),
        "-k",
        "clicking_a_region or heat_map or sweep",
    ]
    result = subprocess.run(
        tests, env=os.environ | {"QT_SCALE_FACTOR": scale}, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout


@pytest.mark.skipif(
    sys.platform != "linux", reason="only Linux takes Qt's libraries from the system"
)
def test_a_missing_library_is_named_with_its_package(monkeypatch):
    monkeypatch.delenv("QT_QPA_PLATFORM")
    monkeypatch.setattr(libraries, "_PACKAGES", {"libabsent.so.0": "libabsent0"})
    with pytest.raises(LexiViewError, match="apt-get install libabsent0"):
        start.run(None)

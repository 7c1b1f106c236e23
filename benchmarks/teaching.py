"""Times the Teach task in the real window: opening it, and every stop of every live control.

The baseline is what a change would cost as a project: drawing, building and scoring a sandbox.
With `--cold` the kernel is compiled afresh, as on the first run after installing.
"""

import argparse
import os
import statistics
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory


def report(name: str, times: list[tuple[float, float]]) -> None:
    figures = (of(clock) for clock in zip(*times, strict=True) for of in (statistics.median, max))
    print(f"{name:>10}" + "".join(f"{1000 * figure:8.0f}" for figure in figures))


def measure(home: Path, baseline: bool) -> None:
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication

    import lexiview
    from lexiview.gui.start import keep_responsive
    from lexiview.gui.window import Window
    from lexiview.teaching.lesson import step_named

    application, window = QApplication([]), Window()
    keep_responsive(window)
    window.resize(1280, 720)
    window.open(None)
    window.show()
    beats: list[float] = []
    pulse = QTimer(timeout=lambda: beats.append(time.perf_counter()))
    pulse.start(4)

    def until(condition: Callable[[], object]) -> None:
        while not condition():
            application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def rest() -> None:
        """Long enough for the lesson to start working ahead."""
        end = time.perf_counter() + 0.5
        until(lambda: time.perf_counter() > end and not window.busy)

    def painted(action: Callable[[], object]) -> tuple[float, float]:
        """Seconds, by the clock and of processor time, until the new slide is on screen."""
        before = getattr(window.page, "slide", None)
        started, used = time.perf_counter(), time.process_time()
        action()
        until(lambda: getattr(window.page, "slide", None) is not before)
        window.page.stage.repaint()
        return time.perf_counter() - started, time.process_time() - used

    until(lambda: window.explorer.frame)
    window.repaint()
    print(f"{'In ms':>10}  median  slowest   and of processor time")
    report("Opening", [painted(window.commands["teach"].trigger)])
    beats.clear()
    started = time.perf_counter()
    rest()
    stall = max((b - a for a, b in pairwise(beats)), default=0)
    wait = time.perf_counter() - started
    print(f"Kernel ready after {wait:.1f} s; longest stall {1000 * stall:.0f} ms")

    page, step = window.page, step_named("playground")
    for control in step.controls:
        painted(lambda: page.go_to(step))
        rest()
        part, times = page.strip.parts[control.name], []
        for place, value in enumerate(control.values):
            if value != page.state.value(control.name):
                move = (
                    part.buttons[value].click
                    if control.buttons
                    else partial(part.slider.setValue, place)
                )
                times.append(painted(move))
        report(control.title, times)
    window.close()
    window.join(10)
    if baseline:
        started = time.perf_counter()
        lexiview.evaluate(lexiview.sandbox(home / "sandbox.lexiview"), ["tm", "ntm", "rtm"])
        print(f"The same sandbox as a project: {time.perf_counter() - started:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cold", action="store_true")
    cold = parser.parse_args().cold
    with TemporaryDirectory() as folder:
        os.environ["LEXIVIEW_HOME"] = folder
        if cold:
            os.environ["NUMBA_CACHE_DIR"] = folder
        measure(Path(folder), baseline=not cold)

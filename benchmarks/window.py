"""Times the real window on one project, and prints the figures as JSON. Needs a display.

    python -m benchmarks.window PROJECT [--opening | --views | --drop FOLDER | --cold TASK SECONDS]

PROJECT is - for the sample. `interfaces` and `waiting` call this.
"""

import argparse
import json
import os
import resource
import statistics
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from lexiview.gui import start

# In the command's own order.
start.load_qt()

from PySide6.QtCore import QEventLoop, QTimer  # noqa: E402
from PySide6.QtWidgets import QApplication, QDialog  # noqa: E402

from lexiview.explorer import results  # noqa: E402
from lexiview.gui.views import UNDER_PHOTO  # noqa: E402
from lexiview.gui.widgets.canvas import Canvas  # noqa: E402
from lexiview.locations import SAMPLE_PROJECT  # noqa: E402


class Bench:
    def __init__(self) -> None:
        (self.window,) = (w for w in QApplication.topLevelWidgets() if hasattr(w, "explorer"))
        self.window.resize(1366, 768)
        self.explorer = self.window.explorer
        self._beat, self.stall = time.perf_counter(), 0.0
        self._pulse = QTimer(timeout=self._feel)
        self._pulse.start(4)

    def _feel(self) -> None:
        now = time.perf_counter()
        self._beat, self.stall = now, max(self.stall, now - self._beat - 0.004)

    def until(self, condition: Callable[[], object]) -> None:
        """Then paints whatever is due."""
        while not condition():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.sendPostedEvents()

    def rest(self, seconds: float = 0) -> None:
        end = time.perf_counter() + seconds
        self.until(lambda: time.perf_counter() > end and not self.window.busy)

    def labelled(self) -> bool:
        """Whether a photo is on screen with its labels, in either task."""
        canvases = self.window.page.findChildren(Canvas) if self.explorer.frame else ()
        return any(canvas.isVisible() and canvas.label_boxes for canvas in canvases)

    def seconds(self, action: Callable[[], object], condition: Callable[[], object]) -> float:
        started = time.perf_counter()
        action()
        self.until(condition)
        return time.perf_counter() - started

    def drop(self, folder: Path) -> dict[str, float]:
        """The import dialog is accepted as soon as it shows."""
        self.rest(1)
        started, earlier = time.perf_counter(), self.explorer.openings
        self.window.open(folder)
        self.until(QApplication.activeModalWidget)
        asked, dialog = time.perf_counter() - started, self.window.findChild(QDialog)
        whole = dialog.preview.seconds(dialog.recipe())
        dialog.accept()
        self.until(lambda: self.explorer.openings != earlier and self.explorer.frame)
        self.until(lambda: self.window.page.review.is_built and self.labelled())
        labelled, self.stall, first = time.perf_counter() - started, 0.0, len(self.explorer.dataset)
        self.until(lambda: len(self.explorer.dataset) > first)
        return {
            "dialog": asked,
            "labelled": labelled,
            "second instalment": time.perf_counter() - started,
            "longest stall meanwhile": self.stall,
            "whole build, estimated": whole,
        }

    def cold(self, task: str, pause: float) -> dict[str, float]:
        """First uses, after so many seconds in this task."""
        explorer, window, end = self.explorer, self.window, time.perf_counter() + pause
        explorer.set_task(task)
        self.until(lambda: time.perf_counter() > end)

        def slide() -> None:
            explorer.set_task("explore")
            explorer.set_alpha(1.2345)

        def lesson() -> None:
            from lexiview.teaching.lesson import step_named

            explorer.toggle_teaching()
            window.page.go_to(step_named("playground"))

        return {
            "slider": self.seconds(
                slide, lambda: explorer.shown.prediction.settings.alpha == 1.2345
            ),
            "best model": self.seconds(
                window.commands["best"].trigger, lambda: explorer.shown.prediction.kind.teachable
            ),
            "sandbox": self.seconds(lesson, lambda: getattr(window.page, "slide", None)),
        }

    def to_alpha(self, move: Callable[[], None], clock=time.perf_counter) -> float:
        before, started = self.explorer.frame, clock()
        move()
        self.until(lambda: self.explorer.frame is not before and not self.window.redraw_due)
        return clock() - started

    def longest_stall(self, action: Callable[[], object]) -> float:
        self.rest()
        self._beat, self.stall = time.perf_counter(), 0.0
        action()
        self.rest(0.05)
        if "fault" in self.window.banner.text.text():
            sys.exit(self.window.banner.text.text())
        return self.stall

    def slider(self) -> dict[str, float]:
        explorer, toolbar, small = (
            self.explorer,
            self.window.page.toolbar,
            self.explorer.predictions.small,
        )
        fresh, cached = [], []
        for step in range(41 if small else 5):
            alpha = explorer.dataset.default_alpha * (0.0131 + step * 7 % 41 / 9)
            fresh.append(self.to_alpha(lambda alpha=alpha: toolbar.alpha.setValue(alpha)))
            self.rest()
        figures = {"slider, new α": statistics.median(fresh)}
        if small:
            self.rest(0.6)
            toolbar.slider.setValue(0)
            for stop in (*range(1, 33), *range(31, -1, -1)):
                self.rest()
                cached.append(self.to_alpha(lambda stop=stop: toolbar.slider.setValue(stop)))
            figures["slider, cached α"] = statistics.median(cached)
        return figures

    def views(self) -> None:
        """The slider's processor time, on all threads, with each view open and with the usual."""
        explorer, page, commands = self.explorer, self.window.page, self.window.commands
        held = results.run_on_screen(explorer).name

        def show(*names: str, blob: int | None = None, **display: object) -> None:
            explorer.select_region(
                explorer.dataset.span(explorer.selection.image).start, None, blob
            )
            explorer.set_display(**{"beside": (), "colour_by": "word"} | display)
            self.rest()
            for name in ("Dominant blobs", "Words", *names):
                commands[name].trigger()
            self.rest(0.3)

        cases = {
            "default views": show,
            "Errors, with Confusion": lambda: show("Errors"),
            "Blobs, with Map": lambda: show("Blobs"),
            "a blob's page": lambda: show(blob=0),
            "Compare, with Differences": lambda: show("Differences", beside=(held,)),
            "α sweep, by word": lambda: show("α sweep"),
            "Region, with its cause": lambda: show("Region"),
            "the error overlay": lambda: show(colour_by="error"),
        }
        times = {name: ([], []) for name in cases}
        explorer.select_image(int(explorer.dataset.test_images[0]))
        self.rest(1)
        explorer.use_idle_time()
        for turn in range(3):
            for place, (name, case) in enumerate(cases.items()):
                case()
                for stop in range(2 + turn, 33, 5):
                    alpha = explorer.dataset.default_alpha * (stop / 8 + 0.001 * (1 + place))
                    moves = (
                        partial(page.toolbar.alpha.setValue, alpha),
                        partial(page.toolbar.slider.setValue, stop),
                    )
                    for kept, move in zip(times[name], moves, strict=True):
                        page.toolbar.slider.show_value(0)
                        kept.append(self.to_alpha(move, time.process_time))
                        self.rest()
        usual = [*map(statistics.median, times["default views"])]
        for name, both in times.items():
            medians = zip(("new", "cached"), map(statistics.median, both), usual, strict=True)
            print(
                name,
                *(f"{kind} α: {1000 * t:.0f} ms ({t / base:.2f})" for kind, t, base in medians),
                sep="; ",
            )

    def browsing(self) -> dict[str, float]:
        canvas, grid, steps, frames = (
            self.window.page.photo.canvases[0],
            self.window.page.images.grid,
            [],
            [],
        )
        for _ in range(30):
            self.rest()
            started = time.perf_counter()
            self.window.commands["next_image"].trigger()
            self.until(lambda: canvas.scene.picture.image == self.explorer.selection.image)
            steps.append(time.perf_counter() - started)
        bar = grid.verticalScrollBar()
        for step in range(300):
            started = time.perf_counter()
            bar.setValue(bar.maximum() // 2 + 15 * step)
            QApplication.processEvents()
            frames.append(time.perf_counter() - started)
            self.until(lambda started=started: time.perf_counter() > started + 1 / 60)
        return {
            "next image": statistics.median(steps),
            "scrolling, 95% of frames": sorted(frames)[285],
        }

    def stalls(self) -> dict[str, float]:
        window, dataset = self.window, self.explorer.dataset
        commands = window.commands
        idle = self.longest_stall(lambda: self.rest(5))
        tour = ["next_word", "next_region", *(view.title for view in reversed(UNDER_PHOTO))]
        tour += ["Words", "tm", "best", "clear", "rtm"]
        stalls = [self.longest_stall(commands[name].trigger) for name in tour]
        figures = {"stall, views and models": max(idle, *stalls)}
        from lexiview.export.request import Request
        from lexiview.pipeline.builds import from_source

        with TemporaryDirectory() as folder:
            request = Request(Path(folder, "out"), "coco" if dataset.has_photos else "csv")
            source = dataset.sources[0]

            def build(progress: Callable[[str, int, int], None]) -> None:
                plan = from_source(source, None, Path(folder, "again.lexiview"), progress)
                if dataset.has_photos:
                    few = replace(plan.corpus, entries=plan.corpus.entries[:150])
                    plan = replace(plan, corpus=few)
                plan.run(progress)

            for name, work in {
                "export": lambda progress: request.export(
                    dataset, self.explorer.document, progress
                ),
                "build": build,
            }.items():
                figures[f"stall, {name}"] = self.longest_stall(
                    lambda work=work: window.operations.run("Working", work, lambda _: None)
                )
        return figures


def measure(options: argparse.Namespace) -> None:
    bench, figures = Bench(), {}
    bench.until(bench.labelled)
    print(json.dumps({"opened at": time.time()}), flush=True)
    if options.drop:
        figures = bench.drop(options.drop)
    elif options.cold:
        figures = bench.cold(options.cold[0], float(options.cold[1]))
    elif options.opening:
        # So the next opening is in Explore, as 0.1.0's all are.
        bench.explorer.set_task("explore")
        bench.until(lambda: not bench.explorer.fitting.busy)
    else:
        bench.explorer.set_task("explore")
        bench.rest(0.6)
        if options.views:
            bench.views()
        else:
            figures = bench.slider() | bench.browsing()
            figures["peak MB"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            bench.window.commands["defaults"].trigger()
            figures |= bench.stalls()
    print(json.dumps(figures), flush=True)
    bench.window.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project")
    parser.add_argument("--opening", action="store_true")
    parser.add_argument("--views", action="store_true")
    parser.add_argument("--drop", type=Path)
    parser.add_argument("--cold", nargs=2)
    arguments, application = parser.parse_args(), QApplication([])

    def begin() -> None:
        # The window would show a fault in its banner, and wait.
        sys.excepthook = lambda _, error, __: (traceback.print_exception(error), os._exit(1))
        measure(arguments)

    QTimer.singleShot(0, begin)
    sys.exit(start.run(SAMPLE_PROJECT if arguments.project == "-" else Path(arguments.project)))

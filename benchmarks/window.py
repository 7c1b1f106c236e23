"""Times the real window on one project, and prints the figures as JSON. Needs a display.

With --views, on a project with true masks, it prints the slider's times with each view open.
"""

import json
import resource
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from lexiview.explorer import results
from lexiview.gui import start
from lexiview.gui.views import UNDER_PHOTO
from lexiview.locations import SAMPLE_PROJECT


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
        if self.explorer.frame and self.explorer.choices.task != "explore":
            self.explorer.set_task("explore")
        return bool(
            self.explorer.frame
            and self.window.page.photo.isVisible()
            and self.window.page.photo.canvases[0].label_boxes
        )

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
        explorer.fill_cache()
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


def measure(only_opening: bool) -> None:
    bench = Bench()
    bench.until(bench.labelled)
    print(json.dumps({"opened at": time.time()}), flush=True)
    if "--views" in sys.argv:
        bench.views()
    elif not only_opening:
        bench.rest(0.6)
        figures = bench.slider() | bench.browsing()
        figures["peak MB"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        bench.window.commands["defaults"].trigger()
        print(json.dumps(figures | bench.stalls()), flush=True)
    bench.window.close()


if __name__ == "__main__":
    application = QApplication([])
    QTimer.singleShot(0, lambda: measure("--opening" in sys.argv))
    sys.exit(start.run(SAMPLE_PROJECT if sys.argv[1] == "-" else Path(sys.argv[1])))

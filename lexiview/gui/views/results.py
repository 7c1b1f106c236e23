"""Pinned runs side by side, with intervals, paired tests and the second paper's plots."""

from collections.abc import Callable

from PySide6.QtWidgets import QLayout, QStackedWidget

from lexiview.explorer import results
from lexiview.explorer.explorer import Explorer
from lexiview.gui.views.view import View
from lexiview.gui.widgets.controls import Choice, action_button, button, column, panel, row
from lexiview.gui.widgets.plot import PlotPanel
from lexiview.gui.widgets.sheet import SheetPanel
from lexiview.pipeline.results import Results
from lexiview.pipeline.runs import Run, parse_runs
from lexiview.render import plots, sheets

_PAGES = {"table": "Table", "ranking": "Ranking", "iterations": "By iteration"}


class ResultsView(View):
    title = "Results"

    def build(self) -> QLayout:
        save = self.context.saver.save_chart
        self.results: Results | None = None
        self.chosen: Run | None = None
        self.sheet = SheetPanel(save)
        self.sheet.picked.connect(self._choose)
        self.plots = {name: PlotPanel(save) for name in ("best", "curves", "map", "n_plus")}
        self.plots["best"].shows_all = True
        best, curves, by_map, by_n_plus = self.plots.values()
        self.pages = QStackedWidget()
        for page in (
            self.sheet,
            panel(row(best, curves, spacing=14)),
            panel(row(by_map, by_n_plus, spacing=14)),
        ):
            self.pages.addWidget(page)
        self.page = Choice(_PAGES, lambda _: self.refresh(), "What to show")
        self.pin = action_button("Pin this run", self.context.actions["pin"])
        self.pin_all = button(
            "Pin all models", self._pin_all, "Every model, at the settings in force"
        )
        self.baseline = button("Use as baseline", lambda: self._on_chosen(results.make_baseline))
        self.unpin = button("Unpin", lambda: self._on_chosen(results.unpin))
        controls = column(
            self.page, self.pin, self.pin_all, self.baseline, self.unpin, None, spacing=4
        )
        layout = row(controls, self.pages, margin=6, spacing=14)
        layout.setStretch(1, 1)
        return layout

    def _choose(self, place: int) -> None:
        self.chosen = list(self.results.runs.values())[place] if self.results else None
        self.refresh()

    def _on_chosen(self, change: Callable[[Explorer, Run], None]) -> None:
        if self.chosen:
            change(self.explorer, self.chosen)

    def _pin_all(self) -> None:
        explorer = self.explorer
        results.pin(
            explorer, *parse_runs(explorer.dataset, ["all"], explorer.choices.settings).values()
        )

    def inputs(self) -> tuple[object, ...]:
        explorer = self.explorer
        if self.lacking_tests():
            return ()
        courses = results.listed_courses(explorer) if self.page.value == "iterations" else None
        return (
            results.results(explorer),
            results.listed(explorer),
            self.chosen,
            self.page.value,
            courses,
        )

    def draw(self) -> str | None:
        explorer = self.explorer
        if reason := self.lacking_tests():
            return reason
        self.results = found = results.results(explorer)
        if found is None:
            return "Scoring the runs…"
        runs = list(found.runs.values())
        chosen = self.chosen if self.chosen in runs else None
        self.baseline.setEnabled(chosen is not None and chosen != runs[0])
        self.unpin.setEnabled(chosen in results.pinned(explorer))
        self.pages.setCurrentIndex(self.page.currentIndex())
        if self.page.value == "table":
            sheet = sheets.results(found)
            self.sheet.show_sheet(sheet, runs.index(chosen) if chosen else None)
            if waiting := len(results.listed(explorer)) - len(found.runs):
                self.sheet.legend.show_keys(f"Results ({waiting} more on the way…)", ())
        elif self.page.value == "ranking":
            self.plots["best"].show_plot(plots.best_words(explorer.dataset.words, found.series()))
            self.plots["curves"].show_plot(plots.recall_precision(found.series()))
        else:
            courses = results.listed_courses(explorer)
            for metric in ("map", "n_plus"):
                self.plots[metric].setVisible(bool(courses))
                if courses:
                    self.plots[metric].show_plot(plots.convergence(courses, metric, None))
        return None

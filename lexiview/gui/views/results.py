"""Pinned runs side by side, with intervals, paired tests and the second paper's plots."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QLayout, QSpinBox, QStackedWidget

from lexiview.explorer import results
from lexiview.explorer.explorer import Explorer
from lexiview.gui.views.view import View
from lexiview.gui.widgets.controls import Choice, action_button, button, column, panel, row
from lexiview.gui.widgets.plot import PlotPanel
from lexiview.gui.widgets.sheet import SheetPanel
from lexiview.models.catalogue import kind_of
from lexiview.pipeline.results import Results
from lexiview.pipeline.runs import Run, parse_runs
from lexiview.pipeline.seeds import MOST_SEEDS, Repeats
from lexiview.render import plots, sheets
from lexiview.render.charts import Sheet

_PAGES = {"table": "Table", "ranking": "Ranking", "iterations": "By iteration"}
_SEEDS = {"seeds": "Over seeds"}


class ResultsView(View):
    title = "Results"

    def applies(self) -> bool:
        return self.has_tests()

    def build(self) -> QLayout:
        save = self.context.saver.save_chart
        self.runs: list[Run] = []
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
        self.page = Choice({}, lambda _: self.refresh(), "What to show")
        self.pin = action_button("Pin this run", self.context.actions["pin"])
        self.pin_all = button(
            "Pin all models", self._pin_all, "Every model, at the settings in force"
        )
        self.baseline = button("Use as baseline", lambda: self._on_chosen(results.make_baseline))
        self.unpin = button("Unpin", lambda: self._on_chosen(results.unpin))
        self.compare = button("Compare", lambda: self._on_chosen(self._compare), "Beside the photo")
        self.pin_seeds = button("Pin its seeds", lambda: self._on_chosen(self._pin_seeds))
        self.seeds = QSpinBox(minimum=2, maximum=MOST_SEEDS, value=5, suffix=" seeds")
        self.seeds.setKeyboardTracking(False)
        self.seeds.valueChanged.connect(lambda: self.refresh())
        of_row = self.compare, self.baseline, self.pin_seeds, self.unpin
        controls = row(self.page, self.seeds, self.pin, self.pin_all, None, *of_row, spacing=5)
        layout = column(controls, self.pages, margin=6, spacing=2)
        layout.setStretch(1, 1)
        return layout

    def _choose(self, place: int) -> None:
        self.chosen = self.runs[place]
        self.refresh()

    def _on_chosen(self, change: Callable[[Explorer, Run], None]) -> None:
        if self.chosen:
            change(self.explorer, self.chosen)

    def _pin_all(self) -> None:
        explorer = self.explorer
        results.pin(
            explorer, *parse_runs(explorer.dataset, ["all"], explorer.choices.settings).values()
        )

    def _compare(self, explorer: Explorer, run: Run) -> None:
        results.toggle_beside(explorer, run.name)

    def _pin_seeds(self, explorer: Explorer, run: Run) -> None:
        results.pin(explorer, *(replace(run, seed=seed) for seed in range(self.seeds.value())))

    def _found(self) -> Results | Repeats | None:
        if self.page.value == "seeds":
            return results.repeats(self.explorer, self.seeds.value())
        return results.results(self.explorer)

    def inputs(self) -> tuple[object, ...]:
        explorer = self.explorer
        self.page.offer(_PAGES | _SEEDS if explorer.dataset.analysis.codebook else _PAGES)
        courses = results.listed_courses(explorer) if self.page.value == "iterations" else None
        return self._found(), results.listed(explorer), self.chosen, self.page.value, courses

    def draw(self) -> str | None:
        explorer, found, over_seeds = self.explorer, self._found(), self.page.value == "seeds"
        self.runs = runs = list(found.runs.values()) if found else []
        chosen = self.chosen if self.chosen in runs else None
        self.baseline.setEnabled(chosen is not None and chosen != runs[0])
        self.unpin.setEnabled(chosen in results.pinned(explorer))
        self.compare.setEnabled(
            chosen is not None and kind_of(chosen.settings.model).labels_regions
        )
        self.pin_seeds.setEnabled(chosen is not None)
        for widget in (self.seeds, self.pin_seeds):
            widget.setVisible(over_seeds)
        self.pages.setCurrentIndex(0 if over_seeds or not found else self.page.currentIndex())
        selected = runs.index(chosen) if chosen else None
        if found is None:
            self.sheet.show_sheet(Sheet("Making codebooks…" if over_seeds else "Scoring…", [], []))
        elif isinstance(found, Repeats):
            self.sheet.show_sheet(sheets.repeats(found), selected)
        elif self.page.value == "table":
            self.sheet.show_sheet(sheets.results(found), selected)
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

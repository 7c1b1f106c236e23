"""RTM over α: the first paper's Figure 5, and the words that α helps and hurts. A click sets α."""

from functools import partial

from PySide6.QtWidgets import QLayout

from lexiview.evaluation.regions import REGION_METRICS
from lexiview.explorer import queries
from lexiview.gui.views.view import View
from lexiview.gui.widgets.controls import Choice, column, label, row
from lexiview.gui.widgets.plot import PlotPanel
from lexiview.render import sweep_plots


class SweepView(View):
    title = "α sweep"

    def applies(self) -> bool:
        return self.has_tests() and bool(self._pages_here())

    def _pages_here(self) -> dict[str, str]:
        holdout = self.explorer.dataset.holdout
        pages = {"iou": "Regions"} if holdout.truth else {}
        if holdout.few_words:
            return pages | {"map": "Ranking"}
        return pages | {"paper": "Keywords", "f1": "By word"}

    def build(self) -> QLayout:
        self.page = Choice({}, lambda _: self.refresh(), "What to score")
        self.favoured = label(role="muted", wrap=True)
        self.favoured.setFixedWidth(104)
        self.panels = [PlotPanel(self.context.saver.save_chart) for _ in range(3)]
        for panel in self.panels:
            panel.shows_all = True
            panel.picked.connect(partial(self._pick, panel))
        self._row = row(column(self.page, self.favoured, None), *self.panels, margin=6, spacing=14)
        return self._row

    def inputs(self) -> tuple[object, ...]:
        explorer = self.explorer
        self.page.offer(self._pages_here())
        found = (
            queries.sweep(explorer),
            queries.favoured_alpha(explorer),
            explorer.prediction("rtm"),
        )
        return *found, explorer.shown.prediction, explorer.word, self.page.value

    def draw(self) -> str | None:
        explorer, sweep, page = self.explorer, queries.sweep(self.explorer), self.page.value
        if sweep is None or (rtm := explorer.prediction("rtm")) is None:
            return "Fitting RTM at each α…"
        alpha, favoured = rtm.settings.alpha or 0, queries.favoured_alpha(explorer)
        text = "" if favoured is None else f"Held-out training keywords favour α {favoured:g}."
        self.favoured.setText(text)
        if page == "paper":
            shown = list(sweep_plots.figure_5(sweep, alpha).plots)
        else:
            shown = [
                sweep_plots.headline(
                    sweep, REGION_METRICS[::-2] if page == "iou" else [page], alpha
                )
            ]
        if page in ("iou", "f1"):
            vocabulary = explorer.document.vocabulary
            shown += [
                sweep_plots.alpha_effect(sweep, page, rtm.scores, alpha),
                sweep_plots.words_over_alpha(sweep, vocabulary, page, explorer.word, alpha),
            ]
        for place, panel in enumerate(self.panels):
            panel.setVisible(place < len(shown))
            if place < len(shown):
                words = list(shown[place].categories or ())
                self._row.setStretch(place + 1, 3 if words else 2)
                selected = words.index(explorer.word) if explorer.word in words else None
                panel.show_plot(shown[place], selected, keyed=page != "paper" or not place)
        return None

    def _pick(self, panel: PlotPanel, place: int) -> None:
        if panel.plot and panel.plot.categories:
            self.explorer.select_word(panel.plot.categories[place])
        elif panel.plot:
            self.explorer.set_alpha(float(panel.plot.x[place]))

"""RTM's metrics over α: the first paper's Figure 5. A click sets α."""

from PySide6.QtWidgets import QLayout

from lexiview.explorer import queries
from lexiview.gui.views.view import View
from lexiview.gui.widgets.controls import row
from lexiview.gui.widgets.plot import PlotPanel
from lexiview.render import plots


class SweepView(View):
    title = "α sweep"

    def build(self) -> QLayout:
        self.panels = {
            m: PlotPanel(self.context.saver.save_chart) for m in ("n_plus", "precision", "recall")
        }
        for panel in self.panels.values():
            panel.picked.connect(self._pick)
        return row(*self.panels.values(), margin=6, spacing=14)

    def inputs(self) -> tuple[object, ...]:
        return queries.sweep(self.explorer), self.explorer.shown.prediction

    def draw(self) -> str | None:
        explorer, sweep = self.explorer, queries.sweep(self.explorer)
        if sweep is None or self.lacking_tests():
            return self.lacking_tests() or "Fitting RTM at each α…"
        alpha = explorer.shown.prediction.settings.alpha
        for metric, panel in self.panels.items():
            panel.show_plot(plots.alpha_sweep(sweep, metric, alpha))
        return None

    def _pick(self, place: int) -> None:
        if plot := self.panels["n_plus"].plot:
            self.explorer.set_alpha(float(plot.x[place]))

"""The objective and the metrics, iteration by iteration. A click sets the iteration count."""

from PySide6.QtWidgets import QLayout

from lexiview.explorer import queries
from lexiview.gui.views.view import View
from lexiview.gui.widgets.controls import action_button, column, row
from lexiview.gui.widgets.plot import PlotPanel
from lexiview.models.catalogue import follows_em
from lexiview.render import plots


class ConvergenceView(View):
    title = "Convergence"

    def applies(self) -> bool:
        return follows_em(self.explorer.shown.prediction.settings)

    def build(self) -> QLayout:
        metrics = "objective", "recall", "n_plus", "map"
        self.panels = {metric: PlotPanel(self.context.saver.save_chart) for metric in metrics}
        for panel in self.panels.values():
            panel.picked.connect(self._pick)
        self.buttons = {
            name: action_button(name.capitalize(), self.context.actions[name])
            for name in ("play", "step", "reset")
        }
        self.context.actions["play"].toggled.connect(
            lambda on: self.buttons["play"].setText("Pause" if on else "Play")
        )
        return row(
            column(*self.buttons.values(), None), *self.panels.values(), margin=6, spacing=12
        )

    def inputs(self) -> tuple[object, ...]:
        return self.explorer.shown.prediction, queries.course(self.explorer)

    def draw(self) -> str | None:
        prediction = self.explorer.shown.prediction
        course = queries.course(self.explorer)
        if course is None:
            return "Following EM to 1,000 iterations…"
        settings = prediction.settings
        courses = [(settings.model, prediction.kind.title, course)]
        telling = {"objective": True, "map": self.has_tests()}
        for metric, panel in self.panels.items():
            panel.setVisible(telling.get(metric, self.has_annotation_scores()))
            panel.show_plot(plots.convergence(courses, metric, settings.iterations))
        return None

    def _pick(self, place: int) -> None:
        if plot := self.panels["objective"].plot:
            self.explorer.set_model(iterations=int(plot.x[place]))

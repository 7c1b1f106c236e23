"""How often each word occurs, and how often it is predicted: the first paper's Figure 1."""

from PySide6.QtWidgets import QLayout

from lexiview.gui.views.word_plot import WordPlotView
from lexiview.render import plots


class FrequencyView(WordPlotView):
    title = "Frequency"

    def build(self) -> QLayout:
        return self.build_plot()

    def inputs(self) -> tuple[object, ...]:
        return self.explorer.shown.prediction, self.explorer.word

    def draw(self) -> None:
        plot = plots.word_frequency(self.explorer.shown.prediction)
        self.panel.show_plot(plot, self.explorer.word_id)

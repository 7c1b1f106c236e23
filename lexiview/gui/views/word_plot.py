"""What the plots over the whole vocabulary share."""

from PySide6.QtWidgets import QLayout, QWidget

from lexiview.gui.views.view import View
from lexiview.gui.widgets.controls import checkbox, column
from lexiview.gui.widgets.plot import PlotPanel


class WordPlotView(View):
    def build_plot(self, *controls: QWidget) -> QLayout:
        tip = "Fit every word in. The wheel zooms, and dragging scrolls"
        self.all_words = checkbox("All words", self._show_all, tip)
        self.panel = PlotPanel(self.context.saver.save_chart, *controls, self.all_words)
        self.panel.picked.connect(
            lambda word: self.explorer.select_word(self.explorer.dataset.words[word])
        )
        return column(self.panel, margin=6)

    def _show_all(self, everything: bool) -> None:
        self.panel.shows_all = everything
        self.panel.frame_words()

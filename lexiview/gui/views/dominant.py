"""Dominant blobs for each word: the first paper's Figures 2 and 4."""

from PySide6.QtWidgets import QLayout

from lexiview.gui.views.word_plot import WordPlotView
from lexiview.gui.widgets.controls import checkbox
from lexiview.naming import amount
from lexiview.pipeline.prediction import Prediction
from lexiview.render import plots


class DominantView(WordPlotView):
    title = "Dominant blobs"

    def applies(self) -> bool:
        return self.explorer.shown.prediction.table_model is not None

    def build(self) -> QLayout:
        self.overlay = checkbox("All three", lambda _: self.refresh(), "TM, NTM and RTM together")
        self.overlay.setChecked(True)
        return self.build_plot(self.overlay)

    def _predictions(self) -> list[Prediction]:
        shown = self.explorer.shown.prediction
        trio = self.explorer.trio() if self.overlay.isChecked() else ()
        return [*trio, *([shown] if shown.table_model and shown not in trio else [])]

    def inputs(self) -> tuple[object, ...]:
        return self.explorer.shown.prediction, self._predictions(), self.explorer.word

    def draw(self) -> None:
        plot = plots.dominant_blobs(self._predictions())
        without = [int((series.values == 0).sum()) for series in plot.series]
        notes = [f": {amount(count, 'word')} with none" for count in without]
        self.panel.show_plot(plot, self.explorer.word_id, notes)

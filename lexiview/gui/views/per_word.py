"""Precision and recall of chosen or random words: the first paper's Figure 3."""

import numpy as np
from PySide6.QtWidgets import QLayout, QLineEdit

from lexiview.gui.views.view import View
from lexiview.gui.widgets.controls import button, column, row
from lexiview.gui.widgets.plot import PlotPanel
from lexiview.pipeline.filters import search_words
from lexiview.pipeline.prediction import Prediction
from lexiview.render import plots


class PerWordView(View):
    title = "Per word"

    def applies(self) -> bool:
        return self.has_annotation_scores()

    def build(self) -> QLayout:
        self._seed = 0
        self._drawn_from: object = None
        self._random: list[int] = []
        self.typed = QLineEdit()
        self.typed.setPlaceholderText("Type words to compare, or leave this empty for random ones")
        self.typed.setClearButtonEnabled(True)
        self.typed.textChanged.connect(lambda: self.refresh())
        self.shuffle = button("Other random words", self._shuffle)
        self.panels = {m: PlotPanel(self.context.saver.save_chart) for m in ("precision", "recall")}
        for panel in self.panels.values():
            panel.shows_all = True
            panel.picked.connect(self._pick)
        return column(
            row(self.typed, self.shuffle),
            row(*self.panels.values(), spacing=14),
            margin=6,
            spacing=4,
        )

    def _shuffle(self) -> None:
        self._seed += 1
        self.typed.clear()
        self.refresh()

    def _predictions(self) -> list[Prediction]:
        shown, trio = self.explorer.shown.prediction, self.explorer.trio()
        return [*trio, *([] if shown in trio else [shown])]

    def inputs(self) -> tuple[object, ...]:
        return self._predictions(), self.explorer.word, self._seed, self.typed.text()

    def draw(self) -> str | None:
        explorer, predictions = self.explorer, self._predictions()
        # The random words stay put while α moves.
        if self._drawn_from != (explorer.dataset, self._seed):
            self._drawn_from = explorer.dataset, self._seed
            self._random = plots.random_words(predictions, self._seed).tolist()
        words = search_words(self.typed.text(), explorer.dataset.words)[0] or self._random
        words = list(
            dict.fromkeys([*words, *([] if explorer.word_id is None else [explorer.word_id])])
        )
        if not words:
            words = np.flatnonzero(explorer.shown.prediction.metrics.scored)[:20].tolist()
        selected = None if explorer.word_id is None else words.index(explorer.word_id)
        for metric, panel in self.panels.items():
            panel.show_plot(plots.per_word(predictions, np.array(words, int), metric), selected)
        return None if words else "No word of the training images is on a test image."

    def _pick(self, place: int) -> None:
        if (plot := self.panels["recall"].plot) and plot.categories:
            self.explorer.select_word(plot.categories[place])

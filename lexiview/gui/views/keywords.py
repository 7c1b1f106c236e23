"""The strip under the photo: its keywords beside the predicted words."""

from PySide6.QtWidgets import QFrame, QGridLayout

from lexiview.explorer import queries
from lexiview.explorer.explorer import Explorer
from lexiview.gui.widgets.chips import Chip, Chips
from lexiview.gui.widgets.controls import label
from lexiview.render.colours import word_colours


class KeywordStrip(QFrame):
    def __init__(self, explorer: Explorer) -> None:
        super().__init__()
        self._explorer = explorer
        self.keywords, self.predicted = Chips(), Chips()
        grid = QGridLayout(self)
        grid.setContentsMargins(8, 5, 8, 5)
        grid.setVerticalSpacing(4)
        grid.addWidget(label("Keywords", "muted"), 0, 0)
        grid.addWidget(self.keywords, 0, 1)
        grid.addWidget(label("Predicted", "muted"), 1, 0)
        grid.addWidget(self.predicted, 1, 1)
        for chips in (self.keywords, self.predicted):
            chips.picked.connect(explorer.select_word)

    def draw(self) -> None:
        explorer, image = self._explorer, self._explorer.selection.image
        frame = explorer.shown
        keywords = frame.labels.document.keywords(image)
        found = queries.annotation(explorer)
        predicted, absent = found or [], "" if found is None else "missed"
        if frame.dataset.holdout.few_words:
            predicted = predicted[: max(1, len(keywords) or len(frame.dataset.words) // 3)]
        words = [*keywords, *predicted]
        colours = dict(zip(words, word_colours(frame.labels.vocabulary, words), strict=True))
        self.keywords.show_chips(
            [Chip(w, colours[w], "right" if w in predicted else absent) for w in keywords],
            "none, so this photo is labelled but not trained on",
        )
        self.predicted.show_chips(
            [
                Chip(w, colours[w], "right" if w in keywords else "wrong" if keywords else "")
                for w in predicted
            ],
            "" if found is None else "none, since training saw none of its blobs",
        )

"""Every word's figures, and the blobs of the chosen one."""

from PySide6.QtWidgets import QLayout

from lexiview.explorer import queries
from lexiview.gui.views.thumbnails import Crops
from lexiview.gui.views.view import View
from lexiview.gui.widgets.controls import action_button, column, label, panel, row, yielding
from lexiview.gui.widgets.sheet import SheetPanel
from lexiview.render import sheets
from lexiview.render.colours import word_colours


class WordsView(View):
    title = "Words"

    def build(self) -> QLayout:
        explorer = self.explorer
        self.sheet = SheetPanel(self.context.saver.save_chart)
        self.sheet.picked.connect(lambda word: explorer.select_word(explorer.dataset.words[word]))
        self.sheet.table.horizontalHeader().setToolTip(
            "Training images with the word; its dominant blobs; and, on the test images,\n"
            "how often it is predicted, its precision, recall, average precision and IoU"
        )
        self.heading = yielding(label(role="heading"))
        self.crops = Crops(explorer)
        self.crops.setFixedHeight(140)
        heading = row(self.heading, action_button("Rename", self.context.actions["rename"]))
        heading.setStretch(0, 1)
        self.chosen = panel(column(heading, self.crops, spacing=2))
        return column(self.sheet, self.chosen, margin=6)

    def inputs(self) -> tuple[object, ...]:
        explorer = self.explorer
        return explorer.shown, explorer.word, queries.evaluation(explorer)

    def draw(self) -> None:
        explorer, word = self.explorer, self.explorer.word_id
        prediction, evaluation = explorer.shown.prediction, queries.evaluation(explorer)
        sheet = sheets.word_table(prediction, evaluation.average_precision if evaluation else None)
        self.sheet.show_sheet(
            sheet, word, word_colours(explorer.document.vocabulary, explorer.dataset.words)
        )
        self.chosen.setVisible(word is not None)
        if word is not None:
            what = "Blobs of" if prediction.table_model else "Regions labelled"
            self.heading.setText(f"{what} “{explorer.word}”")
            empty = f"None under {prediction.caption}."
            self.crops.show_regions(queries.regions_of_word(explorer, word), empty)

"""The first paper's Tables 1 and 2."""

from PySide6.QtWidgets import QLayout

from lexiview.gui.views.view import View
from lexiview.gui.widgets.controls import row
from lexiview.gui.widgets.sheet import SheetPanel
from lexiview.render import sheets


class PaperView(View):
    title = "Paper's tables"

    def applies(self) -> bool:
        return self.has_annotation_scores()

    def build(self) -> QLayout:
        self.scores = SheetPanel(self.context.saver.save_chart)
        self.examples = SheetPanel(self.context.saver.save_chart)
        self.images: list[int] = []
        self.examples.picked.connect(lambda place: self.explorer.select_image(self.images[place]))
        layout = row(self.scores, self.examples, margin=6, spacing=18)
        layout.setStretch(0, 1)
        layout.setStretch(1, 3)
        return layout

    def inputs(self) -> tuple[object, ...]:
        explorer = self.explorer
        return explorer.trio(), explorer.prediction("cmrm"), explorer.selection.image

    def draw(self) -> str | None:
        explorer, image = self.explorer, self.explorer.selection.image
        trio, cmrm = explorer.trio(), explorer.prediction("cmrm")
        if not trio:
            return "Working…"
        self.scores.show_sheet(sheets.paper_table([*trio, cmrm] if cmrm else trio))
        drawn = sheets.example_images(explorer.dataset)
        self.images = drawn if image in drawn else [image, *drawn[1:]]
        self.examples.show_sheet(sheets.examples(trio, self.images), self.images.index(image))
        return None

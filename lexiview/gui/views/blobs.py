"""All the blobs as a gallery, and one of them as a page."""

import numpy as np
from PySide6.QtWidgets import QLayout, QSizePolicy

from lexiview.explorer import inspection, queries
from lexiview.gui.views.blob_cards import BlobCards, describe_blob, name_blob
from lexiview.gui.views.thumbnails import Crops
from lexiview.gui.views.view import View
from lexiview.gui.widgets.chart_panel import ChartPanel
from lexiview.gui.widgets.controls import Choice, button, column, label, row, yielding
from lexiview.gui.widgets.rankings import LENGTH, Ranking, Rankings
from lexiview.naming import amount
from lexiview.pipeline.truth import main_classes, truth_of
from lexiview.render.charts import Sheet
from lexiview.render.colours import word_colours
from lexiview.render.plots import NO_WORD_TITLE

_ORDERS = {"size": "Largest first", "owner": "By owner", "purity": "Least pure first"}
_NEIGHBOURS = 12


class BlobsView(View):
    title, companion = "Blobs", "Map"

    def applies(self) -> bool:
        return self.labels_regions()

    def build(self) -> QLayout:
        self.cards = BlobCards(self.explorer)
        self.order = Choice(_ORDERS, lambda _: self.refresh(), "Order")
        self.panel = ChartPanel(self.cards, self.context.saver.save_chart, self.order)
        self._listed: object = None
        return column(self.panel, margin=6)

    def inputs(self) -> tuple[object, ...]:
        explorer = self.explorer
        return inspection.ownership(explorer), explorer.selection, self.order.value

    def draw(self) -> str | None:
        found, selection = inspection.ownership(self.explorer), self.explorer.selection
        if found is None:
            return "Working…"
        sizes, word = found.blobs.sizes, selection.word if selection.region is None else None
        keys = {
            "size": -sizes,
            "owner": found.owners % (len(found.words) + 1),
            "purity": found.purity,
        }
        blobs = np.lexsort((-sizes, keys[self.order.value]))
        blobs = blobs[sizes[blobs] > 0]
        if word in found.words:
            blobs = blobs[found.owners[blobs] == found.words.index(word)]
        self.cards.show_blobs(found, blobs)
        if self._listed != (listed := (self.order.value, word)):
            self._listed = listed
            self.cards.reveal(0)
        title = amount(len(blobs), "blob") + f" of “{word}”" * bool(word)
        purity = "purity" if found.from_masks else "share of images tagged with the owner"
        self.panel.legend.show_keys(f"{title}: owner, regions · {purity}", ())
        owners = np.array([*found.words, ""], object)[found.owners[blobs]].tolist()
        columns = blobs.tolist(), owners, sizes[blobs].tolist(), found.purity[blobs].tolist()
        header = ["Blob", "Owner", "Regions", purity.capitalize()]
        self.panel.chart = Sheet(title, header, list(zip(*columns, strict=True)))
        return None


class BlobView(View):
    """It takes the photo's place while a blob is chosen for itself."""

    title = "Blob"

    def applies(self) -> bool:
        return self.labels_regions() and self.explorer.selection.blob is not None

    def build(self) -> QLayout:
        explorer = self.explorer
        self.heading, self.facts = yielding(label(role="title")), yielding(label(role="muted"))
        self.back = button(
            "Back to the photo", lambda: explorer.select_region(explorer.selection.region)
        )
        self.crops = Crops(explorer, 92, by_keywords=True, badge=self._true_class)
        self.rankings = Rankings(columns=1)
        self.rankings.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self.rankings.picked.connect(explorer.select_word)
        self.alike, self.neighbours = label(role="heading"), BlobCards(explorer)
        self.neighbours.setFixedHeight(96)
        head = row(column(self.heading, self.facts, spacing=0), self.back)
        head.setStretch(0, 1)
        middle = row(self.crops, self.rankings, spacing=10)
        layout = column(head, middle, self.alike, self.neighbours, margin=9, spacing=3)
        layout.setStretch(1, 1)
        return layout

    def inputs(self) -> tuple[object, ...]:
        explorer = self.explorer
        return inspection.ownership(explorer), inspection.make_up(explorer), explorer.selection

    def draw(self) -> str | None:
        explorer, blob = self.explorer, self.explorer.selection.blob
        found, make_up = inspection.ownership(explorer), inspection.make_up(explorer)
        if found is None or make_up is None or blob is None:
            return "Working…"
        labels, words = explorer.shown.labels, found.words
        self.heading.setText(name_blob(found, blob))
        self.facts.setText(describe_blob(found, blob))
        self.crops.show_regions(queries.regions_of_blob(explorer, blob), "")
        self.alike.setText(
            "Most alike" + ", by their images' keywords" * (not found.blobs.by_features)
        )
        self.neighbours.show_blobs(found, found.blobs.neighbours(blob, _NEIGHBOURS))

        def ranking(title: str, names: tuple[str, ...], values: np.ndarray) -> Ranking:
            best = [n for n in np.argsort(-values, kind="stable")[:LENGTH] if values[n] > 0]
            colours = word_colours(labels.vocabulary, [names[n] for n in best])
            rows = zip(best, colours, strict=True)
            return Ranking(title, [(names[n] or NO_WORD_TITLE, values[n], c) for n, c in rows])

        tagged = found.blobs.tagged[[blob]].toarray()[0] / max(found.blobs.image_counts[blob], 1)
        rankings = [
            ranking("True classes", truth_of(labels).classes, make_up[[blob]].toarray()[0]),
            ranking("Its images' keywords", words, tagged),
        ]
        if model := labels.prediction.table_model:
            rankings.insert(0, ranking(labels.prediction.caption, words, model.table[:, blob]))
        self.rankings.show_rankings(
            [each for each in rankings if each.words][:2], found.owner(blob)
        )
        return None

    def _true_class(self, region: int) -> str:
        truth = truth_of(self.explorer.shown.labels)
        return main_classes(truth, slice(region, region + 1))[0] or ""

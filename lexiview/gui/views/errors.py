"""From pairs of words that are confused, to their regions, to the blobs responsible."""

import numpy as np
from PySide6.QtWidgets import QLayout, QWidget

from lexiview.evaluation.confusion import Confusion, Mistake, Pair
from lexiview.explorer import inspection, results
from lexiview.gui.views.blob_cards import BlobCards
from lexiview.gui.views.thumbnails import Crops
from lexiview.gui.views.view import View
from lexiview.gui.widgets.chart_panel import ChartPanel
from lexiview.gui.widgets.controls import Choice, column, label, row, yielding
from lexiview.gui.widgets.matrix import Matrix
from lexiview.gui.widgets.sheet import SheetPanel
from lexiview.naming import amount
from lexiview.pipeline.truth import has_truth
from lexiview.render import plots, sheets
from lexiview.render.colours import word_colours
from lexiview.render.plots import NO_WORD_TITLE

_PAIRS = 60


class _PairsView(View):
    sides: tuple[str, str]
    sentence: str

    def confusion(self) -> Confusion | None:
        raise NotImplementedError

    def wanted(self) -> Pair | None:
        raise NotImplementedError

    def choose(self, pair: Pair) -> None:
        raise NotImplementedError

    def caption(self, confusion: Confusion) -> str:
        raise NotImplementedError

    def build_pairs(self, *controls: QWidget) -> QLayout:
        self.mistakes: list[Mistake] = []
        self.pairs = SheetPanel(self.context.saver.save_chart, *controls)
        self.pairs.picked.connect(lambda place: self.choose(self.mistakes[place][:2]))
        self.pairs.table.horizontalHeader().setToolTip(
            "The pair's share of all the pixels, and of the first word's"
        )
        self.heading, self.crops = (
            yielding(label(role="heading")),
            Crops(self.explorer, 86, by_keywords=True),
        )
        self.cards = BlobCards(self.explorer)
        layout = row(
            self.pairs,
            column(self.heading, self.crops, spacing=0),
            column(label("The blobs responsible", "heading"), self.cards, spacing=0),
            margin=6,
            spacing=14,
        )
        for place, share in enumerate((29, 44, 27)):
            layout.setStretch(place, share)
        return layout

    def inputs(self) -> tuple[object, ...]:
        explorer = self.explorer
        return self.confusion(), self.wanted(), inspection.ownership(explorer), explorer.selection

    def draw(self) -> str | None:
        explorer, confusion = self.explorer, self.confusion()
        if confusion is None:
            return "Working…"
        self.mistakes = confusion.mistakes(_PAIRS)
        pairs = [mistake[:2] for mistake in self.mistakes]
        pair = self.wanted() or next(iter(pairs), ("", ""))
        self.pairs.show_sheet(
            sheets.mistakes(self.mistakes, self.caption(confusion), self.sides),
            pairs.index(pair) if pair in pairs else None,
            word_colours(explorer.document.vocabulary, [true for true, _ in pairs]),
        )
        regions, pixels = confusion.regions(pair)
        names = (f"“{name}”" if name else NO_WORD_TITLE for name in pair)
        heading = f"{self.sentence.format(*names)}: {amount(len(regions), 'region')}"
        self.heading.setText(heading if any(pair) else "No region differs")
        self.crops.show_regions(regions, "")
        blobs = explorer.dataset.analysis.blobs[regions, 0]
        blobs, first, which = np.unique(blobs, return_index=True, return_inverse=True)
        shares = np.bincount(which, pixels) / max(float(pixels.sum()), 1e-9)
        order = np.argsort(-shares, kind="stable")
        order = order[blobs[order] >= 0]
        found = inspection.ownership(explorer)
        self.cards.show_blobs(found, blobs[order], shares[order], regions[first[order]])
        return None


class ErrorsView(_PairsView):
    title, companion = "Errors", "Confusion"
    sides, sentence = ("True", "Labelled"), "{} labelled {}"

    def applies(self) -> bool:
        return self.labels_regions() and has_truth(self.explorer.shown.labels)

    def build(self) -> QLayout:
        return self.build_pairs()

    def confusion(self) -> Confusion | None:
        return inspection.errors(self.explorer)

    def wanted(self) -> Pair | None:
        return self.explorer.choices.mistake

    def choose(self, pair: Pair) -> None:
        self.explorer.choose(mistake=pair)

    def caption(self, confusion: Confusion) -> str:
        against = "true masks" if self.explorer.dataset.holdout.truth else "your reviews"
        return f"{1 - confusion.scores.pixel_accuracy:.1%} wrong, by {against}"


class DifferencesView(_PairsView):
    title = "Differences"
    sides, sentence = ("Other run", "This run"), "{} in the other run, {} in this one"

    def applies(self) -> bool:
        return self.labels_regions() and bool(results.models_beside(self.explorer))

    def build(self) -> QLayout:
        self._wanted: Pair | None = None
        self.other = Choice({}, lambda _: self.refresh(), "The run beside the photo")
        return self.build_pairs(self.other)

    def confusion(self) -> Confusion | None:
        explorer, names = self.explorer, results.models_beside(self.explorer)
        runs = [results.run_beside(explorer, name) for name in names]
        among, chosen = [*runs, results.run_on_screen(explorer)], self.other.value
        self.other.offer({name: run.caption(among) for name, run in zip(names, runs, strict=True)})
        self.other.show_value(chosen if chosen in names else names[-1])
        return inspection.differences(explorer, self.other.value)

    def wanted(self) -> Pair | None:
        return self._wanted

    def choose(self, pair: Pair) -> None:
        self._wanted = pair
        self.refresh()

    def caption(self, confusion: Confusion) -> str:
        return f"{1 - confusion.scores.pixel_accuracy:.1%} differs from"


class ConfusionView(View):
    title = "Confusion"

    def applies(self) -> bool:
        return self.labels_regions() and has_truth(self.explorer.shown.labels)

    def build(self) -> QLayout:
        self.matrix = Matrix()
        self.matrix.picked.connect(self._pick)
        self.matrix.resized.connect(self.explorer.notify)
        self.panel = ChartPanel(self.matrix, self.context.saver.save_chart)
        self.panel.legend.show_keys("True classes (rows) by label (columns)", ())
        return column(self.panel, margin=6)

    def inputs(self) -> tuple[object, ...]:
        return inspection.errors(self.explorer), self.explorer.choices.mistake, self.matrix.room

    def draw(self) -> str | None:
        explorer, confusion = self.explorer, inspection.errors(self.explorer)
        if confusion is None:
            return "Working…"
        self._classes, self._labels, shares = confusion.matrix(self.matrix.room)
        answers = [name if name in confusion.labels else "" for name in self._classes]
        right = np.array(answers, object)[:, None] == np.array(self._labels, object)
        self.panel.chart = chart = plots.confusion_matrix(
            self._classes, self._labels, shares, explorer.shown.prediction.caption
        )
        worst = [mistake[:2] for mistake in confusion.mistakes(1)]
        true, given = explorer.choices.mistake or next(iter(worst), (None, None))
        cell = None
        if true in self._classes and given in self._labels:
            cell = self._classes.index(true), self._labels.index(given)
        self.matrix.show_matrix(chart, right, cell)
        return None

    def _pick(self, true: int, given: int) -> None:
        self.explorer.choose(mistake=(self._classes[true], self._labels[given]))
        self.context.bring_forward("Errors")

"""Why the selected region has its word, and the buttons that correct it."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLayout, QScrollArea

from lexiview.explorer import inspection, queries
from lexiview.explorer.queries import Evidence
from lexiview.gui.views.thumbnails import Crops, describe_image, draw_image
from lexiview.gui.views.view import View
from lexiview.gui.widgets.controls import (
    action_button,
    button,
    checkbox,
    column,
    label,
    panel,
    row,
    yielding,
)
from lexiview.gui.widgets.grid import Grid
from lexiview.gui.widgets.plot import PlotPanel
from lexiview.gui.widgets.rankings import LENGTH, Ranking, Rankings
from lexiview.models.catalogue import follows_em
from lexiview.pipeline.causes import cause
from lexiview.pipeline.prediction import Prediction
from lexiview.pipeline.truth import main_classes, truth_of
from lexiview.render import plots
from lexiview.render.colours import word_colours

if TYPE_CHECKING:
    from lexiview.models.continuous import Support


class RegionView(View):
    title = "Region"

    def build(self) -> QLayout:
        explorer, actions = self.explorer, self.context.actions
        self.heading, self.facts = yielding(label(role="title")), label(role="muted", wrap=True)
        self.cause = label(role="cause", wrap=True)
        self.open_blob = button(
            "Open the blob",
            lambda: explorer.select_region(explorer.selection.region, None, explorer.blob),
        )
        self.whole_blob = checkbox("Every region of this blob", lambda _: None)
        self.buttons = {
            name: action_button(name.capitalize(), actions[name])
            for name in ("relabel", "reject", "restore")
        }
        for name, widget in self.buttons.items():
            widget.clicked.disconnect()
            widget.clicked.connect(
                lambda _=False, name=name: actions[
                    name + "_blob" * self.whole_blob.isChecked()
                ].trigger()
            )
        self.rankings = Rankings()
        self.rankings.picked.connect(
            lambda word: explorer.select_region(explorer.selection.region, word)
        )
        self.crops_heading = label(role="heading")
        self.crops = Crops(explorer, by_keywords=True)
        self.crops.setFixedHeight(140)
        self.why_heading, self.why = yielding(label(role="heading")), label(role="muted", wrap=True)
        self.evidence: Evidence | None = None
        self.witnesses = Grid(92, 4 / 3, self._draw_witness, self._describe_witness)
        self.witnesses.picked.connect(self._go_to_witness)
        explorer.thumbnail_listeners.append(self.witnesses.viewport().update)
        self.support: list[Support] = []
        self.supporters = Crops(explorer, badge=self._badge_of_supporter)
        self.supporters.setFixedHeight(140)
        self.over_alpha = PlotPanel(self.context.saver.save_chart)
        self.over_alpha.setFixedHeight(210)
        self.over_alpha.picked.connect(self._set_alpha)
        self._blob: object = None
        content = column(
            column(self.heading, self.facts, spacing=0), self.cause,
            row(*self.buttons.values(), None), self.whole_blob, self.rankings,
            self.why_heading, self.why, self.witnesses, self.supporters,
            row(self.crops_heading, None, self.open_blob), self.crops,
            self.over_alpha, None, margin=9,
        )  # fmt: skip
        self.scroller = QScrollArea()
        self.scroller.setWidgetResizable(True)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setWidget(panel(content, "page"))
        return column(self.scroller)

    def _models(self) -> list[Prediction]:
        shown = self.explorer.shown.prediction
        others = [p for p in self.explorer.trio() if p is not shown]
        return [shown, *others] if shown.kind.labels_regions else others

    def _evidence(self) -> Evidence | None:
        explorer = self.explorer
        word, blob = explorer.word_id, explorer.blob
        if word is None or blob is None or not follows_em(explorer.shown.prediction.settings):
            return None
        return queries.evidence(explorer, word, blob)

    def _has_support(self) -> bool:
        prediction = self.explorer.shown.prediction
        return prediction.kind.teachable and bool(prediction.model.words)

    def _support(self) -> list["Support"] | None:
        region = self.explorer.selection.region
        if region is None or not self._has_support():
            return None
        return queries.supporters(self.explorer, region)

    def _is_scoring(self) -> bool:
        explorer, shown = self.explorer, self.explorer.shown.prediction
        image = explorer.selection.image
        return shown.kind.needs_features and queries.region_scores(explorer, shown, image) is None

    def inputs(self) -> tuple[object, ...]:
        explorer = self.explorer
        if explorer.selection.region is None:
            return ()
        found = (
            queries.sweep(explorer),
            inspection.blobs(explorer),
            inspection.make_up(explorer) is None,
            self._support(),
            self._is_scoring(),
        )
        return explorer.shown, explorer.selection, self._models(), self._evidence(), found

    def draw(self) -> str | None:
        explorer, region = self.explorer, self.explorer.selection.region
        if region is None:
            return "Click a region of the photo to see why it has its word, or to correct it."
        labels, blob, dataset = explorer.shown.labels, explorer.blob, explorer.dataset
        word = labels.regions.words[region]
        self.heading.setText(labels.vocabulary.names[word] or "Unlabelled")
        facts = ["No blob" if blob is None else f"Blob {blob}"]
        if dataset.has_photos:
            facts.append(f"{dataset.images.areas[region]:.0%} of the photo")
        if labels.regions.corrected[region]:
            facts.append("corrected by you" if word else "rejected by you")
        elif labels.document.of(explorer.selection.image).draft:
            facts.append("kept as you reviewed it")
        elif word:
            facts.append(f"confidence {labels.regions.confidence[region]:.2f}")
        self.facts.setText(" · ".join(facts))
        self._draw_cause(region, blob)

        rankings = []
        for prediction in self._models():
            best = queries.region_words(explorer, prediction, region, LENGTH) or ()
            colours = word_colours(labels.vocabulary, [name for name, _ in best])
            rankings.append(
                Ranking(prediction.caption, [(*b, c) for b, c in zip(best, colours, strict=True)])
            )
        self.rankings.show_rankings(rankings, explorer.word)

        if self._blob != (dataset, region):
            self._blob = dataset, region
            regions = queries.regions_of_blob(explorer, blob)
            self.crops_heading.setText(f"Regions of this blob ({len(regions):,})")
            self.crops.show_regions(regions, "This region's blob was dropped as uninformative.")
        self._draw_evidence()
        self._draw_support()
        sweep = queries.sweep(explorer)
        self.over_alpha.setVisible(sweep is not None and blob is not None)
        if sweep and blob is not None:
            alpha = labels.prediction.settings.alpha
            self.over_alpha.show_plot(plots.blob_over_alpha(sweep, labels.vocabulary, blob, alpha))
        return None

    def _draw_cause(self, region: int, blob: int | None) -> None:
        explorer, labels, lines = self.explorer, self.explorer.shown.labels, []
        blobs = inspection.blobs(explorer)
        # The make-up is asked for so that the truth is gathered off this thread.
        if blobs and inspection.make_up(explorer) is not None:
            (true,) = main_classes(truth_of(labels), slice(region, region + 1))
            lines = [] if true is None else [f"True class: {true or 'none'}."]
            if (
                blob is not None
                and labels.prediction.table_model
                and labels.regions.undecided[region] > 0.5
            ):
                lines.append(cause(labels, explorer.prediction("tm"), blobs, region, blob))
        self.cause.setText(" ".join(lines))
        self.cause.setVisible(bool(lines))
        self.open_blob.setVisible(blob is not None and self.labels_regions())

    def _draw_evidence(self) -> None:
        explorer, prediction = self.explorer, self.explorer.shown.prediction
        self.evidence = evidence = self._evidence()
        self.why_heading.setText(f"Why “{explorer.word}”?" if explorer.word else "Why no word?")
        for widget in (self.why_heading, self.why):
            widget.setVisible(follows_em(prediction.settings))
        if explorer.word_id is None:
            text = "Click one of the words above to see where its count comes from."
        elif evidence is None:
            text = "" if explorer.blob is None else "Working…"
        elif not evidence.image_count:
            text = "No training image has both this word and this blob."
            text += " All of its count is from the prior." * (evidence.prior_share > 0)
        else:
            text = (
                f"{evidence.prior_share:.0%} of its expected count here is from the prior, "
                f"and the rest from {evidence.image_count:,} training "
                + ("image:" if evidence.image_count == 1 else "images, led by:")
            )
        self.why.setText(text)
        self.witnesses.setFixedHeight(184 if evidence and evidence.image_count > 3 else 96)
        self.witnesses.setVisible(bool(evidence and evidence.image_count))
        self.witnesses.show_items(len(evidence.images) if evidence else 0)

    def _draw_support(self) -> None:
        found, dataset = self._support(), self.explorer.dataset
        self.support = found or []
        self.supporters.setVisible(bool(found))
        if not self._has_support():
            return
        self.why_heading.show()
        self.why.show()
        text = "It is like these training regions, from which that was learnt."
        text += " ✎ marks those that a person labelled." * any(s.by_person for s in self.support)
        self.why.setText(text if found else "Working…" if found is None else "Nothing supports it.")
        regions = [dataset.span(one.image).start + one.region for one in self.support]
        self.supporters.show_regions(np.array(regions, int), "")

    def _badge_of_supporter(self, region: int) -> str:
        one: Support = self.support[self.supporters.regions.tolist().index(region)]
        return "✎ " * one.by_person + f"{one.likeness:.2f}"

    def _draw_witness(self, painter: QPainter, box: QRectF, place: int) -> None:
        if self.evidence and self.explorer.frame:
            image, share = int(self.evidence.images[place]), self.evidence.shares[place]
            draw_image(painter, box, self.explorer, image, f"{share:.0%}")

    def _describe_witness(self, place: int) -> str:
        return (
            describe_image(self.explorer, int(self.evidence.images[place])) if self.evidence else ""
        )

    def _go_to_witness(self, place: int) -> None:
        if self.evidence:
            dataset, image = self.explorer.dataset, int(self.evidence.images[place])
            span = self.explorer.shown.labels.dataset.span(image)
            inside = (dataset.analysis.blobs[span] == self.explorer.blob).any(axis=1)
            self.explorer.select_region(span.start + int(inside.argmax()), self.explorer.word)

    def _set_alpha(self, place: int) -> None:
        if self.over_alpha.plot:
            self.explorer.set_alpha(float(self.over_alpha.plot.x[place]))

"""The photo being labelled, with a hint above it and its keywords beneath."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QLayout

from lexiview.document import changes
from lexiview.explorer import curation, editing, pictures, refining
from lexiview.explorer.tools import TOOLS, Outline, Sketch, Tool
from lexiview.gui.label.easel import Easel
from lexiview.gui.views.view import View
from lexiview.gui.widgets.canvas import Camera, Scene
from lexiview.gui.widgets.chips import Chip, Chips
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
from lexiview.naming import amount
from lexiview.pipeline.labels import Labels
from lexiview.render.colours import word_colours
from lexiview.render.tints import word_tints


class ReviewView(View):
    title = "Review"

    def build(self) -> QLayout:
        explorer, actions = self.explorer, self.context.actions
        self.camera = Camera(self)
        self.camera.moved.connect(explorer.notify)
        self.easel = Easel(explorer, self.camera)
        self.easel.resized.connect(explorer.notify)
        self._made_for: object = None
        self._photo: object = None
        self.hint, self.state = yielding(label(role="muted")), label(role="muted")
        top = row(self.hint, self.state, margin=6)
        top.setStretch(0, 1)

        self.conflict_text = yielding(label())
        self.theirs = checkbox("Show theirs", lambda _: self.refresh())
        self.keep = button("Keep these", partial(self._settle, False))
        self.take = button("Take theirs", partial(self._settle, True))
        choices = row(self.conflict_text, self.theirs, self.keep, self.take, margin=5)
        choices.setStretch(0, 1)
        self.conflict = panel(choices, "notice")

        self.keywords = Chips()
        self.keywords.picked.connect(self._untag)
        self.exclude = action_button("Exclude", actions["exclude"])
        add = action_button("Add…", actions["add_keyword"])
        bottom = row(label("Keywords", "muted"), self.keywords, add, self.exclude, margin=6)
        layout = column(top, self.conflict, self.easel, bottom, spacing=0)
        layout.setStretch(2, 1)
        return layout

    @property
    def tool(self) -> Tool:
        self.prepare()
        self._follow()
        assert self.easel.tool
        return self.easel.tool

    def _follow(self) -> None:
        """Each photo gets a fresh tool. A shape that was left unfinished is kept, not lost."""
        explorer, old = self.explorer, self.easel.tool
        image, name = explorer.selection.image, explorer.choices.tool
        if self._made_for == (made_for := (explorer.dataset.album, image, name)):
            return
        self._made_for = made_for
        self.easel.use(TOOLS[name](explorer, image, self.easel.update))
        if self._photo != (photo := (explorer.openings, explorer.dataset.listing.ids[image])):
            self._photo = photo
            self.theirs.setChecked(False)
            self.camera.look(1)
        if old and old.is_pending:
            with explorer.reporting():
                old.finish()

    def _labels(self) -> Labels:
        labels, image = self.explorer.shown.labels, self.explorer.selection.image
        if not (self.theirs.isChecked() and labels.document.of(image).rivals):
            return labels
        return replace(labels, document=changes.settle(labels.document, image, take=True))

    def _picture(self) -> pictures.Picture | None:
        image = self.explorer.selection.image
        side = self.easel.sharp_side(self.explorer.dataset, image)
        return pictures.photo(self.explorer, image, side, labels=self._labels())

    def inputs(self) -> tuple[object, ...]:
        explorer = self.explorer
        return explorer.shown, explorer.choices, self._picture(), explorer.fitting.busy

    def draw(self) -> None:
        explorer, image = self.explorer, self.explorer.selection.image
        tool, edits, picture = self.tool, explorer.document.of(image), self._picture()
        if picture:
            display = explorer.choices.display
            tints = word_tints(self._labels(), picture.pieces)
            # Hatching all that was erased would hide the borders that are being drawn.
            tints = replace(tints, corrected=tints.corrected & (tints.groups >= 0))
            if not self.easel.scene or picture is not self.easel.scene.picture:
                self.easel.lingering = Sketch()
                tool.sketch.mask = tool.sketch.mask if tool.is_pending else None
            self.easel.show_scene(
                Scene(picture, None if display.style == "off" else tints, display.fill, ())
            )
            self._read_ahead(isinstance(tool, Outline))
        self.easel.update()
        self.hint.setText(tool.hint)
        self.state.setText(self._state())

        self.conflict.setVisible(bool(edits.rivals))
        if edits.rivals:
            self.conflict_text.setText(
                f"The labels from {edits.rivals[0].origin} disagree with these."
            )
        keywords = explorer.document.keywords(image)
        colours = word_colours(explorer.document.vocabulary, keywords)
        chips = [
            Chip(word, colour, "removable") for word, colour in zip(keywords, colours, strict=True)
        ]
        self.keywords.show_chips(chips, "none, so the model chooses among all the words")
        self.exclude.setText("Include" if edits.excluded else "Exclude")

    def _state(self) -> str:
        explorer, image = self.explorer, self.explorer.selection.image
        edits, frame = explorer.document.of(image), explorer.shown
        if edits.excluded or edits.reviewed:
            return "Excluded" if edits.excluded else "✓ Reviewed"
        if explorer.fitting.busy:
            return "Learning…"
        if refining.is_due(explorer, image):
            return "Refining…"
        if not frame.dataset.teaches[image]:
            return "A test photo, which teaches nothing"
        if frame.relabelled is not None:
            return f"Learnt: {amount(frame.relabelled, 'other photo')} changed"
        return "Draft"

    def _read_ahead(self, outlining: bool) -> None:
        explorer, image = self.explorer, self.explorer.selection.image
        album, following = explorer.dataset.album, editing.next_unreviewed(explorer)
        images = [image] if following is None else [image, following]
        for other in images[1:]:
            pictures.photo(
                explorer, other, self.easel.sharp_side(explorer.dataset, other, True), "ahead"
            )
        # Cutting a large photo's regions at its full size is too slow to leave for the first click.
        explorer.lasting.get("runs", ("runs", image), lambda _: bool(album.region_runs(image)), 0)
        if outlining:
            explorer.outliner.read_ahead(album, images)
        refining.refine_ahead(explorer, np.array(images))

    def _settle(self, take: bool) -> None:
        image = self.explorer.selection.image
        self.theirs.setChecked(False)
        with self.explorer.reporting():
            self.explorer.edit("choice", lambda document: changes.settle(document, image, take))

    def _untag(self, word: str) -> None:
        images = [self.explorer.selection.image]
        with self.explorer.reporting():
            self.explorer.edit("keywords", lambda old: curation.tagged(old, images, word, False))

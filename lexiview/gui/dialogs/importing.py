"""What was understood of a source, and the recipe, before the long work."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QSpinBox, QToolButton, QWidget

from lexiview.document.vocabulary import listed_words
from lexiview.errors import LexiViewError
from lexiview.explorer.preview import Preview
from lexiview.gui.dialogs.dialog import Dialog, form
from lexiview.gui.dialogs.skipped import skipped_list
from lexiview.gui.widgets.controls import Choice, button, checkbox, label, panel, row, set_role
from lexiview.limits import MAX_BLOBS
from lexiview.naming import amount
from lexiview.pipeline.build import Build
from lexiview.progress import duration
from lexiview.store.analyses import analysis_name
from lexiview.vision.recipe import DESCRIPTORS, GRID_BLOCKS, MAX_BLOCKS, Recipe

_FEATURES = {
    "dinov2": "DINOv2: the best labels (one download of 88 MB)",
    "classic": "Classic: colour and texture, as in the papers",
}
_REGIONS = {"ncut": "Normalized cuts", "grid": "Grid", "harris": "Patches at Harris corners"}


class ImportDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        preview: Preview,
        existing: Sequence[str],
        accepted: Callable[[Build], None],
        reread: Callable[[], None],
    ) -> None:
        """`existing` names the analyses that the project has already."""
        super().__init__(parent, "Build a project", "Build")
        self._existing = existing
        self.preview, corpus = preview, preview.build.corpus
        self.words = QLineEdit()
        self.words.setPlaceholderText(
            "What to label, such as: cow, sheep, grass. You can add more later"
        )
        self.words.setVisible(not preview.frequency)
        self.reread = button("Read it another way…", self.reject)
        self.reread.clicked.connect(lambda: reread())
        self.reread.setAutoDefault(False)
        self.summary = label("\n".join(_facts(preview)), wrap=True)
        self.skipped = skipped_list(corpus.skipped)
        self.skipped.setMaximumHeight(90)
        left_out = (
            [label(f"{len(corpus.skipped):,} left out", "heading"), self.skipped]
            if corpus.skipped
            else []
        )

        self.features = Choice(_FEATURES, lambda _: self._update(), "Features")
        self.regions = Choice(_REGIONS, lambda _: self._regions_chosen(), "Regions")
        self.blocks, self.blobs = (
            self._number(1, MAX_BLOCKS, GRID_BLOCKS),
            self._number(0, MAX_BLOBS, 0),
        )
        self.kept, self.seed = self._number(1, 100, 100), self._number(0, 2**31 - 1, 0)
        self.blocks.setSuffix(" blocks")
        self.blobs.setSpecialValueText("Chosen for the corpus")
        self.kept.setSuffix("% by information gain")
        self.descriptors = {
            name: checkbox(name.capitalize(), lambda _: self._update()) for name in DESCRIPTORS
        }
        self.separate = checkbox(
            "A codebook for each, so that a region has several blobs", lambda _: self._update()
        )
        self.options = form(
            {
                "Features": self.features,
                "Regions": panel(row(self.regions, self.blocks)),
                "Described by": panel(row(*self.descriptors.values(), None)),
                "": self.separate,
                "Blobs": self.blobs,
                "Blobs kept": self.kept,
                "Seed": self.seed,
            }
        )
        self._folded = panel(self.options)
        self.unfold = QToolButton()
        self.unfold.setText("Features and blobs")
        self.unfold.setCheckable(True)
        self.unfold.setChecked(bool(existing))
        self.unfold.toggled.connect(self._fold)
        self._folded.setVisible(bool(existing))
        self.estimate = label(wrap=True)
        self.lay_out(
            label(corpus.name, "title"),
            self.summary,
            *left_out,
            self.words,
            row(self.unfold, self.reread, None),
            self._folded,
            None,
            self.estimate,
            width=600,
        )
        self._regions_chosen()
        self.accepted.connect(
            lambda: accepted(
                replace(preview.build, recipe=self.recipe(), words=listed_words(self.words.text()))
            )
        )

    def _fold(self, shown: bool) -> None:
        self._folded.setVisible(shown)
        self.adjustSize()

    def _number(self, low: int, high: int, value: int) -> QSpinBox:
        box = QSpinBox()
        box.setRange(low, high)
        box.setValue(value)
        box.valueChanged.connect(lambda: self._update())
        return box

    def recipe(self) -> Recipe:
        recipe = Recipe(
            self.features.value,
            blobs=self.blobs.value() or None,
            informative=self.kept.value() / 100,
            seed=self.seed.value(),
        )
        if recipe.features == "classic":
            regions, blocks = self.regions.value, self.blocks.value()
            descriptors = tuple(name for name, box in self.descriptors.items() if box.isChecked())
            if not descriptors:
                raise LexiViewError("Tick at least one way to describe the regions.")
            regions += str(blocks) if regions == "grid" and blocks != GRID_BLOCKS else ""
            recipe = replace(
                recipe,
                regions=regions,
                descriptors=descriptors,
                separate_codebooks=self.separate.isChecked(),
            )
        return recipe.resolved()

    def _regions_chosen(self) -> None:
        usual = Recipe("classic", self.regions.value).resolved().descriptors or ()
        for name, box in self.descriptors.items():
            box.setChecked(name in usual)
        self._update()

    def _update(self) -> None:
        for line in (1, 2, 3):
            self.options.setRowVisible(line, self.features.value == "classic")
        self.blocks.setVisible(self.regions.value == "grid")
        try:
            recipe, usable = self.recipe(), True
            text = f"This should take about {duration(self.preview.seconds(recipe))}. "
            text += (
                "You can cancel, and resume later."
                if self._existing
                else "You can start within seconds."
            )
            if analysis_name(recipe) in self._existing:
                text = f"This replaces the blobs of '{analysis_name(recipe)}'. "
                text += "Your corrections stay."
        except LexiViewError as error:
            text, usable = str(error), False
        self.estimate.setText(text)
        set_role(self.estimate, "muted" if usable else "bad")
        self.go.setEnabled(usable)


def _facts(preview: Preview) -> list[str]:
    corpus, frequency = preview.build.corpus, preview.frequency
    count, tests = len(corpus.entries), preview.test_count
    facts = [f"{amount(count + corpus.unread, 'image')}. Format: {corpus.format}.", *corpus.notes]
    if corpus.unread:
        facts.append(f"What follows is from a sample of {count:,}. The build reads them all.")
    if corpus.split_given:
        facts.append(f"{count - tests:,} for training and {tests:,} for testing, as given.")
    if corpus.outside:
        facts.append(f"Outside the source's folder: {amount(corpus.outside, 'photo')}.")
    if not frequency:
        return [*facts, "They have no keywords yet. You will tag them by the group."]
    leading = ", ".join(f"{word} ({n:,})" for word, n in frequency.most_common(8))
    facts.append(f"{amount(len(frequency), 'word')}, led by {leading}.")
    if preview.untagged_count:
        facts.append(f"Without keywords: {amount(preview.untagged_count, 'image')}.")
    return facts

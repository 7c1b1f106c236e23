"""Choosing what to export, by which model, and where."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFileDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget

from lexiview.arrays import Ints
from lexiview.document.vocabulary import Vocabulary
from lexiview.explorer.explorer import Explorer
from lexiview.explorer.results import run_on_screen
from lexiview.export.formats import FORMATS
from lexiview.export.request import Request
from lexiview.export.run import obstacle
from lexiview.gui.dialogs.dialog import Dialog, form
from lexiview.gui.dialogs.labelling import threshold_box
from lexiview.gui.widgets.controls import Choice, button, checkbox, label, row, set_role
from lexiview.pipeline.labels import LabelOptions
from lexiview.pipeline.runs import Run
from lexiview.render.plots import TITLES

ALIGNMENTS = {"train": "Training images", "all": "Every tagged image", "none": "No image"}


class WordPicker(QListWidget):
    """Every word, in columns. A click anywhere on one ticks it, and typing jumps to it."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.setAccessibleName("Words to export")
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(True)
        self.setIconSize(QSize(10, 10))
        self.setUniformItemSizes(True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setSelectionMode(QListWidget.SelectionMode.MultiSelection)
        cell = QSize(144, self.fontMetrics().height() + 8)
        self.setFixedHeight(6 * cell.height())
        for name, number in sorted(vocabulary.numbers.items()):
            item = QListWidgetItem(name, self)
            item.setData(Qt.ItemDataRole.DecorationRole, QColor(vocabulary.words[number].colour))
            item.setSizeHint(cell)
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)
        self.itemSelectionChanged.connect(self._tick)
        self._tick()

    @property
    def chosen(self) -> list[str]:
        return sorted(item.text() for item in self.selectedItems())

    def _tick(self) -> None:
        for item in map(self.item, range(self.count())):
            item.setCheckState(Qt.CheckState(2 * item.isSelected()))


class ExportDialog(Dialog):
    def __init__(
        self, parent: QWidget, explorer: Explorer, accepted: Callable[[Request], None]
    ) -> None:
        super().__init__(parent, "Export", "Export")
        self._explorer, self._dataset = explorer, explorer.dataset
        dataset, options = explorer.dataset, explorer.choices.options
        self._images: Ints = explorer.shown.images
        shown = run_on_screen(explorer)
        self._runs = {
            "best": Run(shown.analysis, explorer.settings_for(dataset.best_model)),
            "shown": shown,
        }
        if self._runs["best"] == shown:
            del self._runs["best"]

        titles = {
            name: f"{kind.title}: {kind.summary[0].lower()}{kind.summary[1:]}"
            for name, kind in FORMATS.items()
        }
        self.format = Choice(titles, lambda _: self._update(), "Format")
        self.format.show_value("coco" if dataset.has_photos else "csv")
        self.model = Choice(dict.fromkeys(self._runs, ""), lambda _: self._update(), "Model")
        scopes = {
            "filter": f"The {len(self._images):,} in the current filter",
            "all": f"All {len(dataset):,}",
        }
        if len(self._images) == len(dataset):
            del scopes["filter"]
        self.scope = Choice(scopes, lambda _: self._update(), "Images")
        self.run_lengths = checkbox(
            "Run lengths in place of polygons",
            lambda _: None,
            "The same masks in a smaller file, which Label Studio cannot read",
        )
        subsets = {"all": "All", "some": "Only these, with the rest as background"}
        self.subset = Choice(subsets, lambda _: self._update(), "Words")
        self.words = WordPicker(explorer.document.vocabulary)
        self.words.itemSelectionChanged.connect(self._update)
        self.aligned = Choice(
            ALIGNMENTS, lambda _: None, "Images whose regions are held to their own keywords"
        )
        self.aligned.show_value(options.aligned)
        self.threshold = threshold_box(options.threshold)
        self.folder = QLineEdit(str(Path.home() / f"{dataset.name}-export"))
        self.folder.textChanged.connect(lambda: self._update())
        browse = button("Choose…", self._browse)
        browse.setAutoDefault(False)
        self.note = label(wrap=True)
        self._rows = form(
            {
                "Format": self.format,
                "Masks": self.run_lengths,
                "Model": self.model,
                "Images": self.scope,
                "Words": self.subset,
                "": self.words,
                "Aligned to keywords": self.aligned,
                "Least confidence": self.threshold,
                "Folder": row(self.folder, browse),
            }
        )
        self.lay_out(self._rows, self.note, None, width=640)
        self.accepted.connect(lambda: accepted(self.request()))
        explorer.listeners.append(self._update)
        self.finished.connect(lambda: explorer.listeners.remove(self._update))
        self._update()

    def request(self) -> Request:
        settings = self._runs[self.model.value].settings
        refine = self._explorer.choices.options.refine
        options = LabelOptions(self.aligned.value, self.threshold.value(), refine)
        request = Request(
            Path(self.folder.text()).expanduser(),
            self.format.value,
            settings,
            options,
            words=self.words.chosen if self._rows.isRowVisible(self.words) else (),
            run_lengths=self._rows.isRowVisible(self.run_lengths) and self.run_lengths.isChecked(),
        )
        return replace(request, images=self._images) if self.scope.value == "filter" else request

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Export into", self.folder.text()):
            self.folder.setText(folder)

    def _update(self) -> None:
        explorer, dataset = self._explorer, self._dataset
        if explorer.frame is None or explorer.dataset is not dataset:
            self.reject()
            return
        for place, (name, run) in enumerate(self._runs.items()):
            which = "the best here" if name == "best" else "on screen"
            self.model.setItemText(place, f"{run.caption([])} ({which}): {self._scores(run)}")
        usable = [name for name in self._runs if not self._obstacle(name)]
        if usable and self.model.value not in usable:
            self.model.show_value(usable[0])

        has_masks = FORMATS[self.format.value].needs_regions or self.format.value == "html"
        self._rows.setRowVisible(self.run_lengths, self.format.value == "coco")
        self._rows.setRowVisible(self.subset, has_masks)
        self._rows.setRowVisible(self.words, has_masks and self.subset.value == "some")

        problem = self._problem()
        note = "Your corrections are applied, and reviewed images keep the labels that you saw."
        if not dataset.meta["split_given"]:
            note += (
                " This source gives no split, so the scores above are from a second fit,"
                " which holds some photos out."
            )
        self.note.setText(problem or note)
        set_role(self.note, "bad" if problem else "muted")
        self.go.setEnabled(not problem)
        self.resize(self.width(), self.heightForWidth(self.width()))

    def _scores(self, run: Run) -> str:
        dataset = self._dataset
        if not len(dataset.test_images):
            return "no test images"
        if not (evaluation := self._explorer.slow.get(run, run, partial(run.evaluate, dataset))):
            return "scoring…"
        figures = evaluation.figures()
        keys = ("map", "miou") if dataset.holdout.few_words else ("f1", "map", "miou")
        return ", ".join(f"{TITLES[key]} {figures[key]:.3f}" for key in keys if key in figures)

    def _obstacle(self, run: str) -> str | None:
        return obstacle(self.format.value, self._dataset, self._runs[run].settings.model)

    def _problem(self) -> str | None:
        """What keeps the export from starting."""
        if not self.folder.text().strip():
            return "Choose a folder."
        if self._rows.isRowVisible(self.words) and not self.words.chosen:
            return "Choose at least one word."
        if self.scope.value == "filter" and not len(self._images):
            return "No image passes the current filter."
        return self._obstacle(self.model.value)

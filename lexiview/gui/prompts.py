"""The commands that ask a question before they act, or report afterwards."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QMainWindow

from lexiview.errors import EarlierExport
from lexiview.explorer import editing
from lexiview.explorer.explorer import Explorer
from lexiview.gui.dialogs.skipped import show_skipped
from lexiview.gui.dialogs.word import WordDialog
from lexiview.gui.operations import Operations
from lexiview.gui.widgets.banner import Banner
from lexiview.photos.suffixes import MEDIA_SUFFIXES
from lexiview.pipeline.refinement import SECONDS
from lexiview.progress import Progress, duration
from lexiview.store.database import SUFFIX

if TYPE_CHECKING:
    from lexiview.export.destination import Report
    from lexiview.export.request import Request

_OPENABLE = (
    f"Projects and sources (*{SUFFIX} *.csv *.tsv *.txt *.xlsx *.arff *.json *.yaml);;All files (*)"
)


@dataclass(frozen=True)
class Prompts:
    window: QMainWindow
    explorer: Explorer
    operations: Operations
    banner: Banner

    def with_file(self, title: str, use: Callable[[Path], None]) -> None:
        if name := QFileDialog.getOpenFileName(self.window, title, "", _OPENABLE)[0]:
            use(Path(name))

    def with_folder(self, title: str, use: Callable[[Path], None]) -> None:
        if name := QFileDialog.getExistingDirectory(self.window, title):
            use(Path(name))

    def with_photos(self, use: Callable[[list[Path]], None]) -> None:
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in sorted(MEDIA_SUFFIXES))
        kinds = f"Photos and videos ({patterns})"
        if names := QFileDialog.getOpenFileNames(self.window, "Photos to label", "", kinds)[0]:
            use(list(map(Path, names)))

    def with_word(
        self,
        title: str,
        question: str,
        use: Callable[[str], None],
        known: str = " ",
        new: str = " ",
    ) -> None:
        """`known` and `new` are remarks on the word typed so far, which stands for their {}."""
        words = self.explorer.document.vocabulary.numbers

        def accepted(word: str) -> None:
            with self.explorer.reporting():
                use(word)

        def remark(word: str) -> str:
            return (known if word in words else new).format(word)

        WordDialog(self.window, title, question, list(words), remark, accepted).open()

    def correct(self, title: str, correction: editing.Correction, whole_blob: bool) -> None:
        if not whole_blob:
            editing.correct_region(self.explorer, title, correction)
            return
        work = editing.correct_blob(self.explorer, title, correction)
        self.operations.run("Correcting", work, self.edited, abandoned=self.explorer.show_document)

    def edited(self, report: str) -> None:
        self.explorer.show_document()
        self.banner.say(report)

    def relabel(self, whole_blob: bool) -> None:
        count = len(editing.blob_regions(self.explorer)[0]) if whole_blob else 1
        subject = f"{count:,} regions of blob {self.explorer.blob}" if whole_blob else "this region"
        self.with_word(
            "Relabel",
            f"The word for {subject}:",
            lambda word: self.correct("relabelling", editing.relabelling(word), whole_blob),
            new="“{}” is a new word.",
        )

    def rename(self, old: str) -> None:
        self.with_word(
            "Rename",
            f"A new name for “{old}”, or a word to merge it with:",
            lambda word: editing.rename(self.explorer, old, word),
            known="This merges the two into “{}”, and retrains.",
        )

    def import_labels(self, source: Path) -> None:
        from lexiview.pipeline.importing import Imported, import_labels

        dataset, editor = self.explorer.dataset, self.explorer.editor

        def done(imported: Imported) -> None:
            self.edited(text := str(imported))
            if imported.conflicts:
                self.banner.say(text, "Show them", self._show_conflicts)
            elif skipped := imported.skipped:
                text += f" {len(skipped):,} left out."
                self.banner.say(text, "List them", lambda: show_skipped(self.window, skipped))

        self.operations.run(
            "Importing",
            lambda progress: import_labels(dataset, editor, source, progress=progress),
            done,
            abandoned=self.explorer.show_document,
        )

    def _show_conflicts(self) -> None:
        self.explorer.set_task("label")
        self.explorer.set_filter(review="conflicting")

    def toggle_refining(self) -> None:
        explorer, refine = self.explorer, not self.explorer.choices.options.refine
        explorer.set_options(refine=refine)
        self.banner.hide()
        left = ~explorer.document.where("reviewed") & ~explorer.document.where("excluded")

        def refine_all() -> None:
            labels = explorer.shown.labels
            self.operations.run(
                "Refining",
                partial(labels.finish, np.flatnonzero(left)),
                lambda _: explorer.notify(),
            )

        if refine:
            self.banner.say(
                f"Refining takes about {SECONDS} seconds a photo. Each is refined when it is shown "
                f"or exported, and is then kept: at most {duration(SECONDS * sum(left))} for the "
                f"{left.sum():,} unreviewed.",
                "Refine them all now",
                refine_all,
            )

    def set_unlabelled(self) -> None:
        from lexiview.gui.dialogs.labelling import LabellingDialog

        LabellingDialog(self.window, self.explorer).show()

    def export(self) -> None:
        from lexiview.gui.dialogs.exporting import ExportDialog

        self.operations.check_free()

        def accepted(request: "Request") -> None:
            dataset, document = self.explorer.dataset, self.explorer.document

            def write(overwrite: bool, progress: Progress) -> "Report":
                again = replace(request, overwrite=overwrite)
                return again.export(dataset.having(document), document, progress)

            with self.explorer.reporting():
                self._write(write)

        ExportDialog(self.window, self.explorer, accepted).open()

    def save_figures(self, folder: Path) -> None:
        dataset, document = self.explorer.dataset, self.explorer.document
        settings = self.explorer.choices.settings

        def write(overwrite: bool, progress: Progress) -> "Report":
            from lexiview.export.figures import save_figures

            now = dataset.having(document)
            return save_figures(now, document.vocabulary, folder, [], settings, overwrite, progress)

        self._write(write)

    def _write(self, write: Callable[[bool, Progress], "Report"], overwrite: bool = False) -> None:
        def done(report: "Report") -> None:
            address = QUrl.fromLocalFile(str(report.folder))
            text = " ".join([f"Wrote {report.contents} to {report.folder}.", *report.notes])
            self.banner.say(text, "Show the folder", lambda: QDesktopServices.openUrl(address))

        def failed(error: Exception) -> None:
            self.banner.show_error(error)
            if isinstance(error, EarlierExport):
                self.banner.say(str(error), "Replace it", lambda: self._write(write, True))

        self.operations.run("Exporting", lambda progress: write(overwrite, progress), done, failed)

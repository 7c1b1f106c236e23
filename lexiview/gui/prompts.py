"""The commands that ask a question before they act."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog

from lexiview.errors import EarlierExport
from lexiview.explorer import editing
from lexiview.gui.dialogs.word import WordDialog
from lexiview.photos.suffixes import MEDIA_SUFFIXES
from lexiview.progress import Progress
from lexiview.store.database import SUFFIX

if TYPE_CHECKING:
    from lexiview.export.destination import Report
    from lexiview.export.request import Request
    from lexiview.gui.window import Window

_OPENABLE = (
    f"Projects and sources (*{SUFFIX} *.csv *.tsv *.txt *.xlsx *.arff *.json);;All files (*)"
)


def open_file(window: "Window") -> None:
    if name := QFileDialog.getOpenFileName(window, "Open a project or a source", "", _OPENABLE)[0]:
        window.open(Path(name))


def open_folder(window: "Window") -> None:
    if name := QFileDialog.getExistingDirectory(window, "Open a folder of tagged photos"):
        window.open(Path(name))


def add_photos(window: "Window") -> None:
    patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in sorted(MEDIA_SUFFIXES))
    if names := QFileDialog.getOpenFileNames(
        window, "Photos to label", "", f"Photos and videos ({patterns})"
    )[0]:
        window.builder.add_photos(list(map(Path, names)))


def relabel(window: "Window", whole_blob: bool) -> None:
    explorer = window.explorer
    count, words = len(editing.regions_in_scope(explorer, whole_blob)), explorer.shown.labels.words
    subject = f"all {count:,} regions of blob {explorer.blob}" if whole_blob else "this region"
    WordDialog(
        window,
        "Relabel",
        f"The word for {subject}:",
        words,
        lambda word: " " if word in words else f"“{word}” is a new word.",
        lambda word: window.attempt(lambda: editing.relabel(explorer, word, whole_blob)),
    ).open()


def rename(window: "Window") -> None:
    explorer, old = window.explorer, window.explorer.word or ""
    words = explorer.shown.labels.words
    WordDialog(
        window,
        "Rename",
        f"A new name for “{old}”, or a word to merge it with:",
        words,
        lambda word: (
            f"This merges the two into “{word}”, and retrains."
            if word in words and word != old
            else " "
        ),
        lambda word: window.attempt(lambda: editing.rename(explorer, old, word)),
    ).open()


def set_unlabelled(window: "Window") -> None:
    from lexiview.gui.dialogs.labelling import LabellingDialog

    LabellingDialog(window, window.explorer).show()


def export(window: "Window") -> None:
    from lexiview.gui.dialogs.exporting import ExportDialog

    ExportDialog(
        window, window.explorer, lambda request: window.attempt(lambda: _export(window, request))
    ).open()


def _export(window: "Window", request: "Request") -> None:
    project = window.explorer.project
    _write(
        window,
        lambda overwrite, progress: replace(request, overwrite=overwrite).export(project, progress),
    )


def save_figures(window: "Window") -> None:
    project, settings = window.explorer.project, window.explorer.choices.settings

    def write(overwrite: bool, progress: Progress) -> "Report":
        from lexiview.export.figures import save_figures

        return save_figures(project, Path(folder), [], settings, overwrite, progress)

    if folder := QFileDialog.getExistingDirectory(window, "Save every figure into"):
        _write(window, write)


def _write(
    window: "Window", write: Callable[[bool, Progress], "Report"], overwrite: bool = False
) -> None:
    def done(report: "Report") -> None:
        address = QUrl.fromLocalFile(str(report.folder))
        text = " ".join([f"Wrote {report.contents} to {report.folder}.", *report.notes])
        window.banner.say(text, "Show the folder", lambda: QDesktopServices.openUrl(address))

    def failed(error: Exception) -> None:

        window.banner.show_error(error)
        if isinstance(error, EarlierExport):
            window.banner.say(str(error), "Replace it", lambda: _write(window, write, True))

    window.tasks.run("Exporting", lambda progress: write(overwrite, progress), done, failed)

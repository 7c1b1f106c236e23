"""Saving one chart or overlay to a file that the user names."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMainWindow

from lexiview.errors import LexiViewError
from lexiview.explorer.lanes import Lane, Post
from lexiview.gui.widgets.canvas import Scene
from lexiview.render.charts import Chart, Sheet
from lexiview.render.overlay import Tints

_TYPES = {
    "PNG picture (*.png)": ".png",
    "SVG drawing (*.svg)": ".svg",
    "PDF (*.pdf)": ".pdf",
    "Data as CSV (*.csv)": ".csv",
}


class Saver:
    def __init__(
        self, window: QMainWindow, post: Post, failed: Callable[[Exception], None]
    ) -> None:
        self._window, self._failed = window, failed
        self.lane = Lane("saving", post)
        self._folder = Path()

    def save_chart(self, chart: Chart) -> None:
        self._save(chart.title, lambda path: _write_chart(chart, path))

    def save_overlay(self, scene: Scene, data: Sheet) -> None:
        def write(path: Path) -> None:
            from lexiview.render.saving import save_overlay

            if path.suffix.lower() == ".csv":
                _write_chart(data, path)
                return
            regions = scene.picture.stencil.regions
            tints = scene.tints or Tints.clear(int(regions.max()) + 1)
            save_overlay(scene.picture.pixels[..., :3], regions, tints, scene.fill, path)

        self._save(f"{Path(data.title).stem} overlay", write)

    def _save(self, title: str, write: Callable[[Path], None]) -> None:
        suggested = self._folder / (re.sub(r"\W+", "-", title).strip("-").lower() + ".png")
        try:
            path = ask_save_path(self._window, suggested, _TYPES)
        except LexiViewError as error:
            self._failed(error)
            return
        if path is None:
            return
        self._folder = path.parent
        status = self._window.statusBar()
        self.lane.submit(
            path,
            lambda _: write(path),
            lambda _: status.showMessage(f"Saved {path}", 6000),
            self._failed,
        )


def ask_save_path(window: QMainWindow, suggested: Path, types: Mapping[str, str]) -> Path | None:
    """`types` maps the dialog's filters to their suffixes."""
    name, kind = QFileDialog.getSaveFileName(window, "Save as", str(suggested), ";;".join(types))
    if not name or Path(name).suffix.lower() in types.values():
        return Path(name) if name else None
    path = Path(name + types.get(kind, suggested.suffix))
    if path.exists():
        # The dialog asked about the name without its suffix, so not about this file.
        raise LexiViewError(f"{path}: this file exists. To replace it, choose it by its full name.")
    return path


def _write_chart(chart: Chart, path: Path) -> None:
    from lexiview.render.saving import save_chart

    save_chart(chart, path)

"""A project made ready for the window, off the window's thread."""

from dataclasses import dataclass
from pathlib import Path

from lexiview.explorer.saved_state import Choices, recall
from lexiview.pipeline.dataset import Dataset, read_project
from lexiview.pipeline.editor import Editor
from lexiview.pipeline.relocation import missing_photos
from lexiview.store.migration import open_file


@dataclass(frozen=True)
class Opened:
    dataset: Dataset
    editor: Editor
    choices: Choices
    photos_missing: bool

    @classmethod
    def of(cls, path: Path, analysis: str | None = None) -> "Opened":
        dataset, document, status = read_project(open_file(path), analysis)
        dataset = dataset.on(analysis or dataset.meta["shown"]).prepared()
        editor = Editor(dataset.album, document, status)
        return cls(dataset, editor, recall(dataset), bool(missing_photos(dataset)))

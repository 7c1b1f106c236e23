"""The shipped sample project. Work on it goes to a copy in the user's data folder."""

from contextlib import suppress
from pathlib import Path

from lexiview.errors import LexiViewError
from lexiview.locations import SAMPLE_FOLDER, SAMPLE_PROJECT, data_folder
from lexiview.pipeline.dataset import read_project
from lexiview.pipeline.relocation import find_photos, save_as
from lexiview.store.database import ProjectFile
from lexiview.store.lock import claim
from lexiview.store.migration import open_file
from lexiview.store.renewal import is_behind, take_derived


def sample_copy() -> Path:
    copy, shipped = data_folder() / SAMPLE_PROJECT.name, ProjectFile(SAMPLE_PROJECT.resolve())
    if not copy.exists():
        save_as(shipped, copy, chosen=False)
        return copy
    file = open_file(copy)
    if is_behind(file, shipped):
        # Another window may have it open. It is renewed the next time.
        with suppress(LexiViewError):
            lock = claim(file.path)
            try:
                take_derived(file, shipped)
            finally:
                lock.release()
    # The photos stay with the installed LexiView, which may have moved since.
    find_photos(read_project(file)[0], SAMPLE_FOLDER)
    return copy

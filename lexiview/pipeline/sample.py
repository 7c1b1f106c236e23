"""The shipped sample project. Work on it goes to a copy in the user's data folder."""

from pathlib import Path

from lexiview.locations import SAMPLE_FOLDER, SAMPLE_PROJECT, data_folder
from lexiview.pipeline.project import load
from lexiview.pipeline.relocation import find_photos, save_as


def sample_copy() -> Path:
    copy = data_folder() / SAMPLE_PROJECT.name
    if copy.exists():
        # The photos stay with the installed LexiView, which may have moved since.
        find_photos(load(copy), SAMPLE_FOLDER)
    else:
        save_as(SAMPLE_PROJECT, copy)
    return copy

"""Where shipped files and the user's own files are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent
# A wheel holds the shipped folders inside the package; a checkout holds them beside it.
_SHIPPED = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent

RESOURCES = _SHIPPED / "resources"
SAMPLE_FOLDER = _SHIPPED / "sample_data"
SAMPLE_PROJECT = SAMPLE_FOLDER / "sample.lexiview"
EXPORT_MANIFEST = "lexiview-export.json"
"""Marks a folder as an export, and so as no part of a source that it lies in."""


def data_folder() -> Path:
    """Holds the window's settings, downloaded corpora, and projects that the window made."""
    return _user_folder("LEXIVIEW_HOME", platformdirs.user_data_path("LexiView", False))


def cache_folder() -> Path:
    """Holds what can be made again, such as the prepared network."""
    return _user_folder("LEXIVIEW_CACHE", platformdirs.user_cache_path("LexiView", False))


def _user_folder(variable: str, default: Path) -> Path:
    folder = Path(os.environ.get(variable) or default)
    folder.mkdir(parents=True, exist_ok=True)
    return folder

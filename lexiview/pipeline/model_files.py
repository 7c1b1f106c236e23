"""The user's own models, from objects or from files that they name."""

import csv
import runpy
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from lexiview.errors import LexiViewError
from lexiview.models import own
from lexiview.models.data import Training
from lexiview.models.interface import Model

SUFFIXES = (".py", ".npy", ".csv")
AnyModel = str | PathLike[str] | Model | Callable[..., ArrayLike]


def model_name(model: AnyModel, training: Training) -> str:
    """A name that `parse_runs` takes. Never call it with text that came from a project."""
    if isinstance(model, str) and not model.lower().endswith(SUFFIXES):
        return model
    if not isinstance(model, str | PathLike):
        return own.adopt(model)
    path = Path(model)
    try:
        if path.suffix.lower() == ".py":
            return own.adopt(_function(path), path.stem)
        table, words = _csv_table(path) if path.suffix.lower() == ".csv" else (np.load(path), None)
    except OSError as error:
        raise LexiViewError(f"{path}: cannot be read ({error.strerror or error}).") from error
    except (ValueError, EOFError, csv.Error) as error:
        raise LexiViewError(
            f"{path}: a model is a .py file with a function `fit`, a words × blobs array in a "
            ".npy file, or a UTF-8 .csv table with the headings word, blob 0, blob 1..."
        ) from error
    return own.adopt(own.table_model(table, training, path.stem, words))


def model_names(models: AnyModel | Sequence[AnyModel], training: Training) -> list[str]:
    if isinstance(models, str) or not isinstance(models, Sequence):
        return [model_name(models, training)]
    return [model_name(model, training) for model in models]


def _function(path: Path) -> Callable[..., ArrayLike]:
    path.stat()
    try:
        function: Callable[..., ArrayLike] | None = runpy.run_path(str(path)).get("fit")
    except (Exception, SystemExit) as error:
        raise own.failure(path, error) from error
    if not callable(function):
        raise LexiViewError(f"{path}: it defines no function `fit(training, ...)`.")
    return function


def _csv_table(path: Path) -> tuple[ArrayLike, list[str]]:
    """As the `table` export and the Table view write it, with the blobs in any order."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = filter(None, csv.reader(file))
    blobs = [int(heading.removeprefix("blob")) for heading in header[1:]]
    table = np.array([row[1:] for row in rows], float).reshape(len(rows), len(blobs))
    # Words that a spreadsheet would take for formulas are written after an apostrophe.
    words = [row[0][1:] if row[0][:2] in ("'=", "'+", "'-", "'@") else row[0] for row in rows]
    return table[:, np.argsort(blobs)], words

"""The user's own models: a fitted model, or a function that returns a table.

They are known by a key, like the built-in ones, for as long as the process runs. A project stores
no more of one than that key, so opening a project never runs code.
"""

import inspect
import re
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lexiview.caching import Cache
from lexiview.errors import LexiViewError
from lexiview.models.data import Training
from lexiview.models.interface import Model, Settings
from lexiview.models.table import TableModel

PREFIX = "own-"


@dataclass(frozen=True, eq=False)
class OwnTable(TableModel):
    name: str = field(kw_only=True)


@dataclass(frozen=True, eq=False)
class Own:
    title: str
    source: Model | Callable[..., ArrayLike]
    iterates: bool = False
    parameter: str = ""
    """The function's first argument after `training`, other than `iterations`."""
    default: float | None = None

    def obstacle(self, training: Training) -> str | None:
        model, blobs = self.source, training.images.region_blobs.shape[1]
        if isinstance(model, TableModel) and (own := model.table.shape[1]) != blobs:
            return f"'{self.title}' has {own:,} blobs, and this analysis has {blobs:,}."
        movable = isinstance(model, OwnTable) or not isinstance(model, Model)
        if not movable and model.words != training.words:  # type: ignore[union-attr]
            return f"'{self.title}' was fitted to other words than this project's."
        return None

    def fit(self, training: Training, settings: Settings) -> Model:
        model = self.source
        if isinstance(model, OwnTable) and model.words != training.words:
            model = table_model(model.table, training, model.name, model.words)
        if not isinstance(model, Model):
            value = settings.alpha if self.parameter == "alpha" else settings.parameter
            arguments: dict[str, float | None] = {self.parameter: value} if self.parameter else {}
            if self.iterates:
                arguments["iterations"] = settings.iterations
            try:
                table = model(training, **arguments)
            except Exception as error:
                raise failure(self.title, error) from error
            model = table_model(table, training, self.title)
        return model.leaving(settings.unlabelled) if isinstance(model, TableModel) else model


_known = Cache(2**30)
_latest: dict[str, str] = {}
"""Each title's newest key."""
_numbers = count(1)


def find(key: str) -> Own | None:
    found: Own | None = _known.get(key)
    return found


def keys() -> list[str]:
    return [key for key in _latest.values() if key in _known]


def adopt(source: Any, title: str = "") -> str:
    """The key of a model or a function, which `catalogue` then accepts as a model's name."""
    if not isinstance(source, Model) and not callable(source):
        raise LexiViewError(
            f"A model is a name, a function or a fitted model, not {type(source).__name__}. "
            "For an array, use project.from_table."
        )
    named = getattr(source, "func", source)
    title = title or getattr(named, "name", "") or getattr(named, "__name__", type(named).__name__)
    if (known := find(_latest.get(title, ""))) and known.source is source:
        return _latest[title]
    own = Own(title, source) if isinstance(source, Model) else _of_function(title, source)
    key = _latest[title] = f"{PREFIX}{next(_numbers)}-{re.sub(r'[^a-z0-9]+', '-', title.lower())}"
    _known.put(key, own, 3 * source.table.nbytes if isinstance(source, TableModel) else 1000)
    return key


def _of_function(title: str, function: Callable[..., ArrayLike]) -> Own:
    later = list(inspect.signature(function).parameters.values())[1:]
    own = Own(title, function, any(each.name == "iterations" for each in later))
    for each in later:
        number = isinstance(each.default, Real) and not isinstance(each.default, bool)
        if each.name == "alpha" or (number and each.name != "iterations"):
            return replace(own, parameter=each.name, default=each.default if number else None)
    return own


def table_model(
    table: ArrayLike, training: Training, name: str, words: Sequence[str] | None = None
) -> OwnTable:
    """From (words, blobs) scores, whose rows are `words` or else the training words.

    Scores outside 0 to 1 are shifted and scaled into it, which changes no ranking.
    """
    shape = len(training.words if words is None else words), training.images.region_blobs.shape[1]
    try:
        values = np.array(getattr(table, "toarray", lambda: table)(), np.float64)
    except (TypeError, ValueError) as error:
        raise LexiViewError(f"'{name}': a table must be an array of numbers.") from error
    if values.shape != shape:
        raise LexiViewError(f"'{name}': a table is words × blobs, {shape}, not {values.shape}.")
    if not np.isfinite(values).all():
        raise LexiViewError(f"'{name}': its table holds NaN or infinity.")
    values -= values.min(initial=0)
    values /= values.max(initial=1)
    if words is not None:
        rows = {word: j for j, word in enumerate(words)}
        if rows.keys().isdisjoint(training.words):
            raise LexiViewError(f"'{name}': none of its rows is named for a training word.")
        values = np.vstack([values, np.zeros(shape[1])])[[rows.get(w, -1) for w in training.words]]
    return OwnTable(training.words, values.astype(np.float32), name=name)


def failure(subject: object, error: BaseException) -> LexiViewError:
    """For an exception in the user's code, with the line of theirs that it came through."""
    theirs = [f for f in traceback.extract_tb(error.__traceback__)[1:] if "runpy" not in f.filename]
    place = f" in line {theirs[0].lineno} of {Path(theirs[0].filename).name}" if theirs else ""
    return LexiViewError(f"{subject}: {type(error).__name__}{place}: {error}")

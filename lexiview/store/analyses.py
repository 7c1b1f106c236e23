"""An analysis: one recipe's regions and blobs for every image of a project."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

from lexiview.arrays import Array, Floats, Ints
from lexiview.store.database import pack, unpack
from lexiview.vision.recipe import Recipe

GIVEN_BLOBS = "blobs"
"""The name of the one analysis in a corpus of blobs."""


@dataclass(frozen=True, eq=False)
class Analysis:
    name: str
    recipe: Recipe | None
    """None in a corpus of blobs."""
    starts: Ints
    """(images + 1,): where each image's regions begin."""
    blobs: Ints
    """(regions, codebooks): each region's blobs, or -1."""
    blob_count: int
    areas: Floats
    descriptions: Ints
    """(images,): rows of the descriptions table. Empty in a corpus of blobs."""
    codebook: dict[str, Array]
    """Empty where the blobs were given."""
    codebook_sources: Ints
    """The descriptions of the training images that shaped the codebook."""
    overlaps: Ints
    """(n, 4): image, its region (or -1 for none), class and pixel count, from test masks."""
    version: int = 1
    """Of the algorithm that made the regions and features."""


def analysis_name(recipe: Recipe) -> str:
    """Recipes that give the same regions and features share a name."""
    if recipe.is_given:
        return str(recipe.regions)
    parts = [recipe.features]
    if recipe.regions != Recipe(recipe.features).resolved().regions:
        parts.append(str(recipe.regions))
    if recipe.descriptors != Recipe(recipe.features, recipe.regions).resolved().descriptors:
        parts += recipe.descriptors or ()
    return "-".join(parts)


def analysis_names(database: sqlite3.Connection) -> tuple[str, ...]:
    return tuple(name for (name,) in database.execute("SELECT name FROM analyses ORDER BY rowid"))


def read_analysis(database: sqlite3.Connection, name: str) -> Analysis:
    query = "SELECT recipe, version, arrays FROM analyses WHERE name = ?"
    recipe, version, data = database.execute(query, [name]).fetchone()
    arrays: dict[str, Any] = unpack(data)
    codebook = {
        key.removeprefix("codebook/"): arrays.pop(key)
        for key in list(arrays)
        if key.startswith("codebook/")
    }
    arrays["blob_count"] = int(arrays["blob_count"])
    return Analysis(name, _recipe(recipe), codebook=codebook, version=version, **arrays)


def write_analyses(database: sqlite3.Connection, analyses: Sequence[Analysis]) -> None:
    """Replace them all."""
    database.execute("DELETE FROM analyses")
    for analysis in analyses:
        _write_analysis(database, analysis)


def _write_analysis(database: sqlite3.Connection, analysis: Analysis) -> None:
    arrays = {
        field.name: getattr(analysis, field.name)
        for field in fields(analysis)
        if field.name not in ("name", "recipe", "codebook", "version")
    }
    arrays |= {f"codebook/{key}": value for key, value in analysis.codebook.items()}
    recipe = analysis.recipe and json.dumps(asdict(analysis.recipe))
    database.execute(
        "INSERT INTO analyses VALUES (?, ?, ?, ?)",
        [analysis.name, recipe, analysis.version, pack(arrays)],
    )


def _recipe(text: str | None) -> Recipe | None:
    if text is None:
        return None
    values = json.loads(text)
    return Recipe(**values | {"descriptors": tuple(values["descriptors"])})

"""From described photos, or from given blobs, to an analysis."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from lexiview.arrays import Ints
from lexiview.document.entries import Entry, Skipped
from lexiview.errors import LexiViewError
from lexiview.models.data import Images, Training, blob_matrix
from lexiview.pipeline.staging import Staged
from lexiview.progress import Progress
from lexiview.sources.masks import load_mask
from lexiview.store.analyses import GIVEN_BLOBS, Analysis, analysis_name
from lexiview.store.descriptions import read_areas, read_features, read_regions
from lexiview.vision.codebook import Codebook, default_blob_count, learned_blob_count
from lexiview.vision.recipe import Recipe
from lexiview.vision.resize import resize_regions

_CODEBOOK_REGIONS = 150_000
_CHUNK = 500
_NONE = np.empty(0, np.int64)
_NO_OVERLAPS = np.empty((0, 4), np.int64)


def is_training(entry: Entry) -> bool:
    return entry.split == "train" and bool(entry.keywords)


def of_blobs(entries: Sequence[Entry], blob_count: int) -> Analysis:
    counts = np.array([len(entry.blobs or ()) for entry in entries])
    blobs = np.array([blob for entry in entries for blob in entry.blobs or ()], np.int32)
    areas = np.repeat(1 / np.maximum(counts, 1), counts).astype(np.float32)
    starts = np.concatenate([[0], np.cumsum(counts)])
    return Analysis(
        GIVEN_BLOBS, None, starts, blobs[:, None], blob_count, areas, _NONE, {}, _NONE, _NO_OVERLAPS
    )


def of_photos(
    path: Path,
    entries: Sequence[Entry],
    descriptions: Ints,
    recipe: Recipe,
    reuse: Analysis | None,
    progress: Progress,
) -> Analysis:
    """Give every region its blobs, from the codebook of `reuse` or else from a new one."""
    areas = read_areas(path, descriptions)
    counts = np.array([len(image) for image in areas])
    starts = np.concatenate([[0], np.cumsum(counts)])
    rows = np.flatnonzero([is_training(entry) for entry in entries])
    keywords = [entries[row].keywords for row in rows.tolist()]
    if reuse:
        codebook, sources = Codebook.from_arrays(reuse.codebook), reuse.codebook_sources
    else:
        sources = descriptions[rows]
        codebook = _new_codebook(path, sources, counts[rows], keywords, recipe, progress)

    parts = []
    for start in range(0, len(descriptions), _CHUNK):
        progress("Assigning blobs", start, len(descriptions))
        features = read_features(path, descriptions[start : start + _CHUNK])
        parts.append(codebook.assign(features.regions))
    blobs = np.concatenate(parts, dtype=np.int32)

    if not reuse and recipe.informative < 1:
        from lexiview.vision.selection import informative_blobs

        matrix = blob_matrix(blobs, codebook.blob_count)
        images = Images(starts, matrix, np.concatenate(areas), descriptions)
        training = Training.of(images.take(rows), keywords)
        kept = informative_blobs(training.images.blob_counts, training.keywords, recipe.informative)
        codebook = codebook.keeping(kept)
        blobs[~kept[blobs]] = -1
    return Analysis(
        analysis_name(recipe), recipe, starts, blobs, codebook.blob_count, np.concatenate(areas),
        descriptions, codebook.to_arrays(), sources, _NO_OVERLAPS,
    )  # fmt: skip


def codebook_holds(old: Analysis, recipe: Recipe, training: Ints) -> bool:
    """Whether new photos can be taken in on the old codebook.

    Not if a photo that shaped it has changed or become a test image, nor once it has seen less
    than half of the training images.
    """
    sources = old.codebook_sources
    unchanged = old.recipe == recipe and bool(np.isin(sources, training).all())
    return unchanged and 2 * len(sources) >= len(training)


def _new_codebook(
    path: Path,
    descriptions: Ints,
    counts: Ints,
    keywords: Sequence[Sequence[str]],
    recipe: Recipe,
    progress: Progress,
) -> Codebook:
    order = np.random.default_rng(recipe.seed).permutation(len(descriptions))
    sample = np.sort(order[np.cumsum(counts[order]) <= _CODEBOOK_REGIONS])
    features = read_features(path, descriptions[sample]).regions
    blobs = recipe.blobs
    if blobs is None and recipe.features == "classic":
        blobs = default_blob_count(int(counts.sum()), len(counts))
    elif blobs is None:
        blobs = learned_blob_count(int(counts.sum()), len(set().union(*keywords)))
    return Codebook.fit(features, recipe, blobs, progress)


def with_truth(
    path: Path,
    analysis: Analysis,
    entries: Sequence[Entry],
    staged: Sequence[Staged],
    class_count: int,
    progress: Progress,
) -> tuple[Analysis, list[Skipped]]:
    """Count how each test image's true mask falls on its regions, so that scoring is instant."""
    masked = [(row, e.mask) for row, e in enumerate(entries) if e.mask and e.split == "test"]
    parts, skipped = [_NO_OVERLAPS], []
    for done, (row, source) in enumerate(masked):
        progress("Reading masks", done, len(masked))
        size = staged[row].width, staged[row].height
        try:
            mask = load_mask(source, size)
            if mask.max() >= class_count:
                raise LexiViewError(f"{source}: value {mask.max()} has no line in classes.txt.")
        except LexiViewError as error:
            skipped.append(Skipped(f"the mask of {entries[row].name}", str(error)))
            continue
        regions = resize_regions(read_regions(path, staged[row].description), size)
        scored = mask >= 0
        pixels = np.bincount((regions[scored].astype(np.int32) + 1) * class_count + mask[scored])
        cells = np.flatnonzero(pixels)
        region, kind = np.divmod(cells, class_count)
        parts.append(np.stack([np.full(len(cells), row), region - 1, kind, pixels[cells]], axis=1))
    return replace(analysis, overlaps=np.concatenate(parts)), skipped

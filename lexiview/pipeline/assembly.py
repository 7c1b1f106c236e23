"""From described photos, or from given blobs, to an analysis."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexiview.arrays import Ints
from lexiview.document.entries import Entry, Skipped
from lexiview.errors import LexiViewError
from lexiview.models.data import Images, Training, blob_matrix, spans
from lexiview.progress import Progress
from lexiview.sources.masks import load_mask
from lexiview.store.analyses import GIVEN_BLOBS, Analysis, analysis_name
from lexiview.store.database import ProjectFile
from lexiview.store.descriptions import read_areas, read_features, read_regions
from lexiview.store.images import Record
from lexiview.vision.codebook import Codebook, default_blob_count, learned_blob_count
from lexiview.vision.recipe import Recipe
from lexiview.vision.resize import resize_regions

_CODEBOOK_REGIONS = 150_000
_CHUNK = 500
_NONE = np.empty(0, np.int64)
_NO_OVERLAPS = np.empty((0, 4), np.int64)


def training_side(entries: Sequence[Entry]) -> Ints:
    """The images that may shape a codebook, tagged or not."""
    return np.flatnonzero([entry.split == "train" for entry in entries])


def of_blobs(entries: Sequence[Entry], blob_count: int) -> Analysis:
    counts = np.array([len(entry.blobs or ()) for entry in entries])
    blobs = np.array([blob for entry in entries for blob in entry.blobs or ()], np.int32)
    areas = np.repeat(1 / np.maximum(counts, 1), counts).astype(np.float32)
    starts = np.concatenate([[0], np.cumsum(counts)])
    return Analysis(
        GIVEN_BLOBS, None, starts, blobs[:, None], blob_count, areas, _NONE, {}, _NONE, _NO_OVERLAPS
    )


def of_numbers(recipe: Recipe, descriptions: Ints, blobs: Sequence[Ints]) -> Analysis:
    """Each description's given blob numbers, for `of_photos` to reuse."""
    starts, joined = np.cumsum([0, *map(len, blobs)]), np.concatenate(blobs)[:, None]
    return Analysis(
        analysis_name(recipe), recipe, starts, joined, max(int(joined.max()) + 1, 1), np.empty(0),
        descriptions, {}, _NONE, _NO_OVERLAPS,
    )  # fmt: skip


def of_photos(
    file: ProjectFile,
    entries: Sequence[Entry],
    descriptions: Ints,
    recipe: Recipe,
    reuse: Analysis | None,
    progress: Progress,
) -> Analysis:
    """Give every region its blobs, from the codebook of `reuse` or else from a new one."""
    areas = read_areas(file, descriptions)
    counts = np.array([len(image) for image in areas])
    starts = np.concatenate([[0], np.cumsum(counts)])
    if reuse and not reuse.codebook:
        order = np.argsort(reuse.descriptions)
        old = order[np.searchsorted(reuse.descriptions, descriptions, sorter=order)]
        return replace(
            reuse,
            starts=starts,
            blobs=reuse.blobs[spans(reuse.starts[old], reuse.starts[old + 1])],
            areas=np.concatenate(areas),
            descriptions=descriptions,
        )
    shaping = training_side(entries)
    keywords = [entries[image].keywords for image in shaping.tolist()]
    if reuse:
        codebook, sources = Codebook.from_arrays(reuse.codebook), reuse.codebook_sources
    else:
        sources = descriptions[shaping]
        codebook = _new_codebook(file, sources, counts[shaping], keywords, recipe, progress)

    parts = []
    for start in range(0, len(descriptions), _CHUNK):
        progress("Assigning blobs", start, len(descriptions))
        features = read_features(file, descriptions[start : start + _CHUNK])
        parts.append(codebook.assign(features.regions))
    blobs = np.concatenate(parts, dtype=np.int32)

    if not reuse and recipe.informative < 1 and any(keywords):
        from lexiview.vision.selection import informative_blobs

        matrix = blob_matrix(blobs, codebook.blob_count)
        images = Images(starts, matrix, np.concatenate(areas), descriptions)
        tagged = shaping[list(map(bool, keywords))]
        training = Training.of(images.take(tagged), list(filter(None, keywords)))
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
    if not old.codebook:
        return True
    sources = old.codebook_sources
    unchanged = old.recipe == recipe and bool(np.isin(sources, training).all())
    return unchanged and 2 * len(sources) >= len(training)


def _new_codebook(
    file: ProjectFile,
    descriptions: Ints,
    counts: Ints,
    keywords: Sequence[Sequence[str]],
    recipe: Recipe,
    progress: Progress,
) -> Codebook:
    order = np.random.default_rng(recipe.seed).permutation(len(descriptions))
    sample = np.sort(order[np.cumsum(counts[order]) <= _CODEBOOK_REGIONS])
    features = read_features(file, descriptions[sample]).regions
    blobs = recipe.blobs
    if blobs is None and recipe.features == "classic":
        blobs = default_blob_count(int(counts.sum()), len(counts))
    elif blobs is None:
        blobs = learned_blob_count(int(counts.sum()), len(set().union(*keywords)))
    return Codebook.fit(features, recipe, blobs, progress)


def with_truth(
    file: ProjectFile,
    analysis: Analysis,
    records: Sequence[Record],
    class_count: int,
    progress: Progress,
) -> tuple[Analysis, list[Skipped]]:
    """Count how each test image's true mask falls on its regions, so that scoring is instant."""
    masked = [
        (image, record.entry.mask)
        for image, record in enumerate(records)
        if record.entry.mask and record.entry.split == "test"
    ]
    parts, skipped = [_NO_OVERLAPS], []
    for done, (image, source) in enumerate(masked):
        progress("Reading masks", done, len(masked))
        size = records[image].size
        try:
            mask = load_mask(source, size)
            if mask.max() >= class_count:
                raise LexiViewError(f"{source}: value {mask.max()} has no line in classes.txt.")
        except LexiViewError as error:
            skipped.append(Skipped(f"the mask of {records[image].entry.name}", str(error)))
            continue
        with file.connect() as database:
            regions = read_regions(database, int(analysis.descriptions[image]))
        regions = resize_regions(regions, size)
        scored = mask >= 0
        pixels = np.bincount((regions[scored].astype(np.int32) + 1) * class_count + mask[scored])
        cells = np.flatnonzero(pixels)
        region, kind = np.divmod(cells, class_count)
        parts.append(
            np.stack([np.full(len(cells), image), region - 1, kind, pixels[cells]], axis=1)
        )
    return replace(analysis, overlaps=np.concatenate(parts)), skipped

"""Builds that start from paths: a source, the project's own source again, or loose photos."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from lexiview.document.entries import Corpus
from lexiview.errors import AnotherSource, LexiViewError
from lexiview.pipeline import homes
from lexiview.pipeline.build import Build
from lexiview.pipeline.dataset import Dataset
from lexiview.progress import Progress, silent
from lexiview.sources.readers import ReadOptions, read_corpus, read_photos
from lexiview.store.images import read_records


def from_source(
    source: Path,
    test: Path | None = None,
    path: Path | None = None,
    progress: Progress = silent,
    reading: Mapping[str, Any] | None = None,
    overwrite: bool = False,
    glance: bool = False,
) -> Build:
    """Into `path`, or else into the project that has the source's photos, or else a new one.

    A project's test source and options for reading stay, unless others are given.
    A `glance` is taken only at a source that can have no project yet; see `whole`.
    """

    def plan(known: homes.Known | None) -> tuple[tuple[Path, ...], Mapping[str, Any]]:
        second = test or (known and _test_source(known, source))
        given = tuple(p.resolve() if p.is_dir() else p.absolute() for p in (source, second) if p)
        return given, {**(known.meta.get("reading", {}) if known else {}), **(reading or {})}

    def read(sources: tuple[Path, ...], options: Mapping[str, Any]) -> Corpus:
        second = sources[1] if len(sources) > 1 else None
        is_new = not candidates and not second
        return read_corpus(source, second, progress, ReadOptions(**options), glance and is_new)

    named = [homes.Known.at(path)] if path and path.is_file() else []
    candidates = named if path else homes.candidates(source)
    likely = next((known for known in candidates if known.is_of(source)), None)
    corpus = read(*plan(likely))
    matcher, owner = homes.Matcher(corpus, source), None
    for known in candidates:
        with suppress(LexiViewError):
            if (path and known.is_of(source)) or matcher.holds(known):
                owner = known
                break
    if named and not owner and not overwrite:
        raise AnotherSource(f"{path}: this project was built from another source.")
    sources, options = plan(owner)
    if (sources, options) != plan(likely):
        corpus = read(sources, options)
    path = path or (owner.file.path if owner else homes.new_home(source))
    return Build(corpus, path, sources=sources, reading=options, afresh=bool(named) and not owner)


def whole(build: Build, progress: Progress = silent) -> Build:
    """With the photos that a glance left unread."""
    options = ReadOptions(**build.reading or {})
    return replace(build, corpus=read_corpus(build.sources[0], None, progress, options))


def _test_source(known: homes.Known, source: Path) -> Path | None:
    if len(known.sources) < 2:
        return None
    first, test = known.sources
    if test.drive != first.drive:  # Windows has no relative path to another drive
        return test
    moved_with_it = Path(os.path.normpath(source.absolute() / os.path.relpath(test, first)))
    return moved_with_it if moved_with_it.exists() and not test.exists() else test


def from_own_source(dataset: Dataset, progress: Progress = silent) -> Build:
    """Takes in the photos and keywords that were added or changed since the last build."""
    if not dataset.sources:
        raise LexiViewError(f"{dataset.path}: it was not built from a source on disk.")
    build = from_source(dataset.sources[0], None, dataset.path, progress)
    return replace(build, analysis=dataset.analysis.name)


def with_photos(dataset: Dataset, paths: Sequence[Path], progress: Progress = silent) -> Build:
    """Adds loose photos, which are never scored."""
    _need_photos(dataset)
    entries = (entry for path in paths for entry in read_photos(path, progress).entries)
    return replace(as_it_stands(dataset), dropped=tuple(entries))


def without_added_photos(dataset: Dataset) -> Build:
    return replace(as_it_stands(dataset), keep_dropped=False)


def without_analysis(dataset: Dataset) -> Build:
    """Drops the open analysis, of several."""
    other = next(name for name in dataset.analyses if name != dataset.analysis.name)
    return replace(as_it_stands(dataset), analysis=other, removed=dataset.analysis.name)


def on_codebook_of(
    dataset: Dataset, photos: Path, path: Path, progress: Progress = silent
) -> Build:
    """A scratch project of new photos, whose blobs mean what they do in `dataset`."""
    _need_photos(dataset)
    corpus = replace(read_photos(photos, progress), split_given=True)
    return Build(corpus, path, dataset.analysis.recipe, borrowed=dataset.analysis)


def as_it_stands(dataset: Dataset) -> Build:
    """With the images that the project has, whatever has become of its source."""
    with dataset.file.connect() as database:
        records = read_records(database, dataset.file)
    meta, own = dataset.meta, tuple(r.entry for r in records if r.present and not r.dropped_from)
    dropped = {record.entry.name for record in records if record.dropped_from}
    skipped = tuple(item for item in dataset.skipped if item.name not in dropped)
    corpus = Corpus(
        meta["name"],
        meta["format"],
        own,
        skipped,
        tuple(meta["classes"]),
        None,
        meta["split_given"],
    )
    return Build(corpus, dataset.path, analysis=dataset.analysis.name, check_photos=False)


def _need_photos(dataset: Dataset) -> None:
    if not dataset.has_photos:
        raise LexiViewError(f"{dataset.path}: it was built from blobs, so it cannot label photos.")
    if (recipe := dataset.analysis.recipe) and recipe.is_given:
        raise LexiViewError(
            f"{dataset.path}: its analysis '{dataset.analysis.name}' was made from arrays, "
            "so it cannot label other photos."
        )

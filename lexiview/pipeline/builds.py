"""Builds that start from paths: a source, the project's own source again, or loose photos."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lexiview.document.entries import Corpus, Entry
from lexiview.errors import LexiViewError
from lexiview.locations import data_folder
from lexiview.pipeline.build import Build
from lexiview.pipeline.project import Project, load
from lexiview.pipeline.relocation import save_as
from lexiview.progress import Progress, silent
from lexiview.sources.readers import read_corpus, read_photos
from lexiview.store.database import SUFFIX, connect, path_key, read_meta
from lexiview.store.images import located


def home_of(source: Path) -> Path:
    """Where a source that was given no project file keeps one, in the user's data folder."""
    source = source.resolve()
    if source.name.lower() == "keywords.csv":
        source = source.parent
    return data_folder() / "projects" / path_key(source) / f"{source.stem}{SUFFIX}"


def from_source(
    source: Path, test: Path | None = None, path: Path | None = None, progress: Progress = silent
) -> Build:
    corpus = read_corpus(source, test, progress)
    sources = tuple(
        given.resolve() if given.is_dir() else given.absolute() for given in (source, test) if given
    )
    if path is None:
        path = home_of(source)
        if not path.exists():
            _adopt_stray(corpus, path)
    return Build(corpus, path, sources=sources)


def _adopt_stray(corpus: Corpus, home: Path) -> None:
    """If this source was moved or renamed, start from the project that it had before."""
    names = {entry.name for entry in corpus.entries}
    for stray in home.parents[1].glob(f"*/*{SUFFIX}"):
        with suppress(LexiViewError):
            with connect(stray) as database:
                if any(located(stray.parent, s).exists() for s in read_meta(database)["sources"]):
                    continue
                known = {name for (name,) in database.execute("SELECT name FROM images")}
            if 2 * len(known & names) > len(known | names):
                home.parent.mkdir(exist_ok=True)
                save_as(stray, home)
                return


def from_own_source(project: Project, progress: Progress = silent) -> Build:
    """Takes in the photos and keywords that were added or changed since the last build."""
    sources = [located(project.path.parent, source) for source in project.meta["sources"]]
    if not sources:
        raise LexiViewError(f"{project.path}: it was not built from a source on disk.")
    build = from_source(
        sources[0], sources[1] if len(sources) > 1 else None, project.path, progress
    )
    return replace(build, recipe=project.analysis.recipe)


def with_photos(project: Project, paths: Sequence[Path], progress: Progress = silent) -> Build:
    """Adds loose photos, to be labelled but never trained on or scored."""
    _need_photos(project)
    entries = project.entries()
    names, present = set(project.names), {(entry.photo, entry.time) for entry in entries}
    added = [entry for entry, loose in zip(entries, project.listing.added, strict=True) if loose]
    for path in paths:
        for entry in read_photos(path, progress).entries:
            if (entry.photo, entry.time) in present:
                continue
            name, copy = f"added/{entry.name}", 1
            while name in names:
                copy += 1
                name = f"added/{copy}/{entry.name}"
            names.add(name)
            present.add((entry.photo, entry.time))
            added.append(replace(entry, name=name, keywords=(), split="test"))
    return _keeping_source(project, entries, added)


def without_added_photos(project: Project) -> Build:
    return _keeping_source(project, project.entries(), [])


def without_analysis(project: Project) -> Build:
    """Drops the project's open analysis, of several."""
    other = load(project.path, next(n for n in project.analyses if n != project.analysis.name))
    build = _keeping_source(other, other.entries(), None)
    return replace(build, dropped=project.analysis.name)


def on_codebook_of(
    project: Project, photos: Path, path: Path, progress: Progress = silent
) -> Build:
    """A scratch project of new photos, whose blobs mean what they do in `project`."""
    _need_photos(project)
    corpus = read_photos(photos, progress)
    entries = tuple(replace(entry, split="test") for entry in corpus.entries)
    corpus = replace(corpus, entries=entries, split_given=True)
    return Build(corpus, path, project.analysis.recipe, borrowed=project.analysis)


def _need_photos(project: Project) -> None:
    if not project.has_photos:
        raise LexiViewError(f"{project.path}: it was built from blobs, so it cannot label photos.")


def _keeping_source(
    project: Project, entries: Sequence[Entry], added: Sequence[Entry] | None
) -> Build:
    meta = project.meta
    own = tuple(e for e, loose in zip(entries, project.listing.added, strict=True) if not loose)
    skipped, classes = tuple(project.skipped), tuple(meta["classes"])
    corpus = Corpus(meta["name"], meta["format"], own, skipped, classes, None, meta["split_given"])
    recipe = project.analysis.recipe
    return Build(
        corpus,
        project.path,
        recipe,
        added=None if added is None else tuple(added),
        check_photos=False,
    )

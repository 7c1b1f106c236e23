"""Making a project from a corpus, or bringing one up to date."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path

import numpy as np

from lexiview.document.entries import Corpus, Entry, Skipped
from lexiview.errors import LexiViewError, MissingWeights, WouldLoseCorrections
from lexiview.pipeline import assembly
from lexiview.pipeline.staging import Staged, Stager
from lexiview.progress import Progress, silent
from lexiview.store.analyses import (
    Analysis,
    analysis_name,
    analysis_names,
    read_analysis,
    write_analysis,
)
from lexiview.store.database import claim, connect, read_meta, write_meta
from lexiview.store.images import read_entries, relative_to, write_listing
from lexiview.vision.recipe import Recipe
from lexiview.workers import workers


@dataclass(frozen=True)
class Build:
    """A request to make the project at `path` hold `corpus`."""

    corpus: Corpus
    path: Path
    recipe: Recipe | None = None
    """None keeps an existing project's, and is the default recipe for a new one."""
    sources: tuple[Path, ...] = ()
    """The source, and perhaps the test source, remembered for later updates."""
    added: tuple[Entry, ...] | None = None
    """Photos from outside the source. None keeps those that the project has."""
    check_photos: bool = True
    """False takes the published photos to be unchanged, wherever they are now."""
    borrowed: Analysis | None = None
    """Another project's analysis, whose codebook is used as it is."""
    dropped: str = ""
    """The name of an analysis to remove."""
    discard_corrections: bool = False
    weights: Path | None = None
    cluster: str | None = None

    def run(self, progress: Progress = silent) -> None:
        path = self.path.resolve()
        if path.is_dir():
            raise LexiViewError(f"{path}: this is a folder. Name a file such as photos.lexiview.")
        if self.recipe:
            self.recipe.resolved()
        # A first build works under another name, so that a project file is always a whole one.
        working = path if path.exists() else path.with_name(f"{path.name}.partial")
        lock = claim(path)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._update(working, progress)
            working.replace(path)
        except OSError as error:
            raise LexiViewError(f"{error.filename or path}: {error.strerror}.") from error
        finally:
            lock.release()

    def _update(self, path: Path, progress: Progress) -> None:
        with connect(path, create=not self.path.exists()) as database:
            old = {name: read_analysis(database, name) for name in analysis_names(database)}
            current = old.get(read_meta(database).get("analysis", ""))
            added = (
                read_entries(database, path.parent, "added") if self.added is None else self.added
            )
        in_source = {entry.name for entry in self.corpus.entries}
        added = [entry for entry in added if entry.name not in in_source]
        corpus = self.corpus
        if corpus.blob_count is not None:
            self._check_training(corpus)
            analyses = [assembly.of_blobs(corpus.entries, corpus.blob_count)]
            staged: list[Staged] = []
        else:
            corpus = replace(corpus, entries=(*corpus.entries, *added))
            chosen = (self.recipe or (current and current.recipe) or Recipe()).resolved()
            recipes = {name: analysis.recipe for name, analysis in old.items() if analysis.recipe}
            recipes.pop(analysis_name(chosen), None)
            recipes.pop(self.dropped, None)
            corpus, analyses, staged = self._analyse(
                path, corpus, [chosen, *recipes.values()], old, progress
            )
        progress("Saving", 0, 0)
        with connect(path) as database:
            self._settle_corrections(database, old, analyses, corpus)
            self._publish(database, corpus, analyses, staged, {entry.name for entry in added})

    def _analyse(
        self,
        path: Path,
        corpus: Corpus,
        recipes: Sequence[Recipe],
        old: dict[str, Analysis],
        progress: Progress,
    ) -> tuple[Corpus, list[Analysis], list[Staged]]:
        """Every analysis is kept up to date, since they share one list of images."""
        self._check_training(corpus)
        entries, skipped, described = list(corpus.entries), list(corpus.skipped), []
        trusted = set[int]()
        if not self.check_photos:
            trusted.update(*(analysis.descriptions.tolist() for analysis in old.values()))
        with workers(self.cluster) as pool:
            stager = Stager(path, pool, self.weights, progress)
            for recipe in recipes:
                try:
                    by_name, unreadable = stager.describe(entries, recipe, trusted)
                except MissingWeights as error:
                    if recipe is recipes[0]:
                        raise
                    raise LexiViewError(
                        f"{self.path}: its {analysis_name(recipe)} analysis must take in the new "
                        "photos too, and needs DINOv2's weights, which are not at hand. Go online, "
                        "or remove that analysis in the window's File menu."
                    ) from error
                described.append(by_name)
                skipped += [
                    Skipped(e.name, unreadable[e.name]) for e in entries if e.name in unreadable
                ]
                entries = [entry for entry in entries if entry.name in by_name]
        if not entries:
            first = skipped[-1]
            raise LexiViewError(f"No photo could be read. {first.name}: {first.reason}")
        self._check_training(replace(corpus, entries=tuple(entries)))

        analyses = []
        for recipe, by_name in zip(recipes, described, strict=True):
            staged = [by_name[entry.name] for entry in entries]
            descriptions = np.array([photo.description for photo in staged])
            training = descriptions[[assembly.is_training(entry) for entry in entries]]
            previous = old.get(analysis_name(recipe))
            holds = previous and assembly.codebook_holds(previous, recipe, training)
            reuse = self.borrowed or (previous if holds else None)
            analysis = assembly.of_photos(path, entries, descriptions, recipe, reuse, progress)
            if previous and not self.check_photos:
                # The source's images keep their places, and so their counts against the masks.
                analysis = replace(analysis, overlaps=previous.overlaps)
            else:
                analysis, bad_masks = assembly.with_truth(
                    path, analysis, entries, staged, len(corpus.classes), progress
                )
                skipped += bad_masks
            analyses.append(analysis)
        corpus = replace(corpus, entries=tuple(entries), skipped=tuple(dict.fromkeys(skipped)))
        return corpus, analyses, staged

    def _check_training(self, corpus: Corpus) -> None:
        if not self.borrowed and not any(map(assembly.is_training, corpus.entries)):
            raise LexiViewError(f"{corpus.name}: no readable training image has a keyword.")

    def _settle_corrections(
        self,
        database: sqlite3.Connection,
        old: dict[str, Analysis],
        analyses: Sequence[Analysis],
        corpus: Corpus,
    ) -> None:
        """Refuse to publish, or else discard, the work on regions that will no longer exist."""
        worked_on = database.execute(
            "SELECT analysis, image FROM corrections UNION SELECT analysis, image FROM reviewed"
        ).fetchall()
        old_rows = dict(database.execute("SELECT name, position FROM images"))
        new_rows = {entry.name: row for row, entry in enumerate(corpus.entries)}
        new = {analysis.name: analysis for analysis in analyses}
        orphans = [
            (name, image)
            for name, image in worked_on
            if name not in new
            or image not in new_rows
            or _identity(old[name], old_rows[image]) != _identity(new[name], new_rows[image])
        ]
        if orphans and not self.discard_corrections:
            images = sorted({image for _, image in orphans})
            raise WouldLoseCorrections(
                f"{self.path}: {len(images)} corrected or reviewed image(s) would change or go "
                f"({', '.join(images[:3])}{', …' * (len(images) > 3)}), so this build would "
                "discard the work on them."
            )
        for table in ("corrections", "reviewed"):
            database.executemany(f"DELETE FROM {table} WHERE analysis = ? AND image = ?", orphans)

    def _publish(
        self,
        database: sqlite3.Connection,
        corpus: Corpus,
        analyses: Sequence[Analysis],
        staged: Sequence[Staged],
        added: Collection[str],
    ) -> None:
        folder = self.path.resolve().parent
        sizes = [(photo.width, photo.height) for photo in staged]
        write_listing(
            database, folder, corpus.entries, sizes or [(None, None)] * len(corpus.entries), added
        )
        database.execute("DELETE FROM analyses")
        for analysis in analyses:
            write_analysis(database, analysis)
        in_use = [row for analysis in analyses for row in analysis.descriptions.tolist()]
        database.execute(
            "DELETE FROM descriptions WHERE id NOT IN (SELECT value FROM json_each(?))",
            [str(in_use)],
        )
        meta = read_meta(database)
        frequency = Counter(w for e in corpus.entries if e.split == "train" for w in e.keywords)
        words = {word for entry in corpus.entries for word in entry.keywords}
        ranked = sorted(words, key=lambda word: (-frequency[word], word))
        write_meta(
            database,
            name=corpus.name,
            format=corpus.format,
            sources=list(map(relative_to(folder), self.sources)) or meta.get("sources", []),
            classes=corpus.classes,
            split_given=corpus.split_given,
            skipped=[astuple(item) for item in corpus.skipped],
            analysis=analyses[0].name,
            shown=analyses[0].name,
            colours=list(dict.fromkeys([*meta.get("colours", []), *ranked])),
        )


def _identity(analysis: Analysis, row: int) -> list[int]:
    """Equal for two versions of an image only if they have the same regions."""
    if analysis.recipe:
        return [int(analysis.descriptions[row])]
    return analysis.blobs[analysis.starts[row] : analysis.starts[row + 1]].ravel().tolist()

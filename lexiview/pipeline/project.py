"""An open project: one analysis of it, as it was when loaded."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from lexiview.arrays import Bools, Ints, Pixels, Sparse
from lexiview.caching import cached_property
from lexiview.document.entries import Entry, Skipped
from lexiview.errors import LexiViewError
from lexiview.evaluation.holdout import Evaluation, Holdout, evaluate
from lexiview.evaluation.regions import Truth
from lexiview.models import catalogue
from lexiview.models.data import Images, Training, blob_matrix, keyword_matrix
from lexiview.models.interface import Model, Settings
from lexiview.models.translation import default_alpha
from lexiview.photos.loader import load_photo
from lexiview.progress import Progress, silent
from lexiview.store.analyses import Analysis, analysis_names, read_analysis
from lexiview.store.corrections import Corrections, read_corrections, write_corrections
from lexiview.store.database import connect, read_meta
from lexiview.store.descriptions import has_changed, read_features, read_regions
from lexiview.store.fits import read_fit, stored_fits, write_fit
from lexiview.store.images import Listing, located, read_entries, read_listing
from lexiview.version import __version__


def load(path: str | PathLike[str], analysis: str | None = None) -> "Project":
    """Open a project file, on the named analysis or on the one built last."""
    path = Path(path).resolve()
    if not path.is_file():
        unfinished = path.with_name(f"{path.name}.partial").exists()
        cause = "its build did not finish. Run it again to resume" if unfinished else "no such file"
        raise LexiViewError(
            f"{path}: {'this is a folder, not a project' if path.is_dir() else cause}."
        )
    with connect(path) as database:
        meta, names, listing = read_meta(database), analysis_names(database), read_listing(database)
        name = analysis or meta["analysis"]
        if name not in names:
            raise LexiViewError(f"{path}: there is no analysis '{name}', only {', '.join(names)}.")
        renames = dict(database.execute("SELECT word, name FROM renames"))
        return Project(path, meta, names, listing, read_analysis(database, name), renames)


@dataclass(frozen=True, eq=False, repr=False)
class Project:
    """Images are numbered from 0 in the source's order, and regions through all the images."""

    path: Path
    meta: Mapping[str, Any]
    analyses: tuple[str, ...]
    listing: Listing
    analysis: Analysis
    renames: Mapping[str, str]
    learns_from_all: bool = False

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<Project {self.name}: {len(self)} images, {len(self.words)} words>"

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def names(self) -> tuple[str, ...]:
        return self.listing.names

    @property
    def words(self) -> tuple[str, ...]:
        """The training words, most frequent first: the rows of every table."""
        return self.training.words

    @property
    def has_photos(self) -> bool:
        return self.analysis.recipe is not None

    @property
    def skipped(self) -> list[Skipped]:
        return [Skipped(*item) for item in self.meta["skipped"]]

    @property
    def default_alpha(self) -> float:
        return default_alpha(self.training)

    @property
    def best_model(self) -> str:
        return catalogue.best_model(self.training)

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """What the values of true masks mean."""
        return tuple(self.renames.get(name, name) for name in self.meta["classes"])

    @cached_property
    def keywords(self) -> tuple[tuple[str, ...], ...]:
        """Each image's keywords, renamed and merged."""
        renames = self.renames
        if not renames:
            return self.listing.keywords
        return tuple(
            tuple(dict.fromkeys(renames.get(word, word) for word in row))
            for row in self.listing.keywords
        )

    @cached_property
    def keywords_are_ordered(self) -> bool:
        """False if one fixed order of words, such as the alphabet, explains every image's."""
        order = TopologicalSorter[str]()
        for row in set(self.listing.keywords):
            for earlier, later in pairwise(row):
                order.add(later, earlier)
        try:
            order.prepare()
        except CycleError:
            return True
        return False

    @cached_property
    def keyword_matrix(self) -> Sparse:
        """(images, words), over all images."""
        return keyword_matrix(self.keywords, self.words)

    @cached_property
    def training_keyword_matrix(self) -> Sparse:
        """The same, with the rows of test images empty."""
        kept = sparse.diags_array((~self.listing.is_test | self.learns_from_all).astype(float))
        return (kept @ self.keyword_matrix).tocsr().sorted_indices()

    @cached_property
    def images(self) -> Images:
        analysis = self.analysis
        blobs = blob_matrix(analysis.blobs, analysis.blob_count)
        if not self.has_photos:
            return Images(analysis.starts, blobs, analysis.areas, np.arange(len(self)))
        reader = partial(read_features, self.path)
        return Images(analysis.starts, blobs, analysis.areas, analysis.descriptions, reader)

    @cached_property
    def training_rows(self) -> Ints:
        return np.flatnonzero(self.is_tagged & (~self.listing.is_test | self.learns_from_all))

    @cached_property
    def test_rows(self) -> Ints:
        """The test images that have keywords to be scored against."""
        return np.flatnonzero(self.is_tagged & self.listing.is_test)

    @cached_property
    def is_tagged(self) -> Bools:
        return np.fromiter(map(bool, self.listing.keywords), bool, len(self))

    @cached_property
    def training(self) -> Training:
        rows = self.training_rows
        return Training.of(self.images.take(rows), [self.keywords[row] for row in rows.tolist()])

    @cached_property
    def holdout(self) -> Holdout:
        rows = self.test_rows
        image, region, kind, pixels = self.analysis.overlaps.T
        masked_rows, place = np.unique(image, return_inverse=True)
        masked, truth = self.images.take(masked_rows), None
        if len(masked):
            # Merging two words merges their classes too.
            classes, merged = np.unique(self.classes, return_inverse=True)
            kind, inside = merged[kind], region >= 0
            cells = (masked.starts[place] + region)[inside], kind[inside]
            overlap = sparse.csr_array((pixels[inside], cells), (masked.starts[-1], len(classes)))
            uncovered = np.bincount(kind[~inside], pixels[~inside], len(classes))
            truth = Truth(tuple(classes.tolist()), overlap, uncovered.astype(float))
        return Holdout(self.images.take(rows), self.keyword_matrix[rows], masked, truth)

    def for_export(self) -> "Project":
        """The project as exports learn from it: from every tagged photo, if no split was given."""
        return self if self.meta["split_given"] else replace(self, learns_from_all=True)

    def fit(
        self,
        model: str = "rtm",
        alpha: float | None = None,
        iterations: int = Settings.iterations,
        unlabelled: float | None = None,
        progress: Progress = silent,
    ) -> Model:
        """Train a model. The result depends only on the training images and these settings."""
        return self.fit_with(Settings(model, alpha, iterations, unlabelled), progress)

    def fit_with(self, settings: Settings, progress: Progress = silent) -> Model:
        settings = self.resolve(settings)
        base = replace(settings, model=catalogue.base_name(settings.model))
        key, slow = self._fit_key(base), catalogue.kind_of(base.model).slow
        model = read_fit(self.path, key, self.words) if slow or key in self._stored_fits else None
        if model is None:
            model = catalogue.fit(self.training, base, progress)
            if slow:
                self.keep_fit(base, model)
        return catalogue.modified(model, settings.model, self.training)

    def keep_fit(self, settings: Settings, model: Model) -> None:
        """Store a fit in the file, so that the next `fit` with these settings only reads it."""
        write_fit(self.path, self._fit_key(settings), model)

    def resolve(self, settings: Settings) -> Settings:
        return catalogue.resolve(settings, self.training)

    def evaluate(self, settings: Settings, progress: Progress = silent) -> Evaluation:
        labels_regions = catalogue.kind_of(self.resolve(settings).model).labels_regions
        return evaluate(self.fit_with(settings, progress), self.holdout, labels_regions, progress)

    @cached_property
    def _stored_fits(self) -> set[str]:
        """Read once, since most values of α are not stored and the slider asks for many."""
        return stored_fits(self.path)

    def _fit_key(self, settings: Settings) -> str:
        return f"{__version__} {self._training_digest} {settings}"

    @cached_property
    def _training_digest(self) -> str:
        digest = hashlib.sha256(self.analysis.digest.encode())
        for array in (self.training_rows, self.training.keyword_starts, self.training.keyword_ids):
            digest.update(array.astype("<i8").tobytes())
        return digest.hexdigest()[:32]

    def photo_path(self, image: int) -> Path | None:
        stored = self.listing.photos[image]
        return None if stored is None else located(self.path.parent, stored)

    def photo(self, image: int, long_side: int | None = None) -> Pixels:
        path = self.photo_path(image)
        if path is None:
            raise LexiViewError(f"{self.path}: this corpus has blobs, but no photos.")
        return load_photo(path, long_side, self.listing.times[image]).pixels

    def photo_changed(self, image: int) -> bool:
        """Whether the photo is no longer the one whose regions the project has."""
        path, recipe = self.photo_path(image), self.analysis.recipe
        if path is None or recipe is None:
            return False
        description = int(self.analysis.descriptions[image])
        return has_changed(self.path, description, path, self.listing.times[image], recipe)

    def regions(self, image: int) -> Ints:
        """(height, width) at the analysed size: each pixel's region within the image, or -1."""
        return read_regions(self.path, int(self.analysis.descriptions[image]))

    def entries(self, image: int | None = None) -> list[Entry]:
        """Every image, or just one, as the source described it, with its mask and credit."""
        with connect(self.path) as database:
            where = "1" if image is None else f"position = {int(image)}"
            return read_entries(database, self.path.parent, where)

    def corrections(self) -> Corrections:
        """As saved now."""
        with connect(self.path) as database:
            return read_corrections(database, self.analysis, self.names)

    def corrected_analyses(self) -> list[str]:
        """The analyses in which any region is corrected or any image reviewed."""
        query = "SELECT analysis FROM corrections UNION SELECT analysis FROM reviewed"
        with connect(self.path) as database:
            return [name for (name,) in database.execute(query)]

    def save_corrections(self, old: Corrections, new: Corrections) -> None:
        with connect(self.path) as database:
            write_corrections(database, self.analysis, self.names, old, new)

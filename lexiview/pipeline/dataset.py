"""A project's images as models see them: one analysis, with the keywords as people left them."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import compress, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from lexiview.arrays import Bools, Ints, Sparse
from lexiview.caching import cached_property
from lexiview.document.document import Document, Listing, Tagging
from lexiview.document.entries import Skipped
from lexiview.document.masks import VOID, Mask, words_of
from lexiview.errors import LexiViewError
from lexiview.evaluation.holdout import Holdout
from lexiview.evaluation.regions import Truth
from lexiview.models import catalogue
from lexiview.models.data import (
    Examples,
    Images,
    Training,
    blob_matrix,
    by_frequency,
    keyword_matrix,
)
from lexiview.models.interface import Settings
from lexiview.models.translation import default_alpha
from lexiview.pipeline.album import Album
from lexiview.store.analyses import Analysis, analysis_names, read_analysis
from lexiview.store.database import ProjectFile, read_meta
from lexiview.store.descriptions import read_features
from lexiview.store.images import read_listing
from lexiview.store.work import Status, read_document, read_status
from lexiview.vision.recipe import NO_FEATURES


def read_project(
    file: ProjectFile, analysis: str | None = None
) -> tuple["Dataset", Document, Status]:
    """As of one moment, on the named analysis or on the one built last."""
    with file.connect() as database:
        meta, listing = read_meta(database), read_listing(database)
        document, status = read_document(database, listing), read_status(database)
        names = analysis_names(database)
        album = _album(file, database, meta, listing, analysis or meta["analysis"])
    return Dataset(album, meta, names, document.tagging).having(document), document, status


def _album(
    file: ProjectFile,
    database: sqlite3.Connection,
    meta: Mapping[str, Any],
    listing: Listing,
    name: str,
) -> Album:
    if name not in (names := analysis_names(database)):
        raise LexiViewError(f"{file.path}: there is no analysis '{name}', only {', '.join(names)}.")
    return Album(file, listing, read_analysis(database, name), meta["fingerprint_side"])


class Labelled(NamedTuple):
    """People's labels."""

    masks: Mapping[int, Mask]
    names: tuple[str, ...]
    """Of the words in them, by number."""


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Images are numbered from 0 in the source's order, and regions through all the images."""

    album: Album
    meta: Mapping[str, Any]
    analyses: tuple[str, ...]
    tagging: Tagging
    labelled: Labelled = field(default_factory=lambda: Labelled({}, ()))
    whole: "Dataset | None" = field(default=None, kw_only=True)
    """In a data set made by `scoring`, the one that it holds images out of."""
    teacher: "Dataset | None" = field(default=None, kw_only=True)
    """In a data set of new photos, the one whose models label them."""

    def __len__(self) -> int:
        return len(self.names)

    def having(self, document: Document) -> "Dataset":
        """With the document's keywords, and its masks to learn from. Itself, if it has those."""
        same = self if document.tagging == self.tagging else replace(self, tagging=document.tagging)
        names = document.vocabulary.names
        labelled = Labelled(document.masks, names) if document.masks else Labelled({}, ())
        if labelled == same.labelled:
            return same
        taught = replace(same, labelled=labelled)
        # Everything that was computed still holds, but for what follows from the masks.
        computed = {k: v for k, v in vars(same).items() if k not in ("examples", "scoring")}
        vars(taught).update(computed | vars(taught))
        return taught

    def prepared(self) -> "Dataset":
        """With the parts that views read already computed, since a large corpus's take a while."""
        _ = self.training.frequency, self.holdout, self.images.owners
        return self

    def on(self, analysis: str) -> "Dataset":
        if analysis == self.analysis.name:
            return self
        with self.file.connect() as database:
            album = _album(self.file, database, self.meta, self.listing, analysis)
        return replace(self, album=album)

    @property
    def file(self) -> ProjectFile:
        return self.album.file

    @property
    def listing(self) -> Listing:
        return self.album.listing

    @property
    def analysis(self) -> Analysis:
        return self.album.analysis

    @property
    def path(self) -> Path:
        return self.file.path

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def names(self) -> tuple[str, ...]:
        return self.listing.names

    @property
    def sources(self) -> list[Path]:
        """The source, and perhaps the test source."""
        return list(map(self.file.located, self.meta["sources"]))

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The training words, most frequent first: the rows of every table."""
        if other := self.teacher or self.whole:
            return other.words
        return by_frequency(compress(self.keywords, self.teaches.tolist()))

    @property
    def has_photos(self) -> bool:
        return self.analysis.recipe is not None

    @property
    def pending(self) -> int:
        """The source's photos that an unfinished build has yet to take in."""
        return int(self.meta.get("pending", 0))

    def images_of(self, earlier: "Dataset", images: Iterable[int]) -> list[int]:
        """The numbers that an earlier instalment's images have here."""
        numbers = {id: image for image, id in enumerate(self.listing.ids.tolist())}
        return [numbers[id] for id in earlier.listing.ids[list(images)].tolist() if id in numbers]

    @property
    def skipped(self) -> list[Skipped]:
        return [Skipped(*item) for item in self.meta["skipped"]]

    @property
    def default_alpha(self) -> float:
        return default_alpha(self.training)

    @property
    def best_model(self) -> str:
        return catalogue.best_model(self.training)

    def resolve(self, settings: Settings) -> Settings:
        return catalogue.resolve(settings, self.training)

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """What the values of true masks mean."""
        return tuple(self.tagging.renames.get(name) or name for name in self.meta["classes"])

    @cached_property
    def keywords(self) -> tuple[tuple[str, ...], ...]:
        """Each image's keywords: edited, renamed and merged, and without the ignored."""
        renames, keywords = self.tagging.renames, list(self.listing.keywords)
        for image, row in enumerate(keywords if renames else ()):
            if not renames.keys().isdisjoint(row):
                keywords[image] = tuple(filter(None, dict.fromkeys(map(renames.get, row, row))))
        for image, row in self.tagging.keywords.items():
            keywords[image] = row
        return tuple(keywords)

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
    def images(self) -> Images:
        analysis = self.analysis
        blobs = blob_matrix(analysis.blobs, analysis.blob_count)
        if not analysis.recipe or analysis.recipe.features == NO_FEATURES:
            return Images(analysis.starts, blobs, analysis.areas, np.arange(len(self)))
        reader = partial(read_features, self.file)
        return Images(analysis.starts, blobs, analysis.areas, analysis.descriptions, reader)

    @cached_property
    def is_tagged(self) -> Bools:
        return np.fromiter(map(bool, self.keywords), bool, len(self))

    @cached_property
    def is_excluded(self) -> Bools:
        return np.isin(np.arange(len(self)), list(self.tagging.excluded))

    @cached_property
    def is_test(self) -> Bools:
        """Each image's side of the split, whether the source gave that or LexiView made it."""
        if self.meta["split_given"]:
            return self.listing.is_test
        counted = (
            () if out else row for out, row in zip(self.is_excluded, self.keywords, strict=True)
        )
        return sparing_every_word(self.listing.is_test, list(counted))

    @cached_property
    def teaches(self) -> Bools:
        """The images that models learn from: their keywords, and people's labels on them."""
        holds_out = self.meta["split_given"] or self.whole is not None
        return np.asarray(~self.is_excluded & ~(self.is_test & holds_out))

    @cached_property
    def teaching_images(self) -> Ints:
        """Those of them that have keywords, which make up `training`."""
        return np.flatnonzero(self.is_tagged & self.teaches)

    @cached_property
    def test_images(self) -> Ints:
        """Those that have keywords to be scored against."""
        scored = self.is_tagged & self.is_test & ~self.is_excluded & ~self.listing.added
        return np.flatnonzero(scored)

    @cached_property
    def training(self) -> Training:
        if self.teacher is not None:
            return self.teacher.training
        images = self.teaching_images
        if self.whole is not None:
            return self.whole.training.take(np.searchsorted(self.whole.teaching_images, images))
        keywords = [self.keywords[i] for i in images.tolist()]
        return Training.of(self.images.take(images), keywords, self.words)

    @cached_property
    def examples(self) -> Examples | None:
        """People's labels on the images that teach, region by region."""
        masks, names = self.labelled
        masks = {image: mask for image, mask in masks.items() if self.teaches[image]}
        if not masks:
            return None
        chosen, (regions, labels, shares) = np.array([*masks]), self.album.coverages(masks)
        words = tuple(filter(None, dict.fromkeys(names)))
        index = {word: j for j, word in enumerate(words)}
        columns = np.array([index.get(name, len(words)) for name in names])
        said = words_of(labels) != VOID
        rows = np.searchsorted(self.images.regions_of(chosen), regions[said])
        images, cells = self.images.take(chosen), (rows, columns[words_of(labels)[said]])
        shape = len(images.areas), len(words) + 1
        return Examples(images, words, sparse.csr_array((shares[said], cells), shape))

    @cached_property
    def scoring(self) -> "Dataset":
        """The data set that scores are fitted on: with no given split, less the test images."""
        return (
            self
            if self.meta["split_given"] or self.whole is not None
            else replace(self, whole=self)
        )

    @property
    def true_overlaps(self) -> Ints:
        """The rows of `Analysis.overlaps` that are scored."""
        overlaps = self.analysis.overlaps
        return np.asarray(overlaps[(self.is_test & ~self.is_excluded)[overlaps[:, 0]]])

    @cached_property
    def holdout(self) -> Holdout:
        overlaps = self.true_overlaps
        masked_images, overlaps[:, 0] = np.unique(overlaps[:, 0], return_inverse=True)
        masked = self.images.take(masked_images)
        truth = Truth.of(self.classes, overlaps, masked.starts) if len(masked) else None
        tested = self.test_images
        return Holdout(self.images.take(tested), self.keyword_matrix[tested], masked, truth)

    def aligned(self, which: str) -> Bools:
        """The images that are held to their keywords: `train`, `all` or `none`."""
        return self.teaches if which == "train" else np.full(len(self), which == "all")

    def held_to(self, which: str) -> Sparse | None:
        """`keyword_matrix`, with the other images' rows empty."""
        return {"all": self.keyword_matrix, "train": self._teaching_keywords}.get(which)

    @cached_property
    def _teaching_keywords(self) -> Sparse:
        kept = sparse.diags_array(self.teaches.astype(float))
        return (kept @ self.keyword_matrix).tocsr().sorted_indices()

    def span(self, image: int) -> slice:
        """Where an image's regions are in arrays over all the regions."""
        return slice(*self.analysis.starts[image : image + 2].tolist())


def sparing_every_word(is_test: Bools, keywords: Sequence[Sequence[str]]) -> Bools:
    """An automatic split that holds no word out altogether."""
    is_test = is_test.copy()
    learnt = {word for image in np.flatnonzero(~is_test).tolist() for word in keywords[image]}
    for image in np.flatnonzero(is_test).tolist():
        if not learnt.issuperset(keywords[image]):
            learnt.update(keywords[image])
            is_test[image] = False
    return is_test

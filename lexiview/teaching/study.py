"""A corpus as the lesson sees it, and what each model makes of it."""

from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from lexiview.arrays import Ints, Pixels
from lexiview.caching import Cache, cached_property
from lexiview.errors import LexiViewError
from lexiview.evaluation.holdout import Holdout, word_metrics
from lexiview.evaluation.regions import Truth, score_regions
from lexiview.models import translation
from lexiview.models.data import Images, Training, blob_matrix, keyword_matrix
from lexiview.models.interface import Settings
from lexiview.models.table import TableModel
from lexiview.naming import amount
from lexiview.pipeline.dataset import Dataset
from lexiview.progress import Progress, silent
from lexiview.render.tints import Pieces, crop, shown_pixels, shown_size
from lexiview.teaching import scenes
from lexiview.teaching.sandbox import Pictures, Sandbox

COMMON = 4
"""In the lesson, the common words are the four most frequent, and all others are rare."""
GENERATED = "Generated pictures"
_MOST_TILES = 600
_TILE, _CROP_SOURCE = 96, 320


@dataclass(frozen=True, eq=False)
class Outcome:
    """Scores are the share of blobs with their true word where that is known, or else recall."""

    owners: Ints
    """(blobs,): each blob's best word, as its place in `Study.words`, or -1."""
    common: float
    rare: float
    overall: float
    class_accuracy: float | None

    @property
    def right(self) -> int:
        """The blobs that have their true word, where that is known."""
        return round(self.overall * len(self.owners))

    @property
    def owned(self) -> int:
        return int(np.count_nonzero(self.owners >= 0))

    @property
    def held(self) -> int:
        """The blobs that the common words own."""
        return int(np.count_nonzero((self.owners >= 0) & (self.owners < COMMON)))


@dataclass(frozen=True, eq=False)
class Study:
    name: str
    words: tuple[str, ...]
    """The common ones first."""
    training: Training
    holdout: Holdout
    truth: Ints | None = None
    """(blobs,): each blob's true word, in a sandbox."""
    tiles: dict[int, Pixels | None] = field(default_factory=dict)
    """What each blob looks like, as far as that is known."""
    _outcomes: Cache = field(default_factory=lambda: Cache(32 * 2**20), init=False)

    @cached_property
    def default_alpha(self) -> float:
        return translation.default_alpha(self.training)

    @cached_property
    def blob_count(self) -> int:
        return int(self.training.images.region_blobs.shape[1])

    @cached_property
    def shown_blobs(self) -> range:
        return range(0, self.blob_count, -(-self.blob_count // _MOST_TILES))

    @property
    def is_scored(self) -> bool:
        """Whether some test image has a rare word."""
        return self.truth is not None or bool((self.holdout.keywords.indices >= COMMON).any())

    @property
    def common_share(self) -> float:
        """Of the training keywords."""
        return float(self.training.frequency[:COMMON].sum() / self.training.frequency.sum())

    def due(self, outcome: Outcome) -> int:
        """The blobs that the common words would own, if that went by their share of keywords."""
        return round(self.common_share * outcome.owned)

    def alpha(self, strength: float) -> float:
        """From a multiple of the default."""
        return float(f"{self.default_alpha * strength:.4g}")

    def fit(self, settings: Settings, progress: Progress = silent) -> TableModel:
        return translation.fit(self.training, settings, progress)

    def outcome(self, settings: Settings, progress: Progress = silent) -> Outcome:
        found: Outcome | None = self._outcomes.get(settings)
        if found is None:
            found = self._judge(self.fit(settings, progress))
            self._outcomes.put(settings, found, found.owners.nbytes + 1000)
        return found

    def objective(self, settings: Settings, progress: Progress = silent) -> float:
        key = "objective", settings
        if (found := self._outcomes.get(key)) is None:
            table = self.fit(settings, progress).table
            found = translation.objective(self.training, table, settings.alpha or 0)
            self._outcomes.put(key, found, 1000)
        return float(found)

    def _judge(self, model: TableModel) -> Outcome:
        if self.truth is None:
            metrics = word_metrics(model, self.holdout)
            common = np.arange(len(self.words)) < COMMON
            on_common, on_rare, on_all = (
                metrics.summary(w).recall for w in (common, ~common, None)
            )
            return Outcome(model.blob_words, on_common, on_rare, on_all, None)
        assert self.holdout.truth is not None
        owners = np.array([*map(self.words.index, model.words), -1])[model.blob_words]
        right, common = owners == self.truth, self.truth < COMMON
        labels = model.label_regions(self.holdout.masked).words
        accuracy = score_regions(labels, model.words, self.holdout.truth).class_accuracy
        return Outcome(owners, right[common].mean(), right[~common].mean(), right.mean(), accuracy)


@lru_cache(maxsize=16)
def of_sandbox(sandbox: Sandbox) -> Study:
    """In memory, and with the same figures as the sandbox's project on disk."""
    pictures, test = sandbox.training(), sandbox.test()
    training = Training.of(_images(pictures), pictures.keywords())
    images, keywords = _images(test), keyword_matrix(test.keywords(), training.words)
    holdout = Holdout(images, keywords, images, _true_masks())
    truth = scenes.LOOK_WORDS
    tiles: dict[int, Pixels | None] = {blob: scenes.tile(blob) for blob in range(len(truth))}
    return Study(GENERATED, scenes.WORDS, training, holdout, truth, tiles)


def _images(pictures: Pictures) -> Images:
    blobs = blob_matrix(pictures.blobs.reshape(-1, 1), len(scenes.LOOK_WORDS))
    # Translation models never read areas.
    areas, images = np.full(pictures.blobs.size, 1 / 3), np.arange(len(pictures) + 1)
    return Images(3 * images, blobs, areas, images[:-1])


@cache
def _true_masks() -> Truth:
    test = Sandbox().test()
    areas = np.ravel([test.scene(image).areas() for image in range(len(test))])
    images, regions = np.divmod(np.arange(len(areas)), 3)
    overlaps = np.stack([images, regions, scenes.LOOK_WORDS[test.looks.ravel()], areas], axis=1)
    return Truth.of(scenes.WORDS, overlaps, 3 * np.arange(len(test) + 1))


def of_dataset(dataset: Dataset, name: str = "") -> Study:
    if len(dataset.words) <= COMMON:
        raise LexiViewError(
            f"{dataset.name} has {amount(len(dataset.words), 'training word')}. The lesson sets "
            f"the {COMMON} most frequent against the rest, so it needs more."
        )
    return Study(name or dataset.name, dataset.words, dataset.scoring.training, dataset.holdout)


def load_tiles(study: Study, dataset: Dataset, progress: Progress) -> None:
    for done, blob in enumerate(study.shown_blobs):
        if blob not in study.tiles:
            progress("Reading photos", done, len(study.shown_blobs))
            study.tiles[blob] = _example(dataset, blob)


def _example(dataset: Dataset, blob: int) -> Pixels | None:
    """The blob's largest region, on its mean colour."""
    regions = np.flatnonzero((dataset.analysis.blobs == blob).any(axis=1))
    if not (dataset.has_photos and len(regions)):
        return None
    region = regions[dataset.images.areas[regions].argmax()]
    image = int(dataset.images.owners[region])
    size = shown_size(dataset, image, _CROP_SOURCE)
    try:
        pixels = shown_pixels(dataset, image, size)
    except LexiViewError:
        return None
    inside = Pieces.of(dataset, image, None, size).map == region - dataset.images.starts[image]
    cut = crop(pixels, inside)
    mean = cut[..., :3][cut[..., 3] > 0].mean(axis=0) if inside.any() else 0
    filled = np.where(cut[..., 3:], cut[..., :3], mean).astype(np.uint8)
    return np.asarray(ImageOps.fit(Image.fromarray(filled), (_TILE, _TILE)))


@lru_cache(maxsize=1)
def of_blobs(source: Path, name: str) -> Study:
    """A corpus of blobs that has no project."""
    from lexiview.pipeline import assembly
    from lexiview.sources.readers import read_corpus

    corpus = read_corpus(source)
    analysis = assembly.of_blobs(corpus.entries, corpus.blob_count or 0)
    blobs = blob_matrix(analysis.blobs, analysis.blob_count)
    images = Images(analysis.starts, blobs, analysis.areas, np.arange(len(corpus.entries)))
    train, test = (
        [image for image, entry in enumerate(corpus.entries) if entry.keywords and entry.split == s]
        for s in ("train", "test")
    )
    training = Training.of(images.take(train), [corpus.entries[i].keywords for i in train])
    keywords = keyword_matrix([corpus.entries[i].keywords for i in test], training.words)
    holdout = Holdout(images.take(test), keywords, images.take([]), None)
    return Study(name, training.words, training, holdout)

"""A fitted model, applied to a data set."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from lexiview.arrays import Bools, Floats, Ints
from lexiview.caching import cached_property
from lexiview.evaluation.holdout import Evaluation, Scores, annotate, evaluate, quick_scores
from lexiview.models import catalogue
from lexiview.models.interface import UNLABELLED, Model, Settings
from lexiview.models.scoring import ANNOTATION_LENGTH, WordMetrics
from lexiview.models.table import TableModel
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.fitting import fit
from lexiview.progress import Progress, silent

_CHUNK = 1024


@dataclass(frozen=True, eq=False)
class _Regions:
    """Filled in as images are labelled."""

    words: Ints
    confidence: Floats
    done: Bools


@dataclass(frozen=True, eq=False)
class Prediction:
    """What a model says, before any correction. The costly parts are computed on first use."""

    dataset: Dataset
    settings: Settings
    model: Model
    _regions: dict[str, _Regions] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, dataset: Dataset, settings: Settings, progress: Progress = silent) -> "Prediction":
        settings = dataset.resolve(settings)
        return cls(dataset, settings, fit(dataset, settings, progress))

    @property
    def kind(self) -> catalogue.Kind:
        return catalogue.kind_of(self.settings.model)

    @property
    def caption(self) -> str:
        return catalogue.describe(self.settings)

    @property
    def table_model(self) -> TableModel | None:
        return self.model if isinstance(self.model, TableModel) else None

    def scoring_model(self, progress: Progress = silent) -> Model:
        """The model that scores come from, which never saw a test image."""
        scoring = self.dataset.scoring
        return self.model if scoring is self.dataset else fit(scoring, self.settings, progress)

    @cached_property
    def scores(self) -> Scores:
        return quick_scores(self.scoring_model(), self.dataset.holdout, self.kind.labels_regions)

    @property
    def metrics(self) -> WordMetrics:
        return self.scores.words

    def evaluate(self, progress: Progress = silent) -> Evaluation:
        model = self.scoring_model(progress)
        return evaluate(model, self.dataset.holdout, self.kind.labels_regions, progress)

    def annotations(
        self, progress: Progress = silent, wanted: Ints | None = None
    ) -> tuple[Ints, Floats]:
        """The five best words of these images, or of all, found without their keywords; and their
        scores.
        """
        (words, scores, done), images = self._annotations, self.dataset.images
        wanted = np.arange(len(images)) if wanted is None else wanted
        if len(due := wanted[~done[wanted]]):
            words[due], scores[due] = annotate(self.model, images.take(due), progress)
            done[due] = True
        return words[wanted], scores[wanted]

    @cached_property
    def _annotations(self) -> tuple[Ints, Floats, Bools]:
        """Filled in as images are annotated."""
        shape = len(self.dataset), min(ANNOTATION_LENGTH, len(self.model.words))
        return np.empty(shape, np.int32), np.empty(shape), np.zeros(len(self.dataset), bool)

    def annotation(self, image: int) -> list[str]:
        """The words for one image."""
        words = self.annotations(wanted=np.array([image]))[0][0]
        return [self.model.words[word] for word in words if word >= 0]

    def region_scores(self, image: int) -> Floats:
        """(the image's regions, words)."""
        return self.model.region_scores(self.dataset.images.take(np.array([image])))

    def ranked(self, region: int, scores: Floats, count: int) -> list[tuple[str, float]]:
        """A region's best words, with its row of `region_scores`, whatever its keywords."""
        model = self.table_model
        keys = [-scores]
        if model and model.precedence is not None:
            blobs = self.dataset.analysis.blobs[region]
            keys.insert(0, -model.precedence[:, blobs[blobs >= 0]].sum(axis=1))
        best = np.lexsort(keys)[:count]
        return [(self.model.words[word], float(scores[word])) for word in best if scores[word] > 0]

    def has_regions(self, aligned: str) -> bool:
        """Whether `regions` would return at once."""
        return aligned in self._regions and bool(self._regions[aligned].done.all())

    def has_labelled(self, image: int, aligned: str) -> bool:
        """Whether `of_image` would."""
        return aligned in self._regions and bool(self._regions[aligned].done[image])

    def regions(self, aligned: str = "none", progress: Progress = silent) -> tuple[Ints, Floats]:
        """Every region's word and confidence, with `none`, `train` or `all` images aligned."""
        found = self.label(aligned, None, progress)
        return found.words, found.confidence

    def of_image(self, image: int, aligned: str) -> tuple[Ints, Floats]:
        """The same for one image."""
        found, span = self._regions.get(aligned), self.dataset.span(image)
        if not (found and found.done[image]):
            found = self.label(aligned, np.array([image]))
        return found.words[span], found.confidence[span]

    def label(self, aligned: str, wanted: Ints | None, progress: Progress = silent) -> _Regions:
        """Label those of the wanted images, or of all, that are not yet labelled."""
        dataset, images, count = self.dataset, self.dataset.images, len(self.dataset.images.areas)
        found = self._regions.get(aligned) or self._regions.setdefault(
            aligned,
            _Regions(
                np.full(count, UNLABELLED, np.int32),
                np.zeros(count, np.float32),
                np.full(len(images), not self.kind.labels_regions),
            ),
        )
        due = np.flatnonzero(~found.done) if wanted is None else wanted[~found.done[wanted]]
        # Reading features is slow enough to need progress. A table labels everything at once.
        step = _CHUNK if self.kind.needs_features else len(images)
        for start in range(0, len(due), step):
            progress("Labelling regions", start, len(due))
            chunk, keywords = due[start : start + step], dataset.held_to(aligned)
            whole = wanted is None and len(chunk) == len(images)
            if keywords is not None and not whole:
                keywords = sparse.csr_array(keywords[chunk])
            labels = self.model.label_regions(images if whole else images.take(chunk), keywords)
            regions = slice(None) if whole else images.regions_of(chunk)
            found.words[regions], found.confidence[regions] = labels.words, labels.confidence
            found.done[chunk] = True
        return found

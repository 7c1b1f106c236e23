"""A fitted model, applied to a project."""

from dataclasses import dataclass, field

import numpy as np

from lexiview.arrays import Floats, Ints
from lexiview.caching import cached_property
from lexiview.evaluation.holdout import annotate, word_metrics
from lexiview.models import catalogue
from lexiview.models.interface import UNLABELLED, Model, RegionLabels, Settings
from lexiview.models.scoring import WordMetrics
from lexiview.models.table import TableModel
from lexiview.pipeline.project import Project
from lexiview.progress import Progress, silent

_CHUNK = 512


@dataclass(frozen=True, eq=False)
class Prediction:
    """What a model says, before any correction. The costly parts are computed on first use."""

    project: Project
    settings: Settings
    model: Model
    _parts: dict[str, tuple[Ints, Floats]] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, project: Project, settings: Settings, progress: Progress = silent) -> "Prediction":
        settings = project.resolve(settings)
        return cls(project, settings, project.fit_with(settings, progress))

    @property
    def kind(self) -> catalogue.Kind:
        return catalogue.kind_of(self.settings.model)

    @property
    def caption(self) -> str:
        return catalogue.describe(self.settings)

    @property
    def table_model(self) -> TableModel | None:
        return self.model if isinstance(self.model, TableModel) else None

    @cached_property
    def metrics(self) -> WordMetrics:
        return word_metrics(self.model, self.project.holdout)

    def annotations(self, progress: Progress = silent) -> tuple[Ints, Floats]:
        """Every image's five best words, found without its keywords, and their scores."""
        if "annotations" not in self._parts:
            self._parts["annotations"] = annotate(self.model, self.project.images, progress)
        return self._parts["annotations"]

    def annotation(self, image: int) -> tuple[Ints, Floats]:
        """The same for one image, without computing the rest."""
        words, scores = annotate(self.model, self.project.images.take(np.array([image])))
        return words[0][words[0] >= 0], scores[0][words[0] >= 0]

    def region_scores(self, image: int) -> Floats:
        """(the image's regions, words)."""
        return self.model.region_scores(self.project.images.take(np.array([image])))

    def region_words(self, image: int, region: int, count: int) -> list[tuple[str, float]]:
        """The best words and scores for one of an image's regions, whatever its keywords."""
        scores, model = self.region_scores(image)[region], self.table_model
        keys = [-scores]
        if model and model.precedence is not None:
            blobs = self.project.analysis.blobs[self.project.images.starts[image] + region]
            keys.insert(0, -model.precedence[:, blobs[blobs >= 0]].sum(axis=1))
        best = np.lexsort(keys)[:count]
        return [(self.model.words[word], float(scores[word])) for word in best if scores[word] > 0]

    def has_regions(self, aligned: str) -> bool:
        """Whether `regions` would return at once."""
        return aligned in self._parts

    def regions(self, aligned: str = "none", progress: Progress = silent) -> RegionLabels:
        """Every region's label, with `none`, `train` or `all` images aligned to their keywords."""
        if aligned not in self._parts:
            self._parts[aligned] = self._label(aligned, progress)
        return RegionLabels(*self._parts[aligned])

    def _label(self, aligned: str, progress: Progress) -> tuple[Ints, Floats]:
        images, count = self.project.images, len(self.project.images.areas)
        words, confidence = np.full(count, UNLABELLED, np.int32), np.zeros(count, np.float32)
        if not self.kind.labels_regions:
            return words, confidence
        keywords = None if aligned == "none" else self.project.keyword_matrix
        if aligned == "train":
            keywords = self.project.training_keyword_matrix
        # Reading features is slow enough to need progress. A table labels everything at once.
        for rows, chunk in images.chunks(_CHUNK if self.kind.needs_features else len(images)):
            progress("Labelling regions", rows.start, len(images))
            given = keywords if keywords is None or chunk is images else keywords[rows]
            labels = self.model.label_regions(chunk, given)
            place = slice(images.starts[rows.start], images.starts[rows.stop])
            words[place], confidence[place] = labels.words, labels.confidence
        return words, confidence

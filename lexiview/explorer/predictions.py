"""A bounded cache of one project's fitted models, shared by the worker threads."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from lexiview.caching import Cache
from lexiview.document.document import Document
from lexiview.models import translation
from lexiview.models.interface import Settings
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.prediction import Prediction
from lexiview.progress import Progress

_BUDGET = 400 * 2**20
_SMALL = 10 * 2**20


class Predictions:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self._cache = Cache(_BUDGET)
        self.cells = len(dataset.words) * dataset.analysis.blob_count
        # A table in two layouts, and region labels under two alignments.
        self.size = 12 * self.cells + 16 * len(dataset.analysis.areas)
        self.small = self.size < _SMALL
        """Whether a fit is a matter of milliseconds, and every stop of the slider can be kept."""

    def having(self, document: Document) -> "Predictions":
        """For this document. Models that learn from keywords alone outlast a correction."""
        if (dataset := self.dataset.having(document)) is self.dataset:
            return self
        new = Predictions(dataset.prepared())
        if dataset.tagging == self.dataset.tagging:
            new._cache = self._cache
        return new

    def ready(self, settings: Settings) -> Prediction | None:
        prediction: Prediction | None = self._cache.get(settings)
        outdated = (
            prediction and prediction.kind.teachable and prediction.dataset is not self.dataset
        )
        return None if outdated else prediction

    def get(
        self, settings: Settings, aligned: str, progress: Progress, scored: bool = True
    ) -> Prediction:
        """For resolved settings, with its metrics and region labels computed. Call on a worker."""
        prediction = self.ready(settings) or self._fit(settings, progress)
        if scored and prediction.table_model and not prediction.has_regions(aligned):
            # Under a table each takes about as long as the other, on one core.
            with ThreadPoolExecutor(1, "photo") as other:
                other.submit(lambda: prediction.scores)
                prediction.regions(aligned, progress)
        if scored:
            _ = prediction.scores
        prediction.regions(aligned, progress)
        if model := prediction.table_model:
            _ = model.dominant_blobs
            model.shrink()
        self._cache.put(settings, prediction, self.size)
        return prediction

    def fitted(self, settings: Settings, progress: Progress) -> Prediction:
        """The same, with nothing labelled or scored yet. The Label task's model only."""
        self._cache.put(settings, prediction := self._fit(settings, progress), self.size)
        return prediction

    def _fit(self, settings: Settings, progress: Progress) -> Prediction:
        tm = self.ready(replace(settings, model="tm")) if settings.model == "ntm" else None
        if tm and tm.table_model:
            return Prediction(self.dataset, settings, translation.normalised(tm.table_model))
        return Prediction.of(self.dataset, settings, progress)

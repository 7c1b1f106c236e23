"""Fitting a model to a data set's keywords, or reading the fit from the project file."""

import hashlib
from dataclasses import replace
from weakref import WeakKeyDictionary

from lexiview.models import catalogue
from lexiview.models.interface import Model, Settings
from lexiview.models.untrained import Untrained
from lexiview.pipeline.dataset import Dataset
from lexiview.progress import Progress, silent
from lexiview.store.fits import read_fit, stored_fits, write_fit


class _Keys:
    """What a data set's fits are stored under. Made once, since the slider asks for many."""

    def __init__(self, dataset: Dataset) -> None:
        self.stored = stored_fits(dataset.file)
        training, images = dataset.training, dataset.training.images
        digest = hashlib.sha256()
        for array in (images.ids, images.starts, training.keyword_starts, training.keyword_ids):
            digest.update(array.astype("<i8").tobytes())
        self._of_features = digest.hexdigest()[:32]
        digest.update(images.region_blobs.indices.astype("<i4").tobytes())
        self._of_blobs = f"{digest.hexdigest()[:32]} {dataset.analysis.blob_count}"

    def of(self, settings: Settings) -> str:
        on_features = catalogue.kind_of(settings.model).needs_features
        data = self._of_features if on_features else self._of_blobs
        return f"{catalogue.version(settings.model)} {data} {settings}"


_keys = WeakKeyDictionary[Dataset, _Keys]()


def fit(dataset: Dataset, settings: Settings, progress: Progress = silent) -> Model:
    """The result depends only on the images that teach, their keywords and the settings."""
    if dataset.teacher is not None:
        return fit(dataset.teacher, settings, progress)
    settings = dataset.resolve(settings)
    if not dataset.words:
        return Untrained(())
    base = replace(settings, model=catalogue.base_name(settings.model))
    keys, slow = _keys_of(dataset), catalogue.kind_of(base.model).slow
    key = keys.of(base)
    model = read_fit(dataset.file, key, dataset.words) if slow or key in keys.stored else None
    if model is None:
        model = catalogue.fit(dataset.training, base, progress)
        if slow:
            keep_fit(dataset, base, model)
    return catalogue.modified(model, settings.model, dataset.training)


def keep_fit(dataset: Dataset, settings: Settings, model: Model) -> None:
    """Store a fit in the file, so that the next `fit` with these settings only reads it."""
    slow = catalogue.kind_of(settings.model).slow
    write_fit(dataset.file, _keys_of(dataset).of(settings), model, slow)


def _keys_of(dataset: Dataset) -> _Keys:
    return _keys.get(dataset) or _keys.setdefault(dataset, _Keys(dataset))

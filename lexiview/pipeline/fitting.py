"""Fitting a model to a data set's keywords, or reading the fit from the project file."""

import hashlib
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from lexiview.models import catalogue
from lexiview.models.data import Training
from lexiview.models.interface import Model, Settings
from lexiview.models.untrained import Untrained
from lexiview.pipeline.dataset import Dataset
from lexiview.progress import Progress, silent
from lexiview.store.fits import read_fit, stored_fits, write_fit


def fit(dataset: Dataset, settings: Settings, progress: Progress = silent) -> Model:
    """The result depends only on the images that teach, what is said of them, and the settings."""
    if dataset.teacher is not None:
        return fit(dataset.teacher, settings, progress)
    settings = dataset.resolve(settings)
    base = replace(settings, model=catalogue.base_name(settings.model))
    teachable = catalogue.kind_of(base.model).teachable
    examples = dataset.examples if teachable else None
    if not dataset.words and not examples:
        return Untrained(())
    model = _of_keywords(dataset, replace(base, unlabelled=None) if teachable else base, progress)
    if teachable:
        from lexiview.models.continuous import ContinuousModel, taught

        assert isinstance(model, ContinuousModel)
        if examples:
            progress("Learning from your labels", 0, 0)
        model = (taught(model, examples) if examples else model).leaving(settings.unlabelled)
    return (
        catalogue.modified(model, settings.model, dataset.training)
        if model.words
        else Untrained(())
    )


def _of_keywords(dataset: Dataset, settings: Settings, progress: Progress) -> Model:
    keys, slow = _keys_of(dataset), catalogue.kind_of(settings.model).slow
    key, words = keys.of(settings), dataset.words
    model: Model | None = dataset.album.fits.get((key, words))
    if model is None and (slow or key in keys.stored):
        model = read_fit(dataset.file, key, words)
    if model is None:
        model = catalogue.fit(_training(dataset), settings, progress)
        if slow:
            keep_fit(dataset, settings, model)
    if slow:
        dataset.album.fits.put((key, words), model, 1)
    return model


def _training(dataset: Dataset) -> Training:
    """With no keywords at all, a model that waits for examples still has photos to look at."""
    if dataset.words:
        return dataset.training
    images = np.flatnonzero(dataset.teaches)
    return Training.of(dataset.images.take(images), [()] * len(images))


class _Keys:
    """What a data set's fits are stored under. Made once, since the slider asks for many."""

    def __init__(self, dataset: Dataset) -> None:
        self.stored, training = stored_fits(dataset.file), _training(dataset)
        images, digest = training.images, hashlib.sha256()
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


def keep_fit(dataset: Dataset, settings: Settings, model: Model) -> None:
    """Store a fit in the file, so that the next `fit` with these settings only reads it."""
    slow = catalogue.kind_of(settings.model).slow
    write_fit(dataset.file, _keys_of(dataset).of(settings), model, slow)


def _keys_of(dataset: Dataset) -> _Keys:
    return _keys.get(dataset) or _keys.setdefault(dataset, _Keys(dataset))

"""Computing the frame for the user's choices. Call it on a worker."""

from dataclasses import replace

import numpy as np

from lexiview.document.document import Document
from lexiview.explorer.predictions import Predictions
from lexiview.explorer.saved_state import Choices
from lexiview.explorer.state import Frame
from lexiview.models.catalogue import TRANSLATION_MODELS
from lexiview.pipeline.filters import select
from lexiview.pipeline.labels import Labels
from lexiview.pipeline.prediction import Prediction
from lexiview.progress import Progress

_NEARBY = 40
"""Photos on each side of the selected one, in the queue."""


def next_frame(
    predictions: Predictions,
    choices: Choices,
    document: Document,
    last: Frame | None,
    progress: Progress,
) -> tuple[Predictions, Frame]:
    predictions, exploring = predictions.having(document), choices.task != "label"
    if last and not exploring and (early := _early(predictions, choices, document, last, progress)):
        return predictions, early

    def fitted(model: str) -> Prediction:
        settings = predictions.dataset.resolve(replace(choices.settings, model=model))
        return predictions.get(settings, choices.options.aligned, progress, exploring)

    # Where they are cheap, the three arrive together, so that no chart flickers between them.
    for model in TRANSLATION_MODELS if last and predictions.small and exploring else ():
        fitted(model)
    labels = Labels(fitted(choices.model(predictions.dataset)), document, choices.options)
    if choices.selection.region is not None:
        _ = labels.regions
    tm = fitted("tm") if choices.wanted.differs else None
    frame = Frame(labels, choices.wanted, select(labels, choices.wanted, tm, progress))
    return predictions, frame.following(last.before or last) if last else frame


def _early(
    predictions: Predictions, choices: Choices, document: Document, last: Frame, progress: Progress
) -> Frame | None:
    """After a mere edit: what the model has learnt, on the photos in sight."""
    dataset = predictions.dataset
    settings = dataset.resolve(replace(choices.settings, model=choices.model(dataset)))
    shown = last.filter, last.prediction.settings, last.labels.options
    if (
        shown != (choices.wanted, settings, choices.options)
        or choices.selection.region is not None
        or predictions.ready(settings)
    ):
        return None
    place = last.place_of(choices.selection.image) or 0
    nearby = last.images[max(place - _NEARBY, 0) : place + _NEARBY]
    labels = Labels(predictions.fitted(settings, progress), document, choices.options)
    labels.prepare(np.union1d(nearby, [choices.selection.image]), progress)
    return Frame(labels, last.filter, last.images, before=last.before or last)

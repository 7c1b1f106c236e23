"""How the display settings and the selection colour one image."""

from dataclasses import replace

import numpy as np

from lexiview.explorer.state import Display, Selection
from lexiview.pipeline.colours import word_colours
from lexiview.pipeline.labels import Labels
from lexiview.pipeline.project import Project
from lexiview.render.overlay import Tints
from lexiview.render.tints import blob_tints, magnitude_tints, word_tints


def tints_of(
    labels: Labels, image: int, display: Display, selection: Selection, word: str | None
) -> Tints:
    """`word` is the selected word. Only one chosen for itself dims the other regions."""
    span, prediction = labels.span(image), labels.prediction
    if display.colour_by == "blob":
        return blob_tints(labels, image)
    if (
        display.colour_by == "heat"
        and word in prediction.model.words
        and prediction.kind.labels_regions
    ):
        scores = prediction.region_scores(image)[:, prediction.model.words.index(word)]
        texts = [f"{score:.2f}" for score in scores]
        return magnitude_tints(np.sqrt(np.clip(scores, 0, 1)), labels.corrected[span], texts)
    tints = word_tints(labels, image)
    if display.colour_by == "confidence":
        confidence = labels.confidence[span]
        texts = [f"{value:.0%} {text}" for value, text in zip(confidence, tints.texts, strict=True)]
        groups = np.where(tints.groups >= 0, np.arange(len(texts)), -1)
        tints = replace(magnitude_tints(confidence, tints.corrected, texts), groups=groups)
    if selection.region is None and word in labels.words:
        return replace(tints, lit=labels.region_words[span] == labels.words.index(word))
    return tints


def class_tints(project: Project) -> Tints:
    """For a true mask, whose regions are the classes."""
    count = len(project.classes)
    colours = word_colours(project, project.classes)
    return Tints(colours, np.arange(count), np.zeros(count, bool), project.classes)

"""How the display settings and the selection colour one image."""

from dataclasses import replace

import numpy as np

from lexiview.document.masks import words_of
from lexiview.document.vocabulary import Vocabulary
from lexiview.explorer.state import Display, Selection
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.labels import Labels
from lexiview.render.colours import word_colours
from lexiview.render.overlay import Tints
from lexiview.render.tints import Pieces, blob_tints, magnitude_tints, word_tints


def tints_of(
    labels: Labels, pieces: Pieces, display: Display, selection: Selection, word: str | None
) -> Tints:
    """`word` is the selected word. Only one chosen for itself dims the other regions."""
    image, prediction, tints = pieces.image, labels.prediction, word_tints(labels, pieces)
    if display.colour_by == "blob":
        return blob_tints(labels.dataset, pieces, tints.corrected)
    words = prediction.model.words
    if display.colour_by == "heat" and word in words and prediction.kind.labels_regions:
        scores = pieces.having(prediction.region_scores(image)[:, words.index(word)], 0)
        texts = [f"{score:.2f}" for score in scores]
        heat = magnitude_tints(np.sqrt(np.clip(scores, 0, 1)), tints.corrected, texts)
        return replace(heat, groups=pieces.regions)
    lights = selection.region is None and word in labels.vocabulary.numbers
    if display.colour_by != "confidence" and not lights:
        return tints
    decided = labels.decide(image, pieces.regions, pieces.given)
    if display.colour_by == "confidence":
        pairs = zip(decided.confidence, tints.texts, strict=True)
        shaded = magnitude_tints(
            decided.confidence, tints.corrected, [f"{c:.0%} {t}" for c, t in pairs]
        )
        tints = replace(shaded, groups=np.where(tints.groups >= 0, shaded.groups, -1))
    if lights and word:
        return replace(tints, lit=words_of(decided.labels) == labels.vocabulary.numbers[word])
    return tints


def class_tints(dataset: Dataset, vocabulary: Vocabulary) -> Tints:
    """For a true mask, whose pieces are the classes."""
    count, codes = len(dataset.classes), "".join(word_colours(vocabulary, dataset.classes))
    colours = np.frombuffer(bytes.fromhex(codes.replace("#", "")), np.uint8).reshape(-1, 3)
    return Tints(colours, np.arange(count), np.zeros(count, bool), dataset.classes)

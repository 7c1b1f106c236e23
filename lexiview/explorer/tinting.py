"""How the display settings and the selection colour one image."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexiview.arrays import Bools, Pixels
from lexiview.document.masks import words_of
from lexiview.document.vocabulary import Vocabulary
from lexiview.explorer.state import Display, Selection
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.labels import Labels
from lexiview.pipeline.truth import main_classes, truth_of
from lexiview.render.colours import HELPED, HURT, word_colours
from lexiview.render.overlay import Tints
from lexiview.render.plots import NO_WORD_TITLE
from lexiview.render.tints import Pieces, blob_tints, magnitude_tints, word_tints


def tints_of(
    labels: Labels, pieces: Pieces, display: Display, selection: Selection, word: str | None
) -> Tints:
    """`word` is the selected word. Only one chosen for itself dims the other regions."""
    image, prediction, tints = pieces.image, labels.prediction, word_tints(labels, pieces)
    if display.colour_by == "blob":
        return blob_tints(labels.dataset, pieces, tints.corrected)
    if display.colour_by == "error":
        return _error_tints(labels, pieces)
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


def _error_tints(labels: Labels, pieces: Pieces) -> Tints:
    """The model's own labels against each region's largest true class."""
    words = (*labels.prediction.model.words, "")
    said = labels.prediction.of_image(pieces.image, labels.options.aligned)[0].tolist()
    classes = main_classes(truth_of(labels), labels.dataset.span(pieces.image))

    def verdict(label: str, true: str | None) -> str:
        if true is None:
            return ""
        right = label == true or (not label and true not in words)
        label, true = label or NO_WORD_TITLE, true or NO_WORD_TITLE
        return f"✓ {true}" if right else f"✗ {label}, is {true}"

    verdicts = [*map(verdict, (words[word] for word in said), classes), ""]
    texts = [verdicts[region] for region in pieces.regions.tolist()]
    groups = np.array([texts.index(text) if text else -1 for text in texts], int)
    colours = _colours([HURT if text[:1] == "✗" else HELPED for text in texts])
    return Tints(colours, groups, np.zeros(len(texts), bool), texts)


def differing(ours: Labels, our_pieces: Pieces, theirs: Labels, their_pieces: Pieces) -> Bools:
    """(their pieces,): those that have another word in our labels, over most of their pixels."""
    our_words, their_words = (
        words_of(labels.decide(pieces.image, pieces.regions, pieces.given).labels)
        for labels, pieces in ((ours, our_pieces), (theirs, their_pieces))
    )
    if our_pieces is their_pieces:
        return np.asarray(our_words != their_words)
    other = np.append(our_words, 0)[our_pieces.map] != np.append(their_words, 0)[their_pieces.map]
    votes = np.bincount(their_pieces.map.ravel() + 1, other.ravel() - 0.5, len(their_words) + 1)
    return np.asarray(votes[1:] > 0)


def _colours(codes: Sequence[str]) -> Pixels:
    return np.frombuffer(bytes.fromhex("".join(codes).replace("#", "")), np.uint8).reshape(-1, 3)


def class_tints(dataset: Dataset, vocabulary: Vocabulary) -> Tints:
    """For a true mask, whose pieces are the classes."""
    count, colours = len(dataset.classes), _colours(word_colours(vocabulary, dataset.classes))
    return Tints(colours, np.arange(count), np.zeros(count, bool), dataset.classes)

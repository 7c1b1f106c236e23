"""How the display settings and the selection colour one image."""

from dataclasses import replace
from weakref import ref

import numpy as np

from lexiview.arrays import Bools, Floats
from lexiview.document.masks import words_of
from lexiview.document.vocabulary import Vocabulary
from lexiview.explorer.explorer import Explorer
from lexiview.palette import parse_colours
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.labels import Labels
from lexiview.pipeline.prediction import Prediction
from lexiview.pipeline.truth import main_classes, truth_of
from lexiview.render.colours import HELPED, HURT, word_colours
from lexiview.render.overlay import Tints
from lexiview.render.plots import NO_WORD_TITLE
from lexiview.render.tints import Pieces, blob_tints, magnitude_tints, word_tints


def tints_of(explorer: Explorer, labels: Labels, pieces: Pieces, slot: str = "") -> Tints | None:
    """Runs no model, so it is None until a worker has. `slot` is for the large photo's panels.

    Only a word that is chosen for itself dims the other regions.
    """
    image, prediction, choices = pieces.image, labels.prediction, explorer.choices
    if not prediction.has_labelled(image, labels.options.aligned):
        return None
    display, selection, word = choices.display, choices.selection, explorer.word
    tints = word_tints(labels, pieces)
    if display.colour_by == "blob":
        return blob_tints(labels.dataset, pieces, tints.corrected)
    if display.colour_by == "error":
        return _error_tints(labels, pieces)
    if wants_heat(explorer, prediction):
        if (found := heat(explorer, prediction, image, slot)) is None:
            return None
        scores = pieces.having(found, 0)
        texts = [f"{score:.2f}" for score in scores]
        shades = magnitude_tints(np.sqrt(np.clip(scores, 0, 1)), tints.corrected, texts)
        return replace(shades, groups=pieces.regions)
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


def wants_heat(explorer: Explorer, prediction: Prediction) -> bool:
    wanted = explorer.choices.display.colour_by == "heat" and prediction.kind.labels_regions
    return wanted and explorer.word in prediction.model.words


def heat(explorer: Explorer, prediction: Prediction, image: int, slot: str) -> Floats | None:
    """(the image's regions,): the selected word's scores."""
    word = prediction.model.words.index(explorer.word or "")
    if model := prediction.table_model:
        blobs = prediction.dataset.analysis.blobs[prediction.dataset.span(image)]
        cells = model.table[word, blobs] * (blobs >= 0)
        return np.asarray(cells.sum(axis=1) / np.maximum((blobs >= 0).sum(axis=1), 1))
    cache, key = explorer.photos if slot else explorer.thumbnails, (ref(prediction), image, word)
    return cache.get(
        ("heat", slot or image),
        key,
        lambda _: prediction.region_scores(image)[:, word].copy(),
        2**12,
    )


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
    colours = parse_colours([HURT if text[:1] == "✗" else HELPED for text in texts])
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


def class_tints(dataset: Dataset, vocabulary: Vocabulary) -> Tints:
    """For a true mask, whose pieces are the classes."""
    count, colours = len(dataset.classes), parse_colours(word_colours(vocabulary, dataset.classes))
    return Tints(colours, np.arange(count), np.zeros(count, bool), dataset.classes)

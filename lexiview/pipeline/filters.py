"""Choosing and ordering images. The window's grid and the exports use the same filter."""

from dataclasses import dataclass

import numpy as np

from lexiview.arguments import check_fields
from lexiview.arrays import Bools, Floats, Ints
from lexiview.document.keywords import normalise
from lexiview.errors import LexiViewError
from lexiview.evaluation.holdout import word_scores
from lexiview.models.data import keyword_matrix
from lexiview.models.interface import RegionLabels, Settings
from lexiview.models.scoring import hits
from lexiview.pipeline.labels import Labels
from lexiview.pipeline.prediction import Prediction
from lexiview.pipeline.truth import confusion
from lexiview.progress import Progress, silent

CHOICES = {
    "split": ("all", "train", "test"),
    "outcome": ("any", "right", "wrong"),
    "review": ("any", "reviewed", "unreviewed", "corrected", "conflicting", "excluded"),
    "sort": ("source", "score", "confidence", "area", "error", "useful"),
}
_STATES = {
    "reviewed": "reviewed",
    "unreviewed": "reviewed",
    "corrected": "corrections",
    "conflicting": "rivals",
}


@dataclass(frozen=True)
class Filter:
    split: str = "all"
    keyword: str = ""
    """Images tagged with this word."""
    predicted: str = ""
    """Images with this word among their best five."""
    showing: str = ""
    """Images that are tagged with this word, or have a region labelled with it, most first."""
    name: str = ""
    """Images with this text in their name."""
    outcome: str = "any"
    """Whether the filter's word is predicted just where it is a keyword. With no word, whether the
    best predicted word is a keyword. Untagged images are neither right nor wrong."""
    differs: bool = False
    """Images with a region that TM labels otherwise."""
    review: str = "any"
    search: str = ""
    """Words to rank the images by."""
    sort: str = "source"
    """Score, confidence and area are those of the filter's words, or else of any word. Error is
    the share of pixels that the model gets wrong, against a true mask or reviewed labels."""

    def __post_init__(self) -> None:
        check_fields(self)
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise LexiViewError(f"'{name}' must be one of {', '.join(choices)}, not '{value}'.")


def search_words(text: str, words: tuple[str, ...]) -> tuple[list[int], list[str]]:
    """The words in a typed query, longest phrases first, and the terms that are no word."""
    index = {word: j for j, word in enumerate(words)}
    if normalise(text) in index:
        return [index[normalise(text)]], []
    terms = normalise(text.replace(",", " ").replace(";", " ")).split()
    found, unknown = [], []
    while terms:
        length = next((n for n in range(len(terms), 0, -1) if " ".join(terms[:n]) in index), 0)
        if length:
            found.append(index[" ".join(terms[:length])])
        else:
            unknown.append(terms[0])
        terms = terms[max(length, 1) :]
    return found, unknown


def select(
    labels: Labels, wanted: Filter, tm: Prediction | None = None, progress: Progress = silent
) -> Ints:
    """The images that pass, in order. `tm` saves fitting the model that `differs` compares with."""
    dataset = labels.dataset
    keyword, predicted, showing = map(normalise, (wanted.keyword, wanted.predicted, wanted.showing))
    document, words = labels.document, labels.prediction.model.words
    index = {word: j for j, word in enumerate(words)}
    keep = document.where("excluded") == (wanted.review == "excluded")

    if wanted.split != "all":
        keep &= dataset.is_test == (wanted.split == "test")
    if text := normalise(wanted.name):
        keep &= np.array([text in normalise(name) for name in dataset.names])
    if keyword:
        keep &= _tagged(labels, keyword)
    if predicted:
        keep &= _predicted(labels, index.get(predicted), progress)
    if showing:
        area = labels.prepare(None, progress).areas(_numbers(labels, [showing]))[0]
        keep &= _tagged(labels, showing) | (area > 0)
    if wanted.differs:
        tm = tm or Prediction.of(
            dataset, Settings("tm", None, labels.prediction.settings.iterations)
        )
        ours, theirs = (p.regions(labels.options.aligned)[0] for p in (labels.prediction, tm))
        keep &= _having(labels, ours != theirs)
    if wanted.review in _STATES:
        keep &= document.where(_STATES[wanted.review]) == (wanted.review != "unreviewed")

    subject = keyword or predicted or showing
    if wanted.outcome != "any":
        if subject:
            right = _tagged(labels, subject) == _predicted(labels, index.get(subject), progress)
        else:
            best = labels.prediction.annotations(progress)[0][:, :1]
            right = hits(best, keyword_matrix(dataset.keywords, words)).any(axis=1)
        keep &= (right == (wanted.outcome == "right")) & dataset.is_tagged

    query, unknown = search_words(wanted.search, words)
    chosen = np.flatnonzero(keep) if query or not unknown else np.empty(0, int)
    sort = wanted.sort
    if sort == "source" and (query or showing):
        sort = "score" if query else "area"
    if sort == "source" or not len(chosen):
        return chosen
    if sort == "useful":
        return _useful_first(labels, chosen, progress)
    named = [words[word] for word in query] or [subject] * bool(subject)
    return chosen[np.argsort(-_merit(labels, chosen, sort, named, progress), kind="stable")]


def _useful_first(labels: Labels, chosen: Ints, progress: Progress) -> Ints:
    """The review queue: the images that teach, most first; test images; and the reviewed."""
    from lexiview.models.continuous import review_order

    dataset, reviewed = labels.dataset, labels.document.where("reviewed")
    drafts = RegionLabels(*labels.prediction.regions(labels.options.aligned, progress))
    rank = np.full(len(dataset), 2 * len(dataset))
    for first, side in ((0, dataset.teaches), (len(dataset), ~dataset.teaches)):
        images = np.flatnonzero(side)
        regions = dataset.images.regions_of(images)
        own = RegionLabels(drafts.words[regions], drafts.confidence[regions])
        order = images[review_order(dataset.images.take(images), own, reviewed[images])]
        rank[order] = first + np.arange(len(order))
    return chosen[np.argsort(rank[chosen], kind="stable")]


def _merit(labels: Labels, chosen: Ints, sort: str, named: list[str], progress: Progress) -> Floats:
    images, prediction = labels.dataset.images, labels.prediction
    if sort == "error":
        return np.asarray(confusion(labels, None, progress).image_errors()[chosen])
    if sort == "score":
        known = np.flatnonzero([word in named for word in prediction.model.words])
        if not len(known):
            return np.asarray(prediction.annotations(progress)[1][chosen].max(axis=1, initial=0))
        scores = word_scores(prediction.model, images.take(chosen), known, progress)
        # A product, so that an image with all of the words beats one with much of just one.
        return np.asarray(np.maximum(scores - scores.min(initial=0), 1e-12).prod(axis=1))
    area, confidence = labels.prepare(None, progress).areas(_numbers(labels, named) or None)
    return (area if sort == "area" else confidence)[chosen]


def _numbers(labels: Labels, names: list[str]) -> list[int]:
    return list(filter(None, map(labels.vocabulary.numbers.get, names)))


def _having(labels: Labels, regions: Bools) -> Bools:
    images = labels.dataset.images
    return np.bincount(images.owners[regions], minlength=len(images)) > 0


def _tagged(labels: Labels, word: str) -> Bools:
    return np.array([word in keywords for keywords in labels.dataset.keywords])


def _predicted(labels: Labels, word: int | None, progress: Progress) -> Bools:
    if word is None:
        return np.zeros(len(labels.dataset), bool)
    return np.asarray((labels.prediction.annotations(progress)[0] == word).any(axis=1))

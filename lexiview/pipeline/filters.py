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
    """The images that pass, in order. `tm` saves fitting the model that `differs` compares with.

    The model is asked only about the images that have passed the filters before.
    """
    dataset, prediction, words = labels.dataset, labels.prediction, labels.prediction.model.words
    keyword, predicted, showing = map(normalise, (wanted.keyword, wanted.predicted, wanted.showing))
    query, unknown = search_words(wanted.search, words)
    if unknown and not query:
        return np.empty(0, int)

    keep = labels.document.where("excluded") == (wanted.review == "excluded")
    if wanted.review in _STATES:
        keep &= labels.document.where(_STATES[wanted.review]) == (wanted.review != "unreviewed")
    if wanted.split != "all":
        keep &= dataset.is_test == (wanted.split == "test")
    if wanted.outcome != "any":
        keep &= dataset.is_tagged
    if text := normalise(wanted.name):
        keep &= np.array([text in normalise(name) for name in dataset.names])
    chosen = np.flatnonzero(keep)
    if keyword:
        chosen = chosen[_tagged(labels, chosen, keyword)]
    if predicted:
        chosen = chosen[_predicted(prediction, chosen, predicted, progress)]
    if showing:
        area = labels.areas(_numbers(labels, [showing]), chosen, progress)[0]
        chosen = chosen[_tagged(labels, chosen, showing) | (area > 0)]
    if wanted.differs:
        tm = tm or Prediction.of(dataset, Settings("tm", None, prediction.settings.iterations))
        ours, theirs = (p.label(labels.options.aligned, chosen, progress) for p in (prediction, tm))
        differing = dataset.images.owners[ours.words != theirs.words]
        chosen = chosen[np.isin(chosen, differing, kind="table")]
    subject = keyword or predicted or showing
    if wanted.outcome != "any":
        chosen = chosen[_right(labels, chosen, subject, progress) == (wanted.outcome == "right")]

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
        return np.asarray(confusion(labels, None, progress, chosen).image_errors()[chosen])
    if sort == "score":
        known = np.flatnonzero([word in named for word in prediction.model.words])
        if not len(known):
            return np.asarray(prediction.annotations(progress, chosen)[1].max(axis=1, initial=0))
        scores = word_scores(prediction.model, images.take(chosen), known, progress)
        # A product, so that an image with all of the words beats one with much of just one.
        return np.asarray(np.maximum(scores - scores.min(initial=0), 1e-12).prod(axis=1))
    area, confidence = labels.areas(_numbers(labels, named) or None, chosen, progress)
    return area if sort == "area" else confidence


def _numbers(labels: Labels, names: list[str]) -> list[int]:
    return list(filter(None, map(labels.vocabulary.numbers.get, names)))


def _right(labels: Labels, chosen: Ints, word: str, progress: Progress) -> Bools:
    """As in `Filter.outcome`."""
    prediction, keywords = labels.prediction, labels.dataset.keywords
    if word:
        predicted = _predicted(prediction, chosen, word, progress)
        return np.asarray(_tagged(labels, chosen, word) == predicted)
    truth = keyword_matrix([keywords[image] for image in chosen.tolist()], prediction.model.words)
    return np.asarray(hits(prediction.annotations(progress, chosen)[0][:, :1], truth).any(axis=1))


def _tagged(labels: Labels, chosen: Ints, word: str) -> Bools:
    keywords = labels.dataset.keywords
    return np.array([word in keywords[image] for image in chosen.tolist()], bool)


def _predicted(prediction: Prediction, chosen: Ints, word: str, progress: Progress) -> Bools:
    if word not in prediction.model.words:
        return np.zeros(len(chosen), bool)
    best = prediction.annotations(progress, chosen)[0]
    return np.asarray((best == prediction.model.words.index(word)).any(axis=1))

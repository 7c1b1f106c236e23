"""The final region labels: a model's, less the doubtful, with a person's decisions on top."""

from dataclasses import dataclass

import numpy as np

from lexiview.arrays import Bools, Floats, Ints, Pixels
from lexiview.caching import cached_property
from lexiview.errors import LexiViewError
from lexiview.models.interface import UNLABELLED
from lexiview.pipeline.colours import word_colours
from lexiview.pipeline.prediction import Prediction
from lexiview.pipeline.project import Project
from lexiview.progress import Progress, silent
from lexiview.store.corrections import REJECTED, Corrections

ALIGNMENTS = ("train", "all", "none")


@dataclass(frozen=True)
class LabelOptions:
    aligned: str = "train"
    """Which images' regions are held to their own keywords: train, all or none."""
    threshold: float = 0.0
    """Regions with less confidence than this stay unlabelled."""

    def __post_init__(self) -> None:
        if self.aligned not in ALIGNMENTS:
            raise LexiViewError(f"'aligned' must be train, all or none, not '{self.aligned}'.")
        if not 0 <= self.threshold <= 1:
            raise LexiViewError(f"The threshold must be between 0 and 1, not {self.threshold}.")


@dataclass(frozen=True, eq=False)
class Labels:
    prediction: Prediction
    corrections: Corrections
    options: LabelOptions
    words: tuple[str, ...]
    """The model's words, then any that only corrections use."""
    region_words: Ints
    """(regions,): a place in `words`, or UNLABELLED."""
    confidence: Floats
    """(regions,): 1 where corrected or reviewed."""
    corrected: Bools

    @classmethod
    def of(
        cls,
        prediction: Prediction,
        corrections: Corrections,
        options: LabelOptions,
        progress: Progress = silent,
    ) -> "Labels":
        model = prediction.regions(options.aligned, progress)
        labels = np.where(model.confidence >= options.threshold, model.words, UNLABELLED)
        confidence = model.confidence.copy()
        corrected = np.zeros(len(labels), bool)
        words = prediction.project.words
        if settled := _settled(prediction.project, corrections):
            names = {word: corrections.name_of(word) for word in set(settled.values())}
            words += tuple(sorted(set(names.values()) - set(words) - {REJECTED}))
            index = {word: j for j, word in enumerate(words)} | {REJECTED: UNLABELLED}
            labels[list(settled)] = [index[names[word]] for word in settled.values()]
            confidence[list(settled)], corrected[list(corrections.regions)] = 1, True
        return cls(prediction, corrections, options, words, labels, confidence, corrected)

    @property
    def project(self) -> Project:
        return self.prediction.project

    @cached_property
    def colours(self) -> Pixels:
        """(words, 3)."""
        return word_colours(self.project, self.words)

    def span(self, image: int) -> slice:
        """Where an image's regions are in the arrays above."""
        starts = self.project.images.starts
        return slice(int(starts[image]), int(starts[image + 1]))

    def is_aligned(self, image: int) -> bool:
        project, aligned = self.project, self.options.aligned
        trained_on = project.learns_from_all or not project.listing.is_test[image]
        wanted = aligned == "all" or (aligned == "train" and trained_on)
        return wanted and bool(project.keywords[image])


def _settled(project: Project, corrections: Corrections) -> dict[int, str]:
    """The words that a person has decided, by region."""
    settled: dict[int, str] = {}
    for image, words in corrections.reviewed.items():
        settled.update(enumerate(words, int(project.images.starts[image])))
    return settled | dict(corrections.regions)

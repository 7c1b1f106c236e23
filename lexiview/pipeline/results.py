"""Scores of several runs, of RTM over α, and of EM by iteration: for the window and for files."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lexiview.arrays import Floats
from lexiview.caching import cached_property
from lexiview.document.document import Document
from lexiview.errors import LexiViewError
from lexiview.evaluation.comparison import Compared, compare, recalled_union
from lexiview.evaluation.holdout import Evaluation, Scores
from lexiview.evaluation.sweeps import Stage, alpha_stops
from lexiview.models.interface import Settings
from lexiview.models.scoring import Summary, common_words, f1
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.prediction import Prediction
from lexiview.pipeline.runs import PAPER_MODELS, Run, usual_models
from lexiview.pipeline.seeds import baseline_among
from lexiview.pipeline.truth import refined_scores
from lexiview.progress import Progress, silent

Course = tuple[Stage, ...]
_FULL_PRECISION_CELLS = 1_000_000


@dataclass(frozen=True, eq=False)
class Results:
    dataset: Dataset
    runs: Mapping[str, Run]
    evaluations: Mapping[str, Evaluation]
    """Both by the names that the user gave."""
    baseline: str

    @classmethod
    def of(
        cls,
        dataset: Dataset,
        runs: Mapping[str, Run],
        baseline: str | None = None,
        progress: Progress = silent,
        refine: Document | None = None,
    ) -> "Results":
        """With `refine`, the project's document, region scores are of the refined masks."""
        baseline = baseline_among(runs, baseline)
        evaluations = {name: run.evaluate(dataset, progress) for name, run in runs.items()}
        if refine is not None:
            for name, run in runs.items():
                regions = refined_scores(run.held_out(dataset, progress), refine, progress)
                evaluations[name] = replace(evaluations[name], regions=regions)
        return cls(dataset, runs, evaluations, baseline)

    def series(self) -> list[tuple[str, str, Evaluation]]:
        """Each run's model, caption and scores."""
        runs = list(self.runs.values())
        pairs = zip(runs, self.evaluations.values(), strict=True)
        return [(run.settings.model, run.caption(runs), scores) for run, scores in pairs]

    def compared(self, intervals: bool = True) -> tuple[Compared, ...]:
        if intervals:
            return self._with_intervals
        return tuple(Compared(caption, scores, {}, {}) for _, caption, scores in self.series())

    def of_paper(self) -> "Results":
        """The runs of Table 1. The best model, which joins by default, would widen its union."""
        if list(self.runs) != usual_models(self.dataset):
            return self
        runs = {name: self.runs[name] for name in PAPER_MODELS}
        return replace(self, runs=runs, evaluations={n: self.evaluations[n] for n in runs})

    def figures(self, intervals: bool = False, paper: bool = False) -> dict[str, dict[str, Any]]:
        """What `evaluate --json` prints."""
        union = recalled_union([each.words for each in self.of_paper().evaluations.values()])
        found = {}
        for name, run in zip(self.runs, self.compared(intervals), strict=True):
            figures: dict[str, Any] = run.evaluation.figures()
            if intervals:
                figures |= {"intervals": run.intervals, "p_values": run.p_values}
            if paper:
                figures["paper"] = vars(run.evaluation.words.summary(union))
            found[name] = figures
        return found

    @cached_property
    def _with_intervals(self) -> tuple[Compared, ...]:
        named = [(caption, scores) for _, caption, scores in self.series()]
        return compare(named, list(self.runs).index(self.baseline))


@dataclass(frozen=True, eq=False)
class Sweep:
    """RTM at the slider's stops."""

    dataset: Dataset
    alphas: Floats
    scores: Sequence[Scores]
    tables: Sequence[Floats]
    summaries: Mapping[str, Sequence[Summary]]
    """At each α, the means over all scored words, over the common ones and over the rare."""

    @classmethod
    def of(
        cls,
        dataset: Dataset,
        rtm: Settings,
        predict: Callable[[Settings], Prediction],
        progress: Progress,
        every: int = 1,
    ) -> "Sweep":
        alphas, scores, tables = alpha_stops(dataset.default_alpha)[::every], [], []
        for done, alpha in enumerate(alphas):
            progress("Sweeping α", done, len(alphas))
            prediction = predict(replace(rtm, alpha=alpha))
            assert prediction.table_model is not None
            table = prediction.table_model.table
            scores.append(prediction.scores)
            tables.append(table if table.size < _FULL_PRECISION_CELLS else table.astype(np.float16))
        common = common_words(dataset.training.frequency)
        groups = {"words": None, "common": common, "rare": ~common}
        summaries = {
            name: [s.words.summary(among) for s in scores] for name, among in groups.items()
        }
        return cls(dataset, np.array(alphas), scores, tables, summaries)

    def by_word(self, metric: str, scores: Sequence[Scores] = ()) -> tuple[list[str], Floats]:
        """The scored words, and (alphas, words): their `iou`, `precision`, `recall` or `f1`."""
        scores = scores or self.scores
        if metric == "iou":
            ious = [each.regions.iou for each in scores if each.regions]
            if not ious:
                raise LexiViewError(f"{self.dataset.path}: no test image has a true mask.")
            names = [word for word in self.dataset.words if word in ious[0]]
            return names, np.array([[iou[name] for name in names] for iou in ious])
        scored = np.flatnonzero(self.scores[0].words.scored)
        precision = np.array([each.words.precision for each in scores])
        recall = np.array([each.words.recall for each in scores])
        values = {"precision": precision, "recall": recall, "f1": f1(precision, recall)}
        if metric not in values:
            raise LexiViewError(f"Choose from iou, {', '.join(values)}, not '{metric}'.")
        return [self.dataset.words[word] for word in scored], values[metric][:, scored]


def courses(
    runs: Sequence[Run], follow: Callable[[Run], Course | None]
) -> list[tuple[str, str, Course]]:
    """The model, caption and course of each run that follows EM, as far as `follow` has them.

    Runs that differ only in where they stop have one course.
    """
    runs = [run for run in runs if run.follows_em()]
    ways = list(dict.fromkeys(run.lasting(Settings.iterations) for run in runs))
    longest = max((run.settings.iterations for run in runs), default=0)
    found = ((way, follow(way.lasting(longest))) for way in ways)
    return [(way.settings.model, way.caption(ways), course) for way, course in found if course]

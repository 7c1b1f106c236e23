"""Several runs, scored on one project's test images, as figures, tables and plots."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from lexiview.errors import LexiViewError
from lexiview.evaluation.comparison import Compared, compare, recalled_union
from lexiview.evaluation.holdout import Evaluation
from lexiview.evaluation.sweeps import Stage, convergence
from lexiview.models import catalogue
from lexiview.models.interface import Settings
from lexiview.pipeline.prediction import Prediction
from lexiview.pipeline.project import Project
from lexiview.pipeline.runs import Run
from lexiview.progress import Progress, silent
from lexiview.render import plots, sheets
from lexiview.render.charts import Chart, Sheet


@dataclass(frozen=True)
class Results:
    project: Project
    runs: Mapping[str, Run]
    evaluations: Mapping[str, Evaluation]
    """Both by the names that the user gave."""
    baseline: str

    @classmethod
    def of(
        cls,
        project: Project,
        runs: Mapping[str, Run],
        baseline: str | None = None,
        progress: Progress = silent,
    ) -> "Results":
        if baseline is not None and baseline not in runs:
            raise LexiViewError(f"The baseline '{baseline}' is not among {', '.join(runs)}.")
        evaluations = {name: run.evaluate(project, progress) for name, run in runs.items()}
        return cls(project, runs, evaluations, baseline or next(iter(runs)))

    def figures(self, intervals: bool = False, paper: bool = False) -> dict[str, dict[str, Any]]:
        """What `evaluate --json` prints."""
        union = recalled_union([evaluation.words for evaluation in self.evaluations.values()])
        found = {}
        for name, run in zip(self.runs, self._compared(intervals), strict=True):
            figures: dict[str, Any] = run.evaluation.figures()
            if intervals:
                figures |= {"intervals": run.intervals, "p_values": run.p_values}
            if paper:
                figures["paper"] = vars(run.evaluation.words.summary(union))
            found[name] = figures
        return found

    def sheet(self, intervals: bool = False) -> Sheet:
        models = [run.settings.model for run in self.runs.values()]
        return sheets.results(self.project, self._compared(intervals), models, intervals)

    def predictions(self, progress: Progress = silent) -> list[Prediction]:
        return [
            Prediction.of(run.opened(self.project), run.settings, progress)
            for run in self.runs.values()
        ]

    def paper_sheet(self) -> Sheet:
        sheet = sheets.paper_table(self.predictions())
        rows = zip(self._captions(), sheet.rows, strict=True)
        return replace(sheet, rows=[[caption, *row[1:]] for caption, row in rows])

    def charts(self, progress: Progress = silent) -> dict[str, Chart]:
        """By file name: the table with its intervals, and Virga and Duygulu's plots."""
        models = [run.settings.model for run in self.runs.values()]
        scored = list(zip(models, self._captions(), self.evaluations.values(), strict=True))
        charts: dict[str, Chart] = {
            "results": self.sheet(intervals=True),
            "ten-best-words": plots.best_words(self.project.words, scored),
            "recall-precision": plots.recall_precision(scored),
        }
        courses, counts = self._courses(progress)
        marked = min(counts) if len(counts) == 1 else None
        for metric in ("map", "n_plus", "f1", "objective") if courses else ():
            name = f"{metric.replace('_', '-')}-by-iteration"
            charts[name] = plots.convergence(courses, metric, marked)
        return charts

    def _courses(
        self, progress: Progress
    ) -> tuple[list[tuple[str, str, tuple[Stage, ...]]], set[int]]:
        """Each translation model's way through EM, and the iteration counts that its runs have."""
        runs = [
            run
            for run in self.runs.values()
            if catalogue.base_name(run.settings.model) in catalogue.TRANSLATION_MODELS
        ]
        # Runs that differ only in where they stop have one course.
        ways = [
            replace(run, settings=replace(run.settings, iterations=Settings.iterations))
            for run in runs
        ]
        counts, courses = {run.settings.iterations for run in runs}, []
        for way in dict.fromkeys(ways):
            project, settings = (
                way.opened(self.project),
                replace(way.settings, iterations=max(counts)),
            )
            course = convergence(project.training, project.holdout, settings, progress)
            courses.append((settings.model, way.caption(ways), course))
        return courses, counts

    def _captions(self) -> list[str]:
        runs = list(self.runs.values())
        return [run.caption(runs) for run in runs]

    def _compared(self, intervals: bool) -> tuple[Compared, ...]:
        named = list(zip(self._captions(), self.evaluations.values(), strict=True))
        if not intervals:
            return tuple(Compared(caption, evaluation, {}, {}) for caption, evaluation in named)
        return compare(named, list(self.runs).index(self.baseline))

"""Runs: a model's settings on one analysis, as compared in a table of results."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lexiview.errors import LexiViewError
from lexiview.evaluation.holdout import Evaluation
from lexiview.models import catalogue
from lexiview.models.interface import Settings
from lexiview.pipeline.project import Project, load
from lexiview.progress import Progress, silent

_OPTIONS = {"alpha": float, "iterations": int, "unlabelled": float}


@dataclass(frozen=True)
class Run:
    analysis: str
    settings: Settings

    def caption(self, among: Sequence["Run"]) -> str:
        """Names the analysis too, if the runs have several."""
        several = len({run.analysis for run in among}) > 1
        return catalogue.describe(self.settings) + f" on {self.analysis}" * several

    def evaluate(self, project: Project, progress: Progress = silent) -> Evaluation:
        if not len(project.test_rows):
            raise LexiViewError(f"{project.path}: no test image has a keyword to score against.")
        return self.opened(project).evaluate(self.settings, progress)

    def opened(self, project: Project) -> Project:
        """The project, on this run's analysis."""
        same = self.analysis == project.analysis.name
        return project if same else load(project.path, self.analysis)


def usual_models(project: Project) -> list[str]:
    return [*catalogue.TRANSLATION_MODELS, "cmrm", project.best_model]


def every_model(project: Project) -> list[str]:
    names = [*catalogue.KINDS, "tm+cooc", "rtm+cooc", "tm+clir", "tm+clir-tf"]
    return [name for name in names if not catalogue.obstacle(name, project.training)]


def parse_runs(project: Project, names: Sequence[str], shared: Settings) -> dict[str, Run]:
    """Runs from names such as `tm`, `all` or `rtm:alpha=1500:analysis=classic`."""
    runs = {}
    for given in names or usual_models(project):
        for name in every_model(project) if given == "all" else [given]:
            model, *options = name.split(":")
            analysis, settings = project.analysis.name, replace(shared, model=model)
            for option in options:
                key, _, value = option.partition("=")
                try:
                    if key == "analysis":
                        analysis = value
                    else:
                        settings = replace(settings, **{key: _OPTIONS[key](value)})
                except (KeyError, ValueError):
                    raise LexiViewError(
                        f"'{option}' in '{name}' should be alpha=N, iterations=N, unlabelled=N "
                        "or analysis=NAME."
                    ) from None
            runs[name] = Run(analysis, project.resolve(settings))
    return runs

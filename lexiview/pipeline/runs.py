"""Runs: a model's settings on one analysis, as compared in a table of results."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lexiview.errors import LexiViewError
from lexiview.evaluation.holdout import Evaluation
from lexiview.evaluation.sweeps import Stage, convergence
from lexiview.models import catalogue
from lexiview.models.interface import Settings
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.prediction import Prediction
from lexiview.progress import Progress, silent

DEFAULT_MODEL = ""
_OPTIONS = {"alpha": float, "iterations": int, "unlabelled": float}


@dataclass(frozen=True)
class Run:
    analysis: str
    settings: Settings

    def caption(self, among: Sequence["Run"]) -> str:
        """Names the analysis too, if the runs have several."""
        several = len({run.analysis for run in among}) > 1
        return catalogue.describe(self.settings) + f" on {self.analysis}" * several

    def predict(self, dataset: Dataset, progress: Progress = silent) -> Prediction:
        return Prediction.of(dataset.on(self.analysis), self.settings, progress)

    def evaluate(self, dataset: Dataset, progress: Progress = silent) -> Evaluation:
        if not len(dataset.test_images):
            raise LexiViewError(f"{dataset.path}: no test image has a keyword to score against.")
        return self.predict(dataset.on(self.analysis).scoring, progress).evaluate(progress)

    def follows_em(self) -> bool:
        return catalogue.base_name(self.settings.model) in catalogue.TRANSLATION_MODELS

    def course(self, dataset: Dataset, progress: Progress = silent) -> tuple[Stage, ...]:
        """For a run that `follows_em`: its scores, iteration by iteration."""
        scoring = dataset.on(self.analysis).scoring
        return convergence(scoring.training, scoring.holdout, self.settings, progress)

    def lasting(self, iterations: int) -> "Run":
        return replace(self, settings=replace(self.settings, iterations=iterations))


def usual_models(dataset: Dataset) -> list[str]:
    return [*catalogue.TRANSLATION_MODELS, "cmrm", dataset.best_model]


def every_model(dataset: Dataset) -> list[str]:
    names = [*catalogue.KINDS, "tm+cooc", "rtm+cooc", "tm+clir", "tm+clir-tf"]
    return [name for name in names if not catalogue.obstacle(name, dataset.training)]


def parse_runs(dataset: Dataset, names: Sequence[str], shared: Settings) -> dict[str, Run]:
    """Runs from names such as `tm`, `all` or `rtm:alpha=1500:analysis=classic`."""
    runs = {}
    for given in names or usual_models(dataset):
        for name in every_model(dataset) if given == "all" else [given]:
            model, *options = name.split(":")
            analysis, settings = dataset.analysis.name, replace(shared, model=model)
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
            runs[name] = Run(analysis, dataset.resolve(settings))
    return runs


def parse_run(dataset: Dataset, settings: Settings, wants_table: bool = False) -> Run:
    """The one run that labels images. With no model named it is the best, or RTM if α is given."""
    name = settings.model
    if name == DEFAULT_MODEL:
        name = "rtm" if wants_table or settings.alpha is not None else dataset.best_model
    run, *others = parse_runs(dataset, [name], settings).values()
    if others:
        raise LexiViewError(f"Labels come from one model, not from '{name}'.")
    return run

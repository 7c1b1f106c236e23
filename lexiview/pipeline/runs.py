"""Runs: a model's settings on one analysis, as compared in a table of results."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from lexiview.errors import LexiViewError
from lexiview.evaluation.holdout import Evaluation
from lexiview.evaluation.sweeps import Stage, convergence
from lexiview.models import catalogue, own
from lexiview.models.interface import Settings
from lexiview.naming import unique
from lexiview.pipeline.album import Album
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.prediction import Prediction
from lexiview.progress import Progress, silent
from lexiview.store.images import read_records

DEFAULT_MODEL = ""
PAPER_MODELS = (*catalogue.TRANSLATION_MODELS, "cmrm")
_OPTIONS = {"alpha": float, "iterations": int, "unlabelled": float, "parameter": float}

_reseeded = WeakKeyDictionary[Album, dict[tuple[str, int], Album]]()


@dataclass(frozen=True)
class Run:
    analysis: str
    settings: Settings
    seed: int | None = None
    """Of another codebook than the analysis's own, made when needed and kept in memory."""

    @property
    def name(self) -> str:
        """From which `parse_runs` gives this run again."""
        values = {key: getattr(self.settings, key) for key in _OPTIONS} | {"seed": self.seed}
        options = (f"{key}={value}" for key, value in values.items() if value is not None)
        return ":".join([self.settings.model, *options, f"analysis={self.analysis}"])

    def caption(self, among: Sequence["Run"]) -> str:
        """Names the analysis too, if the runs have several."""
        several = len({run.analysis for run in among}) > 1
        seed = f", seed {self.seed}" * (self.seed is not None)
        return catalogue.describe(self.settings) + seed + f" on {self.analysis}" * several

    def on(self, dataset: Dataset, progress: Progress = silent) -> Dataset:
        """The data set with this run's regions and blobs."""
        if self.seed is None:
            return dataset.on(self.analysis)
        albums, key = _reseeded.setdefault(dataset.album, {}), (self.analysis, self.seed)
        if key not in albums:
            albums[key] = _reseed(dataset.on(self.analysis), self.seed, progress)
        return replace(dataset, album=albums[key])

    def predict(self, dataset: Dataset, progress: Progress = silent) -> Prediction:
        return Prediction.of(self.on(dataset, progress), self.settings, progress)

    def evaluate(self, dataset: Dataset, progress: Progress = silent) -> Evaluation:
        if not len(dataset.test_images):
            raise LexiViewError(f"{dataset.path}: no test image has a keyword to score against.")
        return self.held_out(dataset, progress).evaluate(progress)

    def held_out(self, dataset: Dataset, progress: Progress = silent) -> Prediction:
        """Fitted without the test images, even if no split was given."""
        return Prediction.of(self.on(dataset, progress).scoring, self.settings, progress)

    def follows_em(self) -> bool:
        return catalogue.follows_em(self.settings)

    def course(self, dataset: Dataset, progress: Progress = silent) -> tuple[Stage, ...]:
        """For a run that `follows_em`: its scores, iteration by iteration."""
        scoring = self.on(dataset, progress).scoring
        return convergence(scoring.training, scoring.holdout, self.settings, progress)

    def lasting(self, iterations: int) -> "Run":
        return replace(self, settings=replace(self.settings, iterations=iterations))


def _reseed(dataset: Dataset, seed: int, progress: Progress) -> Album:
    from lexiview.pipeline.assembly import of_photos

    old = dataset.analysis
    if not old.recipe or not old.codebook:
        raise LexiViewError(f"{dataset.path}: its blobs were given, so no seed can change them.")
    if seed == old.recipe.seed:
        return replace(dataset.album)
    recipe = replace(old.recipe, seed=seed).resolved()
    with dataset.file.connect() as database:
        entries = [r.entry for r in read_records(database, dataset.file) if r.present]
    new = of_photos(dataset.file, entries, old.descriptions, recipe, None, progress)
    return replace(dataset.album, analysis=replace(new, overlaps=old.overlaps, version=old.version))


def usual_models(dataset: Dataset) -> list[str]:
    return [*PAPER_MODELS, dataset.best_model]


def every_model(dataset: Dataset) -> list[str]:
    names = [*catalogue.KINDS, "tm+cooc", "rtm+cooc", "tm+clir", "tm+clir-tf"]
    return [name for name in names if not catalogue.obstacle(name, dataset.training)]


def parse_runs(dataset: Dataset, names: Sequence[str], shared: Settings) -> dict[str, Run]:
    """Runs from names such as `tm`, `all` or `rtm:alpha=1500:analysis=classic:seed=2`.

    They come under those names, and the user's own models under their titles.
    """
    runs = {}
    for given in names or usual_models(dataset):
        for name in every_model(dataset) if given == "all" else [given]:
            model, *options = name.split(":")
            analysis, settings, seed = dataset.analysis.name, replace(shared, model=model), None
            for option in options:
                key, _, value = option.partition("=")
                try:
                    if key == "analysis":
                        analysis = value
                    elif key == "seed":
                        seed = int(value)
                    else:
                        settings = replace(settings, **{key: _OPTIONS[key](value)})
                except (KeyError, ValueError):
                    raise LexiViewError(
                        f"'{option}' in '{name}' should be alpha=N, iterations=N, unlabelled=N, "
                        "seed=N or analysis=NAME."
                    ) from None
            runs[name] = Run(analysis, dataset.resolve(settings), seed)
    titles = [found.title if (found := own.find(name)) else name for name in runs]
    return dict(zip(unique(titles, " ({})", str), runs.values(), strict=True))


def parse_run(dataset: Dataset, settings: Settings, wants_table: bool = False) -> Run:
    """The one run that labels images. With no model named it is the best, or RTM if α is given."""
    name = settings.model
    if name == DEFAULT_MODEL:
        name = "rtm" if wants_table or settings.alpha is not None else dataset.best_model
    run, *others = parse_runs(dataset, [name], settings).values()
    if others:
        raise LexiViewError(f"Labels come from one model, not from '{name}'.")
    return run

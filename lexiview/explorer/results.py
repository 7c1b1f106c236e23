"""The runs that are pinned or stand beside the photo, and their comparison."""

from functools import partial

from lexiview.explorer import queries
from lexiview.explorer.explorer import Explorer
from lexiview.explorer.state import TRUE_MASK
from lexiview.models.catalogue import obstacle
from lexiview.models.interface import Settings
from lexiview.pipeline.prediction import Prediction
from lexiview.pipeline.results import Course, Results, courses
from lexiview.pipeline.runs import Run, parse_run
from lexiview.pipeline.seeds import Repeats
from lexiview.progress import Progress

MOST_BESIDE = 3


def run_on_screen(explorer: Explorer) -> Run:
    return Run(explorer.dataset.analysis.name, explorer.shown.prediction.settings)


def pinned(explorer: Explorer) -> tuple[Run, ...]:
    """The first is the baseline. Until the user pins any, they are TM and NTM."""
    dataset, runs = explorer.dataset, explorer.choices.pinned
    if runs is None:
        return tuple(Run(dataset.analysis.name, Settings(model)) for model in ("tm", "ntm"))
    return tuple(
        run for run in runs
        if run.analysis in dataset.analyses and not obstacle(run.settings.model, dataset.training)
    )  # fmt: skip


def listed(explorer: Explorer) -> tuple[Run, ...]:
    """The pinned runs, then the one on screen."""
    return tuple(dict.fromkeys([*pinned(explorer), run_on_screen(explorer)]))


def pin(explorer: Explorer, *runs: Run) -> None:
    explorer.choose(pinned=tuple(dict.fromkeys([*pinned(explorer), *runs])))


def unpin(explorer: Explorer, run: Run) -> None:
    explorer.choose(pinned=tuple(other for other in pinned(explorer) if other != run))


def make_baseline(explorer: Explorer, run: Run) -> None:
    explorer.choose(pinned=tuple(dict.fromkeys([run, *pinned(explorer)])))


def toggle_beside(explorer: Explorer, name: str) -> None:
    """A fourth takes the place of the first."""
    names = explorer.choices.display.beside
    others = tuple(other for other in names if other != name)
    explorer.set_display(beside=others if name in names else (*others, name)[-MOST_BESIDE:])


def models_beside(explorer: Explorer) -> list[str]:
    return [name for name in explorer.choices.display.beside if name != TRUE_MASK]


def run_beside(explorer: Explorer, name: str) -> Run:
    """A bare model follows the slider, and a run's full name holds still."""
    if ":" in name:
        return parse_run(explorer.dataset, Settings(name))
    return Run(explorer.dataset.analysis.name, explorer.settings_for(name))


def beside(explorer: Explorer, name: str) -> Prediction | None:
    if ":" not in name:
        return explorer.prediction(name)
    dataset, aligned = explorer.dataset, explorer.shown.labels.options.aligned

    def work(progress: Progress) -> Prediction:
        prediction = parse_run(dataset, Settings(name)).predict(dataset, progress)
        prediction.regions(aligned, progress)
        return prediction

    return explorer.slow.get(name, (name, aligned), work, explorer.predictions.size // 4)


def repeats(explorer: Explorer, seeds: int) -> Repeats | None:
    """Of the listed runs. While another is on its way, the last result stays."""
    runs = {run.name: run for run in listed(explorer) if run.seed is None}
    work = partial(Repeats.of, explorer.dataset, runs, seeds, None)
    key = "repeats", seeds, *runs
    return explorer.slow.get("repeats", key, work, meanwhile=True) if runs else None


def results(explorer: Explorer) -> Results | None:
    """Of the listed runs that are scored so far."""
    runs, dataset, scored = listed(explorer), explorer.dataset, {}
    for run in reversed(runs):
        if run == run_on_screen(explorer):
            evaluation = queries.evaluation(explorer)
        else:
            evaluation = explorer.slow.get(run, run, partial(run.evaluate, dataset))
        if evaluation:
            scored[run] = evaluation
    ready = tuple(run for run in runs if run in scored)
    if runs[0] not in scored:
        return None

    def work(progress: Progress) -> Results:
        named = {run.name: run for run in ready}
        found = Results(dataset, named, {run.name: scored[run] for run in ready}, ready[0].name)
        found.compared()
        return found

    return explorer.quick.get("results", ("results", ready), work)


def listed_courses(explorer: Explorer) -> list[tuple[str, str, Course]]:
    return courses(listed(explorer), partial(queries.course, explorer))

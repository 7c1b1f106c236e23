"""The runs pinned in the results view, and their comparison."""

from functools import partial

from lexiview.explorer import queries
from lexiview.explorer.explorer import Explorer
from lexiview.models.catalogue import obstacle
from lexiview.models.interface import Settings
from lexiview.pipeline.results import Course, Results, courses
from lexiview.pipeline.runs import Run
from lexiview.progress import Progress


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
        named = {repr(run): run for run in ready}
        found = Results(dataset, named, {repr(run): scored[run] for run in ready}, repr(ready[0]))
        found.compared()
        return found

    return explorer.quick.get("results", ("results", ready), work)


def listed_courses(explorer: Explorer) -> list[tuple[str, str, Course]]:
    return courses(listed(explorer), partial(queries.course, explorer))

"""The runs pinned in the results view, and their comparison."""

from dataclasses import dataclass, replace
from functools import partial

from lexiview.evaluation.comparison import Compared, compare
from lexiview.evaluation.holdout import Evaluation
from lexiview.evaluation.sweeps import Stage
from lexiview.explorer import queries
from lexiview.explorer.explorer import Explorer
from lexiview.models.catalogue import TRANSLATION_MODELS, base_name, obstacle
from lexiview.models.interface import Settings
from lexiview.pipeline.runs import Run


@dataclass(frozen=True, eq=False)
class Results:
    runs: tuple[Run, ...]
    compared: tuple[Compared, ...]

    def series(self) -> list[tuple[str, str, Evaluation]]:
        pairs = zip(self.runs, self.compared, strict=True)
        return [(run.settings.model, row.name, row.evaluation) for run, row in pairs]


def run_on_screen(explorer: Explorer) -> Run:
    return Run(explorer.project.analysis.name, explorer.shown.prediction.settings)


def pinned(explorer: Explorer) -> tuple[Run, ...]:
    """The first is the baseline. Until the user pins any, they are TM and NTM."""
    project, runs = explorer.project, explorer.choices.pinned
    if runs is None:
        return tuple(Run(project.analysis.name, Settings(model)) for model in ("tm", "ntm"))
    return tuple(
        run for run in runs
        if run.analysis in project.analyses and not obstacle(run.settings.model, project.training)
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
    runs, project, scored = listed(explorer), explorer.project, {}
    for run in reversed(runs):
        if run == run_on_screen(explorer):
            evaluation = queries.evaluation(explorer)
        else:
            evaluation = explorer.slow.get(run, run, partial(run.evaluate, project))
        if evaluation:
            scored[run] = evaluation
    ready = tuple(run for run in runs if run in scored)
    if runs[0] not in scored:
        return None
    named = [(run.caption(runs), scored[run]) for run in ready]
    return explorer.quick.get(
        "results", ("results", ready), lambda _: Results(ready, compare(named))
    )


def courses(explorer: Explorer) -> list[tuple[str, str, tuple[Stage, ...]]]:
    """By iteration, the listed runs of this analysis that are trained by the EM kernel."""
    found = {}
    for run in listed(explorer):
        own = run.analysis == explorer.project.analysis.name
        if own and base_name(run.settings.model) in TRANSLATION_MODELS:
            settings = replace(run.settings, iterations=Settings.iterations)
            if course := queries.course(explorer, settings, ("course", run)):
                found[settings] = settings.model, Run(run.analysis, settings).caption([]), course
    return list(found.values())

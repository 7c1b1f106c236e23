"""The lesson's steps, in order, and the slides that they make."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from lexiview.models.catalogue import TRANSLATION_MODELS
from lexiview.progress import Progress, silent
from lexiview.teaching import contents, sentences
from lexiview.teaching.contents import Content, Say
from lexiview.teaching.corpora import Corpora
from lexiview.teaching.marks import CHART, Drawing, Rect, Text
from lexiview.teaching.sandbox import Sandbox
from lexiview.teaching.state import (
    ALPHA,
    FEATURES,
    ITERATION,
    ITERATIONS,
    PICTURE,
    PRIOR,
    SANDBOX,
    Control,
    State,
    models,
    phases,
)
from lexiview.teaching.worksheet import PHASES


@dataclass(frozen=True, eq=False)
class Step:
    name: str
    title: str
    content: Callable[[State, Corpora, Progress], Content]
    controls: Sequence[Control] = ()
    start: Mapping[str, Any] = field(default_factory=dict)
    any_corpus: bool = False
    """Whether the open project may stand in for the sandbox."""
    fits: bool = True
    """If not, it is drawn in a moment, and without the kernel."""

    def opening(self, last: State) -> State:
        """The seed and the choice of corpus last through the lesson."""
        return State(last.own, Sandbox(last.sandbox.seed)).having(**self.start)

    def controls_for(self, state: State) -> list[Control]:
        own = state.own and self.any_corpus
        return [control for control in self.controls if not (own and control in SANDBOX)]

    def slide(self, state: State, corpora: Corpora, progress: Progress = silent) -> "Slide":
        state = state.having(own=state.own and self.any_corpus)
        return Slide(self.title, *self.content(state, corpora, progress))


@dataclass(frozen=True, eq=False)
class Slide:
    title: str
    sentence: str
    source: str = ""
    chart: Drawing = field(default_factory=lambda: Drawing([]))
    alpha: str = ""

    @property
    def drawing(self) -> Drawing:
        heading = [
            Text(Rect(CHART.x, 14, 600, 46), self.title, 34, bold=True),
            Text(Rect(644, 22, CHART.right - 644, 36), self.source, 20, "muted", "right"),
            Text(Rect(CHART.x, 64, CHART.width, 62), self.sentence, 23, from_top=True),
        ]
        return Drawing([*heading]) + self.chart


def _board(met: int, say: Say) -> Callable[[State, Corpora, Progress], Content]:
    return partial(contents.chosen_board, met, say)


_NTM = partial(sentences.against_tm, lead="NTM divides each word’s row by its largest value.")
_RTM = partial(sentences.against_tm, lead="RTM gives every word α extra votes in each iteration.")
_ALL = models(*TRANSLATION_MODELS)
STEPS = (
    Step("blobs", "What a blob is", contents.blobs, (PICTURE,), fits=False),
    Step("em", "One step of EM, by hand", contents.by_hand,
         (phases("share", "count", "normalise"), ITERATION), fits=False),
    Step("bias", "The common-word bias", _board(1, sentences.bias),
         (ITERATIONS,), {"model": "tm"}, any_corpus=True),
    Step("ntm", "First remedy: normalise", _board(2, _NTM),
         (models("tm", "ntm"),), {"model": "ntm"}, any_corpus=True),
    Step("alpha", "Second remedy: regularise", _board(3, _RTM), (ALPHA,), any_corpus=True),
    Step("prior", "What α does, by hand", contents.by_hand,
         (phases(*PHASES), PRIOR, ITERATION), {"phase": "prior", "prior": 1, "iteration": 3},
         fits=False),
    Step("overshooting", "Can α be too large?", contents.overshooting,
         (ALPHA,), {"strength": 100.0}, any_corpus=True),
    Step("clean", "When there is no bias", _board(3, sentences.playground),
         (_ALL, *SANDBOX[:4]), {"model": "tm", "muddle": 0.0, "missing": 0.0}),
    Step("stopping", "When to stop", contents.stopping,
         (ITERATIONS,), {"iterations": 1000}, any_corpus=True),
    Step("photos", "On real photos", contents.photos, (FEATURES, ALPHA, PICTURE)),
    Step("corel5k", "On the paper’s data", contents.corel5k, (_ALL, ALPHA, ITERATIONS)),
    Step("conclusion", "When α is worth it", contents.conclusion),
    Step("playground", "Your turn", _board(3, sentences.playground),
         (_ALL, ALPHA, ITERATIONS, *SANDBOX), any_corpus=True),
)  # fmt: skip
FILMED = Step(
    "filmed", "Which word owns each blob?", _board(3, sentences.against_tm), any_corpus=True
)
"""For an animation that stands alone."""


def steps(corpora: Corpora) -> list[Step]:
    return [step for step in STEPS if step.name != "corel5k" or corpora.corel5k_folder]


def step_named(name: str) -> Step:
    return next(step for step in STEPS if step.name == name)


def film(step: Step, state: State, control: Control) -> list[State]:
    """From a control's first value to the one in force; or from there, to the step's own."""
    first = control.values[0]
    ends = (each.value(control.name) for each in (state, step.opening(state)))
    last = next((value for value in ends if value != first), control.values[-1])
    values = [*(value for value in control.values if value < last), last]
    return [state.having(**{control.name: value}) for value in values]

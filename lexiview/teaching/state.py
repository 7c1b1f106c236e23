"""What the lesson's controls say, and the controls themselves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from lexiview.evaluation.sweeps import iteration_stages
from lexiview.models.interface import Settings
from lexiview.teaching.sandbox import Sandbox
from lexiview.teaching.study import Study
from lexiview.teaching.worked import KEYWORDS, Keywords

STRENGTHS = (
    0.0,
    *(float(f"{digits}e{power}") for power in range(-3, 2) for digits in (1, 1.5, 2, 3, 5, 7)),
    100.0,
)
_OF_SANDBOX = {each.name for each in fields(Sandbox)}


@dataclass(frozen=True)
class State:
    own: bool = False
    """Whether the open project stands in for the sandbox."""
    sandbox: Sandbox = field(default_factory=Sandbox)
    model: str = "rtm"
    strength: float = 1.0
    """α as a multiple of the corpus's default, so that it keeps its meaning on any corpus."""
    iterations: int = Settings.iterations
    features: str = "classic"
    picture: int = 1
    # The worked example:
    phase: str = "share"
    iteration: int = 1
    prior: int = 0
    keywords: Keywords = KEYWORDS

    def value(self, name: str) -> Any:
        return getattr(self.sandbox if name in _OF_SANDBOX else self, name)

    def having(self, **changes: Any) -> "State":
        """The sandbox's settings go by their own names. Moving α chooses RTM."""
        inner = {name: changes.pop(name) for name in _OF_SANDBOX & set(changes)}
        if "strength" in changes:
            changes.setdefault("model", "rtm")
        return replace(self, sandbox=replace(self.sandbox, **inner), **changes)

    def settings(self, study: Study, model: str = "") -> Settings:
        model = model or self.model
        alpha = study.alpha(self.strength) if model == "rtm" else None
        return Settings(model, alpha, self.iterations)


@dataclass(frozen=True)
class Control:
    name: str
    """Of the state's field."""
    title: str
    values: Sequence[Any]
    text: Callable[[Any], str] = "{:,}".format
    summary: str = ""
    buttons: bool = False
    """Otherwise it is a slider."""
    film: str = ""
    """What a run through its values is called, if that is worth playing."""

    def place(self, state: State) -> int:
        value = state.value(self.name)
        return next((n for n, v in enumerate(self.values) if v == value), len(self.values) - 1)


def models(*names: str) -> Control:
    return Control("model", "Model", names, str.upper, buttons=True)


def phases(*names: str) -> Control:
    return Control("phase", "Part of the iteration", names, str.capitalize, buttons=True)


_SHARES, _PERCENT = tuple(n / 20 for n in range(19)), "{:.0%}".format
ALPHA = Control("strength", "α", STRENGTHS, film="α drag")
ITERATIONS = Control("iterations", "Iterations", iteration_stages(1000), film="EM replay")
ITERATION = Control("iteration", "Iteration", range(1, 11), film="EM replay")
PRIOR = Control("prior", "α", range(9), film="α drag")
PICTURE = Control("picture", "Picture", range(1, 21))
FEATURES = Control(
    "features", "Blobs from", ("classic", "dinov2"),
    {"classic": "Classic features", "dinov2": "DINOv2 features"}.__getitem__, buttons=True,
)  # fmt: skip
SANDBOX = (
    Control("muddle", "Muddled", _SHARES, _PERCENT, "The share of regions in a random blob"),
    Control("missing", "Left out", _SHARES, _PERCENT, "The share of rare keywords left out"),
    Control("skew", "Skew", tuple(n / 10 for n in range(21)), summary="How unequal the things are"),
    Control("pictures", "Pictures", (50, 75, 100, 150, 200, 300, 400, 600, 800, 1000, 1500, 2000)),
    Control("seed", "Seed", range(20)),
)

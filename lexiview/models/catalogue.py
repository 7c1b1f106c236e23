"""The models by name. Their modules load when first fitted."""

import math
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from lexiview.errors import LexiViewError, missing_extra
from lexiview.models import own
from lexiview.models.data import Training
from lexiview.models.interface import Model, Settings
from lexiview.models.table import TableModel
from lexiview.models.translation import default_alpha
from lexiview.naming import amount
from lexiview.progress import Progress, silent

MAX_ALPHA = 1e9
MAX_ITERATIONS = 100_000


@dataclass(frozen=True)
class Kind:
    title: str
    summary: str
    function: str
    """`module.function` in this package."""
    iterates: bool = False
    has_table: bool = True
    modifiable: bool = True
    """Scores images by its table, so that it can take one of MODIFIERS."""
    labels_regions: bool = True
    needs_features: bool = False
    uses_order: bool = False
    """Reads the order of regions and keywords. These are the models that need sil-thot."""
    slow: bool = False
    """Worth keeping in the project file once fitted."""
    teachable: bool = False
    """Learns from people's labels too."""
    parameter: str = ""
    """What the slider sets."""
    default: float | None = None
    """The parameter's. None is the corpus's α."""


_NO_TABLE: dict[str, Any] = {"has_table": False, "modifiable": False}
_WHOLE_IMAGES: dict[str, Any] = _NO_TABLE | {"labels_regions": False}
_ON_FEATURES: dict[str, Any] = _NO_TABLE | {"needs_features": True, "slow": True}
_THOT: dict[str, Any] = {"iterates": True, "uses_order": True, "slow": True}

KINDS = {
    "tm": Kind("TM", "The translation model (IBM Model 1)", "translation.fit", True),
    "ntm": Kind("NTM", "TM with each word's row scaled to peak at 1", "translation.fit", True),
    "rtm": Kind(
        "RTM",
        "TM with a prior, of strength α, that evens words out",
        "translation.fit",
        True,
        parameter="alpha",
    ),
    "continuous": Kind(
        "Continuous",
        "Words straight from region features",
        "continuous.fit",
        teachable=True,
        **_ON_FEATURES,
    ),
    "borrow": Kind(
        "Borrow", "The best annotator on blobs alone", "borrowing.fit", modifiable=False
    ),
    "cmrm": Kind("CMRM", "The cross-media relevance model", "relevance.fit", **_WHOLE_IMAGES),
    "mori": Kind("Mori", "Plain co-occurrence of words and blobs", "counts.fit_mori"),
    "align-bw": Kind("Align B→W", "Alignment counts, blobs to words", "counts.fit_forward", True),
    "align-wb": Kind("Align W→B", "Alignment counts, words to blobs", "counts.fit_reverse", True),
    "align-sum": Kind("Align sum", "Alignment counts, both ways", "counts.fit_both", True),
    "ibm2": Kind("Model 2", "IBM Model 2, which adds positions", "thot_models.fit_ibm2", **_THOT),
    "hmm": Kind("HMM", "The HMM alignment model", "thot_models.fit_hmm", **_THOT),
    "ibm4": Kind("Model 4", "IBM Model 4, on Model 1 and the HMM", "thot_models.fit_ibm4", **_THOT),
}

MODIFIERS = {
    "cooc": Kind(
        "co-occurrence", "Spreads scores to words that go together", "cooccurrence.extend"
    ),
    "clir": Kind("CLIR", "Weights blobs by document frequency", "clir.by_documents"),
    "clir-tf": Kind("CLIR (TF)", "Weights blobs by term frequency", "clir.by_terms"),
}

TRANSLATION_MODELS = ("tm", "ntm", "rtm")


def base_name(name: str) -> str:
    """`rtm` for `rtm+cooc`."""
    return name.partition("+")[0]


def follows_em(settings: Settings) -> bool:
    return base_name(settings.model) in TRANSLATION_MODELS


def kind_of(name: str) -> Kind:
    """What a name such as `rtm` or `tm+cooc` stands for."""
    base, plus, modifier = name.partition("+")
    kind = KINDS.get(base) or _own_kind(base)
    if kind is None or (plus and modifier not in MODIFIERS):
        raise LexiViewError(
            f"There is no model '{name}'. Choose from {', '.join(KINDS)}; "
            f"a model with a table may end in +{', +'.join(MODIFIERS)}."
        )
    if not plus:
        return kind
    if not kind.modifiable:
        raise LexiViewError(f"+{modifier} needs scores from a translation table, unlike {base}'s.")
    added = MODIFIERS[modifier]
    return replace(kind, title=f"{kind.title} + {added.title}", summary=added.summary)


def _own_kind(key: str) -> Kind | None:
    if not (found := own.find(key)):
        return None
    model = found.source
    has_table = isinstance(model, TableModel) or not isinstance(model, Model)
    regions = getattr(type(model), "label_regions", None) is not Model.label_regions
    return Kind(
        found.title, "Your own model", "", found.iterates, has_table, has_table, regions,
        parameter=found.parameter, default=found.default,
    )  # fmt: skip


def obstacle(name: str, training: Training) -> str | None:
    """Why this model cannot be fitted here, if it cannot."""
    if name.startswith(own.PREFIX):
        found = own.find(base_name(name))
        return found.obstacle(training) if found else "That model of your own is not loaded."
    kind = kind_of(name)
    if kind.needs_features and training.images.read_features is None:
        return f"The model '{name}' needs photos, and this corpus has only blobs."
    if kind.uses_order and find_spec("thot") is None:
        return str(missing_extra(f"The model '{name}'", "alignment"))
    return None


def version(name: str) -> int:
    """Keys stored fits. A module raises its VERSION whenever its models' results change."""
    module = kind_of(base_name(name)).function.partition(".")[0] or "own"
    return int(getattr(import_module(f"lexiview.models.{module}"), "VERSION", 1))


def best_model(training: Training) -> str:
    return "borrow" if training.images.read_features is None else "continuous"


def resolve(settings: Settings, training: Training) -> Settings:
    """Check the settings, fill in defaults, and blank what the model ignores.

    So two requests for the same fit come out equal.
    """
    name, alpha, iterations = settings.model.strip().lower(), settings.alpha, settings.iterations
    if problem := obstacle(name, training):
        raise LexiViewError(problem)
    if alpha is not None and not (math.isfinite(alpha) and 0 <= alpha <= MAX_ALPHA):
        raise LexiViewError(f"α must be between 0 and {MAX_ALPHA:,.0f}, not {alpha}.")
    if iterations not in range(MAX_ITERATIONS + 1):
        raise LexiViewError(
            f"Iterations must be a whole number from 0 to {MAX_ITERATIONS:,}, not {iterations}."
        )
    if settings.unlabelled is not None and not 0 <= settings.unlabelled <= 1:
        raise LexiViewError(f"'unlabelled' must be between 0 and 1, not {settings.unlabelled}.")
    kind = kind_of(name)
    value = alpha if kind.parameter == "alpha" else settings.parameter
    if value is None and kind.parameter:
        value = default_alpha(training) if kind.default is None else kind.default
    return Settings(
        name,
        float(value or 0) if kind.parameter == "alpha" else None,
        int(iterations) if kind.iterates else Settings.iterations,
        None if settings.unlabelled is None else float(settings.unlabelled),
        None if kind.parameter in ("", "alpha") else float(value or 0),
    )


def describe(settings: Settings) -> str:
    """A short caption for resolved settings, such as `RTM, α 400, 5 iterations`."""
    kind = kind_of(settings.model)
    parts = [kind.title]
    if settings.alpha is not None:
        parts.append(f"α {settings.alpha:g}")
    if settings.parameter is not None:
        parts.append(f"{kind.parameter} {settings.parameter:g}")
    if settings.iterations != Settings.iterations:
        parts.append(amount(settings.iterations, "iteration"))
    return ", ".join(parts)


def fit(training: Training, settings: Settings, progress: Progress = silent) -> Model:
    settings = resolve(settings, training)
    base = base_name(settings.model)
    if found := own.find(base):
        model = found.fit(training, settings)
    else:
        model = _function(KINDS[base])(training, replace(settings, model=base), progress)
    return modified(model, settings.model, training)


def modified(model: Model, name: str, training: Training) -> Model:
    """Apply the part of `name` after its plus sign, if there is one, to the base model."""
    modifier = name.partition("+")[2]
    result: Model = _function(MODIFIERS[modifier])(model, training) if modifier else model
    return result


def _function(kind: Kind) -> Any:
    module, function = kind.function.split(".")
    return getattr(import_module(f"lexiview.models.{module}"), function)

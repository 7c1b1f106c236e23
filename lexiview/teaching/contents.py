"""What each step shows: a function from the controls' state to one sentence and one chart."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from lexiview.models.catalogue import TRANSLATION_MODELS
from lexiview.models.interface import Settings
from lexiview.naming import amount
from lexiview.progress import Progress
from lexiview.teaching import sentences
from lexiview.teaching.board import Outcomes, board, scores
from lexiview.teaching.corpora import Corpora, sample
from lexiview.teaching.curves import Axis, Curve, Group, bar_groups, curves
from lexiview.teaching.marks import Drawing
from lexiview.teaching.pictures import blob_chart, by_gain, photo_chart
from lexiview.teaching.state import (
    ALPHA,
    ITERATIONS,
    State,
)
from lexiview.teaching.study import COMMON, GENERATED, Study, of_sandbox
from lexiview.teaching.worksheet import worksheet

_UNSCORED = "No test image of {} has a rare keyword, so there is no score to follow."

Say = Callable[[Study, Outcomes, State], str]


class Content(NamedTuple):
    sentence: str
    source: str
    """What the chart is of: the corpus and the settings."""
    chart: Drawing
    alpha: str = ""
    """For the slider, which itself knows α only as a multiple of the default."""


def blobs(state: State, corpora: Corpora, progress: Progress) -> Content:
    pictures = state.sandbox.training()
    return Content(sentences.blobs(pictures), GENERATED, blob_chart(pictures, state.picture))


def by_hand(state: State, corpora: Corpora, progress: Progress) -> Content:
    source = f"Four generated pictures · iteration {state.iteration}"
    return Content(sentences.by_hand(state), source, worksheet(state))


def _outcomes(study: Study, state: State, met: Sequence[str], progress: Progress) -> Outcomes:
    return {model: study.outcome(state.settings(study, model), progress) for model in met}


def _of_fit(study: Study, state: State, sentence: str, chart: Drawing) -> Content:
    alpha = _alpha(study, state.strength)
    model = state.model.upper() + f", α {alpha}" * (state.model == "rtm")
    source = f"{study.name} · {model}, {amount(state.iterations, 'iteration')}"
    return Content(sentence, source, chart, alpha + " (default)" * (state.strength == 1))


def _alpha(study: Study, strength: float) -> str:
    return f"{study.alpha(strength):,.10g}"


def chosen_board(met: int, say: Say, state: State, corpora: Corpora, progress: Progress) -> Content:
    """With the first `met` of the three models."""
    return _board_of(corpora.chosen(state), met, say, state, progress)


def _board_of(study: Study, met: int, say: Say, state: State, progress: Progress) -> Content:
    outcomes = _outcomes(study, state, TRANSLATION_MODELS[:met], progress)
    chart = board(study, outcomes, state.model)
    return _of_fit(study, state, say(study, outcomes, state), chart)


def corel5k(state: State, corpora: Corpora, progress: Progress) -> Content:
    say = partial(sentences.against_tm, lead="Each square is one blob of the paper’s own corpus.")
    return _board_of(corpora.corel5k, 3, say, state, progress)


def _score(
    study: Study, title: str, shares: Mapping[float, float], blobs: int, colour: str
) -> Curve:
    """Out of so many blobs where their words are known, or else as recall."""
    if study.truth is None:
        return Curve(f"{title}: recall", shares, "{:.3f}", colour, 0.005)
    counts = {x: round(share * blobs) for x, share in shares.items()}
    return Curve(f"{title}: right blobs, of {blobs}", counts, "{:.0f}", colour, 1)


def _measure(study: Study) -> str:
    return "recall" if study.truth is None else "the number of right blobs"


def overshooting(state: State, corpora: Corpora, progress: Progress) -> Content:
    study = corpora.chosen(state)
    if not study.is_scored:
        return Content(_UNSCORED.format(study.name), "", Drawing([]))
    sweep = {
        x: study.outcome(state.having(strength=x).settings(study), progress)
        for x in {*ALPHA.values, state.strength}
    }
    of_common = 0 if study.truth is None else int((study.truth < COMMON).sum())
    of_rare = study.blob_count - of_common
    common = _score(
        study, "Common words", {x: o.common for x, o in sweep.items()}, of_common, "bad"
    )
    rare = _score(study, "Rare words", {x: o.rare for x, o in sweep.items()}, of_rare, "good")
    named = {x: _alpha(study, x) for x in sorted({0.0, 1.0, state.strength})}
    ticks = {x: _alpha(study, x) for x in (0.0, 0.01, 0.1, 1, 10, 100)}
    axis = Axis(ALPHA.name, f"α (the default is {ticks[1]})", ticks, list(named), state.strength)
    sentence = sentences.overshooting(named, _measure(study), common, rare)
    return _of_fit(study, state, sentence, curves(axis, rare, common))


def stopping(state: State, corpora: Corpora, progress: Progress) -> Content:
    study = corpora.chosen(state)
    if not study.is_scored:
        return Content(_UNSCORED.format(study.name), "", Drawing([]))
    runs = {
        n: state.having(iterations=n).settings(study)
        for n in {*ITERATIONS.values, state.iterations}
    }
    start = study.objective(runs[1], progress)
    gains = {n: study.objective(run, progress) - start for n, run in runs.items()}
    objective = Curve("EM’s objective: its gain", gains, "{:,.0f}", "accent", 1)
    shares = {n: study.outcome(run, progress).overall for n, run in runs.items()}
    score = replace(_score(study, "All words", shares, study.blob_count, "good"), from_zero=False)
    usual = Settings.iterations
    named = sorted({state.iterations, 1 if state.iterations == usual else usual})
    ticks = {float(n): f"{n:,}" for n in (1, 10, 100, 1000)}
    axis = Axis(ITERATIONS.name, "Iterations", ticks, named, state.iterations)
    sentence = sentences.stopping(named[0], named[1], _measure(study), objective, score)
    return _of_fit(study, state, sentence, curves(axis, objective, score))


def photos(state: State, corpora: Corpora, progress: Progress) -> Content:
    """The photos come in one order, whatever the features and α."""
    dataset, study = sample(State.features)
    order = by_gain(dataset, *_outcomes(study, State(), ("tm", "rtm"), progress).values())
    dataset, study = sample(state.features)
    outcomes = _outcomes(study, state, ("tm", "rtm"), progress)
    place = f"Test photo {state.picture} of {len(order)}, the best for RTM first"
    chart = photo_chart(dataset, order[state.picture - 1], outcomes, place)
    chart += Drawing(scores(study, outcomes, "rtm"))
    lead = "Recall is the share of a word’s test photos that get it."
    return _of_fit(study, state, sentences.against_tm(study, outcomes, state, lead), chart)


def conclusion(state: State, corpora: Corpora, progress: Progress) -> Content:
    studies = {
        "Generated, clean": of_sandbox(state.having(muddle=0.0, missing=0.0).sandbox),
        "Sample, DINOv2": sample("dinov2")[1],
        "Sample, classic": sample("classic")[1],
    }
    if corpora.corel5k_folder:
        studies["Corel5k"] = corpora.corel5k
    studies["Generated, noisy"] = of_sandbox(state.sandbox)
    groups = []
    for title, study in studies.items():
        rare = {m: o.rare for m, o in _outcomes(study, state, TRANSLATION_MODELS, progress).items()}
        measure, form = ("recall", "{:.3f}") if study.truth is None else ("blobs right", "{:.0%}")
        gains = rare["rtm"] > sentences.CLEAR_GAIN * rare["tm"]
        verdict = f"RTM {rare['rtm'] / rare['tm'] - 1:+.0%}" if rare["tm"] else "RTM from 0"
        groups.append(Group(title, measure, rare, form, verdict, gains))
    source = f"Rare words · default α, {amount(state.iterations, 'iteration')}"
    return Content(sentences.conclusion(groups), source, bar_groups(groups))

"""What the steps say. Every number and every verdict is read off what the chart was drawn from."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from lexiview.teaching.board import Outcomes
from lexiview.teaching.curves import Curve, Group
from lexiview.teaching.sandbox import Pictures
from lexiview.teaching.scenes import LOOK_WORDS
from lexiview.teaching.state import State
from lexiview.teaching.study import COMMON, Study
from lexiview.teaching.worked import KEYWORDS, WORDS, work_out

_WELL_OVER = 1.2
CLEAR_GAIN = 1.1
"""A score must grow by this factor for the lesson to call it a gain."""


def blobs(pictures: Pictures) -> str:
    strays = (LOOK_WORDS[pictures.blobs] != LOOK_WORDS[pictures.looks]).mean()
    return (
        f"Regions that look alike form a blob. Here {pictures.blobs.size:,} regions fall into "
        f"{len(LOOK_WORDS)} blobs, and {strays:.0%} of them are strays (✕). The task is to find "
        "each blob’s word from the keywords alone."
    )


def by_hand(state: State) -> str:
    step = work_out(state.keywords, state.prior, state.iteration)
    if state.phase == "share":
        table = (
            "is uniform at first, so the shares are equal"
            if state.iteration == 1
            else "decides the shares"
        )
        return (
            f"Each keyword is one vote, shared among the regions of its picture. The table {table}."
            " Click a keyword to remove it, or + to add one."
        )
    if state.phase == "count":
        sky, _, balloon = step.counts[:, 2]
        return (
            f"Add up each word’s shares, blob by blob. On the balloon blob, “sky” counts {sky:.2f} "
            f"and “balloon” {balloon:.2f}."
        )
    if state.phase == "prior":
        sky, _, balloon = step.prior[:, 2]
        return (
            f"Every word, common or rare, gets α extra votes, here {state.prior}, spread like its "
            f"row of the table. On the balloon blob, “sky” gains {sky:.2f} "
            f"and “balloon” {balloon:.2f}."
        )
    column = step.after[:, 2]
    best = [f"“{word}”" for word, p in zip(WORDS, column, strict=True) if p > column.max() - 1e-9]
    result = f"goes to {best[0]}" if len(best) == 1 else f"is tied between {_listed(best)}"
    result = f"The balloon blob {result if column.any() else 'meets no keyword'}."
    if state.keywords != KEYWORDS:
        was = work_out(KEYWORDS, state.prior, state.iteration).after[2, 2]
        change = _moves(was, column[2], "{:.2f}")
        return f"Against the original keywords, p(balloon | balloon blob) {change}. {result}"
    if state.prior:
        plain = work_out(KEYWORDS, 0, state.iteration).after[:, 2]
        return (
            f"From α = 0 to α = {state.prior}, p(balloon | balloon blob) "
            f"{_moves(plain[2], column[2], '{:.2f}')}, and p(sky | balloon blob) "
            f"{_moves(plain[0], column[0], '{:.2f}')}. {result}"
        )
    return (
        "Divide each column by its sum, and repeat: that is the translation model, TM. "
        f"After iteration {state.iteration}, t{result[1:]}"
    )


def bias(study: Study, outcomes: Outcomes, state: State) -> str:
    tm = outcomes["tm"]
    if study.truth is None:
        share, due = study.common_share, study.due(tm)
        over = tm.held > _WELL_OVER * due
        verdict = "that is the bias" if over else "by this count, there is little or no bias here"
        return (
            f"The {COMMON} common words make {share:.0%} of the keywords, so their due is {due:,} "
            f"of the {tm.owned:,} blobs. TM gives them {tm.held:,}: {verdict}."
        )
    rare = study.truth >= COMMON
    taken = np.bincount(tm.owners[rare & (tm.owners >= 0)], minlength=COMMON)[:COMMON]
    if not taken.any():
        return (
            f"TM gives none of the rare things’ {rare.sum()} blobs to a common word: no bias here."
        )
    return (
        f"TM gives {taken.sum()} of the rare things’ {rare.sum()} blobs to common words, "
        f"{taken.max()} of them to “{study.words[taken.argmax()]}”. A common word wins by being "
        "there more often than the thing’s own keyword."
    )


def against_tm(study: Study, outcomes: Outcomes, state: State, lead: str = "") -> str:
    if state.model == "tm" or (state.model == "rtm" and not state.strength):
        return bias(study, outcomes, state)
    tm, other = outcomes["tm"], outcomes[state.model]
    lead = f"{lead} From TM to {state.model.upper()},".strip()
    if study.truth is not None:
        return f"{lead} the number of right blobs {_moves(tm.right, other.right, '{}')}."
    if not study.is_scored:
        held = _moves(tm.held, other.held, "{:,}")
        return f"{lead} the common words’ count of blobs {held}. No test image has a rare word."
    gain = ", which is little or no gain" * (other.rare <= CLEAR_GAIN * tm.rare)
    return (
        f"{lead} rare words’ recall {_moves(tm.rare, other.rare, '{:.3f}')}{gain}; "
        f"common words’ {_moves(tm.common, other.common, '{:.3f}')}."
    )


def playground(study: Study, outcomes: Outcomes, state: State) -> str:
    if study.truth is None:
        return against_tm(study, outcomes, state)
    sandbox, tm, rtm = state.sandbox, outcomes["tm"].right, outcomes["rtm"].right
    verdict = "There is no bias to mend" if tm == study.blob_count else "RTM is no better here"
    return (
        f"With {sandbox.muddle:.0%} of the regions muddled and {sandbox.missing:.0%} of the rare "
        f"keywords left out, TM gets {tm} blobs right, against {rtm} for RTM. "
        f"{'RTM wins blobs back' if rtm > tm else verdict}."
    )


def overshooting(alphas: Mapping[float, str], measure: str, common: Curve, rare: Curve) -> str:
    """`alphas` names the points that are compared, in rising order from 0."""
    ours, theirs = (
        [curve.form.format(curve.values[x]) for x in alphas] for curve in (rare, common)
    )
    gains, costs = (list(map(_number, texts)) for texts in (ours, theirs))
    verdicts = ["The common words pay."] * (CLEAR_GAIN * min(costs) < costs[0])
    if max(gains) <= CLEAR_GAIN * gains[0]:
        verdicts.append("The rare words gain little or nothing.")
    elif CLEAR_GAIN * gains[-1] < max(gains):
        verdicts.append("Too strong a prior drowns the evidence.")
    return (
        f"At α = {_listed(alphas.values())}, {measure} is {_listed(ours)} for the rare words, and "
        f"{_listed(theirs)} for the common. {' '.join(verdicts) or 'α costs little so far.'}"
    )


def stopping(first: int, last: int, measure: str, objective: Curve, score: Curve) -> str:
    before, after = score.values[first], score.values[last]
    rises = objective.values[last] > objective.values[first]
    falls = _number(score.form.format(after)) < _number(score.form.format(before))
    verdict = (
        "So stopping early is part of the model." if falls else "Running on does no harm here."
    )
    return (
        f"From iteration {first:,} to {last:,}, what EM maximises "
        f"{'rises' if rises else 'no longer rises'}, {'but' if falls and rises else 'and'} "
        f"{measure} {_moves(before, after, score.form)}. {verdict}"
    )


def conclusion(groups: Sequence[Group]) -> str:
    gaining = sum(group.stressed for group in groups)
    return (
        f"Against TM, RTM lifts the rare words’ score by over {CLEAR_GAIN - 1:.0%} on {gaining} of "
        f"these {len(groups)} corpora. Rarity alone is harmless: the bias needs muddled blobs or "
        "missing keywords, and that is when to raise α."
    )


def _moves(before: float, after: float, form: str) -> str:
    """Such as `falls from 176 to 8`, judged on the numbers as they are printed."""
    old, new = form.format(before), form.format(after)
    if old == new:
        return f"stays at {old}"
    return f"{'rises' if after > before else 'falls'} from {old} to {new}"


def _number(text: str) -> float:
    return float(text.replace(",", ""))


def _listed(items: Iterable[str]) -> str:
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last

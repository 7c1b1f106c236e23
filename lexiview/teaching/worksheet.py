"""The chart of the worked example: keywords shared out, counted, and normalised."""

from functools import cache, partial

import numpy as np

from lexiview.arrays import Floats, Pixels
from lexiview.teaching import scenes
from lexiview.teaching.marks import (
    CHART,
    DARK,
    Box,
    Drawing,
    Line,
    Mark,
    Picture,
    Rect,
    Spot,
    Text,
    Tile,
    around,
    arrow,
)
from lexiview.teaching.state import State
from lexiview.teaching.worked import BLOBS, KEYWORDS, WORDS, Iteration, work_out

PHASES = ("share", "count", "prior", "normalise")
_COLOURS = ("#8fd0f7", "#8fd673", "#ff9a9c")
_PICTURES = Rect(CHART.x, CHART.y + 72, 520, 296)
_KEYWORDS = Rect(CHART.x + 100, _PICTURES.y, 420, _PICTURES.height)
_COUNTS, _TABLE = (Rect(x, CHART.y + 106, 258, 222) for x in (682, CHART.right - 258))
_FORMULA = CHART.band(380, 48)
_WORTH_SHOWING = 0.005


def worksheet(state: State) -> Drawing:
    step = work_out(state.keywords, state.prior, state.iteration)
    original = work_out(KEYWORDS, state.prior, state.iteration)
    phase = PHASES.index(state.phase)
    counted, finished = phase > 0, state.phase == "normalise"
    with_prior = phase > 1 and state.prior > 0
    marks: list[Mark] = [Box(_FORMULA, "window")]
    headings = (
        (_PICTURES, "Share each keyword", state.phase == "share"),
        (_COUNTS, "Counts + prior" if with_prior else "Counts", counted and not finished),
        (_TABLE, "New table" if finished else "Table so far", finished),
    )
    for part, text, current in headings:
        rect = Rect(part.x, CHART.y, part.width, 36)
        marks.append(Box(rect, "accent" if current else "window", radius=8))
        marks.append(Text(rect, text, 22, "on_accent" if current else "muted", "centre", True))
    for left, right in ((_PICTURES, _COUNTS), (_COUNTS, _TABLE)):
        marks += arrow((left.right + 10, CHART.y + 18), (right.x - 10, CHART.y + 18))
    for word, rect in zip(WORDS, _COUNTS.rows(3, 6), strict=True):
        marks.append(
            Text(Rect(rect.x - 112, rect.y, 102, rect.height), word, 22, "text", "right", True)
        )
    for table in (_COUNTS, _TABLE):
        for blob, rect in enumerate(table.band(-62, 56).columns(3, 6)):
            marks.append(Tile(around(rect.centre, 56), _tile(blob)))
    sums = step.totals if with_prior else step.counts
    if counted:
        for total, rect in zip(sums.sum(axis=0), _COUNTS.band(228, 32).columns(3, 6), strict=True):
            marks.append(Text(rect, f"{total:.2f}", 22, "muted", "centre"))
        marks.append(
            Text(Rect(_COUNTS.x - 112, _COUNTS.y + 228, 102, 32), "sum", 22, "muted", "right")
        )
    marks.append(Text(_TABLE.band(228, 32), "p(word | blob)", 22, "muted", "centre"))

    spots, table_now = [], step.after if finished else step.before
    change = table_now - (original.after if finished else original.before)
    for word, blob in np.ndindex(len(WORDS), len(WORDS)):
        rect = _cell(_COUNTS, word, blob)
        marks.append(Box(rect, "window", radius=8))
        if counted:
            prior = f"+ {step.prior[word, blob]:.2f}" if with_prior else ""
            marks += _number(rect, float(step.counts[word, blob]), "text", prior, "accent")
            spots.append(Spot(rect, partial(_explain_count, state, step, word, blob, with_prior)))
        rect = _cell(_TABLE, word, blob)
        marks += _probability(rect, table_now[:, blob], word, float(change[word, blob]))
        spots.append(Spot(rect, partial(_explain_table, state, step, word, blob)))
    resting = Spot(CHART, partial(_explain_share, step, 1, 2))
    if counted:
        resting = spots[-1 if finished else -2]
    return Drawing(marks, spots, resting) + _shares(state, step)


def _cell(table: Rect, word: int, blob: int) -> Rect:
    return table.rows(3, 6)[word].columns(3, 6)[blob]


def _keyword(picture: int, word: int) -> Rect:
    return _KEYWORDS.rows(len(BLOBS), 6)[picture].columns(3, 8)[word].inset(0, 10)


def _number(rect: Rect, value: float, colour: str, note: str, note_colour: str) -> list[Mark]:
    number = Text(rect.band(4, 36) if note else rect, f"{value:.2f}", 26, colour, "centre", True)
    return [number, Text(rect.band(38, 26), note, 19, note_colour, "centre")]


def _probability(rect: Rect, column: Floats, word: int, change: float) -> list[Mark]:
    """A blob's best word stands out, unless it is tied."""
    best = np.count_nonzero(column > column[word] - 1e-9) == 1
    note = f"{'▲' if change > 0 else '▼'} {abs(change):.2f}" if abs(change) > _WORTH_SHOWING else ""
    colour = "base" if best else "text"
    return [
        Box(rect, "text" if best else "window", radius=8),
        *_number(rect, column[word], colour, note, colour),
    ]


def _shares(state: State, step: Iteration) -> Drawing:
    """Each keyword is a bar of length 1, cut among the blobs of its picture."""
    marks, spots = list[Mark](), []
    for name, rect in zip(WORDS, _KEYWORDS.band(-28, 32).columns(3, 8), strict=True):
        marks.append(Text(rect, f"“{name}”", 22, "text", "centre", True))
    for picture, rect in enumerate(_PICTURES.rows(len(BLOBS), 6)):
        marks.append(Picture(rect._replace(width=rect.height * 4 / 3), _scene(picture), 8))
        for word in range(len(WORDS)):
            bar, pair = _keyword(picture, word), (picture, word)
            click = {"keywords": state.keywords ^ {pair}, "phase": "normalise"}
            spots.append(Spot(bar, partial(_explain_share, step, *pair), dict(click)))
            if pair not in state.keywords:
                marks += [Box(bar, None, "line", 8), Text(bar, "+", 26, "muted", "centre")]
            shares = step.shares[picture, word]
            for blob in np.flatnonzero(shares > 0.02).tolist():
                x, width = bar.x + bar.width * shares[:blob].sum(), bar.width * shares[blob]
                part = Rect(x, bar.y, width, bar.height).inset(1, 0)
                marks.append(Box(part, _COLOURS[blob], None, 6, key=(*pair, blob)))
                if width > 36:
                    text = f"{shares[blob]:.2f}".removeprefix("0").removesuffix(".00")
                    marks.append(Text(part, text, 20, DARK, "centre", True))
            if (pair in state.keywords) != (pair in KEYWORDS):
                marks.append(Line([(bar.x, bar.bottom + 6), (bar.right, bar.bottom + 6)], "bad", 4))
    return Drawing(marks, spots)


def _explain_share(step: Iteration, picture: int, word: int) -> list[Mark]:
    name, blobs = WORDS[word], np.flatnonzero(BLOBS[picture]).tolist()
    text = f"“{name}” is not a keyword of this picture. Click to add it."
    if step.shares[picture, word].any():
        row, blob = step.before[word], word if word in blobs else blobs[0]
        text = (
            f"The {WORDS[blob]} blob’s share of “{name}” = {row[blob]:.2f} ÷ ({_sum(row[blobs])}) "
            f"= {step.shares[picture, word, blob]:.2f}"
        )
    return _explained(text, _keyword(picture, word), [])


def _explain_count(
    state: State, step: Iteration, word: int, blob: int, with_prior: bool
) -> list[Mark]:
    shares, row = step.shares[:, word, blob], step.before[word]
    pictures = np.flatnonzero(shares).tolist()
    text = f"Count of “{WORDS[word]}” on the {WORDS[blob]} blob = {_sum(shares[pictures])}"
    text += f" = {shares.sum():.2f}" * (len(pictures) > 1)
    if with_prior:
        text = (
            f"Prior = α × cell ÷ its row in the last table = {state.prior} × {row[blob]:.2f} "
            f"÷ ({_sum(row)}) = {step.prior[word, blob]:.2f}"
        )
    sources = [_keyword(picture, word) for picture in pictures]
    if with_prior:
        sources = [_TABLE.rows(3, 6)[word]] * (state.phase == "prior")
    return _explained(text, _cell(_COUNTS, word, blob), sources)


def _explain_table(state: State, step: Iteration, word: int, blob: int) -> list[Mark]:
    name, cell = f"p({WORDS[word]} | {WORDS[blob]} blob)", _cell(_TABLE, word, blob)
    if state.phase != "normalise":
        origin = f"from iteration {state.iteration - 1}" if state.iteration > 1 else "at the start"
        return _explained(f"{name} = {step.before[word, blob]:.2f}, {origin}", cell, [])
    count, column = f"{step.counts[word, blob]:.2f}", step.totals[:, blob]
    part = f"({count} + {step.prior[word, blob]:.2f})" if state.prior else count
    text = f"{name} = {part} ÷ {column.sum():.2f} = {step.after[word, blob]:.2f}"
    if not column.any():
        text = f"{name} = 0, since this blob meets no keyword"
    return _explained(text, cell, [_COUNTS.columns(3, 6)[blob]._replace(height=262)])


def _explained(formula: str, result: Rect, sources: list[Rect]) -> list[Mark]:
    return [
        *(Box(rect.inset(-2), None, "accent", 10) for rect in sources),
        Box(result.inset(-3), None, "accent", 11, 4),
        Text(_FORMULA.inset(16, 4), formula, 24, "text", "centre"),
    ]


def _sum(values: Floats) -> str:
    return " + ".join(f"{value:.2f}" for value in values) or "0"


def _tile(blob: int) -> Pixels:
    return scenes.tile(scenes.first_look(WORDS[blob]))


@cache
def _scene(picture: int) -> Pixels:
    sky, grass, balloon = map(scenes.first_look, WORDS)
    has_sky, has_grass, has_balloon = BLOBS[picture]
    upper, lower = sky if has_sky else grass, grass if has_grass else sky
    return scenes.Scene(upper, lower, balloon if has_balloon else None, 0.13 + picture / 7).pixels()

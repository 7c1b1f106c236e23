"""The picture of the bias: every blob as a tile, under the word that owns it."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from lexiview.render.colours import series_colours
from lexiview.teaching.marks import (
    CHART,
    GREEN,
    RED,
    Box,
    Drawing,
    Mark,
    Rect,
    Spot,
    Text,
    Tile,
    grid,
)
from lexiview.teaching.study import COMMON, Outcome, Study

BOARD = CHART._replace(width=928)
_SIDE = Rect(BOARD.right + 28, CHART.y, CHART.right - BOARD.right - 28, CHART.height)
_GAP, _HEADER = 10, 38
_TAKEN, _KEPT = series_colours(["tm"])[0], "#9aa7b8"

Outcomes = Mapping[str, Outcome]
"""By model, of those that the lesson has met. TM is always among them."""


def board(study: Study, outcomes: Outcomes, model: str) -> Drawing:
    bins = _real if study.truth is None else _known
    marks = bins(study, outcomes[model], outcomes["tm"])
    tiles = [mark for mark in marks if isinstance(mark, Tile)]
    spots = [Spot(tile.rect, partial(_tip, study, outcomes, tile)) for tile in tiles]
    return Drawing(marks + scores(study, outcomes, model), spots)


def _known(study: Study, shown: Outcome, tm: Outcome) -> list[Mark]:
    """A bin for every word. A rare word's missing blobs leave gaps, and those won back a tick."""
    assert study.truth is not None
    bins = BOARD.band(0, 208).columns(COMMON, _GAP)
    bins += [rect for row in BOARD.band(218, 210).rows(2, _GAP) for rect in row.columns(6, _GAP)]
    marks, truth, owners = list[Mark](), study.truth.tolist(), shown.owners.tolist()
    for word, rect in enumerate(bins):
        own = [blob for blob, true in enumerate(truth) if true == word]
        places = [blob for blob in own if word >= COMMON or owners[blob] == word]
        places += [blob for blob, owner in enumerate(owners) if owner == word and blob not in own]
        size, header, across = (26, _HEADER, 4) if word < COMMON else (22, 31, 2)
        marks += _bin(rect, study.words[word], size, header)
        room = rect.band(header, rect.height - header - 3).inset(7, 0)
        for blob, square in zip(places, grid(len(places), room, room.width / across), strict=True):
            if owners[blob] == word:
                colour = RED if truth[blob] != word else GREEN if tm.owners[blob] != word else None
                marks.append(Tile(square, study.tiles[blob], colour, blob))
            else:
                marks.append(Box(square.inset(1), "base", "line", 10))
    return marks


def _real(study: Study, shown: Outcome, tm: Outcome) -> list[Mark]:
    """One bin for all the rare words. The blobs that TM gave to common words keep a colour, and
    leave gaps when they go.
    """
    sampled = sorted(study.shown_blobs, key=lambda blob: tm.owners[blob] >= COMMON)
    rest, step, marks = BOARD.band(166, 262), study.shown_blobs.step, list[Mark]()
    bins = [*BOARD.band(0, 156).columns(COMMON, _GAP), rest]
    rooms = [rect.band(_HEADER, rect.height - _HEADER - 6).inset(8, 0) for rect in bins]
    largest = 1.13 * grid(len(sampled), rooms[-1], 60)[0].width
    for word, (rect, room) in enumerate(zip(bins, rooms, strict=True)):
        inside = np.minimum(shown.owners, COMMON) == word
        name = study.words[word] if word < COMMON else f"Rare words ({len(study.words) - COMMON:,})"
        marks += _bin(rect, name, 26, _HEADER, f"{np.count_nonzero(inside):,}")
        blobs = [blob for blob in sampled if inside[blob]]
        had = np.count_nonzero(tm.owners[sampled] == word) if word < COMMON else 0
        squares = grid(max(len(blobs), int(had)), room, largest)
        marks += [Box(gap.inset(1), "base", "line", 3, 1.5) for gap in squares[len(blobs) :]]
        for blob, square in zip(blobs, squares, strict=False):
            pixels = study.tiles.get(blob)
            colour = _TAKEN if tm.owners[blob] < COMMON else _KEPT if pixels is None else None
            marks.append(Tile(square, pixels, colour, blob))
    legend = f"the {tm.held:,} that TM gives to common words" + f" (1 in {step})" * (step > 1)
    marks.append(Box(Rect(rest.x + 340, rest.y + 11, 18, 18), _TAKEN, radius=3))
    return [*marks, Text(Rect(rest.x + 366, rest.y + 2, 470, 36), legend, 20, "muted")]


def _bin(rect: Rect, word: str, size: float, header: float, count: str = "") -> list[Mark]:
    title = rect.band(2, header - 2).inset(11, 0)
    name = title._replace(width=min(title.width - 17 * len(count), 320))
    return [
        Box(rect, "window", "line", width=1),
        Text(name, word, size, bold=True),
        Text(title, count, 24, "muted", "right"),
    ]


def _tip(study: Study, outcomes: Outcomes, tile: Tile) -> list[Mark]:
    blob = tile.key
    assert isinstance(blob, int)
    lines = [
        f"Blob {blob}" + ("" if study.truth is None else f": {study.words[study.truth[blob]]}")
    ]
    lines += [f"{name.upper()}: {study.words[o.owners[blob]]}" for name, o in outcomes.items()]
    picture = 0 if tile.pixels is None else 134
    height = max(28 * len(lines) + 20, picture + 12)
    card = Rect(
        tile.rect.right + 10, min(tile.rect.y, CHART.bottom - height), picture + 226, height
    )
    card = card._replace(x=card.x if card.right < CHART.right else tile.rect.x - 10 - card.width)
    marks: list[Mark] = [Box(tile.rect.inset(-2), None, "text", 8, 3), Box(card, "base", "text")]
    if picture:
        marks.append(Tile(Rect(card.x + 12, card.y + 12, 122, 122), tile.pixels))
    for place, line in enumerate(lines):
        rect = Rect(card.x + picture + 12, card.y + 10 + 28 * place, 206, 28)
        marks.append(Text(rect, line, 21, bold=not place))
    return marks


def scores(study: Study, outcomes: Outcomes, model: str) -> list[Mark]:
    """The column beside a chart: one large count, and the models' bars."""
    shown, bars = outcomes[model], partial(_bars, outcomes, model)
    if study.truth is not None:
        count, total, note = shown.right, study.blob_count, "blobs are right"
        marks = bars(118, "Right blobs", "right", total, "{}")
        marks += bars(282, "Class accuracy", "class_accuracy", 1, "{:.2f}")
    else:
        count, total, note, marks = shown.held, shown.owned, "blobs go to the common words", []
        note += f" (due: {study.due(shown):,})" * (model == "tm")
        if study.is_scored:
            best = max(outcome.rare for outcome in outcomes.values())
            marks += bars(118, "Recall, rare words", "rare", best, "{:.3f}")
            marks += bars(282, "Recall, common", "common", 1, "{:.3f}")
    number = Rect(_SIDE.x, _SIDE.y - 12, min(45 * len(f"{count:,}") + 2, 140), 76)
    beside = Rect(number.right + 8, _SIDE.y + 20, _SIDE.right - number.right - 8, 36)
    return [
        Text(number, f"{count:,}", 64, bold=True),
        Text(beside, f"of {total:,}", 28, "muted"),
        Text(_SIDE.band(58, 56), note, 21, "muted", from_top=True),
        *marks,
    ]


def _bars(
    outcomes: Outcomes, model: str, y: float, heading: str, measure: str, top: float, form: str
) -> list[Mark]:
    marks: list[Mark] = [Text(_SIDE.band(y, 30), heading, 21, bold=True)]
    for place, (name, outcome) in enumerate(outcomes.items()):
        row, current, value = (
            _SIDE.band(y + 37 + 39 * place, 31),
            name == model,
            getattr(outcome, measure),
        )
        track = Rect(row.x + 60, row.y, row.width - 138, row.height)
        bar = track._replace(width=max(track.width * value / (top or 1), 3))
        marks += [
            Text(row._replace(width=58), name.upper(), 21, bold=current),
            Box(track, None if measure == "rare" else "window", radius=4),
            Box(bar, series_colours([name])[0], radius=4, key=(measure, name)),
            Text(
                Rect(row.right - 72, row.y, 72, 31),
                form.format(value),
                22,
                "text",
                "right",
                current,
            ),
        ]
    return marks

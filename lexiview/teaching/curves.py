"""Line charts against α or the iterations, and the bars that sum the lesson up."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from lexiview.render.colours import series_colours
from lexiview.teaching.marks import (
    CHART,
    Box,
    Drawing,
    Line,
    Mark,
    Point,
    Rect,
    Spot,
    Text,
    around,
    dot,
)


@dataclass(frozen=True)
class Axis:
    """Logarithmic, with any 0 a little to the left of the rest."""

    name: str
    """Of the state's field, which a click sets."""
    title: str
    ticks: Mapping[float, str]
    named: Sequence[float]
    """The values that the sentence speaks of."""
    current: float


@dataclass(frozen=True)
class Curve:
    title: str
    values: Mapping[float, float]
    form: str
    colour: str
    least_step: float
    """Between the ticks of its axis."""
    from_zero: bool = True


def curves(axis: Axis, *shown: Curve) -> Drawing:
    rects = CHART.columns(len(shown), 40)
    return sum(map(partial(_panel, axis), shown, rects), Drawing([]))


def _panel(axis: Axis, curve: Curve, rect: Rect) -> Drawing:
    plot = Rect(rect.x + 84, rect.y + 88, rect.width - 124, rect.height - 158)
    least = min(x for x in curve.values if x > 0)
    logs = {x: math.log(x or least / 2) for x in sorted(curve.values)}
    left, right = min(logs.values()), max(logs.values())
    ticks = _ticks(curve)

    def height(value: float) -> float:
        return plot.bottom - plot.height * (value - ticks[0]) / (ticks[-1] - ticks[0])

    points = {
        x: (plot.x + plot.width * (log - left) / (right - left), height(curve.values[x]))
        for x, log in logs.items()
    }

    def flag(value: float, fill: str, colour: str) -> list[Mark]:
        """Above its point, or below it in a valley, and clear of the ticks."""
        (x, y), text = points[value], curve.form.format(curve.values[value])
        width = 16 * len(text) + 16
        x = max(x, plot.x + width / 2 - 12)
        near = [there - y for here, there in points.values() if abs(here - x) < width / 2 + 10]
        below = -min(near) > max(14, *near) and y < plot.bottom - 56
        rect = around((x, y + 34 if below else y - 34), width, 34)
        return [Box(rect, fill, radius=8), Text(rect, text, 24, colour, "centre", True)]

    marks: list[Mark] = [
        Text(rect.band(0, 36), curve.title, 26, curve.colour, bold=True),
        Text(plot.band(plot.height + 38, 30), axis.title, 22, "muted", "centre"),
    ]
    for tick in ticks:
        y = height(tick)
        marks.append(Line([(plot.x, y), (plot.right, y)], "line"))
        marks.append(
            Text(Rect(rect.x - 4, y - 14, 72, 28), curve.form.format(tick), 20, "muted", "right")
        )
    for value, text in axis.ticks.items():
        x = points[value][0]
        marks.append(Line([(x, plot.bottom), (x, plot.bottom + 8)], "muted"))
        marks.append(Text(around((x, plot.bottom + 24), 96, 28), text, 20, "muted", "centre"))
    now = points[axis.current]
    marks.append(Line([(now[0], plot.y), (now[0], plot.bottom)], "muted"))
    marks.append(Line(list(points.values()), curve.colour, 6))
    for value in axis.named:
        marks.append(dot(points[value], 16, "base", curve.colour, 4))
        if abs(points[value][0] - now[0]) > 110:
            marks += flag(value, "window", "text")
    marks += [dot(now, 24, curve.colour, "base", 3), *flag(axis.current, "text", "base")]
    reach = plot.width / (len(points) - 1) * 1.4
    spots = [
        Spot(
            around((x, plot.centre[1]), reach, plot.height),
            partial(_ring, (x, y)),
            {axis.name: value},
        )
        for value, (x, y) in points.items()
    ]
    return Drawing(marks, spots)


def _ring(point: Point) -> list[Mark]:
    return [dot(point, 16, "base", "text", 3)]


def _ticks(curve: Curve) -> list[float]:
    """Round numbers that span the values in at most four steps."""
    low, high = min(curve.values.values()) * (not curve.from_zero), max(curve.values.values())
    steps = (
        curve.least_step * digit * 10**power for power in range(20) for digit in (1, 2, 3, 4, 5, 6)
    )
    step = next(s for s in steps if math.ceil(high / s) - math.floor(low / s) <= 4)
    first = math.floor(low / step)
    return [step * n for n in range(first, max(math.ceil(high / step), first + 1) + 1)]


@dataclass(frozen=True)
class Group:
    title: str
    measure: str
    values: Mapping[str, float]
    """By model."""
    form: str
    verdict: str
    stressed: bool


def bar_groups(groups: Sequence[Group]) -> Drawing:
    """Each group has its own scale, from zero."""
    marks: list[Mark] = []
    for group, rect in zip(groups, CHART.columns(len(groups), 12), strict=True):
        marks += [
            Box(rect, "soft" if group.stressed else "window"),
            Text(rect.band(10, 60).inset(24, 0), group.title, 23, "text", "centre", True),
            Text(rect.band(70, 26), group.measure, 20, "muted", "centre"),
            Text(
                rect.band(380, 38),
                group.verdict,
                26,
                "text" if group.stressed else "muted",
                "centre",
                True,
            ),
        ]
        room = around((rect.centre[0], rect.y + 236), 216, 212)
        places = room.columns(len(group.values), 0)
        for (model, value), place in zip(group.values.items(), places, strict=True):
            height = place.height * value / (max(group.values.values()) or 1)
            bar = place.band(place.height - height, height)
            marks += [
                Box(bar.inset(7, 0), series_colours([model])[0], radius=4),
                Text(bar.band(-30, 28), group.form.format(value), 21, "text", "centre", True),
                Text(place.band(place.height + 4, 28), model.upper(), 21, "text", "centre"),
            ]
    return Drawing(marks)

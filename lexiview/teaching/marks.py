"""A slide as plain shapes on a fixed canvas, which the window and a GIF both scale as a whole.

A colour is "#rrggbb", or the name of one of the theme's.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Protocol

from lexiview.arrays import Pixels

WHITE, DARK, RED, GREEN = "#ffffff", "#14181d", "#e02d2d", "#0b9455"
_BADGES = {
    RED: [[(-0.18, -0.18), (0.18, 0.18)], [(-0.18, 0.18), (0.18, -0.18)]],
    GREEN: [[(-0.22, 0.02), (-0.06, 0.18), (0.22, -0.16)]],
}
_LEADING = 1.27
_SHRINKING = (1, 0.94, 0.88, 0.82, 0.76)

Point = tuple[float, float]


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def inset(self, across: float, down: float | None = None) -> "Rect":
        down = across if down is None else down
        return Rect(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)

    def band(self, top: float, height: float) -> "Rect":
        return Rect(self.x, self.y + top, self.width, height)

    def columns(self, count: int, gap: float) -> list["Rect"]:
        step = (self.width + gap) / count
        return [Rect(self.x + n * step, self.y, step - gap, self.height) for n in range(count)]

    def rows(self, count: int, gap: float) -> list["Rect"]:
        step = (self.height + gap) / count
        return [self.band(n * step, step - gap) for n in range(count)]

    def contains(self, x: float, y: float) -> bool:
        return self.x <= x <= self.right and self.y <= y <= self.bottom


def around(point: Point, width: float, height: float | None = None) -> Rect:
    return Rect(*point, 0, 0).inset(-width / 2, -(height or width) / 2)


CANVAS = Rect(0, 0, 1280, 576)
CHART = Rect(36, 136, 1208, 428)


class Painter(Protocol):
    def box(self, box: "Box") -> None: ...
    def line(self, line: "Line") -> None: ...
    def picture(self, picture: "Picture") -> None: ...
    def measure(self, text: str, size: float, bold: bool) -> float: ...
    def write(self, at: Point, text: str, size: float, bold: bool, colour: str) -> None:
        """`at` is the left end of the baseline."""


@dataclass(frozen=True, eq=False)
class Box:
    rect: Rect
    fill: str | None = None
    edge: str | None = None
    radius: float = 12
    width: float = 2
    key: Hashable = None
    """Marks with the same key on consecutive slides glide from one place to the other."""

    def paint(self, painter: Painter) -> None:
        painter.box(self)


@dataclass(frozen=True, eq=False)
class Line:
    points: Sequence[Point]
    colour: str
    width: float = 2

    def paint(self, painter: Painter) -> None:
        painter.line(self)


@dataclass(frozen=True, eq=False)
class Picture:
    rect: Rect
    pixels: Pixels
    """(height, width, 3)."""
    radius: float = 10

    def paint(self, painter: Painter) -> None:
        painter.picture(self)


@dataclass(frozen=True, eq=False)
class Text:
    """Wrapped to its box. What still does not fit is set smaller, and then cut short."""

    rect: Rect
    text: str
    size: float = 22
    colour: str = "text"
    align: Literal["left", "centre", "right"] = "left"
    bold: bool = False
    from_top: bool = False

    def typeset(self, painter: Painter) -> tuple[float, list[str]]:
        def fits(line: str) -> bool:
            return painter.measure(line, size, self.bold) <= self.rect.width

        for share in _SHRINKING:
            size, (first, *rest) = self.size * share, self.text.split(" ")
            lines, room = [first], max(1, int(self.rect.height / (size * _LEADING)))
            for word in rest:
                if len(lines) == room or fits(f"{lines[-1]} {word}"):
                    lines[-1] += f" {word}"
                else:
                    lines.append(word)
            if all(map(fits, lines)):
                return size, lines
        for place, line in enumerate(lines):
            while line and not fits(lines[place]):
                line = line[: min(len(line) - 1, int(self.rect.width))]
                lines[place] = f"{line}…"
        return size, lines

    def paint(self, painter: Painter) -> None:
        size, lines = self.typeset(painter)
        spare = 0 if self.from_top else self.rect.height - len(lines) * size * _LEADING
        for place, line in enumerate(lines):
            room = self.rect.width - painter.measure(line, size, self.bold)
            x = self.rect.x + room * {"left": 0, "centre": 0.5, "right": 1}[self.align]
            y = self.rect.y + spare / 2 + (place * _LEADING + 0.98) * size
            painter.write((x, y), line, size, self.bold, self.colour)


@dataclass(frozen=True, eq=False)
class Tile:
    """A blob or a region. Its colour is its ring, or its fill if it has no picture."""

    rect: Rect
    pixels: Pixels | None
    colour: str | None = None
    """RED comes with a cross, and GREEN with a tick."""
    key: Hashable = None

    def paint(self, painter: Painter) -> None:
        side = self.rect.width
        if self.pixels is None:
            painter.box(Box(self.rect, self.colour, None, side / 6))
            return
        painter.picture(Picture(self.rect, self.pixels, side / 6))
        if self.colour:
            painter.box(Box(self.rect.inset(1), None, self.colour, side / 6, min(3.5, side / 9)))
        if self.colour in _BADGES:
            x, y, size = self.rect.right - 6, self.rect.y + 6, min(side * 0.4, 22)
            painter.box(dot((x, y), size, self.colour))
            for stroke in _BADGES[self.colour]:
                points = [(x + size * across, y + size * down) for across, down in stroke]
                painter.line(Line(points, WHITE, size / 8))


Mark = Box | Line | Picture | Text | Tile


@dataclass(frozen=True, eq=False)
class Spot:
    """A place that answers the pointer."""

    rect: Rect
    marks: Callable[[], list[Mark]] = list
    """Drawn over the slide while the pointer is here."""
    click: dict[str, object] | None = None
    """What a click changes in the lesson's state."""


@dataclass(frozen=True, eq=False)
class Drawing:
    marks: list[Mark]
    spots: Sequence[Spot] = ()
    resting: Spot | None = None
    """Shown while the pointer is on no spot."""

    def __add__(self, other: "Drawing") -> "Drawing":
        spots = [*self.spots, *other.spots]
        return Drawing(self.marks + other.marks, spots, self.resting or other.resting)


def _places(marks: Sequence[Mark]) -> dict[Hashable, Rect]:
    return {m.key: m.rect for m in marks if isinstance(m, Box | Tile) and m.key is not None}


def moves(before: Sequence[Mark], after: Sequence[Mark]) -> bool:
    origins = _places(before)
    return any(origins.get(key, rect) != rect for key, rect in _places(after).items())


def gliding(before: Sequence[Mark], after: Sequence[Mark], share: float) -> list[Mark]:
    """`after`, with its keyed marks only this share of the way from where they were."""
    origins = _places(before)
    eased, still, moving = share * share * (3 - 2 * share), list[Mark](), list[Mark]()
    for mark in after:
        if (
            share < 1
            and isinstance(mark, Box | Tile)
            and origins.get(mark.key, mark.rect) != mark.rect
        ):
            pairs = zip(origins[mark.key], mark.rect, strict=True)
            mark = replace(mark, rect=Rect(*(old + (new - old) * eased for old, new in pairs)))
        (moving if isinstance(mark, Tile) and mark.key is not None else still).append(mark)
    return still + moving


def dot(centre: Point, side: float, fill: str, edge: str | None = None, width: float = 2) -> Box:
    return Box(around(centre, side), fill, edge, side / 2, width)


def arrow(start: Point, end: Point, colour: str = "muted") -> list[Mark]:
    """Level, and pointing right."""
    x, y = end
    return [Line([start, end], colour, 3), Line([(x - 9, y - 9), end, (x - 9, y + 9)], colour, 3)]


def grid(count: int, room: Rect, largest: float) -> list[Rect]:
    """Squares in reading order, as large as the room allows."""
    across = range(1, count + 1)
    fitting = (min(room.width / n, room.height / -(-count // n)) for n in across)
    step = min(max(fitting, default=largest), largest)
    columns, gap = int(room.width / step + 1e-6), min(step * 0.06, 3)
    return [
        Rect(room.x + n % columns * step, room.y + n // columns * step, step, step).inset(gap)
        for n in range(count)
    ]

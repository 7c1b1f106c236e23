"""The sandbox's pictures: two backdrops that meet at a horizon, and one thing before them."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from lexiview.arrays import Bools, Floats, Ints, Pixels
from lexiview.locations import RESOURCES

# Each look of a word is one blob. A backdrop has a colour and a pattern, and a thing a colour.
_BACKDROPS = {
    "sky": "#8fd0f7 cloud,#a8d8f8 haze,#74bdf5 cloud,#8fd6ee haze,#adcbf2 cloud,#7cc6fa haze",
    "grass": "#6cc04f tuft,#4fae58 clover,#8fcb4f tuft,#66b964 clover,#a5c957 tuft,#479e4c tuft",
    "water": "#2b7fd0 wave,#1f9bb8 ripple,#2566b8 wave,#2e8fc7 ripple,#1fa6b0 wave,#3a6fc9 ripple",
    "sand": "#efd08a dune,#e6bc72 pebbles,#f3dca6 dune,#dcae6e dune,#ecc997 pebbles,#e0c283 dune",
}
_THINGS = {
    "balloon": "#e5484d, #8e4ec6", "house": "#d6453d, #3f63c8", "boat": "#ef5350, #ffb020",
    "crab": "#e8503a, #f58a2e", "kite": "#e93d82, #f59a1b", "car": "#e5484d, #7a55d6",
    "duck": "#ffd23c, #b98a5e", "cactus": "#2f9e5b, #6aa334", "plane": "#e5484d, #1c4fb0",
    "flower": "#f0609e, #9b6bea", "whale": "#24406e, #75809a", "tent": "#f2762e, #13988f",
}  # fmt: skip
BACKDROPS, THINGS = tuple(_BACKDROPS), tuple(_THINGS)
"""The things live in, on or at the backdrops in turn."""
WORDS = BACKDROPS + THINGS
_LOOKS = [look.split() for looks in (_BACKDROPS | _THINGS).values() for look in looks.split(",")]
LOOK_COUNTS = np.array([looks.count("#") for looks in (_BACKDROPS | _THINGS).values()])
LOOK_WORDS = np.repeat(np.arange(len(WORDS)), LOOK_COUNTS)
"""(looks,): the word that each look shows."""

WIDTH, HEIGHT = 480, 360
_THING, _PATTERN, _TILE = 190, 64, 160
PLATE = "#dfe7f0"
_SUPERSAMPLING = 3


def first_look(word: str) -> int:
    return int(np.searchsorted(LOOK_WORDS, WORDS.index(word)))


@dataclass(frozen=True)
class Scene:
    """Its regions are numbered as its looks are listed."""

    upper: int
    lower: int
    """The same as `upper` in a scene without a horizon."""
    thing: int | None
    pose: float
    """From 0 to 1. It decides the horizon, the thing's place and the patterns."""

    def regions(self) -> Ints:
        """(height, width)."""
        regions = (np.arange(HEIGHT)[:, None] >= self._horizon()).astype(np.uint8)
        if self.thing is not None:
            left, top = self._corner()
            regions[top : top + _THING, left : left + _THING][_silhouette(self.thing)] = 2
        return regions

    def areas(self) -> tuple[int, int, int]:
        """The pixels in each region, counted without drawing them."""
        assert self.thing is not None
        horizon, (left, top), above = self._horizon(), self._corner(), _pixels_above(self.thing)
        rows = (horizon[left : left + _THING] - top).clip(0, _THING)
        upper = int(horizon.sum() - above[rows, np.arange(_THING)].sum())
        thing = int(above[-1].sum())
        return upper, WIDTH * HEIGHT - upper - thing, thing

    def pixels(self) -> Pixels:
        """(height, width, 3)."""
        horizon, random = self._horizon(), np.random.default_rng(int(self.pose * 2**53))
        clear = np.add(self._corner(), _THING / 2 if self.thing is not None else np.inf)
        picture = _backdrop(self.upper, 0, int(horizon.max()), clear, random)
        if self.lower != self.upper:
            ground = _backdrop(self.lower, int(horizon.min()), HEIGHT, clear, random)
            depth = np.arange(HEIGHT, dtype=np.float32)[:, None] - self._curve().astype(np.float32)
            cover = (255 * np.clip(depth + 1, 0, 1)).astype(np.uint8)
            picture.paste(ground, mask=Image.fromarray(cover))
        if self.thing is not None:
            sprite = _sprite(self.thing, _THING)
            picture.paste(sprite, self._corner(), sprite)
        return np.asarray(picture)

    def _chance(self, n: int) -> float:
        return self.pose * 37.0**n % 1

    def _flies(self) -> bool:
        return self.thing is not None and LOOK_WORDS[self.thing] % len(BACKDROPS) == 0

    def _curve(self) -> Floats:
        if self.lower == self.upper:
            return np.full(WIDTH, float(HEIGHT))
        level = (245 if self._flies() else 165) + 40 * self._chance(0)
        hills = 0 if WORDS[LOOK_WORDS[self.lower]] == "water" else 10 + 12 * self._chance(1)
        return np.asarray(level + hills * np.sin(np.arange(WIDTH) / 85 + 6.3 * self._chance(2)))

    def _horizon(self) -> Ints:
        """(width,): the first row of the lower backdrop."""
        return self._curve().astype(np.intp)

    def _corner(self) -> tuple[int, int]:
        top = (18 if self._flies() else 125) + 25 * self._chance(3)
        return int(50 + (WIDTH - _THING - 100) * self._chance(4)), int(top)


@cache
def tile(look: int) -> Pixels:
    """(side, side, 3): what the regions of one blob look like."""
    colour, *pattern = _LOOKS[look]
    picture = Image.new("RGB", (_TILE, _TILE), colour if pattern else PLATE)
    scattered = pattern and LOOK_WORDS[look] > 0
    stamps = [(0.56, 0.02, 0.02), (0.56, 0.42, 0.42)] if scattered else [(0.86, 0.07, 0.07)]
    for size, left, top in (np.array(stamps) * _TILE).astype(int).tolist():
        picture.paste(sprite := _sprite(look, size), (left, top), sprite)
    return np.asarray(picture)


def _backdrop(
    look: int, top: int, bottom: int, clear: Floats, random: np.random.Generator
) -> Image.Image:
    """A whole picture, shaded and patterned between two rows, except about the point `clear`."""
    colour = _LOOKS[look][0]
    in_sky = LOOK_WORDS[look] == 0
    paler = np.interp(np.arange(HEIGHT), (top, bottom), (0, 0.55) if in_sky else (0.2, 0))[:, None]
    column = np.array(ImageColor.getrgb(colour)) * (1 - paler) + 255 * paler
    picture = Image.fromarray(column.astype(np.uint8)[:, None])
    picture = picture.resize((WIDTH, HEIGHT), Image.Resampling.NEAREST)
    size = 2 * _PATTERN if in_sky else _PATTERN
    sprite, across = _sprite(look, size), WIDTH // (size + 30)
    for row, y in enumerate([0] if in_sky else range(top + 14, bottom - 50, 52)):
        for place in range(across):
            x = (place + row % 2 / 2 + 0.4 * random.random() - 0.2) * WIDTH / across
            corner = int(x), int(y + (0.5 if in_sky else 0.25) * size * random.random())
            if max(abs(np.add(corner, size / 2) - clear)) > (_THING + size / 2) / 2:
                picture.paste(sprite, corner, sprite)
    return picture


@cache
def _silhouette(look: int) -> Bools:
    return np.asarray(_sprite(look, _THING).getchannel("A")) > 127


@cache
def _pixels_above(look: int) -> Ints:
    """(rows + 1, columns): a thing's pixels in each column, above each row."""
    return np.pad(_silhouette(look).cumsum(axis=0), ((1, 0), (0, 0)))


@cache
def _sprite(look: int, size: int) -> Image.Image:
    main, *pattern = _LOOKS[look]
    rgb = np.array(ImageColor.getrgb(main))
    shades = {"main": rgb, "dark": rgb * 0.78, "light": rgb * 0.55 + 115}
    sprite = Image.new("RGBA", (size * _SUPERSAMPLING,) * 2)
    draw, unit = ImageDraw.Draw(sprite), sprite.width / 100
    for kind, colour, *text in _drawings()[pattern[0] if pattern else WORDS[LOOK_WORDS[look]]]:
        fill = tuple(map(int, shades[colour])) if colour in shades else colour
        numbers = [float(number) * unit for number in text]
        if kind == "oval":
            draw.ellipse(numbers, fill)
        elif kind == "box":
            draw.rounded_rectangle(numbers[:4], numbers[4], fill)
        elif kind == "line":
            points = _rounded(numbers[1:3] * 2 + numbers[1:] + numbers[-2:] * 2, closed=False)
            draw.line(points, fill, round(numbers[0]))
            for point in points:
                draw.circle(point, numbers[0] / 2 - 0.5, fill)
        else:
            draw.polygon(_rounded(numbers, closed=True) if kind == "curve" else numbers, fill)
    return sprite.reduce(_SUPERSAMPLING)


def _rounded(numbers: list[float], closed: bool) -> list[tuple[float, float]]:
    """Chaikin's corner cutting. A point given twice stays sharp."""
    points = np.reshape(numbers, (-1, 2))
    for _ in range(3):
        ahead = np.roll(points, -1, axis=0)
        cut = np.stack([0.75 * points + 0.25 * ahead, 0.25 * points + 0.75 * ahead], axis=1)
        points = (cut if closed else cut[:-1]).reshape(-1, 2)
    return [(x, y) for x, y in points.tolist()]


@cache
def _drawings() -> dict[str, list[list[str]]]:
    blocks = (RESOURCES / "drawings.txt").read_text(encoding="ascii").split("\n\n")[1:]
    return {name: [*map(str.split, shapes)] for name, *shapes in map(str.splitlines, blocks)}

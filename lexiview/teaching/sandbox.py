"""A generated corpus, in which every region's true word is known."""

from dataclasses import dataclass

import numpy as np

from lexiview.arguments import check_fields
from lexiview.arrays import Bools, Floats, Ints
from lexiview.errors import LexiViewError
from lexiview.teaching.scenes import BACKDROPS, LOOK_COUNTS, LOOK_WORDS, THINGS, WORDS, Scene

TEST_PICTURES = 20 * len(THINGS)
_SKY, _GRASS, _WATER = range(3)
_WITH_SKY = 0.7
_RANGES = {
    "seed": (0, 2**32),
    "pictures": (10, 5000),
    "skew": (0, 3),
    "muddle": (0, 1),
    "missing": (0, 1),
}


@dataclass(frozen=True, eq=False)
class Pictures:
    """Each has three regions: the upper backdrop, the lower one, and the thing."""

    looks: Ints
    """(pictures, 3): the blob that each region belongs in."""
    blobs: Ints
    """(pictures, 3): the blob that it was put in."""
    named: Bools
    """(pictures,): whether the thing is among the keywords."""
    poses: Floats

    def __len__(self) -> int:
        return len(self.looks)

    def keywords(self) -> list[list[str]]:
        rows = zip(
            np.array(WORDS, object)[LOOK_WORDS[self.looks]].tolist(),
            self.named.tolist(),
            strict=True,
        )
        return [words if named else words[:2] for words, named in rows]

    def scene(self, image: int) -> Scene:
        upper, lower, thing = self.looks[image].tolist()
        return Scene(upper, lower, thing, float(self.poses[image]))


@dataclass(frozen=True)
class Sandbox:
    """A seed fixes every throw of the dice, so a setting changes only what it is about."""

    seed: int = 0
    pictures: int = 400
    """For training."""
    skew: float = 0.7
    """The n-th thing's frequency is in proportion to n to the power of −skew."""
    muddle: float = 0.25
    """The share of regions that are put in a random blob."""
    missing: float = 0.6
    """The share of training pictures whose keywords leave out the thing."""

    def __post_init__(self) -> None:
        check_fields(self)
        for name, (low, high) in _RANGES.items():
            if not low <= (value := getattr(self, name)) <= high:
                raise LexiViewError(
                    f"The sandbox's '{name}' must be from {low} to {high:,}, not {value!r}."
                )

    def training(self) -> Pictures:
        dice = np.random.default_rng([self.seed, 0]).random((self.pictures, 14))
        shares = np.cumsum(np.arange(1.0, len(THINGS) + 1) ** -self.skew)
        things = np.searchsorted(shares / shares[-1], dice[:, 12])
        return self._pictures(things, dice, dice[:, 13] >= self.missing)

    def test(self) -> Pictures:
        """The same for any sandbox, but for their blobs. Things are equally frequent, and named."""
        dice = np.random.default_rng([0, 2]).random((TEST_PICTURES, 12))
        dice[:, 5:11] = np.random.default_rng([self.seed, 1]).random((TEST_PICTURES, 6))
        things = np.arange(TEST_PICTURES) % len(THINGS)
        return self._pictures(things, dice, np.ones(TEST_PICTURES, bool))

    def _pictures(self, things: Ints, dice: Floats, named: Bools) -> Pictures:
        home = things % len(BACKDROPS)
        any_ground = 1 + (dice[:, 0] * (len(BACKDROPS) - 1)).astype(int)
        lower = np.where(home == _SKY, any_ground, home)
        shore = np.where(lower == _WATER, _GRASS, _WATER)
        upper = np.where((home == _SKY) | (dice[:, 1] < _WITH_SKY), _SKY, shore)
        words = np.stack([upper, lower, len(BACKDROPS) + things], axis=1)
        looks = np.searchsorted(LOOK_WORDS, words) + (dice[:, 2:5] * LOOK_COUNTS[words]).astype(int)
        any_blob = (dice[:, 5:8] * len(LOOK_WORDS)).astype(int)
        blobs = np.where(dice[:, 8:11] < self.muddle, any_blob, looks)
        return Pictures(looks, blobs, named, dice[:, 11])

"""A colour for each word: natural where it has one, and unlike those that it shares photos with.

This is greedy graph colouring, in which a clash is a matter of degree. Colours are compared in
Oklab (Ottosson, 2020), as seen with normal sight, protanopia and deuteranopia.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain, repeat

import numpy as np

from lexiview.arrays import Floats, Ints, Pixels
from lexiview.locations import RESOURCES

SIGHTS = np.array(
    [
        np.eye(3),
        [[0.1124, 0.8876, 0], [0.1124, 0.8876, 0], [0.004, -0.004, 1]],
        [[0.2928, 0.7072, 0], [0.2928, 0.7072, 0], [-0.0223, 0.0223, 1]],
    ]
)
"""Normal sight, protanopia and deuteranopia in linear RGB (Viénot, Brettel and Mollon, 1999)."""
_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.63]])
_OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.978, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
_DARKEST, _LIGHTEST = 0.09, 0.7
"""Luminances between which a chip shows on both white and near-black."""
_SHADES = np.array([1, 0.9, 1.1, 0.8, 1.2, 0.7])
"""A natural colour may be darkened or lightened, to part "sea" from "river"."""
_SHADE_COST = 0.003
_CLEAR = np.array([0.035, 0.025, 0.025], np.float32)
"""For each sight, the distance over which a clash falls by a factor of e."""
_SIGHT_WEIGHTS = np.array([[0.3, 0.35, 0.35], [0.8, 0.1, 0.1]], np.float32)
"""Between words that share a photo, and between any two. A dichromat has too few colours for a
whole vocabulary, so those are spent on the first."""
_UNRELATED = 3.0
"""The weight of all other words together, where a word that is in every photo of ours has 1."""
_REACH = 16
"""Keywords further apart than this in a photo's list are not paired, which bounds the work."""


def parse_colours(codes: Sequence[str]) -> Pixels:
    """(codes, 3), from codes such as "#4f9be0"."""
    return np.frombuffer(bytes.fromhex("".join(codes).replace("#", "")), np.uint8).reshape(-1, 3)


def hex_colour(colour: Pixels) -> str:
    return "#" + colour.tobytes().hex()


@cache
def palette() -> Pixels:
    """(colours, 3): those easiest to tell apart come first."""
    return parse_colours((RESOURCES / "palette.txt").read_text(encoding="ascii").split())


def choose_colours(
    new: Sequence[str], taken: Mapping[str, str], keywords: Sequence[Sequence[str]]
) -> list[str]:
    """A colour, as "#rrggbb", for each of the `new` words, which come most frequent first.

    `taken` has the colours that other words keep, and `keywords` has each image's words.
    """
    natural = {word: code for word in new if (code := _natural_colour(word))}
    # Words with a natural colour have the least choice, so they choose first.
    order = list(dict.fromkeys(chain(taken, natural, new)))
    if len(order) == len(taken):
        return [taken[word] for word in new]
    candidates, own_shades, general = _candidates(list(dict.fromkeys(natural.values())))
    kept, kept_rows = np.unique(list(taken.values()), return_inverse=True)
    clash, resemblance = _clash(
        np.concatenate([candidates, parse_colours(kept.tolist())]), candidates
    )
    starts, neighbours, weights = _earlier_neighbours(order, keywords)

    chosen = np.zeros(len(order), np.intp)
    chosen[: len(taken)] = len(candidates) + kept_rows
    crowding = resemblance[chosen[: len(taken)]].sum(axis=0)
    for j in range(len(taken), len(order)):
        run = slice(starts[j], starts[j + 1])
        cost = weights[run] @ clash.take(chosen.take(neighbours[run]), axis=0)
        cost += crowding * (_UNRELATED / (j + 1))
        cost += own_shades[natural[order[j]]] if order[j] in natural else general
        chosen[j] = best = cost.argmin()
        crowding += resemblance[best]
    codes = [*map(hex_colour, candidates), *kept.tolist()]
    colours = dict(zip(order, chosen.tolist(), strict=True))
    return [codes[colours[word]] for word in new]


def _natural_colour(word: str) -> str | None:
    """A phrase has the colour of its last word, as "blue sky" and "palm trees" do."""
    known, last = _natural_colours(), word.rpartition(" ")[2]
    return known.get(last) or known.get(last.removesuffix("s"))


@cache
def _natural_colours() -> dict[str, str]:
    lines = (RESOURCES / "natural_colours.txt").read_text(encoding="utf-8").splitlines()
    return {word: code for code, *words in map(str.split, lines) for word in words}


def _candidates(natural: Sequence[str]) -> tuple[Pixels, dict[str, Floats], Floats]:
    """(candidates, 3), with the cost of each to words of each natural colour, and to the rest."""
    shades = np.clip(parse_colours(natural)[:, None] * _SHADES[:, None], 0, 255).astype(np.uint8)
    candidates = np.concatenate([palette(), shades.reshape(-1, 3)])
    costs = np.full((len(natural) + 1, len(candidates)), np.inf, np.float32)
    costs[-1, : len(palette())] = 0
    for row in range(len(natural)):
        first = len(palette()) + row * len(_SHADES)
        costs[row, first : first + len(_SHADES)] = _SHADE_COST * np.abs(_SHADES - 1) / 0.1
    luminance = _linear(candidates) @ _LUMINANCE
    shows = (luminance >= _DARKEST) & (luminance <= _LIGHTEST)
    costs = costs[:, shows]
    return candidates[shows], dict(zip(natural, costs, strict=False)), costs[-1]


def _clash(colours: Pixels, others: Pixels) -> Floats:
    """(2, colours, others), for each row of weights: 1 for the same colour, 0 if far apart."""
    a, b = _as_seen(colours), _as_seen(others)
    squares = (a * a).sum(axis=2)[:, :, None] + (b * b).sum(axis=2)[:, None] - 2 * a @ b.mT
    clashes = np.exp(-np.sqrt(np.abs(squares)) / _CLEAR[:, None, None])
    return np.asarray(np.tensordot(_SIGHT_WEIGHTS, clashes, 1))


def _as_seen(colours: Pixels) -> Floats:
    """(sights, colours, 3) in Oklab."""
    cones = np.clip(_linear(colours) @ SIGHTS.mT, 0, 1) @ _CONES.T
    return np.asarray(np.cbrt(cones) @ _OKLAB.T, np.float32)


def _earlier_neighbours(
    words: Sequence[str], keywords: Sequence[Sequence[str]]
) -> tuple[list[int], Ints, Floats]:
    """For each word, a run of the earlier words that it shares photos with, and their weights."""
    index, count = {word: j for j, word in enumerate(words)}, len(words)
    ids = np.fromiter(map(index.get, chain.from_iterable(keywords), repeat(-1)), np.int64)
    images = np.repeat(np.arange(len(keywords)), np.fromiter(map(len, keywords), np.intp))
    ids, images = ids[ids >= 0], images[ids >= 0]
    codes, first = [ids[:0]], np.arange(len(ids))
    images = np.append(images, np.full(_REACH, -1))
    for gap in range(1, _REACH + 1):
        first = first[images[first] == images[first + gap]]
        a, b = ids[first], ids[first + gap]
        codes.append((np.maximum(a, b) * count + np.minimum(a, b))[a != b])
    narrowest = np.min_scalar_type(count * count + 2**16)
    pairs, shared = np.unique(np.concatenate(codes).astype(narrowest), return_counts=True)
    later, earlier = np.divmod(pairs, count)
    frequency = np.bincount(ids, minlength=count)
    weights = np.sqrt(shared / np.minimum(frequency[later], frequency[earlier]), dtype=np.float32)
    return np.searchsorted(later, np.arange(count + 1)).tolist(), earlier.astype(np.intp), weights


def _linear(colours: Pixels) -> Floats:
    return np.asarray((colours / 255) ** 2.2)

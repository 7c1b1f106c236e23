"""Redrawing a model's masks with the outlining network, and separating the objects in them.

Each connected piece of a word prompts the network, with its box and with clicks. The outlines that
agree with the word replace the piece. `benchmarks.refining --sweep` tries other constants.
A change here needs a new `pipeline.refinement.VERSION`, which keys the stored results.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage
from skimage import measure

from lexiview.arrays import Array, Bools, Floats, Ints
from lexiview.vision.outlining import Embedding, Outline
from lexiview.vision.outlining.grid import GRIDS
from lexiview.vision.outlining.prompts import candidates

_SIDE = GRIDS[0]
"""Outlines are judged on the network's own grid. Areas and depths below are in its cells."""
_SMALLEST_PIECE = 30
_SPECK = 16
_MOST_CLICKS = 16
_LEAST_DEPTH = 3.0
_BOX_IOU = 0.5
"""With the piece, for the outline from its box."""
_PRECISION = 0.7
"""The share of a click's outline that must have the word."""
_SCORE = 0.8
"""The network's own, for a click's outline."""
_COVER = 0.5
"""The share of a piece that outlines must cover for all the rest of it to be dropped."""
_GROUP = 0.9
"""A box's outline is no object if clicks account for this share of it: it may be a whole herd."""
_OVERLAP = 0.3
"""The share of an object that may lie in better ones."""
_PART = 0.1
"""An outline below this share of its piece's largest is a part, and no object."""


@dataclass(frozen=True, eq=False)
class _Redrawn:
    """One piece, as the network sees it."""

    word: int
    logits: Floats
    """(_SIDE, _SIDE): the union of the outlines that agree with the word."""
    wholes: list[Outline]
    """Those that may be objects."""
    spill: Bools
    """(_SIDE, _SIDE): where the word has spread into something else."""


def refine(embedding: Embedding, draft: Ints, stuff: Collection[int] = ()) -> tuple[Ints, Ints]:
    """The words and objects of a photo whose words a model drafted. The same on every call.

    All three are (height, width) uint16, with 0 for none. Objects count from 1 through the photo,
    and every pixel with a word is in one, unless the word is in `stuff`.
    """
    size = draft.shape[1], draft.shape[0]
    coarse = _resized(draft, (_SIDE, _SIDE))
    pieces = measure.label(coarse)
    areas = np.bincount(pieces.ravel())
    # The largest come first, so that what is in front of them is drawn on top.
    order = [n for n in np.argsort(-areas, kind="stable") if n and areas[n] >= _SMALLEST_PIECE]
    redrawn = [_redraw(embedding, coarse, pieces == n) for n in order]

    words: Ints = draft.astype(np.uint16)
    for word in {piece.word for piece in redrawn} - set(stuff):
        spill = np.any([piece.spill for piece in redrawn if piece.word == word], axis=0)
        # Spill that is nearest to another word stays, unless that word's outlines take it.
        own = draft == word
        beside_nothing = _nearest(draft, ~own) == 0
        words[own & beside_nothing & _resized(ndimage.binary_dilation(spill), size)] = 0
    for piece in redrawn:
        words[Outline(piece.logits, 1).mask(size)] = piece.word
    pieces = measure.label(words, background=-1)
    words = _nearest(words, _share(pieces) * _SIDE**2 >= _SPECK)

    objects = np.zeros_like(words)
    for word in sorted(set(np.unique(words).tolist()) - {0, *stuff}):
        own = words == word
        wholes = [whole for piece in redrawn if piece.word == word for whole in piece.wholes]
        objects[own] = objects.max() + 1 + _separate(own, wholes)
    return words, objects


def _redraw(embedding: Embedding, coarse: Ints, piece: Bools) -> _Redrawn:
    word = int(coarse[piece][0])
    has_word = coarse == word
    ((rows, columns),) = ndimage.find_objects(piece.view(np.uint8))
    box = columns.start / _SIDE, rows.start / _SIDE, columns.stop / _SIDE, rows.stop / _SIDE
    logits, scores = candidates(embedding, (), box, None)
    boxed = Outline(logits[0], float(scores[0]))
    outlines, wholes, foreign = [], [], np.zeros_like(piece)
    for readings in _clicks(embedding, piece):
        agreeing = []
        for outline in readings:
            inside = outline.logits > 0
            if (inside & has_word).sum() <= _PRECISION * inside.sum():
                foreign |= inside
            elif outline.score >= _SCORE:
                agreeing.append(outline)
        outlines += agreeing
        wholes += sorted(agreeing, key=_area)[-1:]

    inside = boxed.logits > 0
    if (inside & piece).sum() >= _BOX_IOU * (inside | piece).sum():
        if (_union(outlines)[inside] > 0).mean() < _GROUP:
            wholes.append(boxed)
        outlines.append(boxed)
    least = _PART * max(map(_area, wholes), default=0)
    spill = piece if (_union(outlines)[piece] > 0).mean() >= _COVER else piece & foreign
    wholes = [whole for whole in wholes if _area(whole) >= least]
    return _Redrawn(word, _union(outlines), wholes, spill)


def _clicks(embedding: Embedding, piece: Bools) -> Iterator[list[Outline]]:
    """The readings of each click. It is in the middle of what no click's best reading has taken."""
    left = piece.copy()
    rows, columns = np.indices(piece.shape)
    for click in range(_MOST_CLICKS):
        depth = ndimage.distance_transform_edt(np.pad(left, 1))[1:-1, 1:-1]
        y, x = divmod(int(depth.argmax()), _SIDE)
        if click and depth[y, x] < _LEAST_DEPTH:
            return
        point = (x + 0.5) / _SIDE, (y + 0.5) / _SIDE, True
        logits, scores = candidates(embedding, (point,), None, None)
        yield list(map(Outline, logits, scores.tolist()))
        left &= logits[scores.argmax()] <= 0
        left &= (rows - y) ** 2 + (columns - x) ** 2 > (depth[y, x] / 2) ** 2


def _separate(own: Bools, wholes: list[Outline]) -> Ints:
    """The object, from 0, of each pixel of `own`: non-maximum suppression, best score first."""
    seeds = np.zeros(own.shape, np.int32)
    for number, whole in enumerate(sorted(wholes, key=lambda whole: -whole.score), 1):
        inside = whole.mask((own.shape[1], own.shape[0])) & own
        if np.count_nonzero(seeds[inside]) < _OVERLAP * inside.sum():
            seeds[inside & (seeds == 0)] = number
    # A piece that no outline reaches is an object too, unless it is a crumb of one.
    pieces = measure.label(own)
    shares = _share(pieces)
    alone = own & ~np.isin(pieces, pieces[seeds > 0]) & (shares >= _PART * shares[own].max())
    seeds[alone] = len(wholes) + pieces[alone]
    return np.unique(_nearest(seeds, seeds > 0)[own], return_inverse=True)[1]


def _union(outlines: list[Outline]) -> Floats:
    nothing = np.full((_SIDE, _SIDE), -100, np.float32)
    return np.asarray(np.max([nothing, *(outline.logits for outline in outlines)], axis=0))


def _area(outline: Outline) -> int:
    return int(np.count_nonzero(outline.logits > 0))


def _share(pieces: Ints) -> Floats:
    """For each pixel, its piece's share of the photo."""
    return (np.bincount(pieces.ravel()) / pieces.size)[pieces]


def _nearest(values: Ints, known: Bools) -> Ints:
    """For each pixel, the value of the nearest known one, if there is any."""
    if known.all() or not known.any():
        return values
    nearest = ndimage.distance_transform_edt(~known, return_distances=False, return_indices=True)
    return np.asarray(values[tuple(nearest)])


def _resized(values: Array, size: tuple[int, int]) -> Array:
    return np.asarray(Image.fromarray(values).resize(size, Image.Resampling.NEAREST))

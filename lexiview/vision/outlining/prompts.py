"""The quick half of outlining: from clicks and a box to one object's outline."""

from collections.abc import Iterable

import numpy as np

from lexiview.arrays import Floats
from lexiview.errors import LexiViewError
from lexiview.vision.outlining.embedding import Embedding
from lexiview.vision.outlining.grid import GRIDS
from lexiview.vision.outlining.masks import Outline, despeckled
from lexiview.vision.outlining.networks import DECODER

Point = tuple[float, float, bool]
"""x and y as shares of the photo, and whether the point is inside the object."""
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the photo."""

_REMEMBERED = 16


def outline(embedding: Embedding, points: Iterable[Point] = (), box: Box | None = None) -> Outline:
    """The object in `box`, or under the first point, as each later point corrects it.

    The result depends on the arguments alone. Recent steps are remembered, so adding a point costs
    one run of the decoder, and taking the last one back costs none.
    """
    try:
        clicks = tuple((float(x), float(y), bool(inside)) for x, y, inside in points)
        box = None if box is None else _ordered(box)
    except (TypeError, ValueError) as error:
        raise LexiViewError(
            "An outline takes a list of (x, y, inside), and a box (left, top, right, bottom)."
        ) from error
    if not clicks and not box:
        raise LexiViewError("An outline needs a point or a box.")
    if not np.isfinite([*np.ravel(clicks), *(box or ())]).all():
        raise LexiViewError("An outline's points and box must be finite numbers.")
    steps = [(clicks[:count], box) for count in range(0 if box else 1, len(clicks) + 1)]
    with embedding.lock:
        recent = embedding.recent
        known = max((n for n, step in enumerate(steps) if step in recent), default=0)
        previous = None
        for step in steps[known:]:
            recent[step] = previous = recent.pop(step, None) or _decode(embedding, *step, previous)
            if len(recent) > _REMEMBERED:
                del recent[next(iter(recent))]
        return recent[steps[-1]]


def _ordered(box: Box) -> Box:
    """A box may be dragged from any corner."""
    left, top, right, bottom = map(float, box)
    return min(left, right), min(top, bottom), max(left, right), max(top, bottom)


def _decode(
    embedding: Embedding, points: tuple[Point, ...], box: Box | None, previous: Outline | None
) -> Outline:
    logits, scores = candidates(embedding, points, box, previous.logits if previous else None)
    best = 0 if box or previous else 1 + scores[1:].argmax()
    return Outline(despeckled(logits[best]), float(scores[best]))


def candidates(
    embedding: Embedding, points: tuple[Point, ...], box: Box | None, previous: Floats | None
) -> tuple[Floats, Floats]:
    """One run of the decoder: four masks' logits, (4, 256, 256), and their predicted IoUs."""
    corners = [(*box[:2], 2), (*box[2:], 3)] if box else []
    prompts = np.array([*corners, *points], np.float32)
    logits, scores = DECODER.run(
        **embedding.features,
        places=prompts[:, :2].clip(0, 1),
        kinds=prompts[:, 2].astype(np.int64),
        previous=np.zeros((GRIDS[0], GRIDS[0]), np.float32) if previous is None else previous,
        has_previous=np.array([previous is not None], np.float32),
    )
    return logits, scores

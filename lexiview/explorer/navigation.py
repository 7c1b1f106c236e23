"""Stepping through images, regions and words."""

from collections.abc import Iterable

import numpy as np

from lexiview.explorer.explorer import Explorer


def step_image(explorer: Explorer, step: int) -> None:
    images = explorer.shown.images
    if len(images):
        here = explorer.shown.place_of(explorer.selection.image)
        # An image that has left the filter, as by being reviewed, has given its place to the next.
        place = explorer.last_place + min(step, 0) if here is None else here + step
        explorer.select_image(int(images[np.clip(place, 0, len(images) - 1)]))


def step_region(explorer: Explorer, step: int) -> None:
    span, region = (
        explorer.shown.labels.dataset.span(explorer.selection.image),
        explorer.selection.region,
    )
    if count := span.stop - span.start:
        place = min(step, 0) if region is None else region - span.start + step
        explorer.select_region(span.start + place % count)


def step_word(explorer: Explorer, step: int) -> None:
    words, word = explorer.dataset.words, explorer.word_id
    explorer.select_word(words[0 if word is None else (word + step) % len(words)])


def following(options: Iterable[str], current: str) -> str:
    """The option after this one, going round."""
    listed = list(options)
    return listed[(listed.index(current) + 1) % len(listed)]

"""The two charts of whole pictures: what a blob is, and a real photo as two models label it."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from lexiview.arrays import Bools, Ints, Pixels
from lexiview.palette import parse_colours
from lexiview.pipeline.dataset import Dataset
from lexiview.render.overlay import Stencil, Tints, anchors, composite, place_labels
from lexiview.render.tints import Pieces, shown_pixels, shown_size
from lexiview.teaching import scenes
from lexiview.teaching.board import BOARD
from lexiview.teaching.marks import (
    CHART,
    GREEN,
    RED,
    WHITE,
    Box,
    Drawing,
    Mark,
    Picture,
    Rect,
    Text,
    Tile,
    around,
    arrow,
)
from lexiview.teaching.sandbox import Pictures
from lexiview.teaching.study import Outcome

_MEMBERS, _LABELS, _PHOTO_SIDE = 6, 3, 720


def blob_chart(pictures: Pictures, turn: int) -> Drawing:
    """One picture, its regions, and a fair sample of each one's blob."""
    tidy = np.flatnonzero(pictures.named & (pictures.blobs == pictures.looks).all(axis=1))
    image = int(tidy[(turn - 1) % len(tidy)])
    scene = pictures.scene(image)
    pixels, regions = scene.pixels(), scene.regions()
    frame = Rect(CHART.x, CHART.y + 46, 420, 315)
    cuts, blobs = Rect(516, frame.y, 160, 380), Rect(736, frame.y, CHART.right - 736, 380)
    marks: list[Mark] = [Picture(frame, pixels, 12)]
    for part, text in (
        (frame, "A picture and its keywords"),
        (cuts, "Its regions"),
        (blobs, "Their blobs"),
    ):
        marks.append(Text(part.band(-46, 36), text, 26, bold=True))
    chips = frame.band(327, 53).columns(3, 10)
    for word, rect in zip(sorted(pictures.keywords()[image]), chips, strict=True):
        marks += [Box(rect, "soft", radius=26), Text(rect, word, 25, "text", "centre", True)]
    for region, cut, row in zip((0, 2, 1), cuts.rows(3, 10), blobs.rows(3, 10), strict=True):
        alone = np.where((regions == region)[..., None], pixels, pixels // 8 + np.uint8(205))
        blob, y = int(pictures.blobs[image, region]), cut.centre[1]
        marks += [Picture(cut, alone), *arrow((cut.right + 12, y), (row.x - 12, y))]
        marks += [
            Box(row, "window"),
            Text(row.band(2, 32).inset(12, 0), f"blob {blob}", 22, bold=True),
        ]
        members = sorted(pictures.looks[pictures.blobs == blob].tolist(), key=lambda m: m != blob)
        for place, square in enumerate(row.band(36, 74).inset(10, 0).columns(_MEMBERS, 8)):
            look = members[int((place + 0.5) / _MEMBERS * len(members))]
            stray = scenes.LOOK_WORDS[look] != scenes.LOOK_WORDS[blob]
            marks.append(Tile(square, scenes.tile(look), RED if stray else None))
    marks += arrow((frame.right + 12, cuts.centre[1]), (cuts.x - 12, cuts.centre[1]))
    return Drawing(marks)


def by_gain(dataset: Dataset, before: Outcome, after: Outcome) -> list[int]:
    """The test images, first those where most area comes to have one of the image's keywords."""

    def gain(image: int) -> float:
        old, new = (_labels(dataset, image, outcome)[1] for outcome in (before, after))
        return float(dataset.images.areas[dataset.span(image)] @ (1.0 * new - old))

    return sorted(dataset.test_images.tolist(), key=gain, reverse=True)


def photo_chart(
    dataset: Dataset, image: int, outcomes: Mapping[str, Outcome], place: str
) -> Drawing:
    pixels, stencil = _photo(dataset, image)
    height, width = pixels.shape[:2]
    marks: list[Mark] = []
    for (model, outcome), room in zip(
        outcomes.items(), BOARD.band(40, 330).columns(2, 14), strict=True
    ):
        scale = min(room.width / width, room.height / height)
        frame = around(room.centre, width * scale, height * scale)
        words, right = _labels(dataset, image, outcome)
        colours = parse_colours([GREEN if each else RED for each in right])
        tints = Tints(colours, words, np.zeros_like(right), ())
        marks += [
            Box(room, "window"),
            Text(room.band(-42, 36), model.upper(), 26, bold=True),
            Picture(frame, composite(pixels, stencil.paint(tints, 0)), 12),
        ]
        found = anchors(stencil.regions, tints)[:_LABELS]
        texts = [
            f"{'✓' if right[a.region] else '✕'} {dataset.words[words[a.region]]}" for a in found
        ]
        sizes = [(16.0 * len(text) + 22, 40.0) for text in texts]
        for anchor, box in place_labels(found, sizes, frame, frame):
            marks.append(Box(Rect(*box), GREEN if right[anchor.region] else RED, WHITE, 8))
            marks.append(Text(Rect(*box), texts[found.index(anchor)], 25, WHITE, "centre", True))
    credit = dict(dataset.album.entry(image).credit)
    keywords = ", ".join(dataset.keywords[image])
    marks += [
        Text(BOARD.band(376, 30), f"Its keywords, hidden from the models: {keywords}", 22),
        Text(
            BOARD.band(406, 22), f"{place} · {credit['author']}, {credit['licence']}", 17, "muted"
        ),
    ]
    return Drawing(marks)


def _labels(dataset: Dataset, image: int, outcome: Outcome) -> tuple[Ints, Bools]:
    """Each region's word, and whether that is one of the image's keywords."""
    words = np.append(outcome.owners, -1)[dataset.analysis.blobs[dataset.span(image), 0]]
    return words, np.isin(words, dataset.keyword_matrix[[image]].indices)


@lru_cache(maxsize=4)
def _photo(dataset: Dataset, image: int) -> tuple[Pixels, Stencil]:
    size = shown_size(dataset, image, _PHOTO_SIDE)
    regions = Pieces.of(dataset, image, None, size).map
    return shown_pixels(dataset, image, size), Stencil.of(regions, 3)

"""The slow half of outlining, which is done once for a photo."""

import threading
from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np
from PIL import Image

from lexiview.arrays import Floats, Pixels
from lexiview.vision.outlining.grid import EMBEDDING, SIDE
from lexiview.vision.outlining.masks import Outline
from lexiview.vision.outlining.networks import DECODER, ENCODER

_one_photo = threading.Lock()


@dataclass(frozen=True, eq=False)
class Embedding:
    """What the network sees in a photo: 8.4 MB, and up to 4.2 MB of recent outlines."""

    features: dict[str, Floats]
    """As `grid.EMBEDDING` lists them."""
    recent: dict[Hashable, Outline] = field(default_factory=dict)
    """By prompt, the least recently used first."""
    lock: threading.Lock = field(default_factory=threading.Lock)


def encode(pixels: Pixels) -> Embedding:
    """`pixels` is (height, width, 3). Thread-safe, and releases the GIL."""
    square = Image.fromarray(pixels).resize((SIDE, SIDE), Image.Resampling.BILINEAR)
    # One run uses every core, so several at once would only multiply the memory.
    with _one_photo:
        features = ENCODER.run(pixels=np.asarray(square).transpose(2, 0, 1)[None].copy())
    # The first click is then as quick as any other.
    DECODER.load()
    return Embedding(dict(zip(EMBEDDING, features, strict=True)))

"""Outlining an object from clicks or a box, with the network SAM 2.1 tiny."""

from lexiview.vision.outlining.embedding import Embedding, encode
from lexiview.vision.outlining.grid import SIDE as LONG_SIDE
from lexiview.vision.outlining.masks import Outline
from lexiview.vision.outlining.networks import is_ready, prepare
from lexiview.vision.outlining.prompts import Box, Point, outline

__all__ = [
    "LONG_SIDE",
    "Box",
    "Embedding",
    "Outline",
    "Point",
    "encode",
    "is_ready",
    "outline",
    "prepare",
]

"""The continuous translation model: p(word | region) straight from the region's features."""

from lexiview.models.continuous.fitting import fit
from lexiview.models.continuous.model import ContinuousModel

__all__ = ["ContinuousModel", "fit"]

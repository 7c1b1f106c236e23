"""The continuous translation model: p(word | region) straight from the region's features."""

from lexiview.models.continuous.backdrop import little_to_learn
from lexiview.models.continuous.fitting import VERSION, fit
from lexiview.models.continuous.model import ContinuousModel
from lexiview.models.continuous.review import review_order
from lexiview.models.continuous.support import Support, support
from lexiview.models.continuous.teaching import taught

__all__ = [
    "VERSION",
    "ContinuousModel",
    "Support",
    "fit",
    "little_to_learn",
    "review_order",
    "support",
    "taught",
]

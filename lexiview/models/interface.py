"""What every model offers.

A family of models is a module with `fit(training, settings, progress) -> Model`, and a line in
`catalogue.py`. A model is a frozen dataclass whose fields, `words` aside, are arrays or numbers,
so that a project can cache it without pickle.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from lexiview.arguments import check_fields
from lexiview.arrays import Floats, Ints, Sparse
from lexiview.errors import LexiViewError
from lexiview.models.data import Images

UNLABELLED = -1


@dataclass(frozen=True)
class Settings:
    """Everything, apart from the data, that a fit depends on."""

    model: str = "rtm"
    alpha: float | None = None
    """RTM's pseudo-count. None is the corpus's default."""
    iterations: int = 100
    unlabelled: float | None = None
    """A region gets no word if its words have less support than this, from 0 to 1.

    None is the model's default. No fit depends on it: see the models' `leaving`.
    """
    parameter: float | None = field(default=None, repr=False)
    """That of the user's own model, unless it is α. Stored fits are keyed by the repr."""

    def __post_init__(self) -> None:
        check_fields(self)


@dataclass(frozen=True)
class RegionLabels:
    words: Ints
    """(regions,): a word id, or UNLABELLED."""
    confidence: Floats
    """(regions,): from 0 to 1."""


@dataclass(frozen=True, eq=False)
class Model(ABC):
    words: tuple[str, ...]

    def __init_subclass__(cls) -> None:
        # Set on each subclass, so that `dataclass` writes none that prints whole arrays.
        cls.__repr__ = vars(cls).get("__repr__", _short_repr)  # type: ignore[method-assign]

    @abstractmethod
    def image_scores(self, images: Images) -> Floats:
        """(images, words) float64. Callers pass a large set in chunks.

        Here and below, an image's result never depends on the other images passed with it.
        """

    def region_scores(self, images: Images) -> Floats:
        """(regions, words): how well each word fits each region. Callers pass few images."""
        raise LexiViewError("This model labels whole images, not regions.")

    def label_regions(self, images: Images, keywords: Sparse | None = None) -> RegionLabels:
        """The best word of every region, in memory that is linear in the regions.

        `keywords` is (images, words). An image with any keyword there is aligned: its regions get
        one of those, or none. An image with an empty row is labelled freely.
        """
        raise LexiViewError("This model labels whole images, not regions.")


def _short_repr(model: Model) -> str:
    name, table = getattr(model, "name", type(model).__name__), getattr(model, "table", None)
    blobs = "" if table is None else f" × {table.shape[1]:,} blobs"
    return f"<{name}: {len(model.words):,} words{blobs}>"

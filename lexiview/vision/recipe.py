"""The settings that decide how photos become regions, features and blobs."""

import math
import re
from dataclasses import dataclass, replace

from lexiview.arguments import check_fields
from lexiview.errors import LexiViewError
from lexiview.limits import MAX_BLOBS

FEATURES = ("dinov2", "classic")
GIVEN_FEATURES, NO_FEATURES = "given", "none"
"""The `features` of an analysis from the user's own arrays. Its `regions` is then its name."""
REGIONS = ("ncut", "grid", "grid35", "harris")
"""The classic regions to offer. Any gridN or gridRxC is understood too."""
DESCRIPTOR_WIDTHS = {"shape": 6, "colour": 12, "texture": 12, "edge": 9, "faces": 1}
"""How many features each classic descriptor has, in the order of their columns."""
DESCRIPTORS = tuple(DESCRIPTOR_WIDTHS)
GRID_BLOCKS = 24
"""In the grid that names no number."""
MAX_BLOCKS = 1024


@dataclass(frozen=True)
class Recipe:
    features: str = "dinov2"
    """dinov2 or classic."""
    regions: str | None = None
    """A way to cut photos, such as ncut, grid, grid35 or harris. None is the features' own."""
    descriptors: tuple[str, ...] | None = None
    """Kinds of classic feature. None is colour and texture, and for ncut regions shape too."""
    separate_codebooks: bool = False
    """One codebook for each descriptor, so that a region has several blobs."""
    blobs: int | None = None
    """Blobs in each codebook. None chooses for the corpus."""
    informative: float = 1.0
    """The share of blobs to keep, by information gain about the training keywords."""
    seed: int = 0

    def __post_init__(self) -> None:
        check_fields(self)

    @property
    def is_given(self) -> bool:
        return self.features in (GIVEN_FEATURES, NO_FEATURES) and self.regions is not None

    def resolved(self) -> "Recipe":
        """This recipe with `regions` and `descriptors` filled in. Refuses one that cannot work."""
        if self.is_given:
            recipe = self._given()
        elif self.features in FEATURES:
            recipe = self._classic() if self.features == "classic" else self._learned()
        else:
            raise _unknown("features", self.features, FEATURES)
        most = MAX_BLOBS // (len(recipe.descriptors or ()) if recipe.separate_codebooks else 1)
        if self.blobs is not None and not 1 <= self.blobs <= most:
            raise LexiViewError(f"The blob count must be from 1 to {most:,}, not {self.blobs}.")
        if not 0 < self.informative <= 1:
            raise LexiViewError(
                f"The share of blobs to keep must be above 0 and at most 1, not {self.informative}."
            )
        if not 0 <= self.seed < 2**32:
            raise LexiViewError(f"The seed must be from 0 to {2**32 - 1}, not {self.seed}.")
        return recipe

    def _given(self) -> "Recipe":
        name = str(self.regions)
        if not re.fullmatch(r"\w[\w -]{0,39}", name) or name.split("-")[0] in FEATURES:
            raise LexiViewError(
                f"'{name}' cannot name an analysis. Use up to 40 letters, digits, spaces and "
                f"dashes, other than {' or '.join(FEATURES)}."
            )
        return replace(self, descriptors=(), separate_codebooks=False)

    def _learned(self) -> "Recipe":
        classic_only = {
            f"The regions '{self.regions}'": self.regions not in (None, "patches"),
            "Descriptors": bool(self.descriptors),
            "Separate codebooks": self.separate_codebooks,
        }
        for option, given in classic_only.items():
            if given:
                raise LexiViewError(
                    f"{option} do not apply to {self.features} features. Add --features classic."
                )
        return replace(self, regions="patches", descriptors=())

    def _classic(self) -> "Recipe":
        regions = self.regions or "ncut"
        if regions not in REGIONS:
            grid_shape(regions)
        # Blocks and patches all have the same shape, so it says nothing of what is in them.
        usual = ("shape", "colour", "texture") if regions == "ncut" else ("colour", "texture")
        wanted = ["colour" if name == "color" else name for name in self.descriptors or usual]
        for name in wanted:
            if name not in DESCRIPTORS:
                raise _unknown("descriptor", name, DESCRIPTORS)
        descriptors = tuple(name for name in DESCRIPTORS if name in wanted)
        return replace(self, regions=regions, descriptors=descriptors)


def grid_shape(name: str) -> tuple[int, int]:
    """(rows, columns) of the grid `name` on a landscape photo."""
    match = re.fullmatch(r"grid(?:([0-9]{1,9})(?:x([0-9]{1,9}))?)?", name)
    if not match:
        raise _unknown("regions", name, (*REGIONS, "gridN (N blocks)", "gridRxC (R rows of C)"))
    first = int(match[1] or GRID_BLOCKS)
    blocks = first * int(match[2] or 1)
    if not 1 <= blocks <= MAX_BLOCKS:
        raise LexiViewError(f"{name}: a grid has from 1 to {MAX_BLOCKS:,} blocks.")
    if match[2]:
        return first, int(match[2])
    rows = max(n for n in range(1, math.isqrt(blocks) + 1) if blocks % n == 0)
    return rows, blocks // rows


def _unknown(kind: str, name: str, choices: tuple[str, ...]) -> LexiViewError:
    return LexiViewError(f"Unknown {kind} '{name}'. Choose from: {', '.join(choices)}.")

"""The settings that decide how photos become regions, features and blobs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    features: str = "dinov2"
    """dinov2 or classic."""
    regions: str | None = None
    """A way to cut photos, such as ncut, grid, grid35 or harris. None is the features' own."""
    descriptors: tuple[str, ...] | None = None
    """The kinds of classic feature: shape, colour, texture, edge, faces. None is the first three."""
    separate_codebooks: bool = False
    """One codebook for each descriptor, so that a region has several blobs."""
    blobs: int | None = None
    """Blobs in each codebook. None chooses for the corpus."""
    informative: float = 1.0
    """The share of blobs to keep, by information gain about the training keywords."""
    seed: int = 0

    def resolved(self) -> "Recipe":
        """This recipe with `regions` and `descriptors` filled in. Refuses one that cannot work."""
        raise NotImplementedError

"""The continuous model's constants. `python -m benchmarks.constants` searches round them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Constants:
    context: float = 0.35
    """The share of its image's mean that is taken from each region.

    A network's features of grass also tell of the cow on it, and would earn the cow's word.
    """
    affinity: float = 7.0
    """Regions of one image share their evidence, with weight exp(affinity * cosine)."""
    specificity: float = 9.0
    """What a region adds to its log odds of having a word by occurring only with a keyword."""
    neutral: float = 0.6
    """The specificity at which those odds are even."""
    salience: float = 0.8
    """What it adds by resembling the image's subject and not its edges, for each deviation."""
    rivals: float = 0.4
    """The share of the words that compete with an image's keywords in training, from 8 to 16."""
    coverage: float = 4.0
    """The weight of an image's regions having a word or NULL, against 1 for each keyword."""
    decay: float = 0.02
    """Times a word's count: the penalty on its squared weights."""
    final_decay: float = 0.03
    """The same in self-training, where it is times the square root of the count."""
    balance: float = 0.35
    """In self-training, a word's regions are weighted by their number to minus this power."""
    rarity: float = 0.5
    """In self-training, a region's keywords are weighted by their count to minus this power.

    Every roof has sky above it, so "sky" explains a roof as well as "building" does.
    """
    gate: float = 0.5
    """A region's words are weighted by their chance of being in the image, to this power."""
    image_sharpness: float = 2.0
    """Two images are as alike as exp(this * (cosine - 1)), in the regression of their keywords."""
    example_weight: float = 2.0
    """How many of the model's own labels one label by a person is worth."""
    example_decay: float = 1.5
    """The penalty on the squared change that people's labels make to the weights."""
    example_sharpness: float = 12.0
    """An example overrules the model's own labels with weight exp(this * (cosine - 1))."""
    split: float = 0.32
    """A new word starts on the regions that have this cosine with its examples, or more."""


CHOSEN = Constants()
MEASURED = {"context": 0.0, "affinity": 3.0, "neutral": 0.0}
"""For features that are no network's: they carry no context, and are seldom specific to a word."""

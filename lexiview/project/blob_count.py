"""How many blobs suit a corpus's learned features."""

from collections.abc import Sequence

from lexiview.arrays import Floats, Ints
from lexiview.progress import Progress

_BLOBS_PER_WORD = 3
_REGIONS_PER_BLOB = 12
_FEWEST, _MOST = 24, 2000


def choose_blob_count(
    features: Floats, starts: Ints, keywords: Sequence[Sequence[str]], seed: int, progress: Progress
) -> int:
    """A few blobs for each word of the training images, as far as their regions can fill them.

    Held-out keywords cannot choose instead: they favour blobs so fine that "grass beside a cow"
    is one, which annotates the photo well and labels the grass wrongly.
    """
    words = len({word for row in keywords for word in row})
    wanted = min(max(_BLOBS_PER_WORD * words, _FEWEST), _MOST)
    regions = int(starts[-1])
    return min(wanted, max(regions // _REGIONS_PER_BLOB, min(regions, 8), 1))

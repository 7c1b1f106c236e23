"""How many blobs suit a corpus's learned features."""

from collections.abc import Sequence

from lexiview.arrays import Floats, Ints
from lexiview.progress import Progress


def choose_blob_count(
    features: Floats, starts: Ints, keywords: Sequence[Sequence[str]], seed: int, progress: Progress
) -> int:
    words = len({word for row in keywords for word in row})
    return max(1, min(4 * words, len(features) // 8))

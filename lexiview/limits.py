"""The largest input that LexiView accepts."""

from lexiview.errors import LexiViewError

MAX_PIXELS = 250_000_000
MAX_MASK_PIXELS = 120_000_000
MAX_JSON_BYTES = 1_200_000_000
"""For a COCO file. COCO 2017's largest has 470 MB."""
MAX_FILE_BYTES = 300_000_000
"""For any other annotation file."""
MAX_CELL = 1_000_000
MAX_IMAGES = 1_000_000
MAX_WORDS = 20_000
MAX_BLOBS = 20_000


def check_limit(subject: object, count: int, limit: int, unit: str) -> None:
    """Refuse `subject`, usually a path, if it has more than `limit` of `unit`."""
    if count > limit:
        raise LexiViewError(f"{subject}: {count:,} {unit} is over the limit of {limit:,}.")

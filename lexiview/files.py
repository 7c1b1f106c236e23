"""Writing a file so that it is whole or absent, and the last good one is never lost."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from lexiview.errors import LexiViewError
from lexiview.naming import unique


@contextmanager
def reported(place: Path) -> Iterator[None]:
    """Turns a failure of the disk into a message about `place`."""
    try:
        yield
    except OSError as error:
        raise LexiViewError(f"{place}: cannot be written ({error.strerror or error}).") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` if the block ends well."""
    with reported(path), TemporaryDirectory(prefix=".lexiview-", dir=path.parent) as folder:
        draft = Path(folder, f"draft{path.suffix.lower()}")
        yield draft
        draft.replace(path)


def free_path(path: Path) -> Path:
    """This path, or if it is taken, the same with a number."""
    taken = [other.name for other in path.parent.iterdir()]
    return path.with_name(unique([*taken, path.name])[-1])

"""The projects that this user has used, wherever they lie, so that a source can find its own."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lexiview.locations import data_folder

_KEPT = 200


def register(project: Path) -> None:
    if (project := project.resolve()) not in (known := list(registered())):
        kept = known[1 - _KEPT :]
        with suppress(OSError):
            _registry().write_bytes(b"\0".join(map(bytes, [*kept, project])))


def _registry() -> Path:
    return data_folder() / "known-projects"


def registered() -> Iterator[Path]:
    names = _registry().read_bytes().split(b"\0") if _registry().exists() else []
    return (Path(os.fsdecode(name)) for name in names if name)

"""The projects that this user has used, wherever they lie, so that a source can find its own."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lexiview.locations import data_folder

_KEPT = 200


def register(project: Path) -> None:
    if (name := bytes(project.resolve())) not in (known := _names()):
        with suppress(OSError):
            _registry().write_bytes(b"\0".join([*known[1 - _KEPT :], name]))


def _registry() -> Path:
    return data_folder() / "known-projects"


def _names() -> list[bytes]:
    registry = _registry()
    return list(filter(None, registry.read_bytes().split(b"\0"))) if registry.exists() else []


def registered() -> Iterator[Path]:
    return (Path(os.fsdecode(name)) for name in _names())

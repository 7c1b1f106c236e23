"""What a command is, and what it may use of the window."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from PySide6.QtGui import QAction

from lexiview.explorer.explorer import Explorer
from lexiview.gui.opener import Opener
from lexiview.gui.operations import Operations
from lexiview.gui.page import Page
from lexiview.gui.prompts import Prompts


class Host(Protocol):
    explorer: Explorer
    opener: Opener
    operations: Operations
    prompts: Prompts
    commands: dict[str, QAction]

    @property
    def builder(self) -> "Builder": ...
    @property
    def page(self) -> Page: ...
    def open(self, path: Path | None) -> None: ...
    def close(self) -> bool: ...
    def arrange(self) -> None: ...
    def show_keys(self) -> None: ...


if TYPE_CHECKING:
    from lexiview.gui.builder import Builder

Test = Callable[[Host], object]


def loaded(window: Host) -> object:
    """The lesson hides the project, so its commands wait meanwhile."""
    return window.explorer.frame and window.explorer.choices.task != "teach"


def always(window: Host) -> bool:
    return True


def has_photos(window: Host) -> object:
    return loaded(window) and window.explorer.dataset.has_photos


def has_analyses(window: Host) -> object:
    return loaded(window) and len(window.explorer.dataset.analyses) > 1


@dataclass(frozen=True)
class Command:
    title: str
    key: str
    run: Callable[[Host], object]
    enabled: Test = loaded
    toggles: bool = False
    group_start: bool = False


Menus = dict[str, dict[str, Command]]
"""By the menu's title, and then by a name that no other command has."""

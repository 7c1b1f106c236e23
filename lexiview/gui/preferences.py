"""What the window remembers for the user, whatever the project."""

from pathlib import Path

from PySide6.QtCore import QSettings

from lexiview.locations import data_folder

_RECENT = 8


class Preferences(QSettings):
    def __init__(self) -> None:
        super().__init__(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)

    def recent(self) -> list[Path]:
        names = self.value("recent", [], list)
        return [Path(name) for name in names] if isinstance(names, list) else []

    def add_recent(self, path: Path) -> None:
        self.setValue("recent", list(map(str, dict.fromkeys([path, *self.recent()])))[:_RECENT])

    @property
    def appearance(self) -> str:
        """system, light or dark."""
        return str(self.value("appearance", "system"))

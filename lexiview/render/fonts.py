"""Which of the system's fonts can set a user's words."""

from functools import cache
from pathlib import Path

import matplotlib
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

USUAL = font_manager.FontEntry(
    str(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")), name="DejaVu Sans"
)


@cache
def font_of(character: str) -> font_manager.FontEntry:
    """The usual font if it has this character, or if no other does."""
    if character.isascii():
        return USUAL
    return next((font for font in _fonts() if ord(character) in _characters(font.fname)), USUAL)


@cache
def _fonts() -> list[font_manager.FontEntry]:
    """Upright fonts of normal weight, with those that suit the usual one first."""
    plain = [
        font
        for font in font_manager.fontManager.ttflist
        if font.style == "normal" and font.weight == 400 and "LastResort" not in font.fname
    ]
    plain.sort(key=lambda font: ("Sans" not in font.name, "Mono" in font.name, font.name))
    return [USUAL, *plain]


@cache
def _characters(path: str) -> frozenset[int]:
    try:
        return frozenset(FT2Font(path).get_charmap())
    except (OSError, RuntimeError):  # Matplotlib's list outlives uninstalled fonts
        return frozenset()

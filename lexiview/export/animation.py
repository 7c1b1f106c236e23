"""An α drag or an EM replay, as a captioned GIF or as numbered frames."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from lexiview.errors import LexiViewError
from lexiview.export.destination import check_destination, drafting
from lexiview.files import replacing
from lexiview.progress import Progress, silent
from lexiview.render.fonts import USUAL, font_of
from lexiview.teaching.corpora import Corpora
from lexiview.teaching.lesson import Step, film
from lexiview.teaching.marks import (
    CANVAS,
    CHART,
    Box,
    Line,
    Mark,
    Picture,
    Point,
    Rect,
    Text,
    dot,
    gliding,
    moves,
)
from lexiview.teaching.state import Control, State

_COLOURS = {
    "window": "#f3f4f6", "base": "#ffffff", "text": "#1c2430", "muted": "#616b79",
    "line": "#d5d9e0", "accent": "#1f66d0", "on_accent": "#ffffff", "soft": "#dfeafb",
    "good": "#087a57", "bad": "#bf3f10",
}  # fmt: skip
_FRAME = CANVAS._replace(height=CANVAS.height + 48)
_SUPERSAMPLING = 2
_GLIDE_FRAMES, _GLIDE_MS, _STOP_MS, _END_MS = 5, 50, 250, 2000
_WIDTHS = range(320, 2561)


def save_animation(
    path: Path, step: Step, state: State, control: Control, corpora: Corpora,
    width: int = 1280, overwrite: bool = False, progress: Progress = silent,
) -> int:  # fmt: skip
    """A GIF if the name ends so, or else a folder with a PNG for each stop. Returns the stops."""
    as_gif, states = path.suffix.lower() == ".gif", film(step, state, control)
    if width not in _WIDTHS:
        raise LexiViewError(f"The width is from {_WIDTHS[0]} to {_WIDTHS[-1]} pixels, not {width}.")
    if len(states) < 2:
        raise LexiViewError("An EM replay needs at least one iteration.")
    if path.suffix and not (as_gif or path.is_dir()):
        raise LexiViewError(f"{path}: name a .gif file, or a folder for numbered frames.")
    if not as_gif:
        check_destination(path, overwrite)
    elif path.exists() and not overwrite:
        raise LexiViewError(f"{path}: this file exists. Add --overwrite to replace it.")
    if state.own and step.any_corpus:
        corpora.load_tiles(progress)
    stops = _stops(step, states, control, corpora, progress)
    if as_gif:
        with replacing(path) as draft:
            _write_gif(draft, stops, width, progress)
    else:
        with drafting(path, overwrite, {"animation": control.film}, progress) as folder:
            for number, frame in enumerate(_drawn(stops, width, progress), 1):
                frame.save(folder.path(f"frame-{number:03}.png"))
    return len(states)


def _stops(
    step: Step, states: Sequence[State], control: Control, corpora: Corpora, progress: Progress
) -> list[list[Mark]]:
    """Each slide, over a picture of the slider."""
    indent, stops = 16 * len(control.title) + 20, []
    track = Rect(CHART.x + indent, CANVAS.bottom + 16, CHART.width - indent - 12, 8)
    name = Text(Rect(CHART.x, track.y - 14, indent - 16, 36), control.title, 22, bold=True)
    for done, state in enumerate(states):
        progress("Training", done, len(states))
        drawing = step.slide(state, corpora, progress).drawing
        passed = track._replace(width=track.width * done / (len(states) - 1))
        resting = drawing.resting.marks() if drawing.resting else []
        slider: list[Mark] = [Box(track, "line", radius=4), Box(passed, "accent", radius=4), name]
        slider.append(dot((passed.right, track.centre[1]), 24, "base", "accent", 4))
        stops.append(drawing.marks + resting + slider)
    return stops


def _write_gif(path: Path, stops: list[list[Mark]], width: int, progress: Progress) -> None:
    frames, durations = [stops[0]], [_END_MS]
    for last, marks in pairwise(stops):
        count = _GLIDE_FRAMES if moves(last, marks) else 1
        frames += [gliding(last, marks, frame / count) for frame in range(1, count + 1)]
        durations += [_GLIDE_MS] * (count - 1) + [_STOP_MS]
    durations[-1] = _END_MS
    # With one palette for all, a frame stores only the pixels that changed.
    ends = Image.fromarray(np.vstack([np.asarray(rendered(stops[end], width)) for end in (0, -1)]))
    palette = ends.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
    drawn = _drawn(frames, width, progress)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in drawn)
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


def _drawn(frames: list[list[Mark]], width: int, progress: Progress) -> Iterator[Image.Image]:
    for done, marks in enumerate(frames):
        progress("Drawing frames", done, len(frames))
        yield rendered(marks, width)


def rendered(marks: Sequence[Mark], width: int) -> Image.Image:
    painter = PillowPainter(width)
    for mark in marks:
        mark.paint(painter)
    return painter.image.reduce(_SUPERSAMPLING)


class PillowPainter:
    def __init__(self, width: int) -> None:
        self._scale = _SUPERSAMPLING * width / _FRAME.width
        height = round(width * _FRAME.height / _FRAME.width)
        size = _SUPERSAMPLING * width, _SUPERSAMPLING * height
        self.image = Image.new("RGB", size, _COLOURS["base"])
        self._draw = ImageDraw.Draw(self.image)

    def _corners(self, rect: Rect) -> list[int]:
        return [round(n * self._scale) for n in (rect.x, rect.y, rect.right, rect.bottom)]

    def box(self, box: Box) -> None:
        fill, edge = (colour and _COLOURS.get(colour, colour) for colour in (box.fill, box.edge))
        grown = box.width / 2 if edge else 0
        self._draw.rounded_rectangle(
            self._corners(box.rect.inset(-grown)), (box.radius + grown) * self._scale,
            fill, edge, round(box.width * self._scale),
        )  # fmt: skip

    def line(self, line: Line) -> None:
        points = [(x * self._scale, y * self._scale) for x, y in line.points]
        colour, width = _COLOURS.get(line.colour, line.colour), line.width * self._scale
        self._draw.line(points, colour, round(width))
        for point in points:
            self._draw.circle(point, max(width / 2 - 0.5, 0), colour)

    def picture(self, picture: Picture) -> None:
        left, top, right, bottom = self._corners(picture.rect)
        size = right - left, bottom - top
        mask = Image.new("L", size)
        ImageDraw.Draw(mask).rounded_rectangle((0, 0, *size), picture.radius * self._scale, 255)
        self.image.paste(Image.fromarray(picture.pixels).resize(size), (left, top), mask)

    def measure(self, text: str, size: float, bold: bool) -> float:
        runs = self._runs(text, size, bold)
        return sum(font.getlength(run) for run, font in runs) / self._scale

    def write(self, at: Point, text: str, size: float, bold: bool, colour: str) -> None:
        x, y = (n * self._scale for n in at)
        for run, font in self._runs(text, size, bold):
            self._draw.text((x, y), run, _COLOURS.get(colour, colour), font, "ls")
            x += font.getlength(run)

    def _runs(self, text: str, size: float, bold: bool) -> list[tuple[str, ImageFont.FreeTypeFont]]:
        """Each character has a font that has it."""
        runs = []
        for font, run in groupby(text, font_of):
            path = (
                font.fname.replace("Sans.ttf", "Sans-Bold.ttf")
                if bold and font is USUAL
                else font.fname
            )
            runs.append(("".join(run), _font(path, size * self._scale)))
        return runs


@lru_cache(maxsize=64)
def _font(path: str, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)

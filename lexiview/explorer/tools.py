"""The Label task's tools, without Qt: each turns presses and drags into an edit."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np

from lexiview.arrays import Bools
from lexiview.document import shapes
from lexiview.document.document import Document
from lexiview.document.masks import Runs, Size
from lexiview.errors import LexiViewError
from lexiview.explorer.explorer import Explorer
from lexiview.explorer.gestures import Gestures, Point
from lexiview.explorer.outliner import Prompt
from lexiview.render.tints import Pieces

Then = Callable[[], object]
WORD_KEYS = 9
"""So many words have a number key."""


@dataclass
class Sketch:
    """What is drawn over the photo until it becomes an edit."""

    path: list[Point] = field(default_factory=list)
    radius: float = 0
    """Of a stroke. With none, the path is a thin line."""
    erases: bool = False
    marks: tuple[tuple[float, float, bool], ...] = ()
    box: tuple[float, float, float, float] | None = None
    mask: Bools | None = None
    pieces: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class Pointer:
    point: Point
    piece: int
    """Of the pieces on screen, or -1."""
    pieces: Pieces
    scale: float
    """The original's pixels to one of the screen's."""
    negative: bool = False
    """With the right button, or with Shift."""


class Tool:
    """One is made for each photo, and again after each edit."""

    title: ClassVar[str]
    key: ClassVar[str]
    hint: ClassVar[str]

    def __init__(self, explorer: Explorer, image: int, changed: Then) -> None:
        self.explorer, self.image, self.changed = explorer, image, changed
        self.sketch = Sketch()
        self._album = explorer.dataset.album

    @property
    def size(self) -> Size:
        return self._album.listing.size(self.image)

    @property
    def is_pending(self) -> bool:
        """Whether there is a shape that `finish` would make an object of."""
        return False

    def press(self, pointer: Pointer) -> None:
        self.sketch = Sketch([pointer.point], erases=pointer.negative)

    def drag(self, pointer: Pointer) -> None:
        self.sketch.path.append(pointer.point)

    def release(self, pointer: Pointer) -> None:
        """Most tools make their edit here."""

    def finish(self, then: Then = lambda: None) -> None:
        then()

    def step_back(self) -> None:
        self.cancel()

    def cancel(self) -> None:
        self.sketch = Sketch()

    def word(self) -> str | None:
        if self.sketch.erases:
            return None
        if (
            word := self.explorer.choices.active_word
        ) not in self.explorer.document.vocabulary.numbers:
            raise LexiViewError(
                "Choose a word to label with, or add one, in the list on the right."
            )
        return word

    def edit(self, gesture: Callable[[Gestures], Document]) -> None:
        explorer = self.explorer
        # An outline may arrive after its project has been closed.
        if explorer.frame and explorer.dataset.album is self._album:
            labels = explorer.shown.labels
            explorer.edit(
                self.title.lower(),
                lambda document: gesture(Gestures(replace(labels, document=document), self.image)),
            )


class Regions(Tool):
    title, key = "Regions", "R"
    hint = "Click or sweep regions to give them the word. The right button clears them."

    def press(self, pointer: Pointer) -> None:
        self.sketch, self._chosen = Sketch(erases=pointer.negative), set[tuple[int, int]]()
        self.drag(pointer)

    def drag(self, pointer: Pointer) -> None:
        if (piece := pointer.piece) >= 0:
            self.sketch.pieces.add(piece)
            self._chosen.add((int(pointer.pieces.regions[piece]), int(pointer.pieces.given[piece])))

    def release(self, pointer: Pointer) -> None:
        if self._chosen:
            self.edit(lambda gestures: gestures.regions(self._chosen, self.word()))


class Piece(Tool):
    title, key = "Piece", "P"
    hint = "Click to give a whole connected piece the word. The right button clears it."

    def drag(self, pointer: Pointer) -> None:
        pass

    def release(self, pointer: Pointer) -> None:
        self.edit(lambda gestures: gestures.piece(self.sketch.path[0], self.word()))


class Brush(Tool):
    title, key = "Brush", "B"
    hint = "Drag to paint the word. The right button erases, and [ and ] change the size."

    def press(self, pointer: Pointer) -> None:
        radius = max(self.explorer.choices.brush * pointer.scale / 2, 0.5)
        self.sketch = Sketch([pointer.point], radius, pointer.negative or type(self) is Eraser)

    def release(self, pointer: Pointer) -> None:
        area = shapes.stroke(np.array(self.sketch.path), self.sketch.radius, self.size)
        self.edit(lambda gestures: gestures.paint(area, self.word()))


class Eraser(Brush):
    title, key = "Eraser", "E"
    hint = "Drag to make pixels background. [ and ] change the size."


class Polygon(Tool):
    title, key = "Polygon", "G"
    hint = "Click round an object. Space, or a click on the first corner, closes it."

    @property
    def is_pending(self) -> bool:
        return bool(self.sketch.path)

    def press(self, pointer: Pointer) -> None:
        path = self.sketch.path
        if pointer.negative:
            self.step_back()
        elif len(path) > 2 and np.hypot(*np.subtract(pointer.point, path[0])) < 8 * pointer.scale:
            self.finish()
        else:
            path.append(pointer.point)

    def drag(self, pointer: Pointer) -> None:
        path = self.sketch.path
        if (
            path
            and not pointer.negative
            and np.hypot(*np.subtract(pointer.point, path[-1])) > 6 * pointer.scale
        ):
            path.append(pointer.point)

    def step_back(self) -> None:
        del self.sketch.path[-1:]

    def finish(self, then: Then = lambda: None) -> None:
        if len(self.sketch.path) > 2:
            area, word = shapes.polygon(np.array(self.sketch.path), self.size), self.word()
            self.edit(lambda gestures: gestures.outline(area, word))
        self.cancel()
        then()


class Outline(Tool):
    title, key = "Outline", "S"
    hint = "Click an object or drag a box. Click to add, right-click to take away, Space to keep."

    @property
    def is_pending(self) -> bool:
        return bool(self.sketch.marks or self.sketch.box)

    def press(self, pointer: Pointer) -> None:
        self._start, self._dragged = pointer.point, False

    def drag(self, pointer: Pointer) -> None:
        self._dragged |= np.hypot(*np.subtract(pointer.point, self._start)) > 6 * pointer.scale
        if self._dragged:
            self.sketch.box = (*self._start, *pointer.point)

    def release(self, pointer: Pointer) -> None:
        self._shown = pointer.pieces.map.shape[1], pointer.pieces.map.shape[0]
        if not self._dragged and (self.is_pending or not pointer.negative):
            x, y = np.clip(self._start, 0, self.size).tolist()
            self.sketch.marks += ((x, y, not pointer.negative),)
        self._ask()

    def step_back(self) -> None:
        self.sketch.box = self.sketch.box if self.sketch.marks else None
        self.sketch.marks = self.sketch.marks[:-1]
        self._ask()

    def finish(self, then: Then = lambda: None) -> None:
        if not self.is_pending:
            then()
            return
        word, sketch = self.word(), self.sketch

        def done(area: Runs) -> None:
            with self.explorer.reporting():
                self.edit(lambda gestures: gestures.outline(area, word))
                then()

        self.explorer.outliner.finish(self._prompt(), done)
        self.sketch = Sketch(mask=sketch.mask)

    def _prompt(self) -> Prompt:
        # The network counts from the centres of pixels.
        points = tuple((x - 0.5, y - 0.5, inside) for x, y, inside in self.sketch.marks)
        return Prompt(self._album, self.image, points, self.sketch.box)

    def _ask(self) -> None:
        if not self.is_pending:
            self.cancel()
            return
        prompt = self._prompt()

        def done(mask: Bools) -> None:
            if self._prompt() == prompt:
                self.sketch.mask = mask
                self.changed()

        self.explorer.outliner.preview(prompt, self._shown, done)


class Split(Tool):
    title, key = "Split", "K"
    hint = "Draw a line right across an object to make two of it."

    def release(self, pointer: Pointer) -> None:
        self.edit(lambda gestures: gestures.split(np.array(self.sketch.path)))


class Join(Tool):
    title, key = "Join", "J"
    hint = "Click an object, and then another that is part of it."

    @property
    def is_pending(self) -> bool:
        return bool(self.sketch.marks)

    def press(self, pointer: Pointer) -> None:
        marks, self.sketch.marks = (
            self.sketch.marks,
            () if self.sketch.marks else ((*pointer.point, True),),
        )
        if marks:
            self.edit(lambda gestures: gestures.join(marks[0][:2], pointer.point))

    def drag(self, pointer: Pointer) -> None:
        pass


TOOLS = {
    tool.title.lower(): tool
    for tool in (Outline, Regions, Piece, Brush, Eraser, Polygon, Split, Join)
}

"""The Teach task's page. It keeps the lesson's place, and asks a worker for each slide."""

from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy

from lexiview.errors import LexiViewError
from lexiview.gui import theme
from lexiview.gui.page import Page
from lexiview.gui.teach.stage import Stage
from lexiview.gui.teach.strip import Strip
from lexiview.gui.views.view import ViewContext
from lexiview.gui.widgets.controls import Choice, action_button, button, column, panel, row
from lexiview.teaching.corpora import Corpora
from lexiview.teaching.lesson import STEPS, Slide, Step, film, steps
from lexiview.teaching.marks import CANVAS
from lexiview.teaching.state import Control, State

T = TypeVar("T")

_MILLISECONDS_A_STOP, _MILLISECONDS_TO_WAIT = 450, 300
_CORPORA = {"sandbox": "Generated pictures", "own": "The open project"}


class TeachPage(Page):
    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self.views = {}
        self.corpora, self.state = Corpora(), State()
        self.step: Step = STEPS[0]
        self.slide: Slide | None = None
        self.playing: Control | None = None
        self._asked: object = None
        self._theme = theme.current()
        self._film: list[State] = []
        self._player, self._patience, self._idle = QTimer(self), QTimer(self), QTimer(self)
        self._player.timeout.connect(self._advance)
        for timer, slot in ((self._patience, self._show_waiting), (self._idle, self._work_ahead)):
            timer.setSingleShot(True)
            timer.timeout.connect(slot)

        self.stage, self.strip = Stage(self.change), Strip(self.change, self.play)
        self.strip.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        layout = column(self.stage, self.strip, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)

        actions = context.actions
        self.back = action_button("Back", actions["previous_step"])
        self.next = action_button("Next", actions["next_step"])
        self.next.setDefault(True)
        self.numbers = {step: button("", partial(self.go_to, step), step.title) for step in STEPS}
        for widget in self.numbers.values():
            widget.setCheckable(True)
            widget.setProperty("role", "task")
            widget.setStyleSheet("padding: 3px 0; min-width: 26px")
        self.corpus = Choice(_CORPORA, lambda name: self.change(own=name == "own"), "The corpus")
        self.save, menu = button("Save", lambda: None), QMenu(self)
        menu.addActions([actions[name] for name in ("save_alpha", "save_em", "open_sandbox")])
        self.save.setMenu(menu)
        self.save.setProperty("arrow", True)
        numbers = panel(row(*self.numbers.values(), margin=2, spacing=0), "switch")
        self.bar = panel(row(self.back, numbers, self.next, None, self.corpus, self.save))

    @property
    def controls(self) -> list[Control]:
        return self.step.controls_for(self.state)

    def film_control(self, name: str = "") -> Control | None:
        """The step's control for the film of this name, or for any."""
        return next((c for c in self.controls if c.film and name in ("", c.film)), None)

    def go_to(self, step: Step) -> None:
        self._stop()
        self.explorer.slides.cancel()
        self.step, self.state, self._asked = step, step.opening(self.state), None
        self.explorer.notify()

    def following(self, way: int) -> Step | str | None:
        """The next or the previous part of a worked iteration, or else of the lesson."""
        phases = [phase for c in self.controls if c.name == "phase" for phase in c.values]
        return _beside(phases, self.state.phase, way) or _beside(
            steps(self.corpora), self.step, way
        )

    def turn(self, way: int) -> None:
        if isinstance(target := self.following(way), Step):
            self.go_to(target)
        elif target:
            self.change(phase=target)

    def change(self, **changes: Any) -> None:
        self._stop()
        if changes.get("own", self.state.own) != self.state.own:
            self.explorer.slides.cancel()
        self.state = self.state.having(**changes)
        self.explorer.notify()

    def play(self, control: Control | None = None) -> None:
        """Or stop, if it is playing."""
        control = control or self.playing or self.film_control()
        if control and control is not self.playing:
            self.playing, self._film = control, film(self.step, self.state, control)
            self._player.start(_MILLISECONDS_A_STOP)
            self._advance()
        else:
            self.change()

    def _advance(self) -> None:
        if not self.isVisible():
            self._stop()
        elif not self.explorer.slides.busy:
            self.state = self._film.pop(0)
            if not self._film:
                self._stop()
            self.explorer.notify()

    def _stop(self) -> None:
        self.playing = None
        self._player.stop()

    def refresh(self) -> None:
        project = self.explorer.dataset if self.explorer.frame else None
        if project is not self.corpora.project:
            self.corpora = Corpora(project)
            self.state = self.state.having(own=self.state.own and project is not None)
        offered = steps(self.corpora)
        self.step = self.step if self.step in offered else STEPS[0]
        if (wanted := (self.step, self.state, self.corpora)) != self._asked:
            self._asked = wanted
            self._ask()
        if theme.current() is not self._theme:
            self._theme = theme.current()
            self.stage.update()
        for step, widget in self.numbers.items():
            widget.setVisible(step in offered)
            widget.setChecked(step is self.step)
            widget.setText(str(offered.index(step) + 1) if step in offered else "")
        self.corpus.setVisible(self.step.any_corpus and project is not None)
        self.corpus.show_value("own" if self.state.own else "sandbox")
        self.strip.show_controls(self.controls, self.state, self.playing)

    def _ask(self) -> None:
        """A running slide finishes and is shown; only the waiting request is replaced."""
        explorer, step, corpora = self.explorer, self.step, self.corpora
        if step.fits:
            self.stage.awaiting = True
            if not self._patience.isActive():
                self._patience.start(_MILLISECONDS_TO_WAIT)
            explorer.slides.submit(
                "slide", partial(step.slide, self.state, corpora), self._show, self._fail
            )
        else:
            self._show(step.slide(self.state, corpora))
        if self.state.own and step.any_corpus and not corpora.tiles_loaded:
            explorer.slow.lane.submit(
                "tiles", corpora.load_tiles, self._redraw, lambda _: None, corpora
            )

    def _work_ahead(self) -> None:
        """While the lecturer talks. The first time, this loads the kernel."""
        offered, corpora = steps(self.corpora), self.corpora
        if coming := next((s for s in offered[offered.index(self.step) + 1 :] if s.fits), None):
            work = partial(coming.slide, coming.opening(State(sandbox=self.state.sandbox)), corpora)
            self.explorer.slow.get("slide", ("slide", coming, corpora), work)

    def _redraw(self, _: None) -> None:
        self._asked = None
        self.explorer.notify()

    def _show(self, slide: Slide) -> None:
        self._patience.stop()
        self._idle.start(_MILLISECONDS_TO_WAIT)
        self.slide = slide
        self.stage.setAccessibleName(slide.title)
        self.stage.setAccessibleDescription(slide.sentence)
        self.stage.show_drawing(slide.drawing)
        self.strip.show_alpha(slide.alpha)

    def _show_waiting(self) -> None:
        if not (self.slide and self.slide.title == self.step.title):
            self.stage.show_drawing(Slide(self.step.title, "").drawing)
        self.stage.veil("Training…")

    def _fail(self, error: Exception) -> None:
        self._show(Slide(self.step.title, str(error)))
        if not isinstance(error, LexiViewError):
            self.explorer.failed(error)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.strip.rescale(min(self.width() / CANVAS.width, self.height() / (CANVAS.height + 72)))


def _beside(items: list[T], item: T, way: int) -> T | None:
    place = items.index(item) + way if item in items else -1
    return items[place] if 0 <= place < len(items) else None

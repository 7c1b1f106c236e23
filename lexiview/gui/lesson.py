"""The strip that walks through the lesson, driving the real views."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFrame

from lexiview.explorer.lesson import Step, write_lesson
from lexiview.explorer.state import Display, Selection
from lexiview.gui.views.view import ViewContext
from lexiview.gui.widgets.controls import button, column, label, row
from lexiview.pipeline.filters import Filter
from lexiview.pipeline.labels import LabelOptions


class LessonStrip(QFrame):
    def __init__(self, context: ViewContext) -> None:
        super().__init__()
        self._context = context
        self.setProperty("role", "lesson")
        self.heading, self.text = label(role="heading"), label(wrap=True)
        self.back, self.next = (
            button("Back", lambda: self.turn(-1)),
            button("Next", lambda: self.turn(1)),
        )
        self.next.setDefault(True)
        close = button("Close", context.actions["lesson"].trigger)
        layout = row(
            column(self.heading, self.text, spacing=1), self.back, self.next, close, margin=9
        )
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.place = 0
        self.steps: tuple[Step, ...] = ()
        self._applied: Step | None = None
        self.hide()

    def run(self, running: bool) -> None:
        self.place, self._applied = 0, None
        self.setVisible(running)
        self.refresh()

    def turn(self, step: int) -> None:
        self.place = max(0, min(self.place + step, len(self.steps) - 1))
        self.refresh()

    def refresh(self) -> None:
        explorer = self._context.explorer
        if self.isHidden():
            return
        self.steps = ()
        if explorer.frame:
            work = partial(write_lesson, explorer.predictions, explorer.selection.image)
            self.steps = explorer.slow.get("lesson", "lesson", work) or ()
        self.back.setEnabled(bool(self.steps) and self.place > 0)
        self.next.setEnabled(self.place < len(self.steps) - 1)
        if not self.steps:
            self.heading.setText("The common-word bias")
            self.text.setText("Reading this corpus…")
            return
        step = self.steps[self.place]
        self.heading.setText(f"{self.place + 1} of {len(self.steps)} · {step.title}")
        self.text.setText(step.text)
        if step is not self._applied:
            self._applied = step
            self._context.actions["play"].setChecked(False)
            self._context.bring_forward(step.view)
            explorer.choose(
                settings=step.settings,
                options=LabelOptions(),
                filter=Filter(),
                display=replace(Display(), opacity=explorer.choices.display.opacity),
                selection=Selection(step.image),
            )

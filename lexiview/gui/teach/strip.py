"""The row of a step's controls, under its chart."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from lexiview.gui.widgets.controls import Slider, button, column, label, row, set_role, yielding
from lexiview.teaching.state import ALPHA, Control, State

_STYLE = """
QWidget {{ font-size: {text}px; }}
QPushButton {{ padding: {groove}px {handle}px; }}
QToolTip {{ font-size: {text}px; }}
QSlider {{ min-height: {height}px; }}
QSlider::groove:horizontal {{ height: {groove}px; }}
QSlider::handle:horizontal {{
    width: {handle}px; margin: -{margin}px 0; border-radius: {radius}px;
}}
"""


class Buttons(QFrame):
    def __init__(self, control: Control, change: Callable[..., None]) -> None:
        super().__init__()
        self.control = control
        self.setAccessibleName(control.title)
        self.buttons = {
            value: button(control.text(value), partial(change, **{control.name: value}))
            for value in control.values
        }
        for widget in self.buttons.values():
            widget.setCheckable(True)
        self.setLayout(row(*self.buttons.values(), spacing=4))

    def show_state(self, state: State, playing: Control | None) -> None:
        for value, widget in self.buttons.items():
            widget.setChecked(value == state.value(self.control.name))


class Dial(QFrame):
    """A slider under its name and value."""

    def __init__(
        self, control: Control, change: Callable[..., None], play: Callable[[Control], None]
    ) -> None:
        super().__init__()
        self.control, self.caption = control, yielding(label(control.title))
        self.slider = Slider(
            len(control.values) - 1,
            lambda place: change(**{control.name: control.values[place]}),
            control.summary or control.title,
        )
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.play: QPushButton | None = None
        layout = row(column(self.caption, self.slider, spacing=0), spacing=12)
        if control.film:
            self.play = button("▶", partial(play, control), f"Play the {control.film}")
            self.play.setCheckable(True)
            layout.insertWidget(0, self.play)
        layout.setStretch(layout.count() - 1, 1)
        self.setLayout(layout)

    def show_state(self, state: State, playing: Control | None) -> None:
        control = self.control
        if control is not ALPHA:
            self.caption.setText(f"{control.title}: {control.text(state.value(control.name))}")
        self.slider.show_value(control.place(state))
        set_role(self.slider, "muted" if control is ALPHA and state.model != "rtm" else "")
        if self.play:
            self.play.setChecked(control is playing)


class Strip(QFrame):
    def __init__(self, change: Callable[..., None], play: Callable[[Control], None]) -> None:
        super().__init__()
        self._change, self._play = change, play
        self.parts: dict[str, Buttons | Dial] = {}
        self._row, self._scale = row(spacing=22), 0.0
        self.setLayout(self._row)

    def show_controls(
        self, controls: Sequence[Control], state: State, playing: Control | None
    ) -> None:
        if list(controls) != [part.control for part in self.parts.values()]:
            while item := self._row.takeAt(0):
                if widget := item.widget():
                    widget.hide()
                    widget.deleteLater()
            self.parts = {
                c.name: Buttons(c, self._change) if c.buttons else Dial(c, self._change, self._play)
                for c in controls
            }
            self._row.addStretch(0)
            for control, part in zip(controls, self.parts.values(), strict=True):
                self._row.addWidget(part, 0 if control.buttons else _room(control))
            self._row.addStretch(0)
            self._restyle()
        set_role(self, "strip" if controls else "page")
        for part in self.parts.values():
            part.show_state(state, playing)

    def show_alpha(self, text: str) -> None:
        if text and isinstance(dial := self.parts.get(ALPHA.name), Dial):
            dial.caption.setText(f"α: {text}")

    def rescale(self, scale: float) -> None:
        """To go with a slide at this scale. The height is fixed, so that no slide jumps."""
        if (scale := round(scale * 10) / 10) != self._scale:
            self._scale = scale
            self.setFixedHeight(round(72 * scale))
            self._row.setContentsMargins(*(round(n * scale) for n in (36, 7, 36, 7)))
            self._restyle()

    def _restyle(self) -> None:
        size = self._scale * (22 if len(self.parts) <= 5 else 16)
        groove, margin = 2 * round(size / 7), round(size * 0.4)
        sizes = {"text": round(size), "groove": groove, "margin": margin}
        height = groove + 2 * margin
        self._row.setSpacing(round(size))
        self.setStyleSheet(
            _STYLE.format(**sizes, height=height + 2, handle=height - 4, radius=height // 2)
        )


def _room(control: Control) -> int:
    """A slider's share of the row: about the characters of its caption and its button."""
    return (13 if control is ALPHA else len(control.title) + 5) + 6 * bool(control.film)

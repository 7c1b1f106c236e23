"""The model switch, the α slider, the iteration count and the headline metrics."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractSpinBox, QFrame, QMenu, QToolButton

from lexiview.evaluation.sweeps import alpha_stops
from lexiview.explorer import queries
from lexiview.explorer.explorer import Explorer
from lexiview.gui import theme
from lexiview.gui.widgets.controls import (
    Choice,
    Slider,
    button,
    label,
    menu_text,
    row,
    set_role,
    tooltip,
)
from lexiview.gui.widgets.numbers import NumberBox
from lexiview.gui.widgets.scoreboard import Scoreboard
from lexiview.models import catalogue, own
from lexiview.models.interface import Settings

_ANALYSES = {"dinov2": "DINOv2", "classic": "Classic"}


class _MarkedSlider(Slider):
    mark: int | None = None

    def show_mark(self, mark: int | None, tip: str) -> None:
        self.setToolTip(tooltip(tip))
        if mark != self.mark:
            self.mark = mark
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.mark is not None:
            x, y = 9 + self.mark / self.maximum() * (self.width() - 18), self.height()
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(theme.current().good))
                painter.drawPolygon([QPointF(x, y - 7), QPointF(x - 5, y), QPointF(x + 5, y)])


class Toolbar(QFrame):
    def __init__(
        self, explorer: Explorer, play: QAction, load: QAction, open_analysis: Callable[[str], None]
    ) -> None:
        super().__init__()
        self._explorer, self._load = explorer, load
        self.models = {}
        for name in catalogue.TRANSLATION_MODELS:
            kind = catalogue.KINDS[name]
            self.models[name] = button(kind.title, partial(self._choose, name), kind.summary)
        self.more = button("More", lambda: None, "The other models")
        self.more_menu = QMenu(self)
        self.more_menu.setToolTipsVisible(True)
        self.more_menu.aboutToShow.connect(self._list_models)
        self.more.setMenu(self.more_menu)
        self.more.setProperty("arrow", True)
        for widget in (*self.models.values(), self.more):
            widget.setCheckable(True)
            widget.setProperty("role", "model")

        self._stops, self._value = alpha_stops(1), 1.0
        self.parameter = label("α", "title")
        self.slider = _MarkedSlider(len(self._stops) - 1, lambda n: self._set(self._stops[n]), "α")
        self.slider.setMinimumWidth(80)
        self.slider.setFixedHeight(34)
        self.slider.sliderPressed.connect(lambda: self._set(self._stops[self.slider.value()]))
        self.alpha = NumberBox("α", False, self._set, explorer.failed)
        self.alpha.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.iterations = NumberBox(
            "Iterations", True, lambda n: explorer.set_model(iterations=int(n)), explorer.failed
        )
        self.play = QToolButton()
        self.play.setDefaultAction(play)
        self.play.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.analysis = Choice({}, open_analysis, "The features behind the regions and blobs")
        self.scores = Scoreboard()
        details = row(label("Iterations", "muted"), self.iterations, self.play, spacing=5)
        layout = row(
            row(*self.models.values(), self.more, spacing=3), self.parameter, self.slider,
            self.alpha, details, self.analysis, None, self.scores,
            spacing=11,
        )  # fmt: skip
        layout.setStretch(2, 12)
        self.slider.setMaximumWidth(560)
        self.setLayout(layout)

    def _own_parameter(self) -> str:
        """That of the user's model, if the slider is for it and not for α."""
        name = catalogue.kind_of(self._explorer.choices.settings.model).parameter
        return "" if name == "alpha" else name

    def _set(self, value: float) -> None:
        if self._own_parameter():
            self._explorer.set_model(parameter=value)
        else:
            self._explorer.set_alpha(value)

    def step_alpha(self, step: int) -> None:
        self._set(self._stops[max(0, min(self._stop(self._value) + step, len(self._stops) - 1))])

    def _stop(self, value: float) -> int:
        return min(range(len(self._stops)), key=lambda n: abs(self._stops[n] - value))

    def refresh(self) -> None:
        explorer = self._explorer
        self.setEnabled(explorer.frame is not None)
        if explorer.frame is None:
            self.scores.show_scores((), {}, {})
            self.analysis.hide()
            return
        dataset, settings = explorer.dataset, explorer.choices.settings
        kind, others = catalogue.kind_of(settings.model), settings.model not in self.models
        for name, widget in self.models.items():
            widget.setChecked(name == settings.model)
        self.more.setChecked(others)
        title = self.fontMetrics().elidedText(kind.title, Qt.TextElideMode.ElideRight, 110)
        self.more.setText(menu_text(title) if others else "More")
        self._show_parameter(kind, settings)
        self.iterations.show_value(settings.iterations, 0, catalogue.MAX_ITERATIONS)
        digit = self.alpha.fontMetrics().horizontalAdvance("0")
        self.alpha.setFixedWidth(5 * digit + 20)
        self.iterations.setFixedWidth(4 * digit + 36)
        self.iterations.setEnabled(kind.iterates)
        self.analysis.offer({name: _ANALYSES.get(name, name) for name in dataset.analyses})
        self.analysis.show_value(dataset.analysis.name)
        self.analysis.setVisible(len(dataset.analyses) > 1)
        self._show_scores(settings)

    def _show_parameter(self, kind: catalogue.Kind, settings: Settings) -> None:
        explorer, own_name, favoured = self._explorer, self._own_parameter(), None
        if own_name:
            default, tip = kind.default or 0, f"{own_name}, of your model"
            self._value = default if settings.parameter is None else settings.parameter
            self._stops = alpha_stops(default or 1)
        else:
            own_default = kind.default if settings.alpha is None else None
            self._value = explorer.alpha if own_default is None else own_default
            tip = "α, the strength of RTM's prior"
            self._stops = alpha_stops(explorer.dataset.default_alpha)
            if not settings.model.startswith(own.PREFIX):
                favoured = queries.favoured_alpha(
                    explorer, explorer.predictions.small and explorer.idler.is_warm
                )
        if favoured is not None:
            tip += f"\n▲ Held-out training keywords favour α {favoured:g}"
        self.parameter.setText(own_name or "α")
        self.slider.show_mark(None if favoured is None else self._stop(favoured), tip)
        self.slider.show_value(self._stop(self._value))
        set_role(self.slider, "" if kind.parameter else "muted")
        self.alpha.setAccessibleName(own_name or "α")
        self.alpha.show_value(
            self._value, -catalogue.MAX_ALPHA * bool(own_name) + 0, catalogue.MAX_ALPHA
        )

    def _show_scores(self, settings: Settings) -> None:
        """None while they are another model's than the one that the buttons name."""
        explorer, holdout = self._explorer, self._explorer.dataset.holdout
        keys = ["n_plus", "recall", "precision", "f1"]
        if holdout.few_words:
            keys = ["map", "pixel_accuracy", "miou"] if holdout.truth else ["map"]
        elif holdout.truth:
            keys = ["n_plus", "recall", "f1", "miou"]
        prediction, scored = explorer.shown.prediction, len(holdout.images) > 0
        tm = explorer.prediction("tm") if scored else None
        current = scored and prediction.settings.model == settings.model
        scores, baseline = (
            prediction.scores.figures if current else {},
            tm.scores.figures if tm else {},
        )
        self.scores.show_scores(keys * scored, scores, baseline)

    def _choose(self, name: str) -> None:
        self._explorer.set_model(model=name, parameter=None)

    def _list_models(self) -> None:
        menu, current = self.more_menu, self._explorer.choices.settings.model
        training, base = self._explorer.dataset.training, catalogue.base_name(current)

        def offer(name: str, text: str, summary: str, choice: str) -> None:
            problem = catalogue.obstacle(name, training)
            action = menu.addAction(menu_text(f"{text}\t{problem or summary}"))
            action.setData(name)
            action.setEnabled(not problem)
            action.setCheckable(True)
            action.setChecked(name == current)
            action.triggered.connect(lambda: self._choose(choice))

        menu.clear()
        for name in (*catalogue.KINDS, *own.keys()):
            if name not in self.models:
                kind = catalogue.kind_of(name)
                offer(name, kind.title, kind.summary, name)
        menu.addAction(self._load)
        if catalogue.kind_of(base).modifiable:
            menu.addSeparator()
            for modifier, kind in catalogue.MODIFIERS.items():
                name = f"{base}+{modifier}"
                offer(
                    name,
                    catalogue.kind_of(name).title,
                    kind.summary,
                    base if name == current else name,
                )

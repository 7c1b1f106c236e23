"""The model switch, the α slider, the iteration count and the headline metrics."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QLocale, QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QFrame, QMenu, QSpinBox, QToolButton

from lexiview.evaluation.sweeps import alpha_stops
from lexiview.explorer.explorer import Explorer
from lexiview.gui.widgets.controls import Choice, Slider, button, label, row, set_role
from lexiview.gui.widgets.scoreboard import Scoreboard
from lexiview.models import catalogue

_ANALYSES = {"dinov2": "DINOv2 features", "classic": "Classic features"}


class _AlphaBox(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return f"{value:.10g}"


class Toolbar(QFrame):
    def __init__(
        self, explorer: Explorer, play: QAction, open_analysis: Callable[[str], None]
    ) -> None:
        super().__init__()
        self._explorer = explorer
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

        self._stops = alpha_stops(1)
        self.slider = Slider(
            len(self._stops) - 1,
            lambda stop: explorer.set_alpha(self._stops[stop]),
            "α, the strength of RTM's prior",
        )
        self.slider.setMinimumWidth(110)
        self.slider.sliderPressed.connect(
            lambda: explorer.set_alpha(self._stops[self.slider.value()])
        )
        self.alpha, self.iterations = _AlphaBox(), QSpinBox()
        self.alpha.setRange(0, catalogue.MAX_ALPHA)
        self.alpha.setDecimals(6)
        self.alpha.setLocale(QLocale.c())
        self.alpha.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.alpha.valueChanged.connect(explorer.set_alpha)
        self.iterations.setRange(0, catalogue.MAX_ITERATIONS)
        self.iterations.valueChanged.connect(lambda count: explorer.set_model(iterations=count))
        for box, name in ((self.alpha, "α"), (self.iterations, "Iterations")):
            box.setKeyboardTracking(False)
            box.setAccessibleName(name)
            box.setAlignment(Qt.AlignmentFlag.AlignRight)
            box.lineEdit().returnPressed.connect(box.clearFocus)
        self.play = QToolButton()
        self.play.setDefaultAction(play)
        self.play.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.analysis = Choice({}, open_analysis, "The features behind the regions and blobs")
        self.scores = Scoreboard()
        details = row(label("Iterations", "muted"), self.iterations, self.play, spacing=5)
        layout = row(
            row(*self.models.values(), self.more, spacing=3), label("α", "title"), self.slider,
            self.alpha, details, self.analysis, None, self.scores,
            spacing=11,
        )  # fmt: skip
        layout.setStretch(2, 12)
        self.slider.setMaximumWidth(560)
        self.setLayout(layout)

    def step_alpha(self, step: int) -> None:
        self._explorer.set_alpha(
            self._stops[max(0, min(self._nearest_stop() + step, len(self._stops) - 1))]
        )

    def _nearest_stop(self) -> int:
        return min(
            range(len(self._stops)), key=lambda n: abs(self._stops[n] - self._explorer.alpha)
        )

    def refresh(self) -> None:
        explorer = self._explorer
        self.setEnabled(explorer.frame is not None)
        if explorer.frame is None:
            self.scores.show_scores(None, None)
            self.analysis.hide()
            return
        dataset, settings = explorer.dataset, explorer.choices.settings
        kind, others = catalogue.kind_of(settings.model), settings.model not in self.models
        for name, widget in self.models.items():
            widget.setChecked(name == settings.model)
        self.more.setChecked(others)
        self.more.setText(kind.title if others else "More")

        self._stops = alpha_stops(dataset.default_alpha)
        self.slider.show_value(self._nearest_stop())
        set_role(self.slider, "" if catalogue.base_name(settings.model) == "rtm" else "muted")
        with QSignalBlocker(self.alpha), QSignalBlocker(self.iterations):
            if self.alpha.value() != explorer.alpha:
                self.alpha.setValue(explorer.alpha)
            if self.iterations.value() != settings.iterations:
                self.iterations.setValue(settings.iterations)
        digit = self.alpha.fontMetrics().horizontalAdvance("0")
        self.alpha.setFixedWidth(6 * digit + 22)
        self.iterations.setFixedWidth(5 * digit + 36)
        self.iterations.setEnabled(kind.iterates)

        self.analysis.offer({name: _ANALYSES.get(name, name) for name in dataset.analyses})
        self.analysis.show_value(dataset.analysis.name)
        self.analysis.setVisible(len(dataset.analyses) > 1)
        prediction, scored = explorer.shown.prediction, len(dataset.test_images) > 0
        tm = explorer.prediction("tm") if scored else None
        self.scores.show_scores(
            prediction.metrics.summary() if scored else None,
            tm.metrics.summary() if tm and tm is not prediction else None,
        )

    def _choose(self, name: str) -> None:
        self._explorer.set_model(model=name)

    def _list_models(self) -> None:
        menu, current = self.more_menu, self._explorer.choices.settings.model
        training, base = self._explorer.dataset.training, catalogue.base_name(current)

        def offer(name: str, text: str, summary: str, choice: str) -> None:
            problem = catalogue.obstacle(name, training)
            action = menu.addAction(f"{text}\t{problem or summary}")
            action.setData(name)
            action.setEnabled(not problem)
            action.setCheckable(True)
            action.setChecked(name == current)
            action.triggered.connect(lambda: self._choose(choice))

        menu.clear()
        for name, kind in catalogue.KINDS.items():
            if name not in self.models:
                offer(name, kind.title, kind.summary, name)
        if catalogue.KINDS[base].modifiable:
            menu.addSeparator()
            for modifier, kind in catalogue.MODIFIERS.items():
                name = f"{base}+{modifier}"
                offer(
                    name,
                    catalogue.kind_of(name).title,
                    kind.summary,
                    base if name == current else name,
                )

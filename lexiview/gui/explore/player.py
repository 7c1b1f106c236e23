"""Watching EM learn: stepping the iteration count, by hand or on a timer."""

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QAction

from lexiview.evaluation.sweeps import iteration_stages
from lexiview.explorer.explorer import Explorer
from lexiview.models.catalogue import MAX_ITERATIONS
from lexiview.models.interface import Settings

_MILLISECONDS = 350


class Player(QObject):
    def __init__(self, explorer: Explorer, play: QAction) -> None:
        super().__init__(play)
        self._explorer, self._play = explorer, play
        self._last = Settings.iterations
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._advance)
        play.toggled.connect(self._toggle)
        self._toggle(playing=False)

    def step(self) -> None:
        self._play.setChecked(False)
        self._explorer.set_model(iterations=min(self._count + 1, MAX_ITERATIONS))

    def reset(self) -> None:
        """Back to the uniform table."""
        self._play.setChecked(False)
        self._explorer.set_model(iterations=0)

    @property
    def _count(self) -> int:
        return self._explorer.choices.settings.iterations

    def _toggle(self, playing: bool) -> None:
        """Plays on to the default count; from there or beyond, replays up to the count in force."""
        self._play.setIconText("❚❚" if playing else "▶")
        if not playing:
            self._timer.stop()
            return
        self._last = max(self._count, Settings.iterations)
        if self._count == self._last:
            self._explorer.set_model(iterations=1)
        self._timer.start(_MILLISECONDS)

    def _advance(self) -> None:
        if self._explorer.frame is None or self._count >= self._last:
            self._play.setChecked(False)
        elif not self._explorer.fitting.busy:
            later = [stage for stage in iteration_stages(self._last) if stage > self._count]
            self._explorer.set_model(iterations=later[0])

"""Work that nobody has asked for yet, done in time that no fit wants."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module

from lexiview.evaluation.sweeps import alpha_stops
from lexiview.explorer.lanes import Lane, Post
from lexiview.explorer.predictions import Predictions
from lexiview.models import translation
from lexiview.models.interface import Settings
from lexiview.progress import Progress


class Idler:
    def __init__(
        self,
        post: Post,
        fitting: Lane,
        warmed: Callable[[], None],
        failed: Callable[[Exception], None],
    ) -> None:
        self._warmed, self._failed = warmed, failed
        self._stops = Lane("idle", post, after=fitting)
        self._warming = Lane("warming", post, after=fitting)
        self.lanes = self._stops, self._warming
        self.is_warm = False
        """Until it is, nothing optional is fitted: loading the kernel slows the first paint."""

    def warm_up(self) -> None:
        """Load or compile what the slider, the best model and the lesson will need."""

        def work(progress: Progress) -> None:
            progress("Warming up", 0, 0)
            translation.warm_up()
            progress("Warming up", 0, 0)
            for module in ("lexiview.models.continuous", "scipy.optimize"):
                import_module(module)

        def done(_: object) -> None:
            self.is_warm = True
            self._warmed()

        if not self.is_warm:
            self._warming.submit("kernel", work, done, done, "kernel")

    def fit_stops(self, predictions: Predictions, rtm: Settings, aligned: str) -> None:
        """Fit the slider's other stops, nearest first."""
        stops = alpha_stops(predictions.dataset.default_alpha)

        def work(progress: Progress) -> None:
            for alpha in sorted(stops, key=lambda stop: abs(stop - (rtm.alpha or 0))):
                progress("Fitting ahead", 0, 0)
                predictions.get(replace(rtm, alpha=alpha), aligned, progress)

        self.cancel()
        self._stops.submit("stops", work, lambda _: None, self._failed)

    def cancel(self) -> None:
        """Warming up serves any project, and goes on."""
        self._stops.cancel()

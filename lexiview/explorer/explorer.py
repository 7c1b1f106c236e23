"""The window's state. Views change `choices` through it, and redraw when it notifies them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from lexiview.document.document import Document
from lexiview.errors import LexiViewError
from lexiview.explorer.background import BackgroundCache
from lexiview.explorer.frames import next_frame
from lexiview.explorer.idling import Idler
from lexiview.explorer.lanes import Lane, Post
from lexiview.explorer.opened import Opened
from lexiview.explorer.outliner import Outliner
from lexiview.explorer.predictions import Predictions
from lexiview.explorer.saved_state import Choices
from lexiview.explorer.state import Frame, Selection
from lexiview.models.catalogue import TRANSLATION_MODELS, kind_of
from lexiview.models.interface import Settings
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.editor import Change, Editor
from lexiview.pipeline.filters import Filter
from lexiview.pipeline.prediction import Prediction
from lexiview.progress import Progress

_MB = 2**20
_FRAMING = "settings", "options", "filter", "queue", "task"


class Explorer:
    """All methods are for the owner's thread. Most need a `frame`, so views wait for one."""

    def __init__(self, post: Post, failed: Callable[[Exception], None], report: Progress) -> None:
        self.listeners: list[Callable[[], None]] = []
        self.thumbnail_listeners: list[Callable[[], None]] = []
        self.failed = failed
        self.fitting = Lane("fit", post, report)
        self.quick, self.slow = (
            BackgroundCache(Lane(name, post, after=self.fitting), 256 * _MB, self.notify, failed)
            for name in ("quick", "slow")
        )
        self.photos = BackgroundCache(Lane("photos", post), 192 * _MB, self.notify, failed)
        self.thumbnails = BackgroundCache(
            Lane("thumbnails", post), 96 * _MB, self._thumbnail_came, failed
        )
        self.lasting, self.refining = (
            BackgroundCache(Lane(name, post, after=self.fitting), 128 * _MB, self.notify, failed)
            for name in ("lasting", "refining")
        )
        """Unlike `quick` and `slow`, these outlast an edit."""
        self.outliner = Outliner(post, failed, report)
        self.idler = Idler(post, self.fitting, self.notify, failed)
        self._caches = (
            self.quick,
            self.slow,
            self.photos,
            self.thumbnails,
            self.lasting,
            self.refining,
        )
        self.slides = Lane("slides", post)
        self.lanes = (
            self.slides,
            self.fitting,
            *self.idler.lanes,
            *self.outliner.lanes,
            *(c.lane for c in self._caches),
        )

        self.choices = Choices()
        self._task_left = self.choices.task
        self.frame: Frame | None = None
        self.openings = 0
        """Changes when a project is opened or closed, but not with a later instalment of it."""
        self.editor: Editor
        self.predictions: Predictions
        self._go_to_first, self._reordering = False, False
        self.last_place = 0
        """Where the selected image was among the images of the last frame that had it."""

    # Opening

    def open(self, opened: Opened) -> None:
        self.close()
        self.editor, self.last_place = opened.editor, 0
        self.predictions = Predictions(opened.dataset)
        self.choices = opened.choices
        if self.choices.task not in self.tasks:
            self.choices = replace(self.choices, task=self.tasks[0])
        self._go_to_first = self.choices.task == "label" and "view" not in self.dataset.meta
        self._request()

    def take_instalment(self, editor: Editor, predictions: Predictions, frame: Frame) -> None:
        """Go on with more photos, on the same photo and with no moment without a frame."""
        selection = self.selection.carried(self.dataset, predictions.dataset)
        self._forget()
        self.editor, self.predictions = editor, predictions
        self.choices = replace(self.choices, selection=selection)
        if self.choices.task == "label":
            # The queue goes on from this photo to the most useful of the others.
            first = np.argsort(frame.images != selection.image, kind="stable")
            frame = replace(frame, images=frame.images[first])
        self.frame = frame.having(editor.document)
        self._request()
        self.notify()

    def close(self) -> None:
        self._forget()
        self.frame, self._go_to_first, self.openings = None, False, self.openings + 1
        self.notify()

    def _forget(self) -> None:
        self.fitting.cancel()
        self.idler.cancel()
        for cache in self._caches:
            cache.clear()

    def notify(self) -> None:
        for listener in self.listeners:
            listener()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Shows the user any problem of theirs that the block raises."""
        try:
            yield
        except LexiViewError as error:
            self.failed(error)

    # What is shown

    @property
    def shown(self) -> Frame:
        assert self.frame is not None
        return self.frame

    @property
    def dataset(self) -> Dataset:
        return self.predictions.dataset

    @property
    def document(self) -> Document:
        return self.shown.labels.document

    @property
    def selection(self) -> Selection:
        return self.choices.selection

    @property
    def alpha(self) -> float:
        """The slider's value, which may be ahead of the frame's."""
        alpha = self.choices.settings.alpha
        return self.dataset.default_alpha if alpha is None else alpha

    @property
    def word(self) -> str | None:
        """The word chosen for itself, or else the selected region's label."""
        selection, labels = self.selection, self.shown.labels
        if selection.word or selection.region is None:
            return selection.word
        return labels.vocabulary.names[labels.regions.words[selection.region]] or None

    @property
    def word_id(self) -> int | None:
        """The selected word's row in the table, if the model has that word."""
        words = self.shown.dataset.words
        return words.index(self.word) if self.word in words else None

    @property
    def blob(self) -> int | None:
        if self.selection.blob is not None:
            return self.selection.blob
        region = self.selection.region
        blobs = [] if region is None else self.dataset.analysis.blobs[region].tolist()
        return next((blob for blob in blobs if blob >= 0), None)

    def settings_for(self, model: str) -> Settings:
        """Another model's settings, to go with the frame's."""
        shown, chosen = self.shown.prediction, self.choices.settings
        alpha = chosen.alpha if shown.settings.alpha is None else shown.settings.alpha
        iterations = (shown.settings if shown.kind.iterates else chosen).iterations
        own = shown.settings.parameter if model == shown.settings.model else None
        return self.dataset.resolve(Settings(model, alpha, iterations, chosen.unlabelled, own))

    def prediction(self, model: str) -> Prediction | None:
        """Another model's prediction, to go with the frame's. None until it is fitted."""
        settings, frame, predictions = self.settings_for(model), self.shown, self.predictions
        if settings == frame.prediction.settings:
            return frame.prediction
        aligned = frame.labels.options.aligned
        if (ready := predictions.ready(settings)) and ready.has_regions(aligned):
            return ready
        cache = self.quick if model in TRANSLATION_MODELS else self.slow
        work = partial(predictions.get, settings, aligned)
        return cache.get(model, (settings, aligned), work, predictions.size // 4)

    def trio(self) -> tuple[Prediction, ...]:
        """Those of TM, NTM and RTM that are ready."""
        found = [self.prediction(model) for model in reversed(TRANSLATION_MODELS)]
        return tuple(prediction for prediction in reversed(found) if prediction)

    # Choosing

    def choose(self, **changes: Any) -> None:
        """Replace fields of `choices`, and compute a new frame if they call for one."""
        old, self.choices = self.choices, replace(self.choices, **changes)
        new = self.choices
        if new.model(self.dataset) != old.model(self.dataset):
            self.fitting.cancel()
        if any(getattr(new, name) != getattr(old, name) for name in _FRAMING):
            self._request()
        self.notify()

    @property
    def tasks(self) -> list[str]:
        """Those that the open project allows."""
        possible = {"explore": self.dataset.words, "label": self.dataset.has_photos, "teach": True}
        return [task for task, allowed in possible.items() if allowed]

    def set_task(self, task: str) -> None:
        self.choose(task=task, selection=replace(self.selection, word=None))

    def toggle_teaching(self) -> None:
        if self.choices.task != "teach":
            self._task_left = self.choices.task
            self.set_task("teach")
        else:
            allowed = self.tasks if self.frame else [Choices.task]
            self.set_task(self._task_left if self._task_left in allowed else allowed[0])

    def set_model(self, **changes: Any) -> None:
        self.choose(settings=replace(self.choices.settings, **changes))

    def set_alpha(self, alpha: float) -> None:
        model = self.choices.settings.model
        self.set_model(model=model if kind_of(model).parameter == "alpha" else "rtm", alpha=alpha)

    def set_options(self, **changes: Any) -> None:
        self.choose(options=replace(self.choices.options, **changes))

    def toggle_aligned(self) -> None:
        """For the image on screen, and the others of its kind."""
        image = self.selection.image
        is_test = not self.dataset.teaches[image]
        if self.shown.labels.is_aligned(image):
            self.set_options(aligned="train" if is_test else "none")
        else:
            self.set_options(aligned="all" if is_test else "train")

    def set_filter(self, **changes: Any) -> None:
        wanted = replace(self.choices.wanted, **changes)
        self._go_to_first |= wanted != self.choices.wanted
        self.choose(**{"queue" if self.choices.task == "label" else "filter": wanted})

    def reorder(self) -> None:
        """Sort the images afresh, and go to the first."""
        self._go_to_first = self._reordering = True
        self._request()

    def set_display(self, **changes: Any) -> None:
        self.choose(display=replace(self.choices.display, **changes))

    def select_image(self, image: int) -> None:
        self._go_to_first = False
        self.choose(selection=Selection(image, None, self.selection.word))

    def select_region(
        self, region: int | None, word: str | None = None, blob: int | None = None
    ) -> None:
        """With a `word`, the views explain that word for the region, whatever its label."""
        self._go_to_first = False
        image = self.selection.image if region is None else int(self.dataset.images.owners[region])
        self.choose(selection=Selection(image, region, word, blob))

    def select_word(self, word: str) -> None:
        """Lights the word's regions, and shows the images that have it."""
        self._go_to_first = word != self.choices.filter.showing
        wanted = replace(self.choices.filter, showing=word)
        self.choose(selection=Selection(self.selection.image, None, word), filter=wanted)

    def clear_selection(self) -> None:
        wanted = replace(self.choices.filter, showing="")
        self.choose(selection=Selection(self.selection.image), filter=wanted)

    # Editing

    def edit(self, title: str, change: Change) -> None:
        if self.editor.apply(title, change):
            self.show_document()

    def undo(self) -> None:
        self.editor.undo()
        self.show_document()

    def redo(self) -> None:
        self.editor.redo()
        self.show_document()

    def show_document(self) -> None:
        """Show the editor's document at once, and have the model and the filter catch up."""
        if self.frame is None:
            return
        before, after = self.document.vocabulary, self.editor.document.vocabulary
        if before is not after:
            # Words in the selection and the filter follow any renaming.
            names = {old: after.names[n] for old, n in before.numbers.items() if n < len(after)}
            wanted, selection = self.choices.filter, self.selection
            typed = {name: getattr(wanted, name) for name in ("keyword", "predicted", "showing")}
            renamed: dict[str, Any] = {name: names.get(text, text) for name, text in typed.items()}
            self.choices = replace(
                self.choices,
                filter=replace(wanted, **renamed),
                selection=replace(selection, word=names.get(selection.word or "") or None),
                active_word=names.get(self.choices.active_word, self.choices.active_word),
            )
        self.frame = self.frame.having(self.editor.document)
        if self.frame.before:
            self.fitting.cancel()
        self._request()
        self.notify()

    # Frames

    def _request(self) -> None:
        """A running fit finishes and is shown; only the waiting request is replaced."""
        work = partial(
            next_frame,
            self.predictions,
            self.choices,
            self.editor.document,
            None if self._reordering else self.frame,
        )
        self.fitting.submit("frame", work, self._show, self._refuse)

    def _show(self, result: tuple[Predictions, Frame]) -> None:
        predictions, frame = result
        if self.frame and (place := self.frame.place_of(self.selection.image)) is not None:
            self.last_place = place
        if predictions is not self.predictions:
            self.predictions = predictions
            self.idler.cancel()
            self.quick.clear()
            self.slow.clear()
        self.frame = frame.having(self.editor.document)
        if frame.before:
            self._request()
        self._reordering &= self.fitting.busy
        if self._go_to_first and frame.filter == self.choices.wanted and not self._reordering:
            self._go_to_first = False
            if len(frame.images) and frame.filter != Filter():
                first = Selection(int(frame.images[0]), None, self.selection.word)
                self.choices = replace(self.choices, selection=first)
        self.notify()

    def _refuse(self, error: Exception) -> None:
        self.failed(error)
        working = self.frame.prediction.settings if self.frame else Settings()
        if working.model != self.choices.model(self.dataset):
            self.abandon_fit()
        self.notify()

    def abandon_fit(self) -> None:
        """Stop a slow fit, and put the controls back to what is on screen."""
        self.fitting.cancel()
        settings = self.frame.prediction.settings if self.frame else Settings()
        alpha = self.alpha if settings.alpha is None else settings.alpha
        task = self.choices.task if settings.model == self.dataset.best_model else self.tasks[0]
        self.choices = replace(self.choices, settings=replace(settings, alpha=alpha), task=task)
        self._request()
        self.notify()

    def use_idle_time(self) -> None:
        self.idler.warm_up()
        if self.frame and self.predictions.small and self.choices.task == "explore":
            rtm = replace(self.settings_for("rtm"), alpha=self.alpha)
            self.idler.fit_stops(self.predictions, rtm, self.choices.options.aligned)

    def _thumbnail_came(self) -> None:
        for listener in self.thumbnail_listeners:
            listener()

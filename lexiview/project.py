"""A project, as Python programs see it. docs/python.md describes each name."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lexiview.arguments import checked, take_fields
from lexiview.arrays import Bools, Ints, Pixels
from lexiview.caching import Cache
from lexiview.document import changes
from lexiview.document.document import Document
from lexiview.document.entries import Skipped
from lexiview.document.masks import Runs
from lexiview.document.vocabulary import checked_name
from lexiview.errors import LexiViewError
from lexiview.models.data import Images
from lexiview.models.interface import Model, Settings
from lexiview.models.own import table_model
from lexiview.pipeline import outlines
from lexiview.pipeline.dataset import Dataset, read_project
from lexiview.pipeline.editor import Editor
from lexiview.pipeline.filters import Filter, select
from lexiview.pipeline.fitting import fit
from lexiview.pipeline.labels import LabelOptions, Labels
from lexiview.pipeline.model_files import AnyModel, model_name
from lexiview.pipeline.prediction import Prediction
from lexiview.pipeline.quality import Quality, estimate_quality
from lexiview.pipeline.runs import DEFAULT_MODEL, Run, parse_run
from lexiview.pipeline.segmentation import PixelLabels
from lexiview.progress import Progress, silent
from lexiview.store.database import ProjectFile


def label_choices(options: dict[str, Any], dataset: Dataset) -> tuple[Settings, LabelOptions]:
    """Takes the keyword options that choose a model and its labels out of `options`."""
    settings = take_fields(options, Settings)
    model = model_name(settings.pop("model", None) or DEFAULT_MODEL, dataset.training)
    return Settings(model, **settings), LabelOptions(**take_fields(options, LabelOptions))


class Project:
    """Its images are those that the file had when it was loaded. Edits are saved at once."""

    def __init__(self, file: ProjectFile, analysis: str | None = None) -> None:
        self._dataset, document, status = read_project(file, analysis)
        self.editor = Editor(self._dataset.album, document, status)
        self._predicted: tuple[tuple[Dataset, Run], Prediction] | None = None
        self._embeddings = Cache(0)

    def __len__(self) -> int:
        return len(self._dataset)

    def __repr__(self) -> str:
        return f"<Project {self.path.stem}: {len(self):,} images, {len(self.words):,} words>"

    def _repr_html_(self) -> str:
        dataset = self.dataset
        facts = {
            "Images": f"{len(self):,}, with {len(self.test_rows):,} to test on",
            "Words": f"{len(self.words):,}: {', '.join(self.words[:8])}"
            + "…" * (len(self.words) > 8),
            "Blobs": f"{dataset.analysis.blob_count:,}, in the analysis '{dataset.analysis.name}'",
        }
        rows = "".join(
            f"<tr><th>{key}</th><td>{escape(text)}</td></tr>" for key, text in facts.items()
        )
        return f"<b>{escape(dataset.name)}</b><table>{rows}</table>"

    @property
    def dataset(self) -> Dataset:
        self._dataset = self._dataset.having(self.editor.document)
        return self._dataset

    def current(self) -> tuple[Dataset, Document]:
        """With what anyone has saved since, as from the window."""
        document = self.editor.refresh()
        return self.dataset, document

    # What it holds

    @property
    def path(self) -> Path:
        return self._dataset.path

    @property
    def names(self) -> tuple[str, ...]:
        return self._dataset.names

    @property
    def keywords(self) -> tuple[tuple[str, ...], ...]:
        return self.dataset.keywords

    @property
    def words(self) -> tuple[str, ...]:
        return self.dataset.words

    @property
    def class_names(self) -> tuple[str, ...]:
        return self.editor.refresh().vocabulary.names

    @property
    def training_rows(self) -> Ints:
        return self.dataset.scoring.teaching_images

    @property
    def test_rows(self) -> Ints:
        return self.dataset.test_images

    @property
    def reviewed(self) -> Ints:
        return np.flatnonzero(self.editor.refresh().where("reviewed"))

    @property
    def skipped(self) -> list[Skipped]:
        return self._dataset.skipped

    @property
    def notes(self) -> list[str]:
        return [*self._dataset.meta["notes"], *self._dataset.meta["warnings"]]

    @property
    def analyses(self) -> tuple[str, ...]:
        return self._dataset.analyses

    @property
    def default_alpha(self) -> float:
        return self.dataset.default_alpha

    @property
    def best_model(self) -> str:
        return self.dataset.best_model

    @property
    def images(self) -> Images:
        return self._dataset.images

    def photo(self, image: int, long_side: int | None = None) -> Pixels:
        long_side = checked("long_side", long_side, int | None)
        return self._dataset.album.photo(self.checked_image(image), long_side)

    def regions(self, image: int) -> Ints:
        return self._dataset.album.regions(self.checked_image(image))

    # Models and labels

    def fit(
        self,
        model: AnyModel = "rtm",
        alpha: float | None = None,
        iterations: int = Settings.iterations,
        unlabelled: float | None = None,
        progress: Progress = silent,
        *,
        hold_out: bool = False,
    ) -> Model:
        """Train a model. With `hold_out`, it leaves out `test_rows` even if no split was given."""
        dataset = self.current()[0]
        settings = Settings(model_name(model, dataset.training), alpha, iterations, unlabelled)
        return fit(dataset.scoring if hold_out else dataset, settings, progress)

    def from_table(self, table: ArrayLike, name: str = "mine") -> Model:
        """A model from any words × blobs scores. A DataFrame's rows may be named by their words."""
        index = getattr(table, "index", None)
        named = isinstance(index, Iterable) and all(isinstance(word, str) for word in index)
        return table_model(table, self.current()[0].training, name, [*index] if named else None)  # type: ignore[misc]

    def labels(self, image: int, **options: Any) -> PixelLabels:
        """Each pixel's word and object. `options` choose the model as in `export_set`."""
        image = self.checked_image(image)
        return self.final_labels(**options).finish(np.array([image])).segmentation(image).pixels()

    def final_labels(self, progress: Progress = silent, **options: Any) -> Labels:
        settings, label_options = label_choices(options, self.dataset)
        if options:
            raise TypeError(f"There is no option '{next(iter(options))}'.")
        dataset, document = self.current()
        key = dataset, parse_run(dataset, settings)
        if self._predicted is None or self._predicted[0] != key:
            self._predicted = key, key[1].predict(dataset, progress)
        return Labels(self._predicted[1], document, label_options)

    def review_queue(self, **options: Any) -> list[int]:
        """The unreviewed images, the most useful first."""
        wanted = Filter(review="unreviewed", sort="useful")
        return [*select(self.final_labels(**options), wanted).tolist()]

    def quality(self, **options: Any) -> Quality | None:
        """An estimate for the unreviewed masks, once a few images are reviewed."""
        return estimate_quality(self.final_labels(**options))

    def outline(
        self,
        image: int,
        points: Iterable[Sequence[float]] = (),
        box: Sequence[float] | None = None,
        progress: Progress = silent,
    ) -> Bools:
        """The object at the points, each (x, y, inside), or in (left, top, right, bottom)."""
        image, album = self.checked_image(image), self._dataset.album
        if image not in self._embeddings:
            self._embeddings.put(image, outlines.embed(album, image, progress), 1)
        size = album.listing.size(image)
        return outlines.outline(self._embeddings.get(image), size, points, box).mask(size)

    # Editing

    def paint(self, image: int, mask: ArrayLike, word: str | None) -> None:
        """Make the pixels in `mask` one object of `word`, or with None, background."""
        areas = self._area(image, mask)
        self.editor.apply("paint", lambda old: changes.paint(old, areas, word, separate=True))

    def restore(self, image: int, mask: ArrayLike) -> None:
        """Take back the corrections in `mask`."""
        areas = self._area(image, mask)
        self.editor.apply("restore", lambda old: changes.restore(old, areas))

    def set_keywords(self, image: int, words: str | Iterable[str]) -> None:
        keywords = {self.checked_image(image): [words] if isinstance(words, str) else list(words)}
        self.editor.apply("keywords", lambda old: changes.set_keywords(old, keywords))

    def review(self, image: int, reviewed: bool = True, **options: Any) -> None:
        """Accept the image's `labels`, which it then keeps under any model."""
        image = self.checked_image(image)
        if not reviewed:
            self.editor.apply("review", lambda old: changes.unreview(old, image))
            return
        labels = self.final_labels(**options).finish(np.array([image]))
        self.editor.apply("review", lambda old: replace(labels, document=old).accepted(image))

    def exclude(self, image: int, excluded: bool = True) -> None:
        images, excluded = [self.checked_image(image)], checked("excluded", excluded, bool)
        self.editor.apply("exclusion", lambda old: changes.exclude(old, images, excluded))

    def add_words(self, *words: str) -> None:
        self.editor.apply("new word", lambda old: changes.with_words(old, words)[0])

    def rename_word(self, word: str, name: str) -> None:
        """Giving a word the name of another merges the two."""
        self.editor.apply("renaming", lambda old: changes.rename(old, word, checked_name(name)))

    def unmerge_word(self, word: str) -> None:
        self.editor.apply("unmerging", lambda old: changes.unmerge(old, word))

    def set_word(
        self,
        word: str,
        *,
        colour: str | None = None,
        ignored: bool | None = None,
        stuff: bool | None = None,
    ) -> None:
        given = {
            "colour": checked("colour", colour, str | None),
            "ignored": checked("ignored", ignored, bool | None),
            "stuff": checked("stuff", stuff, bool | None),
        }
        marks = {name: value for name, value in given.items() if value is not None}
        self.editor.apply("word", lambda old: changes.mark(old, [word], **marks))

    def undo(self) -> str | None:
        """Take back the last edit, whenever it was made. Returns its title, if there was one."""
        return self.editor.undo()

    def redo(self) -> str | None:
        return self.editor.redo()

    def checked_image(self, image: int) -> int:
        """As a plain number from 0. A negative one counts from the end."""
        try:
            return range(len(self))[operator.index(image)]
        except (TypeError, IndexError):
            raise LexiViewError(
                f"{self.path}: an image is a number from 0 to {len(self) - 1:,}, not {image!r}."
            ) from None

    def _area(self, image: int, mask: ArrayLike) -> dict[int, Runs]:
        image, inside = self.checked_image(image), np.asarray(mask)
        width, height = self._dataset.listing.size(image)
        if inside.shape != (height, width):
            raise LexiViewError(
                f"{self.names[image]}: a mask must have the upright photo's shape, "
                f"{(height, width)}, not {inside.shape}."
            )
        return {image: Runs.of(inside.astype(bool, copy=False))}

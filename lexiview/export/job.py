"""What a format is given to write: the labels, the chosen images, and a place for its files."""

import os
from collections.abc import Callable, Collection, Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from itertools import filterfalse
from typing import TypeVar

import numpy as np

from lexiview.arrays import Ints
from lexiview.caching import cached_property
from lexiview.document.entries import Credit
from lexiview.errors import LexiViewError
from lexiview.export.destination import Draft
from lexiview.export.item import Item
from lexiview.export.names import image_stems
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.labels import Labels
from lexiview.progress import Progress
from lexiview.render.text import write_csv
from lexiview.sources.counting import counted
from lexiview.store.images import read_credits
from lexiview.workers import Workers, workers

T = TypeVar("T")
_BATCH, _BATCH_PIXELS = 64, 2_000_000
"""Small photos go to a thread together, and share one reading of the project."""
_LABELLED = 1024
"""Images go to the model in chunks of so many."""


def side_of(is_test: bool) -> str:
    """What trainers call an image's side of the split."""
    return "val" if is_test else "train"


@dataclass(frozen=True, eq=False)
class Job:
    labels: Labels
    images: Ints
    draft: Draft
    record: Mapping[str, object]
    """The model and settings, as the manifest has them."""
    pool: Workers
    progress: Progress
    only: Collection[int] | None = None
    """The words to export, if not all."""
    run_lengths: bool = False
    draws: bool = False
    """As in `Format`. Such work is too slow for batches."""

    @property
    def dataset(self) -> Dataset:
        return self.labels.dataset

    @property
    def description(self) -> str:
        """Who made the labels, in a sentence."""
        corrected = ", with a person's corrections" * bool(self.labels.document.masks)
        return f"Model-labelled by LexiView ({self.labels.prediction.caption}){corrected}."

    @cached_property
    def classes(self) -> list[str]:
        """The name of class 1, 2 and so on. A number that is no word now keeps its place."""
        names = enumerate(self.labels.class_names[1:], 1)
        return [name or f"_unused_{number}" for number, name in names]

    @cached_property
    def sides(self) -> list[str]:
        return list(map(side_of, self.dataset.is_test[self.images].tolist()))

    @cached_property
    def _credits(self) -> dict[int, Credit]:
        with self.dataset.file.connect() as database:
            return read_credits(database)

    def credit(self, image: int) -> Credit:
        return self._credits.get(int(self.dataset.listing.ids[image]), ())

    def run(self, work: Callable[[Item], None], change: str = "") -> None:
        for _ in self.results(work, change):
            pass

    def results(self, work: Callable[[Item], T], change: str = "") -> Iterator[T]:
        """Do `work` on every image, on all cores, and yield what it gives in the images' order.

        The pictures that it saves are listed and credited. `change` says how they were altered.
        """
        dataset, count = self.dataset, len(self.images)
        self.find_photos()
        stems = image_stems(dataset.names)

        def task(batch: list[int]) -> list[tuple[int, T, list[str]]]:
            dataset.album.prepare(batch, with_runs=not self.draws)
            items = (Item(self.labels, i, stems[i], self.draft, self.only) for i in batch)
            return [(item.image, work(item), item.pictures) for item in items]

        done, credited = 0, list[tuple[str, Credit]]()
        self.progress("Exporting", done, count)
        with self.draft.open("sources.csv") as sources, closing(self._batches()) as batches:
            write_csv(sources, [("file", "image", "reviewed")])
            for outcomes in self.pool.map(task, batches):
                rows = []
                for image, result, pictures in outcomes:
                    credit, edits = self.credit(image), self.labels.document.of(image)
                    rows += [(p, dataset.names[image], int(edits.reviewed)) for p in pictures]
                    credited += [(name, credit) for name in pictures if credit]
                    yield result
                write_csv(sources, rows)
                self.progress("Exporting", done := done + len(outcomes), count)
        write_credits(self.draft, credited, change)

    def _batches(self) -> Generator[list[int], None, None]:
        """Labelled images. The model works ahead, on the cores that writing leaves idle."""
        largest = int(self.dataset.listing.sizes[self.images].prod(axis=1).max())
        step = min(_BATCH, _BATCH_PIXELS // largest, len(self.images) // (8 * self.pool.count))
        step = 1 if self.draws else max(step, 1)
        chunks = np.split(self.images, range(_LABELLED, len(self.images), _LABELLED))
        with workers(most=1) as model:
            for chunk, _ in zip(chunks, model.map(self.labels.prepare, chunks), strict=True):
                yield from (chunk[n : n + step].tolist() for n in range(0, len(chunk), step))

    def find_photos(self) -> list[str]:
        """The images' paths. Refuses at once if any is missing."""
        file, stored = self.dataset.file, self.dataset.listing.photos
        paths = [file.location(stored[image] or "") for image in self.images.tolist()]
        checked = counted(paths, self.progress, "Checking photos")
        if missing := list(filterfalse(os.path.isfile, checked)):
            others = f", as are {len(missing) - 1:,} more" * (len(missing) > 1)
            raise LexiViewError(
                f"{missing[0]}: this photo is missing{others}. If the photos have moved, open the "
                "project in the window to find them."
            )
        return paths


def write_credits(draft: Draft, credited: list[tuple[str, Credit]], change: str) -> None:
    """CREDITS.csv, with the source's row for each picture that has one."""
    if not credited:
        return
    columns = dict.fromkeys(column for _, credit in credited for column, _ in credit)
    if change:
        columns["changes"] = None

    def row(name: str, credit: Credit) -> list[str]:
        cells = dict(credit)
        cells["changes"] = "; ".join(filter(None, (cells.get("changes"), change)))
        return [name, *(cells.get(column, "") for column in columns)]

    with draft.open("CREDITS.csv") as file:
        write_csv(file, [["image", *columns]])
        write_csv(file, (row(name, credit) for name, credit in credited))

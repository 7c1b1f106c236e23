"""What a format is given to write: the labels, the chosen images, and a place for its files."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from lexiview.arrays import Ints
from lexiview.errors import LexiViewError
from lexiview.export.destination import Draft
from lexiview.export.item import Item
from lexiview.export.names import image_stems
from lexiview.pipeline.labels import Labels
from lexiview.pipeline.project import Project
from lexiview.progress import Progress
from lexiview.render.text import write_csv
from lexiview.workers import Workers

T = TypeVar("T")
Credit = tuple[tuple[str, str], ...]


@dataclass(frozen=True, eq=False)
class Job:
    labels: Labels
    rows: Ints
    draft: Draft
    record: Mapping[str, object]
    """The model and settings, as the manifest has them."""
    pool: Workers
    progress: Progress

    @property
    def project(self) -> Project:
        return self.labels.project

    @property
    def description(self) -> str:
        """Who made the labels, in a sentence."""
        corrected = ", with a person's corrections" * bool(self.labels.corrected.any())
        return f"Model-labelled by LexiView ({self.labels.prediction.caption}){corrected}."

    def run(self, work: Callable[[Item], None], change: str = "") -> None:
        for _ in self.results(work, change):
            pass

    def results(self, work: Callable[[Item], T], change: str = "") -> Iterator[T]:
        """Do `work` on every image, on all cores, and yield what it gives in the images' order.

        The pictures that it saves are listed and credited. `change` says how they were altered.
        """
        project, rows = self.project, self.rows.tolist()
        self.check_photos()
        stems = image_stems(project.names)

        def task(row: int) -> tuple[T, list[str], Credit]:
            if project.photo_changed(row):
                raise LexiViewError(
                    f"{project.photo_path(row)}: this photo has changed since it was analysed. "
                    "Build the project again."
                )
            item = Item(self.labels, row, stems[row], self.draft)
            return work(item), item.pictures, project.entries(row)[0].credit

        def tick() -> None:
            self.progress("Exporting", done, len(rows))

        done, early, credited = 0, {}, list[tuple[str, Credit]]()
        with self.draft.open("sources.csv") as sources:
            write_csv(sources, [("file", "image")])
            for place, outcome in self.pool.run(task, ((row,) for row in rows), tick):
                early[place] = outcome
                while done in early:
                    result, pictures, credit = early.pop(done)
                    write_csv(sources, ((name, project.names[rows[done]]) for name in pictures))
                    credited += [(name, credit) for name in pictures if credit]
                    done += 1
                    yield result
        write_credits(self.draft, credited, change)

    def check_photos(self) -> None:
        missing = []
        for done, row in enumerate(self.rows.tolist()):
            if done % 500 == 0:
                self.progress("Checking photos", done, len(self.rows))
            if (path := self.project.photo_path(row)) and not path.is_file():
                missing.append(str(path))
        if missing:
            others = f", as are {len(missing) - 1:,} more" * (len(missing) > 1)
            raise LexiViewError(
                f"{missing[0]}: this photo is missing{others}. If the photos have moved, open the "
                "project in the window to find them."
            )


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

"""From a user's choices to an export: pick the model, fit it, label, filter and write."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from lexiview.arrays import Ints
from lexiview.document.document import Document
from lexiview.errors import LexiViewError
from lexiview.export.destination import Report, check_destination
from lexiview.export.formats import format_named
from lexiview.export.run import export, obstacle
from lexiview.models.interface import Settings
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.filters import Filter, select
from lexiview.pipeline.labels import LabelOptions, Labels
from lexiview.pipeline.runs import DEFAULT_MODEL, Run, parse_run
from lexiview.progress import Progress, silent


@dataclass(frozen=True)
class Request:
    out: Path
    format: str
    settings: Settings = field(default_factory=lambda: Settings(DEFAULT_MODEL))
    options: LabelOptions = field(default_factory=LabelOptions)
    wanted: Filter = field(default_factory=Filter)
    overwrite: bool = False
    words: Sequence[str] = ()
    """If any are given, every other word is background."""
    images: Ints | None = None
    """Exactly these, in place of those that pass `wanted`."""
    run_lengths: bool = False
    """In COCO, in place of polygons."""

    def export(self, dataset: Dataset, document: Document, progress: Progress = silent) -> Report:
        """The project's own images."""
        return self._write(dataset, document, self._checked(dataset), progress)

    def annotate(
        self,
        dataset: Dataset,
        document: Document,
        photos: Path,
        weights: Path | None = None,
        cluster: str | None = None,
        progress: Progress = silent,
    ) -> Report:
        """Photos outside the project, to which it adds nothing."""
        from lexiview.pipeline.new_photos import new_photos

        run = self._checked(dataset)
        with TemporaryDirectory(prefix="lexiview-") as folder:
            teacher = run.on(dataset, progress)
            new = new_photos(teacher, photos, Path(folder), weights, cluster, progress)
            report = self._write(new, Document(new.listing, document.vocabulary, {}), run, progress)
        report.notes.extend(f"Skipped {item.name}: {item.reason}" for item in new.skipped)
        return report

    def _checked(self, dataset: Dataset) -> Run:
        """Refuses before any long work."""
        run = parse_run(dataset, self.settings, format_named(self.format).needs_table)
        if problem := obstacle(self.format, dataset, run.settings.model):
            raise LexiViewError(problem)
        if self.run_lengths and self.format != "coco":
            raise LexiViewError(f"Only the format 'coco' has run lengths, and not '{self.format}'.")
        if self.out.resolve() in dataset.sources and not (self.out / "keywords.csv").exists():
            raise LexiViewError(
                f"{self.out}: this is the project's source, and the next build would read the "
                "export in its place. Choose another folder."
            )
        check_destination(self.out, self.overwrite)
        return run

    def _write(self, dataset: Dataset, document: Document, run: Run, progress: Progress) -> Report:
        labels = Labels(run.predict(dataset, progress), document, self.options)
        images = (
            select(labels, self.wanted, progress=progress) if self.images is None else self.images
        )
        choices = self.words, self.run_lengths
        return export(labels, images, self.out, self.format, self.overwrite, progress, *choices)

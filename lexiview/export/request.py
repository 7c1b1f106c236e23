"""From a user's choices to an export: pick the model, fit it, label, filter and write."""

from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from lexiview.arrays import Ints
from lexiview.errors import LexiViewError
from lexiview.export.destination import Report, check_destination
from lexiview.export.formats import format_named
from lexiview.export.new_photos import new_photos
from lexiview.export.run import export, obstacle
from lexiview.models.interface import Settings
from lexiview.pipeline.filters import Filter, select
from lexiview.pipeline.labels import LabelOptions, Labels
from lexiview.pipeline.prediction import Prediction
from lexiview.pipeline.project import Project
from lexiview.pipeline.runs import parse_runs
from lexiview.progress import Progress, silent
from lexiview.store.images import located

DEFAULT_MODEL = ""
"""In `Settings.model`: the project's best, or RTM where α is given or a table is wanted."""


@dataclass(frozen=True)
class Request:
    out: Path
    format: str
    settings: Settings = field(default_factory=lambda: Settings(DEFAULT_MODEL))
    options: LabelOptions = field(default_factory=LabelOptions)
    wanted: Filter = field(default_factory=Filter)
    overwrite: bool = False
    rows: Ints | None = None
    """Exactly these images, in place of those that pass `wanted`."""

    def export(self, project: Project, progress: Progress = silent) -> Report:
        """The project's own images."""
        return self._write(*self._checked(project), progress)

    def annotate(
        self,
        project: Project,
        photos: Path,
        weights: Path | None = None,
        cluster: str | None = None,
        progress: Progress = silent,
    ) -> Report:
        """Photos outside the project, to which it adds nothing."""
        project, settings = self._checked(project)
        with TemporaryDirectory(prefix="lexiview-") as folder:
            new = new_photos(project, photos, Path(folder), weights, cluster, progress)
            report = self._write(new, settings, progress)
        report.notes.extend(f"Skipped {item.name}: {item.reason}" for item in new.skipped)
        return report

    def _checked(self, project: Project) -> tuple[Project, Settings]:
        """The project as it is to learn, and the model's settings. Refuses before any long work."""
        name = self.settings.model
        if name == DEFAULT_MODEL:
            of_rtm = format_named(self.format).needs_table or self.settings.alpha is not None
            name = "rtm" if of_rtm else project.best_model
        run, *others = parse_runs(project.for_export(), [name], self.settings).values()
        if others:
            raise LexiViewError(f"An export takes one model, not '{name}'.")
        if problem := obstacle(self.format, project, run.settings.model):
            raise LexiViewError(problem)
        sources = {located(project.path.parent, source) for source in project.meta["sources"]}
        if self.out.resolve() in sources and not (self.out / "keywords.csv").exists():
            raise LexiViewError(
                f"{self.out}: this is the project's source, and the next build would read the "
                "export in its place. Choose another folder."
            )
        check_destination(self.out, self.overwrite)
        return run.opened(project).for_export(), run.settings

    def _write(self, project: Project, settings: Settings, progress: Progress) -> Report:
        prediction = Prediction.of(project, settings, progress)
        labels = Labels.of(prediction, project.corrections(), self.options, progress)
        rows = select(labels, self.wanted, progress=progress) if self.rows is None else self.rows
        return export(labels, rows, self.out, self.format, self.overwrite, progress)

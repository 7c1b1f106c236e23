"""What stands in for the window where there is no display."""

from pathlib import Path

from lexiview import api
from lexiview.cli import COMMANDS
from lexiview.cli.console import print_sheet, reporting, tell, tell_notes
from lexiview.locations import SAMPLE_PROJECT
from lexiview.models.interface import Settings
from lexiview.pipeline.results import Results
from lexiview.pipeline.runs import parse_runs
from lexiview.pipeline.sample import sample_copy
from lexiview.render import sheets
from lexiview.store.database import SUFFIX


def compare_models(path: Path | None) -> None:
    tell("There is no display, so LexiView compares its models here instead of opening a window.")
    with reporting() as progress:
        if path is None or path.resolve() == SAMPLE_PROJECT.resolve():
            project = api.load(sample_copy())
        elif path.suffix.lower() == SUFFIX:
            project = api.load(path)
        else:
            project = api.build(path, progress=progress)
            tell_notes(project.notes, project.skipped)
            tell(f"Its project is {project.path}")
        dataset = project.dataset
        results = Results.of(dataset, parse_runs(dataset, (), Settings()), progress=progress)
    print_sheet(sheets.results(results, intervals=False), "text")
    tell(f"These commands need no display: {', '.join(COMMANDS)}. See 'lexiview --help'.")

"""The corpora that the lesson draws on, each read when it is first needed."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lexiview.caching import cached_property
from lexiview.locations import SAMPLE_PROJECT, data_folder
from lexiview.pipeline.dataset import Dataset, read_project
from lexiview.progress import Progress
from lexiview.sources.download import RELEASES
from lexiview.store.database import ProjectFile
from lexiview.teaching import study
from lexiview.teaching.state import FEATURES, State
from lexiview.teaching.study import Study


@dataclass(frozen=True, eq=False)
class Corpora:
    project: Dataset | None = None

    @cached_property
    def corel5k_folder(self) -> Path | None:
        """Where `lexiview download corel5k` puts it, if it has."""
        folder = data_folder() / "corel5k"
        return folder if all((folder / f).is_file() for f in RELEASES["corel5k"].sha256) else None

    @property
    def corel5k(self) -> Study:
        assert self.corel5k_folder is not None
        return study.of_blobs(self.corel5k_folder, "Corel5k")

    @cached_property
    def own(self) -> Study:
        assert self.project is not None
        return study.of_dataset(self.project)

    def chosen(self, state: State) -> Study:
        return self.own if state.own else study.of_sandbox(state.sandbox)

    @property
    def tiles_loaded(self) -> bool:
        return "own" in vars(self) and len(self.own.tiles) == len(self.own.shown_blobs)

    def load_tiles(self, progress: Progress) -> None:
        assert self.project is not None
        study.load_tiles(self.own, self.project, progress)


@cache
def sample(features: str) -> tuple[Dataset, Study]:
    """As it is shipped, whatever the user has done to their copy."""
    dataset = read_project(ProjectFile(SAMPLE_PROJECT.resolve()), features)[0]
    return dataset, study.of_dataset(dataset, f"Sample · {FEATURES.text(features)}")

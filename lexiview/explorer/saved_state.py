"""Where the user was in a project, kept in its file from one opening to the next."""

from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace

from lexiview.errors import LexiViewError
from lexiview.explorer.state import Display, Selection
from lexiview.models import catalogue
from lexiview.models.interface import Settings
from lexiview.pipeline.filters import Filter
from lexiview.pipeline.labels import LabelOptions
from lexiview.pipeline.project import Project
from lexiview.pipeline.runs import Run
from lexiview.store.database import connect, write_meta


@dataclass(frozen=True)
class Choices:
    """Everything that the controls say."""

    settings: Settings = field(default_factory=Settings)
    """Unresolved: α stays as the slider left it while another model is shown."""
    options: LabelOptions = field(default_factory=LabelOptions)
    filter: Filter = field(default_factory=Filter)
    display: Display = field(default_factory=Display)
    selection: Selection = field(default_factory=Selection)
    pinned: tuple[Run, ...] | None = None
    """The runs in the results view, once the user has chosen any."""


def remember(project: Project, choices: Choices) -> None:
    """Best effort: a read-only project opens as it was last saved."""
    selection = choices.selection
    first = int(project.analysis.starts[selection.image])
    view = asdict(choices) | {
        "analysis": project.analysis.name,
        "selection": {
            "image": project.names[selection.image],
            "region": None if selection.region is None else selection.region - first,
            "word": selection.word,
        },
    }
    with suppress(LexiViewError), connect(project.path) as database:
        write_meta(database, view=view, shown=project.analysis.name)


def recall(project: Project) -> Choices:
    start = Selection(int(project.test_rows[0]) if len(project.test_rows) else 0)
    view = project.meta.get("view")
    if not view:
        return Choices(selection=start)
    settings, saved = Settings(**view["settings"]), view["selection"]
    beside = tuple(name for name in view["display"]["beside"] if _usable(project, name))
    if saved["image"] in project.names:
        image, region = project.names.index(saved["image"]), saved["region"]
        first, last = project.analysis.starts[image : image + 2].tolist()
        same = view["analysis"] == project.analysis.name and region in range(last - first)
        start = Selection(image, first + region if same else None, saved["word"])
    return Choices(
        settings if _usable(project, settings.model) else replace(settings, model="rtm"),
        LabelOptions(**view["options"]),
        Filter(**view["filter"]),
        Display(**view["display"] | {"beside": beside}),
        start,
        view["pinned"]
        and tuple(Run(r["analysis"], Settings(**r["settings"])) for r in view["pinned"]),
    )


def _usable(project: Project, name: str) -> bool:
    if catalogue.base_name(name) not in catalogue.KINDS:
        return bool(project.classes)
    return catalogue.obstacle(name, project.training) is None

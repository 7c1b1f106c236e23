"""Where the user was in a project, kept in its file from one opening to the next."""

from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace

from lexiview.errors import LexiViewError
from lexiview.explorer.state import TRUE_MASK, Display, Selection
from lexiview.models import catalogue
from lexiview.models.interface import Settings
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.filters import Filter
from lexiview.pipeline.labels import LabelOptions
from lexiview.pipeline.runs import Run, parse_runs
from lexiview.store.database import write_meta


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
    mistake: tuple[str, str] | None = None
    """The true class and the label that the errors view lists."""
    task: str = "explore"
    queue: Filter = field(default_factory=lambda: Filter(sort="useful"))
    """The Label task's own filter."""
    tool: str = "regions"
    brush: int = 18
    """Its width on screen."""
    active_word: str = ""
    dismissed: tuple[str, ...] = ()
    """Suggestions, by their keys."""

    @property
    def wanted(self) -> Filter:
        return self.queue if self.task == "label" else self.filter

    def model(self, dataset: Dataset) -> str:
        return dataset.best_model if self.task == "label" else self.settings.model


def remember(dataset: Dataset, choices: Choices) -> None:
    """Best effort: a read-only project opens as it was last saved."""
    selection = choices.selection
    first = int(dataset.analysis.starts[selection.image])
    view = asdict(choices) | {
        "analysis": dataset.analysis.name,
        "selection": {
            "image": dataset.names[selection.image],
            "region": None if selection.region is None else selection.region - first,
            "word": selection.word,
        },
    }
    with suppress(LexiViewError), dataset.file.connect() as database:
        write_meta(database, view=view, shown=dataset.analysis.name)


def recall(dataset: Dataset) -> Choices:
    # With no photo to judge by, blobs mean most where they are aligned to keywords.
    images = dataset.test_images if dataset.has_photos else dataset.teaching_images
    start = Selection(int(images[0]) if len(images) else 0)
    view = dataset.meta.get("view")
    if not view:
        recipe = dataset.analysis.recipe
        return Choices(
            selection=start, task="label" if recipe and not recipe.is_given else "explore"
        )
    settings, saved = Settings(**view["settings"]), view["selection"]
    beside = tuple(name for name in view["display"]["beside"] if _fits_beside(dataset, name))
    if saved["image"] in dataset.names:
        image, region = dataset.names.index(saved["image"]), saved["region"]
        first, last = dataset.analysis.starts[image : image + 2].tolist()
        same = view["analysis"] == dataset.analysis.name and region in range(last - first)
        start = Selection(image, first + region if same else None, saved["word"])
    return Choices(
        settings
        if not catalogue.obstacle(settings.model, dataset.training)
        else replace(settings, model="rtm"),
        LabelOptions(**view["options"]),
        Filter(**view["filter"]),
        Display(**view["display"] | {"beside": beside}),
        start,
        view["pinned"]
        and tuple(
            Run(r["analysis"], Settings(**r["settings"]), r.get("seed")) for r in view["pinned"]
        ),
        **{name: view[name] for name in ("task", "tool", "brush", "active_word") if name in view},
        dismissed=tuple(view.get("dismissed", ())),
    )


def _fits_beside(dataset: Dataset, name: str) -> bool:
    if name == TRUE_MASK:
        return bool(dataset.classes)
    try:
        return all(
            run.analysis in dataset.analyses
            for run in parse_runs(dataset, [name], Settings()).values()
        )
    except LexiViewError:
        return False

"""The commands of the Explore task."""

from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QFileDialog

from lexiview.document.changes import restore
from lexiview.explorer import editing, navigation, results
from lexiview.gui.commands.command import (
    Command,
    Host,
    Menus,
    loaded,
)
from lexiview.gui.views import BESIDE_PHOTO, UNDER_PHOTO
from lexiview.gui.views.photo_controls import colourings
from lexiview.models import catalogue
from lexiview.models.interface import Settings
from lexiview.pipeline.model_files import SUFFIXES, model_name

if TYPE_CHECKING:
    from lexiview.gui.explore.page import ExplorePage


def _page(window: Host) -> "ExplorePage":
    return cast("ExplorePage", window.page)


def _region(window: Host) -> object:
    return loaded(window) and window.explorer.selection.region is not None


def _iterates(window: Host) -> object:
    return loaded(window) and catalogue.kind_of(window.explorer.choices.settings.model).iterates


def _show(title: str, key: str, first: bool) -> Command:
    def applies(window: Host) -> object:
        return loaded(window) and _page(window).views[title].applies()

    return Command(title, key, lambda w: _page(w).bring_forward(title), applies, group_start=first)


def _load_model(window: Host) -> None:
    explorer, kinds = window.explorer, f"Models ({' '.join(f'*{end}' for end in SUFFIXES)})"
    title = "Your own model: a table, or Python code, which will be run"
    if path := QFileDialog.getOpenFileName(_page(window), title, "", kinds)[0]:
        training = explorer.dataset.training

        def show(name: str) -> None:
            explorer.set_model(model=name, parameter=None)

        window.operations.run("Loading", lambda _: model_name(Path(path), training), show)


def _model(name: str, key: str) -> Command:
    return Command(catalogue.KINDS[name].title, key, lambda w: w.explorer.set_model(model=name))


_REJECT = editing.relabelling(None)

MENUS: Menus = {
    "File": {"save_photo": Command("Save the overlay…", "Ctrl+S", lambda w: _page(w).photo.save())},
    "Edit": {
        "copy_photo": Command("Copy the overlay", "Ctrl+C", lambda w: _page(w).photo.copy()),
        "relabel": Command(
            "Relabel the region…",
            "L",
            lambda w: w.prompts.relabel(False),
            _region,
            group_start=True,
        ),
        "reject": Command(
            "Reject the region",
            "X",
            lambda w: w.prompts.correct("rejection", _REJECT, False),
            _region,
        ),
        "restore": Command(
            "Restore the region",
            "U",
            lambda w: w.prompts.correct("restoring", restore, False),
            _region,
        ),
        "relabel_blob": Command(
            "Relabel its whole blob…",
            "Shift+L",
            lambda w: w.prompts.relabel(True),
            _region,
            group_start=True,
        ),
        "reject_blob": Command(
            "Reject its whole blob",
            "Shift+X",
            lambda w: w.prompts.correct("rejection", _REJECT, True),
            _region,
        ),
        "restore_blob": Command(
            "Restore its whole blob",
            "Shift+U",
            lambda w: w.prompts.correct("restoring", restore, True),
            _region,
        ),
        "reviewed": Command(
            "Mark or unmark as reviewed",
            "R",
            lambda w: editing.toggle_reviewed(w.explorer),
            group_start=True,
        ),
        "rename": Command(
            "Rename or merge the word…",
            "F2",
            lambda w: w.prompts.rename(w.explorer.word or ""),
            lambda w: loaded(w) and w.explorer.word,
        ),
    },
    "Go": {
        "next_image": Command(
            "Next image", "Right", lambda w: navigation.step_image(w.explorer, 1)
        ),
        "previous_image": Command(
            "Previous image", "Left", lambda w: navigation.step_image(w.explorer, -1)
        ),
        "next_region": Command("Next region", ".", lambda w: _page(w).step_region(1)),
        "previous_region": Command("Previous region", ",", lambda w: _page(w).step_region(-1)),
        "next_word": Command("Next word", "W", lambda w: navigation.step_word(w.explorer, 1)),
        "previous_word": Command(
            "Previous word", "Shift+W", lambda w: navigation.step_word(w.explorer, -1)
        ),
        "search": Command(
            "Search",
            "Ctrl+F",
            lambda w: _page(w).images.typed["search"].setFocus(),
            group_start=True,
        ),
        "clear": Command("Clear the selection", "Esc", lambda w: _page(w).escape()),
    },
    "Model": {
        **{name: _model(name, str(n)) for n, name in enumerate(catalogue.TRANSLATION_MODELS, 1)},
        "best": Command(
            "The best model here",
            "4",
            lambda w: w.explorer.set_model(model=w.explorer.dataset.best_model),
        ),
        "more": Command("More models", "M", lambda w: _page(w).toolbar.more.showMenu()),
        "own_model": Command("Load your own model…", "Ctrl+M", _load_model),
        "raise": Command(
            "Raise α", "]", lambda w: _page(w).toolbar.step_alpha(1), group_start=True
        ),
        "lower": Command("Lower α", "[", lambda w: _page(w).toolbar.step_alpha(-1)),
        "defaults": Command(
            "Default α and iterations",
            "D",
            lambda w: w.explorer.set_model(
                alpha=None, iterations=Settings.iterations, parameter=None
            ),
        ),
        "play": Command(
            "Play EM", "Space", lambda w: None, _iterates, toggles=True, group_start=True
        ),
        "step": Command("One more iteration", "N", lambda w: _page(w).player.step(), _iterates),
        "reset": Command(
            "Reset to the uniform table", "Shift+N", lambda w: _page(w).player.reset(), _iterates
        ),
        "pin": Command(
            "Pin this run",
            "P",
            lambda w: results.pin(w.explorer, results.run_on_screen(w.explorer)),
        ),
    },
    "Photo": {
        "colouring": Command(
            "Change the colouring",
            "C",
            lambda w: w.explorer.set_display(
                colour_by=navigation.following(
                    colourings(w.explorer), w.explorer.choices.display.colour_by
                )
            ),
        ),
        "aligned": Command("Align to keywords, or not", "A", lambda w: w.explorer.toggle_aligned()),
        "compare": Command(
            "Compare with", "B", lambda w: _page(w).photo.controls.compare.showMenu()
        ),
    },
    "View": {
        **{
            view.title: _show(view.title, f"Alt+{n}", False)
            for n, view in enumerate(BESIDE_PHOTO, 1)
        },
        **{
            view.title: _show(view.title, f"Ctrl+{n % 10}" * (n <= 10), n == 1)
            for n, view in enumerate(UNDER_PHOTO, 1)
        },
        "large_chart": Command(
            "Large chart", "G", lambda w: w.arrange(), toggles=True, group_start=True
        ),
    },
}

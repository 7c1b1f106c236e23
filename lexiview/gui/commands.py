"""Every command, once. The menus, the keys and the help sheet all come from this table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lexiview.explorer import editing, navigation, results
from lexiview.gui import prompts
from lexiview.gui.dialogs.keys import KeysDialog
from lexiview.gui.views import BESIDE_PHOTO, UNDER_PHOTO
from lexiview.gui.views.photo_controls import COLOURINGS, STYLES
from lexiview.models import catalogue
from lexiview.models.interface import Settings

if TYPE_CHECKING:
    from lexiview.gui.window import Window

Test = Callable[["Window"], object]


def _loaded(window: "Window") -> object:
    return window.explorer.frame


def _always(window: "Window") -> bool:
    return True


def _photos(window: "Window") -> object:
    return _loaded(window) and window.explorer.project.has_photos


def _several(window: "Window") -> object:
    return _loaded(window) and len(window.explorer.project.analyses) > 1


def _region(window: "Window") -> object:
    return _loaded(window) and window.explorer.selection.region is not None


def _iterates(window: "Window") -> object:
    return _loaded(window) and catalogue.kind_of(window.explorer.choices.settings.model).iterates


@dataclass(frozen=True)
class Command:
    title: str
    key: str
    run: Callable[["Window"], object]
    enabled: Test = _loaded
    toggles: bool = False
    group_start: bool = False


def _show(title: str, key: str, first: bool) -> Command:
    return Command(title, key, lambda w: w.bring_forward(title), group_start=first)


def _model(name: str, key: str) -> Command:
    return Command(catalogue.KINDS[name].title, key, lambda w: w.explorer.set_model(model=name))


MENUS: dict[str, dict[str, Command]] = {
    "File": {
        "open": Command("Open…", "Ctrl+O", prompts.open_file, _always),
        "open_folder": Command("Open folder…", "Ctrl+Shift+O", prompts.open_folder, _always),
        "sample": Command("Open the sample", "", lambda w: w.open(None), _always),
        "download": Command("Download Corel5k", "", lambda w: w.builder.download(), _always),
        "add_photos": Command(
            "Label new photos…", "Ctrl+I", prompts.add_photos, _photos, group_start=True
        ),
        "remove_added": Command(
            "Remove the new photos",
            "",
            lambda w: w.builder.remove_added_photos(),
            lambda w: _loaded(w) and w.explorer.project.listing.added.any(),
        ),
        "update": Command("Update from the source", "Ctrl+R", lambda w: w.builder.update()),
        "add_analysis": Command(
            "Analyse another way…", "", lambda w: w.builder.add_analysis(), _photos
        ),
        "remove_analysis": Command(
            "Remove this analysis…", "", lambda w: w.builder.remove_analysis(), _several
        ),
        "find_photos": Command("Find the photos…", "", lambda w: w.opener.find_photos(), _photos),
        "save_as": Command(
            "Save project as…", "Ctrl+Shift+S", lambda w: w.opener.save_as(), group_start=True
        ),
        "export": Command("Export…", "Ctrl+E", prompts.export),
        "figures": Command("Save every figure…", "", prompts.save_figures),
        "save_photo": Command("Save the overlay…", "Ctrl+S", lambda w: w.photo.save()),
        "quit": Command("Quit", "Ctrl+Q", lambda w: w.close(), _always, group_start=True),
    },
    "Edit": {
        "undo": Command(
            "Undo",
            "Ctrl+Z",
            lambda w: editing.undo(w.explorer),
            lambda w: _loaded(w) and w.explorer.history.undoable,
        ),
        "redo": Command(
            "Redo",
            "Ctrl+Shift+Z; Ctrl+Y",
            lambda w: editing.redo(w.explorer),
            lambda w: _loaded(w) and w.explorer.history.redoable,
        ),
        "copy_photo": Command("Copy the overlay", "Ctrl+C", lambda w: w.photo.copy()),
        "relabel": Command(
            "Relabel the region…",
            "L",
            lambda w: prompts.relabel(w, False),
            _region,
            group_start=True,
        ),
        "reject": Command("Reject the region", "X", lambda w: editing.reject(w.explorer), _region),
        "restore": Command(
            "Restore the region", "U", lambda w: editing.restore(w.explorer), _region
        ),
        "relabel_blob": Command(
            "Relabel its whole blob…",
            "Shift+L",
            lambda w: prompts.relabel(w, True),
            _region,
            group_start=True,
        ),
        "reject_blob": Command(
            "Reject its whole blob", "Shift+X", lambda w: editing.reject(w.explorer, True), _region
        ),
        "restore_blob": Command(
            "Restore its whole blob",
            "Shift+U",
            lambda w: editing.restore(w.explorer, True),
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
            prompts.rename,
            lambda w: _loaded(w) and w.explorer.word,
        ),
    },
    "Go": {
        "next_image": Command(
            "Next image", "Right", lambda w: navigation.step_image(w.explorer, 1)
        ),
        "previous_image": Command(
            "Previous image", "Left", lambda w: navigation.step_image(w.explorer, -1)
        ),
        "next_region": Command("Next region", ".", lambda w: w.step_region(1)),
        "previous_region": Command("Previous region", ",", lambda w: w.step_region(-1)),
        "next_word": Command("Next word", "W", lambda w: navigation.step_word(w.explorer, 1)),
        "previous_word": Command(
            "Previous word", "Shift+W", lambda w: navigation.step_word(w.explorer, -1)
        ),
        "search": Command(
            "Search", "Ctrl+F", lambda w: w.images.typed["search"].setFocus(), group_start=True
        ),
        "clear": Command("Clear the selection", "Esc", lambda w: w.escape()),
    },
    "Model": {
        **{name: _model(name, str(n)) for n, name in enumerate(catalogue.TRANSLATION_MODELS, 1)},
        "best": Command(
            "The best model here",
            "4",
            lambda w: w.explorer.set_model(model=w.explorer.project.best_model),
        ),
        "more": Command("More models", "M", lambda w: w.toolbar.more.showMenu()),
        "raise": Command("Raise α", "]", lambda w: w.toolbar.step_alpha(1), group_start=True),
        "lower": Command("Lower α", "[", lambda w: w.toolbar.step_alpha(-1)),
        "defaults": Command(
            "Default α and iterations",
            "D",
            lambda w: w.explorer.set_model(alpha=None, iterations=Settings.iterations),
        ),
        "play": Command(
            "Play EM", "Space", lambda w: None, _iterates, toggles=True, group_start=True
        ),
        "step": Command("One more iteration", "N", lambda w: w.player.step(), _iterates),
        "reset": Command(
            "Reset to the uniform table", "Shift+N", lambda w: w.player.reset(), _iterates
        ),
        "unlabelled": Command("Unlabelled regions…", "T", prompts.set_unlabelled, group_start=True),
        "features": Command(
            "Switch features",
            "F",
            lambda w: w.opener.open_analysis(
                navigation.following(w.explorer.project.analyses, w.explorer.project.analysis.name)
            ),
            _several,
        ),
        "pin": Command(
            "Pin this run",
            "P",
            lambda w: results.pin(w.explorer, results.run_on_screen(w.explorer)),
        ),
    },
    "Photo": {
        "style": Command(
            "Fill, outline or off",
            "O",
            lambda w: w.explorer.set_display(
                style=navigation.following(STYLES, w.explorer.choices.display.style)
            ),
        ),
        "colouring": Command(
            "Change the colouring",
            "C",
            lambda w: w.explorer.set_display(
                colour_by=navigation.following(COLOURINGS, w.explorer.choices.display.colour_by)
            ),
        ),
        "aligned": Command("Align to keywords, or not", "A", lambda w: w.explorer.toggle_aligned()),
        "compare": Command("Compare with", "B", lambda w: w.photo.controls.compare.showMenu()),
        "zoom_in": Command("Zoom in", "+; =", lambda w: w.photo.zoom(1.5), group_start=True),
        "zoom_out": Command("Zoom out", "-", lambda w: w.photo.zoom(1 / 1.5)),
        "zoom_fit": Command("Fit", "0", lambda w: w.photo.zoom(0)),
    },
    "View": {
        **{
            view.title: _show(view.title, f"Alt+{n}", False)
            for n, view in enumerate(BESIDE_PHOTO, 1)
        },
        **{
            view.title: _show(view.title, f"Ctrl+{n}", n == 1)
            for n, view in enumerate(UNDER_PHOTO, 1)
        },
        "large_chart": Command(
            "Large chart", "G", lambda w: w.arrange(), toggles=True, group_start=True
        ),
        "present": Command("Presentation mode", "F5", lambda w: w.arrange(), toggles=True),
    },
    "Help": {
        "lesson": Command(
            "Lesson: the common-word bias",
            "Ctrl+L",
            lambda w: w.lesson.run(w.commands["lesson"].isChecked()),
            _always,
            toggles=True,
        ),
        "next_step": Command(
            "Next step", "PgDown", lambda w: w.lesson.turn(1), lambda w: w.lesson.isVisible()
        ),
        "previous_step": Command(
            "Previous step", "PgUp", lambda w: w.lesson.turn(-1), lambda w: w.lesson.isVisible()
        ),
        "keys": Command(
            "Keys", "F1", lambda w: KeysDialog(w, w.menus).open(), _always, group_start=True
        ),
    },
}
COMMANDS = {name: command for menu in MENUS.values() for name, command in menu.items()}

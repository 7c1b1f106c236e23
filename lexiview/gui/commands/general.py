"""The commands of every task."""

from lexiview.explorer import navigation
from lexiview.gui.commands.command import (
    Command,
    Menus,
    always,
    has_analyses,
    has_photos,
    loaded,
)
from lexiview.gui.views.photo_controls import STYLES

MENUS: Menus = {
    "File": {
        "open": Command(
            "Open…",
            "Ctrl+O",
            lambda w: w.prompts.with_file("Open a project or a source", w.open),
            always,
        ),
        "open_folder": Command(
            "Open folder…",
            "Ctrl+Shift+O",
            lambda w: w.prompts.with_folder("Open a folder of photos", w.open),
            always,
        ),
        "sample": Command("Open the sample", "", lambda w: w.open(None), always),
        "download": Command("Download Corel5k", "", lambda w: w.builder.download(), always),
        "add_photos": Command(
            "Label new photos…",
            "Ctrl+I",
            lambda w: w.prompts.with_photos(w.builder.add_photos),
            has_photos,
            group_start=True,
        ),
        "remove_added": Command(
            "Remove the new photos",
            "",
            lambda w: w.builder.remove_added_photos(),
            lambda w: loaded(w) and w.explorer.dataset.listing.added.any(),
        ),
        "update": Command("Update from the source", "Ctrl+R", lambda w: w.builder.update()),
        "add_analysis": Command(
            "Analyse another way…", "", lambda w: w.builder.add_analysis(), has_photos
        ),
        "remove_analysis": Command(
            "Remove this analysis…", "", lambda w: w.builder.remove_analysis(), has_analyses
        ),
        "find_photos": Command(
            "Find the photos…", "", lambda w: w.opener.find_photos(), has_photos
        ),
        "save_as": Command(
            "Save project as…", "Ctrl+Shift+S", lambda w: w.opener.save_as(), group_start=True
        ),
        "import": Command(
            "Import labels from a file…",
            "",
            lambda w: w.prompts.with_file(
                "Import masks, or a project's work", w.prompts.import_labels
            ),
            has_photos,
        ),
        "import_folder": Command(
            "Import labels from a folder…",
            "",
            lambda w: w.prompts.with_folder("Import masks", w.prompts.import_labels),
            has_photos,
        ),
        "export": Command("Export…", "Ctrl+E", lambda w: w.prompts.export()),
        "figures": Command(
            "Save every figure…",
            "",
            lambda w: w.prompts.with_folder("Save every figure into", w.prompts.save_figures),
        ),
        "quit": Command("Quit", "Ctrl+Q", lambda w: w.close(), always, group_start=True),
    },
    "Edit": {
        "undo": Command(
            "Undo",
            "Ctrl+Z",
            lambda w: w.explorer.undo(),
            lambda w: loaded(w) and w.explorer.editor.status.undoable,
        ),
        "redo": Command(
            "Redo",
            "Ctrl+Shift+Z; Ctrl+Y",
            lambda w: w.explorer.redo(),
            lambda w: loaded(w) and w.explorer.editor.status.redoable,
        ),
    },
    "Go": {},
    "Model": {
        "unlabelled": Command(
            "Unlabelled regions…", "T", lambda w: w.prompts.set_unlabelled(), group_start=True
        ),
        "features": Command(
            "Switch features",
            "F",
            lambda w: w.opener.open_analysis(
                navigation.following(w.explorer.dataset.analyses, w.explorer.dataset.analysis.name)
            ),
            has_analyses,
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
        "zoom_in": Command("Zoom in", "+; =", lambda w: w.page.zoom(1.5)),
        "zoom_out": Command("Zoom out", "-", lambda w: w.page.zoom(1 / 1.5)),
        "zoom_fit": Command("Fit", "0", lambda w: w.page.zoom(0)),
    },
    "Tools": {},
    "View": {
        "teach": Command(
            "Lesson: the common-word bias",
            "F5; Ctrl+L",
            lambda w: w.explorer.toggle_teaching(),
            always,
        )
    },
    "Help": {"keys": Command("Keys", "F1", lambda w: w.show_keys(), always)},
}

"""The commands of the Label task."""

from typing import TYPE_CHECKING, cast

from lexiview.explorer import editing
from lexiview.explorer.tools import TOOLS, WORD_KEYS
from lexiview.gui.commands.command import Command, Host, Menus, loaded

if TYPE_CHECKING:
    from lexiview.gui.label.page import LabelPage


def _page(window: Host) -> "LabelPage":
    return cast("LabelPage", window.page)


def _reviewing(window: Host) -> object:
    return loaded(window) and _page(window).pane == "Review"


def _tool(name: str) -> Command:
    return Command(TOOLS[name].title, TOOLS[name].key, lambda w: _page(w).use_tool(name))


def _word(key: int) -> Command:
    return Command(
        f"Word {key}", str(key), lambda w: _page(w).use_key(key - 1), group_start=key == 1
    )


def _pane(title: str, key: int) -> Command:
    return Command(title, f"Ctrl+{key}", lambda w: _page(w).bring_forward(title))


MENUS: Menus = {
    "Edit": {
        "accept": Command("Accept and go on", "Return; Enter", lambda w: _page(w).go_on()),
        "reopen": Command(
            "Mark or unmark as reviewed",
            "Shift+R",
            lambda w: editing.toggle_reviewed(w.explorer),
            _reviewing,
        ),
        "clear_draft": Command(
            "Clear the draft", "Del", lambda w: _page(w).clear_draft(), _reviewing
        ),
        "add_keyword": Command(
            "Add a keyword…", "A", lambda w: _page(w).add_keyword(), group_start=True
        ),
        "exclude": Command("Exclude or include", "X", lambda w: _page(w).toggle_excluded()),
        "tick_all": Command(
            "Tick all or none",
            "Ctrl+A",
            lambda w: _page(w).tagging.tick_all(),
            lambda w: loaded(w) and _page(w).pane == "Tag",
        ),
        "rename_active": Command(
            "Rename or merge the word…",
            "F2",
            lambda w: w.prompts.rename(w.explorer.choices.active_word),
            lambda w: loaded(w) and w.explorer.choices.active_word,
        ),
    },
    "Go": {
        "next_photo": Command("Next", "Right", lambda w: _page(w).step(1)),
        "previous_photo": Command("Previous", "Left", lambda w: _page(w).step(-1)),
    },
    "Model": {
        "refine": Command("Refine the drafts", "Shift+F", lambda w: w.prompts.toggle_refining())
    },
    "Tools": {
        **{name: _tool(name) for name in TOOLS},
        "larger": Command(
            "Larger brush", "]", lambda w: _page(w).resize_brush(1), group_start=True
        ),
        "smaller": Command("Smaller brush", "[", lambda w: _page(w).resize_brush(-1)),
        "finish": Command(
            "Keep the shape",
            "Space",
            lambda w: _page(w).sketching("finish"),
            _reviewing,
            group_start=True,
        ),
        "step_back": Command(
            "Take back a point", "Backspace", lambda w: _page(w).sketching("step_back"), _reviewing
        ),
        "cancel": Command("Drop the shape", "Esc", lambda w: _page(w).escape()),
        "choose_word": Command(
            "Choose a word…", "L", lambda w: _page(w).choose_word(), group_start=True
        ),
        **{f"word {key}": _word(key) for key in range(1, WORD_KEYS + 1)},
    },
    "View": {
        title: _pane(title, key) for key, title in enumerate(("Tag", "Suggestions", "Review"), 1)
    },
}

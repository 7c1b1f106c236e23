"""The commands of the Teach task."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from lexiview.gui.commands.command import Command, Host, Menus, always
from lexiview.gui.saving import ask_save_path
from lexiview.locations import data_folder
from lexiview.progress import Progress

if TYPE_CHECKING:
    from lexiview.gui.teach.page import TeachPage

_TYPES = {"Animated GIF (*.gif)": ".gif", "Numbered frames, in a folder (*.png)": ".png"}


def _page(window: Host) -> "TeachPage":
    return cast("TeachPage", window.page)


def _save_film(name: str, window: Host) -> None:
    page, prompts = _page(window), window.prompts
    step, state, corpora, control = page.step, page.state, page.corpora, page.film_control(name)
    suggested = Path(f"{name}.gif".replace("α", "alpha").replace(" ", "-").lower())
    if not (control and (path := ask_save_path(prompts.window, suggested, _TYPES))):
        return

    as_gif = path.suffix.lower() == ".gif"
    target = path if as_gif else path.with_suffix("")

    def save(progress: Progress) -> int:
        from lexiview.export.animation import save_animation

        # The dialog has asked about replacing a file, but not a folder.
        return save_animation(target, step, state, control, corpora, 1280, as_gif, progress)

    prompts.operations.run("Saving", save, lambda _: prompts.banner.say(f"Saved {target}"))


def _saving(name: str, key: str, first: bool) -> Command:
    return Command(
        f"Save the {name}…",
        key,
        partial(_save_film, name),
        lambda w: _page(w).film_control(name),
        group_start=first,
    )


def _open_sandbox(window: Host) -> None:
    sandbox = _page(window).state.sandbox
    name = "-".join(["generated", *(f"{key}{value:g}" for key, value in vars(sandbox).items())])
    path = data_folder() / "sandboxes" / f"{name}.lexiview"

    def make(progress: Progress) -> Path:
        from lexiview.export.sandbox import write_project

        if not path.exists():
            write_project(sandbox, path, overwrite=True, progress=progress)
        return path

    window.prompts.operations.run("Drawing pictures", make, window.open)


def _turn(title: str, keys: str, way: int) -> Command:
    return Command(title, keys, lambda w: _page(w).turn(way), lambda w: _page(w).following(way))


def _nudge(title: str, key: str, way: int) -> Command:
    def nudge(window: Host) -> None:
        page = _page(window)
        if control := page.film_control():
            place = max(0, min(control.place(page.state) + way, len(control.values) - 1))
            page.change(**{control.name: control.values[place]})

    return Command(title, key, nudge, lambda w: _page(w).film_control())


MENUS: Menus = {
    "File": {
        "save_alpha": _saving("α drag", "Ctrl+S", True),
        "save_em": _saving("EM replay", "", False),
        "open_sandbox": Command("Open the sandbox as a project", "", _open_sandbox, always),
    },
    "Go": {
        "next_step": _turn("Next step", "PgDown; Right", 1),
        "previous_step": _turn("Previous step", "PgUp; Left", -1),
        "restart_step": Command(
            "Start the step again", "Home", lambda w: _page(w).go_to(_page(w).step), always
        ),
    },
    "View": {
        "stop_teaching": Command(
            "End the lesson", "Esc", lambda w: w.explorer.toggle_teaching(), always
        )
    },
    "Model": {
        "play_step": Command(
            "Play the slider", "Space", lambda w: _page(w).play(), lambda w: _page(w).film_control()
        ),
        "slider_up": _nudge("Raise the slider", "]", 1),
        "slider_down": _nudge("Lower the slider", "[", -1),
    },
}

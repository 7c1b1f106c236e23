"""The main window. It wires the parts together and holds no state of the project's."""

import time
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QByteArray, QTimer
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
    QKeySequence,
)
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QStackedWidget

from lexiview.explorer.explorer import Explorer
from lexiview.gui import theme
from lexiview.gui.commands import COMMANDS, TABLES
from lexiview.gui.dialogs.keys import KeysDialog
from lexiview.gui.explore.page import ExplorePage
from lexiview.gui.opener import Opener
from lexiview.gui.operations import Dispatcher, Meter, Operations
from lexiview.gui.page import TASKS, Page
from lexiview.gui.preferences import Preferences
from lexiview.gui.prompts import Prompts
from lexiview.gui.saving import Saver
from lexiview.gui.switch import Switch
from lexiview.gui.views.view import ViewContext
from lexiview.gui.welcome import Welcome
from lexiview.gui.widgets.banner import Banner
from lexiview.gui.widgets.controls import column, label, menu_text, panel, row, yielding
from lexiview.locations import RESOURCES, SAMPLE_FOLDER, SAMPLE_PROJECT
from lexiview.naming import amount
from lexiview.photos.suffixes import MEDIA_SUFFIXES
from lexiview.pipeline.sample import sample_copy
from lexiview.store.database import SUFFIX

if TYPE_CHECKING:
    from lexiview.gui.builder import Builder

_MILLISECONDS_TO_IDLE = 400


class Window(QMainWindow):
    """Its parts are public, for the commands to call."""

    def __init__(self) -> None:
        super().__init__()
        QApplication.setStyle("Fusion")
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        self.setAcceptDrops(True)
        self.preferences, self.banner, self._dispatcher = Preferences(), Banner(), Dispatcher()
        post, failed = self._dispatcher.post, self.banner.show_error
        self._redraw, self._idle = QTimer(self), QTimer(self)
        self.fit_meter = Meter(lambda: self.explorer.abandon_fit())
        self.explorer: Explorer = Explorer(post, failed, self.fit_meter.report)
        self.operations = Operations(post, failed, self._redraw.start)
        self.opener = Opener(
            self,
            self.explorer,
            self.operations,
            self.banner,
            self.preferences,
            lambda: self.builder.update(),
        )
        self.prompts = Prompts(self, self.explorer, self.operations, self.banner)
        self.saver = Saver(self, post, failed)
        self.lanes = *self.explorer.lanes, self.operations.lane, self.saver.lane

        self.commands: dict[str, QAction] = {}
        self.menus = {title: self._menu(title) for title in TABLES[None]}
        self._add_submenus()
        self._context = ViewContext(
            self.explorer,
            self.saver,
            self.commands,
            lambda title: self.page.bring_forward(title),
            lambda name: self.attempt(partial(self.opener.open_analysis, name)),
            self.prompts,
        )
        self._made: dict[str, Page] = {}
        self._laid_out: list[Page] = []
        self.switch = Switch(self.explorer.set_task)
        self.welcome = Welcome(
            self.windowIcon(), self.commands, self.preferences.recent(), self.open
        )
        self.pages, self._bars = QStackedWidget(), row()
        self.pages.addWidget(self.welcome)
        self.bar = panel(row(self.switch, self._bars, margin=7, spacing=14), "bar")
        layout = column(self.bar, self.banner, self.pages, spacing=0)
        layout.setStretch(2, 1)
        self.setCentralWidget(panel(layout))
        self.status = yielding(label(role="muted"))
        self.status.setIndent(6)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addWidget(self.status, 1)
        for meter in (self.fit_meter, self.operations.meter):
            self.statusBar().addPermanentWidget(meter)
            meter.hide()

        # However many changes one event makes, the views redraw once, after it.
        for timer, delay, slot in (
            (self._redraw, 0, self._refresh),
            (self._idle, _MILLISECONDS_TO_IDLE, self._use_idle_time),
        ):
            timer.setSingleShot(True)
            timer.setInterval(delay)
            timer.timeout.connect(slot)
        self.explorer.listeners.append(self._changed)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.arrange)
        room = self.screen().availableGeometry()
        # The title bar and the borders need room too.
        self.resize(min(1500, room.width() - 40), min(940, room.height() - 70))
        if isinstance(geometry := self.preferences.value("layout/window"), QByteArray):
            self.restoreGeometry(geometry)
        self._frame_drawn: object = None
        self._look: object = None
        self.arrange()

    @cached_property
    def builder(self) -> "Builder":
        """Its readers and vision code load only when first needed."""
        from lexiview.gui.builder import Builder
        from lexiview.gui.grower import Grower

        parts = self.explorer, self.operations, self.banner, self.opener
        grower = Grower(
            *parts, lambda text: self.statusBar().showMessage(text, 10_000), self._is_engaged
        )
        return Builder(self, *parts, grower)

    @property
    def redraw_due(self) -> bool:
        return self._redraw.isActive()

    @property
    def busy(self) -> bool:
        """Whether anything is yet to be computed or drawn."""
        return self.redraw_due or any(lane.busy for lane in self.lanes)

    def _is_engaged(self) -> bool:
        """Whether the user is in the middle of something that holds on to images' numbers."""
        asking = QApplication.activeModalWidget() or QApplication.activePopupWidget()
        return bool(asking or QApplication.mouseButtons() or self.page.is_engaged())

    def attempt(self, action: Callable[[], object]) -> None:
        with self.explorer.reporting():
            action()

    def open(self, path: Path | None) -> None:
        """A project, a source, or for None the sample. Whatever was being opened gives way."""
        if self.operations.title in ("Opening", "Reading"):
            self.operations.drop()
        self.banner.hide()
        with self.explorer.reporting():
            if path is None or path.resolve() in (
                SAMPLE_PROJECT.resolve(),
                SAMPLE_FOLDER.resolve(),
            ):
                self.opener.load(sample_copy)
            elif path.suffix.lower() == SUFFIX:
                self.opener.load(lambda: path)
            else:
                self.builder.import_source(path)

    @property
    def page(self) -> Page:
        """That of the task in force."""
        return self.page_of(self.explorer.choices.task)

    def page_of(self, task: str) -> Page:
        if task not in self._made:
            page = self._made[task] = TASKS[task].page(self._context)
            self.pages.addWidget(page)
            self._bars.addWidget(page.bar)
            page.bar.hide()
        return self._made[task]

    def show_keys(self) -> None:
        KeysDialog(self, self.menus).open()

    def arrange(self) -> None:
        """Apply the appearance and the layout switches."""
        look = self.preferences.appearance, QGuiApplication.styleHints().colorScheme()
        if look != self._look:
            self._look = look
            theme.apply(self, self.preferences.appearance)
        cast(ExplorePage, self.page_of("explore")).arrange(self.commands["large_chart"].isChecked())
        self._refresh()

    def join(self, seconds: float) -> bool:
        """After closing: whether every worker has ended within this time."""
        deadline = time.monotonic() + seconds
        return all(lane.join(max(deadline - time.monotonic(), 0)) for lane in self.lanes)

    def _menu(self, title: str) -> QMenu:
        menu = self.menuBar().addMenu(f"&{title}")
        for table in TABLES.values():
            menu.addSeparator()
            for name, command in table.get(title, {}).items():
                if command.group_start:
                    menu.addSeparator()
                action = self.commands[name] = QAction(command.title, self)
                action.setShortcuts(QKeySequence.listFromString(command.key) if command.key else [])
                action.setCheckable(command.toggles)
                action.triggered.connect(partial(self._run, name))
                menu.addAction(action)
        return menu

    def _run(self, name: str, checked: bool = False) -> None:
        if self.redraw_due:
            self._refresh()
        if self.commands[name].isEnabled():
            self.attempt(partial(COMMANDS[name][1].run, self))

    def _add_submenus(self) -> None:
        self.recent = QMenu("Open recent", self)
        self.recent.aboutToShow.connect(self._list_recent)
        self.menus["File"].insertMenu(self.commands["sample"], self.recent)
        self.menus["File"].addSeparator()
        self.menus["File"].addAction(self.commands["quit"])
        self.appearances, group = self.menus["View"].addMenu("Appearance"), QActionGroup(self)
        for name, title in {"system": "As the system", "light": "Light", "dark": "Dark"}.items():
            action = group.addAction(self.appearances.addAction(title))
            action.setCheckable(True)
            action.setChecked(name == self.preferences.appearance)
            action.triggered.connect(partial(self._set_appearance, name))

    def _set_appearance(self, name: str, checked: bool = True) -> None:
        self.preferences.setValue("appearance", name)
        self.arrange()

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self.preferences.recent():
            self.recent.addAction(
                menu_text(f"{path.stem}\t{path.parent}"), partial(self.open, path)
            )

    def _use_idle_time(self) -> None:
        self.explorer.use_idle_time()
        # One view at a time, and none beside a build's threads, so that it is never felt.
        free = self.explorer.frame and not self.operations.title
        if free and any(view.prepare() for view in self.page.views.values()):
            self._idle.start()

    def _changed(self) -> None:
        self._redraw.start()
        if self.explorer.frame is not self._frame_drawn:
            # At once, so that no view is painted or clicked with another frame's numbers.
            self._refresh()

    def _refresh(self) -> None:
        explorer, frame = self.explorer, self.explorer.frame
        self._frame_drawn = frame
        self._redraw.stop()
        page, task = self.page, explorer.choices.task
        for name, (own_task, command) in COMMANDS.items():
            action, offered = self.commands[name], own_task in (None, task)
            if offered or action.isVisible():
                action.setVisible(offered)
                action.setEnabled(offered and bool(command.enabled(self)))
        self.menus["Tools"].menuAction().setVisible(task == "label")
        if not explorer.fitting.busy and not explorer.outliner.busy:
            self.fit_meter.hide()
        self.statusBar().setVisible(task != "teach" or bool(self.operations.title))
        shown = page if frame or task == "teach" else self.welcome
        if shown is not self.pages.currentWidget():
            self.pages.setCurrentWidget(shown)
            # Else Qt hands the focus to a text field, which would swallow the keys.
            shown.setFocus()
        # Hidden first, since two bars at once would widen the window.
        for other in sorted(self._made.values(), key=lambda other: other is page):
            other.bar.setVisible(other is page)
        self.switch.show_task(task, explorer.tasks if frame else ())
        if frame and page not in self._laid_out:
            self._laid_out.append(page)
            page.restore(self.preferences)
        page.refresh()
        self.setWindowTitle(f"{frame.dataset.name} – LexiView" if frame else "LexiView")
        self.status.setText(describe_selection(explorer) if frame else "")
        self._idle.start()
        if not frame:
            self.welcome.show_state(
                self.operations.title or ("Training" if explorer.fitting.busy else None)
            )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        others = [path for path in paths if path.suffix.lower() not in MEDIA_SUFFIXES]
        if paths and (not others or (len(paths) > 1 and all(map(Path.is_dir, others)))):
            self.attempt(lambda: self.builder.add_photos(paths))
        elif others:
            self.open(max(others, key=lambda path: "train" in path.name.lower()))

    def closeEvent(self, event: QCloseEvent) -> None:
        for lane in self.lanes:
            lane.stop()
        self.commands["play"].setChecked(False)
        self.opener.release()
        self.preferences.setValue("layout/window", self.saveGeometry())
        for page in self._laid_out:
            page.store(self.preferences)
        self.preferences.sync()
        self.explorer.close()
        self._idle.stop()


def describe_selection(explorer: Explorer) -> str:
    dataset, image = explorer.dataset, explorer.selection.image
    parts = [
        dataset.names[image],
        "training image" if dataset.teaches[image] else "test image",
    ]
    if dataset.has_photos:
        parts.append("{} × {}".format(*dataset.listing.sizes[image]))
    parts.append(f"{amount(len(dataset.words), 'word')}, {dataset.analysis.blob_count:,} blobs")
    return "   ·   ".join(parts)

"""The main window. It wires the parts together and holds no state of the project's."""

import time
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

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

from lexiview.explorer import navigation
from lexiview.explorer.explorer import Explorer
from lexiview.gui import theme
from lexiview.gui.commands import COMMANDS, MENUS
from lexiview.gui.lesson import LessonStrip
from lexiview.gui.opener import Opener
from lexiview.gui.player import Player
from lexiview.gui.preferences import Preferences
from lexiview.gui.saving import Saver
from lexiview.gui.tasks import Dispatcher, Meter, Tasks
from lexiview.gui.toolbar import Toolbar
from lexiview.gui.views.images import ImagesView
from lexiview.gui.views.photo import PhotoView
from lexiview.gui.views.view import ViewContext
from lexiview.gui.welcome import Welcome
from lexiview.gui.widgets.banner import Banner
from lexiview.gui.widgets.controls import column, label, menu_text, panel, yielding
from lexiview.gui.workspace import Workspace
from lexiview.locations import RESOURCES, SAMPLE_FOLDER, SAMPLE_PROJECT
from lexiview.photos.suffixes import MEDIA_SUFFIXES
from lexiview.pipeline.sample import sample_copy
from lexiview.store.database import SUFFIX

if TYPE_CHECKING:
    from lexiview.gui.builder import Builder

_PRESENTATION_SCALE = 1.55
_MILLISECONDS_TO_IDLE = 400


class Window(QMainWindow):
    """Its parts are public, for the commands to call."""

    explorer: Explorer
    opener: Opener
    toolbar: Toolbar
    player: Player
    lesson: LessonStrip
    images: ImagesView
    photo: PhotoView
    menus: dict[str, QMenu]

    def __init__(self) -> None:
        super().__init__()
        QApplication.setStyle("Fusion")
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        self.setAcceptDrops(True)
        self.preferences, self.banner, self._dispatcher = Preferences(), Banner(), Dispatcher()
        post, failed = self._dispatcher.post, self.banner.show_error
        self._redraw, self._idle = QTimer(self), QTimer(self)
        self.fit_meter = Meter(lambda: self.explorer.abandon_fit())
        self.explorer = Explorer(post, failed, self.fit_meter.report)
        self.tasks = Tasks(post, failed, self._redraw.start)
        self.opener = Opener(self, self.explorer, self.tasks, self.banner, self.preferences)
        self.saver = Saver(self, post, failed)
        self.lanes = *self.explorer.lanes, self.tasks.lane, self.saver.lane

        self.commands: dict[str, QAction] = {}
        self.menus = {title: self._menu(title) for title in MENUS}
        self._add_submenus()
        self.player = Player(self.explorer, self.commands["play"])
        context = ViewContext(self.explorer, self.saver, self.commands, self.bring_forward)
        self.toolbar = Toolbar(
            self.explorer,
            self.commands["play"],
            lambda name: self.attempt(partial(self.opener.open_analysis, name)),
        )
        self.lesson, self.workspace = LessonStrip(context), Workspace(context)
        self.images, self.photo = self.workspace.images, self.workspace.photo
        self.welcome, self.pages = Welcome(self.windowIcon(), self.commands), QStackedWidget()
        self.pages.addWidget(self.welcome)
        self.pages.addWidget(self.workspace)
        layout = column(self.toolbar, self.banner, self.lesson, self.pages, spacing=0)
        layout.setStretch(3, 1)
        self.setCentralWidget(panel(layout))
        self.status = yielding(label(role="muted"))
        self.status.setIndent(6)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addWidget(self.status, 1)
        for meter in (self.fit_meter, self.tasks.meter):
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
        self.resize(min(1500, room.width()), min(940, room.height()))
        if isinstance(geometry := self.preferences.value("layout/window"), QByteArray):
            self.restoreGeometry(geometry)
        self._laid_out = False
        self._frame_drawn: object = None
        self._look: object = None
        self.arrange()

    @cached_property
    def builder(self) -> "Builder":
        """Its readers and vision code load only when first needed."""
        from lexiview.gui.builder import Builder

        return Builder(self, self.explorer, self.tasks, self.banner, self.opener)

    @property
    def redraw_due(self) -> bool:
        return self._redraw.isActive()

    @property
    def busy(self) -> bool:
        """Whether anything is yet to be computed or drawn."""
        return self.redraw_due or any(lane.busy for lane in self.lanes)

    def attempt(self, action: Callable[[], object]) -> None:
        with self.explorer.reporting():
            action()

    def open(self, path: Path | None) -> None:
        """A project, a source, or for None the sample. Whatever was being opened gives way."""
        if self.tasks.title in ("Opening", "Reading"):
            self.tasks.drop()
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

    def bring_forward(self, title: str) -> None:
        self.workspace.bring_forward(title)

    def step_region(self, step: int) -> None:
        navigation.step_region(self.explorer, step)
        self.bring_forward("Region")

    def escape(self) -> None:
        selection = self.explorer.selection
        if (
            selection.region is None
            and selection.word is None
            and self.commands["present"].isChecked()
        ):
            self.commands["present"].trigger()
        self.explorer.clear_selection()
        self.setFocus()

    def arrange(self) -> None:
        """Apply the appearance and the layout switches."""
        presenting = self.commands["present"].isChecked()
        look = self.preferences.appearance, presenting, QGuiApplication.styleHints().colorScheme()
        if look != self._look:
            self._look = look
            theme.apply(self, self.preferences.appearance, _PRESENTATION_SCALE if presenting else 1)
        self.toolbar.present(presenting)
        self.statusBar().setVisible(not presenting)
        self.workspace.arrange(presenting, self.commands["large_chart"].isChecked())
        self._refresh()

    def join(self, seconds: float) -> bool:
        """After closing: whether every worker has ended within this time."""
        deadline = time.monotonic() + seconds
        return all(lane.join(max(deadline - time.monotonic(), 0)) for lane in self.lanes)

    def _menu(self, title: str) -> QMenu:
        menu = self.menuBar().addMenu(f"&{title}")
        for name, command in MENUS[title].items():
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
            self.attempt(partial(COMMANDS[name].run, self))

    def _add_submenus(self) -> None:
        self.recent = QMenu("Open recent", self)
        self.recent.aboutToShow.connect(self._list_recent)
        self.menus["File"].insertMenu(self.commands["sample"], self.recent)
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
        self.explorer.fill_cache()
        # One view at a time, so that none takes long enough to be felt.
        if self.explorer.frame and any(view.prepare() for view in self.workspace.views.values()):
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
        for name, action in self.commands.items():
            action.setEnabled(bool(COMMANDS[name].enabled(self)))
        if not explorer.fitting.busy:
            self.fit_meter.hide()
        page = self.workspace if frame else self.welcome
        if page is not self.pages.currentWidget():
            self.pages.setCurrentWidget(page)
            # Else Qt hands the focus to a text field, which would swallow the keys.
            page.setFocus()
        self.lesson.refresh()
        self.toolbar.refresh()
        if frame and not self._laid_out:
            self._laid_out = True
            self.workspace.restore(self.preferences, self.width(), self.height())
        for view in self.workspace.views.values():
            view.refresh()
        self.setWindowTitle(f"{frame.project.name} – LexiView" if frame else "LexiView")
        self.status.setText(describe_selection(explorer) if frame else "")
        if frame:
            self._idle.start()
        else:
            self.welcome.show_state(
                self.tasks.title or ("Training" if explorer.fitting.busy else None)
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
        if self._laid_out:
            self.workspace.store(self.preferences)
        self.preferences.sync()
        self.explorer.close()
        self._idle.stop()


def describe_selection(explorer: Explorer) -> str:
    project, image = explorer.project, explorer.selection.image
    parts = [
        project.names[image],
        "test image" if project.listing.is_test[image] else "training image",
    ]
    if project.has_photos:
        parts.append("{} × {}".format(*project.listing.sizes[image]))
    parts.append(f"{len(project.words):,} words, {project.analysis.blob_count:,} blobs")
    return "   ·   ".join(parts)

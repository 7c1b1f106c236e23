"""The Explore task: thumbnails, photo and details in a row, and the charts beneath."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QSplitter, QTabWidget

from lexiview.explorer import navigation
from lexiview.gui.page import Page
from lexiview.gui.player import Player
from lexiview.gui.preferences import Preferences
from lexiview.gui.toolbar import Toolbar
from lexiview.gui.views import BESIDE_PHOTO, UNDER_PHOTO
from lexiview.gui.views.images import ImagesView
from lexiview.gui.views.photo import PhotoView
from lexiview.gui.views.view import ViewContext
from lexiview.gui.widgets.controls import column


class Workspace(Page):
    title = "Explore"
    summary = "See why a region has its word, and compare models"

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        play = context.actions["play"]
        self.player = Player(self.explorer, play)
        self.bar = self.toolbar = Toolbar(self.explorer, play, context.open_analysis)
        self.rows = QSplitter(Qt.Orientation.Vertical)
        self.setLayout(column(self.rows))
        self.images, self.photo = ImagesView(context), PhotoView(context)
        self.views = {view.title: view for view in (self.images, self.photo)}
        self.beside, self.under = QTabWidget(), QTabWidget()
        for tabs, kinds in ((self.beside, BESIDE_PHOTO), (self.under, UNDER_PHOTO)):
            tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.NoFocus)
            tabs.currentChanged.connect(lambda _, tabs=tabs: tabs.currentWidget().refresh())
            for kind in kinds:
                self.views[kind.title] = kind(context)
                tabs.addTab(self.views[kind.title], kind.title)
        self.top = QSplitter()
        for part in (self.images, self.photo, self.beside):
            self.top.addWidget(part)
        self.rows.addWidget(self.top)
        self.rows.addWidget(self.under)
        self.top.setStretchFactor(1, 1)
        self.top.setCollapsible(1, False)
        for splitter in (self.rows, self.top):
            splitter.setHandleWidth(1)

    def refresh(self) -> None:
        self.toolbar.refresh()
        super().refresh()

    def zoom(self, factor: float) -> None:
        self.photo.zoom(factor)

    def step_region(self, step: int) -> None:
        navigation.step_region(self.explorer, step)
        self.bring_forward("Region")

    def escape(self) -> None:
        self.explorer.clear_selection()
        self.window().setFocus()

    def bring_forward(self, title: str) -> None:
        for tabs in (self.beside, self.under):
            if tabs.indexOf(self.views[title]) >= 0:
                tabs.setCurrentWidget(self.views[title])

    def arrange(self, large_chart: bool) -> None:
        self.top.setVisible(not large_chart)

    def restore(self, preferences: Preferences) -> None:
        width, height = self.window().width(), self.window().height()
        side = max(width - 1366, 0) // 5
        self.top.setSizes([258 + side, width - 652 - 2 * side, 392 + side])
        chart = 236 + max(height - 768, 0) // 5
        self.rows.setSizes([height - 88 - chart, chart])
        for name, splitter in (("rows", self.rows), ("columns", self.top)):
            if isinstance(state := preferences.value(f"layout/{name}"), QByteArray):
                splitter.restoreState(state)
        for name in ("beside", "under"):
            if (title := preferences.value(f"layout/{name}")) in self.views:
                self.bring_forward(str(title))

    def store(self, preferences: Preferences) -> None:
        self.arrange(large_chart=False)
        preferences.setValue("layout/rows", self.rows.saveState())
        preferences.setValue("layout/columns", self.top.saveState())
        for name, tabs in (("beside", self.beside), ("under", self.under)):
            preferences.setValue(f"layout/{name}", tabs.tabText(tabs.currentIndex()))

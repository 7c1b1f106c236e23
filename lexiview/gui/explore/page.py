"""The Explore task: thumbnails, photo and details in a row, and the charts beneath."""

from PySide6.QtCore import QByteArray, QSignalBlocker, Qt
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabWidget

from lexiview.explorer import navigation, results
from lexiview.gui.explore.player import Player
from lexiview.gui.explore.toolbar import Toolbar
from lexiview.gui.page import Page
from lexiview.gui.preferences import Preferences
from lexiview.gui.views import BESIDE_PHOTO, UNDER_PHOTO
from lexiview.gui.views.blobs import BlobView
from lexiview.gui.views.images import ImagesView
from lexiview.gui.views.photo import PhotoView
from lexiview.gui.views.view import View, ViewContext
from lexiview.gui.widgets.controls import column
from lexiview.gui.widgets.veil import Veil
from lexiview.models.catalogue import kind_of
from lexiview.models.interface import Settings
from lexiview.pipeline.prediction import Prediction


class ExplorePage(Page):
    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        play = context.actions["play"]
        self.player = Player(self.explorer, play)
        self.bar = self.toolbar = Toolbar(
            self.explorer, play, context.actions["own_model"], context.open_analysis
        )
        self.rows = QSplitter(Qt.Orientation.Vertical)
        self.setLayout(column(self.rows))
        self.images, self.photo, self.blob = (
            ImagesView(context),
            PhotoView(context),
            BlobView(context),
        )
        self.views = {view.title: view for view in (self.images, self.photo, self.blob)}
        self.centre = QStackedWidget()
        self.centre.addWidget(self.photo)
        self.centre.addWidget(self.blob)
        self.beside, self.under = QTabWidget(), QTabWidget()
        self._wanted: dict[QTabWidget, View] = {}
        """The tabs that the user chose, which return when they apply again."""
        self._compared: list[str] = []
        self._charts_lead = False
        for tabs, kinds in ((self.beside, BESIDE_PHOTO), (self.under, UNDER_PHOTO)):
            tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.NoFocus)
            for kind in kinds:
                self.views[kind.title] = kind(context)
                tabs.addTab(self.views[kind.title], kind.title)
            tabs.currentChanged.connect(lambda n, tabs=tabs: self.bring_forward(tabs.tabText(n)))
        self.top = QSplitter()
        for part in (self.images, self.centre, self.beside):
            self.top.addWidget(part)
        self.rows.addWidget(self.top)
        self.rows.addWidget(self.under)
        self.top.setStretchFactor(1, 1)
        self.top.setCollapsible(1, False)
        for splitter in (self.rows, self.top):
            splitter.setHandleWidth(1)
        self.veil = Veil(self)

    def refresh(self) -> None:
        explorer, stale, slow = self.explorer, "", False
        self.toolbar.refresh()
        if explorer.frame:
            self._choose_views()
            shown, chosen = explorer.shown.prediction, explorer.choices.settings
            if explorer.fitting.busy and not _asks_for(chosen, shown):
                kind = kind_of(chosen.model)
                stale = f"Training {kind.title}… This is still {shown.caption}."
                slow = kind.slow and chosen.model != shown.settings.model
        self.veil.say(stale, at_once=slow)
        super().refresh()

    def _choose_views(self) -> None:
        """A view with nothing to show gives its room away."""
        explorer, centre = self.explorer, self.blob if self.blob.applies() else self.photo
        if centre is not self.centre.currentWidget():
            self.centre.setCurrentWidget(centre)
            if centre is self.blob:
                self.context.actions["large_chart"].setChecked(False)
                self.arrange(large_chart=False)
        compared = results.models_beside(explorer)
        if len(compared) > len(self._compared) and not self.views["Results"].isVisible():
            self._wanted[self.under] = self.views["Differences"]
        self._compared = compared
        for tabs, kinds in ((self.beside, BESIDE_PHOTO), (self.under, UNDER_PHOTO)):
            wanted = self._wanted.setdefault(tabs, self.views[kinds[0].title])
            applies = [self.views[kind.title].applies() for kind in kinds]
            with QSignalBlocker(tabs):
                for place, shown in enumerate(applies):
                    if shown != tabs.isTabVisible(place):
                        tabs.setTabVisible(place, shown)
                place = tabs.indexOf(wanted)
                tabs.setCurrentIndex(place if applies[place] else applies.index(True))
        if self._charts_lead == explorer.dataset.has_photos:
            # A corpus of blobs has nothing to look at but its charts.
            self._charts_lead = not self._charts_lead
            self._share_rows()

    def resizeEvent(self, event: object) -> None:
        self.veil.setGeometry(self.rect())

    def zoom(self, factor: float) -> None:
        self.photo.zoom(factor)

    def step_region(self, step: int) -> None:
        navigation.step_region(self.explorer, step)
        self.bring_forward("Region")

    def escape(self) -> None:
        self.explorer.clear_selection()
        self.window().setFocus()

    def bring_forward(self, title: str) -> None:
        view = self.views[title]
        for each in filter(None, (view, self.views.get(view.companion))):
            for tabs in (self.beside, self.under):
                if tabs.indexOf(each) >= 0:
                    self._wanted[tabs] = each
        self.explorer.notify()

    def arrange(self, large_chart: bool) -> None:
        self.top.setVisible(not large_chart)

    def _share_rows(self) -> None:
        height = self.window().height()
        chart = height // 2 - 20 if self._charts_lead else 244 + max(height - 768, 0) // 5
        self.rows.setSizes([height - 88 - chart, chart])

    def restore(self, preferences: Preferences) -> None:
        width = self.window().width()
        side = max(width - 1366, 0) // 5
        self.top.setSizes([258 + side, width - 652 - 2 * side, 392 + side])
        self._share_rows()
        for name, splitter in (("rows", self.rows), ("columns", self.top)):
            if isinstance(state := preferences.value(f"layout/{name}"), QByteArray):
                splitter.restoreState(state)
        for name, tabs in (("beside", self.beside), ("under", self.under)):
            if (view := self.views.get(str(preferences.value(f"layout/{name}")))) and tabs.indexOf(
                view
            ) >= 0:
                self._wanted[tabs] = view

    def store(self, preferences: Preferences) -> None:
        self.arrange(large_chart=False)
        if not self._charts_lead:
            preferences.setValue("layout/rows", self.rows.saveState())
        preferences.setValue("layout/columns", self.top.saveState())
        for name, tabs in (("beside", self.beside), ("under", self.under)):
            preferences.setValue(f"layout/{name}", tabs.tabText(tabs.currentIndex()))


def _asks_for(chosen: Settings, shown: Prediction) -> bool:
    return chosen.model == shown.settings.model and shown.dataset.resolve(chosen) == shown.settings

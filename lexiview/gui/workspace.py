"""Where the views sit: thumbnails, photo and details in a row, and the charts beneath."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QSplitter, QTabWidget

from lexiview.gui.preferences import Preferences
from lexiview.gui.views import BESIDE_PHOTO, UNDER_PHOTO
from lexiview.gui.views.images import ImagesView
from lexiview.gui.views.photo import PhotoView
from lexiview.gui.views.view import View, ViewContext


class Workspace(QSplitter):
    def __init__(self, context: ViewContext) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.images, self.photo = ImagesView(context), PhotoView(context)
        self.views: dict[str, View] = {view.title: view for view in (self.images, self.photo)}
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
        self.addWidget(self.top)
        self.addWidget(self.under)
        self.top.setStretchFactor(1, 1)
        self.top.setCollapsible(1, False)
        for splitter in (self, self.top):
            splitter.setHandleWidth(1)

    def bring_forward(self, title: str) -> None:
        for tabs in (self.beside, self.under):
            if tabs.indexOf(self.views[title]) >= 0:
                tabs.setCurrentWidget(self.views[title])

    def arrange(self, presenting: bool, large_chart: bool) -> None:
        self.top.setVisible(not large_chart)
        self.images.setVisible(not presenting)
        self.beside.setVisible(not presenting)
        self.under.tabBar().setVisible(not presenting)
        self.photo.present(presenting)
        # A projector is wide and short, so there the photo and the chart stand side by side.
        orientation = Qt.Orientation.Horizontal if presenting else Qt.Orientation.Vertical
        if orientation != self.orientation():
            if presenting:
                self._usual_sizes = self.sizes()
            self.setOrientation(orientation)
            self.setSizes([4500, 5500] if presenting else self._usual_sizes)

    def restore(self, preferences: Preferences, width: int, height: int) -> None:
        side = max(width - 1366, 0) // 5
        self.top.setSizes([258 + side, width - 652 - 2 * side, 392 + side])
        chart = 236 + max(height - 768, 0) // 5
        self.setSizes([height - 88 - chart, chart])
        for name, splitter in (("rows", self), ("columns", self.top)):
            if isinstance(state := preferences.value(f"layout/{name}"), QByteArray):
                splitter.restoreState(state)
        for name in ("beside", "under"):
            if (title := preferences.value(f"layout/{name}")) in self.views:
                self.bring_forward(str(title))

    def store(self, preferences: Preferences) -> None:
        self.arrange(presenting=False, large_chart=False)
        preferences.setValue("layout/rows", self.saveState())
        preferences.setValue("layout/columns", self.top.saveState())
        for name, tabs in (("beside", self.beside), ("under", self.under)):
            preferences.setValue(f"layout/{name}", tabs.tabText(tabs.currentIndex()))

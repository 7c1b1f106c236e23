"""Someone at the window, with a mouse and a keyboard."""

import time
import warnings

import numpy as np
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog
from scipy import ndimage

from lexiview.gui.window import Window

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
RIGHT = Qt.MouseButton.RightButton


def pixels(widget):
    """(height, width, 3) as rendered."""
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


def has_colour(widget, colour):
    return (pixels(widget) == list(bytes.fromhex(colour[1:]))).all(axis=2).any()


def point_of(axes, x, y):
    """Where a plot's data coordinates are in its viewport."""
    return axes.mapFromScene(axes.box.mapViewToScene(QPointF(x, y)))


class User:
    def __init__(self):
        self.window = Window()
        self.explorer, self.explore = self.window.explorer, self.window.page_of("explore")
        self.window.resize(1366, 768)
        self.window.show()
        self.activate()

    def activate(self):
        self.window.activateWindow()
        assert QTest.qWaitForWindowActive(self.window)
        # Without a window manager, nothing takes the focus back from a menu that has closed.
        with warnings.catch_warnings(action="ignore"):
            QApplication.setActiveWindow(self.window)

    def wait(self, condition):
        deadline = time.monotonic() + 100
        QApplication.processEvents()
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.001)
            QApplication.processEvents()

    def settle(self):
        # Painting asks for thumbnails, so being idle once is not yet being done.
        for _ in range(3):
            self.wait(lambda: not self.window.busy)
        return self

    def open(self, path, task="explore"):
        self.window.open(path)
        return self.settle().switch_to(task)

    def switch_to(self, task):
        if task and self.explorer.frame and self.explorer.choices.task != task:
            self.click(self.window.switch.buttons[task])
        return self

    def leave(self):
        self.window.close()
        assert self.window.join(60)

    def view(self, title):
        """Clicks its tab."""
        explore = self.explore
        for tabs in (explore.beside, explore.under):
            if (place := tabs.indexOf(explore.views[title])) >= 0:
                self.click(tabs.tabBar(), tabs.tabBar().tabRect(place).center())
        return explore.views[title]

    @property
    def message(self):
        return self.window.banner.text.text() if self.window.banner.isVisible() else ""

    @property
    def dialog(self):
        return next((d for d in self.window.findChildren(QDialog) if d.isVisible()), None)

    @property
    def canvas(self):
        return self.explore.photo.canvases[0]

    def stale_views(self):
        views = self.window.page.views
        return [title for title, view in views.items() if view.isVisible() and not view.is_current]

    def click(self, widget, point=None):
        assert widget.isVisible()
        QTest.mouseClick(
            widget, LEFT, PLAIN, point or QPoint(min(10, widget.width() // 2), widget.height() // 2)
        )
        self.settle()

    def press(self, *keys):
        for key in keys:
            if not self.dialog:
                self.activate()
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(key))
            self.settle()

    def type(self, field, text, enter=False):
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, text)
        if enter:
            QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def choose(self, choice, value):
        for _ in range(choice.count()):
            if gap := choice.findData(value) - choice.currentIndex():
                QTest.keyClick(choice, Qt.Key.Key_Down if gap > 0 else Qt.Key.Key_Up)
                self.settle()
        assert choice.value == value

    def pick(self, menu, start):
        """Clicks the entry of a menu whose text starts so."""
        menu.popup(self.window.pos())
        action = next(action for action in menu.actions() if action.text().startswith(start))
        self.click(menu, menu.actionGeometry(action).center())

    def point_in(self, region, canvas=None):
        canvas = canvas or self.canvas
        inside = np.pad(canvas.scene.picture.stencil.regions == region, 1)
        depth = ndimage.distance_transform_cdt(inside)[1:-1, 1:-1]
        y, x = np.divide(np.unravel_index(depth.argmax(), depth.shape), depth.shape)
        box = canvas.photo_rect()
        return QPointF(box.left() + x * box.width(), box.top() + y * box.height()).toPoint()

    def click_region(self, region=None):
        """By default the largest. Returns its number in the project."""
        span = self.explorer.shown.labels.dataset.span(self.explorer.selection.image)
        if region is None:
            region = int(self.explorer.dataset.images.areas[span].argmax())
        self.click(self.canvas, self.point_in(region))
        return span.start + region

    def click_plot(self, axes, x, y=None):
        y = np.mean(axes.box.viewRange()[1]) if y is None else y
        self.click(axes.viewport(), point_of(axes, x, y))

    def click_cell(self, grid, place):
        grid.reveal(place)
        self.click(grid.viewport(), grid.cell(place).center().toPoint())

    def click_row(self, sheet, row):
        self.click(
            sheet.table.viewport(), sheet.table.visualRect(sheet.rows.index(row, 0)).center()
        )

    def wheel(self, widget, point, notches):
        turn = QPoint(0, 120 * notches)
        phase = Qt.ScrollPhase.NoScrollPhase
        QApplication.sendEvent(
            widget,
            QWheelEvent(
                point,
                widget.mapToGlobal(point),
                QPoint(),
                turn,
                Qt.MouseButton.NoButton,
                PLAIN,
                phase,
                False,
            ),
        )
        self.settle()

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(
                self.window, kind(QPointF(400, 300), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
            )
        self.settle()

    def slider_point(self, stop):
        slider = self.explore.toolbar.slider
        return QPoint(
            round(9 + stop / slider.maximum() * (slider.width() - 18)), slider.height() // 2
        )

    @property
    def label(self):
        """The Label task's page."""
        return self.window.page_of("label")

    def _on_easel(self, point):
        return self.label.review.easel.place_of(point).toPoint()

    def click_photo(self, x, y, button=LEFT):
        """In the Label task, at a point in the original's pixels."""
        self.drag_photo([(x, y)], button)

    def drag_photo(self, points, button=LEFT):
        easel = self.label.review.easel
        QTest.mousePress(easel, button, PLAIN, self._on_easel(points[0]))
        for point in points[1:]:
            QTest.mouseMove(easel, self._on_easel(point))
        QTest.mouseRelease(easel, button, PLAIN, self._on_easel(points[-1]))
        self.settle()

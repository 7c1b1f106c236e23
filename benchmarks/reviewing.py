"""A scripted reviewer at the real window, and how fast the Label task answers.

    python -m benchmarks.reviewing [reviewer] [learning] [brush]

The reviewer sees the true masks, and acts only by clicks and keys. Every click, drag and key press
counts as an action, and so does typing a word's name.
"""

import gc
import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from scipy import ndimage

import lexiview
from benchmarks.corpora import copy_of
from benchmarks.estimate import iou_of, true_words
from lexiview.document.masks import VOID
from lexiview.locations import SAMPLE_FOLDER
from lexiview.sources.masks import load_labels
from tests.gui.user import LEFT, PLAIN, RIGHT, User

PHOTOS, GOOD_ENOUGH, MOST_ACTIONS = 25, 0.88, 14


def deepest(area: np.ndarray) -> tuple[float, float]:
    depth = ndimage.distance_transform_edt(np.pad(area, 1))[1:-1, 1:-1]
    y, x = np.unravel_index(depth.argmax(), depth.shape)
    return x + 0.5, y + 0.5


class Reviewer:
    def __init__(self, project) -> None:
        self.project, self.actions = project, 0
        self.user = User().open(project.path, "label")

    def press(self, key: str) -> None:
        self.actions += 1
        self.user.press(key)

    def click(self, *points, button=LEFT) -> None:
        self.actions += 1
        self.user.drag_photo(points, button)

    def tool(self, name: str, key: str) -> None:
        if self.user.explorer.choices.tool != name:
            self.press(key)

    def keep_as(self, word: str) -> None:
        words = self.user.label.words.words
        if word in words[:9]:
            self.press(str(words.index(word) + 1))
        else:
            self.press("L")
            self.actions += 1
            self.user.type(self.user.dialog.word, word, enter=True)

    def shown(self, image: int) -> np.ndarray:
        return self.user.explorer.shown.labels.segmentation(image).pixels().words

    def outline(self, target: np.ndarray, scored: np.ndarray, word: str) -> None:
        """A box, and then up to two clicks in the middle of the largest error."""
        self.tool("outline", "S")
        ((rows, columns),) = ndimage.find_objects(target.view(np.uint8))
        self.click((columns.start, rows.start), (columns.stop, rows.stop))
        for _ in range(2):
            mask = self.user.label.review.tool.sketch.mask
            mask = np.asarray(Image.fromarray(mask).resize(target.shape[::-1])) & scored
            if (mask & target).sum() >= GOOD_ENOUGH * (mask | target).sum():
                break
            missed = (target & ~mask).sum() > (mask & ~target).sum()
            error = target & ~mask if missed else mask & ~target
            self.click(deepest(error), button=LEFT if missed else RIGHT)
        self.keep_as(word)

    def review(self, image: int, truth: np.ndarray) -> tuple[float, float]:
        """Each turn mends the error that costs most. Returns the IoU before and after."""
        album, scored, names = self.project.dataset.album, truth != VOID, self.project.class_names
        things = load_labels(album.entry(image).mask, album.listing.size(image))[1]
        waiting = [things == n for n in np.unique(things[scored]) if n]
        last, before, cleared = self.actions + MOST_ACTIONS, iou_of(self.shown(image), truth), False
        while (
            self.actions < last and (now := iou_of(shown := self.shown(image), truth)) < GOOD_ENOUGH
        ):
            gains = [iou_of(np.where(thing, truth, shown), truth) - now for thing in waiting]
            # An outline replaces the draft's fringe, so it mends a word's stray pixels too.
            for n, thing in enumerate(waiting):
                word = truth[thing][0]
                mended = np.where(thing, word, shown * ((shown != word) | (truth == word)))
                share = thing.sum() / (truth == word).sum()
                gains[n] = max(gains[n], (iou_of(mended, truth) - now) * share)
            wipe = iou_of(shown * np.any([things < 0, *self._done(image)], axis=0), truth) - now
            if not cleared and wipe > max([0.01, *np.divide(gains, 2)]):
                cleared = True
                self.press("Del")
            elif gains and max(gains) > 0.01:
                thing = waiting.pop(int(np.argmax(gains)))
                self.outline(thing, scored, names[truth[thing][0]])
            else:
                break
        self.press("Return")
        return before, iou_of(self.shown(image), truth)

    def _done(self, image: int) -> list[np.ndarray]:
        shown = self.user.explorer.shown.labels.segmentation(image)
        return [shown.spread(shown.corrected)]


def reviewer() -> None:
    with TemporaryDirectory() as folder:
        person, scores = Reviewer(project := copy_of("voc", folder)), []
        user, queue = person.user, person.user.explorer.shown.images.tolist()
        for place, image in enumerate(queue):
            if len(scores) < PHOTOS and (truth := true_words(project, image)) is not None:
                if user.explorer.selection.image != image:
                    # Most of the queue has no true mask, and is passed over.
                    person.actions += 1
                    user.click_cell(user.label.queue.grid, place)
                scores.append(person.review(image, truth))
                print(
                    f"{project.names[image]}: {scores[-1][0]:.2f} → {scores[-1][1]:.2f}",
                    person.actions,
                )
        user.leave()
    before, after = np.mean(scores, axis=0)
    print(f"reviewer: {PHOTOS} photos, IoU {before:.3f} → {after:.3f}, {person.actions} actions")


def learning() -> None:
    """From the release of a click to the frame that has learnt from it, on the photos in sight."""
    for name in ("voc", "corel5k-photos"):
        with TemporaryDirectory() as folder:
            user, seconds, whole = User().open(copy_of(name, folder).path, "label"), [], []
            easel = user.label.review.easel
            for _ in range(9):
                user.press("Return")
                before, started = user.explorer.shown.prediction, time.perf_counter()
                QTest.mouseClick(easel, RIGHT, PLAIN, easel.rect().center())
                user.wait(lambda: user.explorer.shown.prediction is not before)  # noqa: B023
                seconds.append(time.perf_counter() - started)
                user.wait(lambda: not user.explorer.shown.before)  # noqa: B023
                whole.append(time.perf_counter() - started)
                user.settle()
            user.leave()
        print(
            f"learning: {name}: a correction reaches the photos in sight in "
            f"{statistics.median(seconds):.2f} s, and all in {statistics.median(whole):.2f} s"
        )


def brush() -> None:
    with TemporaryDirectory() as folder:
        photo = Image.open(SAMPLE_FOLDER / "images/alpaca.jpg").resize((6000, 4000))
        photo.save(Path(folder, "large.jpg"))
        project = lexiview.build(folder, Path(folder, "p.lexiview"), words="alpaca")
        user = User().open(project.path, "label")
        user.press("B")
        easel, moves, releases = user.label.review.easel, [], []
        for turn in range(5):
            path = [(300 + 27 * n, 2000 + 1500 * np.sin(n / 20 + turn)) for n in range(200)]
            points = [easel.place_of(point).toPoint() for point in path]
            QTest.mousePress(easel, LEFT, PLAIN, points[0])
            for point in points:
                started = time.perf_counter()
                QTest.mouseMove(easel, point)
                easel.repaint()
                moves.append(time.perf_counter() - started)
            started = time.perf_counter()
            QTest.mouseRelease(easel, LEFT, PLAIN, points[-1])
            releases.append(time.perf_counter() - started)
            user.settle()
        user.leave()
    print(
        f"brush: 24 megapixels: a move is drawn in {1000 * np.quantile(moves, 0.95):.1f} ms (95%), "
        f"and a stroke across it is saved in {1000 * statistics.median(releases):.0f} ms"
    )


if __name__ == "__main__":
    application = QApplication([])
    gc.disable()
    for part in sys.argv[1:] or ("reviewer", "learning", "brush"):
        {"reviewer": reviewer, "learning": learning, "brush": brush}[part]()

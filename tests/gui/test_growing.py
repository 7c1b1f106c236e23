"""Working on a folder while it builds."""

import threading

import numpy as np
import pytest

import lexiview
from lexiview.explorer import preview
from lexiview.pipeline import staging
from lexiview.pipeline.homes import new_home
from lexiview.sources import folder as folders
from tests.gui.user import RIGHT
from tests.stripes import COLOURS, paint, read_rows, write_rows
from tests.work import named

PAIRS = [(left, right) for left in COLOURS for right in COLOURS if left != right]


class Gate:
    """Lets the first instalment be analysed, and holds up the rest."""

    def __init__(self, monkeypatch):
        self.opened, passes, examine = threading.Event(), iter(range(6)), staging.examine

        def held(*arguments):
            if next(passes, None) is None:
                assert self.opened.wait(100)
            return examine(*arguments)

        monkeypatch.setattr(staging, "examine", held)
        for name in ("_FEWEST", "_MOST"):
            monkeypatch.setattr(preview, name, 6)


@pytest.fixture
def gate(monkeypatch):
    gate = Gate(monkeypatch)
    yield gate
    gate.opened.set()


def folder_of(tmp_path, tagged=True):
    rows = []
    for n in range(60):
        left, right = PAIRS[n % len(PAIRS)]
        paint(tmp_path / "photos" / f"{n:02}.png", left, right, (120 + 2 * n, 80))
        rows.append([f"{n:02}.png", f"{left}; {right}" + "; rare" * (n == 59), "", ""])
    if tagged:
        write_rows(tmp_path / "photos", rows)
    return tmp_path / "photos"


def start(arrive, folder):
    """Someone who has dropped the folder, and does not wait for the build."""
    user = arrive()
    user.drop(folder)
    user.choose(user.dialog.features, "classic")
    lanes, building = user.window.lanes, user.window.operations.lane
    user.window.lanes = tuple(lane for lane in lanes if lane is not building)
    user.click(user.dialog.go)
    user.wait(lambda: user.explorer.frame)
    user.lanes = lanes
    user.activate()
    return user.settle()


def finish(user, gate):
    user.window.lanes = user.lanes
    gate.opened.set()
    user.settle()


def name_shown(user):
    return user.explorer.dataset.names[user.explorer.selection.image]


def test_corrections_during_the_build_stay_and_the_rest_is_what_the_command_line_builds(
    arrive, tmp_path, gate
):
    user = start(arrive, folder := folder_of(tmp_path))
    assert len(user.explorer.dataset) == 6
    assert user.label.review.easel.label_boxes
    name, frames = name_shown(user), []
    user.type(user.label.words.new, "pond", enter=True)
    user.click_photo(20, 40)
    user.explorer.listeners.append(lambda: frames.append(user.explorer.frame))
    finish(user, gate)

    assert (user.message, user.window.statusBar().currentMessage()) == ("", "All 60 photos are in.")
    assert name_shown(user) == name
    assert all(frames)
    assert user.explorer.shown.images[0] == user.explorer.selection.image
    ours = lexiview.load(user.explorer.dataset.path)
    assert named(ours, ours.names.index(name), model=None)[40, 20] == "pond"
    user.press("Ctrl+Z", "Ctrl+Z")
    ours, theirs = (
        lexiview.load(ours.path),
        lexiview.build(folder, tmp_path / "p.lexiview", features="classic"),
    )
    assert (ours.names, ours.keywords, ours.notes) == (theirs.names, theirs.keywords, theirs.notes)
    assert ours.editor.document.vocabulary.words == theirs.editor.document.vocabulary.words
    np.testing.assert_array_equal(ours.test_rows, theirs.test_rows)
    np.testing.assert_array_equal(ours.dataset.analysis.blobs, theirs.dataset.analysis.blobs)
    for image in range(0, 60, 7):
        np.testing.assert_array_equal(ours.labels(image).words, theirs.labels(image).words)


def test_a_large_folder_starts_from_a_glance_and_ends_as_the_command_lines(
    arrive, tmp_path, gate, monkeypatch
):
    folder, opened, read = folder_of(tmp_path), [], folders.embedded_metadata
    for name, words, *_ in read_rows(folder):
        (folder / name).with_suffix(".txt").write_text(words)
    (folder / "keywords.csv").unlink()
    monkeypatch.setattr(folders, "_GLANCED", 15)
    monkeypatch.setattr(folders, "embedded_metadata", lambda *g: opened.append(g) or read(*g))
    user = arrive()
    user.drop(folder)
    assert user.dialog.summary.text().startswith("60 images") and len(opened) == 15
    assert "sample of 15" in user.dialog.summary.text() and not user.dialog.skipped.isVisible()
    user.dialog.reject()
    user = start(arrive, folder)
    assert (len(user.explorer.dataset), user.explorer.dataset.pending) == (6, 54)
    name = name_shown(user)
    user.click_photo(20, 40, RIGHT)
    finish(user, gate)
    ours = lexiview.load(user.explorer.dataset.path)
    theirs = lexiview.build(folder, tmp_path / "p.lexiview", features="classic")
    assert [ours.names[image] for image in ours.editor.document.masks] == [name]
    assert (ours.names, ours.keywords, ours.notes) == (theirs.names, theirs.keywords, theirs.notes)
    assert ours.editor.document.vocabulary == theirs.editor.document.vocabulary
    assert (ours.class_names[-1], ours.skipped, user.message) == ("rare", [], "")
    np.testing.assert_array_equal(ours.dataset.analysis.blobs, theirs.dataset.analysis.blobs)


def test_new_photos_wait_for_a_shape_that_is_being_drawn(arrive, tmp_path, gate):
    user = start(arrive, folder_of(tmp_path))
    name = name_shown(user)
    user.press("G")
    for corner in ((10, 10), (50, 10), (50, 60)):
        user.click_photo(*corner)
    finish(user, gate)
    assert len(user.explorer.dataset) == 6
    user.press("Space")
    user.wait(lambda: len(user.explorer.dataset) == 60)
    assert [user.explorer.dataset.names[image] for image in user.explorer.document.masks] == [name]
    user.settle().click_photo(100, 40, RIGHT)
    assert list(user.explorer.document.masks) == [user.explorer.selection.image]


def test_the_ticked_photos_stay_on_screen_and_get_the_tag(arrive, tmp_path, gate):
    user = start(arrive, folder_of(tmp_path, tagged=False))
    tagging, names = (
        user.label.tagging,
        lambda images: {user.explorer.dataset.names[i] for i in images},
    )
    user.type(user.label.words.new, "pond", enter=True)
    user.click_cell(tagging.grid, 0)
    if not tagging.ticked:
        user.click_cell(tagging.grid, 0)
    shown, ticked = names(tagging.images), names(tagging.ticked)
    finish(user, gate)
    assert (len(user.explorer.dataset), names(tagging.images)) == (60, shown)
    user.press("1")
    assert names(np.flatnonzero(user.explorer.dataset.is_tagged)) == ticked != set()


def test_a_cancelled_build_says_that_it_is_unfinished_and_goes_on_later(arrive, tmp_path, gate):
    path = new_home(folder := folder_of(tmp_path))
    user = start(arrive, folder)
    user.click_photo(20, 40, RIGHT)
    name = name_shown(user)
    user.click(user.window.operations.meter.cancel)
    finish(user, gate)
    user.leave()
    unfinished = lexiview.load(path)
    assert "unfinished, with 54 photos to go" in unfinished.notes[-1]
    assert "unfinished" in lexiview.export_set(unfinished, tmp_path / "out", "csv").notes[0]

    user = arrive().open(path, task=None)
    user.click(user.window.banner.offer)
    assert (len(user.explorer.dataset), user.explorer.dataset.pending) == (60, 0)
    assert [user.explorer.dataset.names[image] for image in user.explorer.document.masks] == [name]


def test_a_first_instalment_of_broken_files_gives_way_to_a_larger_one(arrive, tmp_path, gate):
    gate.opened.set()
    folder = folder_of(tmp_path)
    for n in range(1, 60):
        (folder / f"{n:02}.png").write_bytes(b"no picture")
    user = start(arrive, folder)
    finish(user, gate)
    assert user.explorer.dataset.names == ("00.png",)
    assert user.message.startswith("59 left out")

"""Projects that 0.1.0 wrote. `outdoors/exported` has the VOC masks that it exported from each
analysis. Its photos are from the sample; see its CREDITS.csv.
"""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import lexiview
from lexiview import LexiViewError
from lexiview.document import changes
from lexiview.explorer.saved_state import recall
from lexiview.vision import analyse
from tests.work import area_of, halves, named

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format-1"


@pytest.fixture
def old(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXIVIEW_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(analyse, "describe", lambda *_: pytest.fail("analysed again"))
    return shutil.copytree(FIXTURES, tmp_path / "old") / "outdoors" / "outdoors.lexiview"


def read(folder, masks, name):
    classes = np.array(["", *(folder / "classes.txt").read_text().splitlines()[1:]])
    return classes[np.asarray(Image.open(folder / masks / f"{Path(name).stem}.png"))]


def test_corrections_and_reviews_of_every_analysis_export_as_they_did(old, tmp_path):
    before = old.read_bytes()
    project, classic = lexiview.load(old), lexiview.load(old, "classic")
    assert old.with_name("outdoors.lexiview.format-1").read_bytes() == before
    out = lexiview.export_set(project, tmp_path / "out", "voc", model="tm").folder
    everything = range(-1, 99)
    work = {
        (project, 0): [0, 1, 5], (project, 1): everything, (project, 2): everything,
        (project, 4): range(8), (project, 8): [0, 3], (classic, 3): [0], (classic, 5): everything,
    }  # fmt: skip
    for (analysis, image), regions in work.items():
        area, name = area_of(analysis, image, *regions), project.names[image]
        then = read(old.parent / "exported" / analysis.dataset.analysis.name, "", name)
        assert np.array_equal(read(out, "SegmentationClass", name)[area], then[area])
    assert project.reviewed.tolist() == [1, 2, 5]
    numbered = (old.parent / "exported/dinov2/classes.txt").read_text().splitlines()
    assert (out / "classes.txt").read_text().splitlines() == [*numbered, "balloon"]


def test_a_conflict_is_kept_and_reported(old):
    project = lexiview.load(old)
    (note,) = project.notes
    assert "avignon" in note and "'classic'" in note
    assert set(named(project, 4).ravel()) >= {"sky", "grass"}
    project.editor.apply("choice", lambda document: changes.settle(document, 4, take=True))
    assert "sky" not in named(project, 4)[area_of(project, 4, 0)]


def test_merges_can_be_undone_and_an_update_keeps_everything(old):
    before = [named(lexiview.load(old), image) for image in range(9)]
    project = lexiview.build(old.parent / "photos")
    assert (project.path, project.names[8]) == (old, "added/berlin-cathedral.jpg")
    for image in (1, 2, 5):
        assert np.array_equal(named(project, image), before[image])
    assert {"lake", "water", "cloud"} & set(project.words) == {"lake"}
    project.unmerge_word("cloud")
    assert project.keywords[1][:3] == ("windmill", "sky", "cloud")


def test_the_masks_and_the_windows_state_stay(old):
    project = lexiview.load(old.parents[1] / "stripes.lexiview")
    assert sorted(project.words) == ["fox", "grass", "sky", "soil"]
    assert (halves(project, 0)[0], halves(project, 1)) == ("cloud", ["sky", ""])
    assert lexiview.evaluate(project, "tm")["tm"]["miou"] == 1
    choices = recall(project.dataset)
    assert (choices.settings.alpha, choices.selection.region) == (7, 5)
    assert choices.pinned[0].settings.model == "ntm"


def test_a_read_only_file_opens_and_stays_as_it_is(old, tmp_path):
    old.chmod(0o444)
    before = old.read_bytes(), sorted(old.parent.iterdir())
    project = lexiview.load(old)
    assert "kite" in named(project, 0)
    assert lexiview.export_set(project, tmp_path / "out", "coco", model="tm").images == 9
    with pytest.raises(LexiViewError, match="read-only"):
        project.set_keywords(0, ["sky"])
    assert (old.read_bytes(), sorted(old.parent.iterdir())) == before


KILLED = """
import itertools, os, shutil, sqlite3, sys
from pathlib import Path
from lexiview.store.migration import open_file

def burn(*_):
    if not next(fuse):
        os._exit(9)

def connect(*given, real=sqlite3.connect, **options):
    database = real(*given, **options)
    database.set_trace_callback(burn)
    return database

for moment in itertools.count(0, 3):
    path = Path(shutil.copy(sys.argv[1], f"{sys.argv[1]}.{moment}.killed"))
    if not os.fork():
        fuse, sqlite3.connect = itertools.count(-moment), connect
        sys.addaudithook(lambda event, _: event.startswith(("os.", "shutil.")) and burn())
        open_file(path)
        os._exit(0)
    if not os.wait()[1]:
        break
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_kill_at_any_moment_leaves_the_old_file_or_the_whole_new_one(old):
    path = old.parents[1] / "stripes.lexiview"
    subprocess.run([sys.executable, "-c", KILLED, path], check=True)
    before, versions = path.read_bytes(), []
    for killed in path.parent.glob("*.killed"):
        with closing(sqlite3.connect(killed)) as database:
            versions += database.execute("PRAGMA user_version").fetchone()
        kept = killed if versions[-1] == 1 else Path(f"{killed}.format-1")
        assert kept.read_bytes() == before
        assert halves(lexiview.load(killed), 0)[0] == "cloud"
    assert set(versions) == {1, 2} and len(versions) > 20

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import lexiview
from lexiview import LexiViewError
from lexiview.explorer.saved_state import recall
from lexiview.models import catalogue
from lexiview.pipeline import relocation
from lexiview.store.corrections import REJECTED, Corrections
from lexiview.store.database import claim

FIXTURES = Path(__file__).parents[1] / "fixtures"


def constrained(monkeypatch, pragma):
    """SQLite's own way to have a connection meet a full disk or a read-only file."""
    connect = sqlite3.connect

    def limited(*given, **options):
        database = connect(*given, **options)
        database.execute(pragma)
        return database

    monkeypatch.setattr(sqlite3, "connect", limited)


def test_a_project_of_format_version_1_opens_whole(tmp_path):
    project = lexiview.load(
        shutil.copytree(FIXTURES / "format-1", tmp_path / "old") / "stripes.lexiview"
    )
    assert project.analyses == ("classic-grid1x2-colour",)
    assert sorted(project.words) == ["fox", "grass", "sky", "soil"]
    assert project.corrections() == Corrections(
        {0: "cloud", 3: REJECTED}, {1: ("sky", "sand")}, {"sand": "soil"}
    )
    assert project.photo(0)[0, 0].tolist() == [70, 130, 230]
    assert project.regions(0)[0, [0, -1]].tolist() == [0, 1]
    assert lexiview.evaluate(project, ["tm", "continuous"])["tm"]["miou"] == 1
    choices = recall(project)
    assert (choices.settings.alpha, choices.selection.region, choices.pinned[0].settings.model) == (
        7,
        5,
        "ntm",
    )


def test_a_project_moved_with_its_photos_opens(stripes, striped, tmp_path):
    (tmp_path / "new").mkdir()
    for path in (stripes, striped.path):
        path.rename(tmp_path / "new" / path.name)
    project = lexiview.load(tmp_path / "new" / striped.path.name)
    assert not relocation.missing_photos(project)
    assert project.photo(0).shape == (32, 48, 3)


def test_a_project_moved_alone_opens_and_finds_its_photos(stripes, striped, tmp_path):
    moved = stripes.rename(tmp_path / "photos é")
    project = lexiview.load(striped.path)
    assert relocation.missing_photos(project)
    assert lexiview.evaluate(project, "tm")["tm"]["miou"] == 1
    with pytest.raises(LexiViewError, match="not in this folder"):
        relocation.find_photos(project, tmp_path / "nowhere")
    relocation.find_photos(project, moved)
    project = lexiview.load(striped.path)
    assert project.photo_path(0).parent == project.entries(0)[0].mask.parent.parent == moved
    assert project.meta["sources"] == [moved.name]


def test_save_as_still_leads_to_the_photos(striped, tmp_path):
    (tmp_path / "a" / "b").mkdir(parents=True)
    relocation.save_as(striped.path, tmp_path / "a" / "b" / "copy?#.lexiview")
    assert lexiview.load(tmp_path / "a" / "b" / "copy?#.lexiview").photo_path(
        3
    ) == striped.photo_path(3)


@pytest.mark.parametrize("kept", [0, 10, 5000, 20_000])
def test_a_truncated_file_gets_a_message(striped, kept):
    striped.path.write_bytes(striped.path.read_bytes()[:kept])
    with pytest.raises(LexiViewError, match=r"stripes\.lexiview.*(damaged|not a LexiView project)"):
        lexiview.load(striped.path)


def test_a_newer_format_is_refused_and_left_alone(stripes, striped):
    with closing(sqlite3.connect(striped.path)) as database:
        database.execute("PRAGMA user_version = 2")
    before = striped.path.read_bytes()
    for use in (lambda: lexiview.load(striped.path), lambda: lexiview.build(stripes, striped.path)):
        with pytest.raises(LexiViewError, match="newer LexiView"):
            use()
    assert striped.path.read_bytes() == before


@pytest.mark.parametrize(
    ("pragma", "cause"),
    [("PRAGMA max_page_count = 1", "disk is full"), ("PRAGMA query_only = 1", "read-only")],
)
def test_a_failed_save_says_why_and_loses_nothing(striped, monkeypatch, pragma, cause):
    saved = Corrections().relabelled([0], "den")
    striped.save_corrections(Corrections(), saved)
    constrained(monkeypatch, pragma)
    with pytest.raises(LexiViewError, match=cause):
        striped.save_corrections(saved, saved.relabelled(range(24), "x" * 5000))
    assert lexiview.load(striped.path).corrections() == saved
    assert striped.fit("continuous").words == striped.words


def test_a_project_has_one_editor(stripes, striped):
    lock = claim(striped.path)
    with pytest.raises(LexiViewError, match="another LexiView window"):
        lexiview.build(stripes, striped.path)
    lock.release()
    assert len(lexiview.build(stripes, striped.path)) == 12


def test_a_slow_fit_is_kept_for_its_data_and_settings_alone(striped, monkeypatch):
    first = striped.fit("continuous").image_scores(striped.images)
    monkeypatch.setattr(catalogue, "fit", lambda *_: pytest.fail("fitted again"))
    again = lexiview.load(striped.path)
    assert np.array_equal(again.fit("continuous").image_scores(again.images), first)
    striped.save_corrections(Corrections(), Corrections().renamed("fox", "sky"))
    with pytest.raises(pytest.fail.Exception):
        lexiview.load(striped.path).fit("continuous")

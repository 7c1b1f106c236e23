import sqlite3
from contextlib import closing

import numpy as np
import pytest

import lexiview
from lexiview import LexiViewError
from lexiview.models import catalogue
from lexiview.models.interface import Settings
from lexiview.pipeline import builds, relocation
from lexiview.pipeline.fitting import keep_fit
from lexiview.store.lock import claim
from tests.stripes import paint
from tests.work import correct, halves


def constrained(monkeypatch, pragma):
    """SQLite's own way to have a connection meet a full disk or a read-only file."""
    connect = sqlite3.connect

    def limited(*given, **options):
        database = connect(*given, **options)
        database.execute(pragma)
        return database

    monkeypatch.setattr(sqlite3, "connect", limited)


def test_a_project_moved_with_its_photos_opens(stripes, striped, tmp_path):
    (tmp_path / "new").mkdir()
    for path in (stripes, striped.path):
        path.rename(tmp_path / "new" / path.name)
    project = lexiview.load(tmp_path / "new" / striped.path.name)
    assert not relocation.missing_photos(project.dataset)
    assert project.photo(0).shape == (32, 48, 3)


def test_a_project_moved_alone_opens_and_finds_its_photos(stripes, striped, tmp_path):
    moved = stripes.rename(tmp_path / "photos é")
    project = lexiview.load(striped.path)
    assert relocation.missing_photos(project.dataset)
    assert lexiview.evaluate(project, "tm")["tm"]["miou"] == 1
    with pytest.raises(LexiViewError, match="not in this folder"):
        relocation.find_photos(project.dataset, tmp_path / "nowhere")
    relocation.find_photos(project.dataset, moved)
    project = lexiview.load(striped.path)
    assert (
        project.dataset.album.path(0).parent
        == project.dataset.album.entry(0).mask.parent.parent
        == moved
    )
    assert project.dataset.meta["sources"] == [moved.name]


def test_save_as_still_leads_to_the_photos(striped, tmp_path):
    (tmp_path / "a" / "b").mkdir(parents=True)
    relocation.save_as(striped.dataset.file, tmp_path / "a" / "b" / "copy?#.lexiview")
    assert lexiview.load(tmp_path / "a" / "b" / "copy?#.lexiview").dataset.album.path(
        3
    ) == striped.dataset.album.path(3)


@pytest.mark.parametrize("kept", [0, 10, 5000, 20_000])
def test_a_truncated_file_gets_a_message(striped, kept):
    striped.path.write_bytes(striped.path.read_bytes()[:kept])
    with pytest.raises(LexiViewError, match=r"stripes\.lexiview.*(damaged|not a LexiView project)"):
        lexiview.load(striped.path)


def test_a_newer_format_is_refused_and_left_alone(stripes, striped):
    with closing(sqlite3.connect(striped.path)) as database:
        database.execute("PRAGMA user_version = 99")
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
    correct(striped, 0, 0, "den")
    constrained(monkeypatch, pragma)
    with pytest.raises(LexiViewError, match=cause):
        correct(striped, 0, 0, "x" * 50_000)
    assert halves(striped, 0) == halves(lexiview.load(striped.path), 0) == ["den", "grass"]
    assert striped.fit("continuous").words == striped.words


def test_a_project_has_one_editor_whoever_the_user(stripes, striped, tmp_path, monkeypatch):
    lock = claim(striped.path)
    monkeypatch.setenv("LEXIVIEW_HOME", str(tmp_path / "another user"))
    with pytest.raises(LexiViewError, match="another LexiView window"):
        striped.set_keywords(0, ["den"])
    with pytest.raises(LexiViewError, match="another LexiView window"):
        lexiview.build(stripes, striped.path)
    lock.release()
    assert len(lexiview.build(stripes, striped.path)) == 12


def test_a_slow_fit_is_kept_for_its_data_and_settings_alone(striped, monkeypatch, tmp_path):
    first = striped.fit("continuous").image_scores(striped.images)
    for alpha in range(8):
        keep_fit(striped.dataset, Settings("rtm", alpha), striped.fit("rtm", alpha))
    builds.with_photos(striped.dataset, [paint(tmp_path / "new.png", "fox", "fox")]).run()
    monkeypatch.setattr(catalogue, "fit", lambda *_: pytest.fail("fitted again"))
    again = lexiview.load(striped.path)
    assert np.array_equal(again.fit("continuous").image_scores(striped.images), first)
    striped.rename_word("fox", "sky")
    with pytest.raises(pytest.fail.Exception):
        lexiview.load(striped.path).fit("continuous")

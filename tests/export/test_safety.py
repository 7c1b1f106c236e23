import errno
import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import lexiview
from lexiview.errors import Cancelled, EarlierExport, LexiViewError
from lexiview.export.destination import Draft, drafting
from lexiview.export.formats import FORMATS
from lexiview.export.run import export
from lexiview.progress import silent

SOME, OTHERS = np.array([0, 1, 2]), np.array([2, 3])


def contents(folder):
    """Every file that can be seen."""
    return {
        name: path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and not (name := path.relative_to(folder).as_posix()).startswith(".")
    }


@pytest.fixture
def out(labels, tmp_path):
    """An earlier export."""
    return export(labels, SOME, tmp_path / "sets" / "out", "coco").folder


@pytest.mark.parametrize("format", FORMATS)
def test_a_set_records_what_made_it_and_writes_nowhere_else(labels, tmp_path, format):
    before = contents(labels.dataset.path.parent)
    out = export(labels, np.arange(8, 14), tmp_path / "a" / "out", format).folder
    assert [path.name for path in (*tmp_path.iterdir(), *out.parent.iterdir())] == ["a", "out"]
    assert contents(labels.dataset.path.parent) == before
    files = contents(out)
    listed = {
        line[66:]: line[:64] for line in files.pop("lexiview-export.sha256").decode().splitlines()
    }
    assert listed == {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    manifest = json.loads(files["lexiview-export.json"])
    expected = {
        "lexiview": lexiview.__version__,
        "format": format,
        "model": "tm",
        "iterations": 100,
    }
    assert manifest.items() >= expected.items()
    assert manifest["recipe"]["regions"] == "grid"


def test_an_earlier_export_is_replaced_only_when_asked(labels, out):
    before = contents(out)
    with pytest.raises(EarlierExport):
        export(labels, OTHERS, out, "csv")
    assert contents(out) == before
    export(labels, OTHERS, out, "csv", overwrite=True)
    assert sorted(path.name for path in out.iterdir()) == [
        "annotations.csv",
        "lexiview-export.json",
        "lexiview-export.sha256",
    ]


def test_files_added_or_changed_since_are_kept(labels, out):
    mine = dict.fromkeys(["notes.txt", "images/mine.jpg", "images/turned1.jpg"], b"mine")
    for name, data in mine.items():
        (out / name).write_bytes(data)
    report = export(labels, OTHERS, out, "coco", overwrite=True)
    assert contents(out).items() >= mine.items()
    assert sorted(path.stem for path in (out / "images").iterdir()) == [
        "mine", "turned1", "turned3", "turned4",
    ]  # fmt: skip
    assert "Kept 1 changed file of" in report.notes[0]


@pytest.mark.parametrize("name", ["annotations.json", "images/turned3.jpg", "images/turned4.jpg"])
def test_a_users_file_in_the_way_stops_the_export(labels, out, name):
    (out / name).write_bytes(b"mine")
    before = contents(out)
    with pytest.raises(LexiViewError, match=Path(name).name):
        export(labels, OTHERS, out, "coco", overwrite=True)
    assert contents(out) == before
    assert not list(out.glob(".*"))


def test_an_unrelated_folder_is_shared(labels, tmp_path):
    (tmp_path / "images").mkdir()
    (tmp_path / "images/mine.jpg").write_bytes(b"mine")
    export(labels, SOME, tmp_path, "coco")
    assert len(contents(tmp_path / "images")) == 4


def test_links_and_listed_paths_lead_nowhere(labels, out):
    outside = (out / "images").rename(out.parent / "outside")
    (out / "images").symlink_to(outside)
    before = contents(outside)
    with (out / "lexiview-export.sha256").open("a") as file:
        print(
            f"{hashlib.sha256(before['turned1.jpg']).hexdigest()}  ../outside/turned1.jpg",
            file=file,
        )
    with pytest.raises(LexiViewError, match="images"):
        export(labels, np.array([4]), out, "coco", overwrite=True)
    export(labels, OTHERS, out, "csv", overwrite=True)
    assert contents(outside) == before


def test_a_file_is_no_destination(labels, out):
    with pytest.raises(LexiViewError, match="needs a folder"):
        export(labels, SOME, out / "annotations.json", "csv", overwrite=True)


def test_two_exports_cannot_share_a_folder(labels, out):
    with drafting(out, True, {}, silent), pytest.raises(LexiViewError, match="another LexiView"):
        export(labels, SOME, out, "csv", overwrite=True)


def test_an_export_that_became_the_source_is_not_replaced(scenes, project, out):
    with scenes.cutting(), pytest.raises(LexiViewError, match="photos being labelled"):
        lexiview.annotate(project, out / "images", out, "csv", model="tm", overwrite=True)


@pytest.mark.parametrize("stage", ["Checking photos", "Exporting", "Finishing", "Checking the e"])
def test_cancelling_leaves_the_earlier_export(labels, out, stage):
    def cancel(current, done, total):
        if current.startswith(stage):
            raise Cancelled

    before = contents(out)
    with pytest.raises(Cancelled):
        export(labels, OTHERS, out, "yolo", True, cancel)
    assert contents(out) == before
    assert not list(out.glob(".*"))


def test_a_full_disk_leaves_nothing(labels, tmp_path, monkeypatch):
    def write(draft, name, data, real=Draft.write):
        if "turned3" in name:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        real(draft, name, data)

    monkeypatch.setattr(Draft, "write", write)
    with pytest.raises(LexiViewError, match="No space left"):
        export(labels, SOME, tmp_path / "out", "coco")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("format", ["coco", "overlays"])
def test_missing_and_resized_photos_are_named(scenes, own_project, tmp_path, format):
    labels, photo = scenes.labels(own_project), own_project.dataset.album.path(1)
    Image.new("RGB", (50, 40)).save(photo)
    with pytest.raises(LexiViewError, match=r"turned2\.jpg: this photo has changed"):
        export(labels, SOME, tmp_path / "out", format)
    photo.unlink()
    with pytest.raises(LexiViewError, match=r"turned2\.jpg: this photo is missing"):
        export(labels, SOME, tmp_path / "out", format)
    assert [path.name for path in tmp_path.iterdir()] == ["own"]


KILLED = """
import itertools, os, shutil, sys
from pathlib import Path
from lexiview.export.destination import Draft, drafting

def write(out, text):
    with drafting(out, True, {}, lambda *_: None) as draft:
        for name in ("list.txt", "images/a.txt", f"images/{text}.txt", f"{text}/b.txt"):
            draft.path(name).write_text(text)

def die(event, _):
    if event in ("open", "os.rename", "os.mkdir", "os.remove", "os.rmdir") and not next(fuse):
        os._exit(9)

for moment in itertools.count():
    out = Path(sys.argv[1], str(moment))
    write(out, "old")
    (out / "images/mine.txt").write_text("mine")
    if not os.fork():
        fuse = itertools.count(-moment)
        sys.addaudithook(die)
        write(out, "new")
        os._exit(0)
    if not os.wait()[1]:
        break
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_kill_at_any_file_operation_costs_neither_set(tmp_path):
    subprocess.run([sys.executable, "-c", KILLED, tmp_path], check=True)
    sets = {
        text: {"images/mine.txt": b"mine"}
        | dict.fromkeys(
            ["list.txt", "images/a.txt", f"images/{text}.txt", f"{text}/b.txt"], text.encode()
        )
        for text in ("old", "new")
    }
    outcomes = []
    for out in sorted(tmp_path.iterdir(), key=lambda path: int(path.name)):
        with pytest.raises(EarlierExport), drafting(out, False, {}, silent):
            pass
        found = {name: data for name, data in contents(out).items() if name.endswith(".txt")}
        outcomes += [text for text in sets if found == sets[text]] or [f"a mixture in {out}"]
        assert not list(out.glob(".*"))
    assert outcomes == sorted(outcomes, reverse=True)
    assert set(outcomes) == {"old", "new"} and len(outcomes) > 30


@pytest.mark.parametrize("earlier", [True, False])
def test_a_process_killed_while_exporting_leaves_no_half_set(labels, out, earlier):
    if not earlier:
        shutil.rmtree(out)
    before = contents(out)
    script = (
        "import lexiview, os, sys; lexiview.export_set(lexiview.load(sys.argv[1]), sys.argv[2],"
        " 'coco', model='mori', overwrite=True,"
        " progress=lambda stage, done, _: stage == 'Exporting' and done > 3 and os._exit(9))"
    )
    assert subprocess.run([sys.executable, "-c", script, labels.dataset.path, out]).returncode == 9
    assert (out.exists(), contents(out)) == (earlier, before)
    export(labels, OTHERS, out, "csv", overwrite=True)
    assert not list(out.parent.rglob(".*"))

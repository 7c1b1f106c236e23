"""What other systems, installations and callers do differently."""

import ntpath
import os
import shutil
import subprocess
import sys
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import numpy as np
import pytest

import lexiview
from lexiview import LexiViewError, cli
from lexiview.pipeline import builds
from lexiview.pipeline.relocation import save_as

NO_CACHE = """
import importlib, pathlib, re
from numba.core import caching
def refuse(self): raise PermissionError
caching._CacheLocator.ensure_cache_path = refuse
for path in pathlib.Path("lexiview").rglob("*.py"):
    if re.search("numba|njit", path.read_text("utf-8")):
        importlib.import_module(".".join(path.with_suffix("").parts))
import numpy
from lexiview.document.components import connected
print(connected(numpy.array([1, 2]), numpy.array([7, 7]), 1))
"""


def test_kernels_run_where_no_folder_can_hold_their_cache():
    command = [sys.executable, "-c", NO_CACHE]
    assert subprocess.check_output(command, cwd=Path(__file__).parents[1]).strip() == b"[0 0]"


@pytest.mark.skipif(not Path("/proc/self/fd").is_dir(), reason="lists open files by /proc")
def test_no_file_is_moved_or_removed_while_it_is_open(striped, stripes, tmp_path, monkeypatch):
    """Windows refuses that."""
    checked, in_use = [], []

    def watching(real):
        def watched(*paths, **options):
            opened = [os.path.realpath(path) for path in Path("/proc/self/fd").iterdir()]
            # Only `rmtree` passes options, and then the path is relative to an open folder.
            for path in map(os.path.abspath, () if options else paths):
                checked.append(path)
                held = [name for name in opened if f"{name}/".startswith(f"{path}/")]
                in_use.extend(name for name in held if not name.endswith(".lock"))
            return real(*paths, **options)

        return watched

    old = shutil.copytree(Path(__file__).parent / "fixtures/format-1/outdoors", tmp_path / "old")
    for name in ("replace", "rename", "unlink"):
        monkeypatch.setattr(os, name, watching(getattr(os, name)))
    lexiview.load(old / "outdoors.lexiview")
    for _ in range(2):
        save_as(striped.dataset.file, tmp_path / "copy.lexiview")
        lexiview.export_set(striped, tmp_path / "out", "voc", model="tm", overwrite=True)
    assert str(old / "outdoors.lexiview") in checked and not in_use


def test_a_test_source_may_be_on_another_drive(monkeypatch):
    monkeypatch.setattr(builds, "os", SimpleNamespace(path=ntpath))
    sources = [PureWindowsPath("C:/train"), PureWindowsPath("//nas/photos/test")]
    assert builds._test_source(SimpleNamespace(sources=sources), Path("train")) == sources[1]


def test_the_window_starts_without_a_console(monkeypatch, tmp_path):
    def show(path):
        sys.stdout.flush()
        sys.stderr.write("a library's progress bar")
        return int(path != tmp_path / "build")

    (tmp_path / "build").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "_open", show)
    for name, value in {"stdout": None, "stderr": None, "argv": ["window", "build"]}.items():
        monkeypatch.setattr(sys, name, value)
    with pytest.raises(SystemExit) as stopped:
        cli.window()
    assert stopped.value.code == 0


def test_numpy_values_do_as_plain_ones(striped, tmp_path):
    numbers = {"alpha": np.float32(2), "iterations": np.int64(3)}
    assert (striped.fit(**numbers).table == striped.fit(alpha=2, iterations=3).table).all()
    options = {"threshold": np.float32(0.5), "differs": np.False_, "split": np.str_("train")}
    words = np.array(striped.words[:1])
    assert lexiview.export_set(
        striped, tmp_path / "a", "coco", words=words, **numbers, **options
    ).images
    source = striped.dataset.sources[0]
    assert (
        lexiview.build(
            source, striped.path, blobs=np.int32(3), seed=np.uint8(1)
        ).images.region_blobs.shape[1]
        == 3
    )
    assert striped.images.take([2, 0]).ids.tolist() == striped.images.ids[[2, 0]].tolist()


def test_edits_take_numpy_booleans_and_refuse_other_types(striped):
    striped.exclude(1, np.True_)
    striped.set_word("fox", stuff=np.True_)
    document = lexiview.load(striped.path).editor.document
    assert document.of(1).excluded and len(document.vocabulary.stuff) == 1
    with pytest.raises(LexiViewError, match="'colour' must be text"):
        striped.set_word("fox", colour=(1, 2, 3))
    with pytest.raises(LexiViewError, match="'word' must be text"):
        striped.rename_word(3, "wolf")


@pytest.mark.parametrize(
    ("name", "value"),
    [("iterations", 2.5), ("alpha", "much"), ("threshold", None), ("keyword", 3), ("words", [1])],
)
def test_a_wrong_type_is_refused_by_name_before_any_work(striped, tmp_path, name, value):
    with pytest.raises(LexiViewError, match=f"'{name}' must be"):
        lexiview.export_set(striped, tmp_path / "a", "coco", progress=pytest.fail, **{name: value})


@pytest.mark.parametrize("rows", [[1.5], [-1], [99], 3, [True, False]])
def test_only_images_can_be_taken(striped, rows):
    with pytest.raises(LexiViewError, match="numbers from 0 to 11"):
        striped.images.take(rows)

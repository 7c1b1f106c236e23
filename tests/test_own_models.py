"""The user's own models."""

import csv
import pickle
from functools import partial
from pathlib import Path
from runpy import run_path

import numpy as np
import pytest

import lexiview

ROOT = Path(__file__).parents[1]
TEMPERED = ROOT / "examples" / "tempered.py"
tempered = run_path(TEMPERED)["fit"]


def test_the_docs_variant_is_the_example_and_at_beta_0_is_rtm(farm):
    source = TEMPERED.read_text(encoding="utf-8")
    assert source in (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert len(source.splitlines()) <= 30
    alpha = 400 / 42.7 * farm.dataset.training.frequency.mean()
    assert np.allclose(
        farm.fit(partial(tempered, beta=0)).table, farm.fit("rtm", alpha).table, atol=1e-4
    )
    found = lexiview.evaluate(farm, [TEMPERED, tempered, partial(tempered, beta=3)])
    assert list(found) == ["tempered", "fit", "fit (2)"]
    assert found["tempered"] == found["fit"] != found["fit (2)"]


def test_a_textbook_rtm_table_scores_as_the_built_in_one(corel_blobs):
    mine = corel_blobs.from_table(tempered(corel_blobs.dataset.training, beta=0))
    assert round(lexiview.evaluate(corel_blobs, ["tm", mine])["mine"]["f1"], 3) == 0.089


def test_a_table_is_taken_from_arrays_and_files_and_exported(farm, tmp_path):
    tm = farm.fit("tm")
    np.save(tmp_path / "saved.npy", 64 * tm.table)
    lexiview.export_set(farm, tmp_path / "out", "table", model="tm")
    (exported,) = (tmp_path / "out").glob("*.csv")
    mine = farm.from_table(tm.table.tolist(), name="a:b+c")
    found = lexiview.evaluate(farm, ["tm", tm, mine, exported, str(tmp_path / "saved.npy")])
    assert len(found) == 5 and "a:b+c" in found
    assert all(figures == pytest.approx(found["tm"]) for figures in found.values())
    for name, model in {"ours": "tm", "theirs": mine}.items():
        lexiview.export_set(farm, tmp_path / name, "csv", model=model)
    ours, theirs = (
        (tmp_path / name / "annotations.csv").read_text() for name in ("ours", "theirs")
    )
    assert list(csv.reader(ours.splitlines())) == list(csv.reader(theirs.splitlines()))
    assert (
        "a:b+c"
        in lexiview.figure(farm, "recall-precision", ["tm", mine]).legends[0].texts[1].get_text()
    )


def test_bad_models_are_refused_with_their_cause(farm, tmp_path):
    (tmp_path / "broken.py").write_text("def fit(training):\n    return 1 / 0\n")
    (tmp_path / "empty.py").write_text("")
    (tmp_path / "pickled.npy").write_bytes(pickle.dumps([1]))
    for model, cause in [
        (tmp_path / "broken.py", "ZeroDivisionError in line 2 of broken.py"),
        (tmp_path / "empty.py", "no function `fit"),
        (tmp_path / "absent.py", "cannot be read"),
        (tmp_path / "pickled.npy", "a words × blobs array"),
        (lambda training: np.ones((2, 2)), r"words × blobs, \(12, 12\), not \(2, 2\)"),
        (lambda training: np.full((12, 12), np.nan), "NaN"),
        (np.ones((12, 12)), "use project.from_table"),
    ]:
        with pytest.raises(lexiview.LexiViewError, match=cause):
            lexiview.evaluate(farm, [model])

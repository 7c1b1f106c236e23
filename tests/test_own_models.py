"""The user's own models, and results as values for notebooks."""

import csv
import json
import pickle
from functools import partial
from pathlib import Path
from runpy import run_path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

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


def test_pandas_takes_the_tables_and_gives_one_back(farm):
    pandas = pytest.importorskip("pandas")
    assert pandas.DataFrame(lexiview.word_scores(farm)).loc["cow", "frequency"] == 12
    assert pandas.DataFrame(lexiview.sweep(farm, "iou")).loc[0, "car"] == 1
    upside_down = pandas.DataFrame(lexiview.table(farm, "tm"))[::-1]
    assert np.array_equal(farm.from_table(upside_down).table, farm.fit("tm").table)


def test_values_show_briefly_and_words_stay_text(farm):
    farm.rename_word("grass", "<i>&")
    assert repr(farm.fit("tm")) == "<TableModel: 12 words × 12 blobs>"
    for value in (farm, lexiview.word_scores(farm)):
        assert "<i>&" in "".join(ElementTree.fromstring(f"<p>{value._repr_html_()}</p>").itertext())
    assert lexiview.overlay(farm, 0, 300, model="tm").size == (300, 200)


def test_a_sweep_is_refused_without_test_images(striped):
    for image in striped.test_rows:
        striped.set_keywords(image, [])
    with pytest.raises(lexiview.LexiViewError, match="no test image"):
        lexiview.sweep(striped)


def test_figures_are_refused_without_words(striped, tmp_path):
    for word in striped.words:
        striped.set_word(word, ignored=True)
    with pytest.raises(lexiview.LexiViewError, match="has a keyword"):
        lexiview.figures(striped, tmp_path / "out")
    with pytest.raises(lexiview.LexiViewError, match="has a keyword"):
        lexiview.figure(striped, "figure-1")


def test_after_show_the_project_has_the_windows_edits(striped, monkeypatch):
    def visit(path, *_):
        lexiview.load(path).rename_word("fox", "wolf")

    monkeypatch.setattr("lexiview.gui.start.visit", visit)
    lexiview.show(striped)
    assert "wolf" in striped.words


def test_a_figure_has_the_asked_size_and_its_models_differ_in_grey(farm):
    figure = lexiview.figure(farm, "figure-4", width=3.3, font_size=7, title=False)
    assert (figure.get_figwidth(), figure.get_suptitle()) == (3.3, "")
    assert figure.axes[0].yaxis.label.get_size() == 7
    assert figure._repr_png_().startswith(b"\x89PNG")
    colours = np.array([[bars[0].get_facecolor()[:3] for bars in figure.axes[0].containers]])
    greys = np.asarray(Image.fromarray((255 * colours).astype(np.uint8)).convert("L"), int)[0]
    assert (np.diff(greys) < -30).all()


def test_figure_5_counts_the_words_of_its_means_and_there_is_one_table_1(sample):
    figure = lexiview.figure(sample, "figure-5")
    every, common, rare = (int(text.get_text().split()[0]) for text in figure.legends[0].texts)
    four = lexiview.evaluate(sample, ["tm", "ntm", "rtm", "cmrm"], paper=True)
    assert (len(figure.axes), common + rare) == (3, every) == (3, four["tm"]["words"])
    assert lexiview.evaluate(sample, paper=True)["tm"]["paper"] == four["tm"]["paper"]


def test_the_notebook_reproduces_the_first_paper(corpora, tmp_path, monkeypatch):
    for name in ("Corel5k.xml", "Corel5k-train-sparse.arff", "Corel5k-test-sparse.arff"):
        (tmp_path / name).write_bytes((corpora / "corel5k-blobs" / name).read_bytes())
    monkeypatch.setattr("lexiview.api.download", lambda name: tmp_path)
    names = {}
    for cell in json.loads((ROOT / "examples" / "first_paper.ipynb").read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert [round(row["paper"]["recall"], 3) for row in names["scores"].values()][::2] == [
        0.216,
        0.298,
    ]
    assert names["without"] == {"tm": 275, "rtm": 100}
    assert names["late"]["rtm:iterations=1000"]["recall"] < names["late"]["tm"]["recall"]

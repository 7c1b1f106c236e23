"""Results as values for notebooks."""

import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import lexiview

ROOT = Path(__file__).parents[1]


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

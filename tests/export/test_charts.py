import csv
import io
import warnings
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt
from PIL import Image

from lexiview.errors import LexiViewError
from lexiview.render import fonts, saving
from lexiview.render.charts import HeatMap, Plot, Series, Sheet
from lexiview.render.saving import save_chart, save_overlay
from lexiview.render.text import as_csv, as_latex, as_markdown
from lexiview.render.tints import Pieces, shown_pixels, word_tints

WORDS = ["=1+1", "<b>x</b>", "$x^$", "a/b", "日本", "_a|b_", r"\x&%"]
VALUES = np.linspace(0.1, 0.9, len(WORDS))
SHEET = Sheet("$x^$", ["Word", "P"], list(zip(WORDS, VALUES.tolist(), strict=True)), "50% of it")
CHARTS = {
    "bars": Plot("$x^$", "", "P", np.arange(len(WORDS)), [Series("P", VALUES, "#e8762c")], WORDS),
    "lines": Plot("", "α", "P", VALUES, [Series(w, VALUES, "#e8762c", "solid") for w in WORDS]),
    "table": HeatMap("$x^$", np.diag(VALUES), WORDS, np.arange(len(WORDS))),
    "sheet": SHEET,
}


def svg_texts(path):
    return {text.text for text in ElementTree.parse(path).iterfind(".//{*}text")}


def test_csv_guards_formulas_but_not_numbers():
    sheet = Sheet("", ["a", "b"], [["=1+1", -0.5], ["@x", float("nan")], ["-y, z", 3]])
    rows = list(csv.reader(io.StringIO(as_csv(sheet))))
    assert rows == [["a", "b"], ["'=1+1", "-0.5"], ["'@x", ""], ["'-y, z", "3"]]


def test_markdown_renders_words_as_they_are():
    rendered = MarkdownIt().enable("table").render(as_markdown(SHEET))
    rows = ElementTree.fromstring(f"<page>{rendered}</page>").findall(".//tbody/tr")
    assert [row[0].text for row in rows] == WORDS
    assert rows[0][1].text == "0.100"


def test_latex_has_no_live_character():
    latex = as_latex(SHEET)
    assert r"\$x\textasciicircum{}\$ & 0.367 \\" in latex
    assert r"\textbackslash{}x\&\% & 0.900 \\" in latex
    assert r"50\% of it" in latex and "{lr}" in latex


@pytest.mark.parametrize("chart", CHARTS.values(), ids=CHARTS)
def test_words_stay_text_in_every_kind_of_file(chart, tmp_path):
    paths = [tmp_path / f"chart.{suffix}" for suffix in ("png", "svg", "PDF", "csv")]
    with warnings.catch_warnings(action="error"), ThreadPoolExecutor(2) as pool:
        list(pool.map(save_chart, [chart] * 4, paths))
    assert sorted(tmp_path.iterdir()) == sorted(paths)
    assert np.asarray(Image.open(paths[0])).std() > 10
    assert svg_texts(paths[1]) >= set(WORDS)
    assert paths[2].read_bytes().startswith(b"%PDF")
    assert "'=1+1" in paths[3].read_text(encoding="utf-8")


def test_cjk_is_drawn_with_its_own_glyphs(tmp_path):
    if fonts.font_of("日") is fonts.USUAL:
        pytest.skip("this system has no CJK font")
    for word in ("日本", "本日"):
        save_chart(Sheet("", [word], []), tmp_path / f"{word}.png")
    first, second = (Image.open(path).tobytes() for path in tmp_path.iterdir())
    assert first != second


def test_thousands_of_words_get_a_legible_axis(tmp_path):
    words = [f"word{n}" for n in range(3000)]
    plot = Plot("", "", "", np.arange(3000), [Series("", np.arange(3000), "#000000")], words)
    save_chart(plot, tmp_path / "plot.svg")
    texts = svg_texts(tmp_path / "plot.svg")
    assert {"word0", "The other 2,980"} < texts and len(texts) < 60


def test_a_long_table_is_paged_in_pdf_and_says_so_elsewhere(tmp_path):
    sheet = Sheet("", ["n"], [[n] for n in range(101)])
    save_chart(sheet, tmp_path / "sheet.pdf")
    save_chart(sheet, tmp_path / "sheet.svg")
    assert b"/Count 3" in (tmp_path / "sheet.pdf").read_bytes()
    assert any("first 50 of 101" in text for text in svg_texts(tmp_path / "sheet.svg"))


def test_a_failed_save_keeps_the_last_good_file(tmp_path, monkeypatch):
    def fail(pages, path):
        path.write_text("half")
        raise OSError("the disk is full")

    (path := tmp_path / "chart.png").write_text("good")
    monkeypatch.setattr(saving, "_save", fail)
    with pytest.raises(LexiViewError, match="the disk is full"):
        save_chart(SHEET, path)
    with pytest.raises(LexiViewError, match="must end in"):
        save_chart(SHEET, tmp_path / "chart.doc")
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "good")]


@pytest.mark.parametrize("image", [0, 1, 2])
def test_an_overlay_has_its_labels(labels, tmp_path, image):
    pieces = Pieces.of(labels.dataset, image, None, size := (600, 400))
    pixels, regions = shown_pixels(labels.dataset, image, size), pieces.map
    tints = word_tints(labels, pieces)
    with warnings.catch_warnings(action="error"):
        for suffix in ("png", "svg", "pdf"):
            save_overlay(pixels, regions, tints, 0.4, tmp_path / f"overlay.{suffix}")
    assert svg_texts(tmp_path / "overlay.svg") == set(tints.texts)
    assert Image.open(tmp_path / "overlay.png").size == size

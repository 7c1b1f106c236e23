"""The formats that carry words: CSV, XMP, the table and the gallery."""

import html
import json
import os
import re
import subprocess
from urllib.parse import unquote

import numpy as np
from PIL import Image

import lexiview
from tests.programs import program, read_tags


def words_in(cell):
    return cell.removeprefix("'").split("; ")


def test_csv_has_the_best_five_and_no_formula(exported, scenes, labels):
    rows = scenes.table(exported("csv") / "annotations.csv")
    project, best = labels.dataset, labels.prediction.annotations()[0]
    assert list(rows[0]) == ["image", "split", "keywords", "predicted", "reviewed"]
    assert [row["image"] for row in rows] == list(project.names)
    assert [row["split"] == "test" for row in rows] == project.is_test.tolist()
    assert [tuple(words_in(row["keywords"])) for row in rows] == list(project.keywords)
    assert [words_in(row["predicted"]) for row in rows] == [
        [project.words[word] for word in words] for words in best
    ]
    cells = [cell for row in rows for cell in row.values()]
    assert any(cell.startswith("'=") for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)


def test_corrections_win_among_the_best_five(exported, scenes, project, labels):
    words = np.array(labels.vocabulary.names)[labels.regions.words[labels.dataset.span(0)]]
    first, second, third = np.unique(words)
    given = dict.fromkeys(np.flatnonzero(words == first), "new")
    given[np.flatnonzero(words == second)[0]] = None
    out = exported("csv", scenes.relabelled(project, given), [0])
    predicted = words_in(scenes.table(out / "annotations.csv")[0]["predicted"])
    assert (predicted[0], len(predicted)) == ("new", 5)
    assert first not in predicted
    assert {second, third} < set(predicted)


def test_the_table_is_rtm_by_default_and_reads_back_exactly(scenes, project, tmp_path):
    lexiview.export_set(project, tmp_path, "table", alpha=3)
    rows = [list(row.values()) for row in scenes.table(tmp_path / "table.csv")]
    assert [row[0] for row in rows] == [w.replace("=", "'=") for w in project.words]
    values = np.array([row[1:] for row in rows], np.float32)
    assert (values == project.fit("rtm", alpha=3).table).all()


def test_exiftool_reads_the_sidecars(exported, labels):
    out, project = exported("xmp"), labels.dataset
    found = {tags["SourceFile"]: tags for tags in read_tags("-ext", "xmp", out)}
    assert len(found) == len(project)
    assert not any("Warning" in tags for tags in found.values())
    row = project.names.index("a/x.jpg")
    tags = found[(out / "xmp/a/x.jpg.xmp").as_posix()]
    predicted = labels.prediction.annotation(row)
    assert tags["Predicted"] == predicted
    assert tags["Subject"] == list(project.keywords[row])
    assert not list(project.path.parent.rglob("*.xmp"))


def test_no_picture_has_gps_and_each_has_its_credit(exported, scenes, project, tmp_path):
    assert all("GPSLatitude" in t for t in read_tags("-ext", "jpg", project.path.parent))
    count = 0
    for format in ("coco", "voc", "yolo", "labelme", "overlays", "crops", "html"):
        out = exported(format, rows=[0, 5, 8])
        sources = scenes.sources(out)
        pictures = {p for p in out.rglob("*.[jp][pn]g") if "Segmentation" not in p.parent.name}
        credits = {out / row["image"]: row["author"] for row in scenes.table(out / "CREDITS.csv")}
        assert credits == {path: f"Author of {sources[path]}" for path in pictures}
        count += len(pictures)
    found = read_tags("-ext", "jpg", "-ext", "png", tmp_path)
    assert len(found) >= count > 21
    assert not [tag for tags in found for tag in tags if re.match("GPS|Orientation", tag)]


def test_overlays_are_tinted_in_the_words_colours(exported, scenes, labels):
    row = labels.dataset.names.index("large.png")
    overlay = np.asarray(Image.open(exported("overlays", rows=[row]) / "overlays/large.jpg"))
    photo = labels.dataset.album.photo(row)
    for word, mask in scenes.on_screen(labels, "large.png").items():
        expected = (
            0.6 * np.median(photo[mask], 0)
            + 0.4 * labels.vocabulary.colours[labels.vocabulary.number(word)]
        )
        assert np.abs(np.median(overlay[mask], 0) - expected).max() < 4
    assert (overlay > 240).all(axis=2).any(), "the labels' white lettering"


def test_chromium_shows_and_searches_the_gallery(exported, labels, tmp_path):
    out = exported("html")
    page = (out / "index.html").read_text(encoding="utf-8")
    assert not re.search(r"(src|href)=.?(https?:)?//", page)
    # What a visitor does: look, search for a name, and open what is found.
    visit = """<script>
        const seen = {cards: grid.children.length, all: grid.textContent};
        search.value = "写真"; search.oninput(); grid.firstChild.click();
        picture.onload = () => {
          Object.assign(seen, {found: grid.children.length, width: picture.naturalWidth,
            side: viewer.textContent, bold: document.querySelectorAll("b").length});
          document.title = encodeURIComponent(JSON.stringify(seen));
        };</script>"""
    (out / "visit.html").write_text(page.replace("</body>", visit), encoding="utf-8")
    command = [
        *(program("chromium"), "--headless", "--disable-gpu", "--disable-quic", "--no-first-run"),
        *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
        *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
        *(f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", (out / "visit.html").as_uri()),
    ]
    dom = subprocess.run(command, capture_output=True, check=True, timeout=90).stdout.decode()
    seen = json.loads(unquote(html.unescape(re.search("<title>(.*)</title>", dom)[1])))
    assert (seen["cards"], seen["found"], seen["width"]) == (len(labels.dataset), 1, 960)
    assert all(word in seen["all"] for word in labels.dataset.words)
    assert "Author of ../写真 #1.png" in seen["side"]
    assert seen["bold"] == 0

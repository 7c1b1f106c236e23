import json
import shutil

import pytest
from PIL import Image

import lexiview
from lexiview.errors import LexiViewError
from lexiview.export import figures


def manifest(report):
    return json.loads((report.folder / "lexiview-export.json").read_bytes())


def test_the_default_model_follows_the_options(own_project, tmp_path):
    def model(format, **options):
        report = lexiview.export_set(
            own_project, tmp_path / "out", format, overwrite=True, **options
        )
        return manifest(report)["model"], manifest(report)["alpha"]

    # Twice, as the second export reads the fit that the first one kept.
    assert model("coco") == model("csv") == (own_project.best_model, None)
    assert model("table") == ("rtm", own_project.default_alpha)
    assert model("csv", alpha=7) == model("csv", model="rtm:alpha=7") == ("rtm", 7)


def test_filters_choose_the_images(scenes, project, tmp_path):
    report = lexiview.export_set(project, tmp_path, "csv", model="tm", split="train", keyword="A/B")
    names = [row["image"] for row in scenes.table(tmp_path / "annotations.csv")]
    rows = [row for row in project.training_rows if "a/b" in project.keywords[row]]
    assert names == [project.names[row] for row in rows]
    assert 0 < report.images == len(rows) < len(project.training_rows)


@pytest.mark.parametrize(
    ("format", "options", "message"),
    [
        ("cocoa", {}, "no format 'cocoa'"),
        ("coco", {"model": "cmrm"}, "whole images"),
        ("table", {"model": "cmrm"}, "no translation table"),
        ("csv", {"model": "all"}, "one model"),
        ("csv", {"model": "tm", "keyword": "unicorn"}, "No image passes"),
        ("csv", {"threshold": 2}, "between 0 and 1"),
    ],
)
def test_what_cannot_be_exported_is_refused(project, tmp_path, format, options, message):
    with pytest.raises(LexiViewError, match=message):
        lexiview.export_set(project, tmp_path / "out", format, **options)
    assert not list(tmp_path.iterdir())


def test_without_a_given_split_an_export_learns_from_every_photo(scenes, own_project, tmp_path):
    table = own_project.path.parent / "source/keywords.csv"
    lines = table.read_text(encoding="utf-8").splitlines()
    table.write_text("\n".join(line.rpartition(",")[0] for line in lines), encoding="utf-8")
    with scenes.cutting():
        project = lexiview.build(table, own_project.path)
    report = lexiview.export_set(project, tmp_path / "out", "csv", model="tm")
    assert len(project.training_rows) < len(project) == manifest(report)["training_images"]


@pytest.mark.parametrize("model", ["tm", None])
def test_annotate_labels_a_copy_as_export_labels_the_original(scenes, own_project, tmp_path, model):
    own_project.rename_word("a/b", "renamed")
    project, photos = lexiview.load(own_project.path), tmp_path / "photos"
    photos.mkdir()
    shutil.copy(project.dataset.album.path(0), photos)
    (photos / "broken.jpg").write_text("no photo")
    lexiview.export_set(project, tmp_path / "old", "coco", model=model, name="turned1")
    with scenes.cutting():
        report = lexiview.annotate(project, photos, tmp_path / "new", "coco", model=model)
    old, new = (
        json.loads((tmp_path / n / "annotations.json").read_bytes()) for n in ("old", "new")
    )
    assert new["annotations"] == old["annotations"] != []
    assert new["categories"] == old["categories"]
    assert "renamed" in [category["name"] for category in new["categories"]]
    assert report.notes[0].startswith("Skipped broken.jpg")
    assert len(lexiview.load(project.path)) == len(project)


def test_annotate_uses_the_photos_keywords_only_when_asked(scenes, project, tmp_path):
    photo = shutil.copy(project.dataset.album.path(0), tmp_path / "new.jpg")
    photo.with_suffix(".txt").write_text(project.keywords[0][0], encoding="utf-8")
    counts = []
    for aligned in ("train", "all"):
        with scenes.cutting():
            lexiview.annotate(
                project, photo, tmp_path / aligned, "voc", model="tm", aligned=aligned
            )
        colours = Image.open(tmp_path / aligned / "SegmentationClass/new.png").getcolors()
        counts.append(sum(value > 0 for _, value in colours))
    assert counts == [3, 1]


def test_figures_writes_every_chart_four_ways(scenes, project, tmp_path, monkeypatch):
    # Other tests look at the drawing. This one has twenty charts, so it draws them once.
    drawn = []

    def save(chart, path, layout, real=figures.save_chart):
        drawn.append(path.name)
        real(chart, path, layout) if path.suffix in (".svg", ".csv") else path.touch()

    monkeypatch.setattr(figures, "save_chart", save)
    lexiview.figures(project, tmp_path, ["tm", "cmrm", "rtm:iterations=5"])
    stems = {name.rpartition(".")[0] for name in drawn}
    assert len(drawn) == 4 * len(stems) == 76
    assert {stem[:8] for stem in stems} >= {f"figure-{n}" for n in range(1, 6)}
    blobs = scenes.table(tmp_path / "figure-2-dominant-blobs.csv")
    assert [int(row["TM"]) for row in blobs] == project.fit("tm").dominant_blobs.tolist()
    results = scenes.table(tmp_path / "results.csv")
    assert results[0]["mAP"].startswith(f"{lexiview.evaluate(project, 'tm')['tm']['map']:.3f}")
    overlays = {path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("overlays/*/*")}
    assert len(overlays) == 2 * 3 * 3
    assert {row["image"] for row in scenes.table(tmp_path / "CREDITS.csv")} == overlays

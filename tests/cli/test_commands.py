import csv
import hashlib
import io
import json
from dataclasses import fields, replace

import pytest
from typer.main import get_command

import lexiview
from lexiview.cli import COMMANDS, options
from lexiview.cli.commands import app
from lexiview.pipeline.filters import Filter
from lexiview.sources import download
from lexiview.vision.recipe import Recipe
from tests.programs import serving
from tests.stripes import paint
from tests.work import correct

CLASSIC = "--features", "classic", "--regions", "grid"


def test_the_options_keep_up_with_the_python_interface():
    commands = get_command(app).commands
    assert tuple(commands) == COMMANDS
    assert list(options.FILTERS) == [field.name for field in fields(Filter)]
    assert list(options.RECIPE) == [field.name for field in fields(Recipe)]
    for name in ("evaluate", "export", "annotate", "figures"):
        flags = {flag for parameter in commands[name].params for flag in parameter.opts}
        assert flags > {"--model", "--alpha", "--iterations", "--unlabelled", "--analysis"}


def test_every_public_name_loads_and_is_offered_for_completion():
    assert "build" in dir(lexiview)
    assert all(hasattr(lexiview, name) for name in dir(lexiview))


def test_build_lists_what_it_skips_and_keeps_the_recipe(run, source, tmp_path):
    path = tmp_path / "p.lexiview"
    (source / "写真1.png").write_text("no photo")
    extra = "--descriptors", "colour,edge", "--separate-codebooks", "--blobs", 2, "--seed", 3
    status, out, err = run("build", source, "-o", path, *CLASSIC, *extra)
    assert status == 0 and "15 images (4 test), 4 words and 4 blobs" in out
    assert "Skipped 写真1.png: this is not a photo" in err
    recipe = Recipe("classic", "grid", ("colour", "edge"), True, 2, seed=3)
    assert run("build", source, "-o", path).status == 0
    assert lexiview.load(path).dataset.analysis.recipe == recipe
    assert run("build", source, "-o", path, "--blobs", 3).status == 0
    assert lexiview.load(path).dataset.analysis.recipe == replace(recipe, blobs=3)


def test_build_discards_corrections_only_when_told(run, source, tmp_path):
    run(*(command := ("build", source, "-o", tmp_path / "p.lexiview", *CLASSIC)))
    # The source has copies of each photo, and any of them would take over the work.
    paint(lexiview.load(tmp_path / "p.lexiview").dataset.album.path(0), "fox", "sky")
    project = lexiview.build(source, tmp_path / "p.lexiview")
    correct(project, 0, 0, "mine")
    project.dataset.album.path(0).unlink()
    status, _, err = run(*command)
    assert status == 1 and "--discard-corrections" in err
    assert project.editor.refresh().masks
    assert run(*command, "--discard-corrections").status == 0
    assert not lexiview.load(project.path).editor.document.masks


def test_evaluate_prints_pythons_numbers_as_json(run, project):
    models = ["tm", "rtm:alpha=9", "cmrm"]
    flags = [f"--model={model}" for model in models]
    status, out, _ = run("evaluate", project.path, *flags, "--iterations", 5, "--json")
    assert status == 0
    assert json.loads(out) == lexiview.evaluate(project, models, iterations=5)
    assert json.loads(out)["tm"].keys() >= {"precision", "recall", "f1", "n_plus", "map"}

    figures = json.loads(
        run("evaluate", project.path, *flags, "--baseline=cmrm", "--paper", "--json").out
    )
    assert [bool(row["p_values"]) for row in figures.values()] == [True, True, False]
    low, high = figures["tm"]["intervals"]["f1"]
    assert low <= figures["tm"]["f1"] <= high
    assert figures["tm"]["paper"]["words"] == 4


def test_evaluate_prints_tables(run, project):
    command = "evaluate", project.path, "--model", "tm", "--model", "ntm"
    score = lexiview.evaluate(project, "tm")["tm"]["map"]
    assert f"{score:.3f}" in run(*command).out.splitlines()[2]
    assert (
        float(next(csv.DictReader(io.StringIO(run(*command, "--format=csv").out)))["mAP"]) == score
    )
    assert "Mean ± standard deviation" in run(*command, "--seeds", "2").out
    assert "| baseline |" in run(*command, "--format=markdown", "--intervals").out
    assert run(*command, "--format=latex").out.startswith(r"\begin{table}")
    assert "union of the 4 words" in run(*command, "--paper").out


def test_evaluate_writes_the_second_papers_plots(run, project, tmp_path, monkeypatch):
    monkeypatch.setattr("lexiview.export.figures.PICTURE_SUFFIXES", ())
    status, out, _ = run(
        "evaluate", project.path, "--model=tm+cooc", "--json", "--figures", tmp_path
    )
    assert status == 0 and list(json.loads(out)) == ["tm+cooc"]
    names = {"ten-best-words", "recall-precision", "map-by-iteration", "n-plus-by-iteration"}
    assert {path.stem for path in tmp_path.glob("*.csv")} > names


def test_export_filters_and_asks_before_replacing(run, project, tmp_path):
    command = "export", project.path, tmp_path, "--format", "coco", "--alpha", 2, "--split", "test"
    status, out, _ = run(*command)
    assert (status, out) == (0, f"Wrote 4 images (COCO; RTM, α 2) to {tmp_path}\n")
    status, _, err = run(*command)
    assert status == 1 and "--overwrite" in err
    assert run(*command, "--overwrite", "--name", "写真12").status == 0
    assert [path.name for path in (tmp_path / "images").iterdir()] == ["写真12.png"]


def test_annotate_labels_new_photos(run, project, source, tmp_path):
    arguments = project.path, source / "写真3.png", tmp_path / "out"
    assert run("annotate", *arguments, "--format", "csv", "--model", "tm").status == 0
    (row,) = csv.DictReader(io.StringIO((tmp_path / "out/annotations.csv").read_text("utf-8")))
    assert set(row["predicted"].split("; ")[:2]) == set(project.keywords[3])


def test_figures_takes_the_model_options(run, project, tmp_path, monkeypatch):
    monkeypatch.setattr("lexiview.export.figures.PICTURE_SUFFIXES", ())
    assert run("figures", project.path, tmp_path, "--model=rtm", "--alpha=3").status == 0
    assert "RTM, α 3" in (tmp_path / "figure-4-dominant-blobs.csv").read_text("utf-8")


def test_download_prints_the_folder(run, tmp_path, user_folder, monkeypatch):
    (tmp_path / "a.arff").write_bytes(b"data")
    with serving(tmp_path) as address:
        files = {"a.arff": hashlib.sha256(b"data").hexdigest()}
        release = download.Release(address, files)
        monkeypatch.setitem(download.RELEASES, "corel5k", release)
        monkeypatch.delenv("LEXIVIEW_MIRROR", raising=False)
        status, out, _ = run("download", "corel5k")
    assert (status, out) == (0, f"{user_folder / 'corel5k'}\n")
    assert (user_folder / "corel5k/a.arff").read_bytes() == b"data"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["evaluate", "[bold]gone.lexiview"], "[bold]gone.lexiview: no such file"),
        (["evaluate", "PROJECT", "--model", "[/x]"], "no model '[/x]'"),
        (["evaluate", "PROJECT", "--alpha", "-1"], "α must be between"),
        (["evaluate", "PROJECT", "--analysis", "other"], "no analysis 'other'"),
        (["evaluate", "PROJECT", "--baseline", "mori"], "'mori' is not among"),
        (["evaluate", "PROJECT", "--seeds=2", "--paper"], "neither 'paper'"),
        (["evaluate", "PROJECT", "--seeds=2", "--figures=out"], "--figures"),
        (["export", "PROJECT", "out", "--format", "doc"], "no format 'doc'"),
        (["export", "PROJECT", "out", "--format", "csv", "--split", "val"], "'split' must be"),
        (["annotate", "PROJECT", "gone", "out", "--format", "csv"], "gone"),
        (["build", "gone", "-o", "p.lexiview"], "gone"),
        (["download", "other"], "no corpus 'other'"),
        (["evalute"], "Did you mean 'lexiview evaluate'?"),
        (["gone.csv"], "gone.csv: there is no such file"),
    ],
)
def test_a_problem_is_one_line(run, project, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    status, out, err = run(*(project.path if word == "PROJECT" else word for word in arguments))
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err
    assert not list(tmp_path.iterdir())


def test_a_mistyped_command_with_arguments_is_a_usage_error(run, project):
    status, _, err = run("evalute", project.path)
    assert status == 2 and "evaluate" in err

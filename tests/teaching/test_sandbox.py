import json

import numpy as np
import pytest
from PIL import Image

import lexiview
from lexiview.cli import main
from lexiview.models.interface import Settings
from lexiview.teaching.sandbox import Sandbox
from lexiview.teaching.scenes import LOOK_WORDS
from lexiview.teaching.study import of_sandbox

MODELS = ["tm", "ntm", "rtm"]


def accuracies(sandbox):
    return {m: of_sandbox(sandbox).outcome(Settings(m)).class_accuracy for m in MODELS}


@pytest.mark.parametrize("seed", range(20))
def test_rtm_wins_by_default_and_only_ties_on_clean_blobs(seed):
    usual, clean = accuracies(Sandbox(seed)), accuracies(Sandbox(seed, muddle=0, missing=0))
    assert usual["rtm"] - usual["tm"] >= 0.20
    assert abs(clean["rtm"] - clean["tm"]) < 0.03


def test_each_setting_changes_what_it_names_and_nothing_else():
    plain = Sandbox(3, 3000, skew=0, muddle=0, missing=0).training()
    noisy = Sandbox(3, 3000, skew=0, muddle=0.4, missing=0.3).training()
    assert (plain.blobs == plain.looks).all() and plain.named.all()
    assert (noisy.looks == plain.looks).all()
    assert (noisy.blobs != noisy.looks).mean() == pytest.approx(0.4, abs=0.03)
    assert np.mean([len(row) == 2 for row in noisy.keywords()]) == pytest.approx(0.3, abs=0.03)
    things = np.bincount(LOOK_WORDS[Sandbox(3, 5000, skew=1).training().looks[:, 2]])[4:]
    assert things[0] / things[3] == pytest.approx(4, rel=0.15)
    assert (Sandbox(3, 50, 0, 0, 0).training().looks == plain.looks[:50]).all()


@pytest.mark.parametrize(
    "setting", [{"muddle": 30}, {"pictures": 2.5}, {"seed": -1}, {"skew": float("nan")}]
)
def test_a_bad_setting_is_refused_by_name(tmp_path, setting):
    with pytest.raises(lexiview.LexiViewError, match=next(iter(setting))):
        lexiview.sandbox(tmp_path / "s.lexiview", **setting)
    assert not list(tmp_path.iterdir())


def test_the_project_is_ordinary_says_it_is_generated_and_scores_as_in_memory(tmp_path, capsys):
    path, sandbox = tmp_path / "s.lexiview", Sandbox(7, pictures=60, muddle=0.3)
    with pytest.raises(SystemExit, match=r"^0$"):
        main(["sandbox", "-o", str(path), "--seed", "7", "--pictures", "60", "--muddle", "0.3"])
    assert "generated: seed 7, pictures 60" in capsys.readouterr().err
    project = lexiview.load(path)
    assert (len(project), project.skipped, len(project.notes)) == (300, [], 1)
    figures = lexiview.evaluate(project, MODELS)
    assert {m: figures[m]["class_accuracy"] for m in MODELS} == pytest.approx(accuracies(sandbox))

    lexiview.export_set(project, tmp_path / "out", "coco", name="train-000")
    (coco,) = (json.loads(f.read_text()) for f in (tmp_path / "out").rglob("*train*.json"))
    assert coco["annotations"] and all("generated" in i["file_name"] for i in coco["images"])
    mask = np.asarray(Image.open(tmp_path / "s-generated/masks/generated-test-0002.png"))
    assert [project.dataset.classes[c] for c in np.unique(mask)][-1] == "house"

    before = path.read_bytes()
    with pytest.raises(lexiview.AnotherSource):
        lexiview.sandbox(path)
    assert path.read_bytes() == before

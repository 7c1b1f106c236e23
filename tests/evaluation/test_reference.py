"""The published corpus gives the figures that two independent float64 implementations give."""

import json
import subprocess
import sys

import pytest

import lexiview
from lexiview.models.scoring import common_words

REFERENCE = {
    "tm": (51, 0.0685, 0.0748, 0.0715, 0.0985),
    "ntm": (66, 0.0835, 0.0814, 0.0825, 0.0985),
    "rtm": (75, 0.0782, 0.1032, 0.0890, 0.1031),
    "rtm:alpha=1500": (83, 0.0704, 0.1225, 0.0894, 0.1089),
    "rtm:iterations=1000": (57, 0.0781, 0.0690, 0.0733, 0.0922),
    "cmrm": (58, 0.0995, 0.0769, 0.0868, 0.1283),
    "tm:iterations=5": (48, 0.0719, 0.0765, 0.0741, 0.1091),
}


def evaluate(project, models, *options):
    command = [sys.executable, "-m", "lexiview", "evaluate", project.path, "--json", *options]
    return json.loads(subprocess.check_output([*command, *(f"--model={m}" for m in models)]))


def test_evaluate_prints_the_reference_figures(corel_blobs):
    printed = evaluate(corel_blobs, REFERENCE)
    for name, (n_plus, *means) in REFERENCE.items():
        assert printed[name]["n_plus"] == pytest.approx(n_plus, abs=1)
        assert [
            printed[name][key] for key in ("precision", "recall", "f1", "map")
        ] == pytest.approx(means, abs=0.003)
        assert printed[name]["words"] == 260
    assert printed == lexiview.evaluate(corel_blobs, list(REFERENCE))


def test_the_papers_convention(corel_blobs):
    printed = evaluate(corel_blobs, ["tm", "ntm", "rtm", "cmrm"], "--paper")
    found = [run["paper"][key] for run in printed.values() for key in ("recall", "precision")]
    assert found == pytest.approx(
        [0.216, 0.198, 0.235, 0.241, 0.298, 0.226, 0.222, 0.287], abs=0.003
    )
    assert printed["tm"]["paper"]["words"] == 90


@pytest.mark.parametrize(
    ("model", "leading", "without"),
    [("tm", [49, 48, 40, 39], 275), ("ntm", [9, 6, 9, 4], 0), ("rtm", [2, 2, 2, 2], 100)],
)
def test_dominant_blobs(corel_blobs, model, leading, without):
    blobs = corel_blobs.fit(model).dominant_blobs
    assert corel_blobs.words[:4] == ("water", "sky", "tree", "people")
    assert [*blobs[:4], (blobs == 0).sum()] == pytest.approx([*leading, without], abs=1)


def test_the_defaults_that_the_corpus_decides(corel_blobs):
    assert corel_blobs.default_alpha == 400
    assert common_words(corel_blobs.dataset.training.frequency).sum() == 25
    assert not corel_blobs.dataset.keywords_are_ordered

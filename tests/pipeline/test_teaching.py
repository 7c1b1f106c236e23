"""The continuous model learns from people's labels, and from the document alone."""

import numpy as np
import pytest
from PIL import Image

import lexiview
from lexiview.document import changes
from lexiview.pipeline import refinement
from lexiview.vision import refining
from tests.work import correct, named


def everything(project, **options):
    labels = project.final_labels(**options)
    return np.array(labels.vocabulary.names)[labels.regions.words]


def largest(project, image):
    return int(project.images.take([image]).areas.argmax())


def test_nothing_done_to_a_test_image_changes_another(sample):
    before, scores = everything(sample), lexiview.evaluate(sample, "continuous")
    first, second, third = sample.test_rows[:3]
    correct(sample, first, largest(sample, first), "unicorn")
    sample.review(second)
    assert lexiview.evaluate(sample, "continuous") == scores
    sample.set_keywords(second, ["dragon"])
    sample.exclude(third)
    others = ~np.isin(sample.images.owners, [first, second, third])
    assert np.array_equal(everything(sample)[others], before[others])


def test_one_example_starts_a_word_and_only_the_document_matters(sample):
    papers, image = everything(sample, model="rtm"), sample.names.index("images/alpaca.jpg")
    reviewed = next(
        i for i in sample.training_rows if "animal" in sample.keywords[i] and i != image
    )
    sample.review(reviewed)
    kept, animal = named(sample, reviewed, model=None), named(sample, image, model=None) == "animal"
    sample.paint(image, animal, "llama")
    taught = everything(sample)
    assert len(set(sample.images.owners[taught == "llama"])) > 1
    assert np.array_equal(named(sample, reviewed, model=None), kept)
    untouched = ~np.isin(sample.images.owners, [image, reviewed])
    assert np.array_equal(everything(sample, model="rtm")[untouched], papers[untouched])

    sample.paint(image, animal, "sky")
    assert not np.array_equal(everything(sample), taught)
    sample.undo()
    assert np.array_equal(everything(lexiview.load(sample.path)), taught)


def test_outlines_alone_teach_an_untagged_set(sample):
    fishes = [image for image in sample.training_rows if "fish" in sample.keywords[image]]
    drafts = {image: named(sample, image, model=None) == "fish" for image in fishes[:12]}
    sample.editor.apply("", lambda document: changes.mark(document, sample.words, ignored=True))
    assert not sample.words and not sample.labels(0).words.any()
    assert sorted(sample.review_queue()) == list(range(len(sample)))
    for image in fishes[:2]:
        sample.paint(image, drafts.pop(image), "carp")
        sample.review(image)
    pairs = [(named(sample, image, model=None) == "carp", fish) for image, fish in drafts.items()]
    assert np.mean([(a & b).sum() / (a | b).sum() for a, b in pairs]) > 0.5


def test_refining_is_announced_stored_and_the_same_everywhere(sample, tmp_path, monkeypatch):
    image, stages = sample.names.index("images/alpaca.jpg"), []
    options = {"name": "alpaca", "refine": True, "progress": lambda *given: stages.append(given)}
    out = lexiview.export_set(sample, tmp_path / "out", "voc", **options).folder
    assert ("Refining, which takes about 5 seconds", 0, 1) in stages
    monkeypatch.setattr(refining, "refine", lambda *_: pytest.fail("refined again"))
    words, things = lexiview.load(sample.path).labels(image, refine=True)
    assert np.array_equal(words, Image.open(out / "SegmentationClass/alpaca.png"))
    assert np.array_equal(things, Image.open(out / "SegmentationObject/alpaca.png"))
    assert 0.6 < (words == sample.labels(image).words).mean() < 1


def test_refined_scores_are_those_of_the_exported_pixels_less_corrections(tmp_path, monkeypatch):
    project = lexiview.sandbox(tmp_path / "sandbox.lexiview", pictures=40)
    monkeypatch.setattr(refinement.Draft.refine, "__defaults__", (lambda *_: None,))
    monkeypatch.setattr(refining, "refine", lambda _, draft, __: (draft, np.zeros_like(draft)))
    plain = lexiview.evaluate(project, "rtm")["rtm"]
    image = project.test_rows[0]
    project.paint(image, np.ones(project.photo(image).shape[:2]), project.words[-1])
    assert lexiview.evaluate(project, "rtm", refine=True)["rtm"] == pytest.approx(plain, abs=1e-3)

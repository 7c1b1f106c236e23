import numpy as np
import pytest

import lexiview
from lexiview.explorer.saved_state import recall
from lexiview.models import catalogue
from lexiview.models.interface import Settings
from lexiview.models.scoring import common_words
from lexiview.pipeline.prediction import Prediction
from lexiview.pipeline.sample import sample_copy
from lexiview.pipeline.staging import examine
from lexiview.vision import analyse
from tests.work import correct, named


@pytest.mark.parametrize("analysis", ["dinov2", "classic"])
def test_the_prior_hands_blobs_from_common_words_to_rare_ones(sample, analysis):
    project = lexiview.load(sample.path, analysis)
    tm, rtm = project.fit("tm").dominant_blobs, project.fit("rtm").dominant_blobs
    common = common_words(project.dataset.training.frequency)
    assert (rtm[:3] < tm[:3]).all()
    assert rtm[common].sum() < tm[common].sum()
    assert (rtm == 0).sum() < (tm == 0).sum()


def test_it_opens_on_a_test_photo_where_rtm_moves_area_to_a_rarer_keyword(sample):
    choices = recall(sample.dataset)
    image = choices.selection.image
    assert (sample.dataset.analysis.name, choices.settings.model) == ("dinov2", "rtm")
    assert sample.dataset.is_test[image]
    regions = sample.images.regions_of(np.array([image]))

    tm, rtm = (
        Prediction.of(sample.dataset, Settings(m)).regions()[0][regions] for m in ("tm", "rtm")
    )
    right = np.array([sample.words[word] in sample.keywords[image] for word in rtm])
    assert sample.images.areas[regions][right & (rtm > tm)].sum() > 0.2


def test_its_stored_fits_are_what_this_version_computes(sample, monkeypatch):
    fresh = catalogue.fit(sample.dataset.training, Settings()).table
    monkeypatch.setattr(catalogue, "fit", lambda *_: pytest.fail("run `make sample`"))
    np.testing.assert_allclose(sample.fit().table, fresh, atol=1e-6)


def test_its_regions_are_what_this_version_computes(sample):
    project = lexiview.load(sample.path, "classic")
    described = examine(project.dataset.album.entry(1), 320, project.dataset.analysis.recipe, None)[
        1
    ]
    stored = project.images.take(np.array([1])).areas
    np.testing.assert_allclose(np.frombuffer(described.areas, "<f4"), stored, atol=0.02)
    assert all(project.dataset.album.entry(image).credit for image in range(len(project)))


def test_its_features_are_of_this_version(sample):
    for analysis in (sample.dataset.on(name).analysis for name in sample.analyses):
        assert analysis.version == analyse.version(analysis.recipe), "run `make sample`"


def test_a_copy_with_older_features_is_renewed_and_keeps_its_work(sample):
    correct(sample, 0, 0, "unicorn")
    before = named(sample, 0)
    with sample.dataset.file.connect() as database:
        database.execute("UPDATE analyses SET version = 0")
        database.execute(
            "UPDATE descriptions SET version = 0, features = zeroblob(length(features))"
        )
    renewed = lexiview.load(sample_copy())
    assert renewed.images.take([0]).features().regions.any()
    assert np.array_equal(named(renewed, 0), before)

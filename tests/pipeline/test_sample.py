import numpy as np
import pytest

import lexiview
from lexiview.explorer.saved_state import recall
from lexiview.models import catalogue
from lexiview.models.interface import Settings
from lexiview.models.scoring import common_words
from lexiview.pipeline.prediction import Prediction
from lexiview.store.descriptions import describe_photo


@pytest.mark.parametrize("analysis", ["dinov2", "classic"])
def test_the_prior_hands_blobs_from_common_words_to_rare_ones(sample, analysis):
    project = lexiview.load(sample.path, analysis)
    tm, rtm = project.fit("tm").dominant_blobs, project.fit("rtm").dominant_blobs
    common = common_words(project.training.frequency)
    assert (rtm[:3] < tm[:3]).all()
    assert rtm[common].sum() < tm[common].sum()
    assert (rtm == 0).sum() < (tm == 0).sum()


def test_it_opens_on_a_test_photo_where_rtm_moves_area_to_a_rarer_keyword(sample):
    choices = recall(sample)
    image = choices.selection.image
    assert (sample.analysis.name, choices.settings.model) == ("dinov2", "rtm")
    assert sample.listing.is_test[image]
    regions = sample.images.regions_of(np.array([image]))

    tm, rtm = (Prediction.of(sample, Settings(m)).regions().words[regions] for m in ("tm", "rtm"))
    right = np.array([sample.words[word] in sample.keywords[image] for word in rtm])
    assert sample.images.areas[regions][right & (rtm > tm)].sum() > 0.2


def test_its_stored_fits_are_what_this_version_computes(sample, monkeypatch):
    fresh = catalogue.fit(sample.training, Settings()).table
    monkeypatch.setattr(catalogue, "fit", lambda *_: pytest.fail("run `make sample`"))
    np.testing.assert_allclose(sample.fit().table, fresh, atol=1e-6)


def test_its_regions_are_what_this_version_computes(sample):
    project = lexiview.load(sample.path, "classic")
    described = describe_photo(project.entries(1)[0], project.analysis.recipe, None)
    stored = project.images.take(np.array([1])).areas
    np.testing.assert_allclose(np.frombuffer(described.areas, "<f4"), stored, atol=0.02)
    assert all(entry.credit for entry in project.entries())

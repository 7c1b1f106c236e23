"""Every view on real corpora."""

import pytest

import lexiview
from tests.gui.user import pixels


@pytest.fixture(scope="module")
def corel_photos(corpora):
    return lexiview.build(corpora / "corel5k-photos", features="classic", regions="grid")


def test_rtm_on_grid_regions(corel_photos):
    assert (len(corel_photos), corel_photos.dataset.analysis.blob_count) == (4999, 500)
    assert lexiview.evaluate(corel_photos, "rtm")["rtm"]["f1"] >= 0.12


@pytest.mark.parametrize("corpus", ["sample", "corel_blobs", "corel_photos"])
def test_every_view_draws(arrive, request, corpus):
    user = arrive().open(request.getfixturevalue(corpus).path)
    region = user.click_region()
    assert user.explorer.selection.region == region
    assert user.canvas.label_boxes
    for title in [title for title, view in user.explore.views.items() if view.applies()]:
        view = user.view(title)
        assert view.notice.text() == ""
        assert pixels(view).std() > 15, title
    assert user.message == ""

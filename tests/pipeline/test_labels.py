from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiview.models.table import TableModel
from lexiview.pipeline.filters import Filter, search_words, select
from lexiview.render.colours import word_colours
from lexiview.render.overlay import Stencil, Tints, anchors, place_labels
from tests.work import correct


def labels_of(project, **options):
    return project.final_labels(model="rtm", **options)


def words_of(labels, image):
    return set(labels.shown_words(image)[0])


def test_training_images_are_aligned_and_test_images_are_not_unless_asked(sample):
    def stray(labels, rows):
        return any(words_of(labels, row) - set(sample.keywords[row]) for row in rows)

    assert not stray(labels_of(sample), sample.training_rows)
    assert stray(labels_of(sample), sample.test_rows)
    assert not stray(labels_of(sample, aligned="all"), sample.test_rows)
    assert stray(labels_of(sample, aligned="none"), sample.training_rows)


def test_corrections_beat_the_model_and_the_threshold(sample):
    correct(sample, 0, 0, "unicorn")
    correct(sample, 0, 1, None)
    words, confidence, *_ = labels_of(sample, threshold=0.5).regions
    assert [sample.class_names[word] for word in words[:2]] == ["unicorn", ""]
    assert confidence[words > 0].min() >= 0.5
    assert (words > 0).sum() < (labels_of(sample).regions.words > 0).sum()


def test_a_renamed_word_keeps_its_number_colour_and_corrections(sample):
    before = sample.editor.document.vocabulary
    correct(sample, 0, 0, "sky")
    sample.rename_word("sky", "heaven")
    sample.rename_word("rock", "sky")
    correct(sample, 0, 1, "sky")
    labels = labels_of(sample)
    assert labels.regions.words[:2].tolist() == [before.number("sky"), before.number("rock")]
    assert word_colours(labels.vocabulary, ["heaven", "sky"]) == word_colours(
        before, ["sky", "rock"]
    )


def test_filters(sample):
    sample.review(4, model="rtm")
    correct(sample, 0, 0, "sky")
    labels = labels_of(sample)
    tagged = {row for row, words in enumerate(sample.keywords) if "fish" in words}
    best = labels.prediction.annotations()[0]
    predicted = set(np.flatnonzero((best == sample.words.index("fish")).any(axis=1)))

    def rows(**fields):
        return select(labels, Filter(**fields)).tolist()

    assert set(rows(keyword=" Fish ")) == tagged
    assert set(rows(predicted="fish", outcome="wrong")) == predicted - tagged
    assert set(rows(keyword="fish", outcome="right", split="test")) == tagged & predicted & set(
        sample.test_rows
    )
    assert len(rows(outcome="right")) + len(rows(outcome="wrong")) == len(sample)
    assert [sample.names[row] for row in rows(name="ALPACA")] == ["images/alpaca.jpg"]
    assert (rows(review="reviewed"), rows(review="corrected")) == ([4], [0])
    assert rows(keyword="unicorn") == rows(search="unicorn") == []
    assert set(rows(search="fish")[:10]) <= tagged
    assert 0 < len(rows(differs=True)) < len(sample)

    fish = sample.images.areas * (labels.regions.words == sample.class_names.index("fish"))
    areas = [fish[labels.dataset.span(row)].sum() for row in rows(keyword="fish", sort="area")]
    assert areas == pytest.approx(sorted(areas, reverse=True))


@pytest.mark.parametrize(
    "fields",
    [
        *({"sort": sort} for sort in ("score", "confidence", "area", "error")),
        *({"showing": "sky"}, {"predicted": "sky"}, {"outcome": "right"}, {"differs": True}),
    ],
    ids=str,
)
def test_a_narrow_filter_asks_the_model_about_no_other_image(sample, monkeypatch, fields):
    whole = select(labels := labels_of(sample), Filter(**fields))
    labels, asked = replace(labels, prediction=replace(labels.prediction)), set()
    for name in ("image_scores", "label_regions"):

        def watched(model, images, *rest, real=getattr(TableModel, name)):  # noqa: B008
            asked.update(images.ids.tolist())
            return real(model, images, *rest)

        monkeypatch.setattr(TableModel, name, watched)
    narrow, is_test = select(labels, Filter("test", **fields)), labels.dataset.is_test
    assert narrow.tolist() == whole[is_test[whole]].tolist() != []
    assert asked == set(labels.dataset.images.ids[is_test].tolist())
    assert not len(select(labels, Filter(name="no such name", **fields)))


def test_a_search_finds_phrases_before_their_parts():
    words = ("solar", "solar panel", "sky", "a, b")
    assert search_words("Sky, solar  panel moon", words) == ([2, 1], ["moon"])
    assert search_words("a, b", words) == ([3], [])


@given(st.integers(0, 10**6))
def test_labels_sit_inside_their_regions_and_never_overlap(seed):
    random = np.random.default_rng(seed)
    sites, (y, x) = random.random((12, 2)) * (200, 300), np.mgrid[:200, :300]
    regions = np.hypot(y[..., None] - sites[:, 0], x[..., None] - sites[:, 1]).argmin(axis=2)
    tints = replace(Tints.clear(12), groups=random.integers(-1, 6, 12))
    found, whole = anchors(regions, tints), (0, 0, 300, 200)
    placed = place_labels(found, [(70, 18)] * len(found), whole, whole)
    assert placed
    for anchor, (left, top, width, height) in placed:
        under = regions[int(top + height / 2), int(left + width / 2)]
        assert tints.groups[under] == tints.groups[anchor.region] >= 0
    for (_, a), (_, b) in combinations(placed, 2):
        assert abs(a[0] - b[0]) >= 70 or abs(a[1] - b[1]) >= 18


def test_borders_part_only_regions_with_different_words():
    regions = np.tile(np.repeat(np.arange(4), 10), (6, 1))
    tints = Tints(
        np.full((4, 3), 200, np.uint8), np.array([0, 0, 1, -1]), np.zeros(4, bool), [""] * 4
    )
    opacity = Stencil.of(regions).paint(tints, fill=0)[3, :, 3]
    assert np.flatnonzero(opacity).tolist() == [19, 20, 29]

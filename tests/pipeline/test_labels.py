import numpy as np
import pytest

from lexiview.pipeline.filters import Filter, search_words, select
from lexiview.render.colours import word_colours
from tests.work import correct, watched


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
    labels, asked = watched(labels, monkeypatch)
    narrow, is_test = select(labels, Filter("test", **fields)), labels.dataset.is_test
    assert narrow.tolist() == whole[is_test[whole]].tolist() != []
    assert asked == set(labels.dataset.images.ids[is_test].tolist())
    assert not len(select(labels, Filter(name="no such name", **fields)))


def test_a_search_finds_phrases_before_their_parts():
    words = ("solar", "solar panel", "sky", "a, b")
    assert search_words("Sky, solar  panel moon", words) == ([2, 1], ["moon"])
    assert search_words("a, b", words) == ([3], [])

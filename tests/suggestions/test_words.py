import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiview.suggestions.words import invisible_words, words_to_merge


@pytest.mark.parametrize(
    ("reason", "pairs"),
    [
        ("plural", "cows=cow horses=horse boxes=box poppies=poppy cookies=cookie skies=sky"),
        ("plural", "people=person leaves=leaf skis=ski buses=bus fishermen=fisherman tvs=tv"),
        ("plural", "sail-boats=sailboat oak_leaves=oak_leaf tyres=tire cow=cows"),
        ("spelling", "café=cafe aeroplane=airplane ice-cream=icecream harbour=harbor"),
        ("synonym", "couch=sofa automobiles=car bike=bicycles humans=people spectacles=eyeglasses"),
    ],
)
def test_the_rarer_word_merges_into_the_commoner(reason, pairs):
    for word, into in (pair.split("=") for pair in pairs.split()):
        assert words_to_merge({word: 1, into: 5, "fox": 9}) == [(word, into, reason)]


def test_words_that_only_look_related_stay_apart():
    words = "glass glasses wood woods short shorts new news desert dessert 1-2 12 1990 1990s"
    assert words_to_merge(dict.fromkeys([*words.split(), "か", "が", "и", "й"], 1)) == []


def test_a_whole_family_merges_into_one_word():
    merges = words_to_merge({"car": 2, "cars": 9, "automobile": 1, "autos": 1})
    assert {(merge.word, merge.into) for merge in merges} == {
        (word, "cars") for word in ("car", "automobile", "autos")
    }


@pytest.mark.parametrize(
    ("reason", "words"),
    [
        ("a date or time", "2019; 2019-07-14; 14.07.2019; summer 2019; october2020; 1980s; monday"),
        ("a camera or program", "canon; Nikon D750; canon eos 5d mark ii; shot on iphone"),
        ("a camera setting", "iso 400; f/2.8; 50mm; 24-70mm f/2.8"),
        ("a note on the file", "img_0042; untitled; photos; 5 stars; geo:lat=51.5; a.jpg"),
        ("a place", "paris; new-york"),
        ("an opinion", "favourites"),
    ],
)
def test_invisible_words_come_with_their_reason(reason, words):
    assert invisible_words(words.split("; ")) == dict.fromkeys(words.split("; "), reason)


def test_things_digits_and_class_codes_count_as_visible():
    words = "cannon; camera; iphone; turkey; apple; spring; star; f-16; 7; 747; class 3; 猫"
    assert invisible_words(words.split("; ")) == {}


@given(st.dictionaries(st.text("aesyi -_'é1\n", max_size=4) | st.text(), st.integers(0, 3)))
def test_any_vocabulary_gives_merges_without_chains(counts):
    merges = words_to_merge(counts)
    assert not {merge.word for merge in merges} & {merge.into for merge in merges}
    assert merges == words_to_merge(dict(reversed(counts.items())))
    assert set(invisible_words(counts)) <= set(counts)

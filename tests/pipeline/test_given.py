import numpy as np
import pytest

import lexiview
from lexiview.pipeline import builds, relocation
from tests.stripes import COLOURS, paint, read_rows, write_rows

HALVES = np.tile(np.repeat([1, 2], 12), (16, 1))
WORDS = list(COLOURS)


def arrays(folder):
    sides = {row[0]: row[1].split("; ") for row in read_rows(folder)}
    return (
        dict.fromkeys(sides, HALVES),
        {name: [COLOURS[word] for word in words] for name, words in sides.items()},
        {name: [WORDS.index(word) for word in words] for name, words in sides.items()},
    )


def miou(project, model="tm"):
    return lexiview.evaluate(project, model)[model]["miou"]


def test_blob_numbers_are_kept_as_given_through_saving_and_updating(stripes, tmp_path):
    regions, _, blobs = arrays(stripes)
    project = lexiview.from_arrays(stripes, tmp_path / "a.lexiview", regions, blobs=blobs)
    assert miou(project) == 1
    assert project.best_model == "borrow"
    relocation.save_as(project.dataset.file, copy := tmp_path / "b.lexiview")
    write_rows(stripes, read_rows(stripes)[:0:-1])
    project = lexiview.build(stripes, copy)
    assert project.dataset.analysis.blobs.ravel().tolist() == [
        blob for name in project.names for blob in blobs[name]
    ]
    assert (len(project), miou(project)) == (11, 1)
    assert np.array_equal(project.regions(0), HALVES - 1)


def test_features_join_a_project_as_an_analysis_that_can_be_given_again(striped, stripes):
    regions, features, _ = arrays(stripes)
    project = lexiview.from_arrays(stripes, striped.path, regions, features, 4, name="mine")
    assert project.analyses == ("mine", *striped.analyses)
    assert miou(project) == miou(project, "continuous") == 1
    flat = dict.fromkeys(regions, np.ones((2, 1)))
    assert miou(lexiview.from_arrays(stripes, striped.path, regions, flat, name="mine")) < 0.5


def test_new_photos_are_refused_by_name_until_they_have_arrays(stripes, tmp_path):
    regions, _, blobs = arrays(stripes)
    project = lexiview.from_arrays(stripes, tmp_path / "a.lexiview", regions, blobs=blobs)
    photo = paint(stripes / "new.png", "sky", "fox", (60, 40))
    write_rows(stripes, [*read_rows(stripes), ["new.png", "sky; fox", "train", ""]])
    with pytest.raises(lexiview.LexiViewError, match=r"new\.png.*from_arrays"):
        lexiview.build(stripes, project.path)
    with pytest.raises(lexiview.LexiViewError, match="made from arrays"):
        builds.with_photos(project.dataset, [photo])
    assert len(lexiview.load(project.path)) == 12
    assert len(lexiview.from_arrays(stripes, project.path, *arrays(stripes))) == 13


@pytest.mark.parametrize(
    ("which", "value", "cause"),
    [
        (0, HALVES.T, "no scale of the upright photo"),
        (0, HALVES / 2, "whole numbers"),
        (1, np.ones((3, 3)), r"shape \(2, 3\)"),
        (1, np.full((2, 3), np.nan), "numbers within"),
        (2, [0], "2 blob numbers"),
    ],
)
def test_a_bad_array_is_refused_by_its_image(stripes, tmp_path, which, value, cause):
    given = arrays(stripes)
    given[which]["1-sky-sand.png"] = value
    with pytest.raises(lexiview.LexiViewError, match=f"1-sky-sand.png.*{cause}"):
        lexiview.from_arrays(stripes, tmp_path / "a.lexiview", *given)
    assert not (tmp_path / "a.lexiview").exists()

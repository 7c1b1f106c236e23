import pytest

from lexiview.errors import LexiViewError
from lexiview.vision.recipe import REGIONS, Recipe, grid_shape


@pytest.mark.parametrize(
    ("recipe", "regions", "descriptors"),
    [
        (Recipe(), "patches", ()),
        (Recipe("given", "mine", separate_codebooks=True), "mine", ()),
        (Recipe("classic"), "ncut", ("shape", "colour", "texture")),
        *[(Recipe("classic", name), name, ("colour", "texture")) for name in REGIONS[1:]],
        (Recipe("classic", "grid2x9", ("edge", "color", "edge")), "grid2x9", ("colour", "edge")),
    ],
)
def test_defaults_are_filled_in_once(recipe, regions, descriptors):
    resolved = recipe.resolved()
    assert (resolved.regions, resolved.descriptors) == (regions, descriptors)
    assert resolved.resolved() == resolved


@pytest.mark.parametrize(
    ("name", "shape"),
    [("grid", (4, 6)), ("grid35", (5, 7)), ("grid7", (1, 7)), ("grid3x2", (3, 2))],
)
def test_grid_names(name, shape):
    assert grid_shape(name) == shape


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        (Recipe("sift"), "'sift'.*dinov2, classic"),
        (Recipe(regions="grid"), "--features classic"),
        (Recipe(descriptors=("edge",)), "--features classic"),
        (Recipe(separate_codebooks=True), "--features classic"),
        (Recipe("classic", "patches"), "'patches'.*ncut"),
        (Recipe("classic", "grid0x3"), "from 1 to 1,024 blocks"),
        (Recipe("classic", "grid5000"), "from 1 to 1,024 blocks"),
        (Recipe("classic", descriptors=("smell",)), "'smell'.*texture"),
        (Recipe(blobs=0), "blob count"),
        (Recipe("classic", separate_codebooks=True, blobs=7000), "6,666"),
        (Recipe(informative=float("nan")), "share of blobs"),
        (Recipe(seed=-1), "seed"),
    ],
)
def test_a_recipe_that_cannot_work_is_refused(recipe, message):
    with pytest.raises(LexiViewError, match=message):
        recipe.resolved()

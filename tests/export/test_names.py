from pathlib import PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiview.export.names import image_paths, image_stems, safe
from lexiview.naming import unique

PIECES = [
    "..",
    "/",
    "\\",
    "a",
    "A",
    "CON",
    ".jpg",
    ".png",
    " ",
    ".",
    "é",
    "e\u0301",
    "-2",
    "日" * 90,
]
NAMES = st.lists(st.lists(st.sampled_from(PIECES)).map("".join) | st.text(), unique=True)


def is_plain(part):
    return (
        0 < len(part.encode()) < 200
        and not set(part) & set('<>:"/\\|?*\0\n')
        and part == part.strip(". ")
        and not PureWindowsPath(part).is_reserved()
    )


@given(NAMES)
def test_any_names_give_distinct_plain_files(names):
    stems, paths = image_stems(names), image_paths(names)
    assert all(map(is_plain, stems))
    assert all(is_plain(part) for path in paths for part in path.split("/"))
    for made in (stems, paths):
        assert len({name.casefold() for name in made}) == len(names)


@pytest.mark.parametrize(
    ("names", "stems"),
    [
        (["images/cat.jpg", "dog.v2.png"], ["cat", "dog.v2"]),
        (["a/x.jpg", "b/x.jpg"], ["a_x", "b_x"]),
        (["x.jpg", "x.png", "X.tif", "x-2.jpg"], ["x", "x-3", "X-4", "x-2"]),
        (["../../up.jpg", "/srv/abs.jpg", "CON.jpg"], ["up", "abs", "_CON"]),
        (["clip.mp4@0.000s", "clip.mp4@1.500s"], ["clip@0.000s", "clip@1.500s"]),
    ],
)
def test_stems_stay_close_to_the_names(names, stems):
    assert image_stems(names) == stems


def test_words_that_clean_up_alike_get_their_own_folders():
    assert unique([safe(word) for word in ("a/b", "a:b", "..", "日本")]) == [
        "a_b",
        "a_b-2",
        "_",
        "日本",
    ]

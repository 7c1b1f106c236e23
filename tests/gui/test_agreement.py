"""The window, Python and an export give every pixel the same label."""

import shutil

import numpy as np
import pytest
from PIL import Image

import lexiview
from lexiview.locations import SAMPLE_FOLDER
from tests.stripes import read_rows, write_rows
from tests.work import named


def drawn(user, size):
    """Each of the original's pixels, as the canvas draws it."""
    scene = user.canvas.scene
    pieces = scene.picture.stencil.regions
    assert pieces.shape[1] >= size[0]
    words = np.array([text.removesuffix(" ✎") for text in [*scene.tints.texts, ""]])
    rows, columns = (
        (2 * np.arange(n) + 1) * old // (2 * n)
        for old, n in zip(pieces.shape, size[::-1], strict=True)
    )
    return words[pieces[np.ix_(rows, columns)]]


@pytest.mark.parametrize("split", [True, False], ids=["split", "no split"])
@pytest.mark.parametrize(("key", "model"), [("3", "rtm"), ("4", "continuous")])
def test_on_every_pixel_and_after_reopening(arrive, tmp_path, split, key, model):
    rows = read_rows(SAMPLE_FOLDER)[:24]
    for name, *_ in rows:
        photo = Image.open(shutil.copy(SAMPLE_FOLDER / name, tmp_path))
        photo.thumbnail((360, 360))
        photo.save(photo.filename)
    write_rows(tmp_path, [[name[7:], words, side * split, ""] for name, words, side in rows])
    project = lexiview.build(tmp_path, tmp_path / "p.lexiview", features="classic")
    disc = (
        np.hypot(
            *np.mgrid[-50 : project.photo(1).shape[0] - 50, -70 : project.photo(1).shape[1] - 70]
        )
        < 33
    )
    project.paint(1, disc, "sun")

    user = arrive().open(project.path)
    user.press(key)
    user.click_region()
    user.press("L")
    user.type(user.dialog.word, "unicorn", enter=True)
    user.press("Esc", "W", "F2")
    user.type(user.dialog.word, "tree", enter=True)
    user.press("Esc", "Ctrl+E")
    user.choose(user.dialog.format, "voc")
    user.choose(user.dialog.model, "shown")
    user.type(user.dialog.folder, str(tmp_path / "out"), enter=True)
    classes = np.array(["", *(tmp_path / "out/classes.txt").read_text().splitlines()[1:]])
    for _ in range(2):
        seen = set()
        for image, name in enumerate(project.names):
            user.explorer.select_image(image)
            mask = Image.open((tmp_path / "out/SegmentationClass" / name).with_suffix(".png"))
            exported = classes[np.asarray(mask)]
            assert np.array_equal(drawn(user.settle(), mask.size), exported)
            assert np.array_equal(named(project, image, model=model), exported)
            seen.update(np.unique(exported))
        assert {"sun", "unicorn", "tree"} <= seen and "sky" not in seen
        user.leave()
        user, project = arrive().open(project.path), lexiview.load(project.path)

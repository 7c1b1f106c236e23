import numpy as np
import pytest
from PIL import Image, ImageSequence

from lexiview.cli import main


def animate(*arguments):
    with pytest.raises(SystemExit) as ending:
        main(["animate", *map(str, arguments)])
    return ending.value.code


def redness(frame):
    """How much of the picture is the red of a wrong tile's ring."""
    pixels = np.asarray(frame.convert("RGB"), int)
    return (np.abs(pixels - [0xE0, 0x2D, 0x2D]).sum(axis=2) < 24).sum()


def test_a_gif_shows_the_wrong_tiles_going_home(tmp_path, capsys):
    path = tmp_path / "drag.gif"
    assert animate(path, "--width", 480, "--alpha", 30) == 0
    with Image.open(path) as gif:
        red = [redness(frame) for frame in ImageSequence.Iterator(gif)]
        assert (gif.width, gif.info["loop"]) == (480, 0)
    assert len(red) > 20 and red[0] > 5 * red[-1]
    saved = path.read_bytes()
    assert animate(path) == 1
    assert "--overwrite" in capsys.readouterr().err and path.read_bytes() == saved


def test_a_projects_replay_becomes_numbered_frames(sample, tmp_path):
    options = "--of", "em", "--model", "tm", "--iterations", 4, "--width", 320
    assert animate(tmp_path / "em", "--project", sample.path, *options) == 0
    frames = sorted((tmp_path / "em").glob("*.png"))
    assert [frame.name for frame in frames] == [f"frame-00{n}.png" for n in (1, 2, 3, 4)]
    assert len({frame.read_bytes() for frame in frames}) == 4


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.mp4", [], ".gif"),
        ("a.gif", ["--width", 10**6], "width"),
        ("a.gif", ["--alpha", -1], "α"),
        ("a.gif", ["--of", "em", "--iterations", 0], "at least"),
        ("absent/a.gif", [], "cannot be written"),
    ],
)
def test_bad_requests_are_refused(tmp_path, capsys, name, options, cause):
    assert animate(tmp_path / name, *options) == 1
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())

from typing import NamedTuple

import numpy as np
import pytest
from PIL import Image

import lexiview
from lexiview.cli import main

COLOURS = {
    "[red]": (220, 40, 40),
    "日本": (40, 180, 60),
    "sky": (60, 110, 230),
    "sand": (230, 210, 90),
}


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def make_source(folder):
    """Photos of two colours each, tagged with the colours' words."""
    folder.mkdir(exist_ok=True)
    random, lines = np.random.default_rng(0), ["image,keywords,split"]
    for number in range(16):
        words = random.choice(list(COLOURS), 2, replace=False).tolist()
        pixels = np.repeat([[COLOURS[word] for word in words]], 24, axis=1).repeat(32, axis=0)
        Image.fromarray(pixels.astype(np.uint8)).save(folder / f"写真{number}.png")
        lines.append(f"写真{number}.png,{'; '.join(words)},{'train' if number % 4 else 'test'}")
    (folder / "keywords.csv").write_text("\n".join(lines), encoding="utf-8")
    return folder


@pytest.fixture
def source(tmp_path):
    return make_source(tmp_path / "source")


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    folder = make_source(tmp_path_factory.mktemp("colours"))
    recipe = {"features": "classic", "regions": "grid", "blobs": 8}
    return lexiview.build(folder, folder / "colours.lexiview", **recipe)


@pytest.fixture
def run(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        return Outcome(stop.value.code, *capsys.readouterr())

    return run

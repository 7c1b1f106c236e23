"""A corpus whose mistakes are known: each photo is a ground beside a thing, and a blob for each.

Cats and dogs share a blob. Cats have another, their kittens', so the prior gives dogs the first.
Ducks are only seen on lakes, and lakes only with ducks.
"""

import numpy as np
from PIL import Image

import lexiview
from tests.stripes import write_rows

SCENES = (
    [("grass", "cow")] * 12
    + [("grass", "grass")] * 2
    + [(ground, pet) for ground in ("road", "sand", "snow") for pet in ("cat", "cat", "dog")]
    + [(ground, thing) for ground in ("road", "sand", "snow") for thing in ("car", "boat", "sky")]
    + [("grass", thing) for thing in ("car", "boat", "sky")]
    + [(ground, "kitten") for ground in ("road", "sand", "snow")] * 2
    + [("lake", "duck")] * 2
) * 2
WORDS = sorted({word for scene in SCENES for word in scene} - {"kitten"})
CLASS = {word: WORDS.index(word) for word in WORDS} | {"kitten": WORDS.index("cat")}
BLOB = CLASS | {"dog": CLASS["cat"], "kitten": CLASS["dog"]}


def make_farm(folder, noise=None):
    """With `noise` the blobs come from features, so that seeds matter."""
    random, rows = np.random.default_rng(0), []
    colours = random.integers(40, 220, (len(WORDS), 3))
    (folder / "masks").mkdir(parents=True)
    for number, scene in enumerate(SCENES):
        name = f"{number}.png"
        mask = np.tile(np.repeat([CLASS[word] for word in scene], 24), (32, 1))
        photo = colours[mask] + random.integers(-20, 20, (32, 48, 3))
        Image.fromarray(photo.astype(np.uint8)).save(folder / name)
        Image.fromarray(mask.astype(np.uint8)).save(folder / "masks" / name)
        split = "train" if number < len(SCENES) / 2 else "test"
        rows.append([name, "; ".join(WORDS[CLASS[word]] for word in scene), split, f"masks/{name}"])
    (folder / "classes.txt").write_text("\n".join(WORDS))
    write_rows(folder, rows)
    blobs = {
        row[0]: [BLOB[word] for word in scene] for row, scene in zip(rows, SCENES, strict=True)
    }
    regions, path = {name: [[0, 0, 0, 1, 1, 1]] * 4 for name in blobs}, folder / "farm.lexiview"
    if noise is None:
        return lexiview.from_arrays(folder, path, regions, blobs=blobs)
    looks = np.eye(len(WORDS))
    features = {name: random.normal(looks[own], noise) for name, own in blobs.items()}
    return lexiview.from_arrays(folder, path, regions, features, 12)

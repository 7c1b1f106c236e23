"""A corpus whose right answer is known: each photo is two flat halves, each half one word."""

import csv
from itertools import permutations

import numpy as np
from PIL import Image

COLOURS = {
    "sky": (70, 130, 230),
    "grass": (40, 170, 60),
    "sand": (230, 200, 110),
    "fox": (200, 60, 20),
}
RECIPE = {"features": "classic", "regions": "grid1x2", "descriptors": ("colour",), "blobs": 4}


def paint(path, left, right, size=(48, 32)):
    picture = Image.new("RGB", size, COLOURS[left])
    picture.paste(COLOURS[right], (size[0] // 2, 0, *size))
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path)
    return path


def make_stripes(folder, repeats=1):
    rows, words = [], list(COLOURS)
    (folder / "masks").mkdir(parents=True)
    for number, (left, right) in enumerate([*permutations(words, 2)] * repeats):
        name = f"{number}-{left}-{right}.png"
        paint(folder / name, left, right)
        mask = np.tile(np.repeat([words.index(left), words.index(right)], 24), (32, 1))
        Image.fromarray(mask.astype(np.uint8)).save(folder / "masks" / name)
        rows.append(
            [name, f"{left}; {right}", "test" if number in (0, 7, 8) else "train", f"masks/{name}"]
        )
    (folder / "classes.txt").write_text("\n".join(words))
    write_rows(folder, rows)
    return folder


def read_rows(folder):
    with (folder / "keywords.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]


def write_rows(folder, rows):
    with (folder / "keywords.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["image", "keywords", "split", "mask"], *rows])

"""Writes palette.txt: Okabe and Ito's seven colours, then ever the one furthest from all before.

Distance is the mean of CIELAB distance for normal sight and for the worse of protanopia and
deuteranopia, as Viénot, Brettel and Mollon (1999) simulate them.
"""

from pathlib import Path

import numpy as np
from skimage.color import rgb2lab

from lexiview.palette import SIGHTS

FIRST = ("56b4e9", "009e73", "f0e442", "0072b2", "e69f00", "cc79a7", "d55e00")


def main() -> None:
    levels = np.arange(0, 256, 15)
    grid = np.stack(np.meshgrid(levels, levels, levels), axis=-1).reshape(-1, 3)
    lab = rgb2lab(grid / 255)
    chroma = np.hypot(lab[:, 1], lab[:, 2])
    usable = (lab[:, 0] > 32) & (lab[:, 0] < 90) & (chroma > 20) & (chroma < 78)
    colours = np.concatenate([[list(bytes.fromhex(code)) for code in FIRST], grid[usable]])
    linear = (colours / 255) ** 2.2
    seen = np.array(
        [rgb2lab(np.clip(linear @ np.transpose(sight), 0, 1) ** (1 / 2.2)) for sight in SIGHTS]
    )
    nearest, lines = np.full(len(colours), np.inf), []
    for place in range(256):
        chosen = place if place < len(FIRST) else nearest.argmax()
        lines.append("#" + bytes(colours[chosen].tolist()).hex() + "\n")
        apart = np.linalg.norm(seen - seen[:, [chosen]], axis=-1)
        nearest = np.minimum(nearest, apart[0] + apart[1:].min(axis=0))
    Path(__file__).with_name("palette.txt").write_text("".join(lines), encoding="ascii")


if __name__ == "__main__":
    main()

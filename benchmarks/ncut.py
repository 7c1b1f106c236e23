"""The classic ncut recipe against the plain scikit-image one, on one core.

    LEXIVIEW_DATA=... python benchmarks/ncut.py [--photos 100] [--f1]

With --f1, both analyse every Corel5k photo, which takes scikit-image many minutes, and RTM is
scored on the blobs of each. Both get the same codebook and model.
"""

import argparse
import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from skimage import color, filters, graph, measure, segmentation
from threadpoolctl import threadpool_limits

from lexiview.arrays import Floats, Pixels
from lexiview.document.entries import Entry
from lexiview.models import catalogue
from lexiview.models.data import Images, Training, blob_matrix, keyword_matrix
from lexiview.models.interface import Settings
from lexiview.models.scoring import WordMetrics, best_words
from lexiview.photos.loader import load_photo
from lexiview.progress import silent
from lexiview.sources.readers import read_corpus
from lexiview.vision import analyse
from lexiview.vision.classic.appearance import WAVELENGTHS, log_contrast
from lexiview.vision.codebook import PAPER_BLOBS, Codebook
from lexiview.vision.recipe import Recipe

RECIPE = Recipe("classic", "ncut")


def by_lexiview(pixels: Pixels) -> Floats:
    return analyse.describe(pixels, RECIPE).features


def by_scikit_image(pixels: Pixels) -> Floats:
    """The same 30 features of the ten largest regions, by the calls of scikit-image's gallery."""
    pieces = segmentation.slic(pixels, n_segments=200, compactness=20)
    likeness = graph.rag_mean_color(pixels, pieces, mode="similarity")
    labels = graph.cut_normalized(pieces, likeness, rng=0) + 1
    lab = color.rgb2lab(pixels)
    energies = [
        np.hypot(*filters.gabor(lab[..., 0], 1 / wavelength, theta))
        for wavelength in WAVELENGTHS
        for theta in np.arange(4) * np.pi / 4
    ]
    regions = measure.regionprops(labels, np.dstack([pixels, lab, *energies]))
    rows = []
    for region in sorted(regions, key=lambda region: -region.area)[:10]:
        shape = [
            region.area / labels.size,
            *np.divide(region.centroid, labels.shape)[::-1],
            region.perimeter / region.area * np.sqrt(labels.size),
            region.solidity,
            np.trace(region.inertia_tensor) / region.area,
        ]
        means = region.intensity_mean
        contrasts = np.concatenate([region.intensity_std[:6], means[6:]])
        rows.append([*shape, *means[:6], *log_contrast(contrasts)])
    return np.array(rows, np.float32)


def timed(describe: Callable[[Pixels], Floats], photo: Pixels) -> tuple[Floats, float]:
    start = time.process_time()
    return describe(photo), time.process_time() - start


def rtm_f1(entries: Sequence[Entry], features: Sequence[Floats]) -> float:
    train, test = (
        np.flatnonzero([entry.split == split for entry in entries]) for split in ("train", "test")
    )
    codebook = Codebook.fit(np.vstack([features[i] for i in train]), RECIPE, PAPER_BLOBS, silent)
    blobs = blob_matrix(codebook.assign(np.vstack(features)), codebook.blob_count)
    starts = np.cumsum([0, *map(len, features)])
    images = Images(starts, blobs, np.ones(starts[-1]), np.arange(len(entries)))
    training = Training.of(images.take(train), [entries[i].keywords for i in train])
    scores = catalogue.fit(training, Settings("rtm")).image_scores(images.take(test))
    truth = keyword_matrix([entries[i].keywords for i in test], training.words)
    return WordMetrics.of(best_words(scores)[0], truth).summary().f1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--photos", type=int, default=100, help="how many photos to time")
    parser.add_argument("--f1", action="store_true", help="analyse them all, and score RTM")
    options = parser.parse_args()
    if not os.environ.get("LEXIVIEW_DATA"):
        parser.error("set LEXIVIEW_DATA to the folder that holds corel5k-photos")
    entries = read_corpus(Path(os.environ["LEXIVIEW_DATA"], "corel5k-photos")).entries
    if not options.f1:
        entries = entries[:: max(1, len(entries) // options.photos)][: options.photos]

    recipes = {"scikit-image": by_scikit_image, "LexiView": by_lexiview}
    results: dict[str, list[tuple[Floats, float]]] = {name: [] for name in recipes}
    with threadpool_limits(1):
        # The first photo is analysed twice: once, untimed, to load and compile.
        for entry in (entries[0], *entries):
            photo = load_photo(entry.photo, analyse.long_side(RECIPE)).pixels
            for name, describe in recipes.items():
                results[name].append(timed(describe, photo))

    medians = {}
    for name, (_, *runs) in results.items():
        features, seconds = zip(*runs, strict=True)
        medians[name] = np.median(seconds)
        regions = np.mean([len(rows) for rows in features])
        score = f", RTM F1 {rtm_f1(entries, features):.4f}" if options.f1 else ""
        print(f"{name:13}{1000 * medians[name]:7.1f} ms a photo, {regions:.1f} regions{score}")
    print(f"{medians['scikit-image'] / medians['LexiView']:.1f} times as fast")


if __name__ == "__main__":
    main()

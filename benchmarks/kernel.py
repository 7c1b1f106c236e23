"""100 iterations of RTM against 100 of sil-thot's IBM Model 1, on the Corel5k blobs."""

import statistics
import time
from collections.abc import Callable

import numpy as np
from thot.alignment import Ibm1AlignmentModel

import lexiview
from benchmarks import corpora
from lexiview.models import em
from lexiview.models.data import Training


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def corel() -> Training:
    return lexiview.load(corpora.project("corel5k-blobs")).dataset.training


def thot_seconds() -> float:
    """The iterations alone, on every core, as sil-thot runs by default."""
    training, times = corel(), []
    images = training.images
    blobs = np.split(images.region_blobs.indices, images.starts[1:-1])
    words = np.split(training.keyword_ids, training.keyword_starts[1:-1])
    for _ in range(5):
        model = Ibm1AlignmentModel()
        for source, target in zip(blobs, words, strict=True):
            model.add_sentence_pair([f"b{n}" for n in source], [f"w{n}" for n in target])
        model.start_training()
        times.append(median_seconds(lambda model=model: [model.train() for _ in range(100)], 1))
        model.end_training()
    return statistics.median(times)


def main() -> None:
    training = corel()
    counts = training.keywords, training.images.blob_counts
    layout = em.Cooccurrences.of(*counts)
    em.estimate(layout, 400, 1)
    ours = median_seconds(lambda: em.estimate(layout, 400, 100), 51)
    once = median_seconds(lambda: em.Cooccurrences.of(*counts), 11)
    theirs = thot_seconds()
    print(
        f"kernel: {ours * 1000:.1f} ms, sil-thot {theirs * 1000:.0f} ms: "
        f"{theirs / ours:.0f} times as fast"
    )
    print(f"kernel: laying out the corpus, once: {once * 1000:.1f} ms")


if __name__ == "__main__":
    main()

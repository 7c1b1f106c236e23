"""DINOv2 features by LexiView against transformers with float32 PyTorch.

    pip install torch transformers
    python benchmarks/features.py [--photos 60] [--cores N]

Both get the same sample photos, decoded beforehand, at the same input size. PyTorch is timed with
its own threads and with a photo to each core, as LexiView runs, and keeps the better time.
"""

import argparse
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from PIL import Image
from threadpoolctl import threadpool_limits
from transformers import Dinov2Model

from lexiview.arrays import Floats, Pixels
from lexiview.locations import SAMPLE_FOLDER
from lexiview.photos.loader import load_photo
from lexiview.progress import silent
from lexiview.vision.learned import PATCH
from lexiview.vision.learned.describe import LONG_SIDE, describe, patch_grid, prepare
from lexiview.vision.learned.network import WEIGHTS, run_network
from lexiview.workers import core_count

MEAN, DEVIATION = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])


def by_lexiview(pixels: Pixels) -> Floats:
    return run_network(pixels, patch_grid(*pixels.shape[:2]))


def by_transformers(model: Dinov2Model, pixels: Pixels) -> Floats:
    rows, columns = patch_grid(*pixels.shape[:2])
    image = Image.fromarray(pixels).resize((columns * PATCH, rows * PATCH), Image.BICUBIC)
    values = (torch.from_numpy(np.array(image)) / 255 - MEAN) / DEVIATION
    with torch.inference_mode():
        return model(values.permute(2, 0, 1)[None]).last_hidden_state[0].numpy()


def timed(work: Callable, photos: Sequence[Pixels], threads: int) -> tuple[list, float]:
    """The results, and milliseconds a photo: the median of three rounds, after one to load."""
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(work, photos[: 2 * threads]))
        seconds = []
        for _ in range(3):
            start = time.perf_counter()
            results = list(pool.map(work, photos))
            seconds.append(time.perf_counter() - start)
        return results, 1000 * statistics.median(seconds) / len(photos)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--photos", type=int, default=30)
    parser.add_argument("--cores", type=int, default=core_count())
    options = parser.parse_args()
    paths = sorted((SAMPLE_FOLDER / "images").iterdir())
    paths = paths[:: max(len(paths) // options.photos, 1)][: options.photos]
    photos = [load_photo(path, LONG_SIDE).pixels for path in paths]

    model = Dinov2Model.from_pretrained(
        WEIGHTS.repository, revision=WEIGHTS.revision, dtype=torch.float32
    ).eval()
    times = []
    for own_threads in {1, options.cores}:
        torch.set_num_threads(own_threads)
        pool_threads = options.cores // own_threads
        exact, taken = timed(lambda pixels: by_transformers(model, pixels), photos, pool_threads)
        times.append(taken)
    peer = min(times)

    prepare(None, silent)
    with threadpool_limits(1):
        tokens, network = timed(by_lexiview, photos, options.cores)
        _, whole = timed(describe, photos, options.cores)
    pair = (torch.from_numpy(np.vstack(each)) for each in (tokens, exact))
    cosine = torch.cosine_similarity(*pair).mean()

    print(f"{len(photos)} photos, {options.cores} cores, mean cosine of tokens {cosine:.4f}")
    print(f"transformers, features only {peer:7.1f} ms a photo")
    for name, taken in ("features only", network), ("with regions", whole):
        print(f"LexiView, {name:17} {taken:7.1f} ms a photo, {peer / taken:.1f} times as fast")


if __name__ == "__main__":
    main()

"""Outlining on Pascal VOC's objects, and its speed against transformers with float32 PyTorch.

    pip install torch transformers
    python -m benchmarks.outlining [--split test] [--photos N] [--only clicks|speed]

A simulated user clicks the middle of the largest error, up to ten times, until the mask reaches
IoU 0.85. Void pixels are neither scored nor clicked. `--only clicks` needs no PyTorch.
"""

import argparse
import csv
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

from benchmarks import corpora
from lexiview.arrays import Bools, Pixels
from lexiview.photos.loader import load_photo
from lexiview.vision import outlining
from lexiview.vision.outlining.networks import DECODER, ENCODER, WEIGHTS

GOAL, MOST_CLICKS, SMALLEST, VOID = 0.85, 10, 100, 255


def masked_rows(corpus: str, split: str, count: int | None) -> list[dict[str, str]]:
    """The table's rows for photos with masks, spread evenly over the split."""
    with (corpora.data(corpus) / "keywords.csv").open() as table:
        rows = [row for row in csv.DictReader(table) if row["split"] == split and row["mask"]]
    count = min(count or len(rows), len(rows))
    return [rows[round(place)] for place in np.linspace(0, len(rows) - 1, count)]


def voc_photos(split: str, count: int | None) -> Iterator[tuple[Pixels, list[Bools], Bools]]:
    """Photos, each with its objects' masks and the pixels that count."""
    folder = corpora.data("voc")
    for row in masked_rows("voc", split, count):
        numbers = np.asarray(Image.open(folder / "objects" / Path(row["mask"]).name))
        objects = [numbers == n for n in np.unique(numbers) if 0 < n < VOID]
        pixels = load_photo(folder / row["image"], outlining.LONG_SIDE).pixels
        yield pixels, [mask for mask in objects if mask.sum() >= SMALLEST], numbers != VOID


def iou(a: Bools, b: Bools, counted: Bools | bool = True) -> float:
    return np.count_nonzero(a & b & counted) / max(np.count_nonzero((a | b) & counted), 1)


def box_around(mask: Bools) -> outlining.Box:
    ((rows, columns),), (height, width) = ndimage.find_objects(mask.view(np.uint8)), mask.shape
    return columns.start / width, rows.start / height, columns.stop / width, rows.stop / height


def next_click(mask: Bools, truth: Bools, counted: Bools) -> outlining.Point:
    """The pixel that is deepest inside what is missed, or inside what is wrongly taken."""
    clicks = []
    for error, inside in (truth & ~mask, True), (mask & ~truth & counted, False):
        for rows, columns in ndimage.find_objects(error.view(np.uint8)):
            depth = ndimage.distance_transform_edt(np.pad(error[rows, columns], 1))[1:-1, 1:-1]
            y, x = np.unravel_index(depth.argmax(), depth.shape)
            clicks.append((depth.max(), columns.start + x, rows.start + y, inside))
    _, x, y, inside = max(clicks)
    return (x + 0.5) / mask.shape[1], (y + 0.5) / mask.shape[0], inside


def click_through(embedding: outlining.Embedding, truth: Bools, counted: Bools) -> list[float]:
    """The IoU after each click."""
    mask, points, ious = np.zeros_like(truth), [], []
    while len(ious) < MOST_CLICKS and max(ious, default=0) < GOAL:
        points.append(next_click(mask, truth, counted))
        mask = outlining.outline(embedding, points).mask(truth.shape[::-1])
        ious.append(iou(mask, truth, counted))
    return ious


def report_clicks(split: str, count: int | None) -> None:
    runs, boxed = [], []
    for pixels, objects, counted in voc_photos(split, count):
        embedding = outlining.encode(pixels)
        runs += [click_through(embedding, truth, counted) for truth in objects]
        for truth in objects:
            outline = outlining.outline(embedding, box=box_around(truth))
            boxed.append(iou(outline.mask(truth.shape[::-1]), truth, counted))
    reached = [len(run) for run in runs if run[-1] >= GOAL]
    print(f"{len(runs)} {split} objects of {SMALLEST} pixels or more")
    print(f"Reach IoU {GOAL} within {MOST_CLICKS} clicks: {len(reached) / len(runs):.1%}")
    print(
        f"Mean clicks: {np.mean([len(run) for run in runs]):.2f} with a failure counted as "
        f"{MOST_CLICKS}, and {np.mean(reached):.2f} without the failures"
    )
    print(f"Mean IoU: {np.mean([run[0] for run in runs]):.3f} from one click, ", end="")
    print(f"{np.mean(boxed):.3f} from a tight box", flush=True)


def timed(times: list[float], work: Callable, *arguments: object):
    start = time.perf_counter()
    result = work(*arguments)
    times.append(1000 * (time.perf_counter() - start))
    return result


def report_speed(split: str, count: int) -> None:
    """The two take turns on each photo. Times are medians, without a first round to warm up."""
    import torch
    from transformers import Sam2Model

    from lexiview.vision.networks.graph import DEVIATION, MEAN
    from lexiview.vision.outlining.grid import GRIDS, SIDE, token_places
    from lexiview.vision.outlining.prompts import candidates

    torch.set_num_threads(ENCODER.threads)
    torch.set_grad_enabled(False)
    model = Sam2Model.from_pretrained(
        WEIGHTS.repository, revision=WEIGHTS.revision, dtype=torch.float32
    ).eval()

    def by_transformers(pixels: Pixels) -> list:
        square = Image.fromarray(pixels).resize((SIDE, SIDE), Image.Resampling.BILINEAR)
        values = torch.from_numpy((np.asarray(square) - MEAN) / DEVIATION)
        return model.get_image_embeddings(values.permute(2, 0, 1)[None])

    ours, theirs, clicks, large, cosines, overlaps = [], [], [], [], [], []
    for pixels, objects, counted in voc_photos(split, count + 1):
        embedding = timed(ours, outlining.encode, pixels)
        exact = timed(theirs, by_transformers, pixels)
        tokens = exact[-1][0].flatten(1).T[token_places(GRIDS[2])]
        own = torch.from_numpy(embedding.features["coarse"]).float()
        cosines.append(torch.cosine_similarity(own, tokens).mean())
        for truth in objects:
            box = box_around(truth)
            corners = torch.tensor([[box]], dtype=torch.float32) * SIDE - 0.5
            peer = model(image_embeddings=exact, input_boxes=corners).pred_masks[0, 0].numpy()
            overlaps.append(iou(candidates(embedding, (), box, None)[0][1:] > 0, peer > 0))
        for truth in objects:
            mask, points = np.zeros_like(truth), []
            while len(points) < 3 and iou(mask, truth, counted) < 1:
                points.append(next_click(mask, truth, counted))
                outline = timed(clicks, click, embedding, points)
                mask = outline.mask(truth.shape[::-1])
            timed(large, outline.mask, (6000, 4000))
    ours, theirs = np.median(ours[1:]), np.median(theirs[1:])
    print(f"Encoder, {ENCODER.threads} threads: {ours:.0f} ms; ", end="")
    print(f"transformers {theirs:.0f} ms; {theirs / ours:.2f} times as fast")
    print(f"Agreement: mean cosine of tokens {np.mean(cosines):.4f}; ", end="")
    print(f"mean IoU of {len(overlaps)} boxes' masks {np.mean(overlaps):.3f}")
    for name, times in (
        (f"A click and its 1,000-pixel mask, {DECODER.threads} threads", clicks),
        ("A 24-megapixel mask", large),
    ):
        print(f"{name}: {np.median(times):.1f} ms; 95% within {np.percentile(times, 95):.1f} ms")


def click(embedding: outlining.Embedding, points: list[outlining.Point]) -> outlining.Outline:
    outline = outlining.outline(embedding, points)
    outline.mask((1000, 750))
    return outline


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--split", choices=["train", "test"], default="test")
    parser.add_argument("--photos", type=int, help="default: all for clicks, and 8 for speed")
    parser.add_argument("--only", choices=["clicks", "speed"])
    options = parser.parse_args()
    outlining.prepare()
    if options.only != "speed":
        report_clicks(options.split, options.photos)
    if options.only != "clicks":
        report_speed(options.split, options.photos or 8)


if __name__ == "__main__":
    main()

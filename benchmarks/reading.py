"""Reading sources: against supervision and Datumaro, at ten times the size, and at COCO 2017's.

    python -m benchmarks.reading [--quick]

The sets are generated, with COCO's proportions: 640 × 480 photos, 80 classes, and seven objects
of 24 corners in each. Their files are cached.
"""

import json
import resource
import statistics
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.peers import race
from lexiview.photos.loader import load_photo
from lexiview.sources.readers import read_annotations, read_corpus

SIZE, CLASSES, OBJECTS, CORNERS = (640, 480), [f"class {n}" for n in range(80)], 7, 24
READERS = {
    "LexiView": """
import pathlib
from lexiview.sources.masks import load_labels
from lexiview.sources.readers import read_corpus
def work(_):
    assert len(entries := read_corpus(pathlib.Path(root)).entries) == count
    for entry in entries if masks else ():
        load_labels(entry.mask, (640, 480))
""",
    "supervision": """
from supervision import DetectionDataset as Dataset
read = getattr(Dataset, "from_" + format.replace("voc", "pascal_voc"))
paths = [f"{root}/{name}" for name in {
    "coco": ["images/train", "annotations/instances_train.json"],
    "voc": ["JPEGImages", "Annotations"],
    "yolo": ["images/train", "labels/train", "data.yaml"],
}[format]]
def work(_):
    assert len(read(*paths, force_masks=masks)) == count
""",
    "Datumaro": """
import datumaro
yolo = "yolov8_segmentation" if masks else "yolov8_detection"
name = {"coco": "coco_instances", "voc": "voc_detection", "yolo": yolo}[format]
def work(_):
    dataset = datumaro.Dataset.import_from(root, name)
    items = list(dataset.transform("polygons_to_masks") if masks else dataset)
    assert len(items) == count and all(item.annotations for item in items)
    for item in items if masks else ():
        [each.image for each in item.annotations if each.type.name == "mask"]
""",
}


def seconds(work: Callable[[], object], repeat: int = 3) -> float:
    """The processor's."""
    return statistics.median(timeit.repeat(work, "gc.enable()", time.process_time, repeat, 1))


def objects(image: int) -> list[tuple[int, np.ndarray]]:
    """Each is a class and (corners, 2) points."""
    random = np.random.default_rng(image)
    angles = np.linspace(0, 2 * np.pi, CORNERS, endpoint=False)
    circle = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    rings = random.uniform(100, 380, (OBJECTS, 1, 2)) + circle * random.uniform(
        30, 90, (OBJECTS, CORNERS, 1)
    )
    return list(zip(random.integers(80, size=OBJECTS).tolist(), rings.round(2), strict=True))


def write_coco(path: Path, count: int, outlines: bool = True) -> None:
    images = [{"id": n, "file_name": f"{n}.jpg", "width": 640, "height": 480} for n in range(count)]
    categories = [{"id": n, "name": name} for n, name in enumerate(CLASSES)]
    with path.open("w") as file:
        file.write(json.dumps({"images": images, "categories": categories})[:-1])
        file.write(', "annotations": [')
        for image in range(count):
            for n, (kind, ring) in enumerate(objects(image), image * OBJECTS):
                box = [*ring.min(axis=0).tolist(), *np.ptp(ring, axis=0).tolist()]
                annotation = {"id": n, "image_id": image, "category_id": kind, "iscrowd": 0}
                shape = {
                    "segmentation": [ring.ravel().tolist()] * outlines,
                    "bbox": box,
                    "area": box[2] * box[3],
                }
                file.write("," * bool(n) + json.dumps(annotation | shape))
        file.write("]}")


def write_set(folder: Path, kind: str, count: int, outlines: bool = True) -> Path:
    root = folder / f"{kind}-{count}"
    (folder := root / ("JPEGImages" if kind == "voc" else "images/train")).mkdir(parents=True)
    noise = np.random.default_rng(0).integers(256, size=(30, 40, 3), dtype=np.uint8)
    Image.fromarray(noise).resize(SIZE).save(folder / "0.jpg")
    for image in range(1, count):
        (folder / f"{image}.jpg").hardlink_to(folder / "0.jpg")
    labels = root / {"yolo": "labels/train", "voc": "Annotations"}.get(kind, "annotations")
    labels.mkdir(parents=True)
    if kind == "coco":
        write_coco(labels / "instances_train.json", count, outlines)
    elif kind == "table":
        rows = (
            f"images/train/{n}.jpg,{';'.join(CLASSES[k] for k, _ in objects(n))}\n"
            for n in range(count)
        )
        (root / "keywords.csv").write_text("image,keywords\n" + "".join(rows))
    elif kind == "yolo":
        (root / "data.yaml").write_text(f"train: images/train\nnames: {CLASSES}")
        for n in range(count):
            shapes = (
                (k, r if outlines else np.stack([r.mean(0), np.ptp(r, 0)])) for k, r in objects(n)
            )
            rows = (f"{k} {' '.join(f'{v:.6f}' for v in (s / SIZE).flat)}\n" for k, s in shapes)
            (labels / f"{n}.txt").write_text("".join(rows))
    else:
        (lists := root / "ImageSets/Main").mkdir(parents=True)
        (lists / "train.txt").write_text("".join(f"{n}\n" for n in range(count)))
        (root / "labelmap.txt").write_text("".join(f"{name}:::\n" for name in CLASSES))
        box = "<bndbox><xmin>{}</xmin><ymin>{}</ymin><xmax>{}</xmax><ymax>{}</ymax></bndbox>"
        for n in range(count):
            corners = (
                (k, np.append(ring.min(0), ring.max(0)).astype(int)) for k, ring in objects(n)
            )
            things = (
                f"<object><name>{CLASSES[k]}</name>{box.format(*c)}</object>" for k, c in corners
            )
            text = f"<annotation><filename>{n}.jpg</filename>{''.join(things)}</annotation>"
            (labels / f"{n}.xml").write_text(text)
    return root


def peers(folder: Path, boxes: int, outlines: int, turns: int) -> None:
    print(f"Seconds (and the processor's), medians of {turns}")
    for format, count, masks in [
        *((format, boxes, False) for format in ("coco", "voc", "yolo")),
        *((format, outlines, True) for format in ("coco", "yolo")),
    ]:
        root = str(write_set(folder, format, count, outlines=masks))
        title = f"{format}, {count:,} images {'with every mask drawn' if masks else 'of boxes'}"
        race(title, READERS, format, turns, root=root, count=count, masks=masks)


def write_video(path: Path, duration: int) -> Path:
    """One encoded second at 25 frames, over and over."""
    import av

    with av.open(str(path), "w") as container:
        stream = container.add_stream("mpeg4", rate=25, width=64, height=48, gop_size=25)
        frame = av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8))
        second = [packet for _ in range(25) for packet in stream.encode(frame)]
        for n in range(25 * duration):
            packet = av.Packet(bytes(second[n % 25]))
            packet.stream, packet.is_keyframe = stream, n % 25 == 0
            packet.pts, packet.dts, packet.time_base = n, n, second[0].time_base
            container.mux(packet)
    return path


def read_frames(video: Path) -> None:
    for entry in read_annotations(video).entries:
        load_photo(video, time=entry.time)


def growth(folder: Path) -> None:
    print("| Set | Small, s | Ten times, s | Ratio |\n|---|---|---|---|")
    for kind in ("table", "coco", "voc", "yolo", "video"):
        if kind == "video":
            videos = (write_video(folder / f"{n}.mp4", n) for n in (1440, 14_400))
            small, large = (seconds(partial(read_frames, video), 1) for video in videos)
        else:
            roots = (write_set(folder, kind, count) for count in (2000, 20_000))
            small, large = (seconds(partial(read_corpus, root)) for root in roots)
        print(f"| {kind} | {small:.3f} | {large:.3f} | {large / small:.1f} |")


def coco2017(folder: Path) -> None:
    write_coco(path := folder / "instances_train2017.json", 123_000)
    spent = seconds(partial(read_annotations, path), 1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{path.stat().st_size / 1e6:.0f} MB of COCO: {spent:.1f} s, at a peak of {peak:.1f} GB")


def main(quick: bool) -> None:
    sizes = (300, 30, 1) if quick else (1000, 200, 3)
    for part in (lambda folder: peers(folder, *sizes), *(() if quick else (growth, coco2017))):
        with tempfile.TemporaryDirectory() as temporary:
            part(Path(temporary))


if __name__ == "__main__":
    main("--quick" in sys.argv)

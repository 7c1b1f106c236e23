"""Times exports against another version of LexiView, and against other tools.

    python -m benchmarks.exporting scale OTHER [FORMAT ...]   OTHER is a checkout, such as of 0.1.0
    python -m benchmarks.exporting crops OTHER
    python -m benchmarks.exporting peers [PROJECT]            after `make readers`, or its OTHERS

Every export is by RTM, so that the model takes little of the time. COUNT sets the number of photos.
"""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

import lexiview
from benchmarks import corpora

HERE = Path(__file__).parents[1]
# Each script defines `write(out)`. A first call loads libraries and kernels, and is not timed.
TIMING = """
with tempfile.TemporaryDirectory() as folder:
    write(f"{folder}/first", **first)
    times = []
    for turn in range(turns):
        started = time.perf_counter(), time.process_time()
        write(f"{folder}/{turn}")
        times.append((time.perf_counter() - started[0], time.process_time() - started[1]))
print(json.dumps(times))
"""
OURS = """
import lexiview
first = {"name": lexiview.load(source).names[-1]}
def write(out, **only):
    lexiview.export_set(lexiview.load(source), out, format, model="rtm", **only)
"""
SUPERVISION = """
from supervision import DetectionDataset as Dataset
def paths(root):
    return [f"{root}/{name}" for name in {
        "coco": ["images", "annotations.json"],
        "voc": ["JPEGImages", "Annotations"],
        "yolo": ["images/train", "labels/train", "data.yaml"],
    }[format]]
name = format.replace("voc", "pascal_voc")
# Its VOC has no mask files, so it is given boxes alone. Its YOLO has one side of the split.
dataset = getattr(Dataset, f"from_{name}")(*paths(source), force_masks=format != "voc")
def write(out):
    getattr(dataset, f"as_{name}")(*paths(out))
"""
DATUMARO = """
import datumaro
name = {"coco": "coco_instances", "voc": "voc", "yolo": "yolov8_segmentation"}[format]
dataset = datumaro.Dataset.import_from(source, name)
dataset.init_cache()
def write(out):
    dataset.export(out, name, save_media=True)
"""


def seconds(script, source, format, turns, python=sys.executable, checkout=HERE):
    """The medians of the time that passes, and of the processor's time."""
    given = f"source, format, turns, first = {str(source)!r}, {format!r}, {turns}, {{}}"
    code = f"import json, tempfile, time\n{given}{script}{TIMING}"
    output = subprocess.check_output([python, "-W", "ignore", "-c", code], cwd=checkout)
    return [
        statistics.median(each) for each in zip(*json.loads(output.splitlines()[-1]), strict=True)
    ]


def report(title, ours, theirs):
    ratios = (f"{b:.2f} s to {a:.2f} s, {b / a:.1f}×" for a, b in zip(ours, theirs, strict=True))
    print("{}: {} (processor: {})".format(title, *ratios), flush=True)


def against(other, source, regions, formats, turns):
    """Each version exports a project that it built itself."""
    projects = {}
    for side, checkout in {"ours": HERE, "theirs": Path(other)}.items():
        projects[checkout] = path = corpora.folder() / f"{source.name}-{side}.lexiview"
        if not path.exists():
            build = "build", source, "-o", path, "--features", "classic", "--regions", regions
            subprocess.run([sys.executable, "-m", "lexiview", *build], cwd=checkout, check=True)
    for format in formats:
        times = [seconds(OURS, p, format, turns, checkout=c) for c, p in projects.items()]
        report(f"{source.name}, {format}", *times)


def scale(other, *formats):
    source = corpora.generated_photos(int(os.environ.get("COUNT", 10_000)))
    against(other, source, "grid6", formats or ("coco", "voc", "yolo", "labelme", "xmp"), 1)


def crops(other):
    """One of the sample's photos at 24 megapixels, and others to learn from, which stay small."""
    source = corpora.folder() / "24-megapixels"
    if not source.exists():
        source.mkdir()
        project, rows = lexiview.load(corpora.project("sample")), ["image,keywords,split"]
        for image in range(12):
            photo = Image.fromarray(project.photo(image))
            photo.resize(photo.size if image else (6000, 4000)).save(source / f"{image}.jpg")
            rows.append(f"{image}.jpg,{';'.join(project.keywords[image])},train")
        (source / "keywords.csv").write_text("\n".join(rows), "utf-8")
    against(other, source, "ncut", ["crops"], 3)


def peers(path=None):
    """The others are given our export, loaded beforehand, and write it again with its photos."""
    path, others = path or corpora.project("sample"), os.environ.get("OTHERS", ".venv/others")
    for format in ("coco", "voc", "yolo"):
        with TemporaryDirectory() as folder:
            out = lexiview.export_set(lexiview.load(path), folder, format, model="rtm").folder
            ours = seconds(OURS, path, format, 3)
            report(f"{format}, supervision", ours, seconds(SUPERVISION, out, format, 1))
            # Only CVAT's Datumaro has YOLO's polygons.
            python = Path(others, "cvat" if format == "yolo" else "datumaro", "bin/python")
            report(
                f"{format}, Datumaro", ours, seconds(DATUMARO, out, format, 3, python.absolute())
            )


if __name__ == "__main__":
    {"scale": scale, "crops": crops, "peers": peers}[sys.argv[1]](*sys.argv[2:])

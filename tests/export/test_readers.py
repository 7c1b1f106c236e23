"""Other tools load an export, and agree on its images, split, classes, objects and masks.

`make readers` installs the heavy ones, and names their folder in LEXIVIEW_READERS.
"""

import os
import pickle
import runpy
import subprocess
from pathlib import Path

import numpy as np
import pytest
from pycocotools import mask as rle

from lexiview.document import changes
from lexiview.document.masks import Runs
from lexiview.pipeline.segmentation import IGNORE

SCRIPT = Path(__file__).with_name("other_tools.py")
LIGHT = "pycocotools", "supervision"
# The least IoU of an object.
CASES = {
    "pycocotools": {"coco": 1},
    "supervision": {"coco": 1, "voc": 1, "yolo": 0.98},
    "cvat": {"coco": 1, "voc": 1, "yolo": 0.98},
    "datumaro": {"coco": 1, "voc": 1},
    "label_studio": {"coco": 1},
    "fiftyone": {"coco": 1, "voc": 1, "yolo": 0.98},
    "ultralytics": {"yolo": 0.98},
}


def read(tool, format, out):
    if tool in LIGHT:
        pytest.importorskip(tool)
        return runpy.run_path(str(SCRIPT))["read"](tool, format, out)
    if "LEXIVIEW_READERS" not in os.environ:
        pytest.skip("needs `make readers`")
    python = Path(os.environ["LEXIVIEW_READERS"], tool, "bin/python").absolute()
    subprocess.run([python, "-P", SCRIPT, tool, format, out, "read"], cwd=out.parent, check=True)
    return pickle.loads((out.parent / "read").read_bytes())


@pytest.fixture(scope="module", params=["plain", "awkward"])
def worked(request, scenes, project):
    """With an object in two parts and an empty image; and then with doubt, and a twin colour."""
    awkward, (red, green) = request.param == "awkward", scenes.words[:2]

    def change(document):
        parts = np.zeros((64, 96), bool)
        parts[:20, 66:] = parts[24:60, 70:] = True
        document = changes.paint(document, {0: Runs.of(parts)}, "#1: a" if awkward else "a b", True)
        document = changes.paint(document, {1: Runs.of(np.ones_like(parts))}, None)
        return changes.mark(document, [red, green] * awkward, colour="#e0e0c0")

    labels = scenes.labels(project, change, threshold=0.6 * awkward)
    return scenes.doubting(labels, scenes.words[2]) if awkward else labels


@pytest.mark.filterwarnings("ignore:Loading COCO polygon")
@pytest.mark.parametrize(("tool", "format"), [(t, f) for t in CASES for f in CASES[t]])
def test_a_tool_reads_what_was_meant(exported, scenes, worked, tool, format):
    dataset, out = worked.dataset, exported(format, worked)
    found, sources = read(tool, format, out), scenes.sources(out)
    assert sorted(sources[Path(path)] for path, _, _ in found) == sorted(dataset.names)
    for path, side, objects in found:
        image = dataset.names.index(sources[Path(path)])
        assert side in (None, "val" if dataset.is_test[image] else "train")
        expected = worked.segmentation(image)
        pixels, segments = expected.pixels(), expected.segments
        if tool == "label_studio" and (pixels.words == IGNORE).any():
            # It has no crowds, so there the doubtful regions follow, as shapes to check.
            assert {name for name, _ in objects[len(segments) :]} == {scenes.words[2]}
            objects = objects[: len(segments)]
        assert len(objects) == len(segments), path
        for segment in segments:
            (rows, columns), name = segment.box, worked.vocabulary.names[segment.word]
            shapes = [shape for other, shape in objects if other == name]
            if isinstance(shapes[0], list):
                assert [columns.start, rows.start, columns.stop, rows.stop] in shapes
            else:
                inside = pixels.objects == segment.number
                if (tool, format) == ("supervision", "coco"):
                    # Unless told otherwise, it fills a polygon's right and lower borders too.
                    inside[1:] |= inside[:-1].copy()
                    inside[:, 1:] |= inside[:, :-1].copy()
                mask = rle.encode(np.asfortranarray(inside, np.uint8))
                assert rle.iou(shapes, [mask], [0]).max() >= CASES[tool][format], (path, name)

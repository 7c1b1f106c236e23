"""What other tools make of an export, each with its default settings.

    python other_tools.py TOOL FORMAT EXPORT RESULT

A reader yields, for each image, its file, its side of the split and its objects. An object is its
class and a mask, or a box as (left, top, right, bottom). This runs in the tools' own environments.
"""

import json
import os
import pickle
import sys
from collections import defaultdict
from pathlib import Path
from urllib.parse import unquote

import numpy as np
from PIL import Image, ImageDraw
from pycocotools import mask as rle

SIDES = "train", "val"


def by_coco(polygons, height, width):
    return rle.decode(rle.merge(rle.frPyObjects(polygons, height, width))) > 0


def by_pillow(points, height, width):
    canvas = Image.new("1", (width, height))
    ImageDraw.Draw(canvas).polygon(np.floor(points).ravel().tolist(), 1, 1)
    return np.array(canvas)


def shape_of(path):
    with Image.open(path) as photo:
        return photo.height, photo.width


def read_pycocotools(format, out):
    from pycocotools.coco import COCO

    for side in SIDES:
        coco = COCO(out / f"annotations/instances_{side}.json")
        for number, image in coco.imgs.items():
            found = coco.loadAnns(coco.getAnnIds(number, iscrowd=False))
            objects = [(coco.cats[a["category_id"]]["name"], coco.annToMask(a) > 0) for a in found]
            yield out / "images" / image["file_name"], side, objects


def read_supervision(format, out):
    from supervision import DetectionDataset

    for side in SIDES if format in ("coco", "yolo") else [None]:
        read, paths, options = {
            "coco": ("from_coco", ["images", f"annotations/instances_{side}.json"], {}),
            "yolo": ("from_yolo", [f"images/{side}", f"labels/{side}", "data.yaml"], {}),
            "voc": ("from_pascal_voc", ["JPEGImages", "Annotations"], {}),
            "labelme": ("from_labelme", ["images", "images"], {}),
        }[format]
        dataset = getattr(DetectionDataset, read)(*(str(out / path) for path in paths), **options)
        for path, found in dataset.annotations.items():
            shapes = found.xyxy if found.mask is None else found.mask
            crowds = found.data.get("iscrowd", [0] * len(found))
            objects = zip(found.class_id, shapes, crowds, strict=True)
            yield (
                path,
                side,
                [(dataset.classes[n], shape) for n, shape, crowd in objects if not crowd],
            )


def read_datumaro(format, out):
    import datumaro

    name = {"coco": "coco_instances", "voc": "voc", "yolo": "yolov8_segmentation"}[format]
    dataset = datumaro.Dataset.import_from(str(out), name)
    labels = dataset.categories()[datumaro.AnnotationType.label]
    for item in dataset:
        shape, objects, parts = shape_of(item.media.path), [], defaultdict(list)
        for found in item.annotations:
            name = labels[found.label].name
            if found.attributes.get("is_crowd") or name == "__ignore__":
                continue
            if found.type.name == "mask":
                objects.append((name, found.image > 0))
            elif found.type.name == "polygon" and format == "yolo":
                objects.append((name, by_pillow(found.points, *shape)))
            elif found.type.name == "polygon":
                parts[name, found.group].append(list(found.points))
        objects += [(name, by_coco(polygons, *shape)) for (name, _), polygons in parts.items()]
        yield item.media.path, item.subset, objects


def read_label_studio(format, out):
    from label_studio_sdk.converter.imports.coco import convert_coco_to_ls

    for side in SIDES:
        tasks = Path(f"{side}.json")
        convert_coco_to_ls(str(out / f"annotations/instances_{side}.json"), str(tasks))
        for task in json.loads(tasks.read_bytes()):
            path = out / "images" / unquote(task["data"]["image"].partition("?d=")[2]).lstrip("/")
            (height, width), objects = shape_of(path), []
            # Each object is a box, and then its polygons.
            for value in (result["value"] for result in task["annotations"][0]["result"]):
                if "rectanglelabels" in value:
                    objects.append((value["rectanglelabels"][0], []))
                else:
                    points = np.array(value["points"]) * (width, height) / 100
                    objects[-1][1].append(points.ravel().tolist())
            yield path, side, [(name, by_coco(parts, height, width)) for name, parts in objects]


def read_fiftyone(format, out):
    os.environ.update(FIFTYONE_DISABLE_SERVICES="1", FIFTYONE_DO_NOT_TRACK="1")
    from fiftyone.utils import coco, voc, yolo

    for side in SIDES if format != "voc" else [None]:
        if format == "coco":
            labels = f"annotations/instances_{side}.json"
            importer = coco.COCODetectionDatasetImporter(str(out), "images", labels)
        elif format == "yolo":
            importer = yolo.YOLOv5DatasetImporter(str(out), "data.yaml", side, "polylines")
        else:
            importer = voc.VOCDetectionDatasetImporter(str(out), "JPEGImages", "Annotations")
        with importer:
            for path, _, found in importer:
                yield path, side, list(_fiftyone_objects(format, found, *shape_of(path)))


def _fiftyone_objects(format, found, height, width):
    if format == "yolo":
        for line in found.polylines if found else ():
            yield line.label, by_pillow(np.array(line.points[0]) * (width, height), height, width)
        return
    found = found.get("segmentations") if format == "coco" and found else found
    for each in found.detections if found else ():
        left, top, across, down = np.rint(
            np.array(each.bounding_box) * [width, height, width, height]
        ).astype(int)
        if format == "voc":
            # FiftyOne does not allow for VOC's counting from 1.
            yield each.label, np.array([left - 1, top - 1, left + across, top + down])
        elif not each.iscrowd:
            mask = np.zeros((height, width), bool)
            mask[top : top + down, left : left + across] = each.mask
            yield each.label, mask


def read_ultralytics(format, out):
    settings = Path("settings/Ultralytics").absolute()
    settings.mkdir(parents=True)
    # It would download these.
    for font in ("Arial.ttf", "Arial.Unicode.ttf"):
        (settings / font).touch()
    os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="0", YOLO_CONFIG_DIR=str(settings.parent))
    from ultralytics.cfg import get_cfg
    from ultralytics.data import build_yolo_dataset
    from ultralytics.data.utils import check_det_dataset, polygon2mask

    data = check_det_dataset(str(out / "data.yaml"), autodownload=False)
    for side in SIDES:
        dataset = build_yolo_dataset(
            get_cfg(overrides={"task": "segment"}), data[side], 4, data, "val"
        )
        for place, label in enumerate(dataset.labels):
            assert len(dataset[place]["cls"]) == len(label["cls"])
            shape = label["shape"]
            masks = [
                polygon2mask(shape, [(s * shape[::-1]).ravel()]) > 0 for s in label["segments"]
            ]
            names = [data["names"][int(number)] for number in label["cls"][:, 0]]
            yield label["im_file"], side, list(zip(names, masks, strict=True))


def read(tool, format, out):
    """In plain types, which any version of NumPy can take over."""
    reader = globals()["read_datumaro" if tool == "cvat" else f"read_{tool}"]
    return [
        (str(path), side, [(name, _packed(np.asarray(shape))) for name, shape in objects])
        for path, side, objects in reader(format, Path(out))
    ]


def _packed(shape):
    return shape.tolist() if shape.ndim == 1 else rle.encode(np.asfortranarray(shape, np.uint8))


if __name__ == "__main__":
    Path(sys.argv[4]).write_bytes(pickle.dumps(read(*sys.argv[1:4])))

"""COCO JSON: an image's categories are its keywords, and its segmentations are its true mask."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from lexiview.document.entries import Corpus, Entry
from lexiview.document.keywords import distinct, normalise
from lexiview.errors import LexiViewError
from lexiview.limits import MAX_IMAGES, check_limit
from lexiview.progress import Progress
from lexiview.sources.counting import counted
from lexiview.sources.files import PhotoFinder, find_file, photo_name, read_text, visible_files
from lexiview.sources.masks import BACKGROUND, NOT_SCORED, shapes_text
from lexiview.sources.pairs import choose_training_file
from lexiview.sources.splits import part_named, splits_of

Json = dict[str, Any]


def locate(source: Path) -> Path | None:
    if not source.is_dir():
        return source if source.suffix.lower() == ".json" else None
    if path := find_file(source, "annotations.json", "_annotations.coco.json"):
        return path
    for folder in filter(None, (source, find_file(source, "annotations"))):
        files = visible_files(folder, ".json") if folder.is_dir() else []
        if files := [file for file in files if file.name.startswith("instances")]:
            return choose_training_file(folder, files)
    return None


def read(path: Path, progress: Progress) -> Corpus:
    progress(f"Reading {path.name}", 0, 0)
    try:
        return _corpus(json.loads(read_text(path)), path, progress)
    except json.JSONDecodeError as error:
        raise LexiViewError(f"{path}: this is not valid JSON ({error}).") from error
    except KeyError as error:
        raise LexiViewError(f"{path}: this is not a COCO file, as it lacks {error}.") from error
    except (TypeError, ValueError, AttributeError, RecursionError) as error:
        raise LexiViewError(f"{path}: this is not a COCO file ({error}).") from error


def _corpus(document: Json, path: Path, progress: Progress) -> Corpus:
    images = document["images"]
    check_limit(path, len(images), MAX_IMAGES, "images")
    words = {_key(c["id"]): normalise(str(c["name"])) for c in document["categories"]}
    if any(category["name"] is None for category in document["categories"]):
        raise LexiViewError(f"{path}: a category has no name.")
    # Alphabetical, so that a training and a test file agree whatever their ids.
    classes = (BACKGROUND, *sorted(set(words.values()) - {BACKGROUND}))
    number_of = {word: number for number, word in enumerate(classes)}
    ids = {_key(image["id"]) for image in images}
    if len(ids) < len(images) or len(words) < len(document["categories"]):
        raise LexiViewError(f"{path}: two images or two categories have the same id.")

    objects = defaultdict(list)
    for annotation in counted(document.get("annotations", ()), progress, f"Reading {path.name}"):
        # A panoptic file lists an image's objects inside one annotation.
        for item in annotation.get("segments_info", [annotation]):
            image, category = _key(annotation["image_id"]), _key(item["category_id"])
            if category not in words:
                raise LexiViewError(f"{path}: an annotation has the unknown category {category}.")
            objects[image].append((words[category], item))

    finder = PhotoFinder(*_photo_folders(path))
    parts = [part_named(str(image.get("split"))) for image in images]
    sides = splits_of(parts)
    entries: list[Entry] = []
    for image in counted(images, progress, "Finding photos"):
        name = photo_name(image.get("file_name") or "/".join(image["coco_url"].split("/")[-2:]))
        found = objects[_key(image["id"])]
        keywords = distinct(word for word, _ in found)
        mask = _mask(image, [(number_of[word], item) for word, item in found])
        entries.append(
            Entry(name, keywords, sides[parts[len(entries)]], finder.find(name), mask=mask)
        )
    root = path.parent.parent if path.parent.name.lower() == "annotations" else path.parent
    has_masks = any(entry.mask for entry in entries)
    return Corpus(root.name, "COCO", tuple(entries), classes=classes if has_masks else ())


def _key(identifier: object) -> str:
    """Converters mix 7, 7.0 and "7"."""
    return str(identifier).removesuffix(".0") if isinstance(identifier, float) else str(identifier)


def _photo_folders(path: Path) -> list[Path]:
    """Where COCO itself and the usual labelling tools put the photos of an annotation file."""
    subset = path.stem.rpartition("_")[2]
    roots = [path.parent]
    if path.parent.name.lower() == "annotations":
        roots.append(path.parent.parent)
    inside = ("", subset, f"images/{subset}", "images", "data")
    return [root / folder for root in roots for folder in inside if (root / folder).is_dir()]


def _mask(image: Json, objects: list[tuple[int, Json]]) -> str | None:
    """Objects known only by a box are not scored; smaller objects lie over larger ones."""
    boxes, shapes = [], []
    for number, item in sorted(objects, key=lambda pair: -float(pair[1].get("area") or 0)):
        outline = item.get("segmentation")
        if isinstance(outline, list) and outline:
            polygons = outline if isinstance(outline[0], list) else [outline]
            outline = [list(map(float, polygon)) for polygon in polygons if len(polygon) >= 6]
        if outline:
            shapes.append((number, outline))
        elif item.get("bbox"):
            x, y, w, h = map(float, item["bbox"])
            boxes.append((NOT_SCORED, [[x, y, x + w, y, x + w, y + h, x, y + h]]))
    if not shapes:
        return None
    return shapes_text((int(image["width"]), int(image["height"])), boxes + shapes)

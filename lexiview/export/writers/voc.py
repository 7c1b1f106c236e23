"""Pascal VOC: JPEG photos, index masks, boxes, and the lists of the split."""

from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import numpy as np
from PIL import Image

from lexiview.arrays import Ints, Pixels
from lexiview.export.item import Item
from lexiview.export.job import Job
from lexiview.pipeline.segmentation import IGNORE
from lexiview.render.colours import blob_colours
from lexiview.sources.masks import BACKGROUND

_PALETTE_WORDS = 254
"""0 is the background, and readers take 255 to mean "not scored"."""
_VOID_COLOUR = bytes([224, 224, 192])


def write(job: Job) -> None:
    words = job.classes
    with job.draft.open("classes.txt") as file:
        background = f"_{BACKGROUND}_" if BACKGROUND in words else BACKGROUND
        file.writelines(f"{name}\n" for name in (background, *words))
    if len(words) > _PALETTE_WORDS:
        job.draft.notes.append(
            f"The masks are 16-bit PNGs, because {len(words):,} words do not fit in a palette."
        )
    stems = list(job.results(_write_image))
    sides = job.dataset.is_test[job.images].tolist()
    for name, wanted in {"train": [False], "val": [True], "trainval": [False, True]}.items():
        for task in ("Main", "Segmentation"):
            with job.draft.open(f"ImageSets/{task}/{name}.txt") as file:
                file.writelines(
                    f"{stem}\n" for stem, side in zip(stems, sides, strict=True) if side in wanted
                )


def _write_image(item: Item) -> str:
    if (photo := item.copy_photo("JPEGImages")).suffix != ".jpg":
        # VOC's readers look for no other suffix.
        with Image.open(photo) as lossless:
            item.pictures.clear()
            item.save_picture(f"JPEGImages/{item.stem}.jpg", np.asarray(lossless))
        photo.unlink()

    labels, words, objects = item.labels, item.segmentation.words, item.segmentation.objects
    classes = labels.vocabulary.colours[: len(labels.class_names)]
    _save_mask(item, "SegmentationClass", words, len(classes) - 1, classes)
    objects, colours = np.where(words == IGNORE, IGNORE, objects), blob_colours(np.arange(-1, 254))
    colours[0] = 0
    _save_mask(item, "SegmentationObject", objects, len(item.segments), colours)

    root = Element("annotation")
    _add(root, folder="JPEGImages", filename=f"{item.stem}.jpg")
    _add(SubElement(root, "source"), annotation="Model-labelled by LexiView")
    _add(SubElement(root, "size"), width=item.size[0], height=item.size[1], depth=3)
    _add(root, segmented=1, reviewed=int(item.reviewed))
    for segment in item.segments:
        rows, columns = segment.box
        thing = SubElement(root, "object")
        _add(thing, name=item.word(segment), pose="Unspecified", truncated=0, difficult=0)
        # VOC counts pixels from 1, and includes the last.
        box = SubElement(thing, "bndbox")
        _add(box, xmin=columns.start + 1, ymin=rows.start + 1, xmax=columns.stop, ymax=rows.stop)
    indent(root)
    ElementTree(root).write(item.draft.path(f"Annotations/{item.stem}.xml"), "utf-8")
    return item.stem


def _save_mask(item: Item, folder: str, values: Ints, count: int, colours: Pixels) -> None:
    """From a value for each run. IGNORE wraps round to the highest value, which is VOC's void."""
    if count > _PALETTE_WORDS:
        mask = Image.fromarray(item.segmentation.spread(values.astype(np.uint16)))
    else:
        mask = Image.fromarray(item.segmentation.spread(values.astype(np.uint8)))
        mask.putpalette(colours[:255].tobytes().ljust(765, b"\0") + _VOID_COLOUR)
    mask.save(item.draft.path(f"{folder}/{item.stem}.png"), compress_level=2)


def _add(parent: Element, **children: object) -> None:
    for tag, value in children.items():
        SubElement(parent, tag).text = str(value)

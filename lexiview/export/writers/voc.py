"""Pascal VOC: JPEG photos, index masks, boxes, and the lists of the split."""

from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import numpy as np
from PIL import Image

from lexiview.export.item import Item
from lexiview.export.job import Job
from lexiview.sources.masks import BACKGROUND

_PALETTE_WORDS = 254
"""0 is the background, and readers take 255 to mean "not scored"."""


def write(job: Job) -> None:
    words = job.labels.words
    with job.draft.open("classes.txt") as file:
        background = f"_{BACKGROUND}_" if BACKGROUND in words else BACKGROUND
        file.writelines(f"{name}\n" for name in (background, *words))
    if len(words) > _PALETTE_WORDS:
        job.draft.notes.append(
            f"The masks are 16-bit PNGs, because {len(words):,} words do not fit in a palette."
        )
    stems = list(job.results(_write_image))
    sides = job.project.listing.is_test[job.rows].tolist()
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

    if len(item.labels.words) > _PALETTE_WORDS:
        mask = Image.fromarray((item.word_map + 1).view(np.uint16))
    else:
        mask = Image.fromarray((item.word_map + 1).astype(np.uint8))
        mask.putpalette((bytes(3) + item.labels.colours.tobytes()).ljust(768, b"\0"))
    mask.save(item.draft.path(f"SegmentationClass/{item.stem}.png"))

    root = Element("annotation")
    _add(root, folder="JPEGImages", filename=f"{item.stem}.jpg")
    _add(SubElement(root, "source"), annotation="Model-labelled by LexiView")
    _add(SubElement(root, "size"), width=item.size[0], height=item.size[1], depth=3)
    _add(root, segmented=1)
    for segment, (rows, columns), _ in item.masks():
        thing = SubElement(root, "object")
        _add(thing, name=segment.name, pose="Unspecified", truncated=0, difficult=0)
        # VOC counts pixels from 1, and includes the last.
        box = SubElement(thing, "bndbox")
        _add(box, xmin=columns.start + 1, ymin=rows.start + 1, xmax=columns.stop, ymax=rows.stop)
    indent(root)
    ElementTree(root).write(item.draft.path(f"Annotations/{item.stem}.xml"), "utf-8")
    return item.stem


def _add(parent: Element, **children: object) -> None:
    for tag, value in children.items():
        SubElement(parent, tag).text = str(value)

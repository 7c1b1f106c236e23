"""Pascal VOC: JPEG photos, masks of classes and of objects, boxes, and the lists of the split."""

import json
from dataclasses import dataclass
from functools import partial
from xml.sax.saxutils import escape

import numpy as np

from lexiview.arrays import Ints, Pixels
from lexiview.export.item import Item
from lexiview.export.job import Job
from lexiview.export.png import mask_png
from lexiview.pipeline.segmentation import IGNORE
from lexiview.sources.classes import BACKGROUND, IGNORED

_PALETTE_WORDS = 254
"""0 is the background, and readers take 255 to mean "not scored"."""
# VOC's colour map deals a number's bits out to red, green and blue in turn, from the top bit down.
_OBJECT_COLOURS = np.array(
    [
        [sum((n >> 3 * bit + channel & 1) << 7 - bit for bit in range(3)) for channel in range(3)]
        for n in range(256)
    ],
    np.uint8,
)
_IMAGE = """\
<annotation>
  <folder>JPEGImages</folder>
  <filename>{}.jpg</filename>
  <source><annotation>Model-labelled by LexiView</annotation></source>
  <size><width>{}</width><height>{}</height><depth>3</depth></size>
  <segmented>1</segmented>
  <reviewed>{:d}</reviewed>
{}</annotation>
"""
_OBJECT = """\
  <object>
    <name>{}</name>
    <pose>Unspecified</pose>
    <truncated>0</truncated>
    <difficult>0</difficult>
    <bndbox><xmin>{}</xmin><ymin>{}</ymin><xmax>{}</xmax><ymax>{}</ymax></bndbox>
  </object>
"""


@dataclass(frozen=True)
class _Classes:
    names: list[str]
    colours: Pixels
    """(names, 3), all different, since CVAT tells classes by colour."""
    values: Ints
    """Each class number's value in a mask. The last is that of IGNORE."""

    @classmethod
    def of(cls, job: Job) -> "_Classes":
        names = [f"_{BACKGROUND}_" if BACKGROUND in job.classes else BACKGROUND, *job.classes]
        numbers = list(range(len(names)))
        if len(job.classes) > _PALETTE_WORDS and job.only and len(job.only) <= _PALETTE_WORDS:
            numbers = [number for number in numbers if not number or number in job.only]
            job.draft.notes.append("The chosen words are numbered from 1, to fit in 8-bit masks.")
        wide = len(numbers) > _PALETTE_WORDS + 1
        if wide:
            job.draft.notes.append(
                f"The masks are 16-bit PNGs, because {len(job.classes):,} words do not fit in a "
                f"palette. CVAT and mmsegmentation misread them: for those, choose up to "
                f"{_PALETTE_WORDS} words to export."
            )
        values: Ints = np.zeros(len(names) + 1, "u2" if wide else "u1")
        values[numbers], values[IGNORE] = range(len(numbers)), np.iinfo(values.dtype).max
        colours = _distinct(job.labels.vocabulary.colours[numbers])
        return cls([names[number] for number in numbers], colours, values)


def write(job: Job) -> None:
    classes = _Classes.of(job)
    palette = classes.colours[:255].tobytes().ljust(765, b"\0") + _OBJECT_COLOURS[255].tobytes()
    stems, doubtful = zip(*job.results(partial(_write_image, classes, palette)), strict=True)
    for name in ("train", "val"):
        listed = (f"{stem}\n" for stem, side in zip(stems, job.sides, strict=True) if side == name)
        text = "".join(listed).encode()
        for task in ("Main", "Segmentation"):
            job.draft.write(f"ImageSets/{task}/{name}.txt", text)
    job.draft.write("classes.txt", "".join(f"{name}\n" for name in classes.names).encode())
    colours = dict(zip(classes.names, classes.colours.tolist(), strict=True))
    _write_colours(job, colours | ({IGNORED: list(palette[-3:])} if any(doubtful) else {}))


def _write_colours(job: Job, colours: dict[str, list[int]]) -> None:
    with job.draft.open("labelmap.txt") as file:
        file.write("# label:color_rgb:parts:actions\n")
        file.writelines("{}:{},{},{}::\n".format(name, *rgb) for name, rgb in colours.items())
    if any(":" in name or name.startswith("#") for name in colours):
        # CVAT cannot read such a name from labelmap.txt, and prefers this file.
        listed = {
            "labels": list(colours),
            "label_map": dict(enumerate(colours)),
            "segmentation_colors": list(colours.values()),
        }
        job.draft.write("dataset_meta.json", json.dumps(listed).encode())


def _distinct(colours: Pixels) -> Pixels:
    """With each repeat, and VOC's colour for the void, changed too little to see."""
    taken, found = {_OBJECT_COLOURS[255].tobytes()}, []
    for colour in colours:
        nudged = (int.from_bytes(colour.tobytes()) ^ step for step in range(2**24))
        found.append(next(code for each in nudged if (code := each.to_bytes(3)) not in taken))
        taken.add(found[-1])
    return np.frombuffer(b"".join(found), np.uint8).reshape(-1, 3)


def _write_image(classes: _Classes, palette: bytes, item: Item) -> tuple[str, bool]:
    """Gives the image's stem, and whether any pixel is doubtful."""
    # VOC's readers look for no other suffix.
    item.copy_photo("JPEGImages", as_jpeg=True)
    labelled, segments = item.segmentation, item.segments
    lengths = labelled.runs.lengths
    objects: Ints = labelled.objects.astype("u2" if len(segments) > _PALETTE_WORDS else "u1")
    if labelled.has_doubt:
        objects[labelled.words == IGNORE] = np.iinfo(objects.dtype).max
    for folder, values, colours in (
        ("SegmentationClass", classes.values[labelled.words], palette),
        ("SegmentationObject", objects, _OBJECT_COLOURS.tobytes()),
    ):
        mask = values.repeat(lengths).reshape(item.size[::-1])
        item.draft.write(f"{folder}/{item.stem}.png", mask_png(mask, colours))

    # VOC counts pixels from 1, and includes the last.
    things = "".join(
        _OBJECT.format(escape(item.word(each)), across.start + 1, down.start + 1, *ends)
        for each in segments
        for down, across in [each.box]
        for ends in [(across.stop, down.stop)]
    )
    text = _IMAGE.format(escape(item.stem), *item.size, item.reviewed, things)
    item.draft.write(f"Annotations/{item.stem}.xml", text.encode())
    return item.stem, labelled.has_doubt

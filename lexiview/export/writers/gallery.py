"""An HTML gallery: `index.html` and its pictures. It needs no server and no network."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from lexiview.export.annotations import predicted_words
from lexiview.export.item import Item
from lexiview.export.job import Job
from lexiview.export.writers.overlays import CHANGE, overlay
from lexiview.render.colours import word_colours
from lexiview.version import __version__

_SHORTEST, _LONGEST, _THUMBNAIL = 960, 1280, 400


def write(job: Job) -> None:
    source = Path(__file__).with_name("gallery.html").read_text(encoding="utf-8")
    names = list(filter(None, job.labels.class_names))
    page = jinja2.Template(source, autoescape=True).generate(
        title=job.dataset.name,
        description=job.description,
        version=__version__,
        colours=list(zip(names, word_colours(job.labels.vocabulary, names), strict=True)),
        images=_images(job),
    )
    with job.draft.open("index.html") as file:
        file.writelines(page)


def _images(job: Job) -> Iterator[dict[str, Any]]:
    predicted = predicted_words(job.labels, job.images, job.progress)
    written = job.results(partial(_write_image, job), CHANGE)
    for words, image in zip(predicted, written, strict=True):
        # A guess that labels nothing, and is no keyword, would make a search find the wrong photos.
        shown = {*image["keywords"], *(region[0] for region in image["regions"])}
        whole = not job.labels.prediction.kind.labels_regions
        yield image | {"predicted": [word for word in words if whole or word in shown]}


def _regions(item: Item) -> list[tuple[str, float, bool]]:
    """Each word, with its mean confidence and whether any of it is corrected."""
    found = []
    for word, grouped in groupby(item.segments, item.word):
        own = list(grouped)
        confidence = sum(s.confidence * s.area for s in own) / sum(s.area for s in own)
        found.append((word, round(confidence, 4), any(segment.corrected for segment in own)))
    return found


def _write_image(job: Job, item: Item) -> dict[str, Any]:
    dataset, file = item.labels.dataset, f"{item.stem}.jpg"
    plain, tinted = overlay(item, min(max(*item.size, _SHORTEST), _LONGEST))
    item.save_jpeg(f"photos/{file}", plain)
    item.save_jpeg(f"overlays/{file}", tinted)
    item.save_jpeg(f"thumbnails/{file}", overlay(item, _THUMBNAIL)[1])
    return {
        "name": item.name,
        "file": quote(file),
        "split": "test" if item.is_test else "train",
        "keywords": dataset.keywords[item.image],
        "regions": _regions(item),
        "credit": [cell for cell in job.credit(item.image) if cell[1]],
    }

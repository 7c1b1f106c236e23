"""An HTML gallery: `index.html` and its pictures. It needs no server and no network."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

import jinja2

from lexiview.export.annotations import predicted_words
from lexiview.export.item import Item
from lexiview.export.job import Job
from lexiview.export.writers.overlays import CHANGE, overlay
from lexiview.pipeline.colours import hex_colour
from lexiview.progress import silent
from lexiview.version import __version__

_SHORTEST, _LONGEST, _THUMBNAIL = 960, 1280, 400


def write(job: Job) -> None:
    source = Path(__file__).with_name("gallery.html").read_text(encoding="utf-8")
    labels = job.labels
    page = jinja2.Template(source, autoescape=True).generate(
        title=job.project.name,
        description=job.description,
        version=__version__,
        colours=list(zip(labels.words, map(hex_colour, labels.colours), strict=True)),
        images=_images(job),
    )
    with job.draft.open("index.html") as file:
        file.writelines(page)


def _images(job: Job) -> Iterator[dict[str, object]]:
    predicted = predicted_words(job.labels, job.rows, silent)
    for image, words in zip(job.results(_write_image, CHANGE), predicted, strict=True):
        yield image | {"predicted": words}


def _write_image(item: Item) -> dict[str, object]:
    project, file = item.labels.project, f"{item.stem}.jpg"
    plain, tinted = overlay(item, min(max(*item.size, _SHORTEST), _LONGEST))
    item.save_picture(f"photos/{file}", plain)
    item.save_picture(f"overlays/{file}", tinted)
    item.save_picture(f"thumbnails/{file}", overlay(item, _THUMBNAIL)[1])
    return {
        "name": item.name,
        "file": quote(file),
        "split": "test" if item.is_test else "train",
        "keywords": project.keywords[item.row],
        "regions": [(each.name, each.confidence, each.corrected) for each in item.segments],
        "credit": [cell for cell in project.entries(item.row)[0].credit if cell[1]],
    }

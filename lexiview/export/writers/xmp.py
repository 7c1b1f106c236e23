"""XMP sidecars: under `xmp/`, in the source's own folders, ready to be copied beside the photos.

Each is the photo's own sidecar, or else its embedded XMP, with words added.
"""

import os
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from lexiview.arrays import Bools
from lexiview.export.annotations import predicted_words
from lexiview.export.job import Job
from lexiview.export.names import image_paths
from lexiview.export.sidecars import Sidecar, new_sidecar
from lexiview.photos.jpeg import bare_jpeg
from lexiview.photos.metadata import embedded_metadata
from lexiview.sources.counting import counted
from lexiview.sources.names import without_suffix


@dataclass
class _Words:
    """For one sidecar, which a video's frames share, as do a.jpg and a.png under a.xmp."""

    image: int
    photo: str
    given: list[str] = field(default_factory=list)
    guessed: list[str] = field(default_factory=list)
    predicted: list[str] = field(default_factory=list)


def write(job: Job) -> None:
    labels, dataset = job.labels, job.dataset
    photos, needs_regions = job.find_photos(), _needing_regions(job)
    labels.prepare(job.images[needs_regions], job.progress)

    @cache
    def sidecars_in(folder: str) -> dict[str, str]:
        return {path.name.lower(): path.name for path in Path(folder).glob("*.[xX][mM][pP]")}

    sidecars: dict[tuple[str, str], _Words] = {}
    predicted = predicted_words(labels, job.images, job.progress)
    columns = zip(job.images.tolist(), photos, predicted, needs_regions.tolist(), strict=True)
    for image, photo, best, has_regions in counted(columns, job.progress, "Finding sidecars"):
        (folder, name), keywords = os.path.split(photo), dataset.keywords[image]
        beside, lower = sidecars_in(folder), name.lower()
        own = beside.get(f"{lower}.xmp") or beside.get(f"{without_suffix(lower)}.xmp")
        words = sidecars.setdefault((folder, own or f"{name}.xmp"), _Words(image, photo))
        labelled, given = labels.shown_words(image) if has_regions else ([], [])
        words.given += [*keywords, *given]
        # Five guesses would drown a photo's real keywords, so there a guess must label a region.
        words.guessed += [word for word in best if word in labelled or not keywords]
        words.predicted += best

    roots = [source if source.is_dir() else source.parent for source in dataset.sources[:1]]
    names = cache(lambda: image_paths(dataset.names))
    within = {
        folder: Path("xmp", Path(folder).relative_to(root)).as_posix()
        for folder in {folder for folder, _ in sidecars}
        for root in roots
        if Path(folder).is_relative_to(root)
    }
    description = job.description
    for (folder, name), words in counted(sidecars.items(), job.progress, "Writing sidecars"):
        origin, packet, embedded = words.photo, b"", list[str]()
        if name.lower() in sidecars_in(folder):
            packet = Path(origin := str(Path(folder, name))).read_bytes()
        elif not bare_jpeg(origin):
            packet, embedded = embedded_metadata(Path(origin))
            packet = packet.rstrip(b"\0")
        # A sidecar overrides the keywords inside a photo, so it repeats them.
        added = [*embedded, *words.given], words.guessed, words.predicted, description
        if packet:
            (sidecar := Sidecar(packet, origin)).add_words(*added)
        place = (
            f"{within[folder]}/{name}" if folder in within else f"xmp/{names()[words.image]}.xmp"
        )
        job.draft.write(place, sidecar.to_bytes() if packet else new_sidecar(*added))


def _needing_regions(job: Job) -> Bools:
    """(images,): those whose regions can add a word to their sidecar.

    An aligned photo's regions have only its keywords, and an untagged one takes all five guesses.
    """
    needed = job.dataset.is_tagged.copy()
    if (held := job.dataset.held_to(job.labels.options.aligned)) is not None:
        needed &= np.diff(held.indptr) == 0
    needed[list(job.labels.document.masks)] = True
    return np.asarray(needed[job.images])

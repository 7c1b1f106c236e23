"""XMP sidecars: under `xmp/`, in the source's own folders, ready to be copied beside the photos.

Each is the photo's own sidecar, or else its embedded XMP, with words added.
"""

import os
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from lexiview.export.annotations import predicted_words
from lexiview.export.item import bare_jpeg
from lexiview.export.job import Job
from lexiview.export.names import image_paths
from lexiview.export.sidecars import Sidecar, new_sidecar
from lexiview.photos.metadata import embedded_metadata


@dataclass
class _Words:
    """For one sidecar, which a video's frames share, as do a.jpg and a.png under a.xmp."""

    photos: list[tuple[int, Path]] = field(default_factory=list)
    given: list[str] = field(default_factory=list)
    guessed: list[str] = field(default_factory=list)
    predicted: list[str] = field(default_factory=list)


def write(job: Job) -> None:
    labels, dataset = job.labels, job.dataset
    job.check_photos()

    @cache
    def sidecars_in(folder: str) -> dict[str, str]:
        return {path.name.lower(): path.name for path in Path(folder).glob("*.[xX][mM][pP]")}

    sidecars = defaultdict[tuple[str, str], _Words](_Words)
    predicted = predicted_words(labels, job.images, job.progress)
    for image, best in zip(job.images.tolist(), predicted, strict=True):
        photo, keywords = dataset.album.path(image), dataset.keywords[image]
        folder, name = os.path.split(photo)
        own = (sidecars_in(folder).get(f"{n.lower()}.xmp") for n in (name, photo.stem))
        words = sidecars[folder, next(filter(None, own), f"{name}.xmp")]
        labelled, given = labels.shown_words(image)
        words.photos.append((image, photo))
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
    for done, ((folder, name), words) in enumerate(sidecars.items()):
        job.progress("Writing sidecars", done, len(sidecars))
        (image, origin), packet, embedded = words.photos[0], b"", list[str]()
        if name.lower() in sidecars_in(folder):
            packet = (origin := Path(folder, name)).read_bytes()
        elif not bare_jpeg(origin, dataset.listing.size(image)):
            packet, embedded = embedded_metadata(origin)
            packet = packet.rstrip(b"\0")
        # A sidecar overrides the keywords inside a photo, so it repeats them.
        added = [*embedded, *words.given], words.guessed, words.predicted, description
        if packet:
            (sidecar := Sidecar(packet, origin)).add_words(*added)
        place = f"{within[folder]}/{name}" if folder in within else f"xmp/{names()[image]}.xmp"
        job.draft.write(place, sidecar.to_bytes() if packet else new_sidecar(*added))

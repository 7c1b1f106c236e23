"""XMP sidecars: under `xmp/`, in the source's own folders, ready to be copied beside the photos.

Each is the photo's own sidecar, or else its embedded XMP, with words added.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from lexiview.export.annotations import predicted_words
from lexiview.export.job import Job
from lexiview.export.names import image_paths
from lexiview.export.sidecars import Sidecar
from lexiview.photos.metadata import embedded_metadata


@dataclass
class _Words:
    """For one sidecar, which a video's frames share, as do a.jpg and a.png under a.xmp."""

    images: list[int] = field(default_factory=list)
    given: list[str] = field(default_factory=list)
    guessed: list[str] = field(default_factory=list)
    predicted: list[str] = field(default_factory=list)


def write(job: Job) -> None:
    labels, dataset = job.labels, job.dataset
    job.check_photos()

    @cache
    def sidecars_in(folder: Path) -> dict[str, Path]:
        return {path.name.lower(): path for path in folder.glob("*.[xX][mM][pP]")}

    sidecars = defaultdict[Path, _Words](_Words)
    predicted = predicted_words(labels, job.images, job.progress)
    for image, best in zip(job.images.tolist(), predicted, strict=True):
        photo, keywords = dataset.album.path(image), dataset.keywords[image]
        own = (sidecars_in(photo.parent).get(f"{n.lower()}.xmp") for n in (photo.name, photo.stem))
        words = sidecars[next(filter(None, own), photo.with_name(f"{photo.name}.xmp"))]
        labelled, given = labels.shown_words(image)
        words.images.append(image)
        words.given += [*keywords, *given]
        # Five guesses would drown a photo's real keywords, so there a guess must label a region.
        words.guessed += [word for word in best if word in labelled or not keywords]
        words.predicted += best

    roots = [source if source.is_dir() else source.parent for source in dataset.sources[:1]]
    names = image_paths(dataset.names)
    for done, (path, words) in enumerate(sidecars.items()):
        job.progress("Writing sidecars", done, len(sidecars))
        origin = path if path.exists() else dataset.album.path(words.images[0])
        packet, embedded = (path.read_bytes(), []) if origin == path else embedded_metadata(origin)
        sidecar = Sidecar(packet if origin == path else packet.rstrip(b"\0"), origin)
        # A sidecar overrides the keywords inside a photo, so it repeats them.
        given = [*embedded, *words.given]
        sidecar.add_words(given, words.guessed, words.predicted, job.description)
        inside = [path.relative_to(root) for root in roots if path.is_relative_to(root)]
        name = inside[0].as_posix() if inside else f"{names[words.images[0]]}.xmp"
        job.draft.path(f"xmp/{name}").write_bytes(sidecar.to_bytes())

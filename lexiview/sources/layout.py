"""What data sets call their folders of photos, masks and objects."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lexiview.sources.names import file_name, folder_of, stem_of, suffix_of

PHOTO_FOLDERS = ("jpegimages", "images", "image", "imgs", "img", "img_dir", "photos", "data")
VOC_MASK_FOLDERS = ("segmentationclasspng", "segmentationclass", "segmentationclassaug")
"""Where several have a photo's mask, the first counts."""
_MASK_FOLDERS = ("masks", "mask", "labels", "annotations", "ann_dir", "segmentations", "gt")
_OBJECT_FOLDERS = ("SegmentationObjectPNG", "SegmentationObject", "objects")
_PAIRED_FOLDER = re.compile(r"(.+?)[_-]?(labels|masks|annot)")
_MASK_ENDING = re.compile(r"_(mask|L|gt|seg|label)$")


class Place(NamedTuple):
    """Where the photo of an annotation file or a mask is expected."""

    base: str
    """The folder of the set."""
    stem: str
    """The photo's path in one of `near`, without a suffix."""
    near: tuple[str, ...]


class Layout:
    """The folders of a source, as far as they pair annotations with photos."""

    def __init__(self, files: Iterable[str]) -> None:
        self._inside: dict[str, dict[str, str]] = defaultdict(dict)
        for folder in set(map(folder_of, files)):
            while (parent := folder_of(folder[:-1])) and (name := file_name(folder[:-1])):
                self._inside[parent][name.lower()] = folder
                folder = parent
        self._mask_folder = cache(self._find_mask_folder)

    def photo_folders(self, base: str) -> tuple[str, ...]:
        inside = self._inside[base]
        return (*(inside[name] for name in PHOTO_FOLDERS if name in inside), base)

    def mask_place(self, file: str) -> Place | None:
        """None unless `file` is a mask, by its folder or by a name such as a_mask.png."""
        if suffix_of(file) not in (".png", ".bmp", ".tif", ".tiff", ".npy"):
            return None
        folder, stem = folder_of(file), stem_of(file)
        if found := self._mask_folder(folder):
            return found._replace(stem=found.stem + stem)
        return Place(folder, stem[:-5], (folder,)) if stem.endswith("_mask") else None

    def _find_mask_folder(self, folder: str) -> Place | None:
        above = folder
        for _ in range(4):
            base, name = folder_of(above[:-1]), file_name(above[:-1]).lower()
            near = self.photo_folders(base)
            if name in VOC_MASK_FOLDERS or (name in _MASK_FOLDERS and len(near) > 1):
                return Place(base, folder.removeprefix(above), near)
            if (pair := _PAIRED_FOLDER.fullmatch(name)) and (
                twin := self._inside[base].get(f"{pair[1]}_images")
                or self._inside[base].get(pair[1])
            ):
                return Place(base, folder.removeprefix(above), (twin,))
            above = base
        return None


def photo_stems(stem: str) -> tuple[str, ...]:
    """What the photo of a mask may be called."""
    return tuple(dict.fromkeys((stem, _MASK_ENDING.sub("", stem))))


def objects_of(mask: Path) -> Path | None:
    """The picture of the mask's objects: its twin in a folder beside the masks' own."""
    for folder in mask.parents[:4]:
        for name in _OBJECT_FOLDERS:
            twin = folder.parent / name / mask.relative_to(folder)
            if twin != mask and twin.is_file():
                return twin
    return None


def is_objects(file: str) -> bool:
    return any(f"/{name}/" in file for name in _OBJECT_FOLDERS)

"""A video enters a corpus as its keyframes."""

import re
from dataclasses import replace
from pathlib import Path

from lexiview.errors import LexiViewError
from lexiview.photos.suffixes import VIDEO_SUFFIXES
from lexiview.photos.video import keyframe_times
from lexiview.sources.names import suffix_of
from lexiview.sources.source import Item, Source

_FRAME_NAME = re.compile(r"(.*(\.\w+))@(\d+(?:\.\d+)?)s")


def file_and_time(name: str) -> tuple[str, float | None]:
    """("clip.mp4", 1.5) for the frame named "clip.mp4@1.500s"; no time for any other name."""
    match = _FRAME_NAME.fullmatch(name) if "@" in name else None
    if match and match[2].lower() in VIDEO_SUFFIXES:
        return match[1], float(match[3])
    return name, None


def expand_videos(source: Source, items: list[Item]) -> list[Item]:
    """Replace each whole video by its keyframes, which keep its keywords and its split."""
    frames = []
    for item in items:
        if not (item.photo and item.time is None and suffix_of(item.photo) in VIDEO_SUFFIXES):
            frames.append(item)
            continue
        with source.skipping(item.name, is_annotation=False):
            times = list(source.counted(keyframe_times(Path(item.photo)), "Finding keyframes"))
            if not times:
                raise LexiViewError("the video has no keyframe")
            frames += [replace(item, name=f"{item.name}@{t:.3f}s", time=t) for t in times]
    return frames

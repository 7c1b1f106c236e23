"""A video enters a corpus as its keyframes."""

import re
from dataclasses import replace

from lexiview.document.entries import Corpus
from lexiview.errors import LexiViewError
from lexiview.photos.suffixes import VIDEO_SUFFIXES, is_video
from lexiview.photos.video import keyframe_times
from lexiview.progress import Progress
from lexiview.sources.counting import counted
from lexiview.sources.files import skipping

_FRAME_NAME = re.compile(r"(.*(\.\w+))@(\d+(?:\.\d+)?)s")


def file_and_time(name: str) -> tuple[str, float | None]:
    """("clip.mp4", 1.5) for the frame named "clip.mp4@1.500s"; no time for any other name."""
    match = _FRAME_NAME.fullmatch(name) if "@" in name else None
    if match and match[2].lower() in VIDEO_SUFFIXES:
        return match[1], float(match[3])
    return name, None


def expand_videos(corpus: Corpus, progress: Progress) -> Corpus:
    """Replace each whole video by its keyframes, which keep its keywords and its split."""
    entries, skipped = [], list(corpus.skipped)
    for entry in counted(corpus.entries, progress, "Finding keyframes"):
        if not (entry.photo and entry.time is None and is_video(entry.photo)):
            entries.append(entry)
            continue
        with skipping(entry.name, skipped):
            times = list(counted(keyframe_times(entry.photo), progress, "Finding keyframes"))
            if not times:
                raise LexiViewError("the video has no keyframe")
            entries += [replace(entry, name=f"{entry.name}@{t:.3f}s", time=t) for t in times]
    return replace(corpus, entries=tuple(entries), skipped=tuple(skipped))

"""What a source was understood to hold, and how long building it would take."""

import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lexiview.errors import LexiViewError
from lexiview.photos.loader import load_photo
from lexiview.pipeline.build import Build
from lexiview.pipeline.builds import from_source
from lexiview.pipeline.homes import Known
from lexiview.progress import Progress
from lexiview.sources.readers import find_test
from lexiview.vision.recipe import Recipe
from lexiview.workers import core_count

# Seconds for one photo on one recent core, apart from decoding it.
_ANALYSIS_SECONDS = {"patches": 0.12, "ncut": 0.03}
_OTHER_SECONDS = 0.01
_SETTING_UP_SECONDS = 5
_FIRST_SECONDS, _FEWEST, _MOST = 2, 8, 200


@dataclass(frozen=True)
class Preview:
    build: Build
    frequency: Counter[str]
    test_count: int
    untagged_count: int
    decoding_seconds: float
    """For one photo, measured on a few of this source's."""
    resumes: bool
    """Whether the source has a project whose build is unfinished."""

    @classmethod
    def of(cls, source: Path, reading: Mapping[str, Any], progress: Progress) -> "Preview":
        return cls.of_build(
            from_source(source, find_test(source), None, progress, reading, glance=True), progress
        )

    @classmethod
    def of_build(cls, build: Build, progress: Progress) -> "Preview":
        entries = build.corpus.entries
        probes = [
            (entry.photo, entry.time) for entry in entries[:: len(entries) // 3 + 1] if entry.photo
        ]
        started = time.perf_counter()
        for photo, moment in probes:
            progress("Trying a few photos", 0, 0)
            with suppress(LexiViewError):
                load_photo(photo, 512, moment)
        return cls(
            build,
            Counter(word for entry in entries for word in entry.keywords),
            sum(entry.split == "test" for entry in entries),
            sum(not entry.keywords for entry in entries),
            (time.perf_counter() - started) / max(len(probes), 1),
            build.path.is_file() and bool(Known.at(build.path).meta.get("pending")),
        )

    def seconds(self, recipe: Recipe) -> float:
        corpus = self.build.corpus
        return _SETTING_UP_SECONDS + self._each(recipe) * (len(corpus.entries) + corpus.unread)

    def first_instalment(self, recipe: Recipe) -> int:
        """As many photos as can be analysed while the user waits."""
        return min(max(round(_FIRST_SECONDS / self._each(recipe)), _FEWEST), _MOST)

    def _each(self, recipe: Recipe) -> float:
        analysing = _ANALYSIS_SECONDS.get(str(recipe.regions), _OTHER_SECONDS)
        return (self.decoding_seconds + analysing) / core_count()

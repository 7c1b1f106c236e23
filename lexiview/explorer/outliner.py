"""The outlining network in the window: it reads photos ahead, and answers clicks off the thread."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from lexiview.arrays import Bools
from lexiview.caching import Cache
from lexiview.document.masks import Runs, Size
from lexiview.explorer.lanes import Lane, Post
from lexiview.pipeline import outlines
from lexiview.pipeline.album import Album
from lexiview.progress import Progress

if TYPE_CHECKING:
    from lexiview.vision.outlining import Embedding

_KEPT = 4


@dataclass(frozen=True)
class Prompt:
    album: Album
    image: int
    points: tuple[tuple[float, float, bool], ...] = ()
    box: tuple[float, float, float, float] | None = None


class Outliner:
    def __init__(self, post: Post, failed: Callable[[Exception], None], report: Progress) -> None:
        self._failed = failed
        self._reading, self._answering = Lane("encoder", post), Lane("outlines", post, report)
        self.lanes = self._reading, self._answering
        self._embeddings = Cache(_KEPT)
        self._turns = defaultdict[int, threading.Lock](threading.Lock)

    @property
    def busy(self) -> bool:
        """With a click."""
        return self._answering.busy

    def read_ahead(self, album: Album, images: Sequence[int]) -> None:
        """The first of `images` first. It downloads nothing, and leaves any fault for a click."""

        def work(image: int, progress: Progress) -> None:
            from lexiview.vision import outlining

            if outlining.is_ready():
                self.embedding(album, image, progress)

        for slot, image in reversed(list(enumerate(images))):
            if (album, image) not in self._embeddings:
                self._reading.submit(
                    slot, partial(work, image), lambda _: None, lambda _: None, (album, image)
                )

    def preview(self, prompt: Prompt, size: Size, done: Callable[[Bools], None]) -> None:
        """The mask at the size at which it is shown. Only the latest prompt is waited for."""
        self._answering.submit("preview", partial(self._mask, prompt, size), done, self._failed)

    def finish(self, prompt: Prompt, done: Callable[[Runs], None]) -> None:
        size = prompt.album.listing.size(prompt.image)
        self._answering.submit(
            prompt, lambda progress: Runs.of(self._mask(prompt, size, progress)), done, self._failed
        )

    def embedding(self, album: Album, image: int, progress: Progress) -> "Embedding":
        with self._turns[image]:
            found: Embedding | None = self._embeddings.get((album, image))
            if found is None:
                self._embeddings.put(
                    (album, image), found := outlines.embed(album, image, progress), 1
                )
        return found

    def _mask(self, prompt: Prompt, size: Size, progress: Progress) -> Bools:
        embedding = self.embedding(prompt.album, prompt.image, progress)
        original = prompt.album.listing.size(prompt.image)
        return outlines.outline(embedding, original, prompt.points, prompt.box).mask(size)

"""What models see. Neither test keywords nor masks are among it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, repeat
from typing import TypeVar

import numpy as np
from scipy import sparse

from lexiview.arrays import Floats, Ints, Sparse
from lexiview.caching import cached_property
from lexiview.errors import LexiViewError
from lexiview.workers import in_parallel

T = TypeVar("T")


@dataclass(frozen=True)
class Features:
    stored: Floats
    """The regions' features, perhaps in float16. Widening is slow, so it waits for a reader."""
    summaries: Floats
    """(images, e) float32, where e may be 0."""

    @cached_property
    def regions(self) -> Floats:
        """(regions, d) float32."""
        return self.stored.astype(np.float32, copy=False)


@dataclass(frozen=True, eq=False)
class Images:
    """Images without their keywords, as runs of regions in reading order."""

    starts: Ints
    """(images + 1,): image i has the regions starts[i] to starts[i + 1]. It may have none."""
    region_blobs: Sparse
    """(regions, blobs): 1 for each blob of a region, one from each codebook, perhaps none."""
    areas: Floats
    """(regions,): each region's share of its image."""
    ids: Ints
    """(images,): what `read_features` knows these images by."""
    read_features: Callable[[Ints], Features] | None = None
    """None in a corpus of blobs."""

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def owners(self) -> Ints:
        """(regions,): the image of each region."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    @cached_property
    def blob_counts(self) -> Sparse:
        """(images, blobs) float64: b[i, k], how often blob k is in image i."""
        blobs = self.region_blobs
        counts = sparse.csr_array(
            (blobs.data.astype(np.float64), blobs.indices.copy(), blobs.indptr[self.starts]),
            shape=(len(self), blobs.shape[1]),
        )
        counts.sum_duplicates()
        return counts

    def features(self) -> Features:
        """Reads from disk on every call. On a large corpus, ask it of `chunks`."""
        assert self.read_features is not None
        return self.read_features(self.ids)

    def regions_of(self, rows: Ints) -> Ints:
        """The regions of the given images, in their order."""
        return spans(self.starts[rows], self.starts[rows + 1])

    def take(self, rows: Ints | Sequence[int]) -> "Images":
        rows = np.asarray(rows)
        if rows.ndim != 1 or (
            len(rows) and (rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= len(self))
        ):
            raise LexiViewError(f"Images are a list of numbers from 0 to {len(self) - 1:,}.")
        rows = rows.astype(np.intp, copy=False)
        regions = self.regions_of(rows)
        starts = np.concatenate([[0], np.cumsum(self.starts[rows + 1] - self.starts[rows])])
        return Images(
            starts,
            self.region_blobs[regions],
            self.areas[regions],
            self.ids[rows],
            self.read_features,
        )

    def chunks(self, size: int) -> Iterator[tuple[slice, "Images"]]:
        """Consecutive runs of at most `size` images, each with its place in this set."""
        if len(self) <= size:
            yield slice(0, len(self)), self
            return
        for start in range(0, len(self), size):
            stop = min(start + size, len(self))
            yield slice(start, stop), self.take(np.arange(start, stop))

    def in_chunks(self, size: int, work: Callable[[slice, "Images"], T]) -> Iterator[T]:
        """What `work` gives for `chunks` of one size, in order. It runs on every core."""
        count = max(-(-len(self) // size), 1)
        chunks = self.chunks(max(-(-len(self) // count), 1))
        return in_parallel(lambda chunk: work(*chunk), chunks, count)


@dataclass(frozen=True, eq=False)
class Training:
    """Images with their keywords."""

    images: Images
    words: tuple[str, ...]
    """Most frequent first, then alphabetical, so that the first maximum wins ties rightly."""
    keyword_starts: Ints
    """(images + 1,): where each image's run in `keyword_ids` begins."""
    keyword_ids: Ints
    """Each image's words, in the order that the source gave."""

    @classmethod
    def of(
        cls, images: Images, keywords: Sequence[Sequence[str]], words: tuple[str, ...] = ()
    ) -> "Training":
        """`words` are the keywords `by_frequency`, if the caller has them already."""
        words = words or by_frequency(keywords)
        return cls(images, words, *_word_runs(keywords, words))

    @cached_property
    def keywords(self) -> Sparse:
        """(images, words) float64: w[i, j], 1 where image i has keyword j."""
        return _indicator(self.keyword_starts, self.keyword_ids, len(self.words))

    @cached_property
    def frequency(self) -> Ints:
        """(words,): the number of images with each word."""
        return np.bincount(self.keyword_ids, minlength=len(self.words))

    def take(self, rows: Ints) -> "Training":
        """Some of the images, for holding others out. Words keep their ids, even if now absent."""
        first, last = self.keyword_starts[rows], self.keyword_starts[rows + 1]
        starts = np.concatenate([[0], np.cumsum(last - first)])
        return Training(
            self.images.take(rows), self.words, starts, self.keyword_ids[spans(first, last)]
        )


@dataclass(frozen=True, eq=False)
class Examples:
    """What people have said about the regions of some training images, tagged or not."""

    images: Images
    words: tuple[str, ...]
    """In any order. They need not be keywords."""
    shares: Sparse
    """(regions, words + 1): the share of a region's pixels given to each word, and last to none.

    A row sums to at most 1, and is empty for a region that nobody has touched.
    """


def by_frequency(keywords: Iterable[Sequence[str]]) -> tuple[str, ...]:
    """The words, in the order of `Training.words`."""
    frequency = Counter(chain.from_iterable(keywords))
    return tuple(sorted(sorted(frequency), key=frequency.__getitem__, reverse=True))


def keyword_matrix(keywords: Sequence[Sequence[str]], words: Sequence[str]) -> Sparse:
    """(images, words): 1 where an image has a word. Keywords outside `words` are dropped."""
    return _indicator(*_word_runs(keywords, words), len(words))


def blob_matrix(assigned: Ints, blob_count: int) -> Sparse:
    """(regions, blobs) from (regions, codebooks) blob numbers, where -1 is no blob."""
    present = assigned >= 0
    starts = np.concatenate([[0], np.cumsum(present.sum(axis=1))])
    return _indicator(starts, assigned[present], blob_count)


def spans(first: Ints, last: Ints) -> Ints:
    """The ranges first[i] to last[i], joined."""
    lengths = last - first
    offsets: Ints = np.repeat(first - (np.cumsum(lengths) - lengths), lengths)
    return offsets + np.arange(len(offsets))


def _word_runs(keywords: Sequence[Sequence[str]], words: Sequence[str]) -> tuple[Ints, Ints]:
    index = {word: j for j, word in enumerate(words)}
    ids = np.fromiter(map(index.get, chain.from_iterable(keywords), repeat(-1)), np.int32)
    starts = np.fromiter(accumulate(map(len, keywords), initial=0), int)
    return np.append(0, np.cumsum(ids >= 0))[starts], ids[ids >= 0]


def _indicator(starts: Ints, columns: Ints, width: int) -> Sparse:
    matrix = sparse.csr_array(
        (np.ones(len(columns)), columns.astype(np.int32), starts.astype(np.int32)),
        shape=(len(starts) - 1, width),
    )
    matrix.sort_indices()
    return matrix

"""What is known of a data set's blobs: their size, their keywords, and which are alike."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lexiview.arrays import Floats, Ints, Sparse
from lexiview.evaluation.regions import Truth
from lexiview.models.interface import UNLABELLED
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.prediction import Prediction

EXAMPLES = 3
_TELLING_WORDS = 1000


@dataclass(frozen=True, eq=False)
class Blobs:
    """No model has a part in any of this, so it holds still while α moves."""

    sizes: Ints
    """(blobs,): regions."""
    examples: Ints
    """(blobs, EXAMPLES): the largest regions, or -1."""
    image_counts: Ints
    """(blobs,): the training images that have it."""
    tagged: Sparse
    """(blobs, words): those of them that have each keyword."""
    looks: Floats
    """(blobs, d): its centre in the codebook or, where blobs were given, its keywords."""
    by_features: bool

    @classmethod
    def of(cls, dataset: Dataset) -> "Blobs":
        analysis, training = dataset.analysis, dataset.training
        cells = dataset.images.region_blobs.tocoo()
        order = np.lexsort((-analysis.areas[cells.row], cells.col))
        sizes = np.bincount(cells.col, minlength=analysis.blob_count)
        places = (np.cumsum(sizes) - sizes)[:, None] + np.arange(EXAMPLES)
        places[np.arange(EXAMPLES) >= sizes[:, None]] = -1
        present = training.images.blob_counts.sign()
        tagged, counts = (present.T @ training.keywords).tocsr(), present.sum(axis=0).astype(int)
        # Centres in separate codebooks share no feature.
        if by_features := bool(analysis.codebook) and analysis.blobs.shape[1] == 1:
            looks = analysis.codebook["weights"]
        else:
            frequency = training.frequency[:_TELLING_WORDS]
            looks = np.sqrt(tagged[:, :_TELLING_WORDS].toarray() / np.sqrt(frequency))
            looks /= np.maximum(np.linalg.norm(looks, axis=1, keepdims=True), 1e-9)
        examples = np.append(cells.row[order], -1)[places]
        return cls(sizes, examples, counts, tagged, looks.astype(np.float32), by_features)

    def neighbours(self, blob: int, count: int) -> Ints:
        """The most alike first."""
        order = np.argsort(np.square(self.looks - self.looks[blob]).sum(axis=1), kind="stable")
        return np.asarray(order[(order != blob) & (self.sizes[order] > 0)][:count])

    def keywords(self, blob: int, count: int) -> list[tuple[int, float]]:
        """The commonest on its training images, each with its share of them."""
        span = slice(*self.tagged.indptr[blob : blob + 2])
        words, shares = self.tagged.indices[span], self.tagged.data[span] / self.image_counts[blob]
        best = np.lexsort((words, -shares))[:count]
        return list(zip(words[best].tolist(), shares[best].tolist(), strict=True))

    def tagged_with(self, owners: Ints) -> Floats:
        """(blobs,): the share of each blob's training images that have its owner as a keyword."""
        is_keyword = (owners >= 0) & (owners < self.tagged.shape[1])
        together = self.tagged[np.arange(len(owners)), owners * is_keyword] * is_keyword
        return np.asarray(together / np.maximum(self.image_counts, 1))


def owners(prediction: Prediction, aligned: str) -> Ints:
    """(blobs,): each blob's best word. Without a table, the word that labels most of its area."""
    if prediction.table_model:
        return prediction.table_model.blob_words
    images, words = prediction.dataset.images, prediction.regions(aligned)[0]
    shape = len(words), len(prediction.model.words) + 1
    areas = sparse.csr_array((images.areas, words + 1, np.arange(len(words) + 1)), shape)
    return np.asarray((images.region_blobs.T @ areas).argmax(axis=1) + UNLABELLED).ravel()


def make_up(dataset: Dataset, truth: Truth) -> Sparse:
    """(blobs, classes): each class's share of a blob's scored pixels."""
    pixels = dataset.images.region_blobs.T @ truth.overlap
    return (sparse.diags_array(1 / np.maximum(pixels.sum(axis=1), 1e-9)) @ pixels).tocsr()

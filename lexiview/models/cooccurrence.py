"""Word co-occurrence as a language model (Virga and Duygulu, equation 2).

score(i) = Σ_j P(i|j) · score₀(j)    where P(·|j) is column j of wᵀw, scaled to sum to 1
"""

from dataclasses import dataclass, field

import numpy as np

from lexiview.arrays import Floats, Sparse
from lexiview.caching import cached_property
from lexiview.models.data import Images, Training
from lexiview.models.table import TableModel


@dataclass(frozen=True, eq=False)
class CooccurrenceModel(TableModel):
    """Labels regions as its table does. Only the scores of whole images change."""

    companions: Sparse = field(kw_only=True)
    """(words, words): P(i|j)."""

    @cached_property
    def _spread(self) -> TableModel:
        # Both steps are linear, so the words are mixed once in the table, not for every image.
        return TableModel(self.words, self.companions @ self.table.astype(np.float64))

    def image_scores(self, images: Images) -> Floats:
        return self._spread.image_scores(images)


def extend(base: TableModel, training: Training) -> CooccurrenceModel:
    together = training.keywords.T @ training.keywords
    companions = (together / np.maximum(together.sum(axis=0), 1)).tocsr()
    return CooccurrenceModel(
        base.words, base.table, base.unlabelled, base.precedence, companions=companions
    )

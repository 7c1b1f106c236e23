"""The EM kernel. From the uniform table, each step is

    t[j,k] ∝ t[j,k] · (g[j] + c[j,k])
    g[j]   = α / Σ_l t[j,l]
    c[j,k] = Σ_i w[i,j] · b[i,k] / Σ_l b[i,l] · t[j,l]

Where word j and blob k never meet, c is 0 and the cell stays of the form u[j]·v[k]. So only the
cells that meet are stored, each with its excess over u[j]·v[k], and no pass is dense.
"""

from dataclasses import dataclass

import numpy as np

from lexiview.arrays import Bools, Floats, Ints, Sparse
from lexiview.compiling import njit
from lexiview.models.data import spans
from lexiview.models.short_sums import SIMD_WIDTH, ShortSums, add_up, arrange, interleave
from lexiview.progress import Progress, silent

# Cells are held above this. Denormal numbers are slow, and a cell at 0 could never recover.
_FLOOR = np.float32(1e-30)
_TERMS_BETWEEN_REPORTS = 50_000_000


@dataclass(frozen=True, eq=False)
class Cooccurrences:
    """A corpus in the kernel's layout. A pair is one keyword of one image."""

    pair_sums: ShortSums
    """For each pair, the cells of its word and its image's blobs."""
    cell_sums: ShortSums
    """For each cell, the pairs that it is in."""
    weights: Floats
    """(pair slots,): w[i,j], or 0 for padding."""
    blobs: Ints
    """(cell slots,): each cell's blob. Padding has one past the last blob."""
    seen: Bools
    """(blobs,): whether the blob meets any word."""

    @classmethod
    def of(cls, targets: Sparse, sources: Sparse) -> "Cooccurrences":
        """From whole-number counts: (images, words) and (images, blobs)."""
        word_count, blob_count = targets.shape[1], sources.shape[1]
        repeats = sources.data.astype(np.int64)
        tokens = np.repeat(sources.indices.astype(np.int32), repeats)
        token_starts = np.concatenate([[0], np.cumsum(repeats)])[sources.indptr]

        pairs = targets.tocsc().tocoo()
        lengths = np.diff(token_starts)[pairs.row]
        pair_slots, pair_groups, pair_steps = arrange(pairs.col, lengths, word_count)
        weights = np.zeros(pair_groups[-1] * SIMD_WIDTH, np.float32)
        weights[pair_slots] = pairs.data * (lengths > 0)

        # A link joins a pair to the cell of one of its image's blobs.
        link_blobs = tokens[spans(token_starts[pairs.row], token_starts[pairs.row + 1])]
        links = np.bincount(pairs.col, lengths, word_count).astype(np.int64)
        link_cells, cell_words, cell_blobs = _find_cells(links, link_blobs, blob_count)
        cell_lengths = np.bincount(link_cells)
        cell_slots, cell_groups, cell_steps = arrange(cell_words, cell_lengths, word_count)
        blobs = np.full(cell_groups[-1] * SIMD_WIDTH, blob_count, np.uint32)
        blobs[cell_slots] = cell_blobs

        # Narrow indices keep a corpus of Corel5k's size inside the processor's cache.
        widest = SIMD_WIDTH * max(np.diff(pair_groups).max(), np.diff(cell_groups).max())
        dtype = np.uint16 if widest < 2**16 else np.uint32
        pair_sums = ShortSums(pair_groups, pair_steps, np.zeros(pair_steps[-1] * SIMD_WIDTH, dtype))
        cell_sums = ShortSums(cell_groups, cell_steps, np.zeros(cell_steps[-1] * SIMD_WIDTH, dtype))
        of_pair, of_cell = np.repeat(pair_slots, lengths), cell_slots[link_cells]
        interleave(
            of_pair, of_cell - np.repeat(cell_groups[:-1] * SIMD_WIDTH, links), *pair_sums[1:]
        )
        interleave(
            of_cell, of_pair - np.repeat(pair_groups[:-1] * SIMD_WIDTH, links), *cell_sums[1:]
        )
        seen = np.bincount(cell_blobs, minlength=blob_count) > 0
        return cls(pair_sums, cell_sums, weights, blobs, seen)


class Estimation:
    """EM under way. The table depends on the number of steps, not on how they were grouped."""

    def __init__(self, data: Cooccurrences, alpha: float) -> None:
        self._data = data
        self._alpha = float(alpha)
        word_count = len(data.cell_sums.groups) - 1
        # A cell is cells[n] · scale[k]: columns are normalised as the next step reads them.
        self._cells = np.ones(len(data.blobs), np.float32)
        self._excess = np.zeros(len(data.blobs), np.float32)
        self._scale = np.append(data.seen / word_count, 0).astype(np.float32)
        self._u = np.ones(word_count)
        self._v = data.seen / word_count

    def advance(self, iterations: int, progress: Progress = silent) -> None:
        data = self._data
        chunk = max(1, _TERMS_BETWEEN_REPORTS // (len(data.pair_sums.terms) + 100))
        for done in range(0, iterations, chunk):
            progress("Training", done, iterations)
            _iterate(
                data.pair_sums, data.cell_sums, data.weights, data.blobs,
                self._cells, self._excess, self._scale, self._u, self._v,
                self._alpha, min(chunk, iterations - done),
            )  # fmt: skip

    def table(self) -> Floats:
        """(words, blobs) float32."""
        data = self._data
        table = np.empty((len(self._u), len(self._v)), np.float32)
        _spread(
            data.cell_sums.groups, data.blobs, self._cells, self._scale, self._u, self._v, table
        )
        return table


def estimate(
    data: Cooccurrences, alpha: float, iterations: int, progress: Progress = silent
) -> Floats:
    """The (words, blobs) float32 table after so many steps from the uniform one."""
    estimation = Estimation(data, alpha)
    estimation.advance(iterations, progress)
    return estimation.table()


@njit(cache=True, nogil=True)
def _find_cells(links: Ints, link_blobs: Ints, blob_count: int) -> tuple[Ints, Ints, Ints]:
    """Each link's cell, and each cell's word and blob. Word j has the next links[j] links."""
    link_cells = np.empty(len(link_blobs), np.int32)
    words, blobs = np.empty_like(link_cells), np.empty_like(link_cells)
    latest = np.full(blob_count, -1)
    start = count = 0
    for word in range(len(links)):
        first = count
        for link in range(start, start + links[word]):
            blob = link_blobs[link]
            if latest[blob] < first:
                latest[blob], words[count], blobs[count] = count, word, blob
                count += 1
            link_cells[link] = latest[blob]
        start += links[word]
    return link_cells, words[:count], blobs[:count]


@njit(cache=True, nogil=True, error_model="numpy")
def _iterate(
    pair_sums: ShortSums, cell_sums: ShortSums, weights: Floats, all_blobs: Ints,
    all_cells: Floats, all_excess: Floats, scale: Floats, u: Floats, v: Floats,
    alpha: float, iterations: int,
) -> None:  # fmt: skip
    """Goes word by word, so that all it gathers from is in the first-level cache."""
    index = np.uint64
    room = len(v) + len(weights) + 2 * SIMD_WIDTH
    row, shares = np.zeros(room, np.float32), np.zeros(room, np.float32)
    sums, totals = np.zeros(room, np.float32), np.zeros(len(scale), np.float32)
    for _ in range(iterations):
        v_total, u_total, u_peak = 0.0, 0.0, 0.0
        for k in range(len(v)):
            v_total += v[k]
        for j in range(len(u)):
            first = cell_sums.groups[j] * SIMD_WIDTH
            width = cell_sums.groups[j + 1] * SIMD_WIDTH - first
            for n in range(width):
                sums[n] = scale[all_blobs[index(first + n)]]
            for n in range(width):
                at = index(first + n)
                row[n + 1] = max(all_cells[at] * sums[n], _FLOOR)
                all_excess[at] = max(all_excess[at] * sums[n], _FLOOR)

            e0 = e1 = e2 = e3 = np.float32(0)
            for n in range(first, first + width, 4):
                e0 += all_excess[index(n)]
                e1 += all_excess[index(n + 1)]
                e2 += all_excess[index(n + 2)]
                e3 += all_excess[index(n + 3)]
            row_total = (e0 + e1) + (e2 + e3) + u[j] * v_total
            g = np.float32(alpha / row_total if row_total > 0 else 0)
            u[j] *= g
            u_total += u[j]
            u_peak = max(u_peak, u[j])

            add_up(pair_sums, j, row, sums)
            pair = pair_sums.groups[j] * SIMD_WIDTH
            for n in range(pair_sums.groups[j + 1] * SIMD_WIDTH - pair):
                shares[n + 1] = weights[index(pair + n)] / max(sums[n], _FLOOR)

            add_up(cell_sums, j, shares, sums)
            for n in range(width):
                at = index(first + n)
                all_cells[at] = row[n + 1] * (g + sums[n])
                all_excess[at] = all_excess[at] * g + row[n + 1] * sums[n]
            # A word's cells have distinct blobs, so four totals can be read before any is written.
            for n in range(first, first + width, 4):
                k0, k1 = all_blobs[index(n)], all_blobs[index(n + 1)]
                k2, k3 = all_blobs[index(n + 2)], all_blobs[index(n + 3)]
                totals[k0], totals[k1], totals[k2], totals[k3] = (
                    totals[k0] + all_excess[index(n)],
                    totals[k1] + all_excess[index(n + 1)],
                    totals[k2] + all_excess[index(n + 2)],
                    totals[k3] + all_excess[index(n + 3)],
                )

        # Only u[j]·v[k] matters. Holding the largest u at 1 stops the two from drifting apart.
        for k in range(len(v)):
            total = totals[k] + v[k] * u_total
            scale[k] = 1 / total if total > 0 else 0
            v[k] *= scale[k] * u_peak
            totals[k] = 0
        for j in range(len(u)):
            u[j] = u[j] / u_peak if u_peak > 0 else 0


@njit(cache=True, nogil=True)
def _spread(
    groups: Ints, blobs: Ints, cells: Floats, scale: Floats, u: Floats, v: Floats, table: Floats
) -> None:
    for j in range(len(u)):
        for k in range(len(v)):
            value = u[j] * v[k]
            table[j, k] = value if value > _FLOOR else 0
        for n in range(groups[j] * SIMD_WIDTH, groups[j + 1] * SIMD_WIDTH):
            if blobs[n] < len(v):
                table[j, blobs[n]] = max(cells[n] * scale[blobs[n]], _FLOOR)

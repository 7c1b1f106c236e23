"""The EM kernel. From the uniform table, each step is

    t[j,k] ∝ t[j,k] · (g[j] + c[j,k])
    g[j]   = α / Σ_l t[j,l]
    c[j,k] = Σ_i w[i,j] · b[i,k] / Σ_l b[i,l] · t[j,l]

Where word j and blob k never meet, c is 0 and the cell stays of the form u[j]·v[k]. So only the
cells that meet are stored, each with its excess over u[j]·v[k], and no pass is dense.

The words are in two parts, which two threads can take. Each part has its own column totals, so the
table is the same whichever thread takes which.
"""

import time
from threading import Thread
from typing import NamedTuple

import numpy as np

from lexiview.arrays import Bools, Floats, Ints, Sparse
from lexiview.compiling import compare_and_swap, njit
from lexiview.models.data import spans
from lexiview.models.short_sums import SIMD_WIDTH, ShortSums, add_up, arrange, in_powers, interleave
from lexiview.progress import Progress, silent
from lexiview.workers import core_count

# Cells are held above this. Denormal numbers are slow, and a cell at 0 could never recover.
_FLOOR = np.float32(1e-30)
_TERMS_BETWEEN_REPORTS = 100_000_000
_TERMS_FOR_TWO_THREADS = 40_000
_IDLE, _OFFERED, _TAKEN, _OVER = range(4)
"""What has become of the second part of the step under way."""


class Cooccurrences(NamedTuple):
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
    parts: Ints
    """(3,): the words at which the two parts begin, and the end. Both are about as much work."""

    @classmethod
    def of(cls, targets: Sparse, sources: Sparse) -> "Cooccurrences":
        """From whole-number counts: (images, words) and (images, blobs)."""
        word_count, blob_count = targets.shape[1], sources.shape[1]
        repeats, powers = in_powers(sources.data.astype(np.int32))
        doublings = int(powers.max(initial=0))
        tokens = np.repeat(sources.indices.astype(np.int32), repeats)
        token_starts = np.concatenate([[0], np.cumsum(repeats)])[sources.indptr]

        pairs = targets.tocsc().tocoo()
        lengths = np.diff(token_starts)[pairs.row]
        pair_slots, pair_groups, pair_steps = arrange(pairs.col, lengths, word_count)
        weights = np.zeros(pair_groups[-1] * SIMD_WIDTH, np.float32)
        weights[pair_slots] = pairs.data * (lengths > 0)

        # A link joins a pair to the cell of one of its image's blobs.
        linked = spans(token_starts[pairs.row], token_starts[pairs.row + 1])
        link_blobs, link_powers = tokens[linked], powers[linked]
        del linked
        links = np.bincount(pairs.col, lengths, word_count).astype(np.int64)
        link_cells, cell_words, cell_blobs = _find_cells(links, link_blobs, blob_count)
        cell_lengths = np.bincount(link_cells)
        cell_slots, cell_groups, cell_steps = arrange(cell_words, cell_lengths, word_count)
        blobs = np.full(cell_groups[-1] * SIMD_WIDTH, blob_count, np.uint32)
        blobs[cell_slots] = cell_blobs

        # Narrow indices keep a corpus of Corel5k's size inside the processor's cache.
        widest = SIMD_WIDTH * max(np.diff(pair_groups).max(), np.diff(cell_groups).max())
        dtype = np.uint16 if widest * (1 + doublings) < 2**16 else np.uint32
        pair_sums, cell_sums = (
            ShortSums(groups, steps, np.zeros(steps[-1] * SIMD_WIDTH, dtype), doublings)
            for groups, steps in ((pair_groups, pair_steps), (cell_groups, cell_steps))
        )
        of_pair, of_cell = np.repeat(pair_slots, lengths), cell_slots[link_cells]
        for sums, slots, others, groups in (
            (pair_sums, of_pair, of_cell, cell_groups),
            (cell_sums, of_cell, of_pair, pair_groups),
        ):
            places = others - np.repeat(groups[:-1] * SIMD_WIDTH, links)
            if doublings:
                places += link_powers * np.repeat(np.diff(groups) * SIMD_WIDTH, links)
            interleave(slots, places, sums.steps, sums.terms)
        seen = np.bincount(cell_blobs, minlength=blob_count) > 0
        work = pair_steps[pair_groups] + cell_steps[cell_groups] + 5 * cell_groups
        parts = np.array([0, np.searchsorted(work, work[-1] / 2), word_count])
        return cls(pair_sums, cell_sums, weights, blobs, seen, parts)


class _State(NamedTuple):
    """A cell is cells[n] · scale[k]: columns are normalised as the next step reads them."""

    cells: Floats
    excess: Floats
    scale: Floats
    u: Floats
    v: Floats
    totals: Floats
    """(2, blobs and padding): each part's sums of `excess`, by column."""


class Estimation:
    """EM under way. The table depends on the number of steps, not on how they were grouped."""

    def __init__(self, data: Cooccurrences, alpha: float) -> None:
        self._data = data
        self._alpha = float(alpha)
        word_count = len(data.cell_sums.groups) - 1
        self._state = _State(
            np.ones(len(data.blobs), np.float32),
            np.zeros(len(data.blobs), np.float32),
            np.append(data.seen / word_count, 0).astype(np.float32),
            np.ones(word_count),
            data.seen / word_count,
            np.zeros((2, len(data.seen) + 32), np.float32),
        )

    def advance(self, iterations: int, progress: Progress = silent) -> None:
        data, terms = self._data, len(self._data.pair_sums.terms)
        chunk = max(1, _TERMS_BETWEEN_REPORTS // (terms + 100))
        for done in range(0, iterations, chunk):
            progress("Training", done, iterations)
            second = np.array([_IDLE], np.int64)
            arguments = data, self._state, self._alpha, min(chunk, iterations - done), second
            if terms > _TERMS_FOR_TWO_THREADS and core_count() > 1:
                Thread(target=_help, args=arguments, daemon=True).start()
            try:
                _iterate(*arguments, True)
            finally:
                second[0] = _OVER

    def table(self) -> Floats:
        """(words, blobs) float32."""
        data, (cells, _, scale, u, v, _) = self._data, self._state
        table = np.empty((len(u), len(v)), np.float32)
        _spread(data.cell_sums.groups, data.blobs, cells, scale, u, v, table)
        return table


def _help(data: Cooccurrences, state: _State, alpha: float, iterations: int, second: Ints) -> None:
    """Sleeps when the leader is held up, as by sharing its core, and then wakes on a free one."""
    while second[0] != _OVER:
        _iterate(data, state, alpha, iterations, second, False)
        time.sleep(1e-4)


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
    data: Cooccurrences, state: _State, alpha: float, iterations: int, second: Ints, leads: bool
) -> None:
    """The thread that `leads` does every step, bar the second parts that the other takes first.

    So it never waits for a thread that the system is not running, unless that is in mid-part.
    """
    room = len(state.v) + len(data.weights) + 2 * SIMD_WIDTH
    scratch = np.zeros((3, room * (1 + data.pair_sums.doublings)), np.float32)
    if not leads:
        turn = 0
        while turn < 10_000 + len(data.weights) // 2:
            turn += 1
            found = compare_and_swap(second, _OFFERED, _TAKEN)
            if found == _OFFERED:
                _step(data, state, alpha, np.intp(1), scratch)
                compare_and_swap(second, _TAKEN, _IDLE)
                turn = 0
            elif found == _OVER:
                break
        return
    for _ in range(iterations):
        compare_and_swap(second, _IDLE, _OFFERED)
        _step(data, state, alpha, np.intp(0), scratch)
        if compare_and_swap(second, _OFFERED, _IDLE) == _OFFERED:
            _step(data, state, alpha, np.intp(1), scratch)
        while compare_and_swap(second, _IDLE, _IDLE) != _IDLE:
            pass
        _normalise(state)
    compare_and_swap(second, _IDLE, _OVER)


@njit(error_model="numpy")
def _step(data: Cooccurrences, state: _State, alpha: float, part: np.intp, scratch: Floats) -> None:
    """Goes word by word, so that all it gathers from is in the first-level cache."""
    index = np.uint64
    pair_sums, cell_sums, weights, all_blobs, _, parts = data
    all_cells, all_excess, scale, u, v, _ = state
    row, shares, sums, totals = scratch[0], scratch[1], scratch[2], state.totals[part]
    v_total = 0.0
    for k in range(len(v)):
        v_total += v[k]
        totals[k] = 0
    for j in range(parts[part], parts[part + 1]):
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

        add_up(pair_sums, j, row, width, sums)
        pair = pair_sums.groups[j] * SIMD_WIDTH
        pair_count = pair_sums.groups[j + 1] * SIMD_WIDTH - pair
        for n in range(pair_count):
            shares[n + 1] = weights[index(pair + n)] / max(sums[n], _FLOOR)

        add_up(cell_sums, j, shares, pair_count, sums)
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


@njit(error_model="numpy")
def _normalise(state: _State) -> None:
    """Only u[j]·v[k] matters. Holding the largest u at 1 stops the two from drifting apart."""
    _, _, scale, u, v, totals = state
    u_total, u_peak = 0.0, 0.0
    for j in range(len(u)):
        u_total += u[j]
        u_peak = max(u_peak, u[j])
    for k in range(len(v)):
        total = totals[0, k] + totals[1, k] + v[k] * u_total
        scale[k] = 1 / total if total > 0 else 0
        v[k] *= scale[k] * u_peak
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

"""The corrections that the window offers, on the current selection."""

from dataclasses import replace

import numpy as np

from lexiview.corpus.keywords import normalise
from lexiview.errors import LexiViewError
from lexiview.explorer.explorer import Explorer
from lexiview.project.corrections import REJECTED, Corrections


def regions_in_scope(explorer: Explorer, whole_blob: bool) -> list[int]:
    """The selected region, or every region of its blob."""
    region, blob = explorer.selection.region, explorer.blob
    if whole_blob and blob is not None:
        return np.flatnonzero((explorer.project.analysis.blobs == blob).any(axis=1)).tolist()
    return [] if region is None else [region]


def relabel(explorer: Explorer, word: str, whole_blob: bool = False) -> None:
    regions = regions_in_scope(explorer, whole_blob)
    _change(explorer, "relabel", explorer.history.corrections.relabelled(regions, _word(word)))


def reject(explorer: Explorer, whole_blob: bool = False) -> None:
    regions = regions_in_scope(explorer, whole_blob)
    _change(explorer, "reject", explorer.history.corrections.relabelled(regions, REJECTED))


def restore(explorer: Explorer, whole_blob: bool = False) -> None:
    regions = regions_in_scope(explorer, whole_blob)
    _change(explorer, "restore", explorer.history.corrections.restored(regions))


def toggle_reviewed(explorer: Explorer) -> None:
    corrections, image = explorer.history.corrections, explorer.selection.image
    _change(explorer, "review mark", corrections.marked(image, image not in corrections.reviewed))


def rename(explorer: Explorer, old: str, new: str) -> None:
    """Giving a word the name of another merges the two."""
    new = _word(new)
    title = "merge" if new in explorer.shown.labels.words else "rename"
    corrections = explorer.history.corrections.renamed(old, new)
    # A name that was only ever a new name stays free to be used again.
    given = {*explorer.project.meta["colours"], *corrections.regions.values()}
    renames = {word: name for word, name in corrections.renames.items() if word in given}
    _change(explorer, title, replace(corrections, renames=renames))
    wanted, selection = explorer.choices.filter, explorer.selection
    naming = [name for name in ("keyword", "predicted", "showing") if getattr(wanted, name) == old]
    explorer.choose(
        filter=replace(wanted, **dict.fromkeys(naming, new)),  # type: ignore[arg-type]
        selection=replace(selection, word=new) if selection.word == old else selection,
    )


def undo(explorer: Explorer) -> None:
    explorer.history.undo()
    explorer.show_corrections()


def redo(explorer: Explorer) -> None:
    explorer.history.redo()
    explorer.show_corrections()


def _change(explorer: Explorer, title: str, corrections: Corrections) -> None:
    explorer.history.change(title, corrections)
    explorer.show_corrections()


def _word(text: str) -> str:
    word = normalise(text)
    if not word or ";" in word:
        raise LexiViewError("A word cannot be empty, nor contain a semicolon.")
    return word

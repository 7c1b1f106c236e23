"""The corrections that the window offers, on the current selection."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lexiview.document.keywords import normalise
from lexiview.errors import LexiViewError
from lexiview.explorer.explorer import Explorer
from lexiview.pipeline.labels import Labels
from lexiview.store.corrections import REJECTED, Corrections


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
    """A reviewed image keeps the labels that were seen, whatever model is shown or exported."""
    corrections, image = explorer.history.corrections, explorer.selection.image
    if image in corrections.reviewed:
        _change(explorer, "review mark", corrections.unmarked(image))
        return
    prediction = explorer.shown.prediction
    labels = Labels.of(prediction, Corrections(), explorer.shown.labels.options)
    words = labels.region_words[labels.span(image) if prediction.kind.labels_regions else slice(0)]
    names = [labels.words[word] if word >= 0 else REJECTED for word in words]
    _change(explorer, "review mark", corrections.marked(image, names))


def rename(explorer: Explorer, old: str, new: str) -> None:
    """Giving a word the name of another merges the two."""
    new = _word(new)
    title = "merge" if new in explorer.shown.labels.words else "rename"
    corrections = explorer.history.corrections.renamed(old, new)
    # A name that was only ever a new name stays free to be used again.
    given = {*explorer.project.meta["colours"], *corrections.regions.values()}
    given.update(*corrections.reviewed.values())
    renames = {word: name for word, name in corrections.renames.items() if word in given}
    _change(explorer, title, replace(corrections, renames=renames))


def undo(explorer: Explorer) -> None:
    _step(explorer, explorer.history.undo)


def redo(explorer: Explorer) -> None:
    _step(explorer, explorer.history.redo)


def _change(explorer: Explorer, title: str, corrections: Corrections) -> None:
    _step(explorer, lambda: explorer.history.change(title, corrections))


def _step(explorer: Explorer, move: Callable[[], None]) -> None:
    """Move through the history. Words in the selection and the filter follow any renaming."""
    before = explorer.history.corrections
    move()
    after, wanted, selection = (
        explorer.history.corrections,
        explorer.choices.filter,
        explorer.selection,
    )
    changed = {word for word, _ in before.renames.items() ^ after.renames.items()}
    names = {before.name_of(word): after.name_of(word) for word in changed}
    explorer.choose(
        filter=replace(
            wanted,
            keyword=names.get(wanted.keyword, wanted.keyword),
            predicted=names.get(wanted.predicted, wanted.predicted),
            showing=names.get(wanted.showing, wanted.showing),
        ),
        selection=replace(selection, word=names.get(selection.word or "", selection.word)),
    )
    explorer.show_corrections()


def _word(text: str) -> str:
    word = normalise(text)
    if not word or ";" in word:
        raise LexiViewError("A word cannot be empty, nor contain a semicolon.")
    return word

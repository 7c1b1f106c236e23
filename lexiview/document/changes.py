"""What a person can do to a document. Each function returns the new one."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lexiview.document.document import Document, Edits, Rival
from lexiview.document.masks import (
    DRAFTED,
    NOTHING,
    UNDECIDED,
    Mask,
    Runs,
    label,
    objects_of,
    painted,
    stacked,
    words_of,
)
from lexiview.document.vocabulary import Vocabulary, checked_name
from lexiview.errors import LexiViewError


def with_words(document: Document, texts: Iterable[str]) -> tuple[Document, list[int]]:
    """Adds those that are new, and gives each one's number."""
    names = list(map(checked_name, texts))
    vocabulary = document.vocabulary.having(names)
    numbers = list(map(vocabulary.number, names))
    for name, number in zip(names, numbers, strict=True):
        if vocabulary.classes[number] == NOTHING:
            raise LexiViewError(f"“{name}” is ignored. Stop ignoring it first.")
    return replace(document, vocabulary=vocabulary), numbers


def rename(document: Document, word: str, name: str) -> Document:
    vocabulary = document.vocabulary
    return replace(document, vocabulary=vocabulary.renamed(vocabulary.number(word), name))


def unmerge(document: Document, word: str) -> Document:
    vocabulary, name = document.vocabulary, checked_name(word)
    merged = [n for n, each in vocabulary.words.items() if each.name == name and each.merged_into]
    if not merged:
        raise LexiViewError(f"“{word}” is not merged into another word.")
    return replace(document, vocabulary=vocabulary.unmerged(merged[0]))


def mark(document: Document, words: Iterable[str], **fields: Any) -> Document:
    """Set the words' `colour`, or whether they are `ignored` or `stuff`."""
    if not re.fullmatch("#[0-9a-fA-F]{6}", fields.get("colour", "#000000")):
        raise LexiViewError(f"A colour is written like #4f9be0, not {fields['colour']!r}.")
    vocabulary = document.vocabulary
    for word in words:
        vocabulary = vocabulary.changed(vocabulary.number(word), **fields)
    return replace(document, vocabulary=vocabulary)


def paint(
    document: Document, areas: Mapping[int, Runs], word: str | None, separate: bool = False
) -> Document:
    """Give each image's area a word, or none.

    A `separate` area is an object of its own. Any other extends the person's object of that word
    which it overlaps most, if there is one.
    """
    document, (number,) = (document, [NOTHING]) if word is None else with_words(document, [word])
    edits = {}
    for image, area in areas.items():
        old, thing = document.of(image), 0
        if number and separate:
            thing = _free_object(old.corrections)
        elif number and old.corrections:
            thing = _object_under(old.corrections, area, number, document.vocabulary)
        edits[image] = replace(
            old, corrections=painted(old.corrections, area, label(number, thing))
        )
    return document.having(edits)


def restore(document: Document, areas: Mapping[int, Runs]) -> Document:
    """Take back the corrections in each image's area."""
    return document.having(
        {
            image: replace(old, corrections=painted(old.corrections, area, UNDECIDED))
            for image, area in areas.items()
            if (old := document.of(image)).corrections
        }
    )


def set_keywords(document: Document, keywords: Mapping[int, Sequence[str]]) -> Document:
    """Only the difference from the source is kept, so that its later changes still come through."""
    texts = list(dict.fromkeys(text for row in keywords.values() for text in row))
    document, numbers = with_words(document, texts)
    vocabulary, number_of, edits = document.vocabulary, dict(zip(texts, numbers, strict=True)), {}
    classes = vocabulary.classes
    for image, row in keywords.items():
        old, wanted = document.of(image), {int(classes[number_of[t]]): number_of[t] for t in row}
        stays = {NOTHING, *wanted}
        given = [vocabulary.spellings[text] for text in document.listing.keywords[image]]
        removed = {number for number in (*given, *old.removed) if classes[number] not in stays}
        added = [number for number in old.added if classes[number] in stays]
        present = {int(classes[number]) for number in (*given, *added)}
        added += [number for counted, number in wanted.items() if counted not in present]
        edits[image] = replace(old, added=tuple(added), removed=tuple(sorted(removed)))
    return document.having(edits)


def exclude(document: Document, images: Iterable[int], excluded: bool = True) -> Document:
    return document.having({i: replace(document.of(i), excluded=excluded) for i in images})


def unreview(document: Document, image: int) -> Document:
    """Hands what the person had not corrected back to the model."""
    return document.edited(image, reviewed=False, draft=None)


def merged(ours: Edits, theirs: Edits, origin: str, vocabulary: Vocabulary) -> Edits:
    """Both sets of edits. Where their labels disagree ours stand, and theirs become a rival."""
    rivals, corrections = [*ours.rivals, *theirs.rivals], theirs.corrections
    if ours.mask and theirs.mask:
        classes = vocabulary.classes
        clash = ours.mask.runs.combined(
            theirs.mask.runs,
            lambda a, b: (
                (a != UNDECIDED) & (b != UNDECIDED) & (classes[words_of(a)] != classes[words_of(b)])
            ),
        )
        rivals += [Rival(origin, theirs.mask)] * bool(clash.values.any())
        decided = ours.mask.runs
        corrections = painted(corrections, decided.having(decided.values != UNDECIDED), UNDECIDED)
    return Edits(
        tuple(dict.fromkeys([*ours.added, *(n for n in theirs.added if n not in ours.removed)])),
        tuple(sorted({*ours.removed, *theirs.removed} - set(ours.added))),
        ours.excluded or theirs.excluded,
        ours.reviewed or theirs.reviewed,
        _beneath(ours.corrections, corrections),
        ours.draft or theirs.draft,
        tuple(dict.fromkeys(rivals)),
    )


def settle(document: Document, image: int, take: bool) -> Document:
    """Choose between an image's own labels and its first rival."""
    old = document.of(image)
    corrections = old.corrections
    if take:
        runs = old.rivals[0].mask.runs
        theirs = runs.having(np.where(runs.values & DRAFTED, runs.values >> 16 << 16, runs.values))
        corrections = _beneath(Mask.of(theirs), corrections)
    return document.edited(image, corrections=corrections, rivals=old.rivals[1:])


def _beneath(upper: Mask | None, lower: Mask | None) -> Mask | None:
    """Two people's corrections as one mask, with their objects kept apart."""
    if upper and lower:
        runs, taken = lower.runs, int(objects_of(upper.areas[0]).max())
        lower = Mask.of(runs.having(runs.values + taken * (objects_of(runs.values) > 0)))
    return stacked(upper, lower)


def _free_object(corrections: Mask | None) -> int:
    taken = objects_of(corrections.areas[0]) if corrections else np.empty(0, int)
    free = np.setdiff1d(np.arange(1, min(len(taken) + 2, DRAFTED)), taken)
    if not len(free):
        raise LexiViewError(f"A photo can have at most {DRAFTED - 1:,} objects.")
    return int(free[0])


def _object_under(corrections: Mask, area: Runs, word: int, vocabulary: Vocabulary) -> int:
    under = corrections.runs.combined(area, lambda labels, inside: labels * inside)
    alike = vocabulary.classes[words_of(under.values)] == vocabulary.classes[word]
    things = objects_of(under.values) * alike
    return int(np.bincount(things, under.lengths * (things > 0)).argmax())

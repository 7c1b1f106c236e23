"""What the Label task proposes: photos to tag together, and changes to accept or dismiss."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from lexiview.arrays import Pixels
from lexiview.document import changes
from lexiview.document.document import Document
from lexiview.errors import LexiViewError
from lexiview.explorer.explorer import Explorer
from lexiview.naming import amount
from lexiview.pipeline.album import Album
from lexiview.pipeline.dataset import Dataset
from lexiview.progress import Progress
from lexiview.suggestions import groups, photos, tags, words
from lexiview.suggestions.looks import Looks, looks_of

_VARIED = 24
_ENOUGH_TAGGED = 20
"""With fewer tagged photos than this, no suggested tag is sure enough to be ticked beforehand."""


@dataclass(frozen=True)
class Suggestion:
    key: str
    """What a dismissal is remembered by."""
    text: str
    action: str
    """tag, exclude, merge or ignore."""
    words: tuple[str, ...] = ()
    images: tuple[int, ...] = ()
    """The likeliest first."""
    sure: int = 0
    """How many of those, from the first, need no second look."""

    def accepted(self, document: Document, images: list[int]) -> Document:
        if self.action == "tag":
            return tagged(document, images, self.words[0], True)
        if self.action == "exclude":
            return changes.exclude(document, images)
        if self.action == "merge":
            return changes.rename(document, *self.words)
        return changes.mark(document, self.words, ignored=True)


def tagged(document: Document, images: list[int], word: str, having: bool) -> Document:
    others = {image: [w for w in document.keywords(image) if w != word] for image in images}
    return changes.set_keywords(document, {i: row + [word] * having for i, row in others.items()})


def looks(explorer: Explorer) -> Looks | None:
    dataset = explorer.dataset
    return explorer.lasting.get(
        "looks", "looks", partial(looks_of, dataset.images), 256 * len(dataset)
    )


def batches(explorer: Explorer, kind: str, edition: int) -> list[list[int]] | None:
    """Untagged photos by the screenful: `groups` of look-alikes or `varied` ones, then the rest.

    They hold still while they are tagged, until another `edition` is asked for.
    """
    dataset, found = explorer.dataset, looks(explorer)
    untagged = np.flatnonzero(~dataset.is_tagged & ~dataset.is_excluded).tolist()

    def work(progress: Progress) -> list[list[int]]:
        assert found is not None
        if kind == "varied":
            seen = np.flatnonzero(dataset.is_tagged | dataset.is_excluded).tolist()
            first = [groups.varied_photos(found, _VARIED, seen)]
        else:
            first = groups.look_alikes(found, untagged, progress)
        rest = sorted(set(untagged).difference(*first))
        return [
            *filter(None, first),
            *(rest[n : n + _VARIED] for n in range(0, len(rest), _VARIED)),
        ]

    return explorer.lasting.get("batches", (kind, edition), work) if found else None


def are_alike(explorer: Explorer, images: Sequence[int]) -> bool:
    """Whether a batch is a group of look-alikes, and not some of the rest."""
    found = looks(explorer)
    return bool(
        found
        and len(images) > 1
        and len(next(iter(groups.look_alikes(found, images)), ())) == len(images)
    )


def suggestions(explorer: Explorer, of_pixels: bool) -> list[Suggestion] | None:
    """Those `of_pixels` need every photo to be read, and join the rest when that is done."""
    dataset, found = explorer.dataset, looks(explorer)
    listed = (
        None
        if found is None
        else explorer.lasting.get(
            "suggestions",
            ("suggestions", dataset.training),
            partial(_of_keywords, dataset, found),
            2**24,
            meanwhile=True,
        )
    )
    if listed is None:
        return None
    flawed = explorer.lasting.peek("flawed")
    if of_pixels:
        flawed = explorer.lasting.get("flawed", "flawed", partial(_flawed_photos, dataset.album))
    for action, images in (flawed or {}).items():
        if images := tuple(image for image in images if not dataset.is_excluded[image]):
            text = f"{amount(len(images), 'photo')} {action}"
            listed = [*listed, Suggestion(text, text, "exclude", (), images, len(images))]
    return [each for each in listed if each.key not in explorer.choices.dismissed]


def _of_keywords(dataset: Dataset, found: Looks, progress: Progress) -> list[Suggestion]:
    counts = dict(zip(dataset.words, dataset.training.frequency.tolist(), strict=True))
    listed = [
        Suggestion(f"merge {word}", f"“{word}” is a {reason} of “{into}”", "merge", (word, into))
        for word, into, reason in words.words_to_merge(counts)
    ]
    listed += [
        Suggestion(
            f"ignore {word}", f"“{word}” is {what}, which no region shows", "ignore", (word,)
        )
        for word, what in words.invisible_words(counts).items()
    ]
    # Test images' keywords teach nothing, here either.
    known = [
        row if teaches else ()
        for row, teaches in zip(dataset.keywords, dataset.teaches, strict=True)
    ]
    trusted = len(dataset.teaching_images) >= _ENOUGH_TAGGED
    for find, kind in ((tags.spread_tags, "untagged"), (tags.missing_tags, "tagged")):
        by_word = defaultdict[str, list[tags.Tag]](list)
        for tag in find(found, known, progress=progress):
            if not dataset.is_excluded[tag.image] and dataset.is_tagged[tag.image] == (
                kind == "tagged"
            ):
                by_word[tag.word].append(tag)
        for word, own in sorted(by_word.items(), key=lambda item: -len(item[1])):
            text = f"“{word}” seems to be in {amount(len(own), f'{kind} photo')}"
            sure = trusted * sum(tag.confidence >= tags.SURE for tag in own)
            images = tuple(tag.image for tag in own)
            listed.append(Suggestion(f"{kind} {word}", text, "tag", (word,), images, sure))
    return listed


def _flawed_photos(album: Album, progress: Progress) -> dict[str, list[int]]:
    readable, small = [], list[Pixels]()
    for image in range(len(album.listing.names)):
        progress("Looking for copies", image, len(album.listing.names))
        with suppress(LexiViewError):
            small.append(photos.miniature(album.photo(image, 64)))
            readable.append(image)
    if not readable:
        return {}
    copies = photos.duplicate_photos(np.stack(small), progress)
    return {
        "are blank": [readable[image] for image in photos.blank_photos(np.stack(small))],
        "are copies of earlier ones": [readable[copy.image] for copy in copies],
    }

"""Which of a project's images each entry of a source is, so that work follows its photo."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from lexiview.document.entries import Split
from lexiview.pipeline.dataset import sparing_every_word
from lexiview.store.images import Record


def identify(
    new: Sequence[Record], old: Sequence[Record], worked_on: Collection[int], last_id: int
) -> list[Record]:
    """The new records, each with the id of the old one of the same content, or else a new id.

    Among copies of one photo, names decide, except that work is never left without a photo while
    there is a copy that has none.
    """
    ids: dict[int, int] = {}
    free = sorted(old, key=lambda record: record.id not in worked_on)

    def match(key: Callable[[Record], Hashable], takes: Callable[[Record], bool]) -> None:
        waiting, taken = defaultdict[Hashable, deque[int]](deque), set(ids.values())
        for record in free:
            if record.id not in taken and takes(record):
                waiting[key(record)].append(record.id)
        for image, record in enumerate(new if waiting else ()):
            if image not in ids and (queue := waiting.get(key(record))):
                ids[image] = queue.popleft()

    def by_name(record: Record) -> Hashable:
        return record.content, record.entry.name

    def by_content(record: Record) -> Hashable:
        return record.content

    def has_work(record: Record) -> bool:
        return record.id in worked_on

    match(by_name, has_work)
    names = set(map(by_name, old))
    # A renamed photo takes its work before a copy that stayed where it was could.
    match(lambda r: (r.content, r.id > 0 or by_name(r) not in names), has_work)
    match(by_content, has_work)
    match(by_name, lambda _: True)
    match(by_content, lambda _: True)
    fresh = count(last_id + 1)
    return [
        Record(ids.get(image) or next(fresh), r.content, r.size, r.entry, r.dropped_from)
        for image, r in enumerate(new)
    ]


def settle_split(records: Sequence[Record], old: Sequence[Record]) -> list[Record]:
    """For a source that gives no split: an image keeps its side through renaming, copies of a photo
    share one, and no word is held out altogether.
    """
    sides = {r.content: r.entry.split for r in old if not r.dropped_from}
    own = [record for record in records if not record.dropped_from]
    is_test = np.array([sides.setdefault(r.content, r.entry.split) == "test" for r in own])
    is_test = sparing_every_word(is_test & ~is_test.all(), [r.entry.keywords for r in own])
    training = {record.content for record, test in zip(own, is_test, strict=True) if not test}
    settled = []
    for record in records:
        side: Split = "train" if record.content in training and not record.dropped_from else "test"
        same = side == record.entry.split
        settled.append(record if same else replace(record, entry=replace(record.entry, split=side)))
    return settled


def split_twins(records: Sequence[Record]) -> list[str]:
    """The test photos that are training photos too."""
    training = {record.content for record in records if record.entry.split == "train"}
    tested = (
        r for r in records if r.entry.split == "test" and r.entry.photo and not r.dropped_from
    )
    return [record.entry.name for record in tested if record.content in training]

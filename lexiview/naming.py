"""Making names distinct, and naming a number of things."""

from collections.abc import Callable, Sequence


def unique(
    names: Sequence[str], suffix: str = "-{}", key: Callable[[str], str] = str.casefold
) -> list[str]:
    """The names, with a number added to each repeat. By default letter case tells none apart."""
    taken = set(map(key, names))
    copies: dict[str, int] = {}
    distinct = []
    for name in names:
        same, added = key(name), ""
        while same in copies and same + added in taken:
            copies[same] += 1
            added = suffix.format(copies[same])
        copies.setdefault(same, 1)
        taken.add(same + added)
        distinct.append(name + added)
    return distinct


def amount(count: int, noun: str) -> str:
    """Such as `1 photo` or `1,200 photos`."""
    return f"{count:,} {noun}" + "s" * (count != 1)

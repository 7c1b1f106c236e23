"""The ways in which people and programs join several keywords in one text."""

import ast
import json
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from lexiview.document.keywords import distinct
from lexiview.errors import AmbiguousSource
from lexiview.sources.source import Source

_ALWAYS = ";\uff1b\n\r"
_MARKS = "|,\uff0c\u3001"
_SPELT = {"space": " ", "tab": "\t", "\\t": "\t"}
_FORMULA_GUARD = re.compile(r"^\s*'(?=[=+\-@])")
_BRACKETED = re.compile(r"\s*(?:c|list|set|array)?([\[({].*[\])}])\s*", re.DOTALL)
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'""")
_BETWEEN_ITEMS = re.compile(r"(?:[\s,\[\](){}u]|np\.str_)*")
_LABEL_KEY = re.compile(r"\w*labels?|choices|taxonomy|categor(y|ies)|class(es)?|name")


def unguard(cell: str) -> str:
    """Remove the apostrophe that keeps a spreadsheet from running a cell as a formula."""
    return _FORMULA_GUARD.sub("", cell)


def split_keywords(
    source: Source, texts: Sequence[str], spaces: bool = True, habits: bool = True
) -> list[tuple[str, ...]]:
    """The keywords in each of a source's `texts`.

    Semicolons and line breaks always separate keywords. Other marks may be inside one, as in
    "Washington, DC; city", so they separate only where they are the source's habit, or where
    every piece is a keyword elsewhere. Without `habits`, each text is expected to be one keyword.
    """
    counts = Counter(texts)
    plain = {text: unlist(text) for text in counts}
    chosen = source.options.separator
    habit = _SPELT.get(chosen, chosen) if chosen else ";"
    if habits and not chosen:
        uses = {m: sum(n for text, n in counts.items() if m in plain[text]) for m in f";{_MARKS}"}
        habit = max(uses, key=uses.__getitem__)
        is_unmarked = not uses[habit] and not any("\n" in text for text in counts)
        if spaces and is_unmarked and _spaces_separate(source, list(plain.values())):
            habit = " "
        if habit not in _ALWAYS:
            mark = "spaces" if habit == " " else f"'{habit}'"
            source.notes.append(f"Keywords are split at {mark}. --separator chooses another mark.")
    separator = re.compile(f"[{_ALWAYS}]|{re.escape(habit)}")
    lists = {text: distinct(separator.split(listed)) for text, listed in plain.items()}
    if not chosen:
        known = {word for words in lists.values() for word in words}
        lone = {lists[text][0] for text in plain if lists[text] and ";" not in plain[text]}
        if joined := {w: p for w in known if (p := _pieces(w, known, habits and w in lone))}:
            lists = {
                t: distinct(p for w in ws for p in joined.get(w, (w,))) for t, ws in lists.items()
            }
    return [lists[text] for text in texts]


def _pieces(word: str, known: set[str], is_lone: bool) -> tuple[str, ...]:
    """The keywords that `word` joins, if any. No phrase has a comma without a space after it."""
    for mark in _MARKS:
        if mark in word:
            pieces = distinct(word.split(mark))
            if known.issuperset(pieces) or (is_lone and re.search(r"\D,\S", word) and mark == ","):
                return pieces
    return ()


def _spaces_separate(source: Source, texts: list[str]) -> bool:
    """Whether texts such as "sky grass" are lists. In a list, no word depends on its neighbour."""
    rows = {tuple(text.lower().split()) for text in texts}
    pairs = sorted({pair for row in rows for pair in pairwise(row)})
    if not pairs:
        return False
    after, before = defaultdict(set), defaultdict(set)
    for row in rows:
        for left, right in pairwise(("", *row, "")):
            after[left].add(right)
            before[right].add(left)
    bound = [(a, b) for a, b in pairs if len(after[a]) == 1 or len(before[b]) == 1]
    words = [word for row in rows for word in row]
    mostly_free = 2 * len(bound) <= len(pairs)
    # Whoever writes polar_bear keeps spaces as separators.
    if not bound or all(map(str.isdigit, words)) or (mostly_free and any("_" in w for w in words)):
        return True
    advice = f"'{' '.join(bound[0])}' could be one keyword or two."
    if mostly_free:
        raise AmbiguousSource(
            f"{source.path}: {advice} Give --separator space if spaces separate keywords, or "
            "--separator ';' if they do not.",
            "separator",
        )
    source.notes.append(f"{advice} It was taken as one; --separator space splits it.")
    return False


def unlist(text: str) -> str:
    """A list as Python, NumPy, R, Java, SQL or JSON prints it, with a semicolon after each word."""
    if not (match := _BRACKETED.fullmatch(text)):
        return text
    inside = re.sub(r",\s*dtype=.*", ")", match[1])
    with suppress(ValueError, RecursionError):
        return _ended(_labels(json.loads(inside)))
    with (
        suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),  # about escapes
    ):
        if _BETWEEN_ITEMS.fullmatch(_QUOTED.sub("", inside)):
            return _ended(ast.literal_eval(item) for item in _QUOTED.findall(inside))
        if inside[0] != "(":
            return _ended(_labels(ast.literal_eval(inside)))
    if inside[0] == "(" or re.search(r"[\[\]{}]", inside[1:-1]):
        return text
    items = re.split(r"[,\s]+" if re.fullmatch(r"[\d,\s]*", inside[1:-1]) else ",", inside[1:-1])
    return _ended(item.strip().strip('"') for item in items)


def _ended(words: Iterator[str]) -> str:
    return ";".join(words) + ";"


def _labels(value: object, is_label: bool = True) -> Iterator[str]:
    """The words in a list, or under keys such as "label" in the records of a labelling tool."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _labels(inner, bool(_LABEL_KEY.fullmatch(str(key))))
    elif isinstance(value, list | tuple | set):
        for inner in value:
            yield from _labels(inner, is_label)
    elif is_label and value is not None:
        yield str(value)

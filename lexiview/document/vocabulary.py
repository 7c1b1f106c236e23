"""The words of a project. Each has a number, given once, which is its class in every export."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from lexiview.arguments import checked
from lexiview.arrays import Ints, Pixels
from lexiview.caching import cached_property
from lexiview.document.keywords import distinct, normalise
from lexiview.document.masks import NOTHING, VOID
from lexiview.errors import LexiViewError
from lexiview.limits import check_limit
from lexiview.palette import choose_colours, parse_colours


@dataclass(frozen=True)
class Word:
    name: str
    colour: str
    """Such as "#4f9be0"."""
    merged_into: int | None = None
    ignored: bool = False
    stuff: bool = False
    """It has no separate objects, as grass has none."""


@dataclass(frozen=True)
class Vocabulary:
    """Merging and ignoring only mark a word, so that both can be taken back at any time."""

    words: Mapping[int, Word] = field(default_factory=dict)
    """By number, from 1, in order."""
    spellings: Mapping[str, int] = field(default_factory=dict)
    """The word that each of the source's keywords stands for, whatever it is called now."""

    @cached_property
    def classes(self) -> Ints:
        """By any 16-bit number: the word that it counts as, which is NOTHING if that is ignored.

        Words of one name, as undoing a renaming after an update can leave, count as the first.
        """
        classes, first = np.zeros(2**16, np.int32), dict[str, int]()
        for number, word in self.words.items():
            if word.merged_into is None:
                classes[number] = NOTHING if word.ignored else first.setdefault(word.name, number)
        for number in self.words:
            classes[number] = classes[self._root(number)]
        classes[VOID] = VOID
        return classes

    @cached_property
    def numbers(self) -> Mapping[str, int]:
        """By name, the words that are neither merged nor ignored."""
        return {w.name: n for n, w in self.words.items() if self.classes[n] == n}

    @cached_property
    def names(self) -> tuple[str, ...]:
        """By number: the name of the word that it counts as, or "" if there is none."""
        counted = self.classes[: max(self.words, default=0) + 1].tolist()
        return tuple(self.words[number].name if number else "" for number in counted)

    @cached_property
    def renames(self) -> Mapping[str, str]:
        """The source's keywords that now have another name, which is "" for an ignored one."""
        names = self.names
        return {text: names[n] for text, n in self.spellings.items() if names[n] != text}

    @cached_property
    def colours(self) -> Pixels:
        """(numbers, 3). NOTHING is black."""
        codes = [self.words[n].colour if n in self.words else "#000000" for n in range(len(self))]
        return parse_colours(codes)

    @cached_property
    def stuff(self) -> Ints:
        return np.array([number for number, word in self.words.items() if word.stuff], int)

    def __len__(self) -> int:
        """The next number to give."""
        return len(self.names)

    def find(self, name: str) -> int | None:
        """The word of this name, even if it is merged or ignored."""
        named = (number for number, word in self.words.items() if word.name == name)
        return self.numbers.get(name) or next(named, None)

    def number(self, name: str) -> int:
        if (number := self.find(normalise(checked("word", name, str)))) is None:
            raise LexiViewError(f"There is no word “{name}”.")
        return number

    def having(self, names: Iterable[str], keywords: Sequence[Sequence[str]] = ()) -> "Vocabulary":
        """With those of `names` that are new. Words that share `keywords` get unlike colours."""
        known = {word.name: word.colour for word in self.words.values()}
        new = [name for name in dict.fromkeys(names) if name not in known]
        if not new:
            return self
        check_limit("The project", len(self.words) + len(new), VOID - 1, "words ever given")
        colours = choose_colours(new, known, keywords)
        words = dict(enumerate(map(Word, new, colours), len(self)))
        return replace(self, words={**self.words, **words})

    def spelling(self, texts: Iterable[str], keywords: Sequence[Sequence[str]]) -> "Vocabulary":
        """With a word for each of a source's keywords."""
        new = [text for text in texts if text not in self.spellings]
        grown = self.having(new, keywords)
        numbers = {word.name: number for number, word in grown.words.items()} | {**grown.numbers}
        return replace(grown, spellings={**self.spellings, **{text: numbers[text] for text in new}})

    def changed(self, number: int, **fields: Any) -> "Vocabulary":
        return replace(self, words={**self.words, number: replace(self.words[number], **fields)})

    def renamed(self, number: int, name: str) -> "Vocabulary":
        """Giving a word the name of another merges it into that one."""
        other = self.find(name)
        if other is None or (other != number and self._root(other) == number):
            return self.changed(number, name=name)
        return self if other == number else self.changed(number, merged_into=self._root(other))

    def unmerged(self, number: int) -> "Vocabulary":
        if (name := self.words[number].name) in self.numbers:
            raise LexiViewError(f"Another word is now called “{name}”. Rename that one first.")
        return self.changed(number, merged_into=None)

    def _root(self, number: int) -> int:
        while (target := self.words[number].merged_into) is not None:
            number = target
        return number


def checked_name(text: str) -> str:
    if not isinstance(text, str) or not (name := normalise(text)) or ";" in name:
        raise LexiViewError(f"A word is text, not empty and with no semicolon, unlike {text!r}.")
    return name


def listed_words(words: str | Sequence[str]) -> tuple[str, ...]:
    """From a sequence, or from text with commas, semicolons or line breaks between the words."""
    listed = re.split("[,;\n]", words) if isinstance(words, str) else words
    return distinct(checked("words", listed, tuple[str, ...]))

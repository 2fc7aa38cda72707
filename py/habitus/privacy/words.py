"""Splits text into words, and finds phrases among them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

# An elided article (l'export); a word with its inner marks (IFC4.3, kN/m2, don't); or one other mark.
_TOKEN = re.compile(
    r"(?:[cdjlmnst]|qu)['’](?=[aeiouyhàâéèêîô])"
    r"|\w+(?:(?:['’./-]|(?<=\d)[,:](?=\d))\w+)*(?:\+\+|#(?!\w))?|\S",
    re.IGNORECASE,
)


class Word(NamedTuple):
    text: str
    plain: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def fold(text: str) -> str:
    """Without what hurried typing leaves out: capitals, accents and apostrophes."""
    letters = text if text.isascii() else unicodedata.normalize("NFKD", text)
    plain = "".join(char for char in letters if char not in "'’" and not unicodedata.combining(char))
    return plain.casefold().strip() or text


def folded_set(text: str) -> frozenset[str]:
    return frozenset(fold(text).split())


def split_words(text: str) -> list[Word]:
    """Words and punctuation marks, so that no phrase is found across a comma."""
    return [Word(match[0], fold(match[0]), match.start()) for match in _TOKEN.finditer(text)]


def listed(text: str) -> list[str]:
    """The items of a list that is written with commas."""
    return [" ".join(item.split()) for item in text.split(",") if item.strip()]


class Phrases:
    """A set of phrases. In each, `a|b` is either word, `a?` may be missing and `_` is any word."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._by_first: dict[str, list[Sequence[frozenset[str]]]] = {}
        self._spelled: set[str] = set()
        for phrase in phrases:
            for first, *rest in _spellings(phrase):
                self._spelled.update(first, *rest)
                for word in first:
                    self._by_first.setdefault(word, []).append(rest)

    def at(self, words: Sequence[str], index: int = 0) -> int:
        """The length of the longest phrase that starts there, or 0."""
        longest = 0
        for rest in self._by_first.get(words[index], ()) if 0 <= index < len(words) else ():
            following = words[index + 1 : index + 1 + len(rest)]
            if len(following) == len(rest) and all(map(_accepts, rest, following)):
                longest = max(longest, 1 + len(rest))
        return longest

    def spans(self, words: Sequence[str]) -> Iterator[tuple[int, int]]:
        index = 0
        while index < len(words):
            length = self.at(words, index)
            if length:
                yield index, index + length
            index += length or 1

    def found_in(self, words: Sequence[str]) -> bool:
        return any(self.spans(words))

    def places(self, words: Sequence[str]) -> set[int]:
        """Where the words of the phrases stand. A word that fills a `_` is not one of them."""
        covered = (
            index for start in range(len(words)) for index in range(start, start + self.at(words, start))
        )
        return {index for index in covered if words[index] in self._spelled}

    def without(self, words: Sequence[str]) -> list[str]:
        covered = self.places(words)
        return [word for index, word in enumerate(words) if index not in covered]


def _accepts(choices: frozenset[str], word: str) -> bool:
    return word in choices or ("_" in choices and word[0].isalnum())


def _spellings(phrase: str) -> Iterator[list[frozenset[str]]]:
    places: list[list[list[frozenset[str]]]] = []
    for part in phrase.split():
        choices = part.removesuffix("?")
        if "|" in choices:
            words = [frozenset(fold(choice) for choice in choices.split("|"))]
        else:
            words = [frozenset([word.plain]) for word in split_words(choices)]
        places.append([words, []] if part.endswith("?") else [words])
    for spelling in product(*places):
        if any(spelling):
            yield [word for words in spelling for word in words]

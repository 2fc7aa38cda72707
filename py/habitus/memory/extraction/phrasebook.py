"""Languages made ready for matching, and the choice among them for a sentence."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from habitus.memory.extraction.language import FullLanguage, Language
from habitus.memory.extraction.languages import CODES, built_in
from habitus.privacy import lexicon
from habitus.privacy.spelling import slips
from habitus.privacy.words import Phrases, Word, fold, split_words

# "I really do prefer" is "I prefer".
_EMPHASIS = frozenset(
    "really absolutely definitely much strongly personally totally truly quite also honestly "
    "actually genuinely particularly especially simply kinda still very super vastly greatly".split()
)


class Phrasebook:
    """One language. `book["standing"]` is that list of `Language`, with what the host has added."""

    def __init__(self, parts: Sequence[FullLanguage]) -> None:
        self.code = parts[0].code
        self._parts = parts
        self._phrases: dict[str, Phrases] = {}
        self.pronouns = {said: own for part in parts for said, own in part.pronouns.items()}
        self.shorthand = {short: word for part in parts for short, word in part.shorthand.items()}
        self.synonyms = {
            word: fold(group[0]) for part in parts for group in part.synonyms for word in _words_of(group)
        }
        self.rivals = {
            word: (kind, fold(value.partition("|")[0]))
            for part in parts
            for kind, values in part.rivals.items()
            for value in values
            for word in _words_of([value])
        }
        lists = (value for part in parts for _, value in part if isinstance(value, list))
        self.vocabulary = _words_of(
            phrase for phrases in lists for phrase in phrases if isinstance(phrase, str)
        )

    def __getitem__(self, name: str) -> Phrases:
        if name not in self._phrases:
            self._phrases[name] = Phrases(phrase for part in self._parts for phrase in getattr(part, name))
        return self._phrases[name]

    def skip(self, words: Sequence[str], *names: str) -> int:
        """How many of the first words are phrases of these lists, or punctuation."""
        index = 0
        while index < len(words):
            length = max(self[name].at(words, index) for name in names)
            if not length and words[index][0].isalnum():
                break
            index += length or 1
        return index

    def without(self, words: Sequence[str], *names: str) -> list[str]:
        """The words that are in no phrase of these lists, and are not punctuation."""
        covered = {index for name in names for index in self[name].places(words)}
        return [word for index, word in enumerate(words) if index not in covered and word[0].isalnum()]

    def is_verb(self, word: str) -> bool:
        """Whether it is a verb in the form that gives an order."""
        return bool(self["verbs"].at([word])) or (self.code == "en" and word in lexicon.word_set("verbs"))


class Reading(NamedTuple):
    """A sentence, or a part of one."""

    source: str
    book: Phrasebook
    words: list[Word]
    plain: list[str]
    """The same words, folded and with typos mended."""

    @property
    def text(self) -> str:
        return self.source[self.words[0].start : self.words[-1].end] if self.words else ""

    @property
    def earlier(self) -> str:
        """What its sentence says before it."""
        return self.source[: self.words[0].start] if self.words else ""

    def cut(self, start: int, end: int | None = None) -> "Reading":
        return self._replace(words=self.words[start:end], plain=self.plain[start:end])

    @property
    def gist(self) -> list[str]:
        return [word for word in self.plain if word not in _EMPHASIS]

    def has(self, name: str) -> bool:
        return self.book[name].found_in(self.gist)

    def opens(self, name: str) -> int:
        return self.book[name].at(self.gist)


class Library:
    def __init__(self, added: Iterable[Language] = ()) -> None:
        parts = {code: [built_in(code)] for code in CODES}
        for language in added:
            parts.setdefault(language.code, []).append(FullLanguage(**dict(language)))
        self.books = [Phrasebook(language) for language in parts.values()]

    def read(self, text: str) -> Reading:
        text = unicodedata.normalize("NFC", text)
        words = split_words(text)
        plain = [word.plain for word in words]
        book = max(self.books, key=lambda book: len(book.vocabulary.intersection(plain)))
        if book.code == "en":
            plain = ["american" if word.text == "US" else _mended(word.plain, book) for word in words]
        return Reading(text, book, words, plain)


def _mended(word: str, book: Phrasebook) -> str:
    if word in book.shorthand:
        return book.shorthand[word]
    if word in book.vocabulary or not word.isalpha() or lexicon.is_ordinary(word):
        return word
    # A slip in a word that matters here is likelier than one in any other.
    meant = (meant for meant in slips(word) if meant in book.vocabulary and len(word) > 4)
    return min(meant, default=None) or lexicon.correction(word) or word


def _words_of(phrases: Iterable[str]) -> frozenset[str]:
    return frozenset(re.findall(r"[^\s|?_]+", fold(" ".join(phrases))))

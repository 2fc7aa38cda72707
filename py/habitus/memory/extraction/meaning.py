"""Reads a preference as claims, which can be compared with those of another."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from habitus.memory.extraction import judging
from habitus.memory.extraction.claims import ROLE, Claim
from habitus.memory.extraction.clauses import later_clauses, trimmed
from habitus.memory.extraction.cues import is_role
from habitus.memory.extraction.mood import Mood, mood, sets_the_scene, word_at
from habitus.memory.extraction.phrasebook import Library, Phrasebook, Reading
from habitus.privacy.terms import Terms

_SERIES = re.compile(r"([a-z]*)\d[\w.,:/]*")
_AMOUNT = re.compile(r"([\d.,]+)([a-z]+)")
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ing|ed|es|e|y|(?<!s)s)$")
_NUMBER_WORDS = {word: str(number) for number, word in enumerate("zero one two three four five six".split())}
_SYSTEM_OF = {
    **dict.fromkeys(("mm", "cm", "m", "km", "kg"), "metric"),
    **dict.fromkeys(("feet", "inches", "miles", "yards", "lb"), "imperial"),
}
_DENIALS = ("not", "no", "longer")
_NOT_CONTENT = ("standing", "recurring", "requests", "negations", "changes", "filler", "contrasts", "norms")


class Clause(NamedTuple):
    text: str
    claims: tuple[Claim, ...]


class Meaning(NamedTuple):
    clauses: tuple[Clause, ...]
    claims: tuple[Claim, ...]

    @property
    def words(self) -> frozenset[str]:
        return frozenset(word for claim in self.claims for word in claim.words)

    @property
    def kinds(self) -> frozenset[str]:
        return frozenset(kind for claim in self.claims for kind, _ in claim.values)


class Interpreter:
    def __init__(self, library: Library, terms: Terms) -> None:
        self._library = library
        self._terms = terms
        self._rivals = {
            word: value for book in reversed(library.books) for word, value in book.rivals.items()
        }

    def meaning(self, text: str) -> Meaning:
        reading = trimmed(self._library.read(text))
        clauses = tuple(Clause(clause.text, tuple(self._claims(clause))) for clause in _clauses(reading))
        return Meaning(clauses, tuple(claim for clause in clauses for claim in clause.claims))

    def _claims(self, clause: Reading) -> Iterator[Claim]:
        book, words = clause.book, judging.without_reason(clause).gist
        if "(" in words[1:] and ")" in words[-2:] and not any(word[0].isdigit() for word in words):
            words = words[: words.index("(", 1)]  # An example, as in "metric (kN, mm)".
        affirmed = clause._replace(plain=[word for word in clause.plain if word not in _DENIALS])
        if is_role(affirmed):
            role = " ".join(book.without(words, "roles", *_NOT_CONTENT))
            is_denied = any(word in _DENIALS for word in words[:3])
            yield Claim(is_denied, ROLE, frozenset([("role", role)]))
            return
        wanted, unwanted = _sides(words, book)
        claim = self._claim(wanted, book, _slot(wanted, book))
        if claim.words:
            yield claim
        # In "by storey, not type", the type fills the same slot.
        other = self._claim(unwanted, book, 0 if "slot" in dict(claim.values) else len(unwanted))
        if other.words and not claim.is_against:
            values = frozenset(value for value in other.values if value not in claim.values)
            yield Claim(True, other.topic | claim.topic if values else other.topic, values)

    def _claim(self, words: Sequence[str], book: Phrasebook, slot: int) -> Claim:
        is_against = sum(1 for _ in book["negations"].spans(words)) % 2 == 1
        is_additive = book["additive"].found_in(words)
        formal = {index for name in _NOT_CONTENT for index in book[name].places(words)}
        topic, values = set(), set()
        for index, word in enumerate(words):
            if (index in formal or not word[0].isalnum()) and (word != "one" or index == len(words) - 1):
                continue
            if found := self._values(word, is_additive):
                values |= found
            elif not is_additive and self._sets(words, index, book):
                values.add((_stem(words[index + 1], book), _stem(word, book)))
            elif index >= slot:
                values.add(("slot", _stem(word, book)))
            else:
                topic.add(_stem(word, book))
        kinds = {kind for kind, _ in values}
        if "colour" in kinds and len(topic) > 1:
            topic.discard("colour")  # "Colour walls red" and "walls should be blue" are about one thing.
        if is_additive and not topic and kinds <= {"colour", "language"}:
            # Liking red does not rule out liking blue.
            return Claim(is_against, frozenset(value for _, value in values), frozenset())
        if not is_against and "number" not in kinds:
            values |= {("system", _SYSTEM_OF[value]) for _, value in values if value in _SYSTEM_OF}
        return Claim(is_against, frozenset(topic), frozenset(values))

    def _sets(self, words: Sequence[str], index: int, book: Phrasebook) -> bool:
        """As "serif" does in "a serif font". In "the door layout", the door is the subject."""
        word = words[index]
        is_order = book.is_verb(word) and not book.without(words[:index], *_NOT_CONTENT)
        return bool(book["settings"].at(words, index + 1)) and not (
            self._terms.is_field_word(word) or (is_order and not book["filler"].at(words, index - 1))
        )

    def _values(self, word: str, is_additive: bool) -> set[tuple[str, str]]:
        if word in self._rivals:
            kind, value = self._rivals[word]
            return {(kind, _NUMBER_WORDS.get(value, value))}
        if (amount := _AMOUNT.fullmatch(word)) and amount[2] in self._rivals:
            return {("number", amount[1]), self._rivals[amount[2]]}
        if series := _SERIES.fullmatch(word):  # IFC4 and IFC2x3, A3 and A1, 5 and 10.
            return {(series[1] or "number", word)}
        return {("term", word)} if not is_additive and self._terms.is_listed(word) else set()


def _clauses(reading: Reading) -> Iterator[Reading]:
    """Cuts before each clause that is an order or a statement of its own."""
    begin = 0
    for start, end in later_clauses(reading):
        before, clause = trimmed(reading.cut(begin, start)), trimmed(reading.cut(start, end))
        is_whole = len(clause.words) > 1 and judging.has_content(before) and judging.has_content(clause)
        if is_whole and mood(clause) in (Mood.ORDER, Mood.SELF) and not sets_the_scene(before):
            yield before
            begin = start
    if (last := trimmed(reading.cut(begin))).words:
        yield last


def _slot(words: Sequence[str], book: Phrasebook) -> int:
    """Where the one value starts, in "sort by name" and in "my favourite drink is tea"."""
    marked = book["recurring"].places(words)
    for start, end in book["slots"].spans(words):
        if words[start] == "as" and len(book.without(words[end:], *_NOT_CONTENT)) > 1:
            continue  # In "as CSV for schedules", the schedules are the subject.
        if start not in marked and (words[start] not in ("is", "are") or "my" in words[:start]):
            return end
    return len(words)


def _sides(words: list[str], book: Phrasebook) -> tuple[list[str], list[str]]:
    """What is wanted, and what it is set against."""
    compares = not {"prefer", "favour", "favor", "rather"}.isdisjoint(words)
    for index in range(1, len(words) - 1):
        length = book["contrasts"].at(words, index) or int(
            compares and words[index] in ("over", "than", "to")
        )
        if length and book.without(words[:index], *_NOT_CONTENT) and not _negates_verb(words, index, book):
            return words[:index], words[index + length :]
    return words, []


def _negates_verb(words: Sequence[str], index: int, book: Phrasebook) -> bool:
    """As "not" does in "areas should not be rounded", and does not in "net, not gross"."""
    before = word_at(words, index - 1)
    if not book["negations"].at(words, index) or before in (",", "and", "but"):
        return False
    is_verb = book["descriptions"].at([before]) or book["norms"].at([before])
    return book.code != "en" or bool(is_verb) or before in ("do", "i", "we")


def _stem(word: str, book: Phrasebook) -> str:
    if word in book.synonyms:
        return book.synonyms[word]
    stem = _ENDING.sub("", word)
    return stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] else stem

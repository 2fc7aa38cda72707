"""What a preference says, as far as is needed to tell a repeat from a change of mind."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from habitus.memory.extraction import judging
from habitus.memory.extraction.clauses import clause_starts, trimmed
from habitus.memory.extraction.phrasebook import Library, Phrasebook, Reading
from habitus.privacy.terms import Terms

_SERIES = re.compile(r"([a-z]*)\d[\w.,:/]*")
_NUMBER_WORDS = dict(zip("zero one two three four five six".split(), "0123456", strict=True))
_SYSTEM_OF = dict.fromkeys(("mm", "cm", "m", "km", "kg"), "metric") | dict.fromkeys(
    ("feet", "inches", "miles", "yards", "lb"), "imperial"
)
_NOT_CONTENT = ("standing", "recurring", "requests", "negations", "changes", "filler", "contrasts", "norms")


class Claim(NamedTuple):
    """ "Never export schedules as PDF" is against the topic {export, schedule} with the format pdf."""

    is_against: bool
    topic: frozenset[str]
    values: frozenset[tuple[str, str]]
    """Each is a kind and one of its values, which exclude each other."""

    @property
    def words(self) -> frozenset[str]:
        return self.topic | {value for _, value in self.values}


class Clause(NamedTuple):
    text: str
    claims: tuple[Claim, ...]


class Meaning(NamedTuple):
    clauses: tuple[Clause, ...]

    @property
    def claims(self) -> list[Claim]:
        return [claim for clause in self.clauses for claim in clause.claims]

    @property
    def words(self) -> frozenset[str]:
        return frozenset(word for claim in self.claims for word in claim.words)


def implies(known: Claim, new: Claim) -> bool:
    # "Export as CSV" and "I prefer CSV" say the same.
    same_topic = known.topic == new.topic or (
        bool(new.values) and known.topic ^ new.topic <= {"export", "answer"}
    )
    return (
        known.is_against == new.is_against
        and same_topic
        and new.values <= known.values
        and (bool(new.values) or not known.values)
    )


def overrules(new: Claim, old: Claim, is_change: bool) -> bool:
    """A narrower rule is an exception to a wider one, unless the user says that they changed their mind."""
    new_topic, old_topic = new.topic - {"export", "answer"}, old.topic - {"export", "answer"}
    if new.is_against != old.is_against:
        against, wanted = (new, old) if new.is_against else (old, new)
        if against.values and not against.values <= wanted.values:
            return False
        covers = new_topic <= old_topic and (bool(against.values) or (is_change and bool(new_topic)))
        return covers or (new_topic == old_topic and bool(against.values or new.topic == old.topic))
    if new.is_against or not _differ(new.values, old.values) or (new.topic == {"role"} and not is_change):
        return False
    if not new.topic and not _differ(
        frozenset(value for value in new.values if value[0] != "term"), old.values
    ):
        return False  # "Use Revit" and "use Uniclass" are not about one thing.
    is_narrower = old_topic < new_topic and bool(old.topic)
    return new_topic == old_topic or (is_change and (new_topic < old_topic or is_narrower))


def _differ(new: frozenset[tuple[str, str]], old: frozenset[tuple[str, str]]) -> bool:
    for kind in {kind for kind, _ in new}:
        mine, theirs = ({value for of, value in values if of == kind} for values in (new, old))
        if theirs and not (mine <= theirs or theirs <= mine):
            return True
    return False


class Interpreter:
    def __init__(self, library: Library, terms: Terms) -> None:
        self._library = library
        self._terms = terms
        self._rivals = {
            word: value for book in reversed(library.books) for word, value in book.rivals.items()
        }

    def meaning(self, text: str) -> Meaning:
        reading = trimmed(self._library.read(text))
        return Meaning(
            tuple(Clause(clause.text, tuple(self._claims(clause))) for clause in _clauses(reading))
        )

    def _claims(self, clause: Reading) -> Iterator[Claim]:
        book, words = clause.book, judging.without_reason(clause).gist
        if judging.is_role(clause):
            yield Claim(
                False,
                frozenset(["role"]),
                frozenset([("role", " ".join(book.without(words, "roles", *_NOT_CONTENT)))]),
            )
            return
        wanted, unwanted = _sides(words, book)
        claim = self._claim(wanted, book)
        if claim.words:
            yield claim
        if unwanted and not claim.is_against:
            other = self._claim(
                [*(["by"] if any(kind == "slot" for kind, _ in claim.values) else []), *unwanted], book
            )
            if other.words:
                yield Claim(True, other.topic | claim.topic if other.values else other.topic, other.values)

    def _claim(self, words: Sequence[str], book: Phrasebook) -> Claim:
        unmarked = book["standing"].without(words) if "default" not in words else list(words)
        unmarked = [
            word
            for word, following in pairwise([*unmarked, ""])
            if (word, following) not in (("by", "default"), ("por", "defecto"), ("par", "defaut"))
        ]
        is_against = sum(1 for _ in book["negations"].spans(words)) % 2 == 1
        is_additive = book["additive"].found_in(words)
        slot = next(
            (
                end
                for _, end in book["slots"].spans(unmarked)
                if unmarked[end - 1] not in ("is", "are") or "my" in unmarked[:end]
            ),
            len(unmarked),
        )
        topic, values = set(), set()
        for word in book.without(unmarked[:slot], *_NOT_CONTENT):
            if value := self._value(word, is_additive):
                values.add(value)
            else:
                topic.add(_stem(word, book))
        for word in book.without(unmarked[slot:], *_NOT_CONTENT):
            values.add(self._value(word, is_additive) or ("slot", _stem(word, book)))
        if "one" in words and "decimal" in topic:
            values.add(("number", "1"))
        if any(kind == "number" for kind, _ in values) or topic & {"answer"}:
            return Claim(is_against, frozenset(topic), frozenset(values))
        values |= {
            ("system", _SYSTEM_OF[value]) for _, value in values if value in _SYSTEM_OF and not is_against
        }
        if (
            is_additive
            and not topic
            and not is_against
            and all(kind in ("colour", "language") for kind, _ in values)
        ):
            # Liking red does not rule out liking blue.
            return Claim(False, frozenset(value for _, value in values), frozenset())
        return Claim(is_against, frozenset(topic), frozenset(values))

    def _value(self, word: str, is_additive: bool) -> tuple[str, str] | None:
        if word in self._rivals:
            kind, value = self._rivals[word]
            return kind, _NUMBER_WORDS.get(value, value)
        if series := _SERIES.fullmatch(word):  # IFC4 and IFC2x3, A3 and A1, 5 and 10.
            return series[1] or "number", word
        return (
            ("term", word)
            if not is_additive and self._terms.is_proper(word) and not word.startswith("ifc")
            else None
        )


def _clauses(reading: Reading) -> Iterator[Reading]:
    """Cuts before each clause that is an order or a statement of its own."""
    begin = 0
    for start, end in pairwise([*clause_starts(reading)[1:], len(reading.plain)]):
        before, clause = trimmed(reading.cut(begin, start)), trimmed(reading.cut(start, end))
        if not (
            before.words
            and len(clause.words) > 1
            and judging.has_content(before)
            and judging.has_content(clause)
        ):
            continue
        is_scene = before.opens("conditions") or before.plain[0] in (
            "for",
            "in",
            "on",
            "whenever",
            "every",
            "if",
        )
        opens_rule = judging.mood(clause) in (judging.Mood.ORDER, judging.Mood.SELF)
        if opens_rule and not is_scene and not clause.opens("reasons"):
            yield before
            begin = start
    if (last := trimmed(reading.cut(begin))).words:
        yield last


def _sides(words: list[str], book: Phrasebook) -> tuple[list[str], list[str]]:
    """What is wanted, and what it is set against."""
    compares = not {"prefer", "favour", "favor", "rather"}.isdisjoint(words)
    for index in range(1, len(words) - 1):
        length = book["contrasts"].at(words, index) or int(
            compares and words[index] in ("over", "than", "to")
        )
        if length and book.without(words[:index], *_NOT_CONTENT):
            is_negation = length == 1 and book["negations"].at(words, index)
            if (
                not is_negation
                or words[index - 1] in (",", "and", "but")
                or (
                    book.code == "en"
                    and not book["descriptions"].at(words, index - 1)
                    and not book["norms"].at(words, index - 1)
                    and words[index - 1] not in ("do", "i", "we")
                )
            ):
                return words[:index], words[index + length :]
    return words, []


def _stem(word: str, book: Phrasebook) -> str:
    if word in book.synonyms:
        return book.synonyms[word]
    stem = re.sub(r"(?<=\w{3})(?:ies|ing|ed|es|e|y|(?<!s)s)$", "", word)
    return stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] else stem

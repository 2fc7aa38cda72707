"""Tells an order from a question, a description and what the user says of themselves."""

from collections.abc import Sequence
from enum import Enum, auto

from habitus.memory.extraction.phrasebook import Phrasebook, Reading
from habitus.privacy.grammar import DETERMINERS, FUNCTION_WORDS, PREPOSITIONS

_SUBJECTS = ("i", "you", "we")
_POSSESSIVES = ("my", "our")
_OPENS_CONDITION = (*_SUBJECTS, "there", "theres", "a", "an", "the", "something", "youre", "im")


class Mood(Enum):
    ORDER = auto()
    SELF = auto()
    FRAGMENT = auto()
    """It has no verb: "areas in m2"."""
    DESCRIPTION = auto()
    QUESTION = auto()


def mood(reading: Reading) -> Mood:
    book, asks = reading.book, "?" in reading.plain
    if opens_question(reading):
        return Mood.QUESTION
    words = main_clause(reading)
    words = words[book.skip(words, "standing", "recurring") :]
    if book["requests"].at(words):
        asked = words[book.skip(words, "requests") :]
        wants_answer = book["questions"].at(asked) or (asks and word_at(asked, 0) in ("explain", "confirm"))
        return Mood.QUESTION if wants_answer else Mood.ORDER
    if asks:
        return Mood.QUESTION
    if book["speakers"].at(words) and (words[0] not in _POSSESSIVES or reading.has("standing")):
        return Mood.SELF
    if book["orders"].at(words) or (
        book.is_verb(word_at(words, 0)) and not book["descriptions"].at(words, 1)
    ):
        return Mood.ORDER
    return _mood_of_subject(words, book)


def opens_question(reading: Reading) -> bool:
    """Not "can you", nor "what I care about is" and "where a value is missing"."""
    if reading.opens("questions") <= reading.opens("requests") or reading.opens("roles"):
        return False
    is_condition = reading.opens("occasions") and "," in reading.plain
    return "?" in reading.plain or not (is_condition or reading.opens("stances") or reading.opens("traits"))


def word_at(words: Sequence[str], index: int) -> str:
    return words[index] if 0 <= index < len(words) else ""


def speaks_of_self(words: Sequence[str], book: Phrasebook) -> bool:
    return book["speakers"].found_in([word for word in words if word not in _POSSESSIVES])


def sets_the_scene(reading: Reading) -> bool:
    """Whether it opens as "for walls" and "whenever I export" do, with the point still to come."""
    words = reading.gist
    length = reading.opens("recurring")
    is_time = word_at(words, length - 1) in ("time", "whenever", "everytime", "anytime")
    return (
        word_at(words, 0) in (PREPOSITIONS - DETERMINERS) | {"if", "when", "unless"}
        or any(map(reading.opens, ("conditions", "occasions", "circles")))
        or (is_time and word_at(words, length) in _OPENS_CONDITION)
    )


def main_clause(reading: Reading) -> list[str]:
    """The words after those that set the scene."""
    book, words = reading.book, reading.gist
    if not sets_the_scene(reading):
        return words
    if "," in words[:-1] and not _has_wish_before_comma(reading):
        return words[words.index(",") + 1 :]
    for index in range(max(reading.opens("recurring"), reading.opens("standing")) + 2, len(words)):
        is_continued = words[index - 1] in DETERMINERS | {"to", *_SUBJECTS}
        is_order = (
            book["requests"].at(words, index) or book["orders"].at(words, index) or book.is_verb(words[index])
        )
        if words[index] in ("it", "nothing", "i", "we") or (is_order and not is_continued):
            return words[index:]
    return words


def _has_wish_before_comma(reading: Reading) -> bool:
    """As in "when a value is missing I want a blank, not a zero"."""
    words = reading.gist
    return bool(reading.opens("occasions")) and reading.book["wishes"].found_in(words[: words.index(",")])


def _mood_of_subject(words: list[str], book: Phrasebook) -> Mood:
    """Of what opens with a thing: "areas should be net", "areas in m2", "areas come out wrong"."""
    head = words[: words.index(",")] if "," in words else words
    if book["norms"].found_in(head):
        return Mood.ORDER
    if speaks_of_self(words, book):
        return Mood.SELF
    first = word_at(head, 0)
    if book["subjects"].at(head) or first in _POSSESSIVES or book["descriptions"].found_in(head):
        return Mood.DESCRIPTION
    verb_places = (1, *(end for _, end in book["recurring"].spans(head)))
    has_verb = any(_is_third_person(word_at(head, index), book) for index in verb_places)
    is_noun = first not in FUNCTION_WORDS and not first.endswith("ing")
    return Mood.DESCRIPTION if has_verb and is_noun else Mood.FRAGMENT


def _is_third_person(word: str, book: Phrasebook) -> bool:
    return word.endswith("s") and word != "goes" and (book.is_verb(word[:-1]) or book.is_verb(word[:-2]))

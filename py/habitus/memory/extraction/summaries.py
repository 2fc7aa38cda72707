"""Reads the preferences that an assistant puts to the user, and the yes that makes them count."""

import re

from habitus.memory.extraction import judging
from habitus.memory.extraction.clauses import clause_starts
from habitus.memory.extraction.cues import IMPLIED, STATED
from habitus.memory.extraction.phrasebook import Library, Reading
from habitus.memory.extraction.sentences import Sentence, own_sentences
from habitus.memory.extraction.statements import Statement, heads_preferences, read_sentence

_HEDGES = frozenset("but aber mais pero except not no ?".split())


def confirms(content: str, is_asked: bool, library: Library) -> bool:
    """Whether a turn opens with a plain yes. "OK" is one only after a question."""
    readings = [sentence.reading for sentence in own_sentences(content, library)[:2]]
    if not readings or not _HEDGES.isdisjoint(readings[0].plain) or any(map(judging.is_temporary, readings)):
        return False
    is_nod = readings[0].text.lower().strip(".! ") in ("ok", "okay") and is_asked
    return is_nod or any(book["confirmations"].at(readings[0].plain) for book in library.books)


def read_summary(content: str, library: Library) -> list[Statement]:
    """The preferences in an assistant's turn, in the user's person."""
    sentences = own_sentences(content, library)
    questions = [sentence.reading for sentence in sentences if "?" in sentence.reading.plain]
    # A yes answers the last question, which may be about something else.
    if questions and not (_asks_to_keep(questions[-1]) or _put_to_user(questions[-1], library)):
        return []
    found = []
    for reading, heading in sentences:
        if heading and "?" not in reading.plain and heads_preferences(library.read(_in_users_words(heading))):
            found.append(Statement("preference", _in_users_words(reading), reading.source, IMPLIED))
        else:
            found += _put_to_user(reading, library)
    return found


def _asks_to_keep(question: Reading) -> bool:
    """As "is that right?" and "shall I save these as your defaults?" do."""
    lists = ("summaries", "generalisers", "headings", "standing", "pointers", "filler")
    return not question.book.without(question.gist, *lists)


def _put_to_user(reading: Reading, library: Library) -> list[Statement]:
    own = _in_users_words(reading)
    is_question = "?" in reading.plain
    is_open = is_question and (
        "or" in reading.plain or (reading.opens("questions") and not reading.opens("summaries"))
    )
    # Unless something was reworded, the assistant spoke of itself or of the world.
    if is_open or own == reading.text.rstrip("?"):
        return []
    return [
        statement._replace(source=reading.source, confidence=IMPLIED)
        for statement in read_sentence(Sentence(library.read(own), None))
        if statement.kind == "preference" and statement.confidence >= STATED
    ]


def _in_users_words(reading: Reading) -> str:
    """Without "shall I" or ", right?", and with "I" for "you"."""
    book, plain = reading.book, reading.plain
    end = len(plain)
    for start in reversed(clause_starts(reading)[1:]):
        if "?" in plain and not book.without(plain[start:end], "summaries", "generalisers"):
            end = start - (not plain[start - 1].isalnum())
    text = reading.cut(book.skip(plain, "summaries", "lead_ins"), end).text.rstrip("?").replace("’", "'")
    swaps = {said.lower(): own for said, own in book.pronouns.items()}
    said = "|".join(map(re.escape, sorted(swaps, key=len, reverse=True)))
    return re.sub(rf"(?i)\b(?:{said})\b", lambda match: swaps.get(match[0].lower(), match[0]), text)

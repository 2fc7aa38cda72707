"""Cuts a sentence where it turns from one thing to another."""

from collections.abc import Iterator
from itertools import pairwise

from habitus.memory.extraction import judging
from habitus.memory.extraction.cues import STATED, is_role
from habitus.memory.extraction.mood import Mood, main_clause, mood, opens_question, sets_the_scene, word_at
from habitus.memory.extraction.phrasebook import Reading
from habitus.privacy.grammar import is_content

_MARKS = (",", ";", ":", "-", "–", "—")
_TRAILERS = (*_MARKS, "btw", "fyi", "thanks", "thx", "and", "but", "lol")
# These open a greeting only before a pause: "good coffee is my weakness" has none.
_ALSO_WORDS = ("good", "nice", "great", "cool", "no", "right")
_BACK_REFERENCES = ("that", "those", "them", "there")
_MOST_CLAUSES = 16


def trimmed(reading: Reading) -> Reading:
    """Without "thanks, also" before it and "btw" after it."""
    start, end = 0, len(reading.plain)
    while start < end and (length := _lead_in(reading, start)):
        start += length
    while end > start and reading.plain[end - 1] in _TRAILERS:
        end -= 1
    return reading.cut(start, end)


def _lead_in(reading: Reading, index: int) -> int:
    plain, book = reading.plain, reading.book
    length = book["lead_ins"].at(plain, index)
    if plain[index] in _ALSO_WORDS and length <= 1:
        return int(word_at(plain, index + 1) in ("", ",", "!", ".", "thanks"))
    if book["requests"].at(plain, index) > length:
        return 0
    is_symbol = not (plain[index].isascii() or plain[index][0].isalnum() or plain[index] in "“„«‘")
    return length or int(is_symbol or plain[index] in (*_MARKS, ".", "!"))


def clause_starts(reading: Reading) -> list[int]:
    plain, book = reading.plain, reading.book
    starts = [0]
    for index in range(1, len(plain)):
        is_pivot = plain[index] == "now" and plain[index - 1] not in (
            "from",
            "for",
            "right",
            "of",
            "starting",
            "just",
        )
        if (
            plain[index - 1] in _MARKS
            or book["joiners"].at(plain, index)
            or (is_pivot and book["tasks"].at(plain, index + 1))
        ):
            starts.append(index)
    return starts[:_MOST_CLAUSES]


def later_clauses(reading: Reading) -> Iterator[tuple[int, int]]:
    return pairwise([*clause_starts(reading)[1:], len(reading.plain)])


def parts(sentence: Reading) -> Iterator[Reading]:
    """Each preference, request and question of the sentence, with the clauses that belong to it."""
    begin = 0
    for start, end in later_clauses(sentence):
        before = trimmed(sentence.cut(begin, start))
        link = sentence.plain[start - 1 : start + 1]
        clause = trimmed(sentence.cut(start, end))
        is_asking = "?" in sentence.plain[start:]
        is_question = opens_question(before) or (is_asking and before.gist[:1] == ["if"])
        is_inside = is_question and not _ends_question(link, clause, is_asking)
        if before.words and not is_inside and _turns(before, link, clause):
            yield before
            begin = start
    if (last := trimmed(sentence.cut(begin))).words:
        yield last


def _ends_question(link: list[str], clause: Reading, is_still_asking: bool) -> bool:
    """Whether the clause is new, as it is not in "how do I export and always keep the colours"."""
    if clause.opens("requests") > 1 or not {";", "btw", "anyway"}.isdisjoint(link):
        return True
    is_own = link[0] in _MARKS or "also" in link or clause.opens("speakers") or clause.opens("standing")
    return bool(is_own) and not is_still_asking


def _joins_nouns(link: list[str], clause: Reading) -> bool:
    """As "and" does in "so routes and exits are what I care about"."""
    openers = ("speakers", "requests", "recurring", "standing", "orders", "stances")
    is_plain = link[1] == "and" and link[0] not in _MARKS and clause.book.code == "en"
    is_noun = is_content(clause.plain[0]) and not any(map(clause.opens, openers))
    return is_plain and is_noun and (mood(clause) is not Mood.ORDER or clause.has("descriptions"))


def _turns(before: Reading, link: list[str], clause: Reading) -> bool:
    """`link` is the word or mark on each side of the cut."""
    if not (judging.has_content(clause) and judging.has_content(before)):
        return False
    if judging.leans_back(clause) or _joins_nouns(link, clause):
        return False
    own = judging.strength(clause)
    if not judging.strength(before):
        return own >= STATED and _stands_apart(before, link, clause)
    if sets_the_scene(before) and main_clause(before) == before.gist and not is_role(before):
        return False
    if own >= STATED:
        is_listed = not {";", "and", "also"}.isdisjoint(link) or is_role(before)
        return is_listed and not is_role(clause) and mood(clause) is not Mood.FRAGMENT
    if _is_aside(clause, link):
        return True
    if own or not judging.is_task(clause) or (link[1] == "so" and judging.is_instruction(clause)):
        return False
    is_new_task = judging.is_one_off(clause) and mood(before) is not Mood.ORDER
    is_pointed = clause.has("pointers") and not judging.is_temporary(clause)
    return is_new_task or is_pointed or clause.opens("requests") > 1


def _is_aside(clause: Reading, link: list[str]) -> bool:
    """A question, a next task, or an exception for now."""
    book = clause.book
    if clause.opens("questions") and clause.plain[0] not in ("which", "who", "where"):
        return True
    # A clause that only limits, such as "just that one export", must stay with what it limits.
    rest = book.without(clause.gist, "temporary", "requests", "filler", "lead_ins", "joiners", "routines")
    if judging.is_temporary(clause):
        return bool(rest) and (
            "but" in link or (mood(clause) is not Mood.FRAGMENT and clause.plain[0] not in ("just", "only"))
        )
    return bool(clause.opens("pivots") or book["pivots"].at(link, 1))


def _stands_apart(before: Reading, link: list[str], clause: Reading) -> bool:
    """Whether a preference is free of what came before it, which is no preference itself."""
    if before.has("compositions") or sets_the_scene(before) or _completes(before, clause):
        return False
    if before.opens("manners") and mood(clause) is Mood.SELF and not judging.is_temporary(before):
        return link[0] == ";" or link[1] in ("and", "but", "also", "btw")  # Otherwise it is the reason.
    if before.has("others") or before.has("idioms") or judging.is_temporary(before):
        is_own = mood(clause) is Mood.SELF or clause.has("standing")
        return bool(clause.opens("presents")) or (link[-1] in ("but", "so") and is_own)
    return mood(before) is not Mood.FRAGMENT or before.has("complaints")


def _completes(before: Reading, clause: Reading) -> bool:
    """As in "round up, never down" and "we issue IFC4, so treat that as the standard"."""
    if mood(clause) is Mood.ORDER:
        return word_at(clause.plain, 1) in _BACK_REFERENCES and not judging.is_task(before)
    return bool(clause.opens("contrasts")) and mood(clause) is Mood.FRAGMENT and mood(before) is Mood.ORDER

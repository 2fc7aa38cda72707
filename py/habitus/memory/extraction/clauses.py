"""Cuts a sentence where it turns from one thing to another."""

from collections.abc import Iterator

from habitus.memory.extraction import judging
from habitus.memory.extraction.judging import Mood
from habitus.memory.extraction.phrasebook import Reading

_MARKS = (",", ";", ":", "-", "–", "—")
_MOST_CLAUSES = 16


def trimmed(reading: Reading) -> Reading:
    """Without "thanks, also" before it and "btw" after it."""
    plain, book = reading.plain, reading.book
    start = 0
    while start < len(plain):
        length = book["lead_ins"].at(plain, start)
        is_answer = plain[start] in ("no", "right") and plain[start + 1 : start + 2] == [","]
        # "Good coffee is my weakness" and "merci de" open with no greeting.
        is_word = (
            length == 1
            and plain[start] in ("good", "nice", "great", "cool")
            and plain[start + 1 : start + 2] not in ([], [","], ["!"], ["."], ["thanks"])
        )
        if (is_word or book["requests"].at(plain, start) > length) or not (
            length or is_answer or not plain[start][0].isalnum()
        ):
            break
        start += length or 1
    end = len(plain)
    while end > start and plain[end - 1] in (*_MARKS, "btw", "fyi", "thanks", "thx", "and", "but"):
        end -= 1
    return reading.cut(start, end)


def clause_starts(reading: Reading) -> list[int]:
    plain, book = reading.plain, reading.book
    starts = [0]
    for index in range(1, len(plain)):
        is_joiner = book["joiners"].at(plain, index) and plain[index - 1] not in _MARKS
        if (
            plain[index - 1] in _MARKS
            or is_joiner
            or (
                plain[index] == "now"
                and plain[index - 1] not in ("from", "for", "right", "of", "starting", "just")
                and book["tasks"].at(plain, index + 1)
            )
        ):
            starts.append(index)
    return starts[:_MOST_CLAUSES]


def parts(sentence: Reading) -> Iterator[Reading]:
    """Each preference, request and question of the sentence, with the clauses that belong to it."""
    starts = clause_starts(sentence)
    begin = 0
    for start, end in zip(starts[1:], [*starts[2:], None], strict=False):
        before = trimmed(sentence.cut(begin, start))
        if not before.words or _turns(before, sentence.cut(start, end), sentence.plain[start - 1]):
            if before.words:
                yield before
            begin = start
    if (last := trimmed(sentence.cut(begin))).words:
        yield last


def _turns(before: Reading, joined: Reading, mark: str) -> bool:
    clause, book = trimmed(joined), before.book
    if not clause.words or not judging.has_content(clause) or not judging.has_content(before):
        return False
    own, earlier = judging.strength(clause), judging.strength(before)
    if not earlier:
        return own >= judging.STATED and _stands_apart(before, clause)
    if _only_sets_the_scene(before):
        return False
    if own >= judging.STATED:
        is_listed = mark == ";" or joined.plain[0] in ("and", "also") or judging.is_role(before)
        return is_listed and not judging.is_role(clause) and judging.mood(clause) is not Mood.FRAGMENT
    is_question = (
        judging.mood(clause) is Mood.QUESTION
        and clause.opens("questions")
        and clause.plain[0] not in ("which", "who", "where")
    )
    is_asked = clause.opens("requests") > 1 and not own
    is_pivot = clause.opens("pivots") or book["pivots"].at(joined.plain)
    is_exception = (
        judging.is_temporary(clause)
        and len(book.without(clause.gist, "temporary", "requests", "filler", "lead_ins", "joiners")) > 0
    )
    if is_question or is_asked or is_pivot or is_exception:
        return True
    if judging.is_task(clause) and not own:
        is_order = judging.mood(before) is Mood.ORDER
        is_one_off = book["tasks"].at(clause.gist, book.skip(clause.gist, "requests"))
        return clause.has("pointers") or bool(is_one_off and not is_order)
    return False


def _only_sets_the_scene(reading: Reading) -> bool:
    """ "Whenever I export" waits for its order."""
    opens_with_time = reading.plain[0] in (
        "whenever",
        "every",
        "each",
        "unless",
        "if",
        "when",
        "for",
        "in",
        "on",
        "as",
    )
    return (
        opens_with_time
        and "," not in reading.plain
        and judging.mood(reading) is not Mood.ORDER
        and not judging.is_role(reading)
    )


def _stands_apart(before: Reading, clause: Reading) -> bool:
    """Whether a preference is free of what came before it, which is no preference itself."""
    is_own = judging.mood(clause) is Mood.SELF or clause.has("standing")
    if (
        before.has("compositions")
        or before.opens("conditions")
        or before.plain[0] in ("if", "for", "in", "on", "with")
    ):
        return False
    if before.has("others") or before.has("idioms") or judging.is_temporary(before):
        return (
            is_own
            and judging.mood(before) is not Mood.FRAGMENT
            and before.source[before.words[-1].end :].lstrip(", ").startswith(("but", "so"))
        )
    return judging.mood(before) is not Mood.FRAGMENT or before.has("complaints")

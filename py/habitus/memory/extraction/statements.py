"""Reads what one turn says about the user's preferences."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from habitus.memory.extraction import judging
from habitus.memory.extraction.clauses import clause_starts, parts, trimmed
from habitus.memory.extraction.judging import EXPLICIT, IMPLIED, STATED, Mood
from habitus.memory.extraction.phrasebook import Library, Reading
from habitus.memory.extraction.sentences import Sentence, own_sentences

# Past this many sentences that state nothing, a turn is a text about something else.
_MOST_OTHER_SENTENCES = 6


class Statement(NamedTuple):
    kind: Literal["preference", "request", "remark", "retraction", "limit", "forgetting", "generaliser"]
    """A generaliser makes a request or a remark last. A limit ("just for today") undoes a preference."""
    text: str = ""
    source: str = ""
    """The whole sentence, which the filter judges too."""
    confidence: float = 0


def read_turn(content: str, library: Library) -> list[Statement]:
    sentences = own_sentences(content, library)
    found = [statement for sentence in sentences for statement in _read_sentence(sentence)]
    others = [sentence.reading for sentence in sentences if not _has_preference(sentence.reading, found)]
    composes = any(_composes(sentence.reading) for sentence in sentences)
    has_task = any(_is_one_off(statement, library) for statement in found if statement.kind == "request")
    floor = IMPLIED
    if composes or len(others) > _MOST_OTHER_SENTENCES:
        floor = EXPLICIT
    elif has_task or any(judging.is_temporary(other) or other.has("pastes") for other in others):
        floor = STATED
    if composes and any(sentence.reading.has("roleplay") for sentence in sentences):
        return []
    return [
        statement for statement in found if statement.kind != "preference" or statement.confidence >= floor
    ]


def _has_preference(reading: Reading, found: Sequence[Statement]) -> bool:
    return any(statement.kind == "preference" and reading.source in statement.source for statement in found)


def _composes(reading: Reading) -> bool:
    words = trimmed(reading).gist
    opens = reading.book["compositions"].at(words, reading.book.skip(words, "requests", "pivots"))
    return reading.has("roleplay") or (bool(opens) and judging.strength(trimmed(reading)) < STATED)


def _is_one_off(request: Statement, library: Library) -> bool:
    """ "Use tabs" beside "avoid spaces" is one more rule. "List the doors" is a task."""
    reading = library.read(request.text)
    words = reading.gist[reading.book.skip(reading.gist, "requests") :]
    return not (words[:1] in (["use"], ["keep"], ["be"]) and not reading.has("pointers"))


def _read_sentence(sentence: Sentence) -> Iterator[Statement]:
    reading, heading = sentence
    if heading and (judging.is_temporary(heading) or heading.has("others") or _composes(heading)):
        return
    source = reading.source
    reading, ending = _without_afterthought(reading)
    if forgotten := _forgotten(reading):
        yield forgotten
        return
    if length := _retraction(reading):
        # "Never mind" drops a request. Only "forget that" reaches what the assistant recalled.
        yield Statement("retraction", reading.text if reading.has("forgetting") else "")
        reading = reading.cut(length)
    for part in parts(reading):
        yield from _read_part(part, heading, source)
    if ending:
        yield ending


def _read_part(part: Reading, heading: Reading | None, source: str) -> Iterator[Statement]:
    book, mood = part.book, judging.mood(part)
    confidence, text = judging.strength(part), _worded(part)
    refers_back = part.has("generalisers") or (part.opens("recurring") + part.opens("standing") > 0)
    rest = book.without(part.gist, "generalisers", "standing", "recurring", "filler", "requests", "routines")
    if (
        refers_back
        and len(rest) <= part.has("generalisers")
        and mood is not Mood.QUESTION
        and not part.has("negations")
    ):
        yield Statement("generaliser")
    elif judging.is_temporary(part) and not book.without(
        part.gist, "temporary", "filler", "requests", "joiners", "lead_ins"
    ):
        yield Statement("limit")
    elif (
        heading
        and _heads_preferences(heading)
        and mood is not Mood.QUESTION
        and not judging.is_ruled_out(part)
    ):
        # Under "Never:", an item means nothing without its heading.
        opening = trimmed(heading)
        completes = not heading.has("headings") and (
            heading.has("negations") or heading.has("stances") or judging.has_content(opening)
        )
        text = f"{opening.text}: {text}" if completes else text
        yield Statement(
            "preference", text, f"{opening.text}: {source}" if completes else source, max(confidence, STATED)
        )
    elif confidence:
        scene = trimmed(heading).text if heading and heading.plain[0] in ("for", "when", "in") else ""
        yield Statement(
            "preference",
            f"{scene}: {text}" if scene else text,
            f"{scene}: {source}" if scene else source,
            confidence,
        )
    elif judging.is_task(part):
        is_usable = mood is not Mood.QUESTION and not judging.is_ruled_out(part) and judging.has_content(part)
        yield Statement("request", text, source, IMPLIED * is_usable)
    elif mood is not Mood.DESCRIPTION and not judging.is_ruled_out(part) and judging.has_content(part):
        yield Statement("remark", text, source, IMPLIED)


def _heads_preferences(heading: Reading) -> bool:
    return any(map(heading.has, ("headings", "standing", "recurring", "stances")))


def _worded(part: Reading) -> str:
    """The user's own words. "Can you always ...?" loses only what made it a question."""
    if "?" in part.plain and (length := part.book["requests"].at(part.plain)) and part.book.code == "en":
        part = part.cut(length + (part.plain[length : length + 1] == ["please"]))
        return part.text.rstrip("?! ")
    return part.text


def _retraction(reading: Reading) -> int:
    """Where "actually, scratch that" ends, if the sentence opens so."""
    book, plain = reading.book, reading.plain
    for start in range(book.skip(plain, "lead_ins", "requests", "negations") + 1):
        end = start + book["retractions"].at(plain, start)
        is_whole = (
            end == len(plain)
            or not plain[end][0].isalnum()
            or plain[end] in ("please", "then", "actually", "lol")
        )
        if end > start and is_whole:
            return end
    return 0


def _without_afterthought(reading: Reading) -> tuple[Reading, Statement | None]:
    """Parts "always use feet" from ", no wait, scratch that" and from ", remember that"."""
    for start in clause_starts(reading)[1:]:
        before, after = reading.cut(0, start), reading.cut(start)
        if not judging.has_content(trimmed(before)) or _retraction(before):
            continue
        if (end := _retraction(after)) and not judging.has_content(after.cut(end)):
            return before, Statement("retraction")
        tail = trimmed(after)
        if (
            tail.opens("generalisers")
            and len(tail.book.without(tail.gist, "generalisers", "standing", "recurring", "filler")) <= 1
        ):
            return before, Statement("generaliser")
    return reading, None


def _forgotten(reading: Reading) -> Statement | None:
    book, plain = reading.book, reading.plain
    start = book.skip(plain, "lead_ins", "requests")
    length = book["forgetting"].at(plain, start)
    if not length or _retraction(reading) or judging.is_temporary(reading):
        return None
    subject = reading.cut(start + length)
    if subject.opens("everything") and not book.without(subject.plain, "everything", "filler", "requests"):
        return Statement("forgetting")
    return Statement("forgetting", subject.text, reading.source) if judging.has_content(subject) else None


def confirms(content: str, library: Library) -> bool:
    """Whether a turn opens with a plain yes."""
    sentences = own_sentences(content, library)
    if not sentences:
        return False
    reading = sentences[0].reading
    books = (reading.book, *library.books)
    is_yes = any(book["confirmations"].at(reading.plain) for book in books)
    is_hedged = not {"but", "aber", "mais", "pero", "except", "not", "no", "?"}.isdisjoint(reading.plain)
    return (
        is_yes
        and not is_hedged
        and not any(judging.is_temporary(sentence.reading) for sentence in sentences[:2])
    )


def read_summary(content: str, library: Library) -> list[Statement]:
    """The preferences that an assistant's turn puts to the user, in the user's person."""
    sentences = own_sentences(content, library)
    questions = [sentence.reading for sentence in sentences if "?" in sentence.reading.plain]
    # A yes answers the last question, which may be about something else.
    if questions and _in_users_words(questions[-1]) and not _put_to_user(questions[-1], library):
        asks_to_keep = any(map(questions[-1].has, ("headings", "generalisers", "standing", "confirmations")))
        if (
            not asks_to_keep
            and len(questions[-1].book.without(questions[-1].gist, "summaries", "filler")) > 1
        ):
            return []
    found = []
    for reading, heading in sentences:
        is_listed = heading is not None and _heads_preferences(library.read(_in_users_words(heading)))
        if is_listed and "?" not in reading.plain:
            found.append(Statement("preference", _in_users_words(reading), reading.source, IMPLIED))
        else:
            found += _put_to_user(reading, library)
    return [statement for statement in found if statement.text]


def _put_to_user(reading: Reading, library: Library) -> list[Statement]:
    own = _in_users_words(reading)
    is_about_user = own != reading.text.rstrip("?") and not (
        "?" in reading.plain and reading.opens("questions") and not reading.opens("summaries")
    )
    if not is_about_user or ("or" in reading.plain and "?" in reading.plain):
        return []
    return [
        statement._replace(source=reading.source, confidence=IMPLIED)
        for statement in _read_sentence(Sentence(library.read(own), None))
        if statement.kind == "preference" and statement.confidence >= STATED
    ]


def _in_users_words(reading: Reading) -> str:
    book, plain = reading.book, reading.plain
    end = len(plain)
    for start in reversed(clause_starts(reading)[1:]):
        if "?" in plain and not book.without(plain[start:end], "summaries", "generalisers"):
            end = start - 1
    text = reading.cut(book.skip(plain, "summaries", "lead_ins"), end).text.rstrip("?")
    if not book.pronouns:
        return text
    said = "|".join(map(re.escape, sorted(book.pronouns, key=len, reverse=True)))
    swapped = {words.lower(): own for words, own in book.pronouns.items()}
    return re.sub(
        rf"\b(?:{said})\b",
        lambda match: swapped.get(match[0].lower(), match[0]),
        text.replace("’", "'"),
        flags=re.IGNORECASE,
    )

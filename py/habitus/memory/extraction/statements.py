"""Reads what one of the user's turns says about their preferences."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from habitus.memory.extraction import judging
from habitus.memory.extraction.clauses import clause_starts, parts, trimmed
from habitus.memory.extraction.cues import EXPLICIT, IMPLIED, STATED
from habitus.memory.extraction.mood import Mood, mood, sets_the_scene, speaks_of_self, word_at
from habitus.memory.extraction.phrasebook import Library, Reading
from habitus.memory.extraction.sentences import Sentence, own_sentences

# Past this many sentences that state nothing, a turn is a text about something else.
_MOST_OTHER_SENTENCES = 6
_LONGEST_DETAIL = 8
_LONGEST_VALUE = 4


class Statement(NamedTuple):
    kind: Literal[
        "preference", "request", "remark", "retraction", "correction", "limit", "forgetting", "generaliser"
    ]
    """A generaliser makes a request or a remark last. A limit ("just for today") undoes a preference."""
    text: str = ""
    source: str = ""
    """The whole sentence, which the filter judges too."""
    confidence: float = 0


def read_turn(content: str, library: Library) -> list[Statement]:
    sentences = own_sentences(content, library)
    if any(sentence.reading.has("roleplay") for sentence in sentences):
        return []
    read = [(sentence.reading, list(read_sentence(sentence))) for sentence in sentences]
    found = _elaborated([statement for _, statements in read for statement in statements], library)
    others = [
        reading for reading, statements in read if all(each.kind != "preference" for each in statements)
    ]
    requests = [library.read(statement.text) for statement in found if statement.kind == "request"]
    floor = EXPLICIT if any(_composes(reading) for reading, _ in read) else _floor(others, requests)
    return [
        statement for statement in found if statement.kind != "preference" or statement.confidence >= floor
    ]


def _elaborated(statements: Sequence[Statement], library: Library) -> list[Statement]:
    """Joins "I work in metric" and the "kN and mm please" that follows it."""
    joined: list[Statement] = []
    for statement in statements:
        if joined and joined[-1].kind == "preference" and _is_detail(statement, library):
            last = joined.pop()
            text = f"{last.text.rstrip('.!')}; {statement.text}"
            statement = last._replace(text=text, source=f"{last.source} {statement.source}")
        joined.append(statement)
    return joined


def _is_detail(statement: Statement, library: Library) -> bool:
    if statement.kind not in ("request", "remark") or not statement.confidence:
        return False
    reading = library.read(statement.text)
    has_verb = reading.book.is_verb(reading.plain[0]) or any(map(reading.has, ("descriptions", "speakers")))
    is_firm = not {"please", "pls", "only", "not"}.isdisjoint(reading.plain[1:])
    return is_firm and len(reading.plain) <= _LONGEST_DETAIL and not (has_verb or reading.opens("requests"))


def _floor(others: Sequence[Reading], requests: Sequence[Reading]) -> float:
    """The more else a turn is about, the more plainly a preference in it must be stated."""
    if len(others) > _MOST_OTHER_SENTENCES or any("shall" in other.plain[1:] for other in others):
        return EXPLICIT
    is_passing = any(judging.is_temporary(other) or other.has("pastes") for other in others)
    return STATED if is_passing or not all(map(_is_further_rule, requests)) else IMPLIED


def _composes(reading: Reading) -> bool:
    reading = trimmed(reading)
    opens = reading.book["compositions"].at(
        reading.gist, reading.book.skip(reading.gist, "requests", "pivots")
    )
    # What follows a colon is the piece's own text.
    order = reading.cut(0, reading.plain.index(":")) if ":" in reading.plain else reading
    return bool(opens) and judging.strength(order) < STATED


def _is_further_rule(request: Reading) -> bool:
    """Beside "avoid spaces", "use tabs" is one more rule, and "list the doors" is a task."""
    verb = word_at(request.gist, request.book.skip(request.gist, "requests"))
    return verb in ("use", "keep", "be") and not request.has("pointers")


def read_sentence(sentence: Sentence) -> Iterator[Statement]:
    reading, heading = sentence
    if heading and (judging.is_temporary(heading) or heading.has("others") or _composes(heading)):
        return
    if forgotten := _forgotten(reading):
        yield forgotten
        return
    if correction := _correction(reading):
        yield correction
        return
    begin = 0
    for start in clause_starts(reading):
        rest = reading.cut(start)
        length = _retraction(rest) if start >= begin else 0
        if length or (start > begin and rest.has("generalisers") and _generalises(trimmed(rest))):
            yield from _read_parts(reading.cut(begin, start), heading)
            begin = start + length
        if length:
            # "Never mind" drops a request. Only "forget that" reaches what the assistant recalled.
            yield Statement("retraction", rest.text if rest.has("forgetting") else "")
    yield from _read_parts(reading.cut(begin), heading)


def _read_parts(reading: Reading, heading: Reading | None) -> Iterator[Statement]:
    for part in parts(reading):
        kind, confidence = mood(part), judging.strength(part)
        is_usable = kind is not Mood.QUESTION and judging.has_content(part) and not judging.is_ruled_out(part)
        if kind is not Mood.QUESTION and _generalises(part):
            yield Statement("generaliser")
        elif _limits(part):
            yield Statement("limit")
        elif heading and heads_preferences(heading) and is_usable:
            yield _preference(part, heading, max(confidence, STATED))
        elif confidence:
            yield _preference(part, heading, confidence)
        elif judging.is_task(part):
            yield Statement("request", _worded(part), part.source, IMPLIED * is_usable)
        elif is_usable:
            yield Statement("remark", part.text, part.source, IMPLIED)


def _preference(part: Reading, heading: Reading | None, confidence: float) -> Statement:
    """An item under "Never:" or "For walls:" means nothing without its heading."""
    prefix = ""
    if heading and not heading.has("headings"):
        narrows = judging.has_content(heading) and (heads_preferences(heading) or sets_the_scene(heading))
        if narrows or heading.has("negations") or heading.has("stances"):
            prefix = f"{trimmed(heading).text}: "
    return Statement("preference", prefix + _worded(part), prefix + part.source, confidence)


def heads_preferences(heading: Reading) -> bool:
    return any(map(heading.has, ("headings", "standing", "recurring", "stances")))


def _worded(part: Reading) -> str:
    """The user's own words. "Can you always ...?" loses only what made it a question."""
    length = part.book["requests"].at(part.plain)
    if "?" in part.plain and length and part.book.code == "en":
        return part.cut(length + (word_at(part.plain, length) == "please")).text.rstrip("?! ")
    return part.text


def _generalises(part: Reading) -> bool:
    """As "make that the default" and a bare "always" do."""
    if part.has("negations") or speaks_of_self(part.book["generalisers"].without(part.plain), part.book):
        return False
    rest = part.book.without(
        part.gist, "generalisers", "standing", "recurring", "filler", "requests", "routines"
    )
    if part.has("generalisers"):
        return len(rest) <= 1 and not part.opens("standing")
    is_order = part.has("additive") and part.has("routines")  # "Always show the units."
    return not (rest or is_order) and bool(part.opens("recurring") or part.opens("standing"))


def _limits(part: Reading) -> bool:
    lists = ("temporary", "filler", "requests", "joiners", "lead_ins")
    is_closing = part.plain[:2] in (["for", "now"], ["for", "today"])  # "OK for now."
    return judging.is_temporary(part) and not is_closing and not part.book.without(part.gist, *lists)


def _retraction(reading: Reading) -> int:
    """Where "actually, scratch that" ends, if the sentence opens so."""
    book, plain = reading.book, reading.plain
    if (
        reading.has("changes")
        and reading.has("negations")
        and not book.without(plain, "lead_ins", "negations")
    ):
        return len(plain)  # "On second thought, don't."
    for start in range(book.skip(plain, "lead_ins", "requests", "negations") + 1):
        end = start + book["retractions"].at(plain, start)
        after = word_at(plain, end)
        if end > start and (not after[:1].isalnum() or after in ("please", "then", "actually", "lol")):
            return end
    return 0


def _correction(reading: Reading) -> Statement | None:
    """Its text is the new value in "no, make that millimetres"."""
    book = reading.book
    start = book.skip(reading.plain, "lead_ins", "negations")
    length = book["corrections"].at(reading.plain, start)
    value = trimmed(reading.cut(start + length))
    if not length or not 0 < len(value.plain) <= _LONGEST_VALUE:
        return None
    if judging.strength(value) or reading.has("generalisers") or judging.is_temporary(reading):
        return None
    return Statement("correction", value.text.rstrip(".!"), reading.source)


def _forgotten(reading: Reading) -> Statement | None:
    """Its text is what to forget, and is empty for everything."""
    book = reading.book
    start = book.skip(reading.plain, "lead_ins", "requests")
    length = book["forgetting"].at(reading.plain, start)
    if not length or _retraction(reading) or judging.is_temporary(reading):
        return None
    subject = reading.cut(start + length)
    if subject.opens("everything") and not book.without(subject.plain, "everything", "filler", "requests"):
        return Statement("forgetting")
    return Statement("forgetting", subject.text, reading.source) if judging.has_content(subject) else None

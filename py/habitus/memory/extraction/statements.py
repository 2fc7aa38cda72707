"""Reads what one of the user's turns says about their preferences."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from habitus.memory.extraction import judging
from habitus.memory.extraction.clauses import clause_starts, parts, trimmed
from habitus.memory.extraction.cues import EXPLICIT, IMPLIED, STATED
from habitus.memory.extraction.dependence import depends, is_bare_scope, is_completed_by
from habitus.memory.extraction.mood import Mood, main_clause, mood, sets_the_scene, speaks_of_self, word_at
from habitus.memory.extraction.phrasebook import Library, Reading
from habitus.memory.extraction.sentences import Sentence, own_sentences
from habitus.privacy import lexicon
from habitus.privacy.grammar import FUNCTION_WORDS

# Past this many sentences that state nothing, a turn is a text about something else.
_MOST_OTHER_SENTENCES = 6
_LONGEST_DETAIL = 8
_LONGEST_VALUE = 4
_SELF = ("i", "im", "id", "ive", "ill")
_FIRM = frozenset("please pls only not max maximum minimum most tops rather instead".split())


class Statement(NamedTuple):
    kind: Literal[
        "preference",
        "request",
        "remark",
        "retraction",
        "correction",
        "limit",
        "forgetting",
        "generaliser",
        "announcement",
        "aside",
    ]
    """A generaliser makes the request or remark before it last, and an announcement the one after it.

    A limit ("just for today") undoes a preference. An aside is of no use, but parts its neighbours.
    """
    text: str = ""
    source: str = ""
    """The whole sentence, which the filter judges too."""
    confidence: float = 0
    is_dependent: bool = False
    """It means nothing without what was said before it."""


def read_turn(content: str, library: Library) -> list[Statement]:
    sentences = own_sentences(content, library)
    if any(sentence.reading.has("roleplay") for sentence in sentences):
        return []
    read = [(sentence.reading, list(read_sentence(sentence))) for sentence in sentences]
    found = [statement for _, statements in read for statement in statements]
    found = _elaborated(list(_with_neighbours(_anchored(found, library), library)), library)
    others = [
        reading for reading, statements in read if all(each.kind != "preference" for each in statements)
    ]
    requests = [library.read(statement.text) for statement in found if statement.kind == "request"]
    floor = EXPLICIT if any(_composes(reading) for reading, _ in read) else _floor(others, requests)
    return [
        statement for statement in found if statement.kind != "preference" or statement.confidence >= floor
    ]


def _anchored(statements: Sequence[Statement], library: Library) -> list[Statement]:
    """Joins what is to last, but cannot stand by itself, to the statement that it depends on."""
    joined: list[Statement] = []
    for statement, following in pairwise([*statements, Statement("aside")]):
        is_generalised = following.kind == "generaliser" and following.confidence >= STATED
        lasts = statement.kind == "preference" or (is_generalised and statement.confidence)
        if statement.is_dependent and lasts and joined and _can_anchor(joined[-1], statement, library):
            statement = _joined(joined.pop(), statement, library)
        joined.append(statement)
    return [statement for statement in joined if statement.kind != "aside"]


def _can_anchor(anchor: Statement, dependent: Statement, library: Library) -> bool:
    if anchor.kind not in ("request", "remark") or not anchor.confidence:
        return anchor.kind == "preference"
    return is_completed_by(
        library.read(anchor.text), library.read(dependent.text), anchor.source == dependent.source
    )


def _joined(anchor: Statement, dependent: Statement, library: Library) -> Statement:
    """Two parts of one sentence keep the words between them."""
    source = anchor.source
    start, end = source.find(anchor.text), source.rfind(dependent.text)
    if source == dependent.source and 0 <= start < end:
        text = source[start : end + len(dependent.text)]
    else:
        text = f"{anchor.text.rstrip('.!')}; {_lowered(library.read(dependent.text))}"
        source = f"{source} {dependent.source}"
    confidence = max(anchor.confidence, dependent.confidence if dependent.kind == "preference" else STATED)
    return Statement("preference", text, source, confidence, anchor.is_dependent)


def _lowered(reading: Reading) -> str:
    """The filter still sees the capital, in the source."""
    first = reading.words[0].text
    is_plain = first.istitle() and reading.plain[0] not in _SELF and lexicon.is_ordinary(first.lower())
    return first.lower() + reading.text[len(first) :] if is_plain else reading.text


def _with_neighbours(statements: Sequence[Statement], library: Library) -> Iterator[Statement]:
    """Lets "here is a rule" reach the next sentence, and keeps "every time" from reaching a complaint."""
    for before, statement in pairwise([Statement("limit"), *statements]):
        is_open = statement.kind in ("request", "remark") and statement.confidence
        if before.kind == "announcement" and is_open and not judging.is_one_off(library.read(statement.text)):
            yield statement._replace(kind="preference", confidence=STATED)
        elif statement.kind == "generaliser" and statement.confidence < STATED and before.kind == "remark":
            if not library.read(before.text).opens("subjects"):
                yield statement
        elif statement.kind != "announcement":
            yield statement
        elif statement is statements[-1] and before.kind == "request":
            yield Statement("generaliser")  # "Sort by width. For future reference."


def _elaborated(statements: Sequence[Statement], library: Library) -> list[Statement]:
    """Joins "I work in metric" and the "kN and mm please" that follows it."""
    joined: list[Statement] = []
    for statement in statements:
        if joined and joined[-1].kind == "preference" and _is_detail(statement, library):
            last = joined.pop()
            text = f"{last.text.rstrip('.!')}; {_continued(library.read(statement.text))}"
            statement = last._replace(text=text, source=f"{last.source} {statement.source}")
        joined.append(statement)
    return joined


def _continued(detail: Reading) -> str:
    """Without the capital that began its sentence, if the word can be no name."""
    first = detail.plain[0]
    is_number = detail.book.rivals.get(first, ("", ""))[0] == "number"
    is_small = detail.opens("manners") or first in FUNCTION_WORDS - {"will"} or is_number
    return detail.text[0].lower() + detail.text[1:] if is_small else detail.text


def _is_detail(statement: Statement, library: Library) -> bool:
    if statement.kind not in ("request", "remark") or not statement.confidence:
        return False
    reading = library.read(statement.text)
    has_verb = reading.book.is_verb(reading.plain[0]) or any(map(reading.has, ("descriptions", "speakers")))
    if len(reading.plain) > _LONGEST_DETAIL or _would_read_as_name(reading):
        return False
    if reading.opens("manners") and not {"it", "them"}.isdisjoint(reading.plain[1:3]):
        return True  # "Leave it out of counts."
    return not _FIRM.isdisjoint(reading.plain[1:]) and not (has_verb or reading.opens("requests"))


def _would_read_as_name(detail: Reading) -> bool:
    """The filter would take "Charcoal" for a name in mid-sentence, and drop the preference with it."""
    word = _continued(detail)[: len(detail.words[0].text)]
    return word.istitle() and lexicon.is_ordinary(word.lower()) and word.lower() not in detail.book.rivals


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
        # "If a clash is under 5 mm, ignore it" takes nothing back.
        is_consequence = start > 0 and sets_the_scene(reading) and main_clause(reading) == rest.gist
        length = _retraction(rest) if start >= begin and not is_consequence else 0
        if length or (start > begin and _is_closing_generaliser(trimmed(rest))):
            yield from _read_parts(reading.cut(begin, start), heading)
            begin = start + length
        if length:
            # "Never mind" drops a request. Only "forget that" reaches what the assistant recalled.
            yield Statement("retraction", rest.text if rest.has("forgetting") else "")
    yield from _read_parts(reading.cut(begin), heading)


def _is_closing_generaliser(rest: Reading) -> bool:
    """It must not begin with the end of an order, as "carry on, that goes for all chats" does."""
    starts = clause_starts(rest)
    first = rest.cut(0, starts[1]) if len(starts) > 1 else rest
    return (
        rest.has("generalisers")
        and _generalises(rest)
        and (first.has("generalisers") or not _unframed(first))
    )


def _read_parts(reading: Reading, heading: Reading | None) -> Iterator[Statement]:
    for part in parts(reading):
        kind, confidence = mood(part), judging.strength(part)
        is_usable = kind is not Mood.QUESTION and judging.has_content(part) and not judging.is_ruled_out(part)
        if kind is not Mood.QUESTION and _announces(part):
            yield Statement("announcement")
        elif kind is not Mood.QUESTION and _generalises(part):
            yield Statement("generaliser", confidence=STATED if part.has("generalisers") else IMPLIED)
        elif kind is not Mood.QUESTION and is_bare_scope(part):
            yield Statement("generaliser", confidence=STATED if part.has("extents") else IMPLIED)
        elif _limits(part):
            yield Statement("limit")
        elif heading and heads_preferences(heading) and is_usable:
            yield _preference(part, heading, max(confidence, STATED))
        elif confidence:
            yield _preference(part, heading, confidence)
        elif judging.is_task(part):
            yield Statement("request", _worded(part), part.source, IMPLIED * is_usable, depends(part))
        elif is_usable:
            yield Statement("remark", part.text, part.source, IMPLIED, depends(part))
        else:
            yield Statement("aside")


def _preference(part: Reading, heading: Reading | None, confidence: float) -> Statement:
    """An item under "Never:" or "For walls:" means nothing without its heading."""
    prefix = ""
    if heading and not heading.has("headings"):
        narrows = judging.has_content(heading) and (heads_preferences(heading) or sets_the_scene(heading))
        if narrows or heading.has("negations") or heading.has("stances"):
            prefix = f"{trimmed(heading).text}: "
    is_dependent = not prefix and depends(part)
    return Statement("preference", prefix + _worded(part), prefix + part.source, confidence, is_dependent)


def heads_preferences(heading: Reading) -> bool:
    return any(map(heading.has, ("headings", "standing", "recurring", "stances")))


def _worded(part: Reading) -> str:
    """The user's own words. "Can you always ...?" loses only what made it a question."""
    length = part.book["requests"].at(part.plain)
    if "?" in part.plain and length and part.book.code == "en":
        return part.cut(length + (word_at(part.plain, length) == "please")).text.rstrip("?! ")
    return part.text


def _announces(part: Reading) -> bool:
    """As "here is a general rule" and "something to remember for later" do."""
    lasts = any(map(part.has, ("standing", "recurring", "headings")))
    return bool(part.opens("announcements")) and lasts and not _unframed(part)


def _generalises(part: Reading) -> bool:
    """As "make that the default", "same for all future reports" and a bare "always" do."""
    own = part.book.without(part.plain, "generalisers", "corrections")
    if part.book["negations"].found_in(own) or speaks_of_self(own, part.book):
        return False
    rest = _unframed(part)
    if part.has("generalisers"):
        is_rule = part.opens("standing") > part.opens("generalisers")
        return len(rest) <= 1 and not is_rule
    if part.book["routines"].found_in(part.book.without(part.gist, "standing", "recurring", "framing")):
        return False  # "Always show the units."
    is_scope = part.plain[0] in ("every", "same") and (part.opens("framing") > 1 or part.has("recurring"))
    return not rest and bool(is_scope or part.opens("recurring") or part.has("standing"))


def _unframed(part: Reading) -> list[str]:
    """The words that do more than say that something lasts."""
    lists = ("generalisers", "announcements", "standing", "recurring", "framing", "filler", "requests")
    return part.book.without(part.gist, *lists, "corrections")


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

"""Finds the signs that a statement is meant to last. The finer tests of grammar apply to English only."""

import re
from collections.abc import Sequence

from habitus.memory.extraction.mood import Mood, main_clause, mood, word_at
from habitus.memory.extraction.phrasebook import Phrasebook, Reading
from habitus.privacy import lexicon
from habitus.privacy.grammar import FUNCTION_WORDS, PREPOSITIONS, is_content

EXPLICIT = 0.9
"""The user said that it lasts."""
STATED = 0.8
"""A habit, a taste, a role, or an order with "always"."""
IMPLIED = 0.6
"""It reads as a rule, but could belong to a task at hand."""

_LONGEST_ROLE = 5
_SAYS_I = re.compile(r"\b(?:i|we|my|our)\b", re.IGNORECASE)
_USED_TO = re.compile(r"\b(?:i|we) used to\b", re.IGNORECASE)
_CALLINGS = ("trade", "training", "profession", "background")
_OBJECTS = frozenset("it that them you him her anything everything".split())
_CONJUNCTIONS = frozenset("when whenever if before that".split())
_SPEAKERS = frozenset("i we im ive id weve".split())
_HEDGES = frozenset("just do usually generally now".split())
_BEFORE_VERB = frozenset("dont do not almost nearly just only".split())
# With "always" these tell of a habit, although "I need" or "I run" alone does not.
_HABITUAL = frozenset(
    "want need keep run put set open give ask try expect require assume take mean cut let".split()
)
_CONVENTIONAL = ("call", "say", "do", "put", "keep", "set")
_BEFORE_ADVERB = frozenset("should must shall you to please and but then , : - be are is".split())


def cue(reading: Reading) -> float:
    """How surely the statement sounds like a lasting preference, or 0."""
    kind = mood(reading)
    if kind is Mood.QUESTION:
        return 0
    if reading.has("standing") or (
        kind is Mood.ORDER and _sets_default(reading.gist[reading.opens("requests") :])
    ):
        return 0 if _is_forecast(reading, kind) else EXPLICIT
    if is_role(reading) or reading.has("traits") or _has_stance(reading) or _replaces_a_habit(reading):
        return STATED
    if reading.opens("circles") and reading.has("customs"):
        return IMPLIED
    if kind is Mood.DESCRIPTION:
        return IMPLIED if _is_custom(reading) else 0
    if _recurs(reading, kind):
        return STATED if _is_habit(reading, kind) else 0
    return IMPLIED if _is_implied(reading, kind) else 0


def is_role(reading: Reading) -> bool:
    """As in "I'm a quantity surveyor" and "structural engineer here"."""
    book, words = reading.book, reading.gist
    if _is_bare_role(words, book):
        return True
    start = reading.opens("roles") or (word_at(words, 0) == "i" and book["roles"].at(words, 1) + 1)
    if start <= 1 and not reading.opens("roles") and "here" not in words[1:4]:
        return False
    if word_at(words, 0) == "as" and not _SAYS_I.search(reading.source):
        return False  # "As a pirate, what would you say?" gives the assistant a role.
    for word in words[start : start + _LONGEST_ROLE]:
        last_part = word.rpartition("-")[2]
        if word in FUNCTION_WORDS or not last_part[:1].isalnum():
            break
        is_person = book.code == "en" and last_part in lexicon.word_set("roles")
        if book["professions"].at([last_part]) or (is_person and word_at(words, start - 1) != "in"):
            return True
    return False


def _is_bare_role(words: list[str], book: Phrasebook) -> bool:
    """With no article: "I am student" and "architect by training"."""
    for start, end in book["professions"].spans(words[:_LONGEST_ROLE]):
        is_trade = word_at(words, end) == "by" and word_at(words, end + 1) in _CALLINGS
        is_own = words[:1] == ["im"] or words[:2] == ["i", "am"]
        lead = [word for word in words[:start] if word not in ("i", "im", "am")]
        if (is_trade or is_own) and not any(
            word in FUNCTION_WORDS or _is_action(word, book) for word in lead
        ):
            return True
    return False


def _is_action(word: str, book: Phrasebook) -> bool:
    return word.endswith("ing") or book.is_verb(word)


def is_standing_fact(reading: Reading) -> bool:
    """As "I'm new to IFC" and "we price in euros" are, and "I'm in a hurry" is not."""
    return (reading.has("facts") or cue(reading) >= STATED) and not reading.has("complaints")


def _replaces_a_habit(reading: Reading) -> bool:
    """The second half of "I used to like long answers, but now I want the figure only"."""
    length = reading.opens("presents")
    if not length or not _USED_TO.search(reading.earlier):
        return False
    rest = reading.cut(length)
    if mood(rest) is not Mood.SELF:
        return "only" in rest.plain
    return "have" not in rest.plain and _is_habit(rest, Mood.SELF)


def _sets_default(words: list[str]) -> bool:
    """As in "make CSV the default"."""
    return "default" in words and not {"make", "set", "be"}.isdisjoint(words[: words.index("default")])


def _is_forecast(reading: Reading, kind: Mood) -> bool:
    """Neither "in the future, cars will fly" nor "I'll be more careful from now on" asks anything."""
    rest = reading.gist[reading.book.skip(reading.gist, "standing") :]
    foretells = not {"will", "ill", "might", "may", "wont", "gonna"}.isdisjoint(rest) or rest[1:3] == [
        "going",
        "to",
    ]
    if foretells and {"want", "need", "use", "using", "work", "working"}.isdisjoint(rest):
        return True
    return kind is not Mood.ORDER and not {"they", "he", "she", "there"}.isdisjoint(rest[:3])


def _has_stance(reading: Reading) -> bool:
    """Not "I love it", but "I like it when ..." and "I like it short"."""
    for words in (reading.gist, [word for word in reading.gist if word not in _HEDGES]):
        for _, end in reading.book["stances"].spans(words):
            target = word_at(words, end)
            goes_on = (
                target in ("it", "everything") and word_at(words, end + 1).isalnum() and len(words) > end + 2
            )
            opens_clause = words[end - 1] in _CONJUNCTIONS
            if reading.book.code != "en" or target not in _OBJECTS or goes_on or opens_clause:
                return True
    return False


def _is_custom(reading: Reading) -> bool:
    """A description that says how things are done: "our reports always go out as PDF"."""
    words = reading.book["recurring"].without(reading.gist)
    is_ours = not {"our", "my"}.isdisjoint(words[:2])
    is_general = reading.has("recurring") and (is_ours or not reading.book["subjects"].at(words))
    return (is_general or words[:2] in (["all", "our"], ["all", "my"])) and reading.book["customs"].found_in(
        words
    )


def _recurs(reading: Reading, kind: Mood) -> bool:
    """Whether "always" belongs to the statement, as it does not in "check that doors always close"."""
    book, words = reading.book, main_clause(reading)
    if len(words) < len(reading.gist) and book["recurring"].found_in(reading.gist[: -len(words)]):
        return True
    opens_with_verb = kind is Mood.ORDER and book.is_verb(word_at(words, book.skip(words, "requests")))
    for start, end in book["recurring"].spans(words):
        before, after = word_at(words, start - 1), word_at(words, end)
        if book.code != "en" or end - start > 1 or not before or before in _SPEAKERS or not after.isalpha():
            return True
        is_embedded = not {"who", "that", "which", "whether"}.isdisjoint(words[max(start - 2, 1) : start])
        is_embedded = is_embedded or (
            "if" in words[max(book["requests"].at(words), 1) : start] and before != "you"
        )
        is_misplaced = (
            opens_with_verb and before not in _BEFORE_ADVERB and after not in PREPOSITIONS | _SPEAKERS
        )
        if not is_embedded and (
            not is_misplaced or words[start] in ("ever", "whenever", "everytime", "anymore")
        ):
            return True
    return False


def _is_habit(reading: Reading, kind: Mood) -> bool:
    """Not "I always forget", "I've never used it" or "never tried that"."""
    book = reading.book
    if book.code != "en":
        return not (reading.has("states") or (kind is Mood.FRAGMENT and reading.has("descriptions")))
    words = book["recurring"].without(main_clause(reading))
    if _tells_of_the_past(reading):
        return False
    if kind is not Mood.SELF:
        first = word_at(words, 0)
        return kind is Mood.ORDER or not (_is_past(first, book) or (first.endswith("ing") and len(words) < 3))
    speaker = next((index for index, word in enumerate(words) if word in _SPEAKERS), None)
    if speaker is None:
        return True
    rest = [word for word in words[speaker + 1 :] if word not in _BEFORE_VERB]
    verb = word_at(rest, 0)
    if words[speaker] in ("ive", "weve") or _is_past(verb, book):
        return False
    if words[speaker] == "id":
        return verb in ("like", "prefer", "rather", "want", "love", "pick", "choose", "take")
    if verb == "have":
        return word_at(rest, 1) not in ("to", "trouble", "problems", "issues") and not _is_past(
            word_at(rest, 1), book
        )
    return (
        verb in _HABITUAL
        or verb == "is"
        or not (book["states"].at([verb]) or book["descriptions"].at([verb]))
    )


def _tells_of_the_past(reading: Reading) -> bool:
    """Whether every "never" is like that of "close the panel, I never opened it"."""
    book, words = reading.book, reading.gist
    return reading.has("recurring") and all(
        word_at(words, start - 1) in ("i", "we") and _is_past(word_at(words, end), book)
        for start, end in book["recurring"].spans(words)
    )


def _is_past(word: str, book: Phrasebook) -> bool:
    return word.endswith("ed") and not book.is_verb(word)


def _is_implied(reading: Reading, kind: Mood) -> bool:
    book, words = reading.book, reading.gist
    if words[:1] == ["should"] and "," not in words:
        return False  # A question without its mark.
    if reading.opens("conditions") or reading.opens("occasions"):
        return kind is Mood.ORDER or reading.has("wishes") or _defines(reading)
    if word_at(words, 0) != "we" and not {"here", "next"}.isdisjoint(words):
        return False
    if words[:2] in (["can", "i"], ["could", "i"]):
        return False  # Only a marker makes "can I have the reports?" last.
    if _has_general_scope(reading) and (kind is Mood.ORDER or reading.has("wishes")):
        return True
    start = book.skip(words, "requests")
    for begin in (0, start):
        if length := book["orders"].at(words, begin):
            return book.code != "en" or _is_general(words[begin : begin + length], words[begin + length :])
    if book["tasks"].at(words, start):
        return False
    if kind is Mood.SELF and not reading.opens("wishes"):
        return _tells_of_practice(main_clause(reading), book)
    is_norm = not {"should", "must"}.isdisjoint(words[1:4]) and not reading.opens("subjects")
    return _is_about_routine(words[start:], book) or (is_norm and kind is Mood.ORDER)


def _has_general_scope(reading: Reading) -> bool:
    """As "for schedules, ..." and "... in your answers" have."""
    words = reading.gist
    for start, end in reading.book["routines"].spans(words):
        is_fronted = word_at(words, end) == "," and start <= 2 and "the" not in words[:start]
        if is_fronted and words[0] in ("for", "in", "on", "with"):
            return True
        if word_at(words, start - 1) == "your" and word_at(words, start - 2) in ("in", "from", "of", "to"):
            return not is_content(word_at(words, end) or ".")
    return False


def _defines(reading: Reading) -> bool:
    """As in "when I say level, I mean storey"."""
    return main_clause(reading)[:2] in (["i", "mean"], ["we", "mean"])


def _is_general(order: Sequence[str], rest: Sequence[str]) -> bool:
    """Whether it holds anywhere, as "don't use emojis" does and "don't move the roof" does not."""
    first = word_at(rest, 0)
    if order[0] in ("stop", "quit"):
        return first.endswith("ing") and word_at(rest, 1) not in _OBJECTS
    if order[0] in _SPEAKERS and first in ("to", "not", "the", "a", "that", "it"):
        return False
    if order[-1] == "before":
        return "the" not in rest
    has_verb = order[0] in ("dont", "do") or order[-1] == "to"
    target = [word for word in rest[has_verb:] if word[0].isalnum()]
    if word_at(target, 0) in _OBJECTS or (has_verb and not target and order[0] != "stick"):
        return False
    is_definite = word_at(target, 0) in ("the", "my") and first not in ("use", "explain", "repeat")
    return not (is_definite and (len(target) <= 4 or target.count("the") > 1))


def _tells_of_practice(words: Sequence[str], book: Phrasebook) -> bool:
    """The simple present tells what someone does as a rule: "I take my coffee black"."""
    verb = next((word for word in words[1:] if word not in _BEFORE_VERB), "")
    if verb in _CONVENTIONAL and word_at(words, 0) == "we" and book["contrasts"].found_in(words[3:]):
        return True  # "We call them levels, not storeys."
    is_present = word_at(words, 0) in ("i", "we") and book.is_verb(verb) and not book["states"].at([verb])
    return is_present and {"it", "that", "them", "you"}.isdisjoint(words)


def _is_about_routine(words: Sequence[str], book: Phrasebook) -> bool:
    """As "keep answers short" and "I want CSV exports" are, and "I need areas for the roof" is not."""
    wish = book["wishes"].at(words)
    words = words[: words.index(",")] if "," in words else words
    for start, end in book["routines"].spans(words[: wish + 4]):
        modifiers, after = words[wish or 1 : start], word_at(words, end)
        if any(word in FUNCTION_WORDS - {"all", "your", "my"} or word.isdigit() for word in modifiers):
            continue
        if after.isalnum():
            return (
                after not in ("of", "for", "about", "on", "from", "that", "per") and "the" not in words[end:]
            )
        return bool(wish and modifiers) and words[0] != "give"
    return False

"""Weighs the signs that a statement lasts against all that can rule it out."""

from habitus.memory.extraction.cues import STATED, cue, is_standing_fact
from habitus.memory.extraction.mood import Mood, main_clause, mood, sets_the_scene, word_at
from habitus.memory.extraction.phrasebook import Reading
from habitus.privacy import lexicon
from habitus.privacy.grammar import is_content

_FORMAL = ("standing", "recurring", "stances", "requests", "lead_ins", "negations", "filler", "changes")
_FAULTY = ("failed", "failing", "missing", "blank", "broken", "error")
_ANAPHORS = ("it", "them", "that", "those")


def strength(reading: Reading) -> float:
    """How surely the statement is a lasting preference, or 0."""
    found = max(cue(without_reason(reading)), STATED * _follows_from_a_fact(reading))
    return found if found and has_content(reading) and not is_ruled_out(reading) else 0


def _follows_from_a_fact(reading: Reading) -> bool:
    """As the order does in "I'm new to IFC, so spell out the acronyms"."""
    if reading.book.code != "en" or "?" in reading.plain:
        return False
    for index, word in enumerate(reading.plain[2:-1], 2):
        if word in ("so", ","):
            fact, order = reading.cut(0, index), reading.cut(index + 1)
            if (word == "so" or _sets_a_manner(order)) and is_instruction(order) and is_standing_fact(fact):
                return True
    return False


def _sets_a_manner(reading: Reading) -> bool:
    return bool(reading.book["manners"].at(reading.gist, reading.opens("requests")))


def is_instruction(reading: Reading) -> bool:
    """Whether it is an order that could be followed again and again."""
    is_order = mood(reading) is Mood.ORDER or bool(reading.opens("negations")) or _sets_a_manner(reading)
    is_repeatable = reading.has("conditions") or reading.has("contrasts") or not is_one_off(reading)
    return is_order and is_repeatable and "again" not in reading.plain


def leans_back(reading: Reading) -> bool:
    """Whether it is about something that only an earlier clause names: "I never read them"."""
    words = [word for word in reading.gist if word[0].isalnum()]
    rest = reading.book.without(words, *_FORMAL)
    return word_at(words, len(words) - 1) in _ANAPHORS and len(rest) <= 2 and mood(reading) is Mood.SELF


def has_content(reading: Reading) -> bool:
    """Whether it would mean something in an overlay, as "never do that again" would not."""
    rest = set(reading.book.without(reading.gist, *_FORMAL)) - {"again", "so", "way", "lot"}
    if len(rest) == 1 and leans_back(reading) and reading.book.is_verb(*rest):
        return False
    is_activity = reading.has("stances") and "to" in reading.plain[:-2]  # "I like to work out."
    return bool(rest) or is_activity or (reading.has("recurring") and reading.has("routines"))


def is_task(reading: Reading) -> bool:
    """Whether it asks for something to be done or answered."""
    return mood(reading) in (Mood.ORDER, Mood.QUESTION) or is_one_off(reading)


def is_one_off(reading: Reading) -> bool:
    book, words = reading.book, reading.gist
    return bool(book["tasks"].at(words, book.skip(words, "requests")))


def is_temporary(reading: Reading) -> bool:
    marked = reading.book["standing"].places(reading.gist)
    words = ["always" if index in marked else word for index, word in enumerate(reading.gist)]
    words = [word for word in words if word[0].isalnum()]
    return reading.book["temporary"].found_in(words) or words[-2:] == ["for", "this"]


def is_ruled_out(reading: Reading) -> bool:
    """Whether it is for now only, someone else's, a figure of speech or about something on the screen."""
    main = without_reason(reading)
    is_order = (mood(main) is Mood.ORDER and not main.has("stances")) or main.has("standing")
    return (
        is_temporary(reading)
        or _is_anothers(main)
        or _is_about_a_trade(main)
        or _is_idiom(main)
        or _points(main)
        or (_complains(main) and not is_order)
    )


def _is_anothers(reading: Reading) -> bool:
    """Nobody else speaks in "it would help if you told me" or in "unless the model says otherwise"."""
    book = reading.book
    words = book["standing"].without(reading.gist)
    asked = book.skip(words, "requests", "recurring") if reading.opens("requests") else -1
    return any(start != asked for start, _ in book["others"].spans(words))


def _complains(reading: Reading) -> bool:
    """A fault may be what a rule is about: "when a value is missing", "the failed checks first"."""
    book = reading.book
    words = main_clause(reading) if reading.opens("occasions") else reading.gist
    marked = book["recurring"].places(words)
    return any(
        start not in marked and not (words[start] in _FAULTY and is_content(word_at(words, end) or "."))
        for start, end in book["complaints"].spans(words)
    )


def without_reason(reading: Reading) -> Reading:
    """The reason for a preference may well be a complaint, or another's wish."""
    plain, book = reading.plain, reading.book
    for index in range(2, len(plain) - 1):
        has_subject = book["subjects"].at(plain, index + 1) or plain[index + 1] in ("my", "our")
        has_subject = has_subject or plain[index + 1 : index + 3] == ["i", "dont"]
        if plain[index] == "as" and plain[index + 1] in ("a", "an"):
            continue  # "I work as a surveyor."
        is_mark = plain[index] in (",", "-", "–", "—", "(", "as")
        if has_subject if is_mark else book["reasons"].at(plain, index):
            before = reading.cut(0, index)
            is_condition = before.opens("recurring") and (sets_the_scene(before) or not has_content(before))
            if main_clause(before) == before.gist and not is_condition and cue(before):
                return before
    return reading


def _is_about_a_trade(reading: Reading) -> bool:
    """As "architects usually model to the centre line" is."""
    book, words = reading.book, reading.gist
    if book.code != "en" or not book["recurring"].at(words, 1) or book["customs"].found_in(words):
        return False
    is_people = words[0].endswith("s") and words[0][:-1] in lexicon.word_set("roles")
    return is_people and book.is_verb(word_at(words, 2))


def _is_idiom(reading: Reading) -> bool:
    """Inside a longer phrase it is none: "always been" in "I've always been a dog person"."""
    book, words = reading.book, reading.gist
    meant = {index for name in ("standing", "stances", "traits") for index in book[name].places(words)}
    spans = (span for span in book["idioms"].spans(words) if not _is_noun(words, *span))
    return any(not meant.issuperset(range(*span)) for span in spans)


def _is_noun(words: list[str], start: int, end: int) -> bool:
    """As the last word of "I prefer a no to a vague maybe" is."""
    is_last = not word_at(words, end).isalnum()
    return (
        words[start:end] == ["maybe"] and is_last and words[max(start - 4, 0) : start - 1][-2:] == ["to", "a"]
    )


def _points(reading: Reading) -> bool:
    book = reading.book
    words = book["reversals"].without(book["standing"].without(reading.gist))
    # "In this office" and "this goes for all" point at nothing on the screen.
    own = book["speakers"].places(words) | book["generalisers"].places(words)
    for start, end in book["pointers"].spans(words):
        if start not in own and not _is_explained(reading, words, start, end):
            return True
    return False


def _is_explained(reading: Reading, words: list[str], start: int, end: int) -> bool:
    """In "tables are easier, so use those from now on", the sentence itself says which."""
    if reading.book["facts"].found_in(words[:end]) and not is_content(word_at(words, end) or "."):
        return True
    if {",", "so"}.isdisjoint(words[3:start]):
        return False
    after = word_at(words, end) or "."
    is_pronoun = words[end - 1] in ("one", "ones") or (end - start == 1 and not is_content(after))
    return reading.has("standing") or is_pronoun

"""Weighs the signs that a statement lasts against all that can rule it out."""

from habitus.memory.extraction.cues import cue
from habitus.memory.extraction.mood import Mood, main_clause, mood, word_at
from habitus.memory.extraction.phrasebook import Reading
from habitus.privacy import lexicon

_FORMAL = ("standing", "recurring", "stances", "requests", "lead_ins", "negations", "filler", "changes")


def strength(reading: Reading) -> float:
    """How surely the statement is a lasting preference, or 0."""
    found = cue(without_reason(reading))
    return found if found and has_content(reading) and not is_ruled_out(reading) else 0


def has_content(reading: Reading) -> bool:
    """Whether it would mean something in an overlay, as "never do that again" would not."""
    rest = set(reading.book.without(reading.gist, *_FORMAL)) - {"again", "so", "way", "lot"}
    is_activity = reading.has("stances") and "to" in reading.plain[:-2]  # "I like to work out."
    return bool(rest) or is_activity or (reading.has("recurring") and reading.has("routines"))


def is_task(reading: Reading) -> bool:
    """Whether it asks for something to be done or answered."""
    return mood(reading) in (Mood.ORDER, Mood.QUESTION) or is_one_off(reading)


def is_one_off(reading: Reading) -> bool:
    book, words = reading.book, reading.gist
    return bool(book["tasks"].at(words, book.skip(words, "requests")))


def is_temporary(reading: Reading) -> bool:
    words = [word for word in reading.book["standing"].without(reading.gist) if word[0].isalnum()]
    return reading.book["temporary"].found_in(words) or words[-2:] == ["for", "this"]


def is_ruled_out(reading: Reading) -> bool:
    """Whether it is for now only, someone else's, a figure of speech or about something on the screen."""
    main = without_reason(reading)
    is_order = (mood(main) is Mood.ORDER and not main.has("stances")) or main.has("standing")
    return (
        is_temporary(reading)
        or main.has("others")
        or _is_about_a_trade(main)
        or _is_idiom(main)
        or _points(main)
        or (main.has("complaints") and not is_order)
    )


def without_reason(reading: Reading) -> Reading:
    """The reason for a preference may well be a complaint, or another's wish."""
    plain, book = reading.plain, reading.book
    for index in range(2, len(plain) - 1):
        has_subject = book["subjects"].at(plain, index + 1) or plain[index + 1] in ("my", "our")
        if plain[index] == "as" and plain[index + 1] in ("a", "an"):
            continue  # "I work as a surveyor."
        is_mark = plain[index] in (",", "-", "–", "—", "(", "as")
        if has_subject if is_mark else book["reasons"].at(plain, index):
            before = reading.cut(0, index)
            if main_clause(before) == before.gist and cue(before):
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
    return any(not meant.issuperset(range(*span)) for span in book["idioms"].spans(words))


def _points(reading: Reading) -> bool:
    book = reading.book
    words = book["reversals"].without(book["standing"].without(reading.gist))
    own = book["speakers"].places(words)  # "In this office" points at nothing on the screen.
    first = next((start for start, _ in book["pointers"].spans(words) if start not in own), None)
    # In "tables are easier, so use those from now on", the sentence itself says which.
    return first is not None and not ("," in words[3:first] and reading.has("standing"))

"""Finds what cannot stand by itself in an overlay. These tests of grammar apply to English only."""

from habitus.memory.extraction.mood import Mood, mood, word_at
from habitus.memory.extraction.phrasebook import Reading
from habitus.privacy.words import split_words

_MARKERS = ("standing", "recurring", "requests", "lead_ins", "changes", "norms", "filler")
_PRONOUNS = ("it", "them", "they", "these", "those")
_BREAKS = frozenset(", ; : - – — and but so".split())
# After "it", these bring what it stands for: "I hate it when you guess".
_POSTPONED = frozenset("when whenever if that".split())
_NARROWING = ("never", "not", "mostly", "mainly", "primarily", "usually", "normally", "typically", "often")
# Values of these kinds do not say what they are for, as "metric" and "CSV" do.
_QUALITIES = ("colour", "brightness", "position", "side", "size", "weight", "direction", "number")
_OF_ALL_OUTPUT = ("format", "system", "length", "language", "spelling", "currency")
_SCOPE_SUBJECTS = ("that", "this", "it", "which", "the", "same", "rule", "one")
_SCOPE_OPENERS = ("for", "in", "on", "across", "every", "everything", "everywhere")
_LONGEST_ELLIPSIS = 2


def depends(part: Reading) -> bool:
    """Whether it needs what was said before it."""
    tests = (_has_loose_pronoun, _is_elliptical, _is_bare_quality, _is_bare_list, _lacks_its_object)
    return part.book.code == "en" and any(test(part) for test in tests)


def is_completed_by(earlier: Reading, dependent: Reading, is_same_sentence: bool) -> bool:
    """Whether what is no preference makes one with it. What may tell of people or of a fault does not."""
    if word_at(dependent.gist, 0) not in (*_NARROWING, "always") or not _is_verbless(dependent):
        return is_same_sentence and {"they", "them"}.isdisjoint(dependent.plain)
    is_contrast = is_same_sentence and bool(dependent.opens("contrasts"))
    return not earlier.opens("subjects") and (is_contrast or not earlier.has("descriptions"))


def is_bare_scope(part: Reading) -> bool:
    """Whether it says only where something holds: "applies to everything we do together"."""
    book, words = part.book, part.gist
    if book.code != "en" or not any(map(part.has, ("standing", "recurring", "generalisers"))):
        return False
    start = next((index for index, word in enumerate(words) if word not in _SCOPE_SUBJECTS), 0)
    if book["extents"].at(words, start) and {",", ":", ";"}.isdisjoint(words):
        return True
    if word_at(words, 0) not in _SCOPE_OPENERS or {"want", "need", "use", "prefer"}.intersection(words):
        return False
    return not book.without(words, "standing", "recurring", "framing", "scopes")


def _has_loose_pronoun(part: Reading) -> bool:
    """As in "always put it on the right", where nothing but a verb comes before the pronoun."""
    book, words = part.book, part.gist
    index = next((index for index, word in enumerate(words) if word in _PRONOUNS), None)
    if index is None or _is_dummy(part, index):
        return False
    opening = book.skip(words, "standing", "recurring", "requests")
    before = book.without(words[:index], *_MARKERS, "stances", "negations")
    if len(before) > 1 or (before and not _BREAKS.isdisjoint(words[opening:index])):
        return False
    return all(book.is_verb(word) or word.endswith("ing") for word in before)


def _is_dummy(part: Reading, index: int) -> bool:
    """Whether the pronoun points at nothing earlier, as in "keep it brief" and "these days"."""
    book, words = part.book, part.gist
    after = word_at(words, index + 1)
    phrases = ("standing", "requests", "stances", "traits", "reversals", "circles", "customs")
    if any(start <= index < end for name in phrases for start, end in book[name].spans(words)):
        return True
    if word_at(words, index - 1) == "call" and part.has("contrasts"):
        return True  # "Call them storeys, not floors."
    if after in ("in", "as") and book.rivals.get(word_at(words, index + 2), ("", ""))[0] in _OF_ALL_OUTPUT:
        return True  # "I want it as CSV."
    if words[index] != "it":
        return after in ("who", "with", "that")
    is_subject = index == book.skip(words, "standing", "recurring") or word_at(words, index - 1) == "find"
    is_postponed = after in _POSTPONED or (is_subject and not (_POSTPONED | {"to"}).isdisjoint(words[index:]))
    return is_postponed or bool(book["styles"].at(words, index + 1))


def _is_elliptical(part: Reading) -> bool:
    """As "never kilos" and "mostly ductwork" are: they narrow something, and have no verb."""
    book, words = part.book, part.gist
    follows = bool(book.without([word.plain for word in split_words(part.earlier)], "lead_ins"))
    if not (word_at(words, 0) in _NARROWING or (follows and word_at(words, 0) == "always")):
        return False
    if part.has("stances") or part.has("traits"):
        return False
    length = len([word for word in words[1:] if word[0].isalnum()])
    return _is_verbless(part) and (follows or length <= _LONGEST_ELLIPSIS)


def _is_verbless(part: Reading) -> bool:
    """A value may be spelled like a verb: "never gross"."""
    return mood(part) is Mood.FRAGMENT or word_at(part.gist, 1) in part.book.rivals


def _is_bare_quality(part: Reading) -> bool:
    """As in "white from now on"."""
    book = part.book
    rest = book.without(part.gist, "standing", "recurring", "requests", "changes", "norms")
    return len(rest) == 1 and book.rivals.get(rest[0], ("", ""))[0] in _QUALITIES


def _is_bare_list(part: Reading) -> bool:
    """As the examples "storey, colour, metre" are."""
    words = [word for word in part.plain if word not in ".!"]
    is_marked = part.has("standing") or part.has("recurring")
    return len(words) >= 5 and set(words[1::2]) == {","} and not is_marked


def _lacks_its_object(part: Reading) -> bool:
    """As "remind me before each export" and "avoid for large models" do."""
    start = part.book.skip(part.gist, "standing", "recurring", "requests")
    rest = part.gist[start:]
    if rest[:2] == ["avoid", "for"] and word_at(rest, 2) not in ("loops", "loop"):
        return True
    is_timed = word_at(rest, 2) in ("before", "after", "every", "each")
    return rest[:2] == ["remind", "me"] and is_timed and {"to", "that", "about", "of"}.isdisjoint(rest)

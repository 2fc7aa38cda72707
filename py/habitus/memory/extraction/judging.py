"""Judges whether one statement is a lasting preference, and how surely."""

from collections.abc import Sequence
from enum import Enum, auto

from habitus.memory.extraction.phrasebook import Phrasebook, Reading
from habitus.privacy import lexicon
from habitus.privacy.grammar import DETERMINERS, FUNCTION_WORDS, PREPOSITIONS
from habitus.privacy.words import Phrases

EXPLICIT = 0.9
"""The user said that it lasts."""
STATED = 0.8
"""A habit, a taste, a role, or an order with "always"."""
IMPLIED = 0.6
"""It reads as a rule, but could belong to a task at hand."""

_OBJECT_PRONOUNS = ("it", "that", "them", "you", "him", "her", "anything", "everything")
_LONGEST_ROLE = 5
_CUSTOMS = Phrases(
    [
        "is|are|go|goes out|done|given|issued|delivered|measured|reported|exported|shown|written? in|as",
        "is|are|get|gets grouped|sorted|rounded|classified|named|numbered|coloured|colored",
        "team|office|firm|practice|company|studio uses|works|delivers|follows|issues",
    ]
)


class Mood(Enum):
    ORDER = auto()
    SELF = auto()
    FRAGMENT = auto()
    DESCRIPTION = auto()
    QUESTION = auto()


def mood(reading: Reading) -> Mood:
    book, words = reading.book, reading.gist
    asks = "?" in words
    if book["questions"].at(words) and not book["requests"].at(words):
        return Mood.QUESTION
    words = _main_clause(words, book)
    start = book.skip(words, "standing", "recurring")
    if book["requests"].at(words, start):
        asked = words[book.skip(words, "requests") :]
        return (
            Mood.QUESTION
            if book["questions"].at(asked) or asked[:1] in (["explain"], ["confirm"])
            else Mood.ORDER
        )
    if asks:
        return Mood.QUESTION
    rest = words[start:]
    if book["speakers"].at(rest) and (rest[0] not in ("my", "our") or reading.has("standing")):
        return Mood.SELF
    if book["orders"].at(rest) or (rest and book.is_verb(rest[0]) and not book["descriptions"].at(rest, 1)):
        return Mood.ORDER
    return _mood_of_subject(rest, book)


def _mood_of_subject(words: Sequence[str], book: Phrasebook) -> Mood:
    """Of what opens with a thing: "areas should be net", "areas in m2", "areas come out wrong"."""
    head = words[: words.index(",")] if "," in words else words
    if book["norms"].found_in(head):
        return Mood.ORDER
    if book["speakers"].found_in([word for word in words if word not in ("my", "our")]):
        return Mood.SELF
    if book["subjects"].at(head) or head[:1] in (["my"], ["our"]) or book["descriptions"].found_in(head):
        return Mood.DESCRIPTION
    after_cue = [end for _, end in book["recurring"].spans(head) if end < len(head)]
    has_verb = any(_is_inflected(head[index], book) for index in (1, *after_cue) if index < len(head))
    return (
        Mood.DESCRIPTION
        if has_verb and words[0] not in FUNCTION_WORDS and not words[0].endswith("ing")
        else Mood.FRAGMENT
    )


def _is_inflected(word: str, book: Phrasebook) -> bool:
    return word.endswith("s") and word != "goes" and (book.is_verb(word[:-1]) or book.is_verb(word[:-2]))


def _main_clause(words: list[str], book: Phrasebook) -> list[str]:
    """Without what sets the scene: "for walls, ...", "whenever I export, ..."."""
    is_fronted = words and (
        words[0] in PREPOSITIONS or words[0] in ("if", "when", "unless") or book["conditions"].at(words)
    )
    opener = max(book["recurring"].at(words), book["standing"].at(words))
    is_clause = (
        opener
        and words[0] not in ("always", "never")
        and words[opener : opener + 1] in (["i"], ["you"], ["we"])
    )
    is_clause = is_clause and words[opener - 1] in ("time", "whenever", "everytime", "anytime")
    if not (is_fronted or is_clause):
        return words
    if "," in words[:-1]:
        return words[words.index(",") + 1 :]
    for index in range(opener + 2, len(words)):
        follows_subject = words[index - 1] in ("i", "you", "we", "to") or words[index - 1] in DETERMINERS
        starts = (
            book["requests"].at(words, index) or book["orders"].at(words, index) or book.is_verb(words[index])
        )
        if words[index] in ("it", "i", "we") or (starts and not follows_subject):
            return words[index:]
    return words


def is_role(reading: Reading) -> bool:
    """As in "I'm a quantity surveyor"."""
    book, words = reading.book, reading.gist
    start = next((end for begin, end in book["roles"].spans(words) if words[:begin] in ([], ["i"])), None)
    if start is None:
        return False
    for index in range(start, min(start + _LONGEST_ROLE, len(words))):
        word = words[index].rpartition("-")[2]
        if word in FUNCTION_WORDS or not word[:1].isalnum():
            break
        is_person = book.code == "en" and words[start - 1] != "in" and word in lexicon.word_set("roles")
        if is_person or book["professions"].at([word]):
            return True
    return False


def is_task(reading: Reading) -> bool:
    """Whether it asks for something to be done or answered now."""
    book, words = reading.book, reading.gist
    return mood(reading) in (Mood.ORDER, Mood.QUESTION) or bool(
        book["tasks"].at(words, book.skip(words, "requests"))
    )


def is_temporary(reading: Reading) -> bool:
    return reading.book["temporary"].found_in(reading.book["standing"].without(reading.gist))


def is_ruled_out(reading: Reading) -> bool:
    """Whether it is for now only, someone else's, a figure of speech or about something on the screen."""
    main = without_reason(reading)
    unmarked = reading.book["standing"].without(main.gist)
    is_order = mood(main) is Mood.ORDER and not main.has("stances")
    return (
        is_temporary(reading)
        or main.has("others")
        or main.book["idioms"].found_in(unmarked if main.has("standing") else _without_tastes(main))
        or (main.has("complaints") and not is_order and not main.has("standing"))
        or main.book["pointers"].found_in(unmarked)
    )


def _without_tastes(reading: Reading) -> list[str]:
    """ "I like to make bread" is a taste, and "I'd like to make a booking" is not."""
    words, book = reading.gist, reading.book
    return words if "would" in words or "id" in words or book.code != "en" else book["stances"].without(words)


def without_reason(reading: Reading) -> Reading:
    """Without its reason, which may well be a complaint or another's wish."""
    plain, book = reading.plain, reading.book
    for index in range(2, len(plain) - 1):
        is_reason = book["reasons"].at(plain, index) and (
            plain[index] != "as" or book["subjects"].at(plain, index + 1)
        )
        is_remark = plain[index] in (",", "-", "–", "—", "(") and (
            book["subjects"].at(plain, index + 1) or plain[index + 1] in ("my", "our")
        )
        before = reading.cut(0, index)
        if (is_reason or is_remark) and _main_clause(before.gist, book) == before.gist and _cue(before):
            return before
    return reading


def strength(reading: Reading) -> float:
    """How surely the statement is a lasting preference, or 0."""
    found = _cue(without_reason(reading))
    return found if found and has_content(reading) and not is_ruled_out(reading) else 0


def has_content(reading: Reading) -> bool:
    lists = ("standing", "recurring", "stances", "requests", "lead_ins", "negations", "filler", "changes")
    rest = set(reading.book.without(reading.gist, *lists)) - {"again", "so", "way", "lot"}
    return bool(rest) or (reading.has("stances") and "to" in reading.plain[:-2])  # "I like to work out."


def _cue(reading: Reading) -> float:
    kind = mood(reading)
    if kind is Mood.QUESTION:
        return 0
    if reading.has("standing"):
        return EXPLICIT if not _is_forecast(reading, kind) else 0
    if is_role(reading) or _has_stance(reading):
        return STATED
    if kind is Mood.DESCRIPTION:
        return IMPLIED if _is_custom(reading) else 0
    if _recurs(reading):
        return STATED if _is_habit(reading, kind) else 0
    return IMPLIED if _is_implied(reading, kind) else 0


def _is_forecast(reading: Reading, kind: Mood) -> bool:
    """ "In the future, cars will fly" and "I'll be more careful from now on" ask nothing of the assistant."""
    book, words = reading.book, reading.gist
    rest = words[book.skip(words, "standing") :]
    foretells = not {"will", "ill", "might", "may", "wont"}.isdisjoint(rest) and not {
        "want",
        "need",
        "use",
        "using",
    } & set(rest)
    return (
        foretells
        or (kind is not Mood.ORDER and not {"they", "he", "she", "there"}.isdisjoint(rest[:3]))
        or rest[:2] == ["it", "is"]
    )


def _has_stance(reading: Reading) -> bool:
    book = reading.book
    words = [word for word in reading.gist if word not in ("just", "do", "usually", "generally", "now")]
    for form in (reading.gist, words):
        for _, end in book["stances"].spans(form):
            following = form[end : end + 2]
            is_pointed = following[:1] and following[0] in _OBJECT_PRONOUNS and book.code == "en"
            if (
                not is_pointed
                or following[1:] in (["when"], ["if"])
                or (following[0] in ("it", "everything") and len(form) > end + 2)
            ):
                return True
    return False


def _is_custom(reading: Reading) -> bool:
    """ "Our reports always go out as PDF" says how things are done."""
    words = reading.book["recurring"].without(reading.gist)
    is_ours = words[0] in ("our", "my") or not reading.book["subjects"].at(words)
    says_how = _CUSTOMS.found_in(words)
    return reading.has("recurring") and is_ours and says_how


def _is_habit(reading: Reading, kind: Mood) -> bool:
    book, words = reading.book, reading.gist
    if book.code != "en":
        return not (reading.has("states") or (reading.has("descriptions") and kind is Mood.FRAGMENT))
    rest = book["recurring"].without(_main_clause(words, book))
    if kind is not Mood.SELF:
        verb = next(iter(rest[book.skip(rest, "requests") :]), "")
        return not (verb.endswith("ed") and verb not in ("need", "embed") and kind is Mood.FRAGMENT)
    speaker = next(
        (index for index, word in enumerate(rest) if word in ("i", "we", "im", "ive", "id", "weve")), None
    )
    if speaker is None:
        return True
    verb, *following = [
        word
        for word in rest[speaker + 1 :]
        if word not in ("dont", "do", "not", "almost", "nearly", "just", "only")
    ] or [""]
    if verb in (
        "want",
        "need",
        "keep",
        "run",
        "put",
        "set",
        "open",
        "give",
        "ask",
        "try",
        "expect",
        "require",
        "have",
        "assume",
    ):
        return verb != "have" or following[:1] not in (
            ["to"],
            ["trouble"],
            ["problems"],
            ["issues"],
            ["this"],
        )
    is_past = (verb.endswith("ed") and not book.is_verb(verb)) or rest[speaker] in ("ive", "weve")
    return not (is_past or book["states"].at([verb]) or (book["descriptions"].at([verb]) and verb != "take"))


def _is_implied(reading: Reading, kind: Mood) -> bool:
    book, words = reading.book, reading.gist
    if book["conditions"].at(words):
        return kind is Mood.ORDER or book["wishes"].found_in(words)
    start = book.skip(words, "requests")
    for begin in (0, start):
        if length := book["orders"].at(words, begin):
            return _is_general(words[begin:], length, book)
    if book["tasks"].at(words, start):
        return False
    if kind is Mood.SELF and not book["wishes"].at(words):
        verb = next((word for word in words[1:] if word not in ("dont", "do", "not", "only")), "")
        is_present = words[0] in ("i", "we") and book.is_verb(verb) and not book["states"].at([verb])
        return is_present and not any(word in _OBJECT_PRONOUNS[:4] for word in words)
    is_routine = _is_about_routine(words[start:], book)
    is_norm = not {"should", "must"}.isdisjoint(words[1:4]) and not book["subjects"].at(words)
    return is_routine or (is_norm and words[0] not in ("i", "we"))


def _is_about_routine(words: Sequence[str], book: Phrasebook) -> bool:
    """ "Keep answers short" and "I want CSV exports", but not "give me examples of verbs"."""
    wish = book["wishes"].at(words)
    for start, end in book["routines"].spans(words[: wish + 4]):
        before, after = words[wish:start], words[end : end + 1]
        if any(
            word in FUNCTION_WORDS - {"all", "your", "my"} or word.isdigit() for word in before[not wish :]
        ):
            continue
        says_how = (
            bool(after)
            and after[0][0].isalnum()
            and after[0] not in ("of", "for", "about", "on", "from", "that")
        )
        return says_how or bool(wish and before and not after[:1] == ["for"] and words[0] != "give")
    return False


def _recurs(reading: Reading) -> bool:
    """Not in "a friend who is always late"."""
    words = reading.gist
    return any(
        end - start > 1
        or {"who", "that", "which"}.isdisjoint(words[max(start - 2, 1) : start])
        or words[start - 1] in ("i", "we")
        for start, end in reading.book["recurring"].spans(words)
    )


def _is_general(words: Sequence[str], length: int, book: Phrasebook) -> bool:
    """ "Don't use emojis" holds anywhere. "Don't delete it" and "don't move the roof" do not."""
    if book.code != "en":
        return True
    rest = list(words[length:])
    if words[0] in ("stop", "quit"):
        return bool(rest) and rest[0].endswith("ing") and rest[1:2] not in (["it"], ["that"], ["them"])
    if words[0] in ("i", "we", "id", "wed") and rest[:1] in (
        ["to"],
        ["not"],
        ["the"],
        ["a"],
        ["that"],
        ["it"],
    ):
        return False
    has_verb = words[0] in ("dont", "do") or words[length - 1] == "to"
    target = rest[1:] if has_verb else rest
    if target[:1] and target[0] in _OBJECT_PRONOUNS:
        return False
    is_brief = len([word for word in target if word[0].isalnum()]) <= 4
    is_definite = target[:1] in (["the"], ["my"]) and rest[0] not in ("use", "explain", "repeat")
    return not (is_brief and is_definite) and (bool(target) or not has_verb)

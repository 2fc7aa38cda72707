"""Finds a name such as Hope or Mark by what the sentence has it do, where a capital cannot tell."""

from habitus.privacy import lexicon
from habitus.privacy.grammar import DETERMINERS, FUNCTION_WORDS, PRONOUNS, is_content
from habitus.privacy.sentence import Sentence
from habitus.privacy.words import Phrases, folded_set, listed

_OPENS_CLAUSE = folded_set(". , ; : - ( and but so because since as if when unless way how what until")
ADVERBS = folded_set("always never usually also just only often still")
_IRREGULAR_PAST = folded_set("taught told left made gave sent wrote built chose drew took said did")
# After one of these, "checks" is a verb, as it is not in "mark checks in red".
_OBJECTS = DETERMINERS - {"that"} | PRONOUNS | folded_set("off")
# Things do these too.
_OF_THINGS = folded_set("is means beats makes gives suits looks helps hurts drives keeps puts annoys relaxes")
_OF_PARTIES = folded_set("""
gets receives pays owns requires expects demands accepts
prüft bekommt braucht möchte verlangt veut reçoit vérifie quiere recibe revisa
""")
_CHOSE = folded_set("picked chose suggested sent gave wrote showed designed recommended prefers likes")
_MADE = Phrases(["set|put|drew|came up|together"])
_COMPANIONS = folded_set("dog cat puppy horse kid baby mum mom dad uncle aunt cousin neighbour neighbor mate")
_GETS_A_COPY = Phrases(["get|gets|receive|receives a copy"])
_DOES_AS_PERSON = Phrases(
    listed("""
    is|was my name, is|was the one, on _? leave|holiday,
    from|in accounts|finance|sales|it|hr|legal|marketing|planning|procurement, from the _? office|team|site,
    cant|cannot|doesnt|wont open|read|use|like|want|accept, to be copied|told|asked|informed|notified
    """)
)
_DONE_TO_PERSON = Phrases(
    listed("""
    in the loop, in|on copy|cc, to sign|approve|review|confirm, posted|informed, for approval|sign-off
    """)
)
_BEFORE_PERSON = Phrases(
    listed("""
    im|am, this is, its, wait|waiting for|on, it|them|things|everything by|past,
    bother|disturb|trust|meet|phone|message|warn, sign my|the|all emails|reports|letters,
    approved|checked|reviewed|made by
    """)
)
_LONGEST_LEAD = 4
_TITLES = folded_set("approver assignee recipient contact lead pm qs coordinator modeller")


def acts_as_person(sentence: Sentence, index: int) -> bool:
    """Of a word that is also a name, with no article before it."""
    has_surname = is_content(sentence.at(index + 1)) and sentence.at(index + 1) in lexicon.word_set(
        "namesakes"
    )
    has_surname = has_surname and sentence.at(index) in lexicon.word_set("likely_names")
    return _acts(sentence, index, index + 1) or (has_surname and _acts(sentence, index, index + 2))


def acts_as_party(sentence: Sentence, index: int) -> bool:
    """Of any first word, since any word can name a firm: "Summit is our client"."""
    word = sentence.at(index)
    if sentence.at(index - 1) != "." or not is_content(word) or _names_a_role(word.removesuffix("s")):
        return False
    rest = [other for other in sentence.plain[index + 1 :] if other not in ADVERBS]
    if _GETS_A_COPY.found_in(rest[: _LONGEST_LEAD + 1]):
        return True
    if sentence.is_known(index) or word.endswith("ing") or not rest:
        return False
    is_described = rest[0] == "is" and sentence.at(index + 2) in ("our", "the")
    return rest[0] in _OF_PARTIES or (is_described and _is_role(sentence, index + 2))


def chose_it(sentence: Sentence, index: int) -> bool:
    """Whether the words there end a phrase such as "the colours august picked"."""
    length = _MADE.at(sentence.plain, index) or int(sentence.at(index) in _CHOSE)
    return bool(length) and not is_content(sentence.at(index + length))


def _acts(sentence: Sentence, index: int, end: int) -> bool:
    before = sentence.at(index - 1)
    if before in _OPENS_CLAUSE and _is_subject(sentence, end):
        return True
    if before in (".", "because") and sentence.at(end) == "and" and sentence.at(end + 1) in ("i", "me"):
        return True
    if chose_it(sentence, end) or (before in _COMPANIONS and sentence.at(index - 2) in ("my", "our")):
        return True
    if before in ("way", "how") and _is_inflected_verb(sentence.at(end)) and sentence.at(end + 1) in ".,!":
        return True  # "The way heather writes."
    if _DONE_TO_PERSON.at(sentence.plain, end) or (sentence.at(end) == "as" and _is_role(sentence, end + 1)):
        return True
    stands_alone = sentence.at(end) in (".", ",", "!", "and", "first", "before", "here")
    is_bothered = sentence.at(end) == "with" and before in ("bother", "disturb")
    return (stands_alone or is_bothered) and _follows_a_lead(sentence, index)


def _is_subject(sentence: Sentence, start: int) -> bool:
    if _DOES_AS_PERSON.at(sentence.plain, start) or (
        sentence.at(start) == "here" and sentence.at(start + 1) in ".,:!"
    ):
        return True
    start += sentence.at(start) in ADVERBS
    verb, after = sentence.at(start), sentence.at(start + 1)
    if verb in ("is", "was", ","):
        return after in DETERMINERS and _is_role(sentence, start + 1)
    if verb in _OF_THINGS or sentence.at(start + 2) == "time":  # "Mark clashes every time."
        return False
    if verb in _IRREGULAR_PAST:
        return after in _OBJECTS or after == ","
    return after in _OBJECTS and _is_inflected_verb(verb)


def _is_inflected_verb(word: str) -> bool:
    stems = (word[:-1], word[:-2]) if word.endswith(("s", "ed")) else ()
    return not lexicon.word_set("verbs").isdisjoint(stems)


def _is_role(sentence: Sentence, start: int) -> bool:
    """Whether the phrase that starts there ends in a kind of person: "our new checker"."""
    end = start + (sentence.at(start) in DETERMINERS)
    while is_content(sentence.at(end + 1)) and end < start + _LONGEST_LEAD:
        end += 1
    return _names_a_role(sentence.at(end))


def _names_a_role(word: str) -> bool:
    is_thing = word in FUNCTION_WORDS or word in ("favourite", "favorite", "header", "marker", "best")
    return word in _TITLES or (word in lexicon.word_set("roles") and not is_thing)


def _follows_a_lead(sentence: Sentence, index: int) -> bool:
    before = sentence.plain[max(index - _LONGEST_LEAD, 0) : index]
    if any(_BEFORE_PERSON.at(before, start) == len(before) - start for start in range(len(before))):
        return True
    lead = next((word for word in reversed(before) if word not in ("is", ":", ",")), ".")
    return lead in ("thanks", "cheers", "regards") or (_names_a_role(lead) and before[-1] in ("is", ":"))

"""Finds a person's name in a string of code, such as an engraving.

Capitals alone would also catch labels ("Front Panel"), so a name needs a title, words of ownership or a
common given name before it, or must be two words of which neither is an ordinary one.
"""

import re

from habitus.privacy import lexicon
from habitus.privacy.words import fold

_GIVEN = """
aaron abdul adam ahmed aisha alan albert alex alexander ali alice amanda amy ana andrea andreas andrew angela
ann anna anne anthony antonio barbara ben benjamin betty bob brian carlos carol catherine charles charlotte
chen chris christian christine christopher claire claudia dan daniel dave david deborah diego dmitri donald
donna edward elena elizabeth emily emma eric eva fatima francesco frank gary george giovanni giulia hannah
hans harry heinz helen henry hiroshi ian isabel ivan jack jacob james jan jane janet jason javier jean
jeffrey jennifer jessica jim joe johann john jonathan jorge jose josé joseph joshua juan julia julie jürgen
karen karl kate katherine kenneth kevin kim klaus laura li linda lisa luca lucas lucy luis manuel marco
margaret maria maría marie mario mark martin mary matthew mehmet melissa michael michelle miguel mike mohamed
mohammed muhammad nancy natalia nicholas nicole olga oliver olivia omar pablo patricia patrick paul pedro
peter philip pierre priya rachel rahul raj rebecca richard robert ryan sam samuel sandra sara sarah scott
sergei sharon simon sofia sophie stefan stephanie stephen steve steven susan thomas tim timothy tom victor
walter wei william wolfgang yuki
"""
_GIVEN_NAMES = frozenset(_GIVEN.split())
_INTRODUCED = re.compile(
    r"\b(?:(?:Mrs?|Ms|Dr|Prof|Herr|Frau|Mme)\.?|(?i:property of|belongs to|(?:made|designed) (?:by|for))) "
    r"[A-Z][a-z]"
)
_PAIR = re.compile(r"\b(?=([^\W\d_]+) (?:[A-Z]\.? )?(?:O['’])?([^\W\d_]{2,})\b)")
_LANGUAGES = ("en", "de", "fr", "es")
_LONGEST_ACRONYM = 4


def has_personal_name(text: str) -> bool:
    return bool(_INTRODUCED.search(text)) or any(
        first[0].isupper()
        and second[0].isupper()
        and (first.lower() in _GIVEN_NAMES or (_may_be_name(first) and _may_be_name(second)))
        for first, second in _PAIR.findall(text)
    )


def _may_be_name(word: str) -> bool:
    plain = fold(word)
    if (word.isupper() and len(word) <= _LONGEST_ACRONYM) or plain in lexicon.word_set("modern_words"):
        return False
    if plain in lexicon.word_set("names") or plain in lexicon.word_set("likely_names"):
        return True
    if lexicon.is_listed(word.lower()):
        return False
    return plain in lexicon.word_set("foreign_names") or not any(
        lexicon.is_listed(word.lower(), language) for language in _LANGUAGES
    )

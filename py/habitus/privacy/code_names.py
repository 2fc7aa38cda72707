"""Finds a person's name in a string of code, such as an engraving.

Capitals alone would also catch labels ("Front Panel"), so a name needs a title, words of ownership or a
common given name before it. The prose policy's dictionaries are too large to load for this.
"""

import re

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
_PAIR = re.compile(r"\b(?=([^\W\d_]+) (?:[A-Z]\.? )?([^\W\d_][\w'’]))")


def has_personal_name(text: str) -> bool:
    return bool(_INTRODUCED.search(text)) or any(
        first[0].isupper() and second[0].isupper() and first.lower() in _GIVEN_NAMES
        for first, second in _PAIR.findall(text)
    )

"""Tells a quantity, which a preference may hold, from a number that points at something."""

import re

from habitus.privacy.common_terms import UNITS
from habitus.privacy.sentence import Sentence

_AMOUNT = r"\d{1,6}(?:[.,]\d{1,6})?"
_PLAIN = re.compile(
    rf"{_AMOUNT}|\d{{1,3}}(?:[-/:]\d{{1,3}})|\d\.\d{{1,2}}\.\d{{1,2}}|1[.,]234[.,]\d+|1[.,]000[.,]0+"
)
_WITH_UNIT = re.compile(rf"{_AMOUNT}(?:[-x:]{_AMOUNT}){{0,2}}-?([^\W\d][\w/-]*)")
_ROUND = re.compile(r"\d{1,3}0+|1234|1024|2048|4096")
_ALSO_WORDS = ("in", "am", "st", "rd")
_YEAR = re.compile(r"(?:19|20)\d\d")
# A number after one of these picks out one thing, as in "room 12".
_NUMBERED = frozenset(
    """
    id ids guid tag number no nr nummer numero ref reference code pin ext extension element entity object
    item wall slab beam column door window room space zone level storey floor stair pile duct pipe grid
    gridline block building plot lot unit flat apartment apt suite house box job project order invoice
    ticket issue case account contract card badge user customer client patient rev revision port sheet
    drawing wand raum stutze tur ebene geschoss projekt mur porte poteau niveau salle muro puerta pilar
    planta
    """.split()
)
_COUNTED = frozenset(
    """
    decimal decimals digit digits place places significant space spaces character characters chars word
    words line lines row rows item items percent degree degrees metre metres meter meters millimetres
    millimeters inch inches feet foot hour hours minute minutes second seconds day days times wide high
    thick deep nachkommastellen decimales
    """.split()
)


def is_unit(plain: str) -> bool:
    return all(part in UNITS for part in plain.split("/"))


def is_bare_number(sentence: Sentence, index: int) -> bool:
    """Whether it is a whole number that has no unit and is part of no term."""
    after = sentence.at(index + 1)
    has_unit = after in _COUNTED or (is_unit(after) and after not in _ALSO_WORDS)
    return sentence.at(index).isdigit() and not has_unit and index not in sentence.term_places


def is_quantity(sentence: Sentence, index: int) -> bool:
    """Whether a word with a digit in it measures or counts."""
    word, before, after = sentence.at(index), sentence.at(index - 1), sentence.at(index + 1)
    if is_unit(word):
        return True
    if before in ("rgb", "(") and re.fullmatch(r"\d{1,3}(?:,\d{1,3}){2}", word):
        return True
    if re.fullmatch(rf"{_AMOUNT}(?:x{_AMOUNT}){{1,2}}", word):
        return True
    if joined := _WITH_UNIT.fullmatch(word):
        unit = joined[1]
        is_label = before in _NUMBERED and len(unit) == 1 and unit != "m"
        return not is_label and (is_unit(unit) or unit.partition("-")[0] in _COUNTED)
    if not _PLAIN.fullmatch(word) or after[0].isdigit() or re.match(r"0\d+$", word):
        return False
    if after in _COUNTED or (is_unit(after) and after not in _ALSO_WORDS):
        return len(word) <= 5 or not word.isdigit() or bool(_ROUND.fullmatch(word))
    if before in _NUMBERED or (before in (":", ".", "=", "is") and sentence.at(index - 2) in _NUMBERED):
        return False
    return len(word) <= 3 or not word.isdigit() or bool(_YEAR.fullmatch(word) or word.endswith("000"))

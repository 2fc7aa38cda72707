"""The words that a spelling may stand for: regular forms that the lists lack, and typos."""

import re
from collections.abc import Iterator
from itertools import combinations, product
from string import ascii_lowercase

GERMAN_NAME_ENDINGS = tuple(
    "mann berg berger burg bach dorf hof höfe hofer hausen haus heim stein feld felder meier meyer maier "
    "müller huber bauer schmidt tal thal wald brunn garten park turm see straße strasse weg gasse allee "
    "platz stadt ring damm ufer viertel quartier campus".split()
)

GERMAN_PREFIXES = tuple("ab an auf aus bau ein mit tür um vor weg zu".split())

_BRITISH = [
    (re.compile(british), american)
    for british, american in (
        (r"(?<=\w{3})our", "or"),
        (r"(?<=\w{2}[tb])re(?=s?$|line)", "er"),
        (r"(?<=\w{2}[tb])red$", "ered"),
        (r"(?<=\w{3}[iy])s(?=e[drs]?s?$|ing$|ations?$|able$)", "z"),
        (r"(?<=\w{2}[ae])ll(?=ed$|ing$|[eo]rs?$)", "l"),
        (r"(?<=\w{3})ence(?=s?$)", "ense"),
    )
]
_PREFIXES = ("un", "re", "pre", "non", "sub", "auto", "multi", "over", "de", "mis")
_SUFFIXES = ("s", "es", "ed", "ing", "able", "ability", "ly", "ness")
_SHORTEST_BASE = 5

_ACCENTS = {
    "de": {"a": "ä", "o": "ö", "u": "ü"},
    "fr": {"e": "éèê", "a": "àâ", "c": "ç", "o": "ô", "i": "î", "u": "û"},
    "es": {"a": "á", "e": "é", "i": "í", "o": "ó", "u": "ú", "n": "ñ"},
}
# Endings of inflected words, and the endings that their dictionary forms may have.
_INFLECTIONS = {
    "de": [("e en er es em n s t st in innen", ["", "e", "en"])],
    "fr": [("s e es", [""]), ("e es ez ent ons é ée és ées", ["er"])],
    "es": [
        ("s es", [""]),
        ("a as os", ["o", ""]),
        (
            "o a as e es an en amos emos imos ado ada ados adas ido ida idos idas ando iendo ía",
            ["ar", "er", "ir"],
        ),
    ],
}
_SPANISH_PRONOUN = re.compile(r"(?<=\w{3})(?:me|nos)?(?:l[oae]s?)?$")
_SPANISH_STEMS = (("ie", "e"), ("ue", "o"), ("uy", "u"), ("qu", "c"), ("ng", "n"), ("gu", "g"), ("ic", "iz"))


def english_bases(word: str) -> Iterator[str]:
    """Colour as color, unfiltered as filtered. Two words are never joined: so are brands made."""
    american = word
    for pattern, replacement in _BRITISH:
        american = pattern.sub(replacement, american)
    yield american
    for prefix in _PREFIXES:
        if american.startswith(prefix) and len(american) - len(prefix) >= _SHORTEST_BASE:
            yield american[len(prefix) :]
    for suffix in _SUFFIXES:
        base = american.removesuffix(suffix)
        if base != american and len(base) >= _SHORTEST_BASE:
            yield from (base, base + "e") if suffix[0] in "eia" else (base,)


def foreign_bases(word: str, language: str) -> Iterator[str]:
    """Dictionary forms, also of a word that was typed without its accents."""
    forms = {word}
    if language == "de":
        umlauts = word.replace("ae", "ä").replace("oe", "ö").replace("ue", "ü")
        forms |= {umlauts, umlauts.replace("ss", "ß")}
    if language == "es":
        forms.add(_SPANISH_PRONOUN.sub("", word.translate(str.maketrans("áéíóú", "aeiou"))))
    bases = forms | {base for form in forms for base in _uninflected(form, language)}
    yield from bases
    for base in bases:
        yield from _accented(base, language)


def slips(word: str) -> Iterator[str]:
    """What a typo may have meant. The shorter the word, the fewer slips count: names are short."""
    if not (3 <= len(word) <= 20 and word.isascii() and word.isalpha()):
        return
    for index in range(1, len(word)):
        head, letter, tail = word[:index], word[index], word[index + 1 :]
        yield head + tail[:1] + letter + tail[1:]
        if len(word) >= 7 or (len(word) >= 5 and letter == head[-1]):
            yield head + tail
        if len(word) >= 4:
            missing = ascii_lowercase if len(word) >= 6 else "aeiou"
            yield from (head + other + letter + tail for other in missing)
        if len(word) >= 7 and letter in "aeiou" and tail:
            yield from (head + vowel + tail for vowel in "aeiou")


def _uninflected(word: str, language: str) -> Iterator[str]:
    for endings, replacements in _INFLECTIONS[language]:
        for ending in endings.split():
            stem = word.removesuffix(ending)
            if stem == word or len(stem) < (2 if language == "es" else 4):
                continue
            stems = [stem]
            if language == "es":
                stems += [new.join(stem.rsplit(old, 1)) for old, new in _SPANISH_STEMS if old in stem]
            yield from map("".join, product(stems, replacements))


def _accented(word: str, language: str) -> Iterator[str]:
    accents = _ACCENTS[language]
    places = [index for index, letter in enumerate(word) if letter in accents] if word.isascii() else []
    for count in (1, 2) if language == "fr" else (1,):
        for chosen in combinations(places, count):
            options = (accents[letter] if index in chosen else letter for index, letter in enumerate(word))
            yield from map("".join, product(*options))

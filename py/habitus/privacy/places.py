"""Finds the projects, firms and addresses whose names are ordinary words in lower case."""

from habitus.privacy import lexicon
from habitus.privacy.grammar import PREPOSITIONS, is_content
from habitus.privacy.numbers import is_bare_number
from habitus.privacy.sentence import Sentence
from habitus.privacy.words import folded_set

_STREETS = folded_set("""
street road avenue lane boulevard crescent terrace drive close court square gardens quay wharf mews rd ave
""")
_PLACES = _STREETS | folded_set("""
project job scheme site development tower towers plaza estate campus hospital school academy hotel mall
centre center station stadium bridge park house hall library depot account contract tender bid refurb folder
server pub inn church college clinic arena
""")
_FIRMS = folded_set("""
construction architects engineering engineers consulting consultants contractors builders developments
holding holdings partners group properties homes studio industries solutions systems services bank council
university
""")
# Projects are named after these: "the harbour view template", "the old mill conversion".
_LANDMARKS = folded_set("""
harbour harbor riverside lakeside hillside parkside waterside quayside royal kings queens saint abbey castle
manor mill meadow grove orchard marina
""")
_OWNERS = folded_set("company firm practice studio team project corporate standard default")
_EMPLOYED = folded_set("work working employed architect engineer manager surveyor coordinator consultant")
_CAREER = folded_set("""
job role teach lecture study studying student trained qualified responsible charge background intern
""")
_NO_EMPLOYERS = folded_set(
    "home night work school college university least once times weekends present scale"
)
_NAMED_NEXT = folded_set(
    "project client projekt bauvorhaben firma kunde projet chantier proyecto obra rue calle avenida"
)
# These describe a project, a place or a firm without naming it.
GENERIC = folded_set("""
new old big small large whole entire same current next last previous future single given one real typical
different separate main local public private high primary secondary first second final active open most many
few several such existing early late multiple good long short busy quiet train bus city town home data
office design software web side test shared output root top parent source temp downloads construction own
on-site base full raw right wrong host native log config text zip lock
shopping dog theme amusement water skate national car garden fitness community
""")
# Beside a bare number, these make an address.
_ADDRESS_PARTS = _STREETS | folded_set("""
st way place hill park row walk grove parade highway route circle suite apt box via viale corso
piazza rue quai
chemin place calle avenida plaza paseo camino rua strasse weg platz
""")
_BEFORE_NAMED = PREPOSITIONS | folded_set("our my das le el la")
_DESCRIBING_ENDINGS = tuple("al ed ing ic ive est ion nce ure ent ary ety egy".split())
_DATUMS = ("zero", "north", "origin")
_ADDRESS_WORDS = 4


def names_a_place(sentence: Sentence, index: int) -> bool:
    """As "riverside" does in "the riverside project", and "apex" in "apex builders"."""
    word = sentence.at(index)
    is_part = word in _ADDRESS_PARTS and sentence.at(index - 1) not in ("a", "the", "each", "per")
    if is_part and sentence.at(index + 1) != "of" and _is_near_number(sentence, index):
        return True
    if not is_content(word):
        return False
    if _ends_a_firms_name(sentence, index):
        return True
    if word in GENERIC:
        return False
    return _follows_its_kind(sentence, index) or (
        sentence.language == "en" and (_precedes_its_kind(sentence, index) or _employs(sentence, index))
    )


def _employs(sentence: Sentence, index: int) -> bool:
    """As in "my job is planning at summit" and "I'm a surveyor with bell"."""
    word, before = sentence.at(index), sentence.at(index - 1)
    if sentence.is_known(index) or word in _NO_EMPLOYERS:
        return False
    if before == "with":
        is_role = sentence.at(index - 2) in _EMPLOYED - {"work", "working"}
        return is_role and word in lexicon.word_set("namesakes")
    return before == "at" and not _CAREER.isdisjoint(sentence.plain[:index])


def _ends_a_firms_name(sentence: Sentence, index: int) -> bool:
    """Both words of "from Steel Systems" may be the host's own."""
    pair = sentence.words[max(index - 1, 0) : index + 1]
    is_titled = index > 1 and all(word.text.istitle() for word in pair)
    return is_titled and sentence.language == "en" and sentence.at(index) in _FIRMS


def _is_near_number(sentence: Sentence, index: int) -> bool:
    nearby = range(index - _ADDRESS_WORDS, index + _ADDRESS_WORDS + 1)
    return any(is_bare_number(sentence, place) for place in nearby)


def _follows_its_kind(sentence: Sentence, index: int) -> bool:
    """As in "for project falcon" and "I work at summit"."""
    word, before, earlier = sentence.at(index), sentence.at(index - 1), sentence.at(index - 2)
    if sentence.is_known(index) or word.endswith("s"):
        return False
    if before == "project" and word in _DATUMS:
        return False
    if before == "of" and earlier in ("city", "town", "university", "borough", "county"):
        return True
    if before in ("at", "for") and earlier in _EMPLOYED:
        return word not in ("home", "night", "speed", "school", "management")
    is_described = (
        word.endswith("ing") or word in lexicon.word_set("verbs") or word in lexicon.word_set("roles")
    )
    return before in _NAMED_NEXT and earlier in _BEFORE_NAMED and not is_described


def _precedes_its_kind(sentence: Sentence, index: int) -> bool:
    word, kind, is_known = sentence.at(index), sentence.at(index + 1), sentence.is_known(index)
    if is_known and word not in lexicon.word_set("namesakes"):
        return False
    earlier = (sentence.at(place) for place in range(index - 1, index - 4, -1))
    opener = next((other for other in earlier if not is_content(other)), "")
    if word in _LANDMARKS and opener == "the" and is_content(kind):
        return True
    if kind in ("logo", "letterhead"):
        return opener == "the" and word not in _OWNERS and word not in lexicon.word_set("roles")
    if kind in ("title", "template", "naming"):
        return opener == "the" and word in lexicon.word_set("likely_names") and not is_known
    if kind in ("model", "building", "file"):
        # "The structural model" is described, and "the kingfisher model" is named.
        is_described = word.endswith(_DESCRIBING_ENDINGS) or word in lexicon.word_set("roles")
        return opener == "the" and not (is_described or is_known)
    if kind in ("primary", "secondary", "high", "city", "town") and sentence.at(index + 2) in _PLACES:
        return opener == "the"  # "The oak tree primary job."
    if kind in ("street", "road", "lane", "avenue") and opener == ",":
        return True
    if kind in _PLACES:
        is_verb = opener == "to" and word in lexicon.word_set("verbs")
        return not is_verb and (opener in ("the", "our") or opener in PREPOSITIONS)
    if kind in _FIRMS and opener in ("and", "&") and word in lexicon.word_set("namesakes"):
        return sentence.at(index - 2) in lexicon.word_set("namesakes")
    return kind in _FIRMS and opener in (PREPOSITIONS | {"because", "since"}) - {"in"}

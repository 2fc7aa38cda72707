"""Finds names that are spelled like ordinary words, by their capitals and by where they stand."""

from habitus.privacy import lexicon
from habitus.privacy.grammar import DETERMINERS, FUNCTION_WORDS, PREPOSITIONS, PRONOUNS
from habitus.privacy.numbers import is_unit
from habitus.privacy.sentence import Sentence


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A person follows these.
_ADDRESSING = _words("""
ask asking cc ccd bcc tell telling notify ping remind invite thank consult inform contact let loop attn
colleague boss manager wife husband partner son daughter friend brother sister client customer contractor
""")
# A person follows these and "to" or "with".
_SENDING = _words("""
send sends sent sending email emailed mail forward forwarded assign assigned deliver delivered issue issued
submit submitted hand address addressed share shared invoice bill charge go goes talk speak escalate cc
schicken senden envoyer envoie envia enviar manda
""")
# A person may follow these.
_LEADING = PREPOSITIONS | _words("""
add put list mention leave keep include want copy email call name credit tag give show send is and or because
if when unless since so that cos as but , : ; . ( &
""")
_SPEAKING = _words("""
says said wants likes prefers needs reads checks hates asks asked reviews signs approves thinks insists uses
""")
_STREETS = _words("""
street road avenue lane boulevard crescent terrace drive close court square gardens quay wharf mews rd ave
""")
_PLACES = _STREETS | _words("""
project job scheme site development tower towers plaza estate campus hospital school academy hotel mall centre
center station stadium bridge park house hall library depot account contract tender bid refurb folder server
""")
_FIRMS = _words("""
construction architects engineering engineers consulting consultants contractors builders developments holdings
partners group properties homes studio industries solutions systems services bank council university
""")
_NAMED_NEXT = _words(
    "project client projekt bauvorhaben firma kunde projet chantier proyecto obra rue calle avenida"
)
# These describe a project, a place or a firm without naming it.
_GENERIC = _words("""
new old big small large whole entire same current next last previous future single given one real typical
different separate main local public private high primary secondary first second final active open most many
few several such existing early late multiple good long short busy quiet train bus city town home data office
design software web side test shared output root top parent source temp downloads construction own on-site
""")
_RECIPIENTS = _words("""
site print file disk clipboard screen bed work school sleep church town market production review management
stdout stderr console memory staff scale zero home email
""")


def has_name(sentence: Sentence) -> bool:
    words = [word.text for word in sentence.words if word.text.isalpha() and len(word.text) > 1]
    small = [word for word in words if word.lower() in FUNCTION_WORDS][1:]
    # Capitals say nothing in a text that is all in capitals.
    is_shouted = sum(map(str.isupper, words)) * 4 >= len(words) * 3 and all(map(str.isupper, small))
    return any(
        (not is_shouted and _is_capitalised_name(sentence, index))
        or _stands_as_person(sentence, index)
        or _names_a_place(sentence, index)
        for index, word in enumerate(sentence.words)
        if word.text[0].isalpha() and index not in sentence.term_places
    )


def _is_capitalised_name(sentence: Sentence, index: int) -> bool:
    text, plain = sentence.words[index].text, sentence.at(index)
    if text.islower() or plain in ("i", "im", "id", "ive", "ill") or is_unit(plain):
        return False
    if sentence.at(index - 1) in ".!?:•*-" and text[1:] == text[1:].lower():
        # A sentence or an item begins so. After a colon, so may a name.
        return (
            sentence.at(index - 1) == ":" and _is_namesake(sentence, plain) and not sentence.is_known(index)
        )
    if text.isupper() and plain in FUNCTION_WORDS and len(plain) > 1:
        return False
    if sentence.language == "de":
        return _is_namesake(sentence, plain) and not (
            sentence.is_known(index) or _is_determined(sentence, index)
        )
    parts = plain.replace("/", "-").split("-")
    if not all(sentence.terms.is_field_word(part) or sentence.terms.is_proper(part) for part in parts):
        return True
    is_label = sentence.at(index + 1) in ("column", "columns", "property", "field", "parameter", "attribute")
    return _is_namesake(sentence, plain) and not is_label


def _is_namesake(sentence: Sentence, plain: str) -> bool:
    is_foreign = sentence.language != "en" and plain in lexicon.word_set("foreign_namesakes")
    return is_foreign or plain in lexicon.word_set("namesakes")


def _is_determined(sentence: Sentence, index: int) -> bool:
    return sentence.at(index - 1) in DETERMINERS or sentence.at(index - 1)[0].isdigit()


def _is_content(word: str) -> bool:
    return word[0].isalpha() and word not in FUNCTION_WORDS


def _stands_as_person(sentence: Sentence, index: int) -> bool:
    word, before, after = sentence.at(index), sentence.at(index - 1), sentence.at(index + 1)
    if sentence.words[index].text.lower().endswith(("'s", "’s")):
        return word[:-1] in lexicon.word_set("namesakes") and not _is_determined(sentence, index)
    is_sent_to = before in ("to", "with", "an", "a") and not _SENDING.isdisjoint(sentence.plain[:index])
    if before in ("an", "a") and sentence.language == "en":
        return False
    is_small = word in FUNCTION_WORDS and word != "will"
    if is_small or _is_determined(sentence, index):
        return False
    if not _is_namesake(sentence, word):
        return is_sent_to and sentence.language == "en" and _is_unknown_recipient(sentence, index)
    is_likely = word in lexicon.word_set("likely_names") or sentence.language != "en"
    if after in _SPEAKING and word != "will":
        return is_likely or not sentence.is_known(index)
    if before in _ADDRESSING or is_sent_to:
        return word not in _RECIPIENTS and after not in DETERMINERS
    if word == "will":
        return before in PREPOSITIONS
    if is_likely and sentence.language == "en" and after in lexicon.word_set("namesakes"):
        return not (after in FUNCTION_WORDS or sentence.is_known(index + 1) or word in ("max", "grey"))
    if sentence.is_known(index):
        return word == "mark" and before in ("for", "with", "from", "to", "copy") and not _is_content(after)
    stands_alone = not _is_content(after) and after not in DETERMINERS | PRONOUNS and not after[0].isdigit()
    is_taste = not _words("like love enjoy hate dislike eat drink favourite favorite fan").isdisjoint(
        sentence.plain[:index]
    )
    is_verb = index == 0 and after not in ("and", "is", "has", "always", "will", "from", ",")
    return is_likely and stands_alone and before in _LEADING and not (is_taste or is_verb)


def _is_unknown_recipient(sentence: Sentence, index: int) -> bool:
    """What is sent "to summit" goes to someone. What is sent "to clients" or "to check" does not."""
    word = sentence.at(index)
    is_role = word.removesuffix("s") in lexicon.word_set("roles")
    if (
        sentence.is_known(index)
        or is_unit(word)
        or is_role
        or word.endswith("s")
        or word in _RECIPIENTS | _GENERIC
    ):
        return False
    goes = not {"go", "goes"}.isdisjoint(sentence.plain[max(index - 2, 0) : index]) and index < 4
    return not goes and word not in lexicon.word_set("verbs")


def _names_a_place(sentence: Sentence, index: int) -> bool:
    """As "riverside" does in "the riverside project", "mill" in "mill lane" and "apex" in "apex builders"."""
    word, before, after = sentence.at(index), sentence.at(index - 1), sentence.at(index + 1)
    if not _is_content(word) or word in _GENERIC:
        return False
    if before in _NAMED_NEXT and sentence.at(index - 2) in PREPOSITIONS | {
        "our",
        "my",
        "das",
        "le",
        "el",
        "la",
    }:
        is_described = word.endswith(("s", "ing")) or word in lexicon.word_set("verbs") or word in _SPEAKING
        if not (sentence.is_known(index) or is_described or word in lexicon.word_set("roles")):
            return True
    if after in _STREETS and (before[0].isdigit() or sentence.at(index - 2)[0].isdigit()):
        return True
    if sentence.language != "en" or (sentence.is_known(index) and word not in lexicon.word_set("namesakes")):
        return False
    opener = before if not _is_content(before) else sentence.at(index - 2)
    if after in _PLACES:
        is_verb = opener == "to" and word in lexicon.word_set("verbs")
        return not is_verb and (opener in ("the", "our") or opener in PREPOSITIONS)
    return after in _FIRMS and opener in PREPOSITIONS | {"because", "since"} and opener != "in"

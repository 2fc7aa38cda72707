"""Finds names that are spelled like ordinary words, by their capitals and by where they stand."""

from habitus.privacy import lexicon
from habitus.privacy.grammar import DETERMINERS, FUNCTION_WORDS, PREPOSITIONS, PRONOUNS, is_content
from habitus.privacy.numbers import is_unit
from habitus.privacy.people import ADVERBS, acts_as_party, acts_as_person, chose_it
from habitus.privacy.places import GENERIC, names_a_place
from habitus.privacy.sentence import Sentence
from habitus.privacy.words import folded_set

# Counts in the English list.
_COMMON_PLURAL = 1000
_OBSCURE = 200
_LONGEST_OBSCURE = 6
# A person follows these.
_ADDRESSING = folded_set("""
ask asking cc ccd bcc tell telling notify ping remind invite thank consult inform contact let loop attn
colleague boss manager wife husband partner son daughter friend brother sister client customer contractor
""")
# A person follows these and "to" or "with".
_SENDING = folded_set("""
send sends sent sending email emailed mail forward forwarded assign assigned deliver delivered issue issued
submit submitted hand address addressed share shared invoice bill charge go goes talk speak escalate cc
schicken schick schicke senden sende gehen envoyer envoie envoyez envia enviar manda
""")
# A person may follow these.
_LEADING = PREPOSITIONS | folded_set("""
add put list mention leave keep include want copy email call name credit tag give show send is and or because
past if when unless since so that cos as but , : ; . ( &
""")
_NAMING = folded_set("copy mention list leave put add credit name tag email call")
_NICKNAMES = folded_set("rob pat jean hope ben art drew rich chip buck bud")
_NEARLY_ALWAYS_NAMES = folded_set("""
john peter mike tom bob harry josh sally tony terry jimmy billy bobby martin smith maria nick rick roger
carol amazon google acme chuck lee ken brad matt dean glen troy sue molly kitty victor warren walker miller
turner cooper wright fisher
""")
_SEASONS = folded_set("spring summer autumn winter")
_TASTING = folded_set("like love enjoy hate dislike eat drink favourite favorite fan stand avoid")
_AUXILIARIES = folded_set("should must will always never usually has doesnt cant can gets")
_RECEIVING = folded_set("get receive approve sign review see copied told asked notified informed")
_IMPERSONAL = folded_set("""
today tomorrow yesterday let there here what who which one team office management children women men code
""")
_WISHING = folded_set("wants likes prefers hates insists thinks")
_SURNAME_PARTICLES = (["van", "den"], ["van", "der"], ["van", "de"])
_FOREIGN_LEADING = folded_set("an fur mit von bei a pour avec chez para con que , .")
_SPEAKING = folded_set("""
says said wants likes prefers needs reads checks hates asks asked reviews signs approves thinks insists uses
""")
_RECIPIENTS = folded_set("""
site print file disk clipboard screen bed work school sleep church town market production review management
stdout stderr console memory staff scale zero home email
""")


def has_name(sentence: Sentence) -> bool:
    words = [word.text for word in sentence.words if word.text.isalpha() and len(word.text) > 1]
    small = [word for word in words if word.lower() in FUNCTION_WORDS][1:]
    # Capitals say nothing in a text that is all in capitals.
    is_shouted = sum(map(str.isupper, words)) * 4 >= len(words) * 3 and all(map(str.isupper, small))
    return any(_term_is_person(sentence, index) for index in sentence.term_places) or any(
        (not is_shouted and _is_capitalised_name(sentence, index))
        or _stands_as_person(sentence, index)
        or acts_as_party(sentence, index)
        or names_a_place(sentence, index)
        for index, word in enumerate(sentence.words)
        if word.text[0].isalpha() and index not in sentence.term_places
    )


def _term_is_person(sentence: Sentence, index: int) -> bool:
    """A format has no wishes and gets no copy, so "French wants PDF" is about someone."""
    if not sentence.words[index].text.istitle():
        return False
    if sentence.at(index - 1) != ".":
        return is_content(sentence.at(index - 1)) and chose_it(sentence, index + 1)
    return _wishes(sentence, index) or acts_as_party(sentence, index)


def _wishes(sentence: Sentence, index: int) -> bool:
    return sentence.at(index + 1 + (sentence.at(index + 1) in ADVERBS)) in _WISHING


def _is_capitalised_name(sentence: Sentence, index: int) -> bool:
    text, plain = sentence.words[index].text, sentence.at(index)
    if text.islower() or plain in ("i", "im", "id", "ive", "ill") or is_unit(plain):
        return False
    if text.endswith("'s") and plain[:-1] not in FUNCTION_WORDS | _IMPERSONAL and index:
        return not sentence.terms.is_proper(text[:-2])
    if sentence.at(index - 1) in ".!?:•*-" and text[1:] == text[1:].lower():
        return _opens_with_name(sentence, index)
    if sentence.language != "en" and _is_sent_to(sentence, index) and sentence.at(index + 1) in _SENDING:
        return True
    if sentence.at(index + 1) in ("en", "in") and sentence.at(index + 2) in ("copie", "copia", "kopie"):
        return True
    if text.isupper() and plain in FUNCTION_WORDS and len(plain) > 1:
        return False
    if sentence.language == "de" and (
        _is_determined(sentence, index) or lexicon.is_listed(text.lower().rpartition("-")[2], "de")
    ):
        return _is_namesake(sentence, plain) and not (
            sentence.is_known(index) or _is_determined(sentence, index)
        )
    parts = plain.replace("/", "-").split("-")
    if not all(sentence.terms.is_field_word(part) or sentence.terms.is_proper(part) for part in parts):
        return True
    is_label = sentence.at(index + 1) in ("column", "columns", "property", "field", "parameter", "attribute")
    return _is_namesake(sentence, plain) and not is_label


def _opens_with_name(sentence: Sentence, index: int) -> bool:
    """Any sentence or item begins with a capital, so the words around it must tell."""
    word, after = sentence.at(index), sentence.at(index + 1)
    earlier = [other.text for other in sentence.words[:index] if other.text[0].isalnum()]
    if earlier and len(earlier[-1]) == 1 and earlier[-1].isupper() and sentence.at(index - 2) == ".":
        return True  # "H.-Dieter"
    if _wishes(sentence, index):
        return word not in PRONOUNS | _IMPERSONAL
    if not _is_namesake(sentence, word):
        return False
    if is_content(after) and sentence.words[index + 1].text.istitle() and sentence.language != "de":
        is_order = word in lexicon.word_set("verbs") and word not in lexicon.word_set("likely_names")
        if not (is_order or index + 1 in sentence.term_places):
            return True  # "Berry Group"
    if earlier and sentence.at(index - 1) == "-" and not after[0].isalnum():
        return True  # A signature.
    return sentence.at(index - 1) == ":" and not sentence.is_known(index)


def _is_namesake(sentence: Sentence, plain: str) -> bool:
    is_foreign = sentence.language != "en" and plain in lexicon.word_set("foreign_namesakes")
    return is_foreign or plain in lexicon.word_set("namesakes")


def _stands_as_person(sentence: Sentence, index: int) -> bool:
    word, after = sentence.at(index), sentence.at(index + 1)
    text = sentence.words[index].text.lower()
    if text.startswith(("o'", "d'")) and len(text) > 2 and word != "oclock":
        return True
    if "-" in word and all(part in lexicon.word_set("namesakes") for part in word.split("-")):
        return any(part in lexicon.word_set("likely_names") for part in word.split("-"))
    if sentence.plain[index : index + 2] in _SURNAME_PARTICLES:
        return True
    if (word in FUNCTION_WORDS and word != "will") or _is_determined(sentence, index):
        return False
    if word in _NEARLY_ALWAYS_NAMES:
        return True
    if _is_namesake(sentence, word) and acts_as_person(sentence, index):
        return True
    if text.endswith("'s"):
        return (
            word[:-1] not in FUNCTION_WORDS | _IMPERSONAL and not is_content(sentence.at(index - 1))
        ) or _is_namesake(sentence, word[:-1])
    is_bare = not is_content(sentence.at(index - 1))
    is_order = word in lexicon.word_set("verbs") and after in ("checks", "reviews", "signs", "uses")
    if after in _SPEAKING and is_bare and not is_order and sentence.at(index - 1) not in PREPOSITIONS:
        return word not in _IMPERSONAL and (_is_namesake(sentence, word) or not sentence.is_known(index))
    if is_bare and after in _AUXILIARIES and _RECEIVING.intersection(sentence.plain[index + 1 : index + 5]):
        is_plural = word.endswith("s") and lexicon.frequency(word) > _COMMON_PLURAL
        is_thing = sentence.is_known(index) or word in _IMPERSONAL or is_plural
        return _is_namesake(sentence, word) or not is_thing
    if _is_namesake(sentence, word):
        return _namesake_is_person(sentence, index)
    is_recipient = _is_sent_to(sentence, index) and _is_unknown_recipient(sentence, index)
    return is_recipient or _is_obscure_party(sentence, index)


def _is_obscure_party(sentence: Sentence, index: int) -> bool:
    """A short word that only a dictionary knows is more likely a name: "export it for kier"."""
    word = sentence.at(index)
    if sentence.language != "en" or sentence.at(index - 1) not in ("for", "from", "with", "by"):
        return False
    is_familiar = sentence.is_known(index) or is_unit(word) or word in lexicon.word_set("modern_words")
    is_bare = len(word) <= _LONGEST_OBSCURE and not word.endswith("s")
    return is_bare and not is_familiar and 0 < lexicon.frequency(word) < _OBSCURE


def _is_determined(sentence: Sentence, index: int) -> bool:
    before = sentence.at(index - 1)
    # Each is an article in one language and not in another: "im john", "an Koch".
    false_friends = ("im", "am") if sentence.language == "en" else ("an", "a")
    return (before in DETERMINERS and before not in false_friends) or before[0].isdigit()


def _is_sent_to(sentence: Sentence, index: int) -> bool:
    if sentence.language == "en":
        return sentence.at(index - 1) in ("to", "with") and not _SENDING.isdisjoint(sentence.plain[:index])
    return sentence.at(index - 1) in ("an", "a") and not _SENDING.isdisjoint(sentence.plain)


def _namesake_is_person(sentence: Sentence, index: int) -> bool:
    """Of a word such as bill or wood, with no article before it."""
    word, before, after = sentence.at(index), sentence.at(index - 1), sentence.at(index + 1)
    if before in _ADDRESSING or _is_sent_to(sentence, index):
        return word not in _RECIPIENTS and after not in DETERMINERS
    if after in _AUXILIARIES and not is_content(before) and before not in PRONOUNS:
        return word in ("mark", "will") or not (sentence.is_known(index) or word in FUNCTION_WORDS)
    if word in _SEASONS and before in ("in", "during"):
        return False
    if word == "will":
        return before in PREPOSITIONS or (before in _NAMING and not is_content(after))
    is_likely = word in lexicon.word_set("likely_names") or word in _NICKNAMES
    if before == "with" and sentence.at(index - 2) in ("work", "working", "meeting", "talk", "check"):
        return not is_content(after) and word not in ("wood", "stone", "glass", "steel", "clay")
    if is_likely and after in lexicon.word_set("namesakes") and after not in FUNCTION_WORDS:
        return not (sentence.is_known(index + 1) or word in ("max", "grey") or _is_taste(sentence, index))
    stands_alone = not is_content(after) and not after[0].isdigit()
    if not stands_alone or (after in DETERMINERS | PRONOUNS and before not in PREPOSITIONS):
        return False
    if sentence.language != "en":
        return not sentence.is_known(index) and (is_likely or before in _FOREIGN_LEADING or after == "en")
    if sentence.is_known(index):
        is_field = after in ("and", ",") and sentence.is_known(index + 2)  # "With mark and width."
        is_mark = word == "mark" and before in _NAMING | {"for", "with", "from", "to"}
        return before == "copy" or (is_mark and not is_field)
    if before in _NAMING or (
        before == "to" and index > 3 and word not in _RECIPIENTS | lexicon.word_set("verbs")
    ):
        return True
    is_verb = index == 0 and after not in ("and", "from", ",")
    return is_likely and before in _LEADING and not (is_verb or _is_taste(sentence, index))


def _is_taste(sentence: Sentence, index: int) -> bool:
    """What someone loves or eats is ginger, not Ginger. Whom they do it with is."""
    return not _TASTING.isdisjoint(sentence.plain[:index]) and sentence.at(index - 1) != "with"


def _is_unknown_recipient(sentence: Sentence, index: int) -> bool:
    """What is sent "to summit" goes to someone. What is sent "to clients" or "to check" does not."""
    word = sentence.at(index)
    is_role = word.removesuffix("s") in lexicon.word_set("roles")
    if (
        sentence.is_known(index)
        or is_unit(word)
        or is_role
        or word.endswith("s")
        or word in _RECIPIENTS | GENERIC
    ):
        return False
    goes = not {"go", "goes"}.isdisjoint(sentence.plain[max(index - 2, 0) : index]) and index < 4
    return not goes and word not in lexicon.word_set("verbs")

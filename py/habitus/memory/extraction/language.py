"""The phrases by which the extractor reads one language."""

from typing import Annotated

from pydantic import StringConstraints

from habitus.vocabulary import Declaration

# Each optional word doubles the spellings of a phrase, so a phrase may have six.
Phrase = Annotated[str, StringConstraints(max_length=600, pattern=r"^[^?]*(\?[^?]*){0,6}$")]


class Language(Declaration):
    """In a phrase, `a|b` is either word, `a?` may be missing and `_` is any word.

    Case, accents and apostrophes do not count. Lists with the code of a built-in language add to it.
    """

    code: str
    words: list[str] = []
    """For a language that has no dictionary here: the words that the filter may trust."""

    # What makes a statement last.
    standing: list[Phrase] = []
    """Enough by itself: from now on."""
    recurring: list[Phrase] = []
    """Enough in an order or in what the user says of themselves: always, by default."""
    stances: list[Phrase] = []
    """I prefer, I can't stand."""
    roles: list[Phrase] = []
    """Comes before a profession: I am a."""
    professions: list[Phrase] = []
    orders: list[Phrase] = []
    """Opens what lasts unless the turn also sets a task: avoid."""
    conditions: list[Phrase] = []
    """Opens a rule: when you."""
    routines: list[Phrase] = []
    """What the assistant makes again and again: answers, exports."""

    # What kind of sentence it is.
    speakers: list[Phrase] = []
    """I, we."""
    requests: list[Phrase] = []
    """Comes before an order: please, can you."""
    verbs: list[Phrase] = []
    """Verbs as they give an order. English has a longer list besides."""
    norms: list[Phrase] = []
    """Should, must."""
    wishes: list[Phrase] = []
    """I want."""
    subjects: list[Phrase] = []
    """Opens a description: it, the."""
    descriptions: list[Phrase] = []
    """Verbs that describe: is, has."""
    questions: list[Phrase] = []
    tasks: list[Phrase] = []
    """Opens a one-off request: show me the."""
    compositions: list[Phrase] = []
    """Opens a request whose rules end with it: write a."""
    roleplay: list[Phrase] = []
    """Starts a game, in which nothing is meant: pretend."""
    lead_ins: list[Phrase] = []
    """Thanks, by the way."""
    pivots: list[Phrase] = []
    """Turns to something else: anyway."""
    joiners: list[Phrase] = []
    reasons: list[Phrase] = []

    # What rules a statement out.
    temporary: list[Phrase] = []
    others: list[Phrase] = []
    """Someone else wants or says it."""
    idioms: list[Phrase] = []
    """Only looks like a preference: never mind, I used to."""
    complaints: list[Phrase] = []
    states: list[Phrase] = []
    """Verbs that tell of no habit: I never know."""
    pointers: list[Phrase] = []
    """Means nothing outside this chat: this one."""
    pastes: list[Phrase] = []
    """Announces someone else's text: here is the."""

    # What refers to other sentences.
    retractions: list[Phrase] = []
    forgetting: list[Phrase] = []
    """Comes before what to remove: forget that."""
    everything: list[Phrase] = []
    generalisers: list[Phrase] = []
    """Makes the sentence before it last: make that the default."""
    headings: list[Phrase] = []
    """Makes the list after it last: my preferences."""
    summaries: list[Phrase] = []
    """Opens an assistant's summary or offer: shall I."""
    confirmations: list[Phrase] = []
    pronouns: dict[str, str] = {}
    """The assistant's words for the user, and the user's own."""

    # What a statement means.
    negations: list[Phrase] = []
    contrasts: list[Phrase] = []
    """Comes before what is not wanted: instead of."""
    changes: list[Phrase] = []
    """Marks a change of mind: actually."""
    slots: list[Phrase] = []
    """Comes before a value of which there is only one: by, as in "sort by name"."""
    additive: list[Phrase] = []
    """Verbs whose objects do not exclude each other: include."""
    filler: list[Phrase] = []
    synonyms: list[list[Phrase]] = []
    """Each list means its first word."""
    rivals: dict[str, list[Phrase]] = {}
    """Values that exclude each other, by their kind. A value is its words, as in "metre|meter"."""

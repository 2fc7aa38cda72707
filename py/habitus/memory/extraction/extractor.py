"""Turns a transcript into proposals."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from habitus.memory import overlay as overlays
from habitus.memory.extraction.changes import Changes
from habitus.memory.extraction.claims import Claim, all_implied, overrules
from habitus.memory.extraction.cues import STATED
from habitus.memory.extraction.language import Language
from habitus.memory.extraction.languages import CODES
from habitus.memory.extraction.meaning import Interpreter, Meaning
from habitus.memory.extraction.phrasebook import Library
from habitus.memory.extraction.sentences import own_sentences
from habitus.memory.extraction.statements import Statement, read_turn
from habitus.memory.extraction.summaries import confirms, read_summary
from habitus.memory.proposal import Proposal
from habitus.memory.transcript import Turn
from habitus.privacy.disclosures import Disclosures
from habitus.privacy.prose import ProseFilter
from habitus.privacy.words import split_words


class Extractor:
    def __init__(
        self, terms: Iterable[str] = (), blocklist: Iterable[str] = (), languages: Iterable[Language] = ()
    ) -> None:
        languages = list(languages)
        words = (word.lower() for language in languages for word in language.words)
        self._library = Library(languages)
        added = (book.vocabulary for book in self._library.books if book.code not in CODES)
        self.filter = ProseFilter(terms, blocklist, {*words, *(word for known in added for word in known)})
        self._meaning = lru_cache(maxsize=2048)(Interpreter(self._library, self.filter.terms).meaning)

    def extract(self, turns: Sequence[Turn], overlay: str = "") -> list[Proposal]:
        *_, proposals = self.steps(turns, overlay)
        return proposals

    def steps(self, turns: Sequence[Turn], overlay: str = "") -> Iterator[list[Proposal]]:
        """The proposals so far, after each turn, so that a caller can pause. The last is the result."""
        changes = Changes(overlays.entries(overlay), self._meaning)
        disclosures = Disclosures(self.filter.terms)
        last: tuple[int, Statement] | None = None
        reply: int | None = None
        proposals: list[Proposal] = []
        yield proposals
        for index, turn in enumerate(turns):
            if turn.role == "assistant" and turn.content:
                reply = index
            elif turn.role == "user" and turn.content:
                asked = turns[reply].content if reply is not None else ""
                statements = read_turn(turn.content, self._library)
                if reply is not None and confirms(turn.content, asked.rstrip().endswith("?"), self._library):
                    for statement in read_summary(asked, self._library):
                        self._state(changes, statement, [reply, index])
                        last = index, statement
                for statement in statements:
                    self._follow(changes, statement, index, last, asked)
                    last = index, statement
                last = last if last and last[0] == index else None
                reply = None
                disclosures.note(turn.content)
                proposals = [
                    proposal
                    for proposal in changes.proposals()
                    if proposal.op == "remove" or not disclosures.found_in(proposal.text)
                ]
            yield proposals

    def place(self, text: str, overlay: str, source_turns: list[int], confidence: float) -> list[Proposal]:
        """What a preference from elsewhere changes: nothing if it is private or known already."""
        changes = Changes(overlays.entries(overlay), self._meaning)
        if not overlays.contains(overlay, text):
            self._state(changes, Statement("preference", text, text, confidence), source_turns)
        return changes.proposals()

    def consolidate(self, overlay: str) -> list[Proposal]:
        """Removals of the entries that another repeats or that a later one overrules."""
        entries = overlays.entries(overlay)
        meanings = [self._meaning(text) for text in entries]
        removals, kept_keys = [], set()
        kept: list[Claim] = []
        for index, (text, meaning) in enumerate(zip(entries, meanings, strict=True)):
            later = (claim for other in meanings[index + 1 :] for claim in other.claims)
            is_repeat = overlays.key(text) in kept_keys or all_implied(meaning.claims, kept)
            if is_repeat or _is_overruled(meaning, set(later)):
                removals.append(Proposal(op="remove", text=text, replaces=text))
            else:
                kept_keys.add(overlays.key(text))
                kept += meaning.claims
        return removals

    def _follow(
        self,
        changes: Changes,
        statement: Statement,
        index: int,
        last: tuple[int, Statement] | None,
        asked: str,
    ) -> None:
        """`last` is what the user said just before, in this turn or the one before it."""
        turn, before = last or (index, Statement("remark"))
        match statement.kind:
            case "preference":
                self._state(changes, statement, [index])
            case "generaliser" if before.kind in ("request", "remark") and before.confidence:
                self._state(changes, before._replace(confidence=STATED), sorted({turn, index}))
            case "request" | "remark" if statement.confidence and self._reverses(changes, statement):
                self._state(changes, statement, [index])
            case "correction" if before.kind == "preference":
                if text := self._corrected(before.text, statement.text):
                    changes.undo()
                    corrected = before._replace(text=text, source=f"{before.source} {statement.source}")
                    self._state(changes, corrected, sorted({turn, index}))
            case "limit" if before.kind in ("preference", "generaliser"):
                changes.undo()
            case "retraction" if before.kind in ("preference", "generaliser"):
                changes.retract([index])
            case "retraction" if statement.text:
                sentences = own_sentences(asked, self._library)
                echoed = {text for said in sentences for text in changes.echoed_by(said.reading.source)}
                if len(echoed) == 1:
                    changes.forget(echoed.pop(), [index])
            case "forgetting":
                changes.forget(statement.text or None, [index])

    def _corrected(self, text: str, value: str) -> str | None:
        """The text with the value in place of its rival, if it holds just one."""
        kinds = self._meaning(value).kinds
        words = split_words(text)
        places = [index for index, word in enumerate(words) if kinds & self._meaning(word.text).kinds]
        if not places or places[-1] - places[0] >= len(places):
            return None
        return text[: words[places[0]].start] + value + text[words[places[-1]].end :]

    def _reverses(self, changes: Changes, statement: Statement) -> bool:
        return self._library.read(statement.source).has("reversals") and changes.contradicts(statement.text)

    def _state(self, changes: Changes, statement: Statement, turns: list[int]) -> None:
        text = overlays.one_line(statement.text)
        is_whole = bool(text) and not statement.is_dependent
        if is_whole and self.filter.allows(statement.source) and self.filter.allows(text):
            source = self._library.read(statement.source)
            changes.state(text, turns, statement.confidence, source.has("changes"), source.has("swaps"))
        else:
            changes.pass_over()


def _is_overruled(meaning: Meaning, later: set[Claim]) -> bool:
    """An entry stays while any clause of it stands."""
    return bool(meaning.clauses) and all(
        any(overrules(new, old, False) for old in clause.claims for new in later)
        for clause in meaning.clauses
    )

"""Turns a transcript into proposals."""

import re
from collections.abc import Iterable, Iterator, Sequence

from habitus.memory import overlay as overlays
from habitus.memory.extraction.language import Language
from habitus.memory.proposal import Proposal
from habitus.memory.transcript import Turn
from habitus.privacy.prose import ProseFilter


class Extractor:
    def __init__(
        self, terms: Iterable[str] = (), blocklist: Iterable[str] = (), languages: Iterable[Language] = ()
    ) -> None:
        self.filter = ProseFilter(terms, blocklist)

    def extract(self, turns: Sequence[Turn], overlay: str = "") -> list[Proposal]:
        *_, proposals = self.steps(turns, overlay)
        return proposals

    def steps(self, turns: Sequence[Turn], overlay: str = "") -> Iterator[list[Proposal]]:
        """The proposals so far, after each turn, so that a caller can pause. The last is the result."""
        found: list[Proposal] = []
        yield found
        for index, turn in enumerate(turns):
            for sentence in re.split(r"(?<=[.!?])\s", turn.content[:4000]) if turn.role == "user" else ():
                if re.search(r"(?i)\b(always|never|prefer|from now on)\b", sentence):
                    found += self.place(sentence, overlay, [index], 0.8)
            yield found

    def place(self, text: str, overlay: str, source_turns: list[int], confidence: float) -> list[Proposal]:
        """What a preference from elsewhere changes: nothing if it is private or known already."""
        if not self.filter.allows(text) or overlays.contains(overlay, text):
            return []
        return [Proposal(op="add", text=text, source_turns=source_turns, confidence=confidence)]

    def consolidate(self, overlay: str) -> list[Proposal]:
        """Removals of the entries that another repeats or that a later one overrules."""
        entries = overlays.entries(overlay)
        keys = [overlays.key(entry) for entry in entries]
        return [
            Proposal(op="remove", text=entry, replaces=entry)
            for index, entry in enumerate(entries)
            if keys[index] in keys[:index]
        ]

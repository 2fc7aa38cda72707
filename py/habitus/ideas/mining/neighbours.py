"""Whether a step belongs beside the occurrences of a pattern."""

from collections import Counter
from math import log
from typing import NamedTuple

from habitus.ideas.mining.board import Board
from habitus.ideas.mining.chance import stickiness
from habitus.ideas.mining.evidence import CLEAN, INTERRUPTED, Evidence, weigh
from habitus.ideas.mining.matching import MAX_GAP, following, preceding
from habitus.ideas.mining.stream import BREAK

BEFORE, AFTER = -1, 1
SAMPLE = 112


class Link(NamedTuple):
    step: str
    found: int
    unbroken: int
    adjacent: float
    """How many more than chance have it right beside them."""
    evidence: Evidence
    rarity: float
    """The log of the number of steps that are as likely to be there."""
    counts: list[int]
    chances: list[float]
    """Both by the size of the gap."""


class Edge:
    """One end of every occurrence of `steps`, looking outwards, and never past `barrier`."""

    def __init__(self, board: Board, steps: str, bits: int, side: int, barrier: int = 0) -> None:
        self.board, self.steps, self.bits, self.side = board, steps, bits, side
        self.step = steps[-1 if side == AFTER else 0]
        self._links: list[Link] | None = None
        self.passable = board.steps & ~barrier
        self.count = bits.bit_count()
        self._sample = board.sample(bits, SAMPLE)
        self._sessions = board.sessions_of(self._sample)
        self._per_session = Counter(self._sessions)

    def links(self) -> list[Link]:
        if self._links is None:
            self._links = [self.link(step) for step in self._candidates()]
        return self._links

    def usual_pair(self) -> str:
        """The intent of the next step and the step beyond it, if most occurrences agree on both."""
        text, intents, side = self.board.stream.text, self.board.stream.intent_text, self.side
        pairs = Counter([intents[at + side] + text[(at + 2 * side) % len(text)] for at in self._sample])
        usual = [pair for pair, count in pairs.most_common(1) if count >= 0.5 * len(self._sample)]
        return usual[0] if usual and BREAK not in usual[0] else ""

    def _candidates(self) -> list[str]:
        """The few steps that are most often just beyond the edge."""
        stream = self.board.stream
        found: dict[str, None] = {}
        for text, wanted in ((stream.text, 3), (stream.intent_text, 2)):
            near = Counter([text[position + self.side] for position in self._sample])
            surplus = {
                symbol: count - len(self._sample) * stream.uses[symbol] / stream.size
                for symbol, count in near.items()
                if count > 1 and (text is stream.text or len(stream.members.get(symbol, "")) > 1)
            }
            surplus.pop(BREAK, None)
            best = sorted(surplus, key=surplus.__getitem__, reverse=True)[:wanted]
            found |= dict.fromkeys(symbol for symbol in best if surplus[symbol] > 0.05 * len(self._sample))
        return list(found)

    def link(self, step: str, but: str | None = None) -> Link:
        """The case for `step`, which may be a wildcard less the symbol `but`."""
        board = self.board
        target = board.mask(step) & board.free & self.passable & ~(board.mask(but) if but else 0)
        look = following if self.side == AFTER else preceding
        counts = [bits.bit_count() for bits in look(self.bits, target, self.passable)]
        chance = self._chance(step, but, counts[0] / max(self.count, 1))
        chances = [chance * (1 - chance) ** gap for gap in range(MAX_GAP + 1)]
        evidence = weigh(counts, chances, self.count, 1, (CLEAN, INTERRUPTED))
        adjacent = counts[0] - chance * self.count
        return Link(step, sum(counts), counts[0], adjacent, evidence, -log(chance), counts, chances)

    def _chance(self, step: str, but: str | None, taken: float) -> float:
        """That a neighbour is `step`, were each occurrence shuffled into its session as one piece.

        The share `taken` of them have it beside them, and each of those leaves one fewer for the rest.
        """
        board, wildcard = self.board, self.board.stream.alphabet.wildcard
        tally, lengths = board.tally(step), board.lengths
        less = board.tally(but) if but else None
        inside = sum(step in (own, wildcard[own]) for own in self.steps if own != but)
        stride = self.count / max(len(self._sample), 1)
        # A step never follows itself, so a common one is all the likelier to follow something else.
        crowding = board.stream.sameness(step)
        total = 0.0
        outside = len(self.steps) - 1
        for session, sampled in self._per_session.items():
            here = 1 + (sampled - 1) * stride
            uses = tally[session] - (less[session] if less else 0) - inside * here
            if uses > 0:
                elsewhere = max(uses - 1 - taken * (here - 1), 0)
                places = lengths[session] - here * outside - crowding * elsewhere - (here - 1) / 2
                uses = max(uses - taken * (here - 1) / 2, uses / 2)
                total += sampled * uses / (places if places > uses + 1 else uses + 1)
        sticky = stickiness(board, *(self.step, step)[:: self.side]) * board.uses(step) / board.unclaimed
        if wildcard[step] != wildcard[self.step] or but:
            sticky = 0
        return min(max(total / max(len(self._sample), 1), sticky, 1 / board.stream.size), 0.95)

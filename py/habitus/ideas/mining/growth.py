"""Grows a seed into the whole routine that it is part of, one step at a time."""

from collections import Counter

from habitus.ideas.mining.board import Board
from habitus.ideas.mining.chance import evidence_for
from habitus.ideas.mining.matching import following, trace, union
from habitus.ideas.mining.neighbours import AFTER, BEFORE, Edge, Link
from habitus.ideas.mining.slots import settle_slots

CONTEXT = 6
"""A longer routine is followed by this many steps at its end, so that one slip does not lose a whole run."""
LONGEST = 300

MOST = 0.65
"""A step that this share of the occurrences have is part of the routine."""
FORK = 0.2
"""With this share, and stronger evidence, it marks one of several routines that have the rest in common."""


class Grower:
    def __init__(self, board: Board, min_occurrences: int) -> None:
        self.board = board
        self.min_occurrences = min_occurrences
        self._habitual: dict[str, float] = {}
        self._columns: dict[str, list[int]] = {}

    def grow(self, steps: str) -> str:
        seen = set()
        while steps not in seen and len(steps) <= CONTEXT:
            seen.add(steps)
            steps = self._extended(self._filled(steps))
            if len(steps) <= CONTEXT:
                steps = settle_slots(self.board, steps, self.min_occurrences)
                if steps in seen:
                    steps = self._trimmed(steps)
                if steps in seen:
                    steps = self._forked(steps)
        return steps

    def columns(self, steps: str) -> list[int]:
        if steps not in self._columns:
            self._columns[steps] = trace(self.board.masks(steps), self.board.steps)
        return self._columns[steps]

    def count(self, steps: str) -> int:
        return self.columns(steps)[0].bit_count()

    def habitual(self, steps: str) -> float:
        """How many of the occurrences are not chance."""
        if len(steps) >= CONTEXT:
            return self.count(steps)
        if steps not in self._habitual:
            self._habitual[steps] = evidence_for(self.board, steps, self.columns(steps)).habitual
        return self._habitual[steps]

    def _edge(self, steps: str, side: int) -> Edge:
        head, tail = steps[:CONTEXT], steps[-CONTEXT:]
        starts, ends = self.columns(head)[0], self.columns(tail)[-1]
        # A routine done twice in a row must not grow into its own next run.
        if side == AFTER:
            return Edge(self.board, tail, ends, side, starts)
        return Edge(self.board, head, starts, side, ends)

    def _belongs(self, edge: Edge, link: Link, least: float) -> bool:
        weight, habitual = link.evidence
        if link.found < self.min_occurrences:
            return False
        if link.found == edge.count and self._is_only_here(edge, link):
            return True
        if weight < link.rarity + 1:
            return False
        share = habitual / edge.count
        if share < MOST:
            share = habitual / max(self.habitual(edge.steps), 1)
        if share >= MOST:
            return weight >= link.rarity + (1 if habitual >= 0.85 * edge.count else 3)
        return share >= least and weight >= link.rarity + 7

    def _is_only_here(self, edge: Edge, link: Link) -> bool:
        uses = (self.board.mask(link.step) & self.board.free).bit_count()
        return uses == edge.count * (1 + edge.steps.count(link.step)) and link.adjacent > 0

    def _best_link(self, steps: str, side: int, least: float) -> Link | None:
        edge = self._edge(steps, side)
        links = [link for link in map(edge.link, edge.candidates()) if self._belongs(edge, link, least)]
        is_slot = self.board.stream.alphabet.is_slot
        return max(links, key=lambda link: link.adjacent * (0.7 if is_slot(link.step) else 1), default=None)

    def _extended(self, steps: str, sides: tuple[int, ...] = (BEFORE, AFTER)) -> str:
        for side in sides:
            while len(steps) < LONGEST:
                link = self._best_link(steps, side, 0.4 if len(steps) >= CONTEXT else MOST)
                if not link:
                    break
                steps = _joined(steps, link.step, side)
        return steps

    def _forked(self, steps: str) -> str:
        """One of the routines that share `steps`, unless what comes next is a routine by itself."""
        for side in (AFTER, BEFORE):
            if link := self._best_link(steps, side, FORK):
                longer = self._extended(_joined(steps, link.step, side), (side,))
                added = longer[len(steps) :] if side == AFTER else longer[: -len(steps)]
                if len(added) < 2 or len(longer) < 5 or not self._stands_alone(added, longer, side):
                    return longer
        return steps

    def _stands_alone(self, added: str, longer: str, side: int) -> bool:
        if min(len(added), len(longer) - len(added)) >= 3:
            return True
        near = slice(CONTEXT) if side == AFTER else slice(-CONTEXT, None)
        return len(added) >= 3 and self.habitual(added[near]) > 1.5 * self.count(longer[near])

    def _trimmed(self, steps: str) -> str:
        """Without an end that came with the seed by accident."""
        if len(steps) > 2:
            for side, rest, end in ((BEFORE, steps[1:], steps[0]), (AFTER, steps[:-1], steps[-1])):
                edge = self._edge(rest, side)
                link = edge.link(end)
                if not self._belongs(edge, link, FORK) and link.found < MOST * self.habitual(rest):
                    return rest
        return steps

    def _filled(self, steps: str) -> str:
        """With a step that most occurrences have in one of their gaps."""
        board, columns = self.board, self.columns(steps)
        for place in range(1, len(steps)):
            _, *gapped = following(columns[place - 1], columns[place], board.steps)
            positions = board.positions(union(gapped))
            if len(positions) < 0.6 * self.count(steps):
                continue
            for text in (board.stream.text, board.stream.intent_text):
                [(step, _)] = Counter([text[position - 1] for position in positions]).most_common(1) or [
                    ("", 0)
                ]
                longer = steps[:place] + step + steps[place:]
                least = max(MOST * self.habitual(steps), 0.3 * self.count(steps))
                if step and self.count(longer) >= self.min_occurrences and self.habitual(longer) >= least:
                    return longer
        return steps


def _joined(steps: str, step: str, side: int) -> str:
    return steps + step if side == AFTER else step + steps

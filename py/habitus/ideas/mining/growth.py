"""Grows a seed into the whole routine that it is part of, one step at a time."""

from collections import Counter

from habitus.ideas.mining.board import Board
from habitus.ideas.mining.chance import evidence_for
from habitus.ideas.mining.evidence import Evidence, weigh_as_a_step
from habitus.ideas.mining.junctions import split_at_junction, without_stubs
from habitus.ideas.mining.matching import following, unbroken, union
from habitus.ideas.mining.neighbours import AFTER, BEFORE, SAMPLE, Edge, Link
from habitus.ideas.mining.slots import narrow_slots, settle_slots, untangled

CONTEXT = 6
"""A longer routine is followed by this many steps at its end, so that one slip does not lose a whole run."""
LONGEST = 300

CERTAIN = 20
"""Evidence that needs no second opinion."""
LIKELY = 3.5
"""Evidence that makes a routine likelier to have one more step than not."""
NEARLY_ALL = 0.85
MOST = 0.65
"""A step that this share of the occurrences have is part of the routine."""
USUAL_VARIANT = 0.4
"""The same, for a long routine, which has variants."""
FORK = 0.2
"""With this share, and stronger evidence, a step marks one of several routines that start or end alike."""


class Grower:
    """Remembers what it has weighed, so it lasts only until the board's next claim."""

    def __init__(self, board: Board, min_occurrences: int) -> None:
        self.board = board
        self.min_occurrences = min_occurrences
        self._evidence: dict[str, Evidence] = {}
        self._slots: dict[str, str] = {}
        self._edges: dict[tuple[str, str, int], Edge] = {}

    def grow(self, steps: str) -> str:
        seen = set()
        while steps not in seen and len(steps) <= CONTEXT:
            seen.add(steps)
            steps = self._extended(self.filled(steps))
            if steps in seen and self._is_hopeless(steps):
                steps = self._forked(steps)
            elif len(steps) <= CONTEXT:
                steps = self._settled(steps)
                if steps in seen:
                    steps = self._thinned(self._trimmed(steps))
                if steps in seen:
                    steps = self._forked(steps)
        if len(steps) > CONTEXT:
            steps = narrow_slots(self.board, self._extended(steps))
        part = without_stubs(self.board, split_at_junction(self.board, without_stubs(self.board, steps)))
        if part != steps and len(part) <= CONTEXT:
            return self._settled(part)
        return part

    def evidence(self, steps: str) -> Evidence:
        if steps not in self._evidence:
            self._evidence[steps] = evidence_for(self.board, steps, self.board.trace(steps))
        return self._evidence[steps]

    def _settled(self, steps: str) -> str:
        if steps not in self._slots:
            self._slots[steps] = settle_slots(self.board, steps, self.min_occurrences)
        return self._slots[steps]

    def _is_hopeless(self, steps: str) -> bool:
        """Most seeds of a large log are chance, and are not worth trying with other values."""
        return len(steps) <= 3 and self.evidence(steps).weight < min(self.board.stream.size / 1000 - 1, 8)

    def _habitual(self, steps: str) -> float:
        """How many of the occurrences are not chance."""
        return self.board.count(steps) if len(steps) >= CONTEXT else self.evidence(steps).habitual

    def _edge(self, steps: str, side: int) -> Edge:
        key = head, tail, _ = steps[:CONTEXT], steps[-CONTEXT:], side
        if key not in self._edges:
            starts, ends = self.board.trace(head)[0], self.board.trace(tail)[-1]
            # A routine done twice in a row must not grow into its own next run.
            near, bits, barrier = (tail, ends, starts) if side == AFTER else (head, starts, ends)
            self._edges[key] = Edge(self.board, near, bits, side, barrier)
        return self._edges[key]

    def _belongs(self, edge: Edge, link: Link, least: float) -> bool:
        if link.found < self.min_occurrences or link.adjacent <= 0:
            return False
        if link.found >= NEARLY_ALL * edge.count and self._is_only_here(edge, link):
            return True
        alphabet = self.board.stream.alphabet
        weight, habitual = link.evidence
        if self._completes(edge, link):
            return True
        weight -= 1.5 * alphabet.is_slot(link.step)
        # Chance is only estimated, so over hundreds of occurrences a slight surplus proves nothing.
        if weight < max(link.rarity + 3, 7, 0.2 * habitual):
            return False
        if link.step in edge.steps or alphabet.overlap(link.step, edge.step):
            # A burst of a few actions keeps coming back to them.
            least = max(least, MOST if len(edge.steps) < CONTEXT else 0)
        real = max(self._habitual(edge.steps) if habitual < MOST * edge.count else 0, habitual)
        if habitual < max(least * real, 0.1 * edge.count):
            return False
        return habitual >= MOST * real or weight >= link.rarity + 4.5

    def _is_only_here(self, edge: Edge, link: Link) -> bool:
        """In sessions that hold little else, order proves little. Having no other use proves more."""
        here = link.found + edge.count * edge.steps.count(link.step)
        is_unfailing = link.found == edge.count >= 8 and link.unbroken >= 0.5 * edge.count
        return here >= (0.7 if is_unfailing else 0.8) * self.board.uses(link.step)

    def _completes(self, edge: Edge, link: Link) -> bool:
        """Whether every occurrence that is not chance has the step, which takes less evidence to show."""
        weight, habitual = link.evidence
        if weight < LIKELY or link.found < 0.5 * edge.count:
            return False
        real = min(max(self._habitual(edge.steps), habitual), edge.count)
        if habitual < MOST * real or (real < MOST * edge.count and link.step in edge.steps):
            return False
        broken = max(real - unbroken(self.board.masks(edge.steps)).bit_count(), 0)
        links, share = real * (len(edge.steps) - 1), 0.97 * real / edge.count
        return weigh_as_a_step(link.counts, link.chances, edge.count, share, links, broken) >= LIKELY

    def _best_link(self, steps: str, side: int, least: float) -> Link | None:
        edge = self._edge(steps, side)
        links = [link for link in edge.links() if self._belongs(edge, link, least)]
        is_slot = self.board.stream.alphabet.is_slot
        return max(links, key=lambda link: link.adjacent * (0.7 if is_slot(link.step) else 1), default=None)

    def _extended(self, steps: str, sides: tuple[int, ...] = (BEFORE, AFTER)) -> str:
        for side in sides:
            while len(steps) < LONGEST:
                link = self._best_link(steps, side, USUAL_VARIANT if len(steps) >= CONTEXT else MOST)
                longer = _joined(steps, link.step if link else self._leap(steps, side), side)
                if link and len(longer) >= CONTEXT and self.board.stream.alphabet.is_slot(link.step):
                    longer = self._pinned(longer, side)
                if longer == steps or _goes_round(longer[::side]):
                    break
                outward = longer[::side]
                if outward[-CONTEXT:] in outward[:-CONTEXT]:
                    return outward[:-CONTEXT][::side]  # It has come full circle.
                steps = longer
        return steps

    def _pinned(self, steps: str, side: int) -> str:
        """Each field of a form is filled in the same way. With slots for them, that looks like a loop."""
        near = steps[-CONTEXT:] if side == AFTER else steps[:CONTEXT]
        rest = steps[:-CONTEXT] if side == AFTER else steps[CONTEXT:]
        return _joined(rest, untangled(self.board, near, self.min_occurrences), side)

    def _leap(self, steps: str, side: int) -> str:
        """Two more steps, where the nearer is too common to stand out but the further is not."""
        near = self._edge(steps, side)
        if (pair := near.usual_pair()) and near.link(pair[0]).unbroken >= 0.5 * near.count:
            edge = self._edge(_joined(steps, pair[0], side), side)
            link = edge.link(pair[1])
            if link.evidence.weight >= link.rarity + 6 and self._belongs(edge, link, MOST):
                return pair[::side]
        return ""

    def _forked(self, steps: str) -> str:
        """One of the routines that share `steps`, unless what comes next is a routine by itself."""
        for side in (AFTER, BEFORE):
            if link := self._best_link(steps, side, FORK) or self._one_of_two(steps, side):
                longer = self._extended(_joined(steps, link.step, side), (side,))
                added = longer[len(steps) :] if side == AFTER else longer[: -len(steps)]
                if len(added) < 3 or not self._stands_alone(added, steps, side):
                    return longer
        return steps

    def _one_of_two(self, steps: str, side: int) -> Link | None:
        """Two branches that leave no occurrence over are evidence for each other."""
        edge, alphabet = self._edge(steps, side), self.board.stream.alphabet
        links = [link for link in edge.links() if not alphabet.is_slot(link.step) and link.step not in steps]
        both = sorted(links, key=lambda link: -link.unbroken)[:2]
        weights = [link.evidence.weight for link in both if link.unbroken >= self.min_occurrences]
        covers = sum(link.unbroken for link in both) >= NEARLY_ALL * edge.count
        return both[0] if covers and len(weights) == 2 and min(weights) >= 3 and sum(weights) >= 9 else None

    def _stands_alone(self, added: str, steps: str, side: int) -> bool:
        near = added[:3] if side == AFTER else added[-3:]
        return self.board.count(_joined(steps, near, side)) < NEARLY_ALL * self._habitual(near)

    def _trimmed(self, steps: str) -> str:
        """Without an end that came with the seed by accident."""
        for side, rest, end in ((BEFORE, steps[1:], steps[0]), (AFTER, steps[:-1], steps[-1])):
            if len(rest) > 1 and self._is_accident(steps, rest, self._edge(rest, side), end):
                return rest
        return steps

    def _thinned(self, steps: str) -> str:
        """Without an inner step that is a frequent stray: as many runs go straight past it as have it."""
        board = self.board
        for place in range(1, len(steps) - 1):
            rest = steps[:place] + steps[place + 1 :]
            straight = unbroken(board.masks(rest)).bit_count()
            is_rival = steps[place - 1] != steps[place + 1] and straight >= board.count(steps)
            if is_rival and self.evidence(rest).habitual >= 1.8 * board.count(steps):
                return rest
        return steps

    def _is_accident(self, steps: str, rest: str, edge: Edge, end: str) -> bool:
        link = edge.link(end)
        if link.evidence.weight >= CERTAIN and link.evidence.habitual >= MOST * edge.count:
            return False
        without = self.evidence(rest).weight
        gain = self.evidence(steps).weight - without
        if len(rest) == 2 and gain >= (1.5 if without < 7 else link.rarity + 6):
            return False  # The rest is no habit by itself.
        if gain < -1 and link.unbroken < MOST * edge.count and link.evidence.weight < 5:
            return True
        if self._belongs(edge, link, FORK):
            return False
        return link.evidence.habitual < MOST * self._habitual(rest) or gain < 2

    def filled(self, steps: str) -> str:
        """With a step that most occurrences have in one of their gaps."""
        board, columns = self.board, self.board.trace(steps)
        for place in range(1, len(steps)):
            _, *gapped = following(columns[place - 1], columns[place], board.steps)
            if union(gapped).bit_count() <= 0.6 * board.count(steps):
                continue
            positions = board.sample(union(gapped) << 1 | gapped[1] << 2, SAMPLE)
            for text in (board.stream.text, board.stream.intent_text):
                [(step, _)] = Counter([text[position] for position in positions]).most_common(1)
                longer = steps[:place] + step + steps[place:]
                if board.count(longer) < max(self.min_occurrences, 0.3 * board.count(steps)):
                    continue
                if self._habitual(longer) >= MOST * self._habitual(steps) > 0:
                    return longer
        return steps


def _joined(steps: str, more: str, side: int) -> str:
    return steps + more if side == AFTER else more + steps


def _goes_round(steps: str) -> bool:
    """Whether the end is one block three times over: a loop, which would otherwise grow for ever."""
    return any(steps.endswith(steps[-size:] * 3) for size in range(1, min(len(steps) // 3, CONTEXT) + 1))

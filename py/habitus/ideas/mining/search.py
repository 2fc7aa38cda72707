"""Takes the seeds in turn, and keeps each routine that chance does not explain.

A routine claims its steps, so they cannot also support a fragment, a rotation or a second copy of it.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from habitus.ideas.mining.board import Board
from habitus.ideas.mining.chance import evidence_for, search_cost
from habitus.ideas.mining.growth import CONTEXT, Grower
from habitus.ideas.mining.matching import following, preceding, union
from habitus.ideas.mining.pattern import Limits
from habitus.ideas.mining.seeds import Seed

MARGIN = 3.5
"""By how much the evidence must exceed the cost of the search."""
MAX_ROUTINES = 40
PIECE = 4


class Routine(NamedTuple):
    steps: str
    confidence: float | None = None


def find_routines(board: Board, seeds: list[Seed], limits: Limits) -> Iterator[Routine]:
    patience = 12 + 100_000 // (board.stream.size + 1000)
    failures = found = 0
    grower = Grower(board, limits.min_occurrences)
    judged: set[str] = set()
    long_routines = _LongRoutines(board)
    for seed in seeds:
        while failures < patience and found < MAX_ROUTINES and _is_alive(grower, seed):
            steps = _from_its_start(grower, grower.grow(seed.steps))
            routine = None if steps in judged else _judge(grower, steps, limits)
            judged.add(steps)
            if routine is None:
                failures += 1
                break
            is_variant = long_routines.surround(grower, steps)
            if len(steps) > CONTEXT or is_variant:
                long_routines.claim(grower, steps, is_variant)
            else:
                board.claim(union(grower.columns(steps)))
            grower = Grower(board, limits.min_occurrences)
            if not is_variant:
                found += 1
                yield routine


def _is_alive(grower: Grower, seed: Seed) -> bool:
    """Whether enough of a seed is unclaimed to be worth growing."""
    if grower.count(seed.steps) < grower.min_occurrences:
        return False
    board = grower.board
    expected = float(board.free.bit_count())
    masks = board.masks(seed.steps)
    bits = -1
    for mask in masks:
        expected *= mask.bit_count() / board.free.bit_count()
        bits = bits >> 1 & mask
    skipping = masks[0] >> 2 & masks[1] if len(masks) == 2 else 0
    return bool(max(bits.bit_count(), skipping.bit_count()) > expected + expected**0.5)


def _judge(grower: Grower, steps: str, limits: Limits) -> Routine | None:
    board = grower.board
    core = max(_windows(steps, CONTEXT), key=grower.count)
    columns = grower.columns(core)
    count = columns[0].bit_count()
    sessions = len(set(board.sessions_of(board.positions(columns[0]))))
    if count < limits.min_occurrences or sessions < limits.min_sessions:
        return None
    evidence = evidence_for(board, core, columns)
    if not _fills_a_quiet_log(board, steps, count):
        if evidence.weight < MARGIN or evidence.weight < MARGIN + search_cost(board, core, count, sessions):
            return None
        if evidence.habitual < 0.3 * count:
            return None
    elif len(steps) == 2:
        return Routine(steps, count / board.stream.uses[steps[0]])
    if len(steps) > 2:
        return Routine(steps)
    first, second = (board.stream.uses[step] for step in steps)
    if count >= 0.6 * first and evidence.habitual >= 0.45 * first:
        return Routine(steps, count / first)
    return Routine(steps) if evidence.habitual >= max(0.4 * min(first, second), 0.6 * count) else None


def _fills_a_quiet_log(board: Board, steps: str, count: int) -> bool:
    """With nothing else to shuffle, no test has power. Steps that are never done apart are enough."""
    stream = board.stream
    if len(steps) == 2:
        return 2 * count >= 0.8 * len(stream.step_text)
    apart = any(count * steps.count(step) < 0.8 * stream.uses[step] for step in steps)
    return not apart and count * len(steps) >= 0.4 * board.free.bit_count()


def _from_its_start(grower: Grower, steps: str) -> str:
    """A routine that is done over and over is a circle. It starts where sessions enter it."""
    board = grower.board
    starts, ends = grower.columns(steps[:3])[0], grower.columns(steps[-3:])[-1]
    if union(following(ends, starts, board.steps)).bit_count() < 0.3 * ends.bit_count():
        return steps
    size = min(len(steps), PIECE)
    entries: dict[int, tuple[int, int]] = {}
    for turn, piece in enumerate(_windows(steps + steps[: size - 1], size)):
        positions = board.positions(grower.columns(piece)[0])[::-1]
        for session, position in dict(zip(board.sessions_of(positions), positions, strict=True)).items():
            entries[session] = min(entries.get(session, (position, turn)), (position, turn))
    votes = Counter(turn for _, turn in sorted(entries.values()))
    turn = votes.most_common(1)[0][0] if votes else 0
    return steps[turn:] + steps[:turn]


class _LongRoutines:
    """People vary a long routine. What is found in the holes of one is that routine again."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._goes_on = 0
        self._comes_from = 0

    def surround(self, grower: Grower, steps: str) -> bool:
        starts, ends = grower.columns(steps[:PIECE])[0], grower.columns(steps[-PIECE:])[-1]
        after = union(following(self._goes_on, starts, self._board.free)).bit_count()
        before = union(preceding(self._comes_from, ends, self._board.free)).bit_count()
        return after > 0.5 * starts.bit_count() or before > 0.5 * ends.bit_count()

    def claim(self, grower: Grower, steps: str, is_variant: bool) -> None:
        pieces = [grower.columns(piece) for piece in _windows(steps, PIECE)]
        claimed = union(map(union, pieces))
        self._goes_on |= claimed if is_variant else claimed & ~union(pieces[-1])
        self._comes_from |= claimed if is_variant else claimed & ~union(pieces[0])
        self._board.claim(claimed)


def _windows(steps: str, size: int) -> list[str]:
    return [steps[start : start + size] for start in range(max(len(steps) - size, 0) + 1)]

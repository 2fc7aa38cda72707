"""Tells one routine with variants from two routines that are often done one after the other."""

from bisect import bisect_right
from math import sqrt

from habitus.ideas.mining.board import Board
from habitus.ideas.mining.chance import evidence_for
from habitus.ideas.mining.matching import windows

SHORTEST = 3
CORE = 5
REACH = 10
"""How far to look, on each side of a junction, for the steps that every variant has."""


def split_at_junction(board: Board, steps: str) -> str:
    """The commoner side of the weakest junction, until none is left."""
    while True:
        weak = 0.85 if len(steps) > 2 * SHORTEST else 0.6
        ties = {cut: _tie(board, steps, cut) for cut in range(SHORTEST, len(steps) - SHORTEST + 1)}
        for cut in sorted((cut for cut, tie in ties.items() if tie < weak), key=ties.__getitem__):
            first, second = steps[:cut][-REACH:], steps[cut:][:REACH]
            if not all(_is_a_habit(board, side) for side in (first[-CORE:], second[:CORE])):
                continue
            marks = landmarks(board, first), landmarks(board, second)
            if not (
                take_turns(board, marks[0], landmarks(board, second, len(marks[0])), 2 * REACH)
                or take_turns(board, landmarks(board, first, len(marks[1])), marks[1], 2 * REACH)
            ):
                steps = steps[:cut] if len(marks[0]) >= len(marks[1]) else steps[cut:]
                break
        else:
            return steps


def without_stubs(board: Board, steps: str) -> str:
    """A long routine, less the steps at either end that many of its runs lack."""
    while len(steps) > CORE:
        cuts = [(side, size) for side in (1, -1) for size in (1, 2) if len(steps) - size >= CORE]
        hold, side, size = min((_hold(board, steps, side, size), side, size) for side, size in cuts)
        if hold >= 0.65:
            break
        steps = steps[::side][size:][::side]
    return steps


def _hold(board: Board, steps: str, side: int, size: int) -> float:
    """The share of a routine's runs that have the step which is `size` from an end."""
    inward = steps[::side]
    body, nearer = inward[size : size + 4][::side], inward[size - 1 : size + 4][::side]
    runs = max(board.count(body), 1)
    if size > 1:
        return board.count(nearer) / runs
    # A common step is often somewhere near by chance, so the last one must be right beside the rest.
    edge, end = board.trace(body)[0 if side == 1 else -1], board.mask(inward[0])
    share = (edge & (end >> 1 if side == 1 else end << 1)).bit_count() / runs
    return share - 0.2 * board.stream.alphabet.is_slot(inward[0])


def landmarks(board: Board, steps: str, runs: int | None = None) -> list[int]:
    """One position in each run: that of a piece that is neither a variant nor done twice in a run."""
    pieces = windows(steps, SHORTEST)
    if runs is None:
        piece = sorted(pieces, key=board.count)[len(pieces) * 2 // 3]
    else:
        piece = min([*pieces, *windows(steps, 2), *steps], key=lambda piece: abs(board.count(piece) - runs))
    return board.positions(board.trace(piece)[0])


def take_turns(board: Board, first: list[int], second: list[int], length: int) -> bool:
    """Whether the runs of two parts pair off, each of the second soon after one of the first."""
    paired: dict[int, int] = {}
    for position in second:
        if (before := bisect_right(first, position - 1)) and position - first[before - 1] <= 1.5 * length:
            paired.setdefault(first[before - 1], position)
    sessions = zip(board.sessions_of(list(paired)), board.sessions_of(list(paired.values())), strict=True)
    return sum(one == other for one, other in sessions) >= 0.8 * max(len(first), len(second))


def _is_a_habit(board: Board, steps: str) -> bool:
    """Common steps are often seen without the rest of their routine, by chance alone."""
    return evidence_for(board, steps, board.trace(steps)).weight >= 10


def _tie(board: Board, steps: str, cut: int) -> float:
    before, after = steps[cut - SHORTEST : cut], steps[cut : cut + SHORTEST]
    return board.count(before + after) / max(sqrt(board.count(before) * board.count(after)), 1)

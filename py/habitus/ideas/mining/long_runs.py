"""Routines too long to be done the same way every time. They are followed piece by piece."""

from collections import Counter
from itertools import pairwise

from habitus.ideas.mining.board import Board
from habitus.ideas.mining.matching import following, union, windows

PIECE = 4
DETOUR = 12
"""The most steps that a user may add to a long routine, in one place, and still be doing it."""


def from_its_start(board: Board, steps: str) -> str:
    """A routine that is done over and over is a circle. It starts where sessions enter it."""
    starts, ends = board.trace(steps[:3])[0], board.trace(steps[-3:])[-1]
    if (
        steps[0] == steps[-1]
        or union(following(ends, starts, board.steps)).bit_count() < 0.3 * ends.bit_count()
    ):
        return _without_lead_in(board, steps)
    size = min(len(steps), PIECE)
    if len(steps) <= PIECE + 1:
        # Each unbroken series of runs holds the routine once more than it holds a rotation.
        counts = [board.count(steps[turn:] + steps[:turn]) for turn in range(len(steps))]
        if sorted(counts)[-2] < 0.9 * max(counts):
            turn = counts.index(max(counts))
            return _closed(board, steps[turn:] + steps[:turn])
    entries: dict[int, tuple[int, int]] = {}
    for turn, piece in enumerate(windows(steps + steps[: size - 1], size)):
        positions = board.positions(board.trace_all(piece)[0])[::-1]
        for session, position in dict(zip(board.sessions_of(positions), positions, strict=True)).items():
            entries[session] = min(entries.get(session, (position, turn)), (position, turn))
    votes = Counter(turn for _, turn in sorted(entries.values()))
    turn = votes.most_common(1)[0][0] if votes else 0
    return _closed(board, steps[turn:] + steps[:turn])


def _without_lead_in(board: Board, steps: str) -> str:
    """What comes before a long routine, except when it opens a session, is the end of the run before."""
    openings = board.steps & ~(board.steps >> 1)
    for lead in range(1, min(len(steps) - PIECE, PIECE)):
        starts = board.trace_all(steps[lead : lead + 3])[0]
        if (
            len(steps) > PIECE + 1
            and (starts & openings).bit_count() > 0.6 * board.sessions_with(starts).bit_count()
        ):
            return steps[lead:]
    return steps


def _closed(board: Board, steps: str) -> str:
    """Between two runs of ABCA, the two As stand as one, which makes it look like ABC."""
    next_starts = board.trace(steps[-PIECE:])[-1] >> 1 & board.trace(steps[:PIECE])[0]
    doubled = all(board.stream.repeats(position) > 1 for position in board.positions(next_starts))
    closed = steps + steps[0]
    return closed if doubled and board.count(closed[-PIECE - 1 :]) == board.count(steps[-PIECE:]) else steps


def extent(board: Board, steps: str) -> int:
    """Every piece of a long routine, and the detours between pieces, which are no routines of their own."""
    pieces = [board.trace(piece) for piece in windows(steps, PIECE)]
    covered = union(map(union, pieces))
    hole_next, hole_before = board.free << 1 & ~(covered << 1), board.free >> 1 & ~(covered >> 1)
    leaves: dict[int, int] = {}
    returns: dict[int, int] = {}
    for place, columns in enumerate(pieces):
        if bits := columns[-1] & hole_next:
            leaves |= dict.fromkeys(board.positions(bits), place + PIECE - 1)
        if bits := columns[0] & hole_before:
            returns |= dict.fromkeys(board.positions(bits), place)
    edges = sorted([*leaves, *returns])
    for left, right in pairwise(edges):
        if left in leaves and right in returns and leaves[left] < len(steps) - 1 and returns[right] > 0:
            skipped = returns[right] - leaves[left]
            near = right - left <= DETOUR + max(skipped, 0) and skipped > -len(steps) / 2
            if near and len(set(board.sessions_of([left, right]))) == 1:
                covered |= board.span(left, right)
    return covered

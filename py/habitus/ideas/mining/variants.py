"""Keeps one idea for a long routine whose branches and inner loops were found as routines of their own."""

from collections.abc import Iterable

from habitus.ideas.mining.board import Board
from habitus.ideas.mining.matching import following, preceding, union, windows
from habitus.ideas.mining.search import Routine

LONG = 6
PIECE = 3
NEARLY_ALL = 0.85


def without_parts(board: Board, routines: Iterable[Routine]) -> list[Routine]:
    """The longest routine of each family stands for it."""
    kept = []
    wholes: list[_Runs] = []
    for routine in sorted(routines, key=lambda routine: -len(routine.steps)):
        if wholes or len(routine.steps) >= LONG:
            runs = _Runs(board, routine.steps)
            if any(runs.retrace(each) or runs.branch_off(each) for each in wholes):
                continue
            if wholes and sum(map(runs.beside, wholes)) >= NEARLY_ALL * runs.count:
                continue
            if runs.is_long:
                wholes.append(runs)
        kept.append(routine)
    return kept


class _Runs:
    """Where a routine was done, in the whole log."""

    def __init__(self, board: Board, steps: str) -> None:
        self._steps = board.steps
        self.is_long = len(steps) >= LONG
        self.starts = board.trace_all(steps[: LONG - 1])[0]
        self.ends = board.trace_all(steps[1 - LONG :])[-1]
        self.count = min(self.starts.bit_count(), self.ends.bit_count())
        pieces = windows(steps, PIECE) if self.is_long else [steps]
        self.covered = union(union(board.trace_all(piece)) for piece in pieces)

    def retrace(self, whole: "_Runs") -> bool:
        """Whether these are mostly the whole's own steps, and are not done far more often than it."""
        shared = (self.covered & whole.covered).bit_count()
        return shared >= 0.7 * self.covered.bit_count() and self.count <= 3 * whole.count

    def branch_off(self, whole: "_Runs") -> bool:
        """Whether these runs start while the whole is under way."""
        near = union(following(whole.covered, self.starts, self._steps))
        afterwards = union(following(whole.ends, self.starts, self._steps))
        inside = (near & ~afterwards).bit_count()
        return not self.is_long and inside >= NEARLY_ALL * self.count and self.count <= 3 * whole.count

    def beside(self, whole: "_Runs") -> int:
        """How many of these runs are just before or after the whole, if that is seldom done without them."""
        after = union(following(whole.ends, self.starts, self._steps)).bit_count()
        before = union(preceding(whole.starts, self.ends, self._steps)).bit_count()
        return after + before if max(after, before) >= NEARLY_ALL * whole.count else 0

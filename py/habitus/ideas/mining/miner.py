"""Finds the routines in a history."""

from collections.abc import Callable

from habitus.ideas.mining.board import Board
from habitus.ideas.mining.pattern import Limits, Pattern
from habitus.ideas.mining.recollection import Recollection
from habitus.ideas.mining.report import report
from habitus.ideas.mining.search import find_routines
from habitus.ideas.mining.seeds import RunCounts, find_seeds
from habitus.ideas.mining.stream import Alphabet, Stream
from habitus.ideas.mining.variants import without_parts
from habitus.log.actions import History


class Miner:
    """Keeps what speeds up the next run. Counts and significance are always those of the log as it is.

    Only in a large log, and until 3% of it has changed, may a routine keep the steps that it had before.
    """

    def __init__(self) -> None:
        self._counts = RunCounts()
        self._recollection: Recollection | None = None

    def mine(
        self, history: History, is_step: Callable[[str], bool], limits: Limits, now: int
    ) -> list[Pattern]:
        """The patterns, best first."""
        stream = Stream(history, Alphabet(history.kinds, is_step))
        self._counts.update(stream)
        if not (self._recollection and self._recollection.holds_for(stream, limits)):
            self._recollection = Recollection(stream, limits)
        if not stream.size:
            return []
        board = Board(stream)
        seeds = find_seeds(stream, self._counts, limits.min_occurrences)
        routines = without_parts(board, find_routines(board, seeds, limits, self._recollection))
        patterns = report(board, routines, history.at, limits, now)
        return sorted(patterns, key=lambda pattern: -pattern.score)

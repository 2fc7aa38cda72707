"""Finds the routines in a history."""

from collections.abc import Callable

from habitus.ideas.mining.board import Board
from habitus.ideas.mining.pattern import Limits, Pattern
from habitus.ideas.mining.report import report
from habitus.ideas.mining.search import find_routines
from habitus.ideas.mining.seeds import find_seeds
from habitus.ideas.mining.stream import Alphabet, Stream
from habitus.log.actions import History


class Miner:
    """Keeps what speeds up the next run. That never changes the result."""

    def mine(
        self, history: History, is_step: Callable[[str], bool], limits: Limits, now: int
    ) -> list[Pattern]:
        """The patterns, best first."""
        stream = Stream(history, Alphabet(history.kinds, is_step))
        if not stream.size:
            return []
        board = Board(stream)
        routines = find_routines(board, find_seeds(stream, limits.min_occurrences), limits)
        patterns = [report(board, routine, history.at, limits, now) for routine in routines]
        return sorted(filter(None, patterns), key=lambda pattern: -pattern.score)

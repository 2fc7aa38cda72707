"""Finds the routines in a history."""

from collections.abc import Callable

from habitus.ideas.mining.pattern import Limits, Pattern
from habitus.log.actions import History


class Miner:
    """Keeps what speeds up the next run. That never changes the result."""

    def mine(
        self, history: History, is_step: Callable[[str], bool], limits: Limits, now: int
    ) -> list[Pattern]:
        """The patterns, best first."""
        raise NotImplementedError

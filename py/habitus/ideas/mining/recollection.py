"""What each seed of a large log grew into last time, so that a few more actions need no new search."""

from habitus.ideas.mining.pattern import Limits
from habitus.ideas.mining.stream import Stream

LARGE = 10_000
"""A log with fewer steps is always searched afresh."""
DRIFT = 0.03
"""By this share, a seed's count or the whole log may change before it is searched again."""
PROBES = 100
PROBE_LENGTH = 24


class Recollection:
    def __init__(self, stream: Stream, limits: Limits) -> None:
        self._text = stream.text
        self._kinds = stream.alphabet.kind
        self._limits = limits
        self._grown: dict[str, list[tuple[int, str]]] = {}
        self._earlier: dict[str, list[tuple[int, str]]] = {}

    def begin_run(self) -> None:
        """Only earlier runs are recalled: within a run, each claim changes what a seed grows into."""
        self._earlier = dict(self._grown)

    def holds_for(self, stream: Stream, limits: Limits) -> bool:
        text = stream.text
        if stream.size < LARGE or limits != self._limits or not _close(len(text), len(self._text)):
            return False
        probes = [text[start : start + PROBE_LENGTH] for start in range(0, len(text), len(text) // PROBES)]
        unfamiliar = sum(probe not in self._text for probe in probes)
        return unfamiliar <= DRIFT * PROBES and self._kinds.items() <= stream.alphabet.kind.items()

    def recall(self, seed: str, count: int) -> str | None:
        """The routine's steps, or "" if the seed came to nothing, or None if it must be grown."""
        return next((steps for then, steps in self._earlier.get(seed, []) if _close(count, then)), None)

    def note(self, seed: str, count: int, steps: str) -> None:
        self._grown[seed] = [(count, steps), *self._grown.get(seed, [])]


def _close(now: int, then: int) -> bool:
    return abs(now - then) <= DRIFT * then

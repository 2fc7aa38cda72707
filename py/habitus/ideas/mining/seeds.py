"""Where to start looking: the short runs of steps that are commoner than their parts suggest."""

from collections import Counter
from collections.abc import Iterator
from heapq import nlargest
from itertools import pairwise
from math import log
from typing import NamedTuple

from habitus.ideas.mining.stream import BREAK, Stream

MAX_SEEDS = 3000


class Seed(NamedTuple):
    promise: float
    steps: str


def find_seeds(stream: Stream, min_occurrences: int) -> list[str]:
    """The most promising first. Ties go by place in the log, so names and numbering never matter."""
    text, intents = stream.text, stream.intent_text
    tables: list[Counter[tuple[str, ...]]] = [
        Counter(pairwise(text)),
        Counter(zip(text, text[1:], text[2:], strict=False)),
        Counter(zip(text, text[2:], strict=False)),
    ]
    if any(len(members) > 1 for members in stream.members.values()):
        tables += [
            Counter(pairwise(intents)),
            Counter(zip(intents, intents[1:], intents[2:], strict=False)),
        ]
    rates = {s: uses / stream.size if uses >= min_occurrences else 1e9 for s, uses in stream.uses.items()}
    rates[BREAK] = 1e9
    only = {ord(wildcard): members[0] for wildcard, members in stream.members.items() if len(members) == 1}
    best: dict[str, float] = {}
    for table in tables:
        for promise, steps in _promising(table, rates, stream.size):
            steps = steps.translate(only)
            best[steps] = max(promise, best.get(steps, 0))
    return nlargest(MAX_SEEDS, best, key=best.__getitem__)


def _promising(table: Counter[tuple[str, ...]], rates: dict[str, float], size: int) -> Iterator[Seed]:
    for run, count in table.items():
        if count < 2:
            continue
        expected = float(size)
        for symbol in run:
            expected *= rates[symbol]
        if count > 1.2 * expected and run[0] != run[1] and run[-1] != run[-2]:
            # Actions that merely keep company are as common backwards.
            if run[0] != run[-1]:
                expected = max(expected, 0.6 * table.get(run[::-1], 0))
            if count > expected:
                yield Seed(count * log(count / expected) - count + expected - len(run), "".join(run))

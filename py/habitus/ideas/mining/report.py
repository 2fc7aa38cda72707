"""Turns a routine's symbols back into steps, counts it over the whole log, and scores it."""

from collections import Counter
from collections.abc import Sequence
from math import log2

from habitus.ideas.mining.board import Board
from habitus.ideas.mining.matching import trace
from habitus.ideas.mining.pattern import Limits, Pattern
from habitus.ideas.mining.search import Routine
from habitus.log.actions import Kind
from habitus.routine import Step
from habitus.values import DAY
from habitus.vocabulary import Text

HALF_LIFE = 14 * DAY
USUAL = 0.85


def report(board: Board, routine: Routine, times: Sequence[int], limits: Limits, now: int) -> Pattern | None:
    stream = board.stream
    for start, size in _cuts(len(routine.steps), limits.max_steps):
        shown = routine.steps[start : start + size]
        found = _occurrences(board, shown)
        sessions = set(board.sessions_of([occurrence[0] for occurrence in found]))
        if len(found) >= limits.min_occurrences and len(sessions) >= limits.min_sessions:
            break
    else:
        return None
    columns = list(zip(*found, strict=True))
    steps = [_step(board, column) for column in columns]
    whole = (
        [_step_at(board, routine.steps, place) for place in range(len(routine.steps))]
        if shown != routine.steps
        else steps
    )
    indices = [map(stream.step_index.__getitem__, map(stream.ordinal.__getitem__, c)) for c in columns]
    occurrences = list(zip(*indices, strict=True))
    recency = 0.5 ** (max(now - max(times[each[-1]] for each in occurrences), 0) / HALF_LIFE)
    return Pattern(
        kind="sequence" if not routine.is_conditional else "conditional",
        steps=steps,
        occurrences=occurrences,
        sessions=len(sessions),
        score=len(found) * recency * log2(1 + len(sessions)),
        whole=whole,
        confidence=None if not routine.is_conditional else len(found) / stream.uses[shown[0]],
    )


def _cuts(length: int, max_steps: int) -> list[tuple[int, int]]:
    """The start and size of each piece that could stand for a routine, best first."""
    sizes = range(min(length, max_steps), 1, -1)
    return [(start, size) for size in sizes for start in range(length - size + 1)]


def _occurrences(board: Board, steps: str) -> list[tuple[int, ...]]:
    columns = trace([board.mask(step) for step in steps], board.steps)
    kept = []
    end = -1
    for occurrence in zip(*map(board.positions, columns), strict=True):
        # A step that was done twice in a row can end one occurrence and start the next.
        if occurrence[0] > end or (occurrence[0] == end and board.stream.repeats(end) > 1):
            kept.append(occurrence)
            end = occurrence[-1]
    return kept


def _step_at(board: Board, steps: str, place: int) -> Step:
    alphabet = board.stream.alphabet
    if not alphabet.is_slot(steps[place]):
        return _described(Counter([alphabet.kind[steps[place]]]))
    start = max(place - 2, 0)
    columns = trace([board.mask(step) for step in steps[start : place + 3]], board.steps)
    return _step(board, board.positions(columns[place - start] or board.mask(steps[place])))


def _step(board: Board, positions: Sequence[int]) -> Step:
    symbols = Counter(map(board.stream.text.__getitem__, positions))
    return _described(Counter({board.stream.alphabet.kind[symbol]: n for symbol, n in symbols.items()}))


def _described(kinds: Counter[Kind]) -> Step:
    values: dict[str, Counter[Text]] = {}
    for kind, count in kinds.items():
        for name, value in kind.params:
            values.setdefault(name, Counter())[value] += count
    params, varies = {}, {}
    for name, seen in sorted(values.items()):
        [(usual, count)] = seen.most_common(1)
        if count == kinds.total():
            params[name] = usual
        else:
            varies[name] = [value for value, _ in seen.most_common()]
    return Step(intent=next(iter(kinds)).intent, params=params, varies=varies)

"""Decides which steps keep their parameters, and which are slots."""

from collections import Counter
from itertools import combinations
from math import log

from habitus.ideas.mining.board import Board
from habitus.ideas.mining.chance import evidence_for, expect_overall
from habitus.ideas.mining.matching import trace, unbroken, union
from habitus.ideas.mining.neighbours import AFTER, BEFORE, Edge

LEAST_SHARE = 0.1
"""Of the occurrences, for other values to make a slot."""


def settle_slots(board: Board, steps: str, min_occurrences: int) -> str:
    stream = board.stream
    steps = untangled(board, steps, min_occurrences)
    for place in range(len(steps)):
        wildcard = stream.alphabet.wildcard[steps[place]]
        opened = _with(steps, place, wildcard)
        if len(stream.members[wildcard]) > 1 and not board.count(opened):
            continue
        if steps == opened:
            steps = _with(steps, place, _values(board, opened, place).most_common(1)[0][0])
        if len(stream.members[wildcard]) > 1 and _has_other_values(board, steps, place):
            steps = opened
    return steps


def narrow_slots(board: Board, steps: str) -> str:
    """For a long routine: a slot that nearly always has one value, in its place, is that value."""
    for place, step in enumerate(steps):
        if board.stream.alphabet.is_slot(step):
            start = max(min(place - 4, len(steps) - 9), 0)
            values = _values(board, steps[start : start + 9], place - start)
            for usual, count in values.most_common(1):
                if count >= 0.8 * values.total():
                    steps = _with(steps, place, usual)
    return steps


def _has_other_values(board: Board, steps: str, place: int) -> bool:
    """Whether the routine is also done with other values at a place, more than chance would have it."""
    usual = steps[place]
    wildcard = board.stream.alphabet.wildcard[usual]
    opened, done = _with(steps, place, wildcard), board.count(steps)
    if board.count(opened) - done < max(LEAST_SHARE * board.count(opened), 1):
        return False
    if all(board.uses(step) <= board.count(opened) * opened.count(step) for step in opened):
        return True  # None of its steps is ever done apart from it.
    rest = board.free & ~union(board.trace(steps))
    masks = [mask & rest for mask in board.masks(steps)]
    masks[place] = board.mask(wildcard) & ~board.mask(usual) & rest
    if unbroken(masks).bit_count() < expect_overall(board, [mask.bit_count() for mask in masks]) - 1:
        return False
    columns = trace(masks, board.steps)
    if _differ_in_shape(board.masks(steps), done, masks, columns[0].bit_count()):
        return False
    weight, habitual = evidence_for(board, opened, columns, _left_over(board, steps, place))
    # The user may choose between just two of many values.
    for second, count in Counter(board.symbols(columns[place] if weight < 10 else 0)).most_common(1):
        if count > max(1, LEAST_SHARE * done):
            other = _with(steps, place, second)
            alone = evidence_for(board, other, trace([m & rest for m in board.masks(other)], board.steps))
            choices = max(len(board.stream.members[wildcard]) - 1, 1)
            weight, habitual = max((weight, habitual), (alone.weight - log(choices), alone.habitual))
    share = habitual / (done + habitual or 1)
    if share < LEAST_SHARE or weight < (3.7 if share >= 0.22 else 5):
        return False
    if len(steps) == 2 or 0 < place < len(steps) - 1:
        return True
    # The other steps may be common to several routines, and then so is whatever happens beside them.
    side, others = (BEFORE, slice(1, None)) if place == 0 else (AFTER, slice(-1))
    edge = Edge(board, steps[others], trace(masks[others], board.steps)[0 if place == 0 else -1], side)
    beside = edge.link(wildcard, but=usual)
    return beside.found >= 0.7 * edge.count or (
        beside.evidence.weight >= 1.5 and beside.evidence.habitual >= 0.5 * habitual
    )


def _left_over(board: Board, steps: str, place: int) -> list[list[int]]:
    """What each session has to make the routine with another value: the steps that its usual runs leave."""
    usual = steps[place]
    tallies = [board.tally(step).copy() for step in steps]
    for session, runs in Counter(board.sessions_of(board.positions(board.trace(steps)[0]))).items():
        for tally in tallies:
            tally[session] = max(tally[session] - runs, 0)
    every = board.tally(board.stream.alphabet.wildcard[usual])
    tallies[place] = [each - one for each, one in zip(every, board.tally(usual), strict=True)]
    return tallies


def _differ_in_shape(masks: list[int], count: int, other_masks: list[int], other_count: int) -> bool:
    """If only one kind of occurrence always holds a further step, that kind is another routine."""
    if min(count, other_count) < 5:
        return False
    shares = unbroken(masks).bit_count() / count, unbroken(other_masks).bit_count() / other_count
    return min(shares) < 0.15 and max(shares) > 0.6


def untangled(board: Board, steps: str, min_occurrences: int) -> str:
    """Two slots whose values go together are several routines. This picks the commonest."""
    places = [place for place, step in enumerate(steps) if board.stream.alphabet.is_slot(step)]
    if len(places) > 1:
        values = {place: board.symbols(board.trace(steps)[place]) for place in places}
        for one, other in combinations(places, 2):
            for (a, b), count in Counter(zip(values[one], values[other], strict=True)).most_common(1):
                if count >= max(min_occurrences, 0.7 * values[one].count(a), 0.7 * values[other].count(b)):
                    return _with(_with(steps, one, a), other, b)
    return steps


def _values(board: Board, steps: str, place: int) -> Counter[str]:
    return Counter(board.symbols(board.trace(steps)[place]))


def _with(steps: str, place: int, step: str) -> str:
    return steps[:place] + step + steps[place + 1 :]

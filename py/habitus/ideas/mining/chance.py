"""What would happen by chance: each session's own steps, in a random order."""

from collections.abc import Sequence
from itertools import compress, pairwise, permutations, repeat
from math import log, prod, sqrt
from operator import add, mul, sub, truediv
from typing import NamedTuple

from habitus.ideas.mining.board import Board
from habitus.ideas.mining.evidence import CLEAN, DELAYED, INTERRUPTED, NONE, Evidence, total_strays, weigh
from habitus.ideas.mining.matching import count_by_strays

# The formula for chance is approximate, and in a large log even a small error would be significant.
ALLOWANCE = 1.1


class Expectation(NamedTuple):
    unbroken: float
    """The number of occurrences with no stray step."""
    trials: int
    """The most occurrences that the sessions have the steps for."""


def expect(board: Board, steps: str, tallies: Sequence[list[int]]) -> Expectation:
    has_all = tallies[0]
    for tally in tallies[1:]:
        has_all = list(map(mul, has_all, tally))
    lengths = list(compress(board.lengths, has_all))
    shared = [list(compress(tally, has_all)) for tally in tallies]
    # Some of a slot's steps are the same action, and the rest can follow each other.
    spread = [len(board.stream.members.get(step, step)) ** -0.5 for step in steps]
    crowds = [
        [1 + (n - 1) * s for n in tally] if s < 1 else tally for tally, s in zip(shared, spread, strict=True)
    ]
    expected = [max(length - len(steps) + 1, 0) / length for length in lengths]
    for place, tally in enumerate(shared):
        used = steps.count(steps[place], 0, place)
        expected = list(map(mul, expected, map(sub, tally, repeat(used)) if used else tally))
        if place:
            # A step never follows itself, so it has that many fewer places to be in.
            alike = map(max, crowds[place - 1], crowds[place])
            others = map(max, map(sub, lengths, map(add, alike, repeat(place - 1))), tally)
            expected = list(map(truediv, expected, others))
    trials = min(map(sum, shared))
    return Expectation(sum(expected), trials)


def evidence_for(
    board: Board, steps: str, columns: Sequence[int], tallies: Sequence[list[int]] | None = None
) -> Evidence:
    """The evidence that the traced occurrences of `steps` are a habit."""
    counts = count_by_strays(columns, board.steps)
    if not any(counts):
        return NONE
    unbroken, trials = expect(board, steps, tallies or [board.tally(step) for step in steps])
    trials = max(trials, sum(counts))
    unbroken = max(
        unbroken * prod(stickiness(board, *link) for link in pairwise(steps)), _in_other_orders(board, steps)
    )
    shares = [board.stream.uses[step] / board.stream.size for step in steps]
    strays = [max(1 - before - after, 0.3) for before, after in pairwise(shares)]
    ways = total_strays([(1, stray, stray * stray) for stray in strays])
    chances = [ALLOWANCE * way * unbroken / trials for way in ways]
    styles = (CLEAN, INTERRUPTED, DELAYED) if len(steps) == 2 else (CLEAN, INTERRUPTED)
    return weigh(counts, chances, trials, len(steps) - 1, styles)


def search_cost(board: Board, steps: str, occurrences: int, sessions: int) -> float:
    """The log of the number of patterns that could have done as well, had their steps fallen in order.

    Only actions that share enough sessions are rivals, which is why a quiet log needs fewer repeats.
    """
    stream = board.stream
    rivals = [symbol for symbol in stream.alphabet.kind if stream.uses[symbol] >= occurrences]
    cost = 0.0
    together = -1
    for place, step in enumerate(steps):
        if stream.alphabet.is_slot(step):
            cost += log(len(stream.members)) + 1
        else:
            if place:
                rivals = [
                    r
                    for r in rivals
                    if (board.sessions_with(board.mask(r)) & together).bit_count() >= sessions
                ]
            cost += log(max(len(rivals) - bool(place), 1))
        together &= board.sessions_with(board.mask(step))
    return cost


def stickiness(board: Board, before: str, after: str) -> float:
    """People try several values of one action in a row. By this factor, that beats chance without a routine."""
    wildcard = board.stream.alphabet.wildcard[before]
    if wildcard != board.stream.alphabet.wildcard[after]:
        return 1.0
    bits = board.mask(wildcard) & board.free
    in_a_row = bits & bits >> 1
    uses = board.uses(wildcard)
    different = uses**2 - sum(board.uses(symbol) ** 2 for symbol in board.stream.members[wildcard])
    if wildcard not in (before, after):
        in_a_row &= ~(board.mask(before) >> 1 & board.mask(after))
        different -= board.uses(before) * board.uses(after)
    return max(1, in_a_row.bit_count() * board.unclaimed / max(different, 1))


def _in_other_orders(board: Board, steps: str) -> float:
    """A floor under chance: actions that come in bursts are neighbours in every order."""
    rotations = steps + steps
    orders = [order for order in map("".join, permutations(steps[:4])) if order not in rotations]
    if len(steps) == 2:
        orders = [steps[::-1]]
    orders = [o + steps[4:] for o in dict.fromkeys(orders) if all(a != b for a, b in pairwise(o))]
    masks = dict(zip(steps, board.masks(steps), strict=True))
    total = 0
    for order in orders:
        bits = masks[order[0]]
        for step in order[1:]:
            bits = bits >> 1 & masks[step]
        total += bits.bit_count()
    return max(total - sqrt(total), 0) / len(orders) if orders else 0.0

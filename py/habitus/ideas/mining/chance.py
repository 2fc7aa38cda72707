"""What would happen by chance: each session's own steps, in a random order."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise, permutations
from math import log, prod, sqrt
from typing import NamedTuple

from habitus.ideas.mining.board import Board
from habitus.ideas.mining.evidence import CLEAN, DELAYED, INTERRUPTED, NONE, Evidence, total_strays, weigh
from habitus.ideas.mining.matching import count_by_strays, unbroken

# The formula for chance is approximate, and in a large log even a small error would be significant.
ALLOWANCE = 1.1
SAMPLE = 24


class Expectation(NamedTuple):
    unbroken: float
    """The number of occurrences with no stray step."""
    trials: int
    """The most occurrences that the sessions have the steps for."""


def expect(board: Board, steps: str, tallies: Sequence[list[int]]) -> Expectation:
    lengths = board.lengths
    sessions: Sequence[int] = range(len(lengths))
    for tally in sorted(tallies, key=lambda tally: -tally.count(0)):
        sessions = [session for session in sessions if tally[session]] if 0 in tally else sessions
    if not sessions:
        return Expectation(0, 0)
    trials = min([sum([tally[session] for session in sessions]) for tally in tallies])
    # Some of a slot's steps are the same action, and the rest can follow each other.
    spreads = [len(board.stream.members.get(step, step)) ** -0.5 for step in steps]
    used = [steps.count(step, 0, place) for place, step in enumerate(steps)]
    places = list(zip(range(-1, len(steps)), tallies, spreads, used, strict=False))
    total = 0.0
    for session, expected in _sampled(sessions, lengths, tallies):
        length = lengths[session]
        if length < len(steps):
            continue
        expected *= (length - len(steps) + 1) / length
        last_crowd = 0.0
        for before, tally, spread, earlier in places:
            uses = tally[session]
            expected *= uses - earlier
            crowd = 1 + (uses - 1) * spread
            if last_crowd:
                # A step never follows itself, so it has that many fewer places to be in.
                others = length - before - (crowd if crowd > last_crowd else last_crowd)
                expected /= others if others > uses else uses
            last_crowd = crowd
        total += expected
    return Expectation(total, trials)


def _sampled(
    sessions: Sequence[int], lengths: list[int], tallies: Sequence[list[int]]
) -> list[tuple[int, float]]:
    """Sessions, each with the number that it stands for. Those where chance has most room are likeliest."""
    if len(sessions) <= 3 * SAMPLE:
        return [(session, 1) for session in sessions]
    first, *rest = tallies
    room: list[float] = [first[session] for session in sessions]
    for tally in rest:
        room = [
            each * tally[session] / lengths[session] for each, session in zip(room, sessions, strict=True)
        ]
    totals = list(accumulate(room))
    stride = totals[-1] / SAMPLE
    picks = [bisect_left(totals, (n + 0.5) * stride) for n in range(SAMPLE)]
    return [(sessions[pick], stride / room[pick]) for pick in picks]


def expect_overall(board: Board, uses: Sequence[int]) -> float:
    """A quick guess at the unbroken occurrences, from the whole log's mix and not each session's."""
    return board.unclaimed * prod([each / board.unclaimed for each in uses])


def evidence_for(
    board: Board, steps: str, columns: Sequence[int], tallies: Sequence[list[int]] | None = None
) -> Evidence:
    """The evidence that the traced occurrences of `steps` are a habit."""
    counts = count_by_strays(columns, board.steps)
    if not any(counts):
        return NONE
    expected, trials = expect(board, steps, tallies or [board.tally(step) for step in steps])
    trials = max(trials, sum(counts))
    expected = max(
        expected * prod(stickiness(board, *link) for link in pairwise(steps)), _in_other_orders(board, steps)
    )
    shares = [board.stream.uses[step] / board.stream.size for step in steps]
    strays = [max(1 - before - after, 0.3) for before, after in pairwise(shares)]
    ways = total_strays([(1, stray, stray * stray) for stray in strays])
    chances = [ALLOWANCE * way * expected / trials for way in ways]
    styles = (CLEAN, INTERRUPTED, DELAYED) if len(steps) == 2 else (CLEAN, INTERRUPTED)
    return weigh(counts, chances, trials, len(steps) - 1, styles)


def greatest_search_cost(board: Board, steps: str) -> float:
    return len(steps) * (log(len(board.stream.uses)) + 1)


def search_cost(board: Board, steps: str, occurrences: int, sessions: int) -> float:
    """The log of the number of patterns that could have done as well, had their steps fallen in order.

    Only actions that share enough sessions are rivals, which is why a quiet log needs fewer repeats.
    """
    stream = board.stream
    rivals = [s for s, uses in stream.uses.items() if uses >= occurrences and s in stream.alphabet.kind]
    stride = len(rivals) // (2 * SAMPLE) + 1
    rivals = rivals[::stride]
    cost = 0.0
    together = -1
    for place, step in enumerate(steps):
        if stream.alphabet.is_slot(step):
            cost += log(max(sum([len(members) > 1 for members in stream.members.values()]), 1)) + 1
        else:
            if place:
                rivals = [
                    r
                    for r in rivals
                    if (board.sessions_with(board.mask(r)) & together).bit_count() >= sessions
                ]
            cost += log(max(len(rivals) * stride - bool(place), stride / 2, 1))
        together &= board.sessions_with(board.mask(step))
    return cost


def stickiness(board: Board, before: str, after: str) -> float:
    """People try several values of one action in a row. By this factor, that alone beats chance."""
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
    orders = _other_orders(steps)
    masks = dict(zip(steps, board.masks(steps), strict=True))
    total = sum([unbroken([masks[step] for step in order]).bit_count() for order in orders])
    return max(total - sqrt(total), 0) / len(orders) if orders else 0.0


@lru_cache(256)
def _other_orders(steps: str) -> list[str]:
    if len(steps) == 2:
        return [steps[::-1]] if steps[0] != steps[1] else []
    heads = dict.fromkeys(head for head in map("".join, permutations(steps[:4])) if head not in steps + steps)
    return [head + steps[4:] for head in heads if not any(step * 2 in head for step in head)]

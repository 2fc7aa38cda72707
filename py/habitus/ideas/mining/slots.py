"""Decides which steps keep their parameters, and which are slots."""

from collections import Counter
from itertools import combinations
from operator import sub

from habitus.ideas.mining.board import Board
from habitus.ideas.mining.chance import evidence_for
from habitus.ideas.mining.matching import trace, union
from habitus.ideas.mining.neighbours import AFTER, BEFORE, Edge

LEAST_SHARE = 0.1
"""Of the occurrences, for other values to make a slot."""
LEAST_EVIDENCE = 4.5


def settle_slots(board: Board, steps: str, min_occurrences: int) -> str:
    stream = board.stream
    steps = _untangled(board, steps, min_occurrences)
    for place in range(len(steps)):
        wildcard = stream.alphabet.wildcard[steps[place]]
        if len(stream.members[wildcard]) == 1:
            continue
        opened = _with(steps, place, wildcard)
        values = Counter(_symbols(board, trace(board.masks(opened), board.steps)[place]))
        if not values:
            continue
        usual = values.most_common(1)[0][0] if steps == opened else steps[place]
        fixed = _with(steps, place, usual)
        varies = values.total() - values[usual] >= LEAST_SHARE * values.total()
        steps = opened if varies and _others_are_habitual(board, fixed, place) else fixed
    return steps


def _others_are_habitual(board: Board, steps: str, place: int) -> bool:
    """Whether the routine is also done with other values at a place, more than chance would have it."""
    usual = steps[place]
    wildcard = board.stream.alphabet.wildcard[usual]
    masks = board.masks(steps)
    usual_columns = trace(masks, board.steps)
    done = usual_columns[0].bit_count()
    rest = board.free & ~union(usual_columns)
    masks = [mask & rest for mask in masks]
    masks[place] = board.mask(wildcard) & ~board.mask(usual) & rest
    tallies = [board.tally(step) for step in steps]
    tallies[place] = list(map(sub, board.tally(wildcard), tallies[place]))
    evidence = evidence_for(board, _with(steps, place, wildcard), trace(masks, board.steps), tallies)
    least = LEAST_SHARE * (done + evidence.habitual)
    if evidence.habitual < least:
        return False
    if len(steps) > 2 and place in (0, len(steps) - 1):
        # The other steps may be common to several routines, and then so is whatever happens beside them.
        side, others = (BEFORE, slice(1, None)) if place == 0 else (AFTER, slice(-1))
        columns = trace(masks[others], board.steps)
        edge = Edge(board, steps[others], columns[0 if place == 0 else -1], side)
        beside = edge.link(wildcard, but=usual)
        if beside.found < edge.count and (beside.evidence.weight < 1.5 or beside.evidence.habitual < least):
            return False
    found = trace(masks, board.steps)[0].bit_count()
    return (
        evidence.weight >= LEAST_EVIDENCE
        or found
        == trace(masks[:place] + masks[place + 1 :], board.steps)[0].bit_count()
        == board.mask(steps[place - 1]).bit_count() - done
    )


def _untangled(board: Board, steps: str, min_occurrences: int) -> str:
    """Two slots whose values go together are several routines. This picks the commonest."""
    places = [place for place, step in enumerate(steps) if board.stream.alphabet.is_slot(step)]
    if len(places) > 1:
        columns = trace(board.masks(steps), board.steps)
        values = {place: _symbols(board, columns[place]) for place in places}
        for one, other in combinations(places, 2):
            for (a, b), count in Counter(zip(values[one], values[other], strict=True)).most_common(1):
                if count >= max(min_occurrences, 0.7 * values[one].count(a), 0.7 * values[other].count(b)):
                    return _with(_with(steps, one, a), other, b)
    return steps


def _symbols(board: Board, bits: int) -> list[str]:
    return list(map(board.stream.text.__getitem__, board.positions(bits)))


def _with(steps: str, place: int, step: str) -> str:
    return steps[:place] + step + steps[place + 1 :]

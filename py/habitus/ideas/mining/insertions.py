"""Tells a second routine, which has one more step in its middle, from a routine that is often interrupted."""

from collections import Counter

from habitus.ideas.mining.board import Board
from habitus.ideas.mining.matching import unbroken

LEAST_SHARE = 0.3
"""Of the occurrences, for each of the two routines."""
STRAY = 0.15
"""A step is a stray if the other gaps hold it this often, to the one gap."""


def with_insertion(board: Board, steps: str, least: int) -> str | None:
    """The longer routine, if both it and `steps` were done at least `least` times without a break."""
    masks, count = board.masks(steps), board.count(steps)
    least = max(least, round(LEAST_SHARE * count))
    if len(steps) < 3 or not least <= unbroken(masks).bit_count() <= count - least:
        return None
    gaps = []
    for place in range(1, len(steps)):
        ends = unbroken([*masks[:place], board.free, *masks[place:]])
        gaps.append(Counter(board.symbols(ends << len(steps) - place)))
    strays = sum(gaps, Counter[str]())
    for place, gap in enumerate(gaps, 1):
        for step, times in gap.most_common(1):
            is_rare_otherwise = strays[step] - times <= STRAY * times and times >= 0.7 * gap.total()
            if times >= least and is_rare_otherwise and step not in steps:
                return steps[:place] + step + steps[place:]
    return None

"""Weighs counts against chance, as a log-likelihood ratio.

Each trial is either the user's habit or chance. A habit is mostly done without a break, while chance is as
likely to leave a gap as not, so an occurrence weighs less for each stray step in it.
"""

from collections.abc import Sequence
from functools import cache
from math import exp, log
from typing import NamedTuple

from habitus.ideas.mining.matching import MAX_STRAYS

Gaps = tuple[float, ...]
"""How often no step, one step and two steps come between two steps of a habit."""

CLEAN: Gaps = (0.98, 0.015, 0.005)
INTERRUPTED: Gaps = (0.72, 0.24, 0.04)
DELAYED: Gaps = (0.4, 0.35, 0.25)


class Evidence(NamedTuple):
    weight: float
    """The log of how much better a habit explains the counts than chance alone does."""
    habitual: float
    """How many of the trials the habit accounts for."""


NONE = Evidence(0.0, 0.0)


def weigh(
    counts: Sequence[int], chances: Sequence[float], trials: int, links: int, styles: Sequence[Gaps]
) -> Evidence:
    """`counts[n]` of the trials succeeded with n strays, which chance does with probability `chances[n]`."""
    best = NONE
    trials = max(trials, sum(counts))
    for style in styles:
        outcomes = zip(counts, _habit_strays(style, links), chances, strict=False)
        ratios = [(count, habit / max(chance, 1e-300)) for count, habit, chance in outcomes if count]
        best = max(best, _best_mixture(ratios, trials))
    return best


def weigh_as_a_step(
    counts: Sequence[int], chances: Sequence[float], trials: int, share: float, links: float, broken: float
) -> float:
    """The evidence that a known `share` of the trials have a step, and are as tidy there as elsewhere.

    Of the habit's other `links`, `broken` hold a stray. Nothing is fitted, so less of this evidence will do.
    """
    priors, weights = [], []
    for style in (CLEAN, INTERRUPTED):
        priors.append((links - broken) * log(style[0]) + broken * log(1 - style[0]))
        outcomes = zip(counts, style, chances, strict=True)
        weights.append(priors[-1] + sum([n * log(1 - share + share * gap / p) for n, gap, p in outcomes]))
    return _log_of_sum(weights) - _log_of_sum(priors) + (trials - sum(counts)) * log(1 - share)


def _log_of_sum(logs: list[float]) -> float:
    most = max(logs)
    return most + log(sum([exp(each - most) for each in logs]))


def total_strays(links: Sequence[Gaps]) -> list[float]:
    """From the weight of each gap at each link, the weight of each total."""
    totals = [1.0] + [0.0] * MAX_STRAYS
    for none, one, two in links:
        padded = [0.0, 0.0, *totals]
        totals = [none * padded[n + 2] + one * padded[n + 1] + two * padded[n] for n in range(len(totals))]
    return totals


@cache
def _habit_strays(style: Gaps, links: int) -> list[float]:
    return total_strays([style] * links)


def _best_mixture(ratios: list[tuple[int, float]], trials: int) -> Evidence:
    """Fits the share of trials that are habitual, by expectation-maximisation."""
    successes = sum(count for count, _ in ratios)
    if sum(count * ratio for count, ratio in ratios) <= trials:
        return NONE
    share = successes / trials * 0.999
    for _ in range(6):
        share = sum([count * share * ratio / (1 - share + share * ratio) for count, ratio in ratios]) / trials
        share = min(share, 0.999999)
    weight = sum([count * log(1 - share + share * ratio) for count, ratio in ratios])
    return Evidence(weight + (trials - successes) * log(1 - share), share * trials)

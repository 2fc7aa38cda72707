"""Judges ideas against what was planted. A fragment, a superset or a second copy is wrong."""

from collections import Counter
from collections.abc import Sequence

from evals.ideas.apps import is_step
from evals.ideas.logs import Log, Routine
from habitus.ideas.mining.miner import Miner
from habitus.ideas.mining.pattern import Limits, Pattern
from habitus.log.actions import Kind
from habitus.routine import Step

TOP = 5


def mine(log: Log) -> list[Pattern]:
    history = log.history()
    return Miner().mine(history, is_step, Limits(), history.at[-1])


def score(log: Log, patterns: Sequence[Pattern]) -> Counter[str]:
    """Only the top five count, for recall too."""
    missing = list(log.routines)
    for pattern in patterns[:TOP]:
        if found := next((routine for routine in missing if is_right(pattern, routine)), None):
            missing.remove(found)
    return Counter(
        logs=1,
        quiet=int(not patterns),
        shown=len(patterns[:TOP]),
        planted=min(len(log.routines), TOP),
        right=len(log.routines) - len(missing),
    )


def is_right(pattern: Pattern, routine: Routine) -> bool:
    """A routine over the cap may be shown by any unbroken piece of full length."""
    size = min(len(routine), Limits().max_steps)
    if len(pattern.steps) != size or (pattern.kind == "conditional") != (size == 2):
        return False
    return any(all(map(_is_step, pattern.steps, routine[start:])) for start in range(len(routine) - size + 1))


def _is_step(step: Step, choices: list[Kind]) -> bool:
    constant = set.intersection(*(set(kind.params) for kind in choices))
    varying = {name for kind in choices for name, _ in set(kind.params) - constant}
    return (step.intent, step.params, set(step.varies)) == (choices[0].intent, dict(constant), varying)

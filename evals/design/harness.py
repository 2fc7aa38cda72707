"""Runs the built-in optimiser on a plain function, with no store and no CAD."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from habitus.design.goal import Goal
from habitus.design.search.optimiser import Optimiser
from habitus.design.space import Space
from habitus.design.task import Objective
from habitus.ports.evaluator import CandidateError, Parameters, Problem

Function = Callable[[Parameters], dict[str, float]]


class Result(NamedTuple):
    parameters: Parameters
    metrics: dict[str, float] | None
    feasible: bool


def optimise(
    problem: Problem,
    objective: Objective,
    function: Function,
    evaluations: int,
    seed: int,
    normalise: Callable[[Parameters], Parameters] = lambda parameters: parameters,
    earlier: Iterable[Result] = (),
) -> Iterator[Result]:
    """Each evaluation in turn, the baseline first. `function` fails by CandidateError or bad arithmetic."""
    goal = Goal(objective, problem.constraints)
    known = [(result.parameters, result.metrics) for result in earlier]
    optimiser = Optimiser(
        Space(problem), goal, evaluations=evaluations, seed=seed, normalise=normalise, earlier=known
    )
    parameters = problem.baseline
    for _ in range(evaluations):
        metrics = _measure(function, parameters)
        yield Result(parameters, metrics, metrics is not None and not goal.broken(metrics))
        optimiser.tell(parameters, metrics)
        if not (wanted := optimiser.ask()):
            return
        parameters = wanted.parameters


def _measure(function: Function, parameters: Parameters) -> dict[str, float] | None:
    try:
        metrics = function(parameters)
    except (CandidateError, ArithmeticError, ValueError):
        return None
    return metrics if all(map(math.isfinite, metrics.values())) else None

"""A test problem with a known optimum, and how close the optimiser comes to it."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from evals.design.harness import Result, optimise
from habitus.design.task import Objective
from habitus.ports.evaluator import Constraint, Parameters, Problem

Limit = tuple[float, str, float]
"""A measured value, an operator and a bound."""


class Benchmark(NamedTuple):
    name: str
    formulas: Callable[..., tuple[float, Sequence[Limit]]]
    """From the variables to the objective and the limits."""
    schemas: Sequence[dict[str, Any]]
    start: Sequence[Any]
    optimum: float
    evaluations: int
    maximise: bool = False
    fails: Callable[..., bool] = lambda *variables: False

    @property
    def problem(self) -> Problem:
        names = [f"x{index + 1}" for index in range(len(self.start))]
        limits = self.formulas(*self.start)[1]
        return Problem(
            name=self.name,
            baseline=dict(zip(names, self.start, strict=True)),
            parameters_schema={"properties": dict(zip(names, self.schemas, strict=True))},
            metrics={},
            constraints=[
                Constraint.model_validate({"metric": f"g{index}", "operator": operator, "value": bound})
                for index, (_, operator, bound) in enumerate(limits)
            ],
        )

    def measure(self, parameters: Parameters) -> dict[str, float]:
        if self.fails(*parameters.values()):
            raise ValueError("It did not build.")
        objective, limits = self.formulas(*parameters.values())
        return {"f": objective} | {f"g{index}": limit[0] for index, limit in enumerate(limits)}

    def results(self, seed: int, earlier: Iterable[Result] = ()) -> Iterator[Result]:
        objective = Objective(metric="f", direction="maximize" if self.maximise else "minimize")
        return optimise(self.problem, objective, self.measure, self.evaluations, seed, earlier=earlier)

    def gaps(self, seed: int, earlier: Iterable[Result] = ()) -> Iterator[float]:
        """After each evaluation, how far the best feasible result is from the optimum, as a share of it."""
        gap = math.inf
        for result in self.results(seed, earlier):
            if result.metrics and result.feasible:
                behind = (result.metrics["f"] - self.optimum) / abs(self.optimum)
                gap = min(gap, -behind if self.maximise else behind)
            yield gap


def evaluations_to(share: float, gaps: Iterable[float]) -> float:
    return next((count for count, gap in enumerate(gaps, 1) if gap <= share), math.inf)


def real(low: float, high: float) -> dict[str, Any]:
    return {"type": "number", "minimum": low, "maximum": high}


def whole(low: int, high: int) -> dict[str, Any]:
    return {"type": "integer", "minimum": low, "maximum": high}


def stepped(low: float, high: float, step: float) -> dict[str, Any]:
    return real(low, high) | {"multipleOf": step}


def one_of(*options: Any) -> dict[str, Any]:
    return {"enum": list(options)}

"""What counts as feasible, and as better. Every verdict on a candidate is made here."""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from habitus.design.task import Objective
from habitus.ports.evaluator import Constraint

Metrics = Mapping[str, float]

_EQUAL_WITHIN = 1e-4
_HOLDS: dict[str, Callable[[float, float], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "==": lambda measured, value: abs(measured - value) <= _EQUAL_WITHIN * (abs(value) or 1),
}


class Goal(NamedTuple):
    objective: Objective
    constraints: Sequence[Constraint]

    @property
    def metrics(self) -> list[str]:
        return list(dict.fromkeys([self.objective.metric, *(limit.metric for limit in self.constraints)]))

    @property
    def sign(self) -> int:
        return 1 if self.objective.direction == "minimize" else -1

    def cost(self, metrics: Metrics) -> float:
        """The objective, turned so that less is better."""
        return self.sign * metrics[self.objective.metric]

    def measures(self, metrics: Metrics) -> bool:
        return all(name in metrics for name in self.metrics)

    def broken(self, metrics: Metrics) -> list[Constraint]:
        return [
            limit
            for limit in self.constraints
            if not _HOLDS[limit.operator](metrics[limit.metric], limit.value)
        ]

    def binding(self, metrics: Metrics) -> list[Constraint]:
        """The limits that are met with less than 1% to spare."""
        return [
            limit
            for limit in self.constraints
            if abs(metrics[limit.metric] - limit.value) <= (0.01 * abs(limit.value) or 1e-3)
        ]


def wording(limit: Constraint) -> str:
    return f"{limit.metric} {limit.operator} {limit.value:g}"

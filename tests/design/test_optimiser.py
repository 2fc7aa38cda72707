"""The optimiser's promises on awkward problems. How well it does is measured in evals/design."""

import math
import random
import sys

import pytest

from evals.design.benchmark import one_of, real, stepped, whole
from evals.design.harness import optimise
from habitus.design.search.quadratic import minimise
from habitus.design.space import Space
from habitus.design.task import Objective
from habitus.design.templates.schema import at_most
from habitus.ports.evaluator import Constraint, Problem

LEAST = Objective(metric="f", direction="minimize")


def problem_of(variables, limits=()):
    return Problem(
        name="test",
        baseline={name: start for name, (_, start) in variables.items()},
        parameters_schema={"properties": {name: schema for name, (schema, _) in variables.items()}},
        metrics={},
        constraints=list(limits),
    )


def test_a_quadratic_program_meets_its_closed_form():
    # The nearest point to (2, 2) with x + y <= 2 and x <= 0.5.
    point, multipliers = minimise([[1], [0, 1]], [-2, -2], [[1, 1], [1, 0], [0, -1]], [2, 0.5, 0])
    assert (point, multipliers) == (pytest.approx([0.5, 1.5]), pytest.approx([0.5, 1, 0]))
    assert minimise([[1]], [0], [[1], [-1]], [0, -1]) is None


def test_a_small_space_is_exhausted_without_a_repeat():
    problem = problem_of({"n": (whole(1, 3), 2), "on": ({"type": "boolean"}, True)})
    results = optimise(problem, LEAST, lambda given: {"f": given["n"] + given["on"]}, 50, 0)
    found = sorted(tuple(result.parameters.values()) for result in results)
    assert found == [(n, on) for n in (1, 2, 3) for on in (False, True)]


def test_free_text_is_held_and_switches_are_tried_before_sizes():
    switches = {f"rib{at}": ({"type": "boolean"}, True) for at in range(4)}
    problem = problem_of({"ends": ({"type": "string"}, "a-e"), "size": (real(1, 9), 9), **switches})

    def measure(given):
        return {"f": given["size"] * (1 + sum(given[name] for name in switches))}

    results = list(optimise(problem, LEAST, measure, 30, 0))
    assert {result.parameters["ends"] for result in results} == {"a-e"}
    assert results[4].parameters == {"ends": "a-e", "size": 9, **dict.fromkeys(switches, False)}


def test_a_baseline_that_fails_is_left_behind():
    problem = problem_of({"x": (real(0, 10), 0), "y": (real(0, 10), 0)})
    results = optimise(problem, LEAST, lambda p: {"f": math.log(p["x"] - 4) ** 2 + (p["y"] - 3) ** 2}, 60, 0)
    assert min(result.metrics["f"] for result in results if result.metrics) < 1e-3


@pytest.mark.parametrize("penalty", [999_999, 1e6, 1e30, sys.float_info.max])
def test_a_penalty_in_place_of_a_figure_counts_as_a_failure(penalty):
    problem = problem_of({"x": (real(0, 10), 9), "y": (real(0, 10), 9)})

    def designs(invalid):
        def measure(given):
            return {"f": given["x"] + given["y"] if given["x"] * given["y"] > 9 else invalid}

        return [result.parameters for result in optimise(problem, LEAST, measure, 30, 0)]

    assert designs(penalty) == designs(math.nan) != designs(1_234_567)


_VARIABLES = [
    (real(-5, 5), 0),
    (real(1e-9, 1e9), 1),
    (real(0.001, 100), 100),
    (real(-1e12, -1e11), -2e11),
    (real(3, 3), 3),
    (whole(0, 1), 0),
    (whole(1, 10**6), 7),
    (stepped(0, 1, 0.1), 0.3),
    (one_of(1, 2, 4, 8, 16, 32), 4),
    (one_of(0, 5, 2), 5),
]
_SHAPES = [
    lambda x: 0,
    lambda x: x,
    lambda x: -abs(x),
    lambda x: 1 / x,
    lambda x: math.floor(x),
    lambda x: math.exp(x),
    lambda x: 1e300 if x > 1 else x,
    lambda x: 1e-300 * x,
    lambda x: -1.7e308 if x > 1 else 1.7e308,
    lambda x: math.sin(1e6 * x),
    lambda x: math.sqrt(x),
    lambda x: max(0, x - 1),
    lambda x: 1.7e308 * (x > 1),
    lambda x: float(x < 1),
]


@pytest.mark.parametrize("seed", range(40))
def test_whatever_the_metrics_it_asks_only_for_new_and_allowed_designs(seed):
    chance = random.Random(seed)
    variables = {f"x{at}": chance.choice(_VARIABLES) for at in range(chance.randint(0, 4))}
    operator = chance.choice(["<=", ">=", "<", ">", "=="])
    limits = [Constraint(metric="g", operator=operator, value=chance.choice([0, 1, -1e9])), at_most("f", 1e5)]
    problem = problem_of({"x": _VARIABLES[0], **variables}, limits[: chance.randint(0, 2)])
    shapes = {name: (chance.choice(_SHAPES), chance.uniform(-1, 1)) for name in "fg"}

    def measure(given):
        return {
            name: shape(sum(value * rate**at for at, value in enumerate(given.values())))
            for name, (shape, rate) in shapes.items()
        }

    designs = [result.parameters for result in optimise(problem, LEAST, measure, 30, seed)]
    assert [Space(problem).check(design) for design in designs] == designs
    assert len({tuple(map(float, design.values())) for design in designs}) == 30

"""The three problems that the optimiser has targets on: welded beam, pressure vessel and ten-bar truss."""

from math import hypot, pi, sqrt

from evals.design.benchmark import Benchmark, real, stepped
from habitus.design.search.algebra import backward, cholesky, dot, forward


def welded_beam(h, length, t, b, shear_limit=13600, stress_limit=30000):
    load, span, young, shear_modulus = 6000, 14, 30e6, 12e6
    middle = (h + t) / 2
    radius = hypot(length / 2, middle)
    polar = 2 * sqrt(2) * h * length * (length**2 / 12 + middle**2)
    direct, twist = load / (sqrt(2) * h * length), load * (span + length / 2) * radius / polar
    slender = 1 - t / (2 * span) * sqrt(young / (4 * shear_modulus))
    bar = 0.04811 * t * b * (14 + length)
    return 1.10471 * h**2 * length + bar, [
        (sqrt(direct**2 + direct * twist * length / radius + twist**2), "<=", shear_limit),
        (6 * load * span / (b * t**2), "<=", stress_limit),
        (4 * load * span**3 / (young * t**3 * b), "<=", 0.25),
        (4.013 * young * t * b**3 / (6 * span**2) * slender, ">=", load),
        (h, ">=", 0.125),
        (h - b, "<=", 0),
        (0.10471 * h**2 + bar, "<=", 5),
    ]


def pressure_vessel(shell, head, radius, length, volume=1_296_000):
    cost = 0.6224 * shell * radius * length + 1.7781 * head * radius**2
    return cost + shell**2 * (3.1661 * length + 19.84 * radius), [
        (shell - 0.0193 * radius, ">=", 0),
        (head - 0.00954 * radius, ">=", 0),
        (pi * radius**2 * length + 4 * pi * radius**3 / 3, ">=", volume),
    ]


_NODES = {1: (720, 360), 2: (720, 0), 3: (360, 360), 4: (360, 0), 5: (0, 360), 6: (0, 0)}
_BARS = [(5, 3), (3, 1), (6, 4), (4, 2), (3, 4), (1, 2), (5, 4), (6, 3), (3, 2), (4, 1)]


def _bar(start, end):
    """Its length, and its stretch for a unit move of each of the eight free coordinates."""
    span = [b - a for a, b in zip(_NODES[start], _NODES[end], strict=True)]
    length = hypot(*span)
    return length, [
        ((node == end) - (node == start)) * part / length for node in (1, 2, 3, 4) for part in span
    ]


_GEOMETRY = [_bar(*ends) for ends in _BARS]


def ten_bar_members(*areas, sag_limit=2):
    """Reports each bar's stress and each node's displacement."""
    bars = [(1e7 * area / length, pull) for area, (length, pull) in zip(areas, _GEOMETRY, strict=True)]
    lower = cholesky([[sum(k * v[i] * v[j] for k, v in bars) for j in range(i + 1)] for i in range(8)])
    moves = backward(lower, forward(lower, [0, 0, 0, -1e5, 0, 0, 0, -1e5]))
    stresses = [(abs(1e7 * dot(pull, moves) / length), "<=", 25_000) for length, pull in _GEOMETRY]
    weight = 0.1 * dot(areas, (length for length, _ in _GEOMETRY))
    return weight, stresses + [(abs(move), "<=", sag_limit) for move in moves[1::2]]


def ten_bar(*areas, sag_limit=2):
    """Reports only the worst of each, which puts a kink at the optimum."""
    weight, limits = ten_bar_members(*areas, sag_limit=sag_limit)
    return weight, [max(limits[:10]), max(limits[10:])]


WELDED_BEAM = Benchmark(
    "welded beam",
    welded_beam,
    [real(0.1, 2), real(0.1, 10), real(0.1, 10), real(0.1, 2)],
    [1, 5, 5, 1],
    1.724852,
    150,
)
PRESSURE_VESSEL = Benchmark(
    "pressure vessel",
    pressure_vessel,
    [stepped(0.0625, 6.1875, 0.0625)] * 2 + [real(10, 200)] * 2,
    [3, 3, 100, 100],
    6059.7143,
    150,
)
TEN_BAR = Benchmark("ten-bar truss", ten_bar, [real(0.1, 35)] * 10, [30] * 10, 5060.85, 300)
TEN_BAR_MEMBERS = TEN_BAR._replace(name="ten-bar truss, each bar reported", formulas=ten_bar_members)

TARGETS = [WELDED_BEAM, PRESSURE_VESSEL, TEN_BAR, TEN_BAR_MEMBERS]

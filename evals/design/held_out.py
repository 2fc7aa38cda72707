"""Problems that were first run after the optimiser was finished. Tune on one, and it must move out."""

from math import exp, log, pi, sin

from evals.design.benchmark import Benchmark, one_of, real
from evals.design.targets import ten_bar
from evals.design.tuning import at_most_zero


def tubular_column(diameter, wall):
    stress = 2500 / (pi * diameter * wall)
    buckling = pi**2 * 0.85e6 * (diameter**2 + wall**2) / (8 * 250**2)
    return 9.82 * diameter * wall + 2 * diameter, [(stress, "<=", 500), (stress - buckling, "<=", 0)]


def gas_compressor(length, ratio, diameter, lift):
    cost = 8.61e5 * (length / lift) ** 0.5 * ratio * diameter ** (-2 / 3) + 3.69e4 * diameter
    return cost + (7.72e8 * ratio**0.219 - 765.43e6) / length, [((lift + 1) / ratio**2, "<=", 1)]


def process_synthesis(a, b, c, p, q, r, s):
    cost = (
        (p - 1) ** 2 + (q - 2) ** 2 + (r - 1) ** 2 - log(s + 1) + (a - 1) ** 2 + (b - 2) ** 2 + (c - 3) ** 2
    )
    return cost, [
        (p + q + r + a + b + c, "<=", 5),
        (r**2 + a**2 + b**2 + c**2, "<=", 5.5),
        (p + a, "<=", 1.2),
        (q + b, "<=", 1.8),
        (r + c, "<=", 2.5),
        (s + a, "<=", 1.2),
        (q**2 + b**2, "<=", 1.64),
        (r**2 + c**2, "<=", 4.25),
        (q**2 + c**2, "<=", 4.64),
    ]


def flow_sheet(x, y, unit):
    return 0.8 - 0.7 * unit + 5 * (x - 0.5) ** 2, at_most_zero(
        -exp(x - 0.2) - y, y + 1.1 * unit + 1, x - 1.2 * unit - 0.2
    )


def camel_on_islands(x, y):
    height = (4 - 2.1 * x**2 + x**4 / 3) * x**2 + x * y + (4 * y**2 - 4) * y**2
    return height, at_most_zero(2 * sin(2 * pi * y) ** 2 - sin(4 * pi * x))


def tapered_beam(*depths):
    return sum(depths), [(sum(load / depth**3 for load, depth in enumerate(depths, 1)), "<=", 1)]


_SWITCH = {"type": "boolean"}
_SYNTHESIS = [real(0, 1.2), real(0, 1.8), real(0, 2.5), *[_SWITCH] * 4]
_SECTIONS = """1.62 1.8 1.99 2.13 2.38 2.62 2.63 2.88 2.93 3.09 3.13 3.38 3.47 3.55 3.63 3.84 3.87 3.88 4.18
4.22 4.49 4.59 4.8 4.97 5.12 5.74 7.22 7.97 11.5 13.5 13.9 14.2 15.5 16 16.9 18.8 19.9 22 22.9 26.5 30 33.5"""
_CATALOGUE = one_of(*map(float, _SECTIONS.split()))
_LIGHTEST_TAPER = sum(load**0.25 for load in range(1, 21)) ** (4 / 3)

HELD_OUT = [
    Benchmark("tubular column", tubular_column, [real(2, 14), real(0.2, 0.8)], [10, 0.6], 26.5313, 60),
    Benchmark(
        "gas compressor",
        gas_compressor,
        [real(20, 50), real(1, 10), real(20, 50), real(0.1, 60)],
        [35, 5, 35, 10],
        2964895.4,
        100,
    ),
    Benchmark("process synthesis", process_synthesis, _SYNTHESIS, [0, 0, 0, *[False] * 4], 4.579582, 150),
    Benchmark(
        "flow sheet", flow_sheet, [real(0.2, 1), real(-2.22554, -1), _SWITCH], [0.2, -1, False], 1.07654, 60
    ),
    Benchmark("camel on islands", camel_on_islands, [real(-1, 1)] * 2, [0.6, 0.5], -0.9711, 100),
    Benchmark("ten-bar truss, from a catalogue", ten_bar, [_CATALOGUE] * 10, [30] * 10, 5490.74, 300),
    Benchmark("tapered beam", tapered_beam, [real(1, 30)] * 20, [20] * 20, _LIGHTEST_TAPER, 300),
]

"""A second set of problems, chosen for other difficulties: wide bounds, several optima and kinks."""

from math import cos, exp, pi, sin, sqrt

from evals.design.benchmark import Benchmark, one_of, real, whole
from evals.design.tuning import TUNING, at_most_zero, g07, speed_reducer


def hollow_cantilever(*sides):
    sag = sum(load / side**3 for load, side in zip((61, 37, 19, 7, 1), sides, strict=True))
    return 0.0624 * sum(sides), [(sag, "<=", 1)]


def g01(*x):
    cost = 5 * sum(v - v * v for v in x[:4]) - sum(x[4:])
    return cost, at_most_zero(
        *(2 * x[i] + 2 * x[j] + x[9 + i] + x[9 + j] - 10 for i, j in ((0, 1), (0, 2), (1, 2))),
        *(x[9 + i] - 8 * x[i] for i in range(3)),
        *(x[9 + i] - 2 * x[3 + 2 * i] - x[4 + 2 * i] for i in range(3)),
    )


def g04(a, b, c, d, e):
    u = 85.334407 + 0.0056858 * b * e + 0.0006262 * a * d - 0.0022053 * c * e
    v = 80.51249 + 0.0071317 * b * e + 0.0029955 * a * b + 0.0021813 * c**2
    w = 9.300961 + 0.0047026 * c * e + 0.0012547 * a * c + 0.0019085 * c * d
    cost = 5.3578547 * c**2 + 0.8356891 * a * e + 37.293239 * a - 40792.141
    return cost, [(u, ">=", 0), (u, "<=", 92), (v, ">=", 90), (v, "<=", 110), (w, ">=", 20), (w, "<=", 25)]


def g08(x, y):
    height = sin(2 * pi * x) ** 3 * sin(2 * pi * y) / (x**3 * (x + y))
    return height, at_most_zero(x**2 - y + 1, 1 - x + (y - 4) ** 2)


def g24(x, y):
    return -x - y, at_most_zero(
        -2 * x**4 + 8 * x**3 - 8 * x**2 + y - 2, -4 * x**4 + 32 * x**3 - 88 * x**2 + 96 * x + y - 36
    )


def i_beam(height, width, web, flange):
    clear = height - 2 * flange
    inertia = web * clear**3 / 12 + width * flange**3 / 6 + 2 * width * flange * ((height - flange) / 2) ** 2
    return 5000 / inertia, [(2 * width * flange + web * clear, "<=", 300)]


def bulkhead(width, depth, length, plate):
    span = width + sqrt(abs(length**2 - depth**2))
    return 5.885 * plate * (width + length) / span, [
        (plate * depth * (0.4 * width + length / 6) - 8.94 * span, ">=", 0),
        (plate * depth**2 * (0.2 * width + length / 12) - 2.2 * (8.94 * span) ** (4 / 3), ">=", 0),
        (plate - 0.0156 * width, ">=", 0.15),
        (plate - 0.0156 * length, ">=", 0.15),
        (plate, ">=", 1.05),
        (length - depth, ">=", 0),
    ]


def concrete_beam(steel, width, depth):
    return 29.4 * steel + 0.6 * width * depth, [
        (width / depth, "<=", 4),
        (steel * width - 7.375 * steel**2 / depth, ">=", 180),
    ]


def coil_spring(turns, coil, wire):
    index = coil / wire
    rate = 11.5e6 * wire**4 / (8 * turns * coil**3)
    shear = 8000 * ((4 * index - 1) / (4 * index - 4) + 0.615 / index) * coil / (pi * wire**3)
    return pi**2 * coil * wire**2 * (turns + 2) / 4, [
        (shear, "<=", 189_000),
        (1000 / rate + 1.05 * (turns + 2) * wire, "<=", 14),
        (index, ">=", 3),
        (300 / rate, "<=", 6),
        (700 / rate, ">=", 1.25),
    ]


def branin(x, y):
    valley = (y - 5.1 * x**2 / (4 * pi**2) + 5 * x / pi - 6) ** 2
    return valley + 10 * (1 - 1 / (8 * pi)) * cos(x) + 10, [((x - 2.5) ** 2 + (y - 7.5) ** 2, "<=", 50)]


_PEAKS = [
    (1.0, (10, 3, 17, 3.5, 1.7, 8), (0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886)),
    (1.2, (0.05, 10, 17, 0.1, 8, 14), (0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991)),
    (3.0, (3, 3.5, 1.7, 10, 17, 8), (0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650)),
    (3.2, (17, 8, 0.05, 10, 0.1, 14), (0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381)),
]


def hartmann(*x):
    return sum(
        height * exp(-sum(a * (v - p) ** 2 for a, v, p in zip(rates, x, peak, strict=True)))
        for height, rates, peak in _PEAKS
    ), []


def worst_limit_only(formulas):
    def reported(*variables):
        objective, limits = formulas(*variables)
        return objective, [max(limits)]

    return reported


_KNOWN = {benchmark.formulas: benchmark for benchmark in TUNING}
_G01 = [*[real(0, 1)] * 9, *[real(0, 100)] * 3, real(0, 1)]
_BARS = one_of(6, 6.16, 6.32, 6.6, 7, 7.11, 7.2, 7.8, 7.9, 8, 8.4)
_WIRES = one_of(0.207, 0.225, 0.244, 0.263, 0.283, 0.307, 0.331, 0.362, 0.394, 0.4375, 0.5)
_I_BEAM = [real(10, 80), real(10, 50), real(0.9, 5), real(0.9, 5)]

FURTHER = [
    Benchmark("hollow cantilever", hollow_cantilever, [real(0.01, 100)] * 5, [50] * 5, 1.339956, 100),
    Benchmark("G01", g01, _G01, [*[0.5] * 9, 1, 1, 1, 0.5], -15, 250),
    Benchmark(
        "G04", g04, [real(78, 102), real(33, 45), *[real(27, 45)] * 3], [90, 39, 36, 36, 36], -30665.539, 100
    ),
    Benchmark("G08", g08, [real(0, 10)] * 2, [5, 5], 0.095825, 100, maximise=True),
    Benchmark("G24", g24, [real(0, 3), real(0, 4)], [0.5, 0.5], -5.508013, 80),
    Benchmark("I-beam", i_beam, _I_BEAM, [40, 20, 2, 2], 0.0130741, 80),
    Benchmark("bulkhead", bulkhead, [*[real(0, 100)] * 3, real(0, 5)], [50, 50, 70, 3], 6.842958, 100),
    Benchmark("concrete beam", concrete_beam, [_BARS, whole(28, 40), real(5, 10)], [8, 38, 10], 359.208, 80),
    Benchmark("coil spring", coil_spring, [whole(1, 70), real(0.6, 3), _WIRES], [20, 2, 0.5], 2.658559, 120),
    Benchmark("Branin in a disc", branin, [real(-5, 10), real(0, 15)], [0, 10], 0.397887, 80),
    Benchmark("Hartmann", hartmann, [real(0, 1)] * 6, [0.5] * 6, 3.32237, 150, maximise=True),
    *(
        _KNOWN[each]._replace(
            name=f"{_KNOWN[each].name}, worst limit only", formulas=worst_limit_only(each), evaluations=budget
        )
        for each, budget in ((speed_reducer, 200), (g07, 300))
    ),
]

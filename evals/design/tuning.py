"""Further problems that the optimiser was tuned on. G-numbers are those of the CEC 2006 suite."""

import zlib
from math import pi, sqrt

from evals.design.benchmark import Benchmark, one_of, real, stepped, whole
from evals.design.targets import WELDED_BEAM


def at_most_zero(*values):
    return [(value, "<=", 0) for value in values]


def spring(wire, coil, turns):
    shear = (4 * coil**2 - wire * coil) / (12566 * (coil * wire**3 - wire**4)) + 1 / (5108 * wire**2)
    return (turns + 2) * coil * wire**2, at_most_zero(
        1 - coil**3 * turns / (71785 * wire**4),
        shear - 1,
        1 - 140.45 * wire / (coil**2 * turns),
        (coil + wire) / 1.5 - 1,
    )


def speed_reducer(b, m, z, l1, l2, d1, d2):
    gears = 0.7854 * b * m**2 * (3.3333 * z**2 + 14.9334 * z - 43.0934) - 1.508 * b * (d1**2 + d2**2)
    return gears + 7.4777 * (d1**3 + d2**3) + 0.7854 * (l1 * d1**2 + l2 * d2**2), at_most_zero(
        27 / (b * m**2 * z) - 1,
        397.5 / (b * m**2 * z**2) - 1,
        1.93 * l1**3 / (m * z * d1**4) - 1,
        1.93 * l2**3 / (m * z * d2**4) - 1,
        sqrt((745 * l1 / (m * z)) ** 2 + 16.9e6) / (110 * d1**3) - 1,
        sqrt((745 * l2 / (m * z)) ** 2 + 157.5e6) / (85 * d2**3) - 1,
        m * z / 40 - 1,
        5 * m / b - 1,
        b / (12 * m) - 1,
        (1.5 * d1 + 1.9) / l1 - 1,
        (1.1 * d2 + 1.9) / l2 - 1,
    )


def three_bar(a, b):
    stiffness = sqrt(2) * a**2 + 2 * a * b
    stresses = 2 * (sqrt(2) * a + b) / stiffness, 2 * b / stiffness, 2 / (sqrt(2) * b + a)
    return 100 * (2 * sqrt(2) * a + b), [(stress, "<=", 2) for stress in stresses]


def g06(x, y):
    return (x - 10) ** 3 + (y - 20) ** 3, at_most_zero(
        100 - (x - 5) ** 2 - (y - 5) ** 2, (x - 6) ** 2 + (y - 5) ** 2 - 82.81
    )


def g07(a, b, c, d, e, f, g, h, i, j):
    cost = a**2 + b**2 + a * b - 14 * a - 16 * b + (c - 10) ** 2 + 4 * (d - 5) ** 2 + (e - 3) ** 2
    cost += 2 * (f - 1) ** 2 + 5 * g**2 + 7 * (h - 11) ** 2 + 2 * (i - 10) ** 2 + (j - 7) ** 2 + 45
    return cost, at_most_zero(
        4 * a + 5 * b - 3 * g + 9 * h - 105,
        10 * a - 8 * b - 17 * g + 2 * h,
        -8 * a + 2 * b + 5 * i - 2 * j - 12,
        3 * (a - 2) ** 2 + 4 * (b - 3) ** 2 + 2 * c**2 - 7 * d - 120,
        5 * a**2 + 8 * b + (c - 6) ** 2 - 2 * d - 40,
        a**2 + 2 * (b - 2) ** 2 - 2 * a * b + 14 * e - 6 * f,
        (a - 8) ** 2 / 2 + 2 * (b - 4) ** 2 + 3 * e**2 - f - 30,
        -3 * a + 6 * b + 12 * (i - 8) ** 2 - 7 * j,
    )


def g09(a, b, c, d, e, f, g):
    cost = (a - 10) ** 2 + 5 * (b - 12) ** 2 + c**4 + 3 * (d - 11) ** 2 + 10 * e**6 + 7 * f**2
    return cost + g**4 - 4 * f * g - 10 * f - 8 * g, at_most_zero(
        2 * a**2 + 3 * b**4 + c + 4 * d**2 + 5 * e - 127,
        7 * a + 3 * b + 10 * c**2 + d - e - 282,
        23 * a + b**2 + 6 * f**2 - 8 * g - 196,
        4 * a**2 + b**2 - 3 * a * b + 2 * c**2 + 5 * f - 11 * g,
    )


def g10(a, b, c, d, e, f, g, h):
    return a + b + c, at_most_zero(
        0.0025 * (d + f) - 1,
        0.0025 * (e + g - d) - 1,
        0.01 * (h - e) - 1,
        833.33252 * d + 100 * a - a * f - 83333.333,
        1250 * (e - d) + b * d - b * g,
        1250000 + c * e - c * h - 2500 * e,
    )


def g11(x, y):
    return x**2 + (y - 1) ** 2, [(y - x**2, "==", 0)]


def rosenbrock(x, y):
    return 1 + (1 - x) ** 2 + 100 * (y - x**2) ** 2, [(x**2 + y**2, "<=", 2)]


def stepped_cantilever(*sizes):
    segments = list(zip(sizes[::2], sizes[1::2], (5, 4, 3, 2, 1), strict=True))
    sag = sum(4 * 50e3 * 1e6 * (k**3 - (k - 1) ** 3) / (2e7 * b * h**3) for b, h, k in segments)
    stresses = [(6 * 50e3 * 100 * k / (b * h**2), "<=", 14_000) for b, h, k in segments]
    shapes = [(h / b, "<=", 20) for b, h, _ in segments]
    return 100 * sum(b * h for b, h, _ in segments), [(sag, "<=", 2.7), *stresses, *shapes]


_MATERIALS = {
    "steel": (7.85, 210e3, 250, 1),
    "aluminium": (2.7, 69e3, 240, 3.5),
    "titanium": (4.5, 114e3, 700, 30),
    "nylon": (1.1, 2e3, 40, 4),
}


def strut(material, section, width, wall, braces):
    density, young, strength, price = _MATERIALS[material]
    bore = 0 if section == "bar" else max(width - 2 * wall, 0)
    area = (1 if section == "box" else pi / 4) * (width**2 - bore**2)
    inertia = (1 / 12 if section == "box" else pi / 64) * (width**4 - bore**4)
    mass = density * area * 2e-3 + 0.25 * braces
    return mass, [
        (40e3 / area / strength, "<=", 1),
        (pi**2 * young * inertia / (2000 / (braces + 1)) ** 2, ">=", 80e3),
        (width / wall, "<=", 25),
        (mass * price, "<=", 9),
    ]


def knapsack(*counts):
    worth = sum(v * sqrt(n) for v, n in zip((9, 14, 6, 11, 17, 4), counts, strict=True))
    weight = sum(w * n for w, n in zip((3, 7, 2, 5, 9, 1), counts, strict=True))
    return worth, [(weight, "<=", 100), (counts[0] * counts[2] + counts[5] ** 2, "<=", 45)]


def _now_and_then(*variables):
    return zlib.crc32(repr(variables).encode()) % 7 == 0


_REDUCER = [
    real(2.6, 3.6),
    real(0.7, 0.8),
    whole(17, 28),
    *[real(7.3, 8.3)] * 2,
    real(2.9, 3.9),
    real(5, 5.5),
]
_G10 = [real(100, 1e4), *[real(1e3, 1e4)] * 2, *[real(10, 1e3)] * 5]
_SEGMENTS = [whole(1, 5), whole(30, 65), *[one_of(2.4, 2.6, 2.8, 3.1), stepped(45, 60, 5)] * 2]
_SEGMENTS += [real(1, 5), real(30, 65)] * 2
_STRUT = [one_of(*_MATERIALS), one_of("bar", "tube", "box"), real(10, 100), real(1, 10), whole(0, 4)]

TUNING = [
    Benchmark("spring", spring, [real(0.05, 2), real(0.25, 1.3), real(2, 15)], [0.5, 1, 8], 0.012665, 100),
    Benchmark("speed reducer", speed_reducer, _REDUCER, [3.1, 0.75, 22, 7.8, 7.8, 3.4, 5.2], 2994.471, 100),
    Benchmark("three-bar truss", three_bar, [real(0, 1)] * 2, [1, 1], 263.8958, 40),
    Benchmark("G06", g06, [real(13, 100), real(0, 100)], [50, 50], -6961.814, 60),
    Benchmark("G07", g07, [real(-10, 10)] * 10, [0] * 10, 24.3062, 200),
    Benchmark("G09", g09, [real(-10, 10)] * 7, [3] * 7, 680.63, 200),
    Benchmark("G10", g10, _G10, [5000] * 3 + [500] * 5, 7049.248, 200),
    Benchmark("G11, an equality", g11, [real(-1, 1)] * 2, [0.2, -0.5], 0.75, 60),
    Benchmark("Rosenbrock in a disc", rosenbrock, [real(-1.5, 1.5)] * 2, [-1, 0.8], 1, 120),
    Benchmark(
        "stepped cantilever", stepped_cantilever, _SEGMENTS, [5, 60, *[3.1, 60] * 2, *[4, 60] * 2], 64578, 250
    ),
    Benchmark("strut, two choices", strut, _STRUT, ["steel", "bar", 80, 5, 0], 1.674608, 120),
    Benchmark("knapsack, all integers", knapsack, [whole(0, 15)] * 6, [1] * 6, 118.651, 120, maximise=True),
    WELDED_BEAM._replace(name="welded beam, one in seven fails", fails=_now_and_then),
    WELDED_BEAM._replace(name="welded beam, fails past a limit", fails=lambda h, _, t, b: h > b),
]

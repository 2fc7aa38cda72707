"""Engineering problems with integers, choices, equalities, and designs that cannot be evaluated."""

from math import asin, dist, exp, hypot, log, log10, pi, prod, sqrt

from evals.design.benchmark import Benchmark, one_of, real, stepped, whole
from habitus.design.search.algebra import backward, cholesky, dot, forward


def clutch_brake(inner, outer, thickness, force, surfaces):
    area = pi * (outer**2 - inner**2)
    arm = 2 * pi * (outer**3 - inner**3) / (3000 * area)
    torque, speed = 0.5 * force * surfaces * arm, 250 * pi / 30
    return 7.8e-6 * area * thickness * (surfaces + 1), [
        (outer - inner, ">=", 20),
        ((surfaces + 1) * (thickness + 0.5), "<=", 30),
        (force / area, "<=", 1),
        (speed * arm, "<=", 10),
        (55 * speed / (torque + 3), "<=", 15),
        (torque, ">=", 60),
    ]


def side_impact(a, b, c, d, e, f, g, pillar, floor, height, place):
    upper = 0.261 - 0.0159 * a * b - 0.188 * a * pillar - 0.019 * b * g + 0.0144 * c * e
    upper += 0.0008757 * e * height + 0.08045 * f * floor + (0.00139 * pillar + 0.00001575 * height) * place
    middle = 0.214 + 0.00817 * e - 0.131 * a * pillar - 0.0704 * a * floor + 0.03099 * b * f - 0.018 * b * g
    middle += 0.0208 * c * pillar + 0.121 * c * floor - 0.00364 * e * f + 0.00121 * pillar * place
    middle += (0.0007715 * e - 0.0005354 * f) * height
    lower = 0.74 - 0.61 * b - 0.163 * c * pillar + 0.001232 * c * height - 0.166 * g * floor + 0.227 * b**2
    ribs = (
        28.98
        + 3.818 * c
        - 4.2 * a * b
        + (0.0207 * e + 0.32 * floor) * height
        + 6.63 * f * floor
        - 7.7 * g * pillar,
        33.86
        + 2.95 * c
        - 5.057 * a * b
        + (0.1792 - 0.0215 * e) * height
        + (22 * floor - 11 * b - 9.98 * g) * pillar,
        46.36 - 9.9 * b - 12.9 * a * pillar + 0.1107 * c * height,
    )
    abdomen = 1.16 - 0.3717 * b * d - 0.484 * c * floor + (0.01343 * f - 0.00931 * b) * height
    pelvis = 4.72 - 0.5 * d - 0.19 * b * c + (0.009325 * f - 0.0122 * d) * height + 0.000191 * place**2
    post = 10.58 - 0.674 * a * b - 1.95 * b * pillar + (0.02054 * c - 0.0198 * d + 0.028 * f) * height
    door = 16.45 - 0.489 * c * g - 0.843 * e * f + (0.0432 * height - 0.0556 * place) * floor
    return 1.98 + 4.9 * a + 6.67 * b + 6.98 * c + 4.01 * d + 1.78 * e + 2.73 * g, [
        *((chest, "<=", 0.32) for chest in (upper, middle, lower)),
        *((rib, "<=", 32) for rib in ribs),
        (abdomen, "<=", 1),
        (pelvis, "<=", 4),
        (post, "<=", 9.9),
        (door - 0.000786 * place**2, "<=", 15.7),
    ]


def thrust_bearing(radius, recess, viscosity, flow):
    heating = 2 * (10 ** ((10.04 - log10(log10(8.122e6 * viscosity + 0.8))) / 3.55) - 560)
    friction = 9336 * flow * 0.0307 * 0.5 * heating
    film = (25 * pi) ** 2 * pi * viscosity * (radius**4 - recess**4) / (2 * friction)
    pressure = 6 * viscosity * flow * log(radius / recess) / (pi * film**3)
    bearing = pressure / (2 * log(radius / recess))
    return (flow * pressure / 0.7 + friction) / 12, [
        (bearing * pi * (radius**2 - recess**2), ">=", 101_000),
        (pressure, "<=", 1000),
        (heating, "<=", 50),
        (film, ">=", 0.001),
        (0.0307 / (386.4 * pressure) * (flow / (2 * pi * radius * film)) ** 2, "<=", 0.001),
        (bearing, "<=", 5000),
    ]


def redundancy(*variables):
    counts, chances = variables[:5], variables[5:]
    prices = (2.33e-5, 1.45e-5, 0.541e-5, 8.05e-5, 1.95e-5)
    parts = [price * (-1000 / log(chance)) ** 1.5 for price, chance in zip(prices, chances, strict=True)]
    return 1 - prod(1 - (1 - chance) ** n for n, chance in zip(counts, chances, strict=True)), [
        (dot((1, 2, 3, 4, 2), (n**2 for n in counts)), "<=", 110),
        (dot(parts, (n + exp(n / 4) for n in counts)), "<=", 175),
        (dot((7, 8, 8, 6, 9), (n * exp(n / 4) for n in counts)), "<=", 200),
    ]


def batch_plant(*variables):
    units, volumes = variables[:3], variables[3:]
    products = ((40_000, (2, 3, 4), (8, 20, 8)), (20_000, (4, 6, 3), (16, 4, 4)))
    hours = sum(
        demand
        * max(size / volume for size, volume in zip(sizes, volumes, strict=True))
        * max(time / count for time, count in zip(times, units, strict=True))
        for demand, sizes, times in products
    )
    return 250 * dot(units, (volume**0.6 for volume in volumes)), [(hours, "<=", 6000)]


def piston_lever(height, offset, bore, arm):
    lean = arm / sqrt(2)
    short, long = hypot(arm - offset, height), hypot(lean + height, offset - lean)
    leverage = abs(height * (offset - lean) - arm * (lean + height)) / short
    area = pi * bore**2 / 4
    return area * (long - short), [
        (1500 * area * leverage, ">=", 2.4e6 / sqrt(2)),
        (1e4 * (240 - arm), "<=", 1.8e6),
        (1.2 * (long - short) - short, "<=", 0),
        (bore / 2 - offset, "<=", 0),
    ]


def cone_pulley(*sizes):
    *diameters, width = (size / 1000 for size in sizes)
    steps = list(zip(diameters, (750 / 350, 450 / 350, 250 / 350, 150 / 350), strict=True))
    belts = [pi * d * (1 + ratio) / 2 + ((ratio - 1) * d) ** 2 / 12 + 6 for d, ratio in steps]
    grips = [exp(0.35 * (pi - 2 * asin((ratio - 1) * d / 6))) for d, ratio in steps]
    return 1800 * pi * width * sum(d**2 * (1 + ratio**2) for d, ratio in steps), [
        *((belt - belts[0], "==", 0) for belt in belts[1:]),
        *((grip, ">=", 2) for grip in grips),
        *(
            (14_000 * width * (1 - 1 / grip) * pi * d * ratio * 350 / 60, ">=", 0.75 * 745.6998)
            for grip, (d, ratio) in zip(grips, steps, strict=True)
        ),
    ]


_CORNERS = ((-1, 1), (1, 1), (1, -1), (-1, -1))
_JOINTS = [(-37.5, 0, 200), (37.5, 0, 200)]
_JOINTS += [(half * x, half * y, z) for half, z in ((37.5, 100), (100, 0)) for x, y in _CORNERS]
_GROUPS = "01", "03 12 04 15", "14 13 02 05", "25 34", "23 45", "29 56 38 47", "27 36 58 49", "26 37 48 59"


def _member(group, start, end):
    length = dist(_JOINTS[start], _JOINTS[end])
    along = [(b - a) / length for a, b in zip(_JOINTS[start], _JOINTS[end], strict=True)]
    return group, length, [((at == end) - (at == start)) * part for at in range(6) for part in along]


_MEMBERS = [_member(at, *map(int, ends)) for at, group in enumerate(_GROUPS) for ends in group.split()]


def tower(*areas):
    bars = [(1e4 * areas[group] / length, pull) for group, length, pull in _MEMBERS]
    lower = cholesky([[sum(k * v[i] * v[j] for k, v in bars) for j in range(i + 1)] for i in range(18)])
    moves = backward(lower, forward(lower, [1, -10, -10, 0, -10, -10, 0.5, *[0] * 8, 0.6, 0, 0]))
    return 0.1 * sum(areas[group] * length for group, length, _ in _MEMBERS), [
        (max(abs(1e4 * dot(pull, moves) / length) for _, length, pull in _MEMBERS), "<=", 40),
        (max(map(abs, moves)), "<=", 0.35),
    ]


_FACES = {"steel": (7.85, 210e3, 250, 1), "aluminium": (2.7, 69e3, 200, 4), "glass": (1.9, 22e3, 220, 6)}
_FACES["carbon"] = (1.55, 70e3, 500, 45)
_CORES = {"foam": (0.06, 20, 0.7, 15), "balsa": (0.15, 160, 2.6, 8), "honeycomb": (0.05, 200, 1, 70)}


def sandwich(face, core, plies, depth, width):
    density, young, strength, price = _FACES[face]
    core_density, rigidity, shear_strength, core_price = _CORES[core]
    skin = 0.25 * plies
    lever = depth + skin
    skins, filling = 2e-3 * density * skin * width, 1e-3 * core_density * depth * width
    sag = 3e12 / (24 * young * width * skin * lever**2) + 3e6 * depth / (4 * rigidity * width * lever**2)
    return skins + filling, [
        (sag, "<=", 5),
        (7.5e5 / (width * skin * lever) / strength, "<=", 0.5),
        (1500 / (width * lever) / shear_strength, "<=", 0.5),
        (skins * price + filling * core_price, "<=", 12),
    ]


_CLUTCH = [whole(60, 80), whole(90, 110), stepped(1, 3, 0.5), stepped(600, 1000, 10), whole(2, 9)]
_CAR = [*[real(0.5, 1.5)] * 7, *[one_of(0.192, 0.345)] * 2, *[real(-30, 30)] * 2]
_BEARING = [real(1, 16), real(1, 16), real(1e-6, 16e-6), real(1, 16)]
_STAGES = [*[whole(1, 5)] * 5, *[real(0.5, 1)] * 5]
_PLANT = [*[whole(1, 3)] * 3, *[real(250, 2500)] * 3]
_LEVER = [*[real(0.05, 500)] * 3, real(0.05, 120)]
_PULLEY = [*[real(10, 90)] * 4, real(16, 90)]
_AREAS = one_of(*(tenths / 10 for tenths in (*range(1, 27), 28, 30, 32, 34)))
_PANEL = [one_of(*_FACES), one_of(*_CORES), whole(1, 12), real(5, 80), real(40, 300)]

ENGINEERING = [
    Benchmark("clutch brake", clutch_brake, _CLUTCH, [65, 100, 2, 800, 6], 0.313657, 100),
    Benchmark("car side impact", side_impact, _CAR, [*[1.3] * 7, 0.192, 0.192, 0, 0], 22.84297, 200),
    Benchmark(
        "thrust bearing",
        thrust_bearing,
        _BEARING,
        [8, 6, 8e-6, 8],
        1625.443,
        200,
        fails=lambda radius, recess, *_: recess >= radius,
    ),
    Benchmark("redundancy allocation", redundancy, _STAGES, [*[2] * 5, *[0.7] * 5], 0.068318, 250),
    Benchmark("batch plant", batch_plant, _PLANT, [2, 2, 2, 1500, 1500, 1500], 38499.47, 150),
    Benchmark("piston lever", piston_lever, _LEVER, [50, 50, 20, 100], 8.412698, 150),
    Benchmark("cone pulley", cone_pulley, _PULLEY, [50, 60, 70, 80, 85], 16.0903, 150),
    Benchmark("25-bar tower, from a catalogue", tower, [_AREAS] * 8, [3] * 8, 484.854, 200),
    Benchmark(
        "sandwich beam",
        sandwich,
        _PANEL,
        ["steel", "balsa", 6, 40, 150],
        0.975,
        150,
        fails=lambda face, core, plies, depth, width: (
            depth > 25 * plies or (face, core) == ("carbon", "foam")
        ),
    ),
]

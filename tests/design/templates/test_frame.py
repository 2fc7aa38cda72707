"""The frame model against closed forms, and against a general 3D solver written with NumPy."""

import math
import random

import numpy as np
import pytest

from habitus.design.templates.frame import NO_BUCKLING, Material, Member, analyse, torsion_constant

E, G = 69_000, 69_000 / 2.66
METAL = Material(E, 0.33)


def respond(nodes, ribs, load, fixed="a"):
    return analyse(nodes, [Member(*rib) for rib in ribs], METAL, fixed, "c", [load])[0]


@pytest.mark.parametrize("angle", [0, 0.6, math.pi / 2, 2.5])
def test_a_cantilever_at_any_angle(angle):
    c, s = math.cos(angle), math.sin(angle)
    beam = {"a": (0, 0), "c": (70 * c, 70 * s)}, [("a", "c", 4, 10)]

    pushed = respond(*beam, (-100 * c, 0, -100 * s))
    assert math.hypot(*pushed.displacement) == pytest.approx(100 * 70 / (E * 40))
    assert pushed.stress == pytest.approx(100 / 40)
    assert pushed.buckling_factor == pytest.approx(math.pi**2 * E * (10 * 4**3 / 12) / 70**2 / 100)
    assert respond(*beam, (100 * c, 0, 100 * s)).buckling_factor == NO_BUCKLING

    bent = respond(*beam, (-10 * s, 0, 10 * c))
    assert math.hypot(*bent.displacement) == pytest.approx(10 * 70**3 / (3 * E * 10 * 4**3 / 12))
    assert bent.stress == pytest.approx(6 * 700 / (10 * 4**2))

    swayed = respond(*beam, (0, 15, 0))
    assert swayed.displacement == pytest.approx((0, 15 * 70**3 / (3 * E * 4 * 10**3 / 12), 0))
    assert swayed.stress == pytest.approx(6 * 15 * 70 / (4 * 10**2))


def test_a_cranked_cantilever_twists_its_column():
    nodes = {"a": (0, 0), "b": (0, 50), "c": (30, 50)}
    found = respond(nodes, [("a", "b", 4, 10), ("b", "c", 4, 10)], (0, 15, 0))
    bending = 15 * (50**3 + 30**3) / (3 * E * 4 * 10**3 / 12)
    assert found.displacement[1] == pytest.approx(bending + 15 * 30**2 * 50 / (G * torsion_constant(4, 10)))


@pytest.mark.parametrize("ratio", [1, 2, 8])
def test_the_torsion_constant_is_near_saint_venants_series(ratio):
    series = sum(math.tanh(n * math.pi * ratio / 2) / n**5 for n in range(1, 99, 2))
    exact = ratio / 3 * (1 - 192 / (math.pi**5 * ratio) * series)
    assert torsion_constant(1, ratio) == torsion_constant(ratio, 1) == pytest.approx(exact, rel=0.003)


def by_shape_functions(nodes, ribs, load):
    """Six freedoms a node, with each member's stiffness integrated from Hermite's cubics."""
    index = {name: 6 * i for i, name in enumerate(nodes)}
    total, strains = np.zeros((6 * len(nodes),) * 2), []
    for start, end, width, depth in ribs:
        along = np.insert(np.subtract(nodes[end], nodes[start]), 1, 0)
        size = np.linalg.norm(along)
        axes = np.array([along / size, [0, 1, 0], np.cross(along / size, [0, 1, 0])])
        local = np.zeros((12, len(total)))
        for block, first in enumerate([index[start], index[start] + 3, index[end], index[end] + 3]):
            local[3 * block : 3 * block + 3, first : first + 3] = axes

        def strain(t, size=size, local=local):
            curve = np.array([12 * t - 6, (6 * t - 4) * size, 6 - 12 * t, (6 * t - 2) * size]) / size**2
            rows = np.zeros((4, 12))
            rows[0, [0, 6]] = rows[1, [3, 9]] = -1 / size, 1 / size
            rows[2, [1, 5, 7, 11]], rows[3, [2, 4, 8, 10]] = curve, curve * [1, -1, 1, -1]
            return rows @ local

        area = width * depth
        rigid = np.diag(
            [E * area, G * torsion_constant(width, depth), E * area * depth**2 / 12, E * area * width**2 / 12]
        )
        for t in (0.5 - 12**-0.5, 0.5 + 12**-0.5):
            total += strain(t).T @ rigid @ strain(t) * size / 2
        strains += [(strain(t), [1, 0, depth / 2, width / 2]) for t in (0, 1)]
    forces, moved = np.zeros(len(total)), np.zeros(len(total))
    forces[12:15] = load
    moved[12:] = np.linalg.solve(total[12:, 12:], forces[12:])
    return moved[12:15], max(E * np.abs(rows @ moved) @ reach for rows, reach in strains)


@pytest.mark.parametrize("seed", range(10))
def test_random_frames_agree_with_the_general_solver(seed):
    draw = random.Random(seed)
    nodes = {"a": (8, 0), "b": (36, 0), "c": (8, 70)}
    nodes |= {name: (draw.uniform(8, 40), draw.uniform(12, 70)) for name in "defg"}
    pairs = ["ad", "de", "ec", "bf", "fg", "gc", *(draw.sample("abcdefg", 2) for _ in range(seed))]
    ribs = [(*pair, draw.uniform(3, 12), 14) for pair in pairs]
    displacement, stress = by_shape_functions(nodes, ribs, (100, 15, -25))
    found = respond(nodes, ribs, (100, 15, -25), fixed="ab")
    assert found.displacement == pytest.approx(displacement, rel=1e-7)
    assert found.stress == pytest.approx(stress, rel=1e-7)

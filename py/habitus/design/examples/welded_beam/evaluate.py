"""The welded beam, in inches and pounds. The task has no build.js, so `geometry` is None."""

from math import hypot, sqrt

LOAD, SPAN = 6000, 14
MODULUS, SHEAR_MODULUS = 30e6, 12e6


def evaluate(parameters: dict[str, float], geometry: None) -> dict[str, float]:
    weld, length = parameters["weld_in"], parameters["weld_length_in"]
    height, thickness = parameters["height_in"], parameters["thickness_in"]
    throat_area = sqrt(2) * weld * length
    offset = (weld + height) / 2
    reach = hypot(length / 2, offset)
    direct = LOAD / throat_area
    twist = LOAD * (SPAN + length / 2) * reach / (2 * throat_area * (length**2 / 12 + offset**2))
    correction = 1 - height / (2 * SPAN) * sqrt(MODULUS / (4 * SHEAR_MODULUS))
    bar_cost = 0.04811 * height * thickness * (SPAN + length)
    return {
        "cost": 1.10471 * weld**2 * length + bar_cost,
        "shear_psi": sqrt(direct**2 + direct * twist * length / reach + twist**2),
        "bending_psi": 6 * LOAD * SPAN / (thickness * height**2),
        "deflection_in": 4 * LOAD * SPAN**3 / (MODULUS * height**3 * thickness),
        "buckling_lb": 4.013 * MODULUS * height * thickness**3 / (6 * SPAN**2) * correction,
        "weld_excess_in": weld - thickness,
        "material_cost": 0.10471 * weld**2 + bar_cost,
    }

"""A channel as a cantilever. Every figure comes from the measured solid, and none from the parameters."""

from math import sqrt
from typing import Any

LOAD = 200  # N
MODULUS = 69_000  # MPa
DENSITY = 0.0027  # g/mm³


def evaluate(parameters: dict[str, Any], geometry: dict[str, Any]) -> dict[str, float]:
    length, width, height = geometry["size_mm"]
    area = geometry["volume_mm3"] / length
    # The section's area is wall × (outline - 2 × wall).
    outline = 2 * width + height
    wall = (outline - sqrt(outline**2 - 8 * area)) / 4
    inertia = (width * height**3 - (width - wall) * (height - 2 * wall) ** 3) / 12
    return {
        "mass_g": geometry["volume_mm3"] * DENSITY,
        "stress_mpa": LOAD * length * height / (2 * inertia),
        "deflection_mm": LOAD * length**3 / (3 * MODULUS * inertia),
    }

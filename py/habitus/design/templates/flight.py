"""First estimates for a small aircraft at sea level, in SI units: rotors, drag, stability and the spar."""

import math

AIR_DENSITY = 1.225
VISCOSITY = 1.789e-5
GRAVITY = 9.80665


def hover_power(thrust: float, disc_area: float) -> float:
    """The ideal power of momentum theory."""
    return thrust * math.sqrt(thrust / (2 * AIR_DENSITY * disc_area))


def hover_thrust(power: float, disc_area: float) -> float:
    """The thrust that an ideal power gives."""
    return math.cbrt(2 * AIR_DENSITY * disc_area * power**2)


def skin_friction(speed: float, length: float) -> float:
    """Prandtl and Schlichting's coefficient for a flat plate that is turbulent throughout."""
    return 0.455 / math.pow(math.log10(AIR_DENSITY * speed * length / VISCOSITY), 2.58)


def surface_form_factor(thickness_ratio: float) -> float:
    return 1 + 2 * thickness_ratio + 60 * thickness_ratio**4


def body_form_factor(fineness: float) -> float:
    return 1 + 1.5 / math.pow(fineness, 1.5) + 7 / fineness**3


def span_efficiency(aspect_ratio: float, taper: float) -> float:
    """Of an unswept, untwisted wing: a fit to lifting-line theory, best near a taper of 0.36."""
    excess = 0.0524 * taper**4 - 0.15 * taper**3 + 0.1659 * taper**2 - 0.0706 * taper + 0.0119
    return 1 / (1 + excess * aspect_ratio)


def lift_slope(aspect_ratio: float) -> float:
    """Helmbold's, for a radian."""
    return math.tau * aspect_ratio / (2 + math.hypot(aspect_ratio, 2))


def mean_chord(root_chord: float, taper: float) -> float:
    return 2 / 3 * root_chord * (1 + taper + taper**2) / (1 + taper)


def neutral_point(
    area: float, aspect_ratio: float, tail_area: float, tail_aspect: float, arm: float
) -> float:
    """Behind the wing's quarter chord: where the lift that a change of incidence adds acts."""
    wing = lift_slope(aspect_ratio)
    downwash = 2 * wing / (math.pi * aspect_ratio)
    tail = 0.9 * lift_slope(tail_aspect) * (1 - downwash) * tail_area  # It flies in the wing's slower wake.
    return arm * tail / (wing * area + tail)


def tube_inertia(diameter: float, area: float) -> float:
    bore_squared = diameter**2 - 4 * area / math.pi
    return math.pi * (diameter**4 - bore_squared**2) / 64


def root_moment(lift: float, span: float) -> float:
    """Of a wing whose lift is spread as an ellipse."""
    return lift * span / (3 * math.pi)


def tip_deflection(lift: float, span: float, rigidity: float) -> float:
    """Of a uniform spar under that lift."""
    return lift * (span / 2) ** 3 / rigidity * (1 / 16 - 2 / (45 * math.pi))

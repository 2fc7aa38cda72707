"""A lift-and-cruise aircraft. Its shape sets its mass and drag, and they set how far the battery takes it.

This is a screen for comparing candidates. It is not comparable with a study that uses aerofoil polars
or a vortex lattice, and it says nothing of whether the aircraft would fly.
"""

import math
from collections.abc import Mapping

from habitus.design.cad import Body, Prism, Reading
from habitus.design.templates import airframe, flight
from habitus.design.templates.airframe import Airframe
from habitus.design.templates.schema import at_least, at_most, number, record
from habitus.ports.evaluator import Parameters, Problem

USABLE_ENERGY = 150 * 3600 * 0.8  # J: 150 Wh, less the reserve
HOVER_SECONDS = 90 + 1.15 * 40  # The transition costs 1.15 times the power of hovering.
LIMIT_LOAD, ULTIMATE_FACTOR = 3.5, 1.5

# Assumptions about the hardware. docs/templates.md lists them.
HOVER_EFFICIENCY = 0.65 * 0.8  # The rotors' figure of merit, then motors and controllers.
CRUISE_EFFICIENCY = 0.55
AVIONICS_POWER = 10
SPAR_MODULUS, SPAR_STRENGTH_MPA = 70e9, 400
_VISCOUS_SPAN_LOSS = 0.85  # The body, and profile drag that grows with lift.
_INTERFERENCE = 1.15
_MOTOR_DRAG_AREA = 0.0008

SOLIDS = airframe.SOLIDS

_DRAG = "drag build-up (turbulent skin friction on the STEP solids' areas, form factors, induced drag)"
_SPAR = "Uniform carbon tube, with the section measured from STEP, under elliptical lift"

PROBLEM = Problem(
    name="vtol",
    baseline={
        "span_m": 2.1,
        "root_chord_m": 0.3,
        "taper": 0.75,
        "thickness_ratio": 0.13,
        "spar_diameter_mm": 22,
        "spar_wall_mm": 1.5,
        "tail_arm_m": 0.9,
        "tail_span_m": 0.55,
        "rotor_diameter_m": 0.36,
        "motor_power_w": 300,
        "battery_x_m": -0.03,
        "cruise_speed_m_s": 17,
    },
    parameters_schema=record(
        span_m=number(1.6, 2.6, "Wing span"),
        root_chord_m=number(0.22, 0.4, "Chord at the root"),
        taper=number(0.5, 1, "Tip chord over root chord"),
        thickness_ratio=number(0.09, 0.16, "Wing thickness over chord"),
        spar_diameter_mm=number(10, 28, "Outside diameter of the spar"),
        spar_wall_mm=number(0.6, 2.5, "Wall of the spar"),
        tail_arm_m=number(0.6, 1.2, "From the wing's quarter chord to the tail's"),
        tail_span_m=number(0.4, 0.8, "Span of the tailplane, which is four chords"),
        rotor_diameter_m=number(0.25, 0.45, "Diameter of the four lift rotors"),
        motor_power_w=number(120, 500, "Electrical power of each lift motor"),
        battery_x_m=number(-0.25, 0.1, "The battery's place, aft of the wing's quarter chord"),
        cruise_speed_m_s=number(12, 26, "Airspeed in cruise"),
    ),
    metrics={
        "range_km": "km",
        "endurance_min": "min",
        "mass_kg": "kg",
        "hover_power_w": "W",
        "hover_thrust_ratio": "ratio",
        "static_margin": "ratio",
        "lift_coefficient": "ratio",
        "spar_stress_mpa": "MPa",
        "tip_deflection_ratio": "ratio",
        "spar_fit_ratio": "ratio",
    },
    constraints=[
        at_most("mass_kg", 5),
        at_least("hover_thrust_ratio", 1.3),
        at_least("static_margin", 0.05),
        at_most("static_margin", 0.2),
        at_most("lift_coefficient", 1.1),
        at_most("spar_stress_mpa", SPAR_STRENGTH_MPA),
        at_most("tip_deflection_ratio", 0.025),
        at_most("spar_fit_ratio", 0.9),
    ],
    methods={
        "range_km": f"Energy left after hover, transition and reserve, spent against a {_DRAG}. "
        "Not comparable with results from polars or a vortex lattice",
        "endurance_min": "Time in cruise on that energy",
        "mass_kg": "Volumes and areas of the STEP solids × assumed densities, with hardware and payload",
        "hover_power_w": "Momentum theory, with a figure of merit of 0.65 and a drive efficiency of 0.8",
        "hover_thrust_ratio": "Momentum theory at the motors' full power, over the weight",
        "static_margin": "Neutral point of wing and tailplane behind the centre of mass, in mean chords",
        "lift_coefficient": "Weight over dynamic pressure and the wing's area, in cruise",
        "spar_stress_mpa": f"{_SPAR} of 3.5 g × 1.5",
        "tip_deflection_ratio": f"{_SPAR} of 3.5 g; a share of the span",
        "spar_fit_ratio": "The spar's diameter over the wing's thickness at the tip",
    },
)


def normalise(parameters: Parameters) -> Parameters:
    return parameters


def prisms(parameters: Parameters) -> list[Prism]:
    return airframe.spar_sections(parameters["span_m"])


def judge(
    parameters: Parameters, solids: list[Body], readings: Mapping[Prism, Reading]
) -> tuple[dict[str, float], list[str]]:
    """Only what has no shape comes from the parameters: motor power, the battery's place and the speed."""
    measured = airframe.read(solids, readings)
    power, battery, speed = (
        parameters[name] for name in ("motor_power_w", "battery_x_m", "cruise_speed_m_s")
    )
    return screen(measured, power, battery, speed), []


def screen(craft: Airframe, motor_power: float, battery_x: float, speed: float) -> dict[str, float]:
    motor = 0.03 + motor_power / 4000
    masses = [
        *craft.masses,
        *((motor, x) for x in craft.rotor_places),
        (150 / 180, battery_x),  # 180 Wh/kg
        (0.5, 0),  # The payload
        (0.25, -0.1),  # Avionics, servos and wiring
        (0.18, -0.4),  # The cruise motor and its propeller
    ]
    mass = math.fsum(each for each, _ in masses)
    balance = math.fsum(each * x for each, x in masses) / mass
    weight = mass * flight.GRAVITY

    hover = flight.hover_power(weight, craft.disc_area) / HOVER_EFFICIENCY + AVIONICS_POWER
    pressure = flight.AIR_DENSITY * speed**2 / 2
    aspect = craft.span**2 / craft.wing_area
    efficiency = _VISCOUS_SPAN_LOSS * flight.span_efficiency(aspect, craft.taper)
    friction = math.fsum(area * flight.skin_friction(speed, length) for area, length in craft.wetted)
    parasitic = pressure * (_INTERFERENCE * friction + len(craft.rotor_places) * _MOTOR_DRAG_AREA)
    induced = weight**2 / (pressure * math.pi * craft.span**2 * efficiency)
    cruise = (parasitic + induced) * speed / CRUISE_EFFICIENCY + AVIONICS_POWER
    seconds = max(0, USABLE_ENERGY - hover * HOVER_SECONDS) / cruise

    neutral = flight.neutral_point(
        craft.wing_area, aspect, craft.tail_area, craft.tail_aspect, craft.tail_arm
    )
    inertia = flight.tube_inertia(craft.spar_diameter, craft.spar_area)
    moment = flight.root_moment(weight * LIMIT_LOAD * ULTIMATE_FACTOR, craft.span)
    full_power = len(craft.rotor_places) * motor_power * HOVER_EFFICIENCY
    bend = flight.tip_deflection(weight * LIMIT_LOAD, craft.span, SPAR_MODULUS * inertia)
    return {
        "range_km": speed * seconds / 1000,
        "endurance_min": seconds / 60,
        "mass_kg": mass,
        "hover_power_w": hover,
        "hover_thrust_ratio": flight.hover_thrust(full_power, craft.disc_area) / weight,
        "static_margin": (neutral - balance) / flight.mean_chord(craft.root_chord, craft.taper),
        "lift_coefficient": weight / (pressure * craft.wing_area),
        "spar_stress_mpa": moment * craft.spar_diameter / (2 * inertia) / 1e6,
        "tip_deflection_ratio": bend / craft.span,
        "spar_fit_ratio": craft.spar_diameter / craft.tip_thickness,
    }

"""The built-in tasks. Each is a build script (`NAME.js`) and a screen that judges the exported file."""

import hashlib
from collections.abc import Mapping
from importlib import import_module, resources
from typing import Protocol, cast

from habitus.design import cad
from habitus.ports.evaluator import CandidateError, Evaluation, Evaluator, Parameters, Problem, Solid
from habitus.ports.host import Host

_REVISION = 1
"""Raise this when a screen's figures change. The page has only bytecode, so the screens cannot be hashed."""

_SIGNIFICANT_DIGITS = 10


class _Screen(Protocol):
    """What a template's module declares."""

    PROBLEM: Problem
    SOLIDS: int

    def normalise(self, parameters: Parameters) -> Parameters: ...

    def prisms(self, parameters: Parameters) -> list[cad.Prism]:
        """Where to gauge the file. Raises CandidateError if the parameters describe no part."""

    def judge(
        self, parameters: Parameters, solids: list[cad.Body], readings: Mapping[cad.Prism, cad.Reading]
    ) -> tuple[dict[str, float], list[str]]:
        """The metrics and the violations."""


class _Template:
    def __init__(self, name: str, host: Host) -> None:
        self._host = host
        self._screen = cast(_Screen, import_module(f"{__name__}.{name}"))
        self._source = resources.files(__name__).joinpath(f"{name}.js").read_text(encoding="utf-8")

    @property
    def problem(self) -> Problem:
        return self._screen.PROBLEM

    async def digest(self) -> str:
        kernel = await cad.kernel_digest(self._host)
        parts = [str(_REVISION), self._source, self.problem.to_json(), kernel]
        return hashlib.sha256("\0".join(parts).encode()).hexdigest()

    def normalise(self, parameters: Parameters) -> Parameters:
        return self._screen.normalise(parameters)

    async def build(self, parameters: Parameters) -> Solid:
        self._screen.prisms(parameters)  # Its refusal is clearer than the kernel's would be.
        return await cad.build(self._host, self._source, parameters, trusted=True)

    async def evaluate(self, parameters: Parameters, step: bytes | None) -> Evaluation:
        if step is None:
            raise CandidateError("There is no STEP file to measure.")
        prisms = self._screen.prisms(parameters)
        found = await cad.measure(self._host, step, prisms)
        if not found.valid:
            raise CandidateError("The exported shape is not a valid solid.")
        if len(found.solids) != self._screen.SOLIDS:
            raise CandidateError(f"The file holds {len(found.solids)} solids, not {self._screen.SOLIDS}.")
        readings = dict(zip(prisms, found.readings, strict=True))
        metrics, violations = self._screen.judge(parameters, found.solids, readings)
        # Further digits are the kernel's rounding, which could put a figure on the wrong side of its limit.
        rounded = {name: float(f"{value:.{_SIGNIFICANT_DIGITS}g}") for name, value in metrics.items()}
        return Evaluation(rounded, tuple(violations), found.glb)


def template(name: str, host: Host) -> Evaluator:
    """The evaluator of `sensor`, `gripper` or `vtol`."""
    return _Template(name, host)

"""One local search: a trust region on the models, from a starting trial to a local optimum."""

import math
from collections.abc import Collection
from typing import NamedTuple

from habitus.design.search.archive import Archive, Search, Trial
from habitus.design.search.fence import fence
from habitus.design.search.region import Region
from habitus.design.search.subproblem import Step, Subproblem
from habitus.design.search.surrogate import fit

_SMALLEST_RADIUS = 1e-6
_LAST_EVALUATIONS = 4
_LARGEST_RADIUS = 0.5
_GOOD_RATIO, _BAD_RATIO = 0.6, 0.1
"""Of the real gain to the promised one."""
_NEAR, _FAR = 4, 8
"""In radii: how close a trial must be to vouch for a direction, strictly and leniently."""
_PENALTY = 1.5
"""Times the price of feasibility."""
_HOPE = 4
"""How many more such steps a descent is credited with, when the region cut its step short."""
_STALL = 4
"""Evaluations for each axis that may pass without a gain."""


class Outlook(NamedTuple):
    """What the models promise from the centre."""

    problem: Subproblem
    step: Step
    penalty: float
    gain: float
    """In merit: the scaled objective, plus the penalty on the worst excess."""
    cost: float
    """The objective after the step, in its own unit."""
    worth: float
    """The gain in the objective's unit."""


class Descent:
    def __init__(self, archive: Archive, start: Trial, radius: float, pinned: Collection[int] = ()) -> None:
        self._archive = archive
        self.centre = self.best = start
        self.radius = radius
        self.pinned = pinned
        self.promise = math.inf
        """The cost that the models last expected to reach."""
        self._failures = 0
        self._misses = 0

    def run(self, tolerance: float, rival: Trial | None = None, patient: bool = False) -> Search[Trial]:
        """Goes on until the gain left is below `tolerance`, as a share of the objective.

        Given a rival, it gives up when it has no prospect of winning: at once or, if it is `patient`,
        once its models have had the evaluations to learn each axis.
        """
        archive = self._archive
        begun = archive.remaining
        looked = False
        mark, marked_at = self.best, begun
        for _ in range(100 * len(self.centre.point)):
            region = Region(archive, self.centre, self.radius, self.pinned)
            if self.radius < _SMALLEST_RADIUS or not region.axes:
                break
            if self._gained_on(mark, tolerance):
                mark, marked_at = self.best, archive.remaining
            elif marked_at - archive.remaining > _STALL * (len(region.axes) + 3):
                break
            if not looked and (yield from self._probe(region, math.inf if rival and not patient else _FAR)):
                continue
            outlook = self._look(region)
            looked = True
            self.promise = outlook.cost if outlook.step.excess < 1e-3 else math.inf
            patience = len(region.axes) + 3 if patient else 0
            if rival and begun - archive.remaining >= patience and self._hopeless(outlook, rival):
                break
            small = tolerance * abs(self.centre.cost)
            if self._cornered(outlook):
                if self.radius < 0.03:
                    break
                if not (yield from self._probe(region, _NEAR)):
                    self.radius *= 0.4
            elif outlook.gain > 1e-9 and (outlook.worth > small or not self.centre.feasible):
                yield from self._advance(region, outlook)
            elif self.radius <= math.sqrt(tolerance) and (self.centre.feasible or self.radius < tolerance):
                if self._misses > 2 or not (yield from self._probe(region, _NEAR, outlook)):
                    break
                self._misses += 1
            elif not (yield from self._probe(region, _FAR, outlook)):
                self.radius *= 0.3
        return self.best

    def _gained_on(self, mark: Trial, tolerance: float) -> bool:
        if not mark.feasible:
            return self.best is not mark
        return mark.cost - self.best.cost > tolerance * abs(mark.cost)

    def _cornered(self, outlook: Outlook) -> bool:
        """Outside the limits, with no step that brings them nearer."""
        excess = outlook.problem.excess(self.centre.metrics)
        return (
            not self.centre.feasible
            and excess > 0.01
            and excess - outlook.step.excess < 0.02 * min(excess, 1)
        )

    def _hopeless(self, outlook: Outlook, rival: Trial) -> bool:
        if self._archive.best([rival, self.best]) is not rival:
            return False
        if self._archive.distance(self.centre.point, rival.point) < 0.03 and not self.pinned:
            return True
        excess = outlook.problem.excess(self.centre.metrics)
        if outlook.step.excess > 1e-3 and outlook.step.excess > 0.8 * excess:
            return True
        if not rival.feasible:
            return False
        length = max(map(abs, outlook.step.offset)) / self.radius
        further = (_HOPE if length > 0.9 else 1) * max(self.centre.cost - outlook.cost, 0)
        return outlook.cost - further >= rival.cost

    def _look(self, region: Region) -> Outlook:
        archive, centre = self._archive, self.centre
        problem = Subproblem(archive.goal, fit(archive, centre, region.axes, self.radius), self.radius)
        excess = problem.excess(centre.metrics)
        # Steps to a curved limit tend to land just outside it, so aim inside by a share of the last miss.
        margin = min(0.3 * excess, 0.05) + 1e-8 / self.radius
        if archive.remaining <= _LAST_EVALUATIONS and not centre.feasible:
            margin = min(excess * (1 + _LAST_EVALUATIONS - archive.remaining), 0.3) + 1e-6
        wall = fence(archive, centre, region.axes, self.radius)
        step = region.best_step(problem, margin, wall)
        penalty = _PENALTY * step.price + 0.1
        if step.excess < excess:
            penalty = max(penalty, _PENALTY * step.cost / (excess - step.excess))
        gain = -step.cost + penalty * (excess - step.excess)
        objective = problem.objective
        here = centre.metrics[objective.metric]
        cost = archive.goal.sign * objective.model.warp.undo(objective.origin + step.cost / objective.factor)
        worth = gain / abs(objective.factor) * objective.model.warp.stretch(here)
        return Outlook(problem, step, penalty, gain, cost, worth)

    def _advance(self, region: Region, outlook: Outlook) -> Search[None]:
        aim = "improve the objective" if self.centre.feasible else "get back within the limits"
        before = self._archive.remaining
        trial = yield from self._measure(
            region.point(outlook.step.offset), f"The best step that local models promise, to {aim}."
        )
        length = min(max(map(abs, outlook.step.offset)), self.radius)
        if not trial.metrics:
            self._failures += 1
            self.radius *= 0.9 if self._failures < 3 and before != self._archive.remaining else 0.6
            return
        self._failures = 0
        ratio = self._gain(outlook, trial) / outlook.gain
        if before == self._archive.remaining and ratio > 0:
            self.radius *= 0.9  # Known trials cost nothing, so nothing else would end a cycle among them.
        elif ratio > _GOOD_RATIO:
            self.radius = min(max(2 * length, self.radius * 0.7), _LARGEST_RADIUS)
        elif ratio < _BAD_RATIO:
            if ratio > 0:
                self.centre = trial
                region = Region(self._archive, self.centre, self.radius, self.pinned)
            if (yield from self._probe(region, _NEAR, outlook if ratio <= 0 else None)):
                self.radius *= 0.97
            else:
                # A miss teaches the models about one direction, so it takes one for each axis to halve
                # the region. Shrinking faster strands the search on the kink of a "worst of" metric.
                self.radius *= max(0.5 * length / self.radius, 0.2) ** (1 / max(len(region.axes), 1))
            return
        if ratio > 0:
            self.centre = trial

    def _gain(self, outlook: Outlook, trial: Trial) -> float:
        problem = outlook.problem
        relief = problem.excess(self.centre.metrics) - problem.excess(trial.metrics)
        change = problem.objective.of(trial.metrics) - problem.objective.of(self.centre.metrics)
        if problem.excess(trial.metrics) > max(1, problem.excess(self.centre.metrics)):
            return -math.inf  # More than one step outside. The models' price for that cannot be trusted.
        return outlook.penalty * relief - change

    def _probe(self, region: Region, reach: float, outlook: Outlook | None = None) -> Search[bool]:
        """Measures along an unexplored direction, if there is one and the budget can still use it."""
        found = region.axes and region.probe(reach, outlook.step.offset if outlook else None)
        if not found or (outlook and self._archive.remaining <= 2):
            return False
        name = self._archive.space.variables[found[0]].name
        trial = yield from self._measure(found[1], f"Varies {name} alone, to measure its effect.")
        if outlook and trial.metrics and self._gain(outlook, trial) > 0:
            self.centre = trial
        return True

    def _measure(self, point: tuple[float, ...], rationale: str) -> Search[Trial]:
        trial = yield from self._archive.measure(point, rationale)
        self.best = self._archive.best([self.best, trial])
        return trial
